(using_directive) @using
[(namespace_declaration) (file_scoped_namespace_declaration)] @namespace
[
  (class_declaration) (struct_declaration) (interface_declaration) (record_declaration)
  (enum_declaration)
] @class
(delegate_declaration) @delegate
(enum_member_declaration) @constant
[
  (method_declaration) (constructor_declaration) (destructor_declaration) (operator_declaration)
  (conversion_operator_declaration) (local_function_statement)
] @method
[(property_declaration) (indexer_declaration) (event_declaration)] @property
[(lambda_expression) (anonymous_method_expression)] @lambda
(variable_declaration) @variables
(foreach_statement) @loop
[(declaration_pattern) (recursive_pattern) (catch_declaration) (declaration_expression)] @pattern
(invocation_expression) @call
[(object_creation_expression) (implicit_object_creation_expression)] @creation
[(constructor_initializer) (primary_constructor_base_type)] @delegation
(base_list (argument_list)) @delegation
(attribute) @attribute
(return_statement) @return
(global_statement) @statement

(member_access_expression) @member
(member_binding_expression) @member
(member_access_expression expression: (identifier) @read)
(conditional_access_expression condition: (identifier) @read)
(element_access_expression expression: (identifier) @read)
(binary_expression (identifier) @read)
(prefix_unary_expression (identifier) @read)
(conditional_expression (identifier) @read)
(assignment_expression right: (identifier) @read)
(variable_declarator "=" (identifier) @read)
(if_statement condition: (identifier) @read)
(foreach_statement right: (identifier) @read)
(return_statement (identifier) @read)
(arrow_expression_clause (identifier) @read)
(interpolation (identifier) @read)

[
  (if_statement) (for_statement) (foreach_statement) (while_statement) (do_statement)
  (catch_clause) (conditional_expression)
] @branch
(switch_section "case" @branch)
(switch_expression_arm) @arm
(binary_expression operator: ["&&" "||" "??"] @branch)
