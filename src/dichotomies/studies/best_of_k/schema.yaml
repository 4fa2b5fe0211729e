# Its keys in a config. The $defs are in workflow/schemas/config.schema.yaml.
best_of_k:
  type: object
  additionalProperties: false
  properties:
    datasets:
      {description: "Ids such as `openml/zoo` or `own/mine`. An empty list leaves the paper out.",
       $ref: "#/$defs/datasets"}
    learners:
      {description: "Yours, or cart, logistic, drasiw and forest. They also apply to your own data.",
       $ref: "#/$defs/learners"}
    heuristics:
      {description: "Further trees for Table 2: yours, or bundled ones such as centroid.",
       $ref: "#/$defs/method_names"}
    methods:
      {description: "Further classifiers for Table 2: yours, or bundled ones such as extra_trees and rbf_svc.",
       $ref: "#/$defs/method_names"}
    baseline:
      {description: "The column that differences and tests refer to.",
       type: string}
    diagram:
      {description: "The columns in the rank diagram. By default it has them all.",
       type: [array, "null"], minItems: 2, uniqueItems: true, items: {type: string}}
    k:
      {description: "The values of K.",
       $ref: "#/$defs/counts"}
    seeds:
      {description: "Repeats of each method.",
       $ref: "#/$defs/count"}
    folds:
      {description: "Folds of the cross-validation.",
       $ref: "#/$defs/folds"}
    readings:
      {description: "The choices where the paper leaves a point open. The page on the methods explains each.",
       $ref: "#/$defs/first_readings"}
    batch:
      type: object
      additionalProperties: false
      properties:
        seeds:
          {description: "Seeds in one job. No batching changes a score.",
           $ref: "#/$defs/count"}
        folds:
          {description: "Folds in one job. With auto, a job has all folds of a small dataset, or one of a large one.",
           anyOf: [{$ref: "#/$defs/count"}, {const: auto}]}
        methods:
          {description: "Whether the paper's methods share a job, and so their node models.",
           enum: [together, apart]}
    timing:
      type: object
      additionalProperties: false
      properties:
        random_trees:
          {description: "Random trees that Table 3 times.",
           $ref: "#/$defs/count"}
        rpnd_trees:
          {description: "Trees of RPND, and fits of each further method, that Table 3 times.",
           $ref: "#/$defs/count"}
    idle_machine:
      {description: "Gives each job of Table 3 the whole machine, and takes its wall time in place of CPU time.",
       type: boolean}
    density:
      type: object
      additionalProperties: false
      properties:
        dataset:
          {description: "The dataset of Figure 2.",
           $ref: "#/$defs/dataset"}
        trees:
          {description: "The random trees of Figure 2.",
           type: integer, minimum: 2}
