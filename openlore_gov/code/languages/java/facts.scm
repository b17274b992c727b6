(package_declaration) @package
(import_declaration) @import
[
  (class_declaration) (interface_declaration) (enum_declaration) (record_declaration)
  (annotation_type_declaration)
] @class
(object_creation_expression (class_body) @anonymous)
(enum_constant (class_body) @anonymous)
(enum_constant) @constant
[(method_declaration) (constructor_declaration) (compact_constructor_declaration)] @method
(lambda_expression) @lambda
[(field_declaration) (constant_declaration)] @field
[(local_variable_declaration) (resource) (enhanced_for_statement) (catch_formal_parameter)] @local
[(instanceof_expression) (type_pattern)] @pattern
(method_invocation) @call
(object_creation_expression) @creation
(explicit_constructor_invocation) @delegation
[(annotation) (marker_annotation)] @annotation
(method_reference) @mention
(return_statement) @return

[
  (if_statement) (for_statement) (enhanced_for_statement) (while_statement) (do_statement)
  (catch_clause) (ternary_expression)
] @branch
(switch_label "case" @branch)
(binary_expression operator: ["&&" "||"] @branch)
