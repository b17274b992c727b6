"""Kotlin's types and type parameters."""

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.reader import Reader, child, last, parts
from openlore_gov.code.facts.records import Scope
from openlore_gov.code.languages.kotlin.library import LIKE

_TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type", "not_nullable_type")


class KotlinTypes(Reader):
    def type_user_type(self, node: Node) -> Expr:
        names = [self._name(each) for each in parts(node) if each.type == "type_identifier"]
        type_arguments = [self.type(each) for each in parts(child(node, "type_arguments"))]
        return self._named_type(names, type_arguments) if names else None

    def type_function_type(self, node: Node) -> Expr:
        parameters = parts(child(node, "function_type_parameters"))
        inputs = [self.type(each) or self._declared_type(each) for each in parameters]
        receiver = self.type(node.child_by_field_name("receiver"))
        signature = (x.SIGNATURE, self.type(last(node)), *inputs)
        return (x.ANY, signature, (x.TUPLE, receiver)) if receiver else signature

    def _named_type(self, names: list[str], type_arguments: list[Expr]) -> Expr:
        if len(names) == 1 and names[0] in LIKE:
            return (x.INSTANCE, (x.FIRST, names[0], (x.BUILTIN, LIKE[names[0]])), *type_arguments)
        if len(names) > 1 and names[0].islower():  # It starts with a package.
            return (x.INSTANCE, x.attribute((x.ROOT,), *names), *type_arguments)
        return (x.INSTANCE, x.attribute(*names), *type_arguments)

    def _name(self, node: Node | None) -> str:
        return self.text(node).strip("`")

    def _declared_type(self, node: Node | None) -> Expr:
        return self.type(child(node, *_TYPES))

    def _generics(self, node: Node) -> dict[str, Expr]:
        declarations = [
            *parts(child(node, "type_parameters")),
            *parts(child(node, "type_constraints")),
        ]
        return {
            self._name(child(each, "type_identifier")): self._declared_type(each)
            for each in declarations
        }

    def _with_generics(self, generics: dict[str, Expr]) -> Scope:
        block = self.detached("block", self.scope) if generics else self.scope
        for variable, bound in generics.items():
            block.binds |= {variable: [(x.VARIABLE, variable)], f"<{variable}": [bound]}
        return block
