"""The values of TypeScript's and JavaScript's expressions."""

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.reader import child, first, last, parts
from openlore_gov.code.languages.typescript.exports import Exports
from openlore_gov.code.languages.typescript.narrowing import Narrowing
from openlore_gov.code.languages.typescript.type_expressions import AWAITED, ELEMENT, MODELLED_AS


class Values(Exports, Narrowing):
    def value_identifier(self, node: Node) -> Expr:
        return self.narrowed(node) or self.text(node)

    def value_this(self, node: Node) -> Expr:
        return self.narrowed(node) or (x.SELF,)

    def value_super(self, node: Node) -> Expr:
        return (x.SUPER,)

    def value_member_expression(self, node: Node) -> Expr:
        if narrowed := self.narrowed(node):
            return narrowed
        owner = self.value(node.child(0))
        return None if owner is None else (x.ATTRIBUTE, owner, self.field(node, "property"))

    def value_meta_property(self, node: Node) -> Expr:
        return self.text(node)

    def value_call_expression(self, node: Node) -> Expr:
        function = node.child(0)
        is_short = function and function.end_byte - function.start_byte <= len("require")
        if is_short and (module := self.required(node)):
            return module
        result = self.result_of(node)
        if function and function.type == "await_expression":
            return (x.UNWRAP, result, AWAITED)
        return result

    def value_new_expression(self, node: Node) -> Expr:
        constructor = self.value(node.child_by_field_name("constructor"))
        if type_arguments := parts(node.child_by_field_name("type_arguments")):
            if isinstance(constructor, str) and constructor in MODELLED_AS:
                constructor = (x.FIRST, constructor, (x.BUILTIN, MODELLED_AS[constructor]))
            return (x.INSTANCE, constructor, *map(self.type, type_arguments))
        # A function that is used as a class has its methods on its prototype.
        return (x.FIRST, self.result_of(node), x.attribute(constructor, "prototype"))

    def value_await_expression(self, node: Node) -> Expr:
        return (x.UNWRAP, self.value(last(node)), AWAITED)

    def value_as_expression(self, node: Node) -> Expr:
        inner, *named = parts(node)
        if named and inner.type == "this":  # A mixin names its host, and remains that object.
            return self.type(named[0]) or self.value(inner)
        return self.type(named[0]) if named else self.value(inner)

    def value_satisfies_expression(self, node: Node) -> Expr:
        return self.value(first(node))

    def value_type_assertion(self, node: Node) -> Expr:
        return self.type(first(first(node)))

    def value_subscript_expression(self, node: Node) -> Expr:
        container = self.value(node.child(0))
        index = node.child_by_field_name("index")
        key = self.text(index)
        if container is None or index is None:
            return None
        if key.isdecimal() and len(key) < 4:
            return (x.NTH, container, int(key))
        return x.attribute(container, key[1:-1] if index.type == "string" else ELEMENT)

    def value_ternary_expression(self, node: Node) -> Expr:
        return x.either([self.value(each) for each in parts(node)[1:]])

    def value_binary_expression(self, node: Node) -> Expr:
        operator = self.field(node, "operator")
        if operator in ("||", "??"):
            return x.either([self.value(side) for side in parts(node)])
        if operator == "&&":
            return x.either([self.value(side) for side in parts(node)[1:]])
        return None

    def value_array(self, node: Node) -> Expr:
        return (x.LIST, "Array", *map(self.value, parts(node)))

    def value_spread_element(self, node: Node) -> Expr:
        return x.attribute(self.value(first(node)), x.ITEM)

    def value_string(self, node: Node) -> Expr:
        return self.literal(self.text(node)[1:-1])

    def value_template_string(self, node: Node) -> Expr:
        return None if child(node, "template_substitution") else self.value_string(node)
