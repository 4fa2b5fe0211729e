# Its keys in a config. The $defs are in workflow/schemas/config.schema.yaml.
sensitivity:
  type: object
  additionalProperties: false
  properties:
    best_of_k:
      description: "Studies by name, each with `variants` of the readings and its own `learners`, `k`, `seeds` and `datasets`. They are cut down to those of the main run."
      type: object
      propertyNames: {$ref: "#/$defs/name"}
      additionalProperties:
        type: object
        additionalProperties: false
        required: [learners, k, seeds, variants]
        properties:
          datasets: {$ref: "#/$defs/datasets"}
          learners: {$ref: "#/$defs/learners"}
          k: {$ref: "#/$defs/counts"}
          seeds: {$ref: "#/$defs/count"}
          variants:
            type: object
            propertyNames: {$ref: "#/$defs/name"}
            additionalProperties: {$ref: "#/$defs/first_readings"}
    mental_images:
      description: "Variants of the second paper's readings, by name."
      type: object
      additionalProperties: {$ref: "#/$defs/second_readings"}
    chain:
      type: object
      additionalProperties: false
      properties:
        liblinear:
          {description: "The datasets on which the chain also runs with the paper's solver.",
           $ref: "#/$defs/datasets"}
    yardstick:
      type: object
      additionalProperties: false
      properties:
        permutations:
          {description: "Permutations at every point of the grid, which show what chance and tuning can gain.",
           type: integer, minimum: 2}
