"""C++, and every `.h` file. A method that is defined outside its class is in an extension."""

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts import records
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.reader import child, first, last, parts
from openlore_gov.code.facts.records import Scope
from openlore_gov.code.facts.semantics import Semantics
from openlore_gov.code.languages.c import preprocessor
from openlore_gov.code.languages.c.facts import CReader, is_function, locate, unwrapped
from openlore_gov.code.languages.cpp.library import ARROW, INDEX, PRELUDE

CONSTRUCTOR = "<init>"
_OPERATORS = {"operator->": ARROW, "operator*": ARROW, "operator[]": INDEX}
_CASTS = ("static_cast", "dynamic_cast", "reinterpret_cast", "const_cast")
_POINTER_CASTS = ("static_pointer_cast", "dynamic_pointer_cast")
_MAKERS = ("make_unique", "make_shared")
_TEMPLATES = ("template_type", "template_function", "template_method")
_QUALIFIED = ("qualified_identifier", "nested_namespace_specifier", "dependent_name")
_FIXTURE_TESTS = ("TEST_F", "TEST_P", "TYPED_TEST", "TYPED_TEST_P")


class CppReader(CReader):
    TRANSPARENT = (*CReader.TRANSPARENT, "dependent_type", "trailing_return_type")
    DEFINITIONS = ("lambda_expression",)

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._namespaces: set[str] = set()
        self._hidden_until = 0  # The end of the anonymous namespace.

    def on_namespace(self, node: Node) -> None:
        names = self._names(node.child_by_field_name("name"))
        self._namespaces.update(names)
        if not names:
            self._hidden_until = max(self._hidden_until, node.end_byte)
        elif not child(node, "inline"):
            self.open("space", node, ".".join(names))

    def on_namespace_alias(self, node: Node) -> None:
        self.bind(self.field(node, "name"), self._from_outside(self._names(last(node))))

    def on_using(self, node: Node) -> None:
        names = self._names(last(node))
        if child(node, "namespace"):
            self._namespaces.update(names)
            self.scope.wildcards.append(self._from_outside(names))
        elif len(names) > 1 and not self.scope.is_type:
            self.bind(names[-1], self._path(names), private=not self.is_header)

    def on_alias(self, node: Node) -> None:
        source = self.scope
        if generics := self._generics(node):
            source = self.detached("block", source)
            source.binds |= {name: [(x.VARIABLE, name)] for name in generics}
        name, aliased = self.field(node, "name"), self.type(node.child_by_field_name("type"))
        self.bind(name, aliased, source=source, private=self.is_private(node, name))

    def on_typedef(self, node: Node) -> None:
        shape = node.child_by_field_name("type")
        own = self.field(shape, "name") if shape and shape.child_by_field_name("body") else ""
        for each in node.children_by_field_name("declarator"):
            if (name := self.text(unwrapped(each)[0])) != own:
                self.bind(name, self.declared(node, each), private=self.is_private(node, name))

    def on_class(self, node: Node) -> None:
        named = node.child_by_field_name("name")
        if not (names := self._names(named)):
            super().on_class(node)
            return
        home, name = self._home(names[:-1]), names[-1]
        if named and named.type != "template_type":  # A specialisation is not chosen.
            private = len(names) == 1 and self.is_private(node, name)
            for each in (name, f"struct {name}"):
                self.bind(each, self.definition_of(node), home, source=home, private=private)
        body, generics = node.child_by_field_name("body"), self._generics(node)
        made = self.open("class", node, name, body=body, generics=generics, parent=home)
        made.bases = [
            base for each in parts(child(node, "base_class_clause")) if (base := self.type(each))
        ]

    def on_enum(self, node: Node) -> None:
        name = self.field(node, "name")
        for each in () if child(node, "class") else parts(node.child_by_field_name("body")):
            self.bind(
                self.field(each, "name"),
                (x.BUILTIN, name or "int"),
                private=not (self.is_header or self.scope.is_type),
            )

    def on_function(self, node: Node) -> None:
        declarator = node.child_by_field_name("declarator")
        if (
            declarator
            and (child(declarator, "operator_cast") or declarator).type == "operator_cast"
        ):
            *owner, name = self._names(declarator)
            body = node.child_by_field_name("body")
            self.open("function", node, name, body=body, parent=self._home(owner))
        else:
            super().on_function(node)

    def on_declaration(self, node: Node) -> None:
        for each in node.children_by_field_name("declarator"):
            if not is_function(each):
                self.variable(node, each)
            elif not self.is_local(node):
                self.function(node, each, each)
            elif given := parts(each.child_by_field_name("parameters")):
                # The grammar takes `Lock lock(mutex);` for a function's declaration.
                declared = self.type(node.child_by_field_name("type"))
                self._construct(each, declared, [self._disguised(one) for one in given])
                self.hold(node, self.text(unwrapped(each)[0]), declared)

    def on_disguised_call(self, node: Node) -> None:
        holder = node
        while holder.parent and holder.type.startswith(("parameter", "abstract_", "function_decl")):
            holder = holder.parent
        if holder.type == "declaration" and self.is_local(holder):
            given = parts(child(last(node), "parameter_list"))
            callee = self._path(self._names(node.child_by_field_name("type")))
            self.call(node, callee, [self._disguised(each) for each in given])

    def on_lambda(self, node: Node) -> None:
        function = self.open("function", node, body=node.child_by_field_name("body"))
        declarator = node.child_by_field_name("declarator")
        self.parameters(function, child(declarator, "parameter_list"))
        function.result = self.type(child(declarator, "trailing_return_type"))
        for each in parts(node.child_by_field_name("captures")):
            if each.type == "lambda_capture_initializer":
                self.bind(self.field(each, "left"), self.value(last(each)), function)

    def on_range(self, node: Node) -> None:
        over, body = self.value(node.child_by_field_name("right")), node.child_by_field_name("body")
        item = over is not None and (
            x.FIRST,
            x.attribute(over, x.ITEM),
            (x.UNWRAP, (x.INVOKE, over, "begin"), ARROW),
        )
        block = self.block((body or node).start_byte, node.end_byte)
        for name, value in self._bound(node, node.child_by_field_name("declarator"), item or None):
            self.bind(name, value, block)

    def on_catch(self, node: Node) -> None:
        caught, block = first(first(node)), self.block(node.start_byte + 1, node.end_byte)
        if caught:
            for name, value in self._bound(caught, caught.child_by_field_name("declarator"), None):
                self.bind(name, value, block)

    def on_call(self, node: Node) -> None:
        name, argument = self._instantiated(node)
        if name in _MAKERS:
            self._construct(node, argument, self.arguments(node.child_by_field_name("arguments")))
        else:
            super().on_call(node)

    def on_creation(self, node: Node) -> None:
        given = self.arguments(child(node, "argument_list", "initializer_list") and last(node))
        self._construct(node, self.type(node.child_by_field_name("type")), given)

    def on_initializer(self, node: Node) -> None:
        named = self._path(self._names(first(node)))
        # A field's type does not say if it is a pointer, and a parameter may have the field's name.
        is_class = x.last_name(named)[:1].isupper()
        self.call(
            node, x.attribute(named, CONSTRUCTOR) if is_class else None, self.arguments(last(node))
        )

    def on_return(self, node: Node) -> None:
        self.returns(self.value(first(node)))

    def value_qualified_identifier(self, node: Node) -> Expr:
        return self._path(self._names(node))

    value_template_function = value_qualified_identifier

    def value_this(self, node: Node) -> Expr:
        return (x.SELF,)

    def value_field_expression(self, node: Node) -> Expr:
        names = self._names(node.child_by_field_name("field"))
        if len(names) != 1:
            return self._path(names)
        of = self.value(first(node))
        return x.attribute(_through(of, ARROW) if child(node, "->") else of, names[0])

    def value_pointer_expression(self, node: Node) -> Expr:
        of = self.value(last(node))
        return _through(of, ARROW) if child(node, "*") else of

    def value_subscript_expression(self, node: Node) -> Expr:
        return _through(self.value(first(node)), INDEX)

    def value_call_expression(self, node: Node) -> Expr:
        name, argument = self._instantiated(node)
        if name in _MAKERS or name in _POINTER_CASTS:
            return (x.INSTANCE, (x.BUILTIN, "unique_ptr"), argument)
        return argument if name in _CASTS else self.result_of(node)

    def value_new_expression(self, node: Node) -> Expr:
        return self.type(node.child_by_field_name("type"))

    value_compound_literal_expression = value_new_expression

    def value_number_literal(self, node: Node) -> Expr:
        return (x.BUILTIN, "double" if "." in self.text(node) else "int")

    def value_true(self, node: Node) -> Expr:
        return (x.BUILTIN, "bool")

    value_false = value_true

    def value_char_literal(self, node: Node) -> Expr:
        return (x.BUILTIN, "char")

    def type_primitive_type(self, node: Node) -> Expr:
        return (x.BUILTIN, self.text(node))

    type_sized_type_specifier = type_primitive_type

    def type_qualified_identifier(self, node: Node) -> Expr:
        found: Expr = None
        steps = self._steps(node)
        for position, step in enumerate(steps):
            names = self._names(step)
            if not position or (position == 1 and self.text(steps[0]) == "std"):
                found = self._path(
                    self._names(node)[: position + 1 + self.text(node).startswith("::")]
                )
            else:
                found = x.attribute(found, *names)
            if step.type == "template_type":
                found = (x.INSTANCE, found, *map(self.type, parts(last(step))))
        return found if x.code_of(found) == x.INSTANCE else (x.INSTANCE, found)

    type_template_type = type_qualified_identifier

    def type_decltype(self, node: Node) -> Expr:
        return self.value(first(node))

    def generated(self, node: Node, macro: str, words: list[str]) -> None:
        if macro in _FIXTURE_TESTS and len(words) == 2:
            self.scope, words = self._home(words[:1]), words[1:]
        super().generated(node, macro, words)

    def function(self, node: Node, declarator: Node | None, span: Node) -> None:
        named, layers = unwrapped(declarator)
        *owner, name = self._names(named) or [""]
        body, returned = node.child_by_field_name("body"), node.child_by_field_name("type")
        is_friend = bool(node.parent and node.parent.type == "friend_declaration")
        if not name or child(node, "delete_method_clause") or (is_friend and not body):
            return
        home = self.home() if is_friend else self._home(owner)
        is_constructor = not returned and name == home.name.rpartition(".")[2]
        is_pure = self.field(node, "default_value") == "0" or bool(
            child(node, "pure_virtual_clause")
        )
        traits = (
            records.CONSTRUCTOR * is_constructor
            | records.STATIC * (home.is_type and "static" in self.specifiers(node))
            | records.ABSTRACT * is_pure
            | records.UNLISTED * (not (body or is_pure or child(node, "try_statement")))
            | records.MAIN * (name in self.mains and home is self.module)
        )
        span = node if is_pure else span
        key = CONSTRUCTOR if is_constructor else x.CALL if name == "operator()" else name
        private = not owner and self.is_private(node, name)
        self.bind(key, self.definition_of(span), home, source=home, private=private)
        start = child(node, "field_initializer_list", "try_statement") or body
        made = self.open(
            "function",
            span,
            name,
            body=start,
            traits=traits,
            generics=self._generics(node),
            parent=home,
        )
        self.parameters(made, layers[-1].child_by_field_name("parameters"))
        made.result = self.type(child(layers[-1], "trailing_return_type") or returned)
        if name in _OPERATORS and len(made.parameters) == (name == "operator[]"):
            self.bind(_OPERATORS[name], made.result, home, source=self.outer(made))

    def variable(self, node: Node, declarator: Node) -> None:
        given = declarator.child_by_field_name("value") or node.child_by_field_name("value")
        named, layers = unwrapped(declarator)
        is_object = all(each.type == "init_declarator" for each in layers)
        is_made = given is None or given.type in ("argument_list", "initializer_list")
        if (
            is_object
            and is_made
            and node.type == "declaration"
            and "extern" not in self.specifiers(node)
        ):
            self._construct(declarator, self.declared(node, declarator), self.arguments(given))
        if named and named.type != "qualified_identifier":
            for name, value in self._bound(node, declarator, self.value(given)):
                self.hold(node, name, value)

    def array(self, item: Expr) -> Expr:
        return (x.INSTANCE, (x.BUILTIN, "__array"), item)

    def is_private(self, node: Node, name: str) -> bool:
        is_hidden = node.start_byte < self._hidden_until and not (
            self.is_header or self.scope.is_type
        )
        return is_hidden or (
            "inline" not in self.specifiers(node) and super().is_private(node, name)
        )

    def _construct(self, node: Node, made: Expr, arguments: list[Expr]) -> None:
        self.call(node, (x.CLASS_OF, made) if x.code_of(made) == x.INSTANCE else None, arguments)

    def _bound(self, node: Node, declarator: Node | None, given: Expr) -> list[tuple[str, Expr]]:
        named = unwrapped(declarator)[0]
        if named and named.type == "structured_binding_declarator":
            values = (x.attribute(given, "first"), x.attribute(given, "second"))
            return [
                (self.text(each), values[n] if n < 2 else None)
                for n, each in enumerate(parts(named))
            ]
        is_inferred = child(node, "placeholder_type_specifier")
        return [(self.text(named), given if is_inferred else self.declared(node, declarator))]

    def _disguised(self, argument: Node) -> Expr:
        declarator = argument.child_by_field_name("declarator")
        if declarator is None:
            return self._path(self._names(argument.child_by_field_name("type")))
        return (
            self.result_of(argument) if declarator.type == "abstract_function_declarator" else None
        )

    def _instantiated(self, call: Node) -> tuple[str, Expr]:
        """`f` and `T` for `a::f<T>()`."""
        step = (self._steps(call.child_by_field_name("function")) or [call])[-1]
        if step.type != "template_function":
            return "", None
        return self.field(step, "name"), self.type(first(last(step)))

    def _home(self, qualifier: list[str]) -> Scope:
        """Where a definition belongs. A qualifier is a class unless the file shows otherwise."""
        names = [name for name in qualifier if name]
        if not names:
            return self.scope
        if names[-1] in self._namespaces:
            is_here = records.space_of(self.scope, self.facts.scopes).endswith(".".join(names))
            return self.scope if is_here else self.detached("space", self.scope, ".".join(names))
        own = [name for name in names if name not in self._namespaces]
        extension = self.detached("extension", self.scope, ".".join(own))
        extension.owner = (x.INSTANCE, self._path(qualifier))
        return extension

    def _generics(self, node: Node) -> dict[str, Expr]:
        names = []
        while node.parent and node.parent.type == "template_declaration":
            node = node.parent
            for each in parts(node.child_by_field_name("parameters")):
                is_type = "type_parameter" in each.type
                named = (
                    child(each, "type_identifier")
                    if is_type
                    else each.child_by_field_name("declarator")
                )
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
        names = [""] * self.text(node).startswith("::")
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

    def _from_outside(self, names: list[str]) -> Expr:
        """A namespace, found without the `using` directives that it may itself be one of."""
        around = list(filter(None, records.space_of(self.scope, self.facts.scopes).split(".")))
        return (x.FIRST, *[
            x.attribute((x.ROOT,), *around[:depth], *filter(None, names))
            for depth in range(len(around), -1, -1)
        ])  # fmt: skip


def _through(value: Expr, member: str) -> Expr:
    return value if value is None or value == (x.SELF,) else (x.UNWRAP, value, member)


LANGUAGE = Semantics(
    reader=CppReader,
    parse=lambda source: preprocessor.parse("cpp", source),
    locate=locate,
    space=lambda path, package: "",
    family="c",
    prelude=PRELUDE,
    list="vector",
    constructors=(CONSTRUCTOR,),
    string="char",
    implicit_self=True,
    nested_spaces=True,
    overloads=True,
    strict_arguments=True,
)
