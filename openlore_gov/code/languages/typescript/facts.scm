[
  (function_declaration) (generator_function_declaration) (function_expression)
  (generator_function) (arrow_function) (method_definition)
] @function
[(function_signature) (method_signature) (abstract_method_signature)] @function ; only typescript tsx
[(class_declaration) (class)] @class
[(abstract_class_declaration) (interface_declaration)] @class ; only typescript tsx
[(public_field_definition) (property_signature)] @field ; only typescript tsx
(field_definition) @field ; only javascript
[(object_type) (internal_module)] @object ; only typescript tsx
(index_signature) @index ; only typescript tsx
(type_alias_declaration) @alias ; only typescript tsx
(object) @object
[(call_expression) (new_expression)] @call
[(jsx_opening_element) (jsx_self_closing_element)] @element ; only tsx javascript
(jsx_expression (identifier) @mention) ; only tsx javascript
(decorator) @decorator
(variable_declarator) @variable
(assignment_expression) @assignment
(augmented_assignment_expression operator: ["??=" "||="]) @assignment
(for_in_statement) @loop
(catch_clause) @catch
(binary_expression operator: "instanceof") @instanceof
(return_statement) @return
(yield_expression) @yield
(import_statement) @import
(export_statement) @export

(member_expression) @member
(identifier) @name ; only vue svelte
(pair value: (identifier) @mention)
(shorthand_property_identifier) @shorthand
(array (identifier) @mention)
(arguments (as_expression . (identifier) @mention)) ; only typescript tsx
(return_statement (identifier) @mention)

[
  (if_statement) (for_statement) (for_in_statement) (while_statement) (do_statement)
  (switch_case) (catch_clause) (ternary_expression)
] @branch
(binary_expression operator: ["&&" "||" "??"] @branch)
