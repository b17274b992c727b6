"""The values of Kotlin's expressions, and the parts of its calls."""

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.reader import child, first, last, parts
from openlore_gov.code.facts.records import Scope
from openlore_gov.code.languages.kotlin.library import CONVERSIONS, SCOPE_FUNCTIONS
from openlore_gov.code.languages.kotlin.type_expressions import KotlinTypes

_LITERALS = {"integer": "Int", "long": "Long", "real": "Double", "character": "Char"}


def getter_name(name: str) -> str:
    return f"get{name[:1].upper()}{name[1:]}"


class KotlinValues(KotlinTypes):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._receivers: dict[Scope, Expr] = {}  # What `this` is, where that is not the class.

    def value_simple_identifier(self, node: Node) -> Expr:
        name = self._name(node)
        return (x.FIRST, name, f"${name}") if name[:1].isupper() else f"${name}"

    def value_navigation_expression(self, node: Node) -> Expr:
        owner = self.value(first(node))
        name = self._name(last(last(node)))
        if name == "java" and child(first(node), "class"):
            return (x.BUILTIN, "Class")
        as_property = x.attribute(owner, f"${name}")
        if name[:1].isupper() and not name.isupper():
            written = self.text(node).split(".")
            if len(written) > 2 and all(word.isalnum() and word.islower() for word in written[:-1]):
                return x.attribute((x.ROOT,), *written)
            return x.attribute(owner, name)
        # Kotlin reads Java's getters as properties. This is tried only at the start of a chain,
        # because each further step would double the size of the expression.
        is_short = owner is not None and x.code_of(owner) in (None, x.SELF)
        return (
            (x.FIRST, as_property, (x.INVOKE, owner, getter_name(name)))
            if is_short
            else as_property
        )

    def value_call_expression(self, node: Node) -> Expr:
        if scoped := self._scope_function(node):
            subject, _, returns_subject = scoped
            body = child(child(last(node), "annotated_lambda"), "lambda_literal")
            return subject if returns_subject else (x.RESULT, self.value(body))
        function, suffixes = self._function_and_suffixes(node)
        if converted := CONVERSIONS.get(self._name(last(last(function)))):
            return (x.INSTANCE, converted)
        types = [self.type(each) for each in parts(child(suffixes[0], "type_arguments"))]
        if types and (name := self._name(function))[:1].isupper() and name.isidentifier():
            return (x.FIRST, self._named_type([name], types), self.result_of(node))
        return self.result_of(node)

    def value_this_expression(self, node: Node) -> Expr:
        label, scope = self._name(first(node)), self.scope
        while label and scope.name != label and scope is not self.module:
            scope = self.outer(scope)
        return self._this(scope)

    def value_super_expression(self, node: Node) -> Expr:
        return self._declared_type(node) or (x.SUPER,)

    def value_object_literal(self, node: Node) -> Expr:
        return (x.INSTANCE, self.definition_of(node))

    def value_callable_reference(self, node: Node) -> Expr:
        qualifier = self._name(child(node, "type_identifier"))
        name = child(node, "simple_identifier")
        if name is None:
            return (x.INSTANCE, (x.BUILTIN, "KClass"))
        if not qualifier:
            return self._name(name)
        if qualifier == "this":
            return x.attribute((x.SELF,), self._name(name))
        return x.attribute(
            qualifier if qualifier[:1].isupper() else f"${qualifier}", self._name(name)
        )

    def value_as_expression(self, node: Node) -> Expr:
        return self._declared_type(node)

    def value_indexing_expression(self, node: Node) -> Expr:
        return (x.INVOKE, self.value(first(node)), "get")

    def value_additive_expression(self, node: Node) -> Expr:
        return self.value(first(node))

    def value_elvis_expression(self, node: Node) -> Expr:
        return x.either([self.value(each) for each in parts(node)])

    def value_if_expression(self, node: Node) -> Expr:
        arms = [
            each for each in parts(node) if each.type in ("control_structure_body", "when_entry")
        ]
        return x.either([self.value(each) for each in arms])

    value_when_expression = value_if_expression

    def value_try_expression(self, node: Node) -> Expr:
        return self.value(child(node, "statements"))

    def value_collection_literal(self, node: Node) -> Expr:
        return (x.LIST, "List", *map(self.value, parts(node)))

    def value_string_literal(self, node: Node) -> Expr:
        return self.literal(self.text(node).strip('"'))

    def value_integer_literal(self, node: Node) -> Expr:
        return (x.INSTANCE, _LITERALS.get(node.type.removesuffix("_literal"), "Boolean"))

    value_long_literal = value_real_literal = value_character_literal = value_integer_literal
    value_boolean_literal = value_equality_expression = value_integer_literal

    def _this(self, scope: Scope) -> Expr:
        while scope not in self._receivers and scope.kind not in ("class", "module"):
            scope = self.outer(scope)
        return self._receivers.get(scope) or self.within(scope, (x.SELF,))

    def _is_continued(self, call: Node) -> bool:
        """Whether this is `f(a)` in `f(a) { }`, which the grammar may read as two calls."""
        holder = call.parent
        if holder is None or holder.type != call.type or child(last(call), "annotated_lambda"):
            return False
        return first(holder) == call and not child(last(holder), "value_arguments")

    def _function_and_suffixes(self, call: Node) -> tuple[Node | None, list[Node | None]]:
        function = first(call)
        if function and function.type == "call_expression" and self._is_continued(function):
            return first(function), [last(function), last(call)]
        return function, [last(call)]

    def _callee(self, function: Node | None) -> Expr:
        # The grammar may also read `!a.f()` as `(!a.f)()`.
        if function and function.type == "prefix_expression":
            function = last(function)
        if function and function.type == "navigation_expression":
            name = self._name(last(last(function)))
            if name[:1].isupper():
                return self.value(function)
            return x.attribute(self.value(first(function)), name)
        if function and function.type == "simple_identifier":
            name = self._name(function)
            return (x.FIRST, name, f"${name}")
        return self.value(function)

    def _scope_function(self, call: Node | None) -> tuple[Expr, bool, bool] | None:
        """For a call such as `a.let { }`, the value of `a` and the row of `SCOPE_FUNCTIONS`."""
        if call is None or not child(last(call), "annotated_lambda"):
            return None
        function, suffixes = self._function_and_suffixes(call)
        is_member = function and function.type == "navigation_expression"
        name = self._name(last(last(function)) if is_member else function)
        arguments = parts(child(suffixes[0], "value_arguments"))
        if name not in SCOPE_FUNCTIONS or len(arguments) != (1 if name == "with" else 0):
            return None
        subject = None
        if arguments:
            subject = last(arguments[0])
        elif is_member:
            subject = first(function)
        value = self.value(subject) if subject else self._this(self.scope)
        return (value, *SCOPE_FUNCTIONS[name])

    def _passed_to(self, node: Node) -> tuple[Node | None, Expr]:
        """The call that a lambda is an argument of, and the type that it should have."""
        holder = node.parent
        if holder and holder.type == "property_declaration":
            declared = self._declared_type(child(holder, "variable_declaration"))
            return None, self.within(self.scope, declared)
        is_trailing = holder and holder.type == "annotated_lambda"
        call = holder and holder.parent and holder.parent.parent
        if holder and holder.type == "value_argument" and call and call.type == "call_suffix":
            call = call.parent
        if holder is None or call is None or call.type != "call_expression":
            return None, None
        if self._is_continued(call):
            call = call.parent or call
        arguments = parts(child(self._function_and_suffixes(call)[1][0], "value_arguments"))
        if not is_trailing and holder not in arguments:
            return None, None
        position = len(arguments) if is_trailing else arguments.index(holder)
        return call, (x.EXPECTED, self.result_of(call), position)

    def _arguments(self, node: Node | None, prefix: str = "$") -> list[Expr]:
        arguments = []
        for argument in parts(child(node, "value_arguments")):
            value = self.value(last(argument))
            label = child(argument, "=") and self._name(first(argument))
            arguments.append((x.KEYWORD, f"{prefix}{label}", value) if label else value)
        if trailing := child(node, "annotated_lambda"):
            arguments.append((x.KEYWORD, x.TRAILING, self.value(trailing)))
        return arguments
