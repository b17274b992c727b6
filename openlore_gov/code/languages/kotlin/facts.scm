(package_header) @package
(import_header) @import
(type_alias) @alias
[(class_declaration) (object_declaration) (companion_object) (object_literal)] @class
(enum_entry) @entry
[(function_declaration) (secondary_constructor) (anonymous_function)] @function
(lambda_literal) @lambda
[(property_declaration) (when_subject "val")] @property
[(getter (function_body)) (setter (function_body))] @accessor
(for_statement) @loop
(catch_block) @catch
[(check_expression) (type_test)] @check
[(call_expression) (infix_expression)] @call
(delegation_specifier (constructor_invocation) @delegation)
(constructor_delegation_call) @delegation
(annotation) @annotation

(callable_reference) @mention
(navigation_expression) @member
(navigation_expression . (simple_identifier) @read)
(property_declaration (simple_identifier) @read)
(function_body (simple_identifier) @read)
(jump_expression (simple_identifier) @read)
(if_expression (simple_identifier) @read)
(prefix_expression (simple_identifier) @read)
(equality_expression (simple_identifier) @read)
(comparison_expression (simple_identifier) @read)
(conjunction_expression (simple_identifier) @read)
(disjunction_expression (simple_identifier) @read)

[
  (if_expression) (for_statement) (while_statement) (do_while_statement) (catch_block)
  (conjunction_expression) (disjunction_expression) (elvis_expression)
] @branch
(when_entry . (when_condition)) @branch
