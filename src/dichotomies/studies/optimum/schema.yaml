# Its keys in a config. The $defs are in workflow/schemas/config.schema.yaml.
optimum:
  type: object
  additionalProperties: false
  properties:
    datasets:
      {description: "Null takes those of `best_of_k.datasets` that have at most 16 classes.",
       type: [array, "null"], uniqueItems: true, items: {$ref: "#/$defs/dataset"}}
    k:
      {description: "The values of K for Best-of-K.",
       $ref: "#/$defs/counts"}
    heuristics:
      {description: "Bundled heuristics beside RPND. All that the config defines join them.",
       $ref: "#/$defs/method_names"}
    seeds:
      {description: "Repeats in each fold, for the methods that draw random numbers.",
       $ref: "#/$defs/count"}
    random_trees:
      {description: "The uniformly drawn trees in each fold, on which the exceedance rests.",
       $ref: "#/$defs/count"}
