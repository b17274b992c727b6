"""The values of Rust's expressions, and of the variables in its patterns."""

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.reader import child, first, last, parts
from openlore_gov.code.facts.records import MAX_TEXT, Scope
from openlore_gov.code.languages.rust.type_expressions import AWAITED, ERROR, INDEX, Types, builtin

_PAYLOADS = {"Some": x.ITEM, "Ok": x.ITEM, "Err": ERROR}


def first_known(alternatives: list[Expr]) -> Expr:
    """The first alternative that resolves. They all have one type, so any will do."""
    known = [each for each in alternatives if each is not None][:6]
    if len(known) > 1:
        return (x.FIRST, *known)
    return known[0] if known else None


class Values(Types):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._blocks: dict[int, Scope] = {}  # By the node that has the pattern.

    def value_identifier(self, node: Node) -> Expr:
        return self.text(node)

    value_self = value_identifier

    def value_scoped_identifier(self, node: Node) -> Expr:
        return self.path(node)

    value_generic_function = value_scoped_identifier

    def value_field_expression(self, node: Node) -> Expr:
        owner = self.value(node.child(0))
        name = self.field(node, "field")
        field = x.attribute(owner, f".{name}")
        # `.0` may index a tuple or a struct. Trying both doubles the expression, hence the limit.
        if field and name.isdecimal() and len(name) < 3 and len(repr(owner)) < MAX_TEXT:
            return (x.FIRST, field, (x.NTH, owner, int(name)))
        return field

    def value_call_expression(self, node: Node) -> Expr:
        function, result = node.child(0), self.result_of(node)
        if function is None:
            return None
        named = first(function) if function.type == "generic_function" else function
        name = self.text(last(named) or named)
        if self.text(named) in ("Some", "Ok"):
            payload = self.value(first(node.child_by_field_name("arguments")))
            return builtin("Option" if name == "Some" else "Result", payload)
        if name[:1].isupper():
            return (x.FIRST, (x.INSTANCE, self.path(function)), result)
        if named != function and name in ("collect", "parse"):
            type_argument = first(last(function))
            if self.text(type_argument) != "Vec<_>":
                target = self.type(type_argument)
                return target if name == "collect" else builtin("Result", target)
        # These are mostly derived, or come from the library's blanket implementations.
        if function.type == "field_expression" and name in ("clone", "to_owned"):
            return self.value(function.child(0))
        if function.type == "scoped_identifier" and name in ("default", "from"):
            owner = self.path(function.child_by_field_name("path"), is_prefix=True)
            return (x.FIRST, result, (x.INSTANCE, owner))
        return result

    def value_struct_expression(self, node: Node) -> Expr:
        return (x.INSTANCE, self.path(node.child_by_field_name("name")))

    def value_try_expression(self, node: Node) -> Expr:
        return (x.UNWRAP, self.value(first(node)), x.ITEM)

    def value_await_expression(self, node: Node) -> Expr:
        return (x.UNWRAP, self.value(first(node)), AWAITED)

    def value_index_expression(self, node: Node) -> Expr:
        container, index = self.value(first(node)), last(node)
        return (
            container
            if index and index.type == "range_expression"
            else x.attribute(container, INDEX)
        )

    def value_type_cast_expression(self, node: Node) -> Expr:
        return self.field_type(node)

    def value_tuple_expression(self, node: Node) -> Expr:
        return (x.TUPLE, *map(self.value, parts(node)))

    def value_array_expression(self, node: Node) -> Expr:
        return (x.LIST, "Vec", *map(self.value, parts(node)[: 1 if child(node, ";") else 16]))

    def value_string_literal(self, node: Node) -> Expr:
        return self.literal(self.text(node).partition('"')[2].rpartition('"')[0])

    value_raw_string_literal = value_string_literal

    def value_block(self, node: Node) -> Expr:
        tail = last(node)
        if tail and tail.type == "expression_statement" and not child(tail, ";"):
            tail = first(tail)
        lets = [each for each in parts(node) if each.type == "let_declaration"]
        return self.within(self._block(lets[-1]), self.value(tail)) if lets else self.value(tail)

    def value_if_expression(self, node: Node) -> Expr:
        condition = node.child_by_field_name("condition")
        tests = parts(condition) if condition and condition.type == "let_chain" else [condition]
        lets = [each for each in tests if each and each.type == "let_condition"]
        value = self.value(node.child_by_field_name("consequence"))
        if lets:
            value = self.within(self._block(lets[-1]), value)
        return first_known([value, self.value(node.child_by_field_name("alternative"))])

    def value_match_expression(self, node: Node) -> Expr:
        arms = [
            each for each in parts(node.child_by_field_name("body")) if each.type == "match_arm"
        ]
        return first_known(
            [self.within(self._block(arm), self.value(last(arm))) for arm in arms[:6]]
        )

    def _callee(self, node: Node | None) -> Expr:
        if node and node.type == "generic_function":
            node = first(node)
        if node and node.type == "field_expression":
            return x.attribute(self._instance_or_value(node.child(0)), self.field(node, "field"))
        return self.path(node) if self.text(node) == "Self" else self.value(node)

    def _instance_or_value(self, node: Node | None) -> Expr:
        """A value, where the name of a unit struct stands for its instance."""
        value = self.value(node)
        is_name = isinstance(value, str) or x.code_of(value) == x.ATTRIBUTE
        return (x.INSTANCE, value) if is_name and x.last_name(value)[:1].isupper() else value

    def _block(self, node: Node) -> Scope:
        """The scope of a pattern's variables. It may be asked for before the pattern is read."""
        if node.id not in self._blocks:
            start, holder = node.end_byte, node.parent
            if node.type == "let_condition":
                if holder and holder.type == "let_chain":
                    holder = holder.parent
                if holder and holder.type == "match_pattern":
                    holder = holder.parent
                elif holder:
                    holder = holder.child_by_field_name("consequence") or holder
            elif node.type != "let_declaration":
                if node.type == "match_arm":
                    pattern = node.child_by_field_name("pattern")
                    before = first(pattern) or pattern  # A guard sees the pattern's variables.
                else:
                    before = node.child_by_field_name("value")
                start, holder = (before or node).end_byte, node
            self._blocks[node.id] = self.block(
                max(start, node.start_byte + 1), (holder or node).end_byte
            )
        return self._blocks[node.id]

    def _bind_pattern(self, pattern: Node | None, value: Expr, home: Scope, source: Scope) -> None:
        pending = [(pattern, value, 0)]
        for node, matched, depth in pending:
            if node is None:
                continue
            if node.type not in ("identifier", "shorthand_field_identifier"):
                inner = self._subpatterns(node, matched if depth < 8 else None)
                pending += [(subpattern, part, depth + 1) for subpattern, part in inner]
            elif not (name := self.text(node))[:1].isupper():
                self.bind(name, matched, home, source=source)

    def _subpatterns(self, pattern: Node, value: Expr) -> list[tuple[Node | None, Expr]]:
        """The patterns in a pattern, each with what it is matched against."""
        kind = pattern.type
        named = pattern.child_by_field_name("type")
        inner = [each for each in pattern.children if each != named and not each.is_extra]
        inner = [each for each in inner if each.is_named or each.type == "_"]
        variant = self.text(last(named) or named)
        instance = (x.INSTANCE, self.path(named))

        def field(name: str) -> Expr:
            if self.text(named) in _PAYLOADS:
                return x.attribute(value, _PAYLOADS[variant])
            variant_key, struct_key = f".{variant}.{name}", f".{name}"
            key = variant_key if "::" in self.text(named) else struct_key
            return first_known(
                [
                    x.attribute(value, key),
                    x.attribute(instance, variant_key),
                    x.attribute(instance, struct_key),
                ]
            )

        if kind == "struct_pattern":
            return [(last(each), field(self.field(each, "name"))) for each in inner]
        if kind in ("tuple_pattern", "tuple_struct_pattern"):
            kinds = [*(each.type for each in inner), "remaining_field_pattern"]
            known = kinds.index("remaining_field_pattern")
            values = [
                field(str(position)) if named else (x.NTH, value, position)
                for position in range(known)
            ]
            return list(zip(inner, values + [None] * len(inner), strict=False))
        if kind == "slice_pattern":
            item = x.attribute(value, x.ITEM)
            return [(each, value if each.type == "captured_pattern" else item) for each in inner]
        return [(each, value) for each in inner] if kind.endswith("_pattern") else []
