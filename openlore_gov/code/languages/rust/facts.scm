(use_declaration) @use
(extern_crate_declaration) @crate
(mod_item) @module
[(struct_item) (enum_item) (union_item) (trait_item)] @class
(impl_item) @impl
[(type_item) (associated_type)] @alias
[(const_item) (static_item)] @constant
[(function_item) (function_signature_item)] @function
(closure_expression) @closure
[(let_declaration) (let_condition) (match_arm) (for_expression)] @binding
(call_expression) @call
(struct_expression) @literal
(attribute_item) @attribute
(return_expression) @return

(field_initializer value: [(identifier) (scoped_identifier)] @mention)
(let_declaration value: [(identifier) (scoped_identifier)] @mention)
(array_expression [(identifier) (scoped_identifier)] @mention)
(tuple_expression [(identifier) (scoped_identifier)] @mention)
(reference_expression value: [(identifier) (scoped_identifier)] @mention)
(match_arm value: [(identifier) (scoped_identifier)] @mention)

[(if_expression) (while_expression) (for_expression) (loop_expression)] @branch
(match_block (match_arm) @arm)
(let_declaration "else" @branch)
(binary_expression operator: ["&&" "||"] @branch)
(let_chain "&&" @branch)
