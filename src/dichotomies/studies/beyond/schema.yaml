# Its keys in a config. The $defs are in workflow/schemas/config.schema.yaml.
beyond:
  type: object
  additionalProperties: false
  properties:
    seeds:
      {description: "Repeats. The study runs on `best_of_k.datasets` and `own.datasets`.",
       $ref: "#/$defs/count"}
    only:
      {description: "The methods to run. With this, the target `beyond` runs neither paper.",
       type: [array, "null"], minItems: 1, uniqueItems: true, items: {type: string}}
    development:
      {description: "Datasets that are reported apart, because the heuristics were developed on them.",
       $ref: "#/$defs/datasets"}
    confirmation:
      {description: "Further datasets.",
       $ref: "#/$defs/datasets"}
    confirmation_methods:
      {description: "The methods that run on those.",
       type: array, items: {type: string}}
    drasiw_development:
      {description: "The datasets on which DRASiW's options were developed.",
       $ref: "#/$defs/datasets"}
    methods:
      description: "The methods by name. A value of null removes one."
      type: object
      propertyNames: {pattern: "^[A-Za-z0-9][A-Za-z0-9_ -]*$"}
      additionalProperties:
        type: [object, "null"]
        additionalProperties: false
        required: [model]
        properties:
          model:
            {description: "A bundled kind of classifier, or flat for the learner by itself.",
             $ref: "#/$defs/model"}
          options:
            {description: "Its arguments.",
             type: object}
          learners:
            {description: "By default, `best_of_k.learners`.",
             $ref: "#/$defs/learners"}
          seeds:
            {description: "Fewer seeds than the study's.",
             $ref: "#/$defs/count"}
