$schema: https://json-schema.org/draft/2020-12/schema
description: The config of a run, but for the keys in each study's schema.yaml.
type: object
additionalProperties: false
properties:
  run:
    {description: "The folder's name under `results/`, other than `reference` and `redrawn`.",
     $ref: "#/$defs/name"}
  mirror:
    {description: "A folder or URL from which to take the datasets.",
     type: [string, "null"]}
  verify_seed:
    {description: "Decides which cells `verify` retrains.",
     type: integer}
  learners:
    description: "Your binary learners, by name."
    type: object
    propertyNames: {$ref: "#/$defs/method_name"}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [estimator]
      properties:
        estimator:
          {description: "The import path of a scikit-learn classifier's class, or of a function that returns one.",
           $ref: "#/$defs/import_path"}
        options:
          {description: "Its arguments.",
           type: [object, "null"]}
  heuristics:
    description: "Your ways to build a tree, by name. An import path may stand in place of the keys below."
    type: object
    propertyNames: {$ref: "#/$defs/method_name"}
    additionalProperties:
      type: [string, object]
      additionalProperties: false
      required: [build]
      properties:
        build:
          {description: "The import path of a function `build(nodes, rng)`.",
           $ref: "#/$defs/import_path"}
        title:
          {description: "Its name in tables and figures.",
           type: string}
        options:
          {description: "Further arguments of the function.",
           type: [object, "null"]}
        sweep:
          {description: "Arguments with a list of values. Each value gets its own column.",
           $ref: "#/$defs/sweep"}
  methods:
    description: "Your whole classifiers, by name. One that takes `estimator` gets each of `best_of_k.learners` in turn."
    type: object
    propertyNames: {$ref: "#/$defs/method_name"}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [estimator]
      properties:
        estimator:
          {description: "The import path of a class, or of a function that returns a classifier.",
           $ref: "#/$defs/import_path"}
        title:
          {description: "Its name in tables and figures.",
           type: string}
        options:
          {description: "Its arguments.",
           type: [object, "null"]}
        sweep:
          {description: "Arguments with a list of values. Each value gets its own column.",
           $ref: "#/$defs/sweep"}
        seeds:
          {description: "Fewer seeds than the study's, for a method that is slow or has no randomness.",
           $ref: "#/$defs/count"}
  reuse:
    {description: "The word `reference`, a run's folder or a bundle. Cells that it holds are not trained again.",
     type: [string, "null"]}
  trust:
    {description: "Lets `verify` run the code of someone else's run.",
     type: boolean}
  bundle_data:
    {description: "Puts your data files into the bundle.",
     type: boolean}
  stored:
    {description: "The word `reference`, a run's folder or a bundle, for `redraw`, `verify` and a numbered table or figure.",
     type: [string, integer, "null"]}
  publish:
    {description: "The studies or tables that `publish` replaces.",
     type: [array, string, "null"], items: {type: string}}
  command:
    {description: "The dichotomies command fills this in.",
     type: object}
  style:
    type: object
    additionalProperties: false
    properties:
      font:
        {description: "A family that matplotlib finds.",
         type: string}
      font_size:
        {description: "Points, for axis labels. Other text is in proportion.",
         type: number, minimum: 4, maximum: 24}
      width:
        {description: "The inches of a full-width figure.",
         type: number, minimum: 3, maximum: 20}
      dpi:
        {description: "A PNG file's pixels to an inch.",
         type: integer, minimum: 20, maximum: 1200}
      palette:
        {description: "A seaborn palette's name, or a list of colours.",
         type: [string, array], minItems: 1, items: {type: string}}
      formats:
        {description: "Any of eps, pdf, png and svg. PNG is always written.",
         type: array, uniqueItems: true, items: {enum: [eps, pdf, png, svg]}}
      file:
        {description: "A matplotlib style file, which overrides the keys above.",
         type: [string, "null"]}
      datasets:
        {description: "The datasets that the numbered tables and figures show, in this order. Null is all.",
         type: [array, "null"], items: {type: [string, integer]}}
      learners:
        {description: "The learners that they show. Null is all.",
         type: [array, "null"], items: {type: string}}
      k:
        {description: "The values of K that they show. Null is all.",
         type: [array, "null"], items: {$ref: "#/$defs/count"}}
      heights:
        description: "The inches of single figures, by their targets' names."
        type: object
        propertyNames:
          enum: [best_of_k_figure1, best_of_k_figure2, best_of_k_figure3, best_of_k_figure4, mental_images_figure1]
        additionalProperties: {type: number, minimum: 1, maximum: 20}
      span_columns:
        {description: "Whether LaTeX tables span both columns of a page, as `table*`.",
         type: boolean}
      printed_values:
        {description: "Whether the tables' LaTeX and Markdown files hold the papers' values too.",
         type: boolean}

$defs:
  name: {type: string, pattern: "^[A-Za-z0-9_][A-Za-z0-9_.-]*$"}
  count: {type: integer, minimum: 1}
  counts: {type: array, minItems: 1, uniqueItems: true, items: {$ref: "#/$defs/count"}}
  folds: {type: integer, minimum: 2}
  texts: {type: [array, "null"], items: {type: [string, number]}}
  dataset: {type: string, pattern: "^(builtin|openml|keel|own)/[A-Za-z0-9_.-]+$"}
  datasets: {type: array, items: {$ref: "#/$defs/dataset"}}
  method_name: {type: string, pattern: "^[A-Za-z][A-Za-z0-9_-]*$"}
  method_names: {type: array, uniqueItems: true, items: {$ref: "#/$defs/method_name"}}
  sweep: {type: [object, "null"], additionalProperties: {type: array, minItems: 1, uniqueItems: true}}
  import_path: {type: string}
  learner: {}  # filled in from the registry and the config's own `learners`
  learners: {type: array, minItems: 1, uniqueItems: true, items: {$ref: "#/$defs/learner"}}
  first_readings:
    type: object
    additionalProperties: false
    properties:
      engine: {enum: [auto, sklearn]}
      prediction: {enum: [soft, hard, margin]}
      trees: {enum: [same_in_all_folds, fresh]}
      selection: {enum: [training_fold, all_rows]}
      candidates: {enum: [shared, separate]}
      shuffle: {enum: [once, per_seed, never]}
      one_hot: {enum: [catalogue, all, none]}
  second_readings:
    type: object
    additionalProperties: false
    properties:
      bleaching: {enum: [rdab, dab, classic]}
      images: {enum: [raw, normalised]}
      similarity: {enum: [pairwise, pooled, binary]}
      distance: {enum: [summed, pairwise, binary]}
      group_sizes: {enum: [halves, any]}
      f1: {enum: [macro, weighted]}
