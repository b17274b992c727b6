(program) @program
[(class) (module)] @class
(singleton_class) @singleton
[(method) (singleton_method)] @method
(call block: (_) @block)
(lambda) @block
(call) @call
(identifier) @identifier
(super) @super
(yield) @yield
(return) @return
(alias) @alias
[(element_reference) (binary)] @operator
[(assignment) (operator_assignment)] @assignment
(for) @loop
(rescue) @rescue
[(in_clause) (match_pattern) (test_pattern)] @pattern

[
  (if) (unless) (elsif) (if_modifier) (unless_modifier) (while) (until) (while_modifier)
  (until_modifier) (for) (when) (in_clause) (rescue) (rescue_modifier) (conditional)
] @branch
(binary operator: ["&&" "||" "and" "or"] @branch)
