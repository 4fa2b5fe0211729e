# Its keys in a config. The $defs are in workflow/schemas/config.schema.yaml.
sensitivity:
  type: object
  additionalProperties: false
  properties:
    best_of_k:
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
      type: object
      additionalProperties: {$ref: "#/$defs/second_readings"}
    chain:
      type: object
      additionalProperties: false
      properties:
        liblinear: {$ref: "#/$defs/datasets"}
    yardstick:
      type: object
      additionalProperties: false
      properties:
        permutations: {type: integer, minimum: 2}
