(function_definition) @function
(lambda) @lambda
(class_definition) @class
(call) @call
(decorator) @decorator
(assignment) @assignment
(named_expression) @walrus
(type_alias_statement) @alias
(for_statement) @loop
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @comprehension
(as_pattern) @as
(return_statement) @return
(yield) @yield
(import_statement) @import
(import_from_statement) @import_from
[(global_statement) (nonlocal_statement)] @outer_names

(attribute) @attribute
(pair value: (identifier) @mention)
(list (identifier) @mention)
(return_statement (identifier) @mention)
(default_parameter value: (identifier) @mention)

[
  (if_statement) (elif_clause) (for_statement) (while_statement) (except_clause) (case_clause)
  (conditional_expression) (boolean_operator) (for_in_clause) (if_clause)
] @branch
