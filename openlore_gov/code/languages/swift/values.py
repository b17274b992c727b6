"""The values of Swift's expressions, and the parts of its calls."""

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.reader import child, first, last, parts
from openlore_gov.code.languages.swift.type_expressions import SwiftTypes, array

INIT = "init()"
_LITERALS = {"integer_literal": "Int", "real_literal": "Double", "boolean_literal": "Bool"}
# The grammar reads `a + b.f()` as `(a + b).f()`.
_OPERATIONS = (
    "additive_expression", "multiplicative_expression", "prefix_expression", "range_expression",
    "comparison_expression", "equality_expression", "conjunction_expression", "infix_expression",
    "disjunction_expression", "nil_coalescing_expression", "ternary_expression",
    "bitwise_operation", "open_start_range_expression", "try_expression", "await_expression",
)  # fmt: skip


def is_implicit_member(node: Node) -> bool:
    """Whether this is a member with no type before its dot, such as `.red`."""
    return node.type == "prefix_expression" and bool(child(node, "."))


def _operand(node: Node | None) -> Node | None:
    while node and node.type in _OPERATIONS and not is_implicit_member(node):
        node = last(node)
    return node


class SwiftValues(SwiftTypes):
    def value_simple_identifier(self, node: Node) -> Expr:
        name = self._name(node)
        return (x.CLASS_OF, (x.SELF,)) if name == "Self" else name

    def value_self_expression(self, node: Node) -> Expr:
        return (x.SELF,)

    def value_super_expression(self, node: Node) -> Expr:
        return (x.SUPER,)

    def value_user_type(self, node: Node) -> Expr:
        return (x.CLASS_OF, self.type(node))

    def value_navigation_expression(self, node: Node) -> Expr:
        owner = self.value(_operand(first(node)))
        name = self._name(last(last(node)))
        if name.isdecimal():
            return (x.NTH, owner, int(name[:3]))
        return owner if name == "self" else x.attribute(owner, name)

    def value_postfix_expression(self, node: Node) -> Expr:
        return self.value(first(node))

    def value_prefix_expression(self, node: Node) -> Expr:
        return self.value(last(node)) if child(node, "&") else None

    def value_call_expression(self, node: Node) -> Expr:
        called = self._called(node)
        if called and is_implicit_member(called):
            return None
        if called and called.type == "array_literal":
            return array((x.INSTANCE, self.value(first(called))))
        # A library's type is known by its name only, and a call of it would lose that.
        named = self.value(called)
        if x.last_name(named)[:1].isupper() and not self._is_subscript(node):
            return (x.ANY, self.result_of(node), (x.INSTANCE, named))
        return self.result_of(node)

    def value_constructor_expression(self, node: Node) -> Expr:
        return self.type(first(node))

    def value_as_expression(self, node: Node) -> Expr:
        return self.type(last(node))

    def value_tuple_expression(self, node: Node) -> Expr:
        items = [self.value(each) for each in node.children_by_field_name("value")]
        return items[0] if len(items) == 1 else (x.TUPLE, *items)

    def value_array_literal(self, node: Node) -> Expr:
        return (x.LIST, "Array", *map(self.value, parts(node)[:4]))

    def value_ternary_expression(self, node: Node) -> Expr:
        return x.either([self.value(each) for each in parts(node)[-2:]])

    value_nil_coalescing_expression = value_ternary_expression

    def value_line_string_literal(self, node: Node) -> Expr:
        return self.literal(self.text(node).strip('"'))

    value_multi_line_string_literal = value_line_string_literal

    def value_integer_literal(self, node: Node) -> Expr:
        return (x.INSTANCE, _LITERALS[node.type])

    value_real_literal = value_boolean_literal = value_integer_literal

    def _name(self, node: Node | None) -> str:
        return self.text(node).strip("`")

    def _is_local(self, name: str = "") -> bool:
        """Whether this is inside a function or, given a name, whether that is a local variable."""
        scope = self.scope
        while scope.kind in ("function", "block"):
            if not name or name in scope.binds:
                return True
            scope = self.outer(scope)
        return False

    def _is_continued(self, call: Node) -> bool:
        """Whether this is `f(a)` in `f(a) { }`, which the grammar may read as two calls."""
        holder = call.parent
        if holder is None or holder.type != "call_expression" or first(holder) != call:
            return False
        return not child(last(holder), "value_arguments") and not self._is_subscript(call)

    def _inner_call(self, call: Node) -> Node:
        inner = first(call)
        if inner and inner.type == "call_expression" and self._is_continued(inner):
            return inner
        return call

    def _called(self, call: Node) -> Node | None:
        return _operand(first(self._inner_call(call)))

    def _is_subscript(self, call: Node) -> bool:
        return bool(child(child(last(call), "value_arguments"), "["))

    def _arguments(self, call: Node) -> list[tuple[str, Node]]:
        """Each argument's label and value, including trailing closures."""
        head = self._inner_call(call)
        suffix_parts = parts(last(head))
        if head != call:
            suffix_parts += parts(last(call))
        arguments = []
        closure_label = x.TRAILING
        for part in suffix_parts:
            if part.type == "value_arguments":
                for argument in parts(part):
                    label = self._name(child(argument, "value_argument_label"))
                    arguments.append((label, last(argument) or argument))
            elif part.type == "lambda_literal":
                arguments.append((closure_label, part))
            else:
                closure_label = self._name(part)
        return arguments

    def _callee(self, call: Node) -> Expr:
        called = self._called(call)
        if called is None:
            return None
        if self._is_subscript(call):
            return x.attribute(self.value(called), "subscript()")
        name = self._name(last(last(called)) if called.type == "navigation_expression" else called)
        if name.lstrip("_")[:1].isupper() or call.type == "constructor_expression":
            cls = self.value(called)
            is_bare = called.type == "simple_identifier"
            # An extension may give a library's type an initialiser.
            return x.either([cls, x.attribute(cls, INIT), f"{name}()" if is_bare else None])
        return name if self._is_local(name) else self._member(called, "()")

    def _member(self, node: Node, suffix: str) -> Expr:
        if is_implicit_member(node):
            expected = self._expected(node.parent if suffix and node.parent else node)
            return x.attribute(expected and (x.CLASS_OF, expected), self._name(last(node)) + suffix)
        value = self.value(node)
        if node.type == "navigation_expression" and x.code_of(value) == x.ATTRIBUTE:
            return (x.ATTRIBUTE, value[1], value[2] + suffix)
        if node.type == "simple_identifier" and isinstance(value, str):
            return value + suffix
        return value

    def _expected(self, node: Node) -> Expr:
        """The type that the context expects of a closure, or of a member such as `.red`."""
        holder = node.parent
        if holder is None:
            return None
        if holder.type in ("value_argument", "call_suffix", "constructor_suffix"):
            call: Node | None = holder
            while call and not call.type.endswith("_expression"):
                call = call.parent
            if call and self._is_continued(call):
                call = call.parent
            if call is None:
                return None
            arguments = [argument for _, argument in self._arguments(call)]
            if node not in arguments:
                return None
            return (x.EXPECTED, self.result_of(call), arguments.index(node))
        if holder.type == "property_declaration":
            return self.type(child(holder, "type_annotation"))
        if holder.type == "assignment":
            return self.value(first(holder))
        if holder.type == "control_transfer_statement" or (
            holder.type == "statements" and len(parts(holder)) == 1
        ):
            function = self.enclosing("function")
            if function is None or child(holder, "throw_keyword"):
                return None
            return self.within(self.outer(function), function.result)
        before = node.prev_named_sibling
        return self.first_type(parts(before)) if before and before.type == "parameter" else None
