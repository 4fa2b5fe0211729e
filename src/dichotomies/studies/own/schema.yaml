# Its keys in a config. The $defs are in workflow/schemas/config.schema.yaml.
own:
  type: object
  additionalProperties: false
  properties:
    folds: {$ref: "#/$defs/folds"}
    seeds: {$ref: "#/$defs/count"}
    metric: {$ref: "#/$defs/metric"}
    method: {type: [string, "null"]}
    rank: {type: [array, "null"], items: {type: string}}
    max_minutes: {$ref: "#/$defs/count"}
    max_memory_gb: {$ref: "#/$defs/count"}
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
          group_by: {type: [string, integer, "null"]}
          group_pattern: {type: [string, "null"]}
          order_by: {type: [string, integer, "null"]}
          folding: {enum: [shuffled, blocks, null]}
          feature: {$ref: "#/$defs/texts"}
          class_order: {$ref: "#/$defs/texts"}
          test: {type: [string, "null"]}
          sheet: {type: [string, integer, "null"]}
          separator: {type: [string, "null"]}
          decimal: {enum: [".", ",", null]}
          encoding: {type: [string, "null"]}
          header_row: {anyOf: [{type: integer, minimum: 0}, {type: "null"}]}
          skip_rows: {anyOf: [{type: integer, minimum: 0}, {type: "null"}]}
          skip_footer: {anyOf: [{type: integer, minimum: 0}, {type: "null"}]}
          quote: {enum: ['"', "'", none, null]}
          missing: {$ref: "#/$defs/texts"}
          categorical: {$ref: "#/$defs/texts"}
          text: {$ref: "#/$defs/texts"}
          ignore: {$ref: "#/$defs/texts"}
