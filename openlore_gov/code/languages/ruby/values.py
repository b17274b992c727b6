"""What Ruby's expressions stand for."""

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.reader import Reader, first, last, parts
from openlore_gov.code.facts.records import Scope

INSTANCE: Expr = (x.SELF,)
CLASS: Expr = (x.CLASS_OF, INSTANCE)
BLOCK = "&"  # The parameter that stands for a method's block. It is the last.
LOGICAL = ("&&", "||", "and", "or")
_BLOCK_POSITION = 99  # A position past the last parameter stands for the last, which is the block.

# The library's methods, by what they return.
_RETURN_RECEIVER = {"dup", "clone", "freeze", "tap", "itself", "presence"}
_RETURN_ITEM = {
    "first",
    "last",
    "find",
    "detect",
    "pop",
    "shift",
    "sample",
    "min_by",
    "max_by",
    "fetch",
}
_RETURN_SUBSET = {
    "select",
    "filter",
    "reject",
    "sort",
    "sort_by",
    "uniq",
    "compact",
    "reverse",
    "to_a",
}
_RETURN_MAPPED = {"map", "collect", "filter_map"}
_ITERATING = _RETURN_ITEM - {"fetch"} | _RETURN_SUBSET | _RETURN_MAPPED | {
    "each", "each_with_index", "each_with_object", "reverse_each", "flat_map", "any?", "all?",
    "none?", "count", "sum", "group_by", "partition",
}  # fmt: skip


