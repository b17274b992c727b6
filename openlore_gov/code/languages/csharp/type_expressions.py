"""C#'s types, type parameters and dotted names."""

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.reader import Reader, child, first, last, parts

_NAMES = ("identifier", "generic_name", "member_access_expression", "qualified_name")


def with_arity(name: str, count: int) -> str:
    return f"{name}`{count}" if count else name


def array(item: Expr) -> Expr:
    return (x.INSTANCE, (x.BUILTIN, "Array`1"), item)


class CSharpTypes(Reader):
    def type_identifier(self, node: Node) -> Expr:
        name = node.child_by_field_name("name") or node
        type_arguments = self._type_arguments(name)
        word = self.text(first(name) or name)
        if word in ("Func", "Action", "Predicate") and (type_arguments or word == "Action"):
            return (x.SIGNATURE, type_arguments.pop() if word == "Func" else None, *type_arguments)
        if word in ("Expression", "Nullable") and type_arguments:
            return type_arguments[0]
        return (x.INSTANCE, self._type_path(node), *type_arguments)

    type_generic_name = type_qualified_name = type_alias_qualified_name = type_identifier

    def type_predefined_type(self, node: Node) -> Expr:
        return (x.INSTANCE, self.text(node))

    def type_array_type(self, node: Node) -> Expr:
        return array(self.type(first(node)))

    def type_tuple_type(self, node: Node) -> Expr:
        return (x.TUPLE, *[self.type(first(each)) for each in parts(node)])

    def type_primary_constructor_base_type(self, node: Node) -> Expr:
        return self.type(first(node))

    def _type_path(self, node: Node | None, start: Expr = None) -> Expr:
        """A dotted name, read as the name of a type or a namespace."""
        names: list[str] = []
        while node and len(names) < 16:
            if node.type == "alias_qualified_name":
                return x.attribute((x.ROOT,), self._type_key(last(node)), *names)
            if node.type not in _NAMES:
                break
            names.insert(0, self._type_key(node.child_by_field_name("name") or node))
            if node.type in ("identifier", "generic_name"):
                return x.attribute(start, *names) if start else x.attribute(*names)
            node = node.child(0)
        return None

    def _type_key(self, name: Node | None) -> str:
        if name and name.type == "generic_name":
            return with_arity(self.text(first(name)), len(parts(last(name))))
        return self.text(name)

    def _type_arguments(self, name: Node | None) -> list[Expr]:
        return [self.type(each) for each in parts(child(name, "type_argument_list"))]

    def _generics(self, node: Node) -> dict[str, Expr]:
        bounds = {
            self.text(first(part)): x.either([self.type(first(bound)) for bound in parts(part)[1:]])
            for part in node.children
            if part.type == "type_parameter_constraints_clause"
        }
        names = [self.field(part, "name") for part in parts(child(node, "type_parameter_list"))]
        return {name: bounds.get(name) for name in names}
