(package_clause (package_identifier) @package)
(import_spec) @import
[(function_declaration) (method_declaration) (method_elem) (func_literal)] @function
[(type_spec) (type_alias)] @type
(field_declaration) @field
(type_elem) @embedded
[(var_spec) (const_spec) (short_var_declaration)] @variable
(assignment_statement) @assignment
(range_clause) @range
(receive_statement) @receive
(type_case) @type_case
(call_expression) @call
(composite_literal) @literal

(literal_element [(identifier) (selector_expression)] @mention)
(expression_list [(identifier) (selector_expression)] @mention)

[(if_statement) (for_statement) (expression_case) (type_case) (communication_case)] @branch
(binary_expression operator: ["&&" "||"] @branch)