class Values(Reader):
    TRANSPARENT = ("parenthesized_statements", "then", "else", "block_body", "block")
    CALLS = ("super",)
    DEFINITIONS = ("lambda",)

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.selves: dict[Scope, list[Expr]] = {self.module: []}  # What `self` may be, best first.
        self.closed = {self.module}  # Scopes that do not see the variables around them.
        self.functions: set[str] = set()  # This file's top-level methods.

    def receivers(self) -> list[Expr]:
        scope = self.scope
        while scope not in self.selves:
            scope = self.outer(scope)
        return self.selves[scope]

    def variable_scope(self, name: str) -> Scope | None:
        """The scope of a local variable. None if no such variable is assigned before this point."""
        scope, key = self.scope, f"${name}"
        while key not in scope.binds and key not in scope.private:
            if scope in self.closed:
                return None
            scope = self.outer(scope)
        return scope

    def method(self, receiver: Node | None, name: str) -> Expr:
        if receiver and receiver.type != "self":
            return x.attribute(self.value(receiver), name)
        candidates = [x.attribute(each, name) for each in self.receivers() if each is not None]
        if self.enclosing("class") is None:
            candidates.append(name)
        elif name in self.functions:  # One in another file usually just shares the name.
            candidates.append(x.attribute((x.ROOT,), name))
        if len(candidates) > 1:
            return (x.FIRST, *candidates)
        return candidates[0] if candidates else (x.BUILTIN, name)

    def constant(self, node: Node | None) -> Expr:
        """A constant, looked up in the enclosing scopes only, as ancestors are not yet known."""
        names: list[str] = []
        while node and node.type == "scope_resolution" and len(names) < 20:
            names.insert(0, self.field(node, "name"))
            node = node.child_by_field_name("scope")
        if node is None:
            return x.attribute((x.ROOT,), *names) if names else None
        return x.attribute(self.text(node) if node.type == "constant" else self.value(node), *names)

    def block_arguments(self, call: Node, name: str, receiver: Node | None) -> list[Expr]:
        """What a block's parameters hold."""
        expected = (x.EXPECTED, self.result_of(call), _BLOCK_POSITION)
        values: list[Expr] = [(x.INPUT, expected, position) for position in range(3)]
        if name in ("tap", "then", "yield_self"):
            values[0] = self.value(receiver) if receiver else self.value_self(call)
        elif name in _ITERATING:
            values[0] = (x.FIRST, values[0], x.attribute(self.value(receiver), x.ITEM))
        return values

    def value_identifier(self, node: Node) -> Expr:
        scope = self.variable_scope(name := self.text(node))
        if scope is None:
            return self.value_self(node) if name in ("dup", "clone") else self.result_of(node)
        return f"${name}"

    def value_self(self, node: Node) -> Expr:
        return next(iter(self.receivers()), None)

    def value_constant(self, node: Node) -> Expr:
        name = self.text(node)
        return (x.FIRST, name, x.attribute(INSTANCE, name)) if self.enclosing("class") else name

    def value_scope_resolution(self, node: Node) -> Expr:
        scope = node.child_by_field_name("scope")
        return x.attribute(self.value(scope) if scope else (x.ROOT,), self.field(node, "name"))

    def value_instance_variable(self, node: Node) -> Expr:
        if self.enclosing("class") is None:
            return self.text(node)
        return x.attribute(next(reversed(self.receivers()), None), self.text(node))

    def value_class_variable(self, node: Node) -> Expr:
        return x.attribute(INSTANCE, self.text(node))

    def value_call(self, node: Node) -> Expr:
        name = self.field(node, "method")
        result = self.result_of(node)
        receiver = node.child_by_field_name("receiver")
        block = node.child_by_field_name("block")

        def receiver_value() -> Expr:
            return self.value(receiver) if receiver else self.value_self(node)

        if name == "class" and receiver:
            return (x.CLASS_OF, receiver_value())
        if name in _RETURN_RECEIVER:
            return receiver_value()
        if name == "new" and (not receiver or receiver.type in ("constant", "scope_resolution")):
            return (
                x.FIRST,
                result,
                (x.INSTANCE, receiver_value()),
            )  # A class may have a `new` of its own.
        if name in _RETURN_ITEM and receiver:
            return (x.FIRST, result, x.attribute(receiver_value(), x.ITEM))
        if name in _RETURN_SUBSET and receiver:
            return (x.FIRST, result, (x.LIST, "Array", x.attribute(receiver_value(), x.ITEM)))
        if name in _RETURN_MAPPED and block:
            return (x.FIRST, result, (x.LIST, "Array", (x.RESULT, self.definition_of(block))))
        return result

    def value_element_reference(self, node: Node) -> Expr:
        container, index = self.value(first(node)), last(node)
        if (
            container is not None
            and index
            and index.type == "integer"
            and node.named_child_count == 2
        ):
            return (x.FIRST, self.result_of(node), x.attribute(container, x.ITEM))
        return self.result_of(node)

    def value_assignment(self, node: Node) -> Expr:
        return self.value(node.child_by_field_name("right"))

    def value_operator_assignment(self, node: Node) -> Expr:
        return x.either([self.value(each) for each in parts(node)])

    def value_binary(self, node: Node) -> Expr:
        operator = self.field(node, "operator")
        if operator in ("&&", "and"):
            return self.value(last(node))
        return self.value_operator_assignment(node) if operator in LOGICAL else self.result_of(node)

    def value_if(self, node: Node) -> Expr:
        return x.either([self.value(each) for each in parts(node)[1:]])

    value_unless = value_elsif = value_conditional = value_case = value_if

    def value_when(self, node: Node) -> Expr:
        return self.value(node.child_by_field_name("body"))

    value_if_modifier = value_unless_modifier = value_rescue_modifier = value_when

    def value_begin(self, node: Node) -> Expr:
        statements = [each for each in parts(node) if each.type not in ("rescue", "ensure")]
        return self.value(statements[-1]) if statements else None

    value_body_statement = value_begin

    def value_argument_list(self, node: Node) -> Expr:
        values = [self.value(each) for each in parts(node)]
        return values[0] if len(values) == 1 else (x.TUPLE, *values)

    value_right_assignment_list = value_argument_list

    def value_array(self, node: Node) -> Expr:
        return (x.LIST, "Array", *map(self.value, parts(node)))

    value_symbol_array = value_string_array = value_array

    def value_pair(self, node: Node) -> Expr:
        key = node.child_by_field_name("key")
        value = node.child_by_field_name("value")
        return (x.KEYWORD, self.text(key).strip(":\"'"), self.value(value))

    def value_string(self, node: Node) -> Expr:
        inner = parts(node)
        is_plain = all(each.type != "interpolation" for each in inner)
        return self.literal("".join(map(self.text, inner))) if is_plain else (x.INSTANCE, "String")

    value_bare_symbol = value_bare_string = value_delimited_symbol = value_string

    def value_simple_symbol(self, node: Node) -> Expr:
        return self.literal(self.text(node)[1:])
