"""Kotlin. As in Java, with which it shares packages, variables and properties are `$name`."""

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts import records
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.layout import Layout, nearest
from openlore_gov.code.facts.reader import Reader, child, first, last, parts
from openlore_gov.code.facts.records import Scope
from openlore_gov.code.facts.semantics import Semantics
from openlore_gov.code.languages.java import facts
from openlore_gov.code.languages.java.facts import CONSTRUCTOR
from openlore_gov.code.languages.kotlin.library import CONVERSIONS, LIKE, PRELUDE, SCOPE_FUNCTIONS

_LITERALS = {"integer": "Int", "long": "Long", "real": "Double", "character": "Char"}
_TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type", "not_nullable_type")


def _list(item: Expr) -> Expr:
    return (x.INSTANCE, (x.BUILTIN, "List"), item)


def _after(node: Node | None, token: str) -> Node | None:
    found = child(node, token)
    found = found and found.next_named_sibling
    while found and found.is_extra:
        found = found.next_named_sibling
    return found


def _getter(name: str) -> str:
    return f"get{name[:1].upper()}{name[1:]}"


class KotlinReader(Reader):
    TRANSPARENT = (
        *("parenthesized_expression", "postfix_expression", "control_structure_body"),
        *("statements", "when_entry", "annotated_lambda", "nullable_type", "parenthesized_type"),
        *("type_projection", "receiver_type", "property_delegate"),
    )
    CALLS = ("infix_expression",)
    DEFINITIONS = ("lambda_literal", "anonymous_function")

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._receivers: dict[Scope, Expr] = {}
        self._companions: dict[Scope, Scope] = {}
        self._accessors: dict[int, tuple[str, Node]] = {}

    def on_package(self, node: Node) -> None:
        self.package = ".".join(map(self._name, parts(child(node, "identifier"))))

    def on_import(self, node: Node) -> None:
        *above, name = [self._name(each) for each in parts(first(node))] or [""]
        self.imports(".".join([*above, name]), node)
        home = x.attribute((x.ROOT,), *above)
        if child(node, "wildcard_import"):
            self.module.wildcards.append(x.attribute(home, name))
            return
        alias = self._name(last(child(node, "import_alias"))) or name
        self.bind(alias, x.attribute(home, name), private=True)
        self.bind(f"${alias}", x.attribute(home, f"${name}"), private=True)

    def on_alias(self, node: Node) -> None:
        aliased = self._declared_type(node)
        block = self._with_generics(self._generics(node))
        self.bind(self._name(child(node, "type_identifier")), aliased, source=block)

    def on_class(self, node: Node) -> None:
        is_companion = node.type == "companion_object"
        name = self._name(child(node, "type_identifier")) or "Companion" * is_companion
        if name:
            self._bind(name, self.definition_of(node))
        traits = records.ABSTRACT * bool(child(node, "interface"))
        body, bases = child(node, "class_body", "enum_class_body"), child(node, ":")
        made = self.open(
            "class", node, name, body=bases or body, traits=traits, generics=self._generics(node)
        )
        self.sign(made, body, start=self._head(node))
        for each in parts(node):
            if each.type == "delegation_specifier":
                made.bases.append(self._declared_type(each) or self._declared_type(first(each)))
        own = (x.INSTANCE, self.definition_of(node))
        if is_companion:
            self._companions[made] = self.scope
        elif node.type == "object_declaration":
            made.binds["$INSTANCE"] = [own]
        elif child(node, "enum"):
            made.binds |= {"valueOf": [(x.SIGNATURE, own)], "$entries": [_list(own)]}
            made.binds["values"] = [(x.SIGNATURE, _list(own))]
        if primary := child(node, "primary_constructor"):
            self._primary_constructor(primary, made, name)
        elif not child(body, "secondary_constructor"):  # Or that of its base would be taken.
            made.binds[CONSTRUCTOR] = [
                (x.DEFINITION, self.numbers[self.detached("function", made)])
            ]

    def on_entry(self, node: Node) -> None:
        own = (x.INSTANCE, self.scope.name)
        self._bind_value(self._name(child(node, "simple_identifier")), own, self.scope)
        self.call(node, self.scope.name, self._arguments(node))
        if body := child(node, "class_body"):
            self.open("class", body).bases.append(own)

    def on_function(self, node: Node) -> None:
        is_constructor = node.type == "secondary_constructor"
        name = self.scope.name if is_constructor else self._name(child(node, "simple_identifier"))
        body = child(node, "function_body", "constructor_delegation_call", "{")
        marks = {self.text(each).partition("(")[0] for each in parts(child(node, "modifiers"))}
        is_top = self.scope is self.module
        traits = (
            records.CONSTRUCTOR * is_constructor
            | records.ABSTRACT * (body is None and not is_constructor)
            | records.MAIN * (name == "main" and (is_top or "@JvmStatic" in marks))
            | records.TEST * bool(marks & {"@Test", "@ParameterizedTest"})
        )
        keys = [CONSTRUCTOR] if is_constructor else [name, x.CALL] if name == "invoke" else [name]
        function = self._member(node, node, name, keys if name else [], body, traits)
        is_rest = False
        for each in parts(child(node, "function_value_parameters")):
            if each.type == "parameter":
                following = each.next_sibling
                self._parameter(function, each, is_rest, bool(following and following.type == "="))
            is_rest = each.type == "parameter_modifiers" and "vararg" in self.text(each)
        function.result = self._declared_type(node)
        function.returns.append(self.value(_after(body, "=")))

    def on_lambda(self, node: Node) -> None:
        function = self.open("function", node)
        call, expected = self._passed_to(node)
        subject, is_this, _ = self._scoped(call) or (None, False, False)
        subject = self.within(self.scope, subject)
        # A function's type carries its receiver as a tuple of one.
        receiver = subject if is_this else expected and (x.NTH, expected, 0)
        if receiver:
            self._receive(function, (x.FIRST, receiver, self._this(self.scope)), receiver)
        listed = parts(child(node, "lambda_parameters"))
        for position, each in enumerate(listed):
            given = self._declared_type(each) or subject or (x.INPUT, expected, position)
            self._assign(each, self.parameter(function, "", given), function, function)
        if not listed and not is_this:
            self.parameter(function, "$it", subject or (x.INPUT, expected, 0))
        function.returns.append(self.value(child(node, "statements")))

    def on_property(self, node: Node) -> None:
        target = child(node, "variable_declaration", "multi_variable_declaration")
        given = _after(node, "=") or child(node, "property_delegate")
        is_foreign = (
            given and given.type == "property_delegate" and "lazy" not in self.text(given)[:9]
        )
        value = self._declared_type(target) or (None if is_foreign else self.value(given))
        if self.scope.kind not in ("class", "module") or (
            node.parent and node.parent.type == "statements"
        ):
            holder = node.parent or node
            block = self.block(node.end_byte, holder.end_byte)
            self._assign(target, value, block, self.scope)
            self._extend_returns(node, block)
            return
        name = self._name(first(target))
        accessors = [each for each in parts(node) if each.type in ("getter", "setter")]
        following = node.next_named_sibling
        while following and (following.is_extra or following.type in ("getter", "setter")):
            accessors.append(following)
            following = following.next_named_sibling
        self._accessors |= {each.id: (name, node) for each in accessors}
        if not any(each.type == "getter" and child(each, "function_body") for each in accessors):
            home, outer = self._home(node)
            self._bind_value(name, value, home, outer)

    def on_accessor(self, node: Node) -> None:
        if node.id not in self._accessors:
            return
        (name, declaration), body = self._accessors[node.id], child(node, "function_body")
        declared = self._declared_type(child(declaration, "variable_declaration"))
        if node.type == "getter":
            keys = [f"${name}"]
            function = self._member(node, declaration, name, keys, body, records.GETTER)
            function.result = declared
            function.returns.append(self.value(_after(body, "=")))
        else:
            function = self._member(node, declaration, f"set{_getter(name)[3:]}", [], body, 0)
            self.parameter(function, f"${self._name(first(first(node)))}", declared)
        self.bind("$field", declared, function, source=function)

    def on_loop(self, node: Node) -> None:
        block = self.block((last(node) or node).start_byte, node.end_byte)
        target = child(node, "variable_declaration", "multi_variable_declaration")
        item = x.attribute(self.value(_after(node, "in")), x.ITEM)
        self._assign(target, self._declared_type(target) or item, block, self.scope)

    def on_catch(self, node: Node) -> None:
        name = self._name(child(node, "simple_identifier"))
        self.bind(f"${name}", self._declared_type(node), self.block(node.start_byte, node.end_byte))

    def on_check(self, node: Node) -> None:
        """A smart cast: `is` narrows a variable in the code that it guards."""
        subject, holder, end = first(node), node.parent, None
        while holder and holder.type in ("conjunction_expression", "when_condition"):
            holder, end = holder.parent, holder if child(node, "is") else None
        start, body = node.end_byte, holder and holder.child_by_field_name("consequence")
        if holder and holder.type == "when_entry" and node.type == "type_test":
            subject = first(child(holder.parent, "when_subject"))
            subject = first(subject) if subject and "declaration" in subject.type else subject
            end = holder if end and len(parts(holder)) == 2 else None
        elif holder and body and child(node, "is"):
            end = body
        elif holder and body and holder == node.parent and child(body, "jump_expression"):
            start, end = holder.end_byte, holder.parent
        if subject and end and (narrowed := self._declared_type(node)):
            block = self.block(start, end.end_byte)
            if subject.type == "simple_identifier":
                self.bind(
                    f"${self._name(subject)}", (x.FIRST, narrowed, self.value(subject)), block
                )
            elif subject.type == "this_expression":
                self._receive(block, self.within(self.scope, narrowed))

    def on_call(self, node: Node) -> None:
        if node.type == "infix_expression":
            left, name, right, *_ = [*parts(node), None, None, None]
            callee = x.attribute(self.value(left), self._name(name))
            self.call(node, callee, [self.value(right)], at=name)
        elif not self._is_continued(node):
            function, suffixes = self._called(node)
            arguments = [one for each in suffixes for one in self._arguments(each)]
            types = map(self.type, parts(child(suffixes[0], "type_arguments")))
            at = last(last(function)) if function and "navigation" in function.type else None
            self.call(node, self._callee(function), arguments, at=at, types=types)

    def on_delegation(self, node: Node) -> None:
        of = self._declared_type(node) or ((x.SELF,) if child(node, "this") else (x.SUPER,))
        self.call(node, x.attribute(of, CONSTRUCTOR), self._arguments(node))

    def on_annotation(self, node: Node) -> None:
        holder, used = node.parent and node.parent.parent, child(node, "constructor_invocation")
        is_definition = holder and self.facts.scopes[self._slots.get(holder.id, 0)].id
        named, subject = self._declared_type(used or node), holder if is_definition else None
        arguments = self._arguments(used, prefix="")
        self.call(node, named and named[1], arguments, kind="decorates", subject=subject)

    def on_member(self, node: Node) -> None:
        if not (node.parent and node.parent.type == "call_expression"):
            name = self._name(last(last(node)))
            key = name if child(last(node), "::") else f"${name}"
            self.mention(x.attribute(self.value(first(node)), key), last(node) or node)

    def on_read(self, node: Node) -> None:
        if not self._is_local(name := f"${self._name(node)}"):
            self.mention(name, node)

    def value_simple_identifier(self, node: Node) -> Expr:
        name = self._name(node)
        return (x.FIRST, name, f"${name}") if name[:1].isupper() else f"${name}"

    def value_navigation_expression(self, node: Node) -> Expr:
        of, name = self.value(first(node)), self._name(last(last(node)))
        if name == "java" and child(first(node), "class"):
            return (x.BUILTIN, "Class")
        plain = x.attribute(of, f"${name}")
        if name[:1].isupper() and not name.isupper():
            written = self.text(node).split(".")
            if len(written) > 2 and all(w.isalnum() and w.islower() for w in written[:-1]):
                return x.attribute((x.ROOT,), *written)
            return x.attribute(of, name)
        # Java's getters read as properties. Deeper, each step would double the expression.
        is_short = of is not None and x.code_of(of) in (None, x.SELF)
        return (x.FIRST, plain, (x.INVOKE, of, _getter(name))) if is_short else plain

    def value_call_expression(self, node: Node) -> Expr:
        if scoped := self._scoped(node):
            body = child(child(last(node), "annotated_lambda"), "lambda_literal")
            return scoped[0] if scoped[2] else (x.RESULT, self.value(body))
        function, suffixes = self._called(node)
        if converted := CONVERSIONS.get(self._name(last(last(function)))):
            return (x.INSTANCE, converted)
        types = [self.type(each) for each in parts(child(suffixes[0], "type_arguments"))]
        if types and (name := self._name(function))[:1].isupper() and name.isidentifier():
            return (x.FIRST, self._named([name], types), self.result_of(node))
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
        of, name = self._name(child(node, "type_identifier")), child(node, "simple_identifier")
        if name is None:
            return (x.INSTANCE, (x.BUILTIN, "KClass"))
        owner = (x.SELF,) if of == "this" else of if of[:1].isupper() else f"${of}"
        return x.attribute(owner, self._name(name)) if of else self._name(name)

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

    def type_user_type(self, node: Node) -> Expr:
        names = [self._name(each) for each in parts(node) if each.type == "type_identifier"]
        given = [self.type(each) for each in parts(child(node, "type_arguments"))]
        return self._named(names, given) if names else None

    def type_function_type(self, node: Node) -> Expr:
        listed = parts(child(node, "function_type_parameters"))
        inputs = [self.type(each) or self._declared_type(each) for each in listed]
        receiver = self.type(node.child_by_field_name("receiver"))
        signature = (x.SIGNATURE, self.type(last(node)), *inputs)
        return (x.ANY, signature, (x.TUPLE, receiver)) if receiver else signature

    def _named(self, names: list[str], given: list[Expr]) -> Expr:
        if len(names) == 1 and names[0] in LIKE:
            return (x.INSTANCE, (x.FIRST, names[0], (x.BUILTIN, LIKE[names[0]])), *given)
        is_full = len(names) > 1 and names[0].islower()
        return (
            x.INSTANCE,
            x.attribute((x.ROOT,), *names) if is_full else x.attribute(*names),
            *given,
        )

    def _name(self, node: Node | None) -> str:
        return self.text(node).strip("`")

    def _head(self, node: Node) -> Node | None:
        return next((each for each in node.children if each.type != "modifiers"), None)

    def _declared_type(self, node: Node | None) -> Expr:
        return self.type(child(node, *_TYPES))

    def _generics(self, node: Node) -> dict[str, Expr]:
        listed = [*parts(child(node, "type_parameters")), *parts(child(node, "type_constraints"))]
        return {self._name(child(e, "type_identifier")): self._declared_type(e) for e in listed}

    def _with_generics(self, generics: dict[str, Expr]) -> Scope:
        block = self.detached("block", self.scope) if generics else self.scope
        for variable, bound in generics.items():
            block.binds |= {variable: [(x.VARIABLE, variable)], f"<{variable}": [bound]}
        return block

    def _home(self, declaration: Node) -> tuple[Scope, Scope]:
        """Where a function or a property is bound, and where its types are evaluated."""
        owner = self.type(declaration.child_by_field_name("receiver"))
        if owner is None:
            return self.scope, self.scope
        generics, name = self._generics(declaration), x.last_name(owner)
        extension = self.detached("extension", self._with_generics(generics), name)
        extension.owner = generics.get(name) or owner
        if name in LIKE:  # Extensions are looked up by the name of the class.
            extension.owner = (x.INSTANCE, (x.BUILTIN, LIKE[name]), *owner[2:])
        return extension, self.outer(extension)

    def _member(
        self, node: Node, head: Node, name: str, keys: list[str], body: Node | None, traits: int
    ) -> Scope:
        home, generics = self._home(head)[0], self._generics(head)
        is_extension = home is not self.scope
        for key in keys:
            self._bind(key, self.definition_of(node), home)
        own = None if is_extension else generics
        function = self.open(
            "function", node, name, body=body, traits=traits, generics=own, parent=home
        )
        function.generics = list(generics)
        self.sign(function, body, start=self._head(head))
        if is_extension:
            receiver = self.type(head.child_by_field_name("receiver"))
            self._receive(function, self.within(self.outer(home), receiver))
        return function

    def _primary_constructor(self, node: Node, cls: Scope, name: str) -> None:
        self.bind(CONSTRUCTOR, self.definition_of(node), cls, source=cls)
        function = self.open("function", node, name, traits=records.CONSTRUCTOR, parent=cls)
        for each in parts(node):
            if each.type == "class_parameter":
                is_rest = "vararg" in self.text(child(each, "modifiers"))
                own, held = self._parameter(function, each, is_rest, bool(child(each, "=")))
                if child(each, "binding_pattern_kind"):
                    self._bind_value(own, held, cls, cls)
                else:
                    self.bind(f"${own}", held, cls, source=cls)

    def _parameter(
        self, function: Scope, node: Node, is_rest: bool, is_optional: bool
    ) -> tuple[str, Expr]:
        name, declared = self._name(child(node, "simple_identifier")), self._declared_type(node)
        self.parameter(function, f"${name}", declared, optional=is_rest or is_optional)
        if is_rest:
            function.traits |= records.VARIADIC
            function.binds[f"${name}"] = [declared := _list(declared)]
        return name, declared

    def _bind(self, key: str, value: Expr, home: Scope | None = None) -> None:
        """A companion's members are also those of its class."""
        self.bind(key, value, home)
        if (home or self.scope) in self._companions:
            self.bind(key, value, self._companions[self.scope])

    def _bind_value(self, name: str, value: Expr, home: Scope, source: Scope | None = None) -> None:
        keys = [x.ITEM if name == x.ITEM else f"${name}"]
        keys += [name] * (name[:1].isupper() and not name.isupper())
        for scope in filter(None, (home, self._companions.get(home))):
            for key in keys:
                self.bind(key, value, scope, source=source, declared=key != name)
            if scope.kind == "class":  # As Java sees it.
                self.bind(_getter(name), (x.SIGNATURE, value), scope, source=source)

    def _assign(self, target: Node | None, value: Expr, home: Scope, source: Scope) -> None:
        if target and target.type == "multi_variable_declaration":
            for each in parts(target):
                self.bind(f"${self._name(first(each))}", self._declared_type(each), home)
        elif target:
            self.bind(
                f"${self._name(child(target, 'simple_identifier'))}", value, home, source=source
            )

    def _extend_returns(self, node: Node, block: Scope) -> None:
        """A lambda's last statement sees the variables that those before it declare."""
        holder, function = node.parent and node.parent.parent, self.enclosing("function")
        if holder and function and holder.type == "lambda_literal":
            function.returns = [self.within(block, self.value(node.parent))]

    def _receive(self, scope: Scope, this: Expr, members: Expr = None) -> None:
        self._receivers[scope] = this
        scope.wildcards.append(members or this)

    def _this(self, scope: Scope) -> Expr:
        while scope not in self._receivers and scope.kind not in ("class", "module"):
            scope = self.outer(scope)
        return self._receivers.get(scope) or self.within(scope, (x.SELF,))

    def _is_local(self, key: str) -> bool:
        scope = self.scope
        while scope.kind in ("function", "block") and key not in scope.binds:
            scope = self.outer(scope)
        return scope.kind in ("function", "block")

    def _is_continued(self, call: Node) -> bool:
        """The grammar may read `f(a) { }` as a call of the result of `f(a)`."""
        holder = call.parent
        if holder is None or holder.type != call.type or child(last(call), "annotated_lambda"):
            return False
        return first(holder) == call and not child(last(holder), "value_arguments")

    def _called(self, call: Node) -> tuple[Node | None, list[Node | None]]:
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

    def _scoped(self, call: Node | None) -> tuple[Expr, bool, bool] | None:
        """For `a.let { }` and its like: `a`, and the row of `SCOPE_FUNCTIONS`."""
        if call is None or not child(last(call), "annotated_lambda"):
            return None
        function, suffixes = self._called(call)
        is_member = function and function.type == "navigation_expression"
        name = self._name(last(last(function)) if is_member else function)
        given = parts(child(suffixes[0], "value_arguments"))
        if name not in SCOPE_FUNCTIONS or len(given) != (name == "with"):
            return None
        subject = last(given[0]) if given else first(function) if is_member else None
        return self.value(subject) if subject else self._this(self.scope), *SCOPE_FUNCTIONS[name]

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
        call = call.parent or call if self._is_continued(call) else call
        given = parts(child(self._called(call)[1][0], "value_arguments"))
        if not is_trailing and holder not in given:
            return None, None
        return call, (
            x.EXPECTED,
            self.result_of(call),
            len(given) if is_trailing else given.index(holder),
        )

    def _arguments(self, node: Node | None, prefix: str = "$") -> list[Expr]:
        found = []
        for each in parts(child(node, "value_arguments")):
            value, label = self.value(last(each)), child(each, "=") and self._name(first(each))
            found.append((x.KEYWORD, f"{prefix}{label}", value) if label else value)
        if trailing := child(node, "annotated_lambda"):
            found.append((x.KEYWORD, x.TRAILING, self.value(trailing)))
        return found


def locate(written: str, path: str, layout: Layout) -> str | None:
    """A file need not have the name of what it declares, so the package's folder may have to do."""
    package = [name for name in written.split(".") if name[:1].islower()]
    stems = ["/".join(package), "/".join(package[:-1]) * (len(package) == written.count(".") + 1)]
    folders = [each for stem in stems if "/" in stem for each in layout.ending(stem)]
    return facts.locate(written, path, layout) or nearest(folders, path)


LANGUAGE = Semantics(
    reader=KotlinReader,
    locate=locate,
    space=lambda path, package: package,
    family="jvm",
    prelude=PRELUDE,
    list="List",
    constructors=(CONSTRUCTOR,),
    string="String",
    implicit_self=True,
    overloads=True,
)
