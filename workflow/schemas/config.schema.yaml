$schema: https://json-schema.org/draft/2020-12/schema
description: The config of a run, but for the keys in each study's schema.yaml.
type: object
additionalProperties: false
properties:
  run: {$ref: "#/$defs/name"}
  mirror: {type: [string, "null"]}
  verify_seed: {type: integer}
  learners:
    type: object
    propertyNames: {$ref: "#/$defs/method_name"}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [estimator]
      properties:
        estimator: {$ref: "#/$defs/import_path"}
        options: {type: [object, "null"]}
  heuristics:
    type: object
    propertyNames: {$ref: "#/$defs/method_name"}
    additionalProperties:
      type: [string, object]
      additionalProperties: false
      required: [build]
      properties:
        build: {$ref: "#/$defs/import_path"}
        title: {type: string}
        options: {type: [object, "null"]}
        sweep: {$ref: "#/$defs/sweep"}
  methods:
    type: object
    propertyNames: {$ref: "#/$defs/method_name"}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [estimator]
      properties:
        estimator: {$ref: "#/$defs/import_path"}
        title: {type: string}
        options: {type: [object, "null"]}
        sweep: {$ref: "#/$defs/sweep"}
        seeds: {$ref: "#/$defs/count"}
  reuse: {type: [string, "null"]}
  trust: {type: boolean}
  bundle_data: {type: boolean}
  stored: {type: [string, integer, "null"]}
  publish: {type: [array, string, "null"], items: {type: string}}
  command: {type: object}
  style:
    type: object
    additionalProperties: false
    properties:
      font: {type: string}
      font_size: {type: number, minimum: 4, maximum: 24}
      width: {type: number, minimum: 3, maximum: 20}
      dpi: {type: integer, minimum: 20, maximum: 1200}
      palette: {type: [string, array], minItems: 1, items: {type: string}}
      formats: {type: array, uniqueItems: true, items: {enum: [eps, pdf, png, svg]}}
      file: {type: [string, "null"]}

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
