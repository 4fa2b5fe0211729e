# Its keys in a config. The $defs are in workflow/schemas/config.schema.yaml.
many_classes:
  type: object
  additionalProperties: false
  properties:
    datasets:
      description: "The datasets of the study of many classes."
      type: array
      minItems: 1
      items:
        type: string
        pattern: "^((builtin|openml|keel)/[A-Za-z0-9_.-]+|many-classes/(banking77|clinc150|aloi-27d))$"
    seeds:
      {description: "Repeats of each method that draws random numbers. Multinomial regression and the SVCs run once.",
       $ref: "#/$defs/count"}
    methods:
      description: "Its methods."
      type: array
      minItems: 1
      uniqueItems: true
      items: {type: string}
