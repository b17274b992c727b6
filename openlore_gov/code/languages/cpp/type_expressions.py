"""C++'s types, template parameters and qualified names."""

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.reader import child, first, last, parts
from openlore_gov.code.languages.c.facts import CReader

_TEMPLATES = ("template_type", "template_function", "template_method")
_QUALIFIED = ("qualified_identifier", "nested_namespace_specifier", "dependent_name")


class CppTypes(CReader):
    def type_primitive_type(self, node: Node) -> Expr:
        return (x.BUILTIN, self.text(node))

    type_sized_type_specifier = type_primitive_type

    def type_qualified_identifier(self, node: Node) -> Expr:
        result: Expr = None
        steps = self._steps(node)
        for position, step in enumerate(steps):
            names = self._names(step)
            if not position or (position == 1 and self.text(steps[0]) == "std"):
                length = position + 1
                if self.text(node).startswith("::"):  # That adds an empty first name.
                    length += 1
                result = self._path(self._names(node)[:length])
            else:
                result = x.attribute(result, *names)
            if step.type == "template_type":
                result = (x.INSTANCE, result, *map(self.type, parts(last(step))))
        return result if x.code_of(result) == x.INSTANCE else (x.INSTANCE, result)

    type_template_type = type_qualified_identifier

    def type_decltype(self, node: Node) -> Expr:
        return self.value(first(node))

    def _generics(self, node: Node) -> dict[str, Expr]:
        names = []
        while node.parent and node.parent.type == "template_declaration":
            node = node.parent
            for parameter in parts(node.child_by_field_name("parameters")):
                if "type_parameter" in parameter.type:
                    named = child(parameter, "type_identifier")
                else:
                    named = parameter.child_by_field_name("declarator")
                names.append(self.text(named))
        return dict.fromkeys(filter(None, names))

    def _steps(self, node: Node | None) -> list[Node]:
        steps: list[Node] = []
        while node and node.type in _QUALIFIED:
            steps += parts(node)[:-1]
            node = last(node)
        return [*steps, node] if node else steps

    def _names(self, node: Node | None) -> list[str]:
        """The parts of `a::b<T>::c`. A leading `::` gives an empty first one."""
        names = [""] if self.text(node).startswith("::") else []
        for step in self._steps(node):
            text = self.field(step, "name") if step.type in _TEMPLATES else self.text(step)
            is_cast = step.type == "operator_cast"
            names.append(text.partition("(")[0].strip() if is_cast else "".join(text.split()))
        return names

    def _path(self, names: list[str]) -> Expr:
        if names[:1] == [""]:
            names = names[1:]
            if names[:1] != ["std"]:
                return x.attribute((x.ROOT,), *names)
        if len(names) > 1 and names[0] == "std":
            return x.attribute((x.BUILTIN, names[1]), *names[2:])
        return x.attribute(*names) if names else None
