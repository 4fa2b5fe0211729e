# Its keys in a config. The $defs are in workflow/schemas/config.schema.yaml.
beyond:
  type: object
  additionalProperties: false
  properties:
    seeds: {$ref: "#/$defs/count"}
    only: {type: [array, "null"], minItems: 1, uniqueItems: true, items: {type: string}}
    development: {$ref: "#/$defs/datasets"}
    confirmation: {$ref: "#/$defs/datasets"}
    confirmation_methods: {type: array, items: {type: string}}
    drasiw_development: {$ref: "#/$defs/datasets"}
    methods:
      type: object
      propertyNames: {pattern: "^[A-Za-z0-9][A-Za-z0-9_ -]*$"}
      additionalProperties:
        type: [object, "null"]
        additionalProperties: false
        required: [model]
        properties:
          model: {$ref: "#/$defs/model"}
          options: {type: object}
          learners: {$ref: "#/$defs/learners"}
          seeds: {$ref: "#/$defs/count"}
