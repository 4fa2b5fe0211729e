# Its keys in a config. The $defs are in workflow/schemas/config.schema.yaml.
mental_images:
  type: object
  additionalProperties: false
  properties:
    datasets: {$ref: "#/$defs/datasets"}
    heuristics: {$ref: "#/$defs/method_names"}
    methods: {$ref: "#/$defs/method_names"}
    alzheimer: {type: [string, "null"]}
    grid:
      type: object
      additionalProperties: false
      properties:
        bits: {$ref: "#/$defs/counts"}
        levels: {$ref: "#/$defs/counts"}
        max_lookups: {$ref: "#/$defs/count"}
        inner_folds: {$ref: "#/$defs/folds"}
        one_inner_split_above_rows: {$ref: "#/$defs/count"}
    readings: {$ref: "#/$defs/second_readings"}
    permutations: {$ref: "#/$defs/count"}
    sampled_trees: {$ref: "#/$defs/count"}
    figure:
      type: object
      additionalProperties: false
      properties:
        dataset: {$ref: "#/$defs/dataset"}
        classes: {type: array, minItems: 1, items: {type: string}}
    splits_dataset: {$ref: "#/$defs/dataset"}
