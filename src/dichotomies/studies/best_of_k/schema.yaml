# Its keys in a config. The $defs are in workflow/schemas/config.schema.yaml.
best_of_k:
  type: object
  additionalProperties: false
  properties:
    datasets: {$ref: "#/$defs/datasets"}
    learners: {$ref: "#/$defs/learners"}
    heuristics: {$ref: "#/$defs/method_names"}
    methods: {$ref: "#/$defs/method_names"}
    baseline: {type: string}
    diagram: {type: [array, "null"], minItems: 2, uniqueItems: true, items: {type: string}}
    k: {$ref: "#/$defs/counts"}
    seeds: {$ref: "#/$defs/count"}
    folds: {$ref: "#/$defs/folds"}
    readings: {$ref: "#/$defs/first_readings"}
    batch:
      type: object
      additionalProperties: false
      properties:
        seeds: {$ref: "#/$defs/count"}
        folds: {anyOf: [{$ref: "#/$defs/count"}, {const: auto}]}
        methods: {enum: [together, apart]}
    timing:
      type: object
      additionalProperties: false
      properties:
        random_trees: {$ref: "#/$defs/count"}
        rpnd_trees: {$ref: "#/$defs/count"}
    density:
      type: object
      additionalProperties: false
      properties:
        dataset: {$ref: "#/$defs/dataset"}
        trees: {type: integer, minimum: 2}
