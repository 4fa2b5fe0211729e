# Its keys in a config. The $defs are in workflow/schemas/config.schema.yaml.
mental_images:
  type: object
  additionalProperties: false
  properties:
    datasets:
      {description: "Ids such as `keel/iris`. An empty list leaves the paper out.",
       $ref: "#/$defs/datasets"}
    heuristics:
      {description: "Further ways to build the hierarchy over DRASiW, for Table 3.",
       $ref: "#/$defs/method_names"}
    methods:
      {description: "Further classifiers for Table 3.",
       $ref: "#/$defs/method_names"}
    alzheimer:
      {description: "A file for the row that is not public, with the class in its last column.",
       type: [string, "null"]}
    grid:
      type: object
      additionalProperties: false
      properties:
        bits:
          {description: "The values of n to choose from.",
           $ref: "#/$defs/counts"}
        levels:
          {description: "The values of z to choose from.",
           $ref: "#/$defs/counts"}
        max_lookups:
          {description: "A point of the grid is skipped if training would take more look-ups.",
           $ref: "#/$defs/count"}
        inner_folds:
          {description: "Folds inside the training rows, on which n and z are chosen.",
           $ref: "#/$defs/folds"}
        one_inner_split_above_rows:
          {description: "Above this many rows, only the first inner fold is used.",
           $ref: "#/$defs/count"}
    readings:
      {description: "The choices where the paper leaves a point open. The page on DRASiW explains each.",
       $ref: "#/$defs/second_readings"}
    permutations:
      {description: "Wirings of the input bits over which the verdicts are repeated.",
       $ref: "#/$defs/count"}
    sampled_trees:
      {description: "Balanced trees with which the paper's tree is compared.",
       $ref: "#/$defs/count"}
    figure:
      type: object
      additionalProperties: false
      properties:
        dataset:
          {description: "The dataset of Figure 1.",
           $ref: "#/$defs/dataset"}
        classes:
          {description: "The classes that Figure 1 shows.",
           type: array, minItems: 1, items: {type: string}}
    splits_dataset:
      {description: "The dataset of Tables 1 and 2.",
       $ref: "#/$defs/dataset"}
