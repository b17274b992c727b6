(import_declaration) @import
[(class_declaration) (protocol_declaration)] @class
[(typealias_declaration) (associatedtype_declaration)] @alias
(enum_entry) @case
[
  (function_declaration) (protocol_function_declaration) (init_declaration) (deinit_declaration)
  (subscript_declaration)
] @function
(lambda_literal) @closure
[(property_declaration) (protocol_property_declaration)] @property
[(willset_clause) (didset_clause) (computed_setter)] @observer
[(if_statement) (guard_statement) (while_statement)] @conditions
(for_statement) @loop
[(switch_entry) (catch_block)] @match
[(call_expression) (constructor_expression)] @call
(control_transfer_statement) @return
[(navigation_expression) (simple_identifier)] @read
(prefix_expression operation: ".") @read

[
  (if_statement) (guard_statement) (for_statement) (while_statement) (repeat_while_statement)
  (catch_block) (ternary_expression) (conjunction_expression) (disjunction_expression)
  (nil_coalescing_expression)
] @branch
(switch_entry "case" @branch)
