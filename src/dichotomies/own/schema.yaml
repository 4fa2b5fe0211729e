# Its keys in a config. The $defs are in workflow/schemas/config.schema.yaml.
own:
  type: object
  additionalProperties: false
  properties:
    folds:
      {description: "Folds of the cross-validation on your data.",
       $ref: "#/$defs/folds"}
    seeds:
      {description: "Repeats of each single tree. Other methods get one.",
       $ref: "#/$defs/count"}
    metric:
      {description: "What the methods are ranked by.",
       $ref: "#/$defs/metric"}
    method:
      {description: "A method to save in place of the winner.",
       type: [string, "null"]}
    rank:
      {description: "The datasets on which to rank methods. By default, those that neither paper's list of datasets has.",
       type: [array, "null"], items: {type: string}}
    max_minutes:
      {description: "A method is left out if its folds would take longer.",
       $ref: "#/$defs/count"}
    max_memory_gb:
      {description: "A method is left out if it would need more memory.",
       $ref: "#/$defs/count"}
    datasets:
      description: "Your files, by name. Each takes the reading flags of `--data` as keys, such as `group_by`."
      type: object
      propertyNames: {$ref: "#/$defs/name"}
      additionalProperties:
        type: object
        additionalProperties: false
        oneOf: [{required: [path]}, {required: [openml_id]}]
        properties:
          path:
            {description: "The file.",
             type: string}
          openml_id:
            {description: "An OpenML dataset in place of a file.",
             $ref: "#/$defs/count"}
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
          date_order: {enum: [dmy, mdy, ymd, null]}
          encoding: {type: [string, "null"]}
          header_row: {anyOf: [{type: integer, minimum: 0}, {type: "null"}]}
          skip_rows: {anyOf: [{type: integer, minimum: 0}, {type: "null"}]}
          skip_footer: {anyOf: [{type: integer, minimum: 0}, {type: "null"}]}
          quote: {enum: ['"', "'", none, null]}
          missing: {$ref: "#/$defs/texts"}
          categorical: {$ref: "#/$defs/texts"}
          text: {$ref: "#/$defs/texts"}
          ignore: {$ref: "#/$defs/texts"}
