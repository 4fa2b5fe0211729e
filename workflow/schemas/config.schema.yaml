$schema: https://json-schema.org/draft/2020-12/schema
description: The config of a run. docs/configuration.md explains each key.
type: object
additionalProperties: false
properties:
  run: {$ref: "#/$defs/name"}
  mirror: {type: [string, "null"]}
  best_of_k:
    type: object
    additionalProperties: false
    properties:
      datasets: {$ref: "#/$defs/datasets"}
      learners: {$ref: "#/$defs/learners"}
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
  mental_images:
    type: object
    additionalProperties: false
    properties:
      datasets: {$ref: "#/$defs/datasets"}
      alzheimer: {type: [string, "null"]}
      grid:
        type: object
        additionalProperties: false
        properties:
          bits: {$ref: "#/$defs/counts"}
          levels: {$ref: "#/$defs/counts"}
          max_lookups: {$ref: "#/$defs/count"}
          inner_folds: {$ref: "#/$defs/folds"}
          one_inner_split_above_rows: {$ref: "#/$defs/count"}
      readings: {$ref: "#/$defs/second_readings"}
      permutations: {$ref: "#/$defs/count"}
      sampled_trees: {$ref: "#/$defs/count"}
      figure:
        type: object
        additionalProperties: false
        properties:
          dataset: {$ref: "#/$defs/dataset"}
          classes: {type: array, minItems: 1, items: {type: string}}
      splits_dataset: {$ref: "#/$defs/dataset"}
  own:
    type: object
    additionalProperties: false
    properties:
      folds: {$ref: "#/$defs/folds"}
      seeds: {$ref: "#/$defs/count"}
      datasets:
        type: object
        propertyNames: {$ref: "#/$defs/name"}
        additionalProperties:
          type: object
          additionalProperties: false
          oneOf: [{required: [path]}, {required: [openml_id]}]
          properties:
            path: {type: string}
            openml_id: {$ref: "#/$defs/count"}
            target: {type: [string, integer, "null"]}
            sheet: {type: [string, integer, "null"]}
            separator: {type: [string, "null"]}
            decimal: {enum: [".", ",", null]}
            encoding: {type: [string, "null"]}
            header_row: {anyOf: [{type: integer, minimum: 0}, {type: "null"}]}
            missing: {$ref: "#/$defs/texts"}
            categorical: {$ref: "#/$defs/texts"}
            ignore: {$ref: "#/$defs/texts"}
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
  beyond:
    type: object
    additionalProperties: false
    properties:
      seeds: {$ref: "#/$defs/count"}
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
            model: {enum: [tree, best_of_k, ensemble, flat, one_against_rest, one_against_one]}
            options: {type: object}
            learners: {type: array, minItems: 1, items: {enum: [cart, logistic, drasiw, forest]}}
            seeds: {$ref: "#/$defs/count"}

$defs:
  name: {type: string, pattern: "^[A-Za-z0-9_][A-Za-z0-9_.-]*$"}
  count: {type: integer, minimum: 1}
  counts: {type: array, minItems: 1, uniqueItems: true, items: {$ref: "#/$defs/count"}}
  folds: {type: integer, minimum: 2}
  texts: {type: [array, "null"], items: {type: [string, number]}}
  dataset: {type: string, pattern: "^(builtin|openml|keel|own)/[A-Za-z0-9_.-]+$"}
  datasets: {type: array, items: {$ref: "#/$defs/dataset"}}
  learners: {type: array, minItems: 1, uniqueItems: true, items: {enum: [cart, logistic]}}
  first_readings:
    type: object
    additionalProperties: false
    properties:
      engine: {enum: [auto, sklearn]}
      prediction: {enum: [soft, hard]}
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
