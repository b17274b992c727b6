"""Reads the facts of a Kotlin file.

Variables and properties are bound as `$name`, as in Java, with which Kotlin shares packages.
"""

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts import records
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.layout import Layout, nearest
from openlore_gov.code.facts.reader import child, first, last, parts
from openlore_gov.code.facts.records import Scope
from openlore_gov.code.facts.semantics import Semantics
from openlore_gov.code.languages.java import facts
from openlore_gov.code.languages.java.facts import CONSTRUCTOR
from openlore_gov.code.languages.kotlin import one_line_bodies, respellings
from openlore_gov.code.languages.kotlin.library import LIKE, PRELUDE
from openlore_gov.code.languages.kotlin.values import KotlinValues, getter_name


def _list(item: Expr) -> Expr:
    return (x.INSTANCE, (x.BUILTIN, "List"), item)


def _node_after(node: Node | None, token: str) -> Node | None:
    """The named node that follows a token among a node's children."""
    sibling = child(node, token)
    sibling = sibling and sibling.next_named_sibling
    while sibling and sibling.is_extra:
        sibling = sibling.next_named_sibling
    return sibling


class KotlinReader(KotlinValues):
    TRANSPARENT = (
        *("parenthesized_expression", "postfix_expression", "control_structure_body"),
        *("statements", "when_entry", "annotated_lambda", "nullable_type", "parenthesized_type"),
        *("type_projection", "receiver_type", "property_delegate"),
    )
    CALLS = ("infix_expression",)
    DEFINITIONS = ("lambda_literal", "anonymous_function")

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._companions: dict[Scope, Scope] = {}  # The class of each companion object.
        self._accessors: dict[int, tuple[str, Node]] = {}

    def on_package(self, node: Node) -> None:
        self.package = ".".join(map(self._name, parts(child(node, "identifier"))))

    def on_import(self, node: Node) -> None:
        *package, name = [self._name(each) for each in parts(first(node))] or [""]
        self.imports(".".join([*package, name]), node)
        home = x.attribute((x.ROOT,), *package)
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
        name = self._name(child(node, "type_identifier"))
        if is_companion and not name:
            name = "Companion"
        if name:
            self._bind(name, self.definition_of(node))
        traits = records.ABSTRACT if child(node, "interface") else 0
        body = child(node, "class_body", "enum_class_body")
        bases = child(node, ":")
        cls = self.open(
            "class", node, name, body=bases or body, traits=traits, generics=self._generics(node)
        )
        self.sign(cls, body, start=self._signature_start(node))
        for specifier in parts(node):
            if specifier.type == "delegation_specifier":
                cls.bases.append(
                    self._declared_type(specifier) or self._declared_type(first(specifier))
                )
        instance = (x.INSTANCE, self.definition_of(node))
        if is_companion:
            self._companions[cls] = self.scope
        elif node.type == "object_declaration":
            cls.binds["$INSTANCE"] = [instance]
        elif child(node, "enum"):
            cls.binds |= {"valueOf": [(x.SIGNATURE, instance)], "$entries": [_list(instance)]}
            cls.binds["values"] = [(x.SIGNATURE, _list(instance))]
        if primary := child(node, "primary_constructor"):
            self._primary_constructor(primary, cls, name)
        elif not child(body, "secondary_constructor"):
            # Without a default constructor, a call would resolve to that of the base class.
            cls.binds[CONSTRUCTOR] = [(x.DEFINITION, self.numbers[self.detached("function", cls)])]

    def on_entry(self, node: Node) -> None:
        instance = (x.INSTANCE, self.scope.name)
        self._bind_value(self._name(child(node, "simple_identifier")), instance, self.scope)
        self.call(node, self.scope.name, self._arguments(node))
        if body := child(node, "class_body"):
            self.open("class", body).bases.append(instance)

    def on_function(self, node: Node) -> None:
        is_constructor = node.type == "secondary_constructor"
        name = self.scope.name if is_constructor else self._name(child(node, "simple_identifier"))
        body = child(node, "function_body", "constructor_delegation_call", "{")
        modifiers = {self.text(part).partition("(")[0] for part in parts(child(node, "modifiers"))}
        is_top = self.scope is self.module
        traits = 0
        if is_constructor:
            traits |= records.CONSTRUCTOR
        elif body is None:
            traits |= records.ABSTRACT
        if name == "main" and (is_top or "@JvmStatic" in modifiers):
            traits |= records.MAIN
        if modifiers & {"@Test", "@ParameterizedTest"}:
            traits |= records.TEST
        if not name:
            keys = []
        elif is_constructor:
            keys = [CONSTRUCTOR]
        elif name == "invoke":
            keys = [name, x.CALL]
        else:
            keys = [name]
        function = self._open_function(node, node, name, keys, body, traits)
        is_vararg = False
        for part in parts(child(node, "function_value_parameters")):
            if part.type == "parameter":
                following = part.next_sibling
                self._parameter(
                    function, part, is_vararg, bool(following and following.type == "=")
                )
            is_vararg = part.type == "parameter_modifiers" and "vararg" in self.text(part)
        function.result = self._declared_type(node)
        function.returns.append(self.value(_node_after(body, "=")))

    def on_lambda(self, node: Node) -> None:
        function = self.open("function", node)
        call, expected = self._passed_to(node)
        subject, is_this, _ = self._scope_function(call) or (None, False, False)
        subject = self.within(self.scope, subject)
        # A function's type carries its receiver as a tuple of one.
        receiver = subject if is_this else expected and (x.NTH, expected, 0)
        if receiver:
            self._set_receiver(function, (x.FIRST, receiver, self._this(self.scope)), receiver)
        parameters = parts(child(node, "lambda_parameters"))
        for position, parameter in enumerate(parameters):
            value = self._declared_type(parameter) or subject or (x.INPUT, expected, position)
            self._assign(parameter, self.parameter(function, "", value), function, function)
        if not parameters and not is_this:
            self.parameter(function, "$it", subject or (x.INPUT, expected, 0))
        function.returns.append(self.value(child(node, "statements")))

    def on_property(self, node: Node) -> None:
        target = child(node, "variable_declaration", "multi_variable_declaration")
        initializer = _node_after(node, "=") or child(node, "property_delegate")
        has_unknown_delegate = (
            initializer
            and initializer.type == "property_delegate"
            and "lazy" not in self.text(initializer)[:9]
        )
        value = self._declared_type(target) or (
            None if has_unknown_delegate else self.value(initializer)
        )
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
            home, outer = self._declaration_scopes(node)
            self._bind_value(name, value, home, outer)

    def on_accessor(self, node: Node) -> None:
        if node.id not in self._accessors:
            return
        (name, declaration), body = self._accessors[node.id], child(node, "function_body")
        declared = self._declared_type(child(declaration, "variable_declaration"))
        if node.type == "getter":
            keys = [f"${name}"]
            function = self._open_function(node, declaration, name, keys, body, records.GETTER)
            function.result = declared
            function.returns.append(self.value(_node_after(body, "=")))
        else:
            function = self._open_function(
                node, declaration, f"set{getter_name(name)[3:]}", [], body, 0
            )
            self.parameter(function, f"${self._name(first(first(node)))}", declared)
        self.bind("$field", declared, function, source=function)

    def on_loop(self, node: Node) -> None:
        block = self.block((last(node) or node).start_byte, node.end_byte)
        target = child(node, "variable_declaration", "multi_variable_declaration")
        item = x.attribute(self.value(_node_after(node, "in")), x.ITEM)
        self._assign(target, self._declared_type(target) or item, block, self.scope)

    def on_catch(self, node: Node) -> None:
        name = self._name(child(node, "simple_identifier"))
        self.bind(f"${name}", self._declared_type(node), self.block(node.start_byte, node.end_byte))

    def on_check(self, node: Node) -> None:
        """A smart cast: `is` narrows a variable in the code that it guards."""
        subject, holder, end = first(node), node.parent, None
        while holder and holder.type in ("conjunction_expression", "when_condition"):
            end = holder if child(node, "is") else None
            holder = holder.parent
        start = node.end_byte
        body = holder and holder.child_by_field_name("consequence")
        if holder and holder.type == "when_entry" and node.type == "type_test":
            subject = first(child(holder.parent, "when_subject"))
            if subject and "declaration" in subject.type:
                subject = first(subject)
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
                self._set_receiver(block, self.within(self.scope, narrowed))

    def on_call(self, node: Node) -> None:
        if node.type == "infix_expression":
            left, name, right, *_ = [*parts(node), None, None, None]
            callee = x.attribute(self.value(left), self._name(name))
            self.call(node, callee, [self.value(right)], at=name)
        elif not self._is_continued(node):
            function, suffixes = self._function_and_suffixes(node)
            arguments = [argument for suffix in suffixes for argument in self._arguments(suffix)]
            types = map(self.type, parts(child(suffixes[0], "type_arguments")))
            at = last(last(function)) if function and "navigation" in function.type else None
            self.call(node, self._callee(function), arguments, at=at, types=types)

    def on_delegation(self, node: Node) -> None:
        target = self._declared_type(node) or ((x.SELF,) if child(node, "this") else (x.SUPER,))
        self.call(node, x.attribute(target, CONSTRUCTOR), self._arguments(node))

    def on_annotation(self, node: Node) -> None:
        holder = node.parent and node.parent.parent
        invocation = child(node, "constructor_invocation")
        is_definition = holder and self.facts.scopes[self._slots.get(holder.id, 0)].id
        named = self._declared_type(invocation or node)
        subject = holder if is_definition else None
        arguments = self._arguments(invocation, prefix="")
        self.call(node, named and named[1], arguments, kind="decorates", subject=subject)

    def on_member(self, node: Node) -> None:
        if not (node.parent and node.parent.type == "call_expression"):
            name = self._name(last(last(node)))
            key = name if child(last(node), "::") else f"${name}"
            self.mention(x.attribute(self.value(first(node)), key), last(node) or node)

    def on_read(self, node: Node) -> None:
        if not self._is_local(name := f"${self._name(node)}"):
            self.mention(name, node)

    def _signature_start(self, node: Node) -> Node | None:
        return next((each for each in node.children if each.type != "modifiers"), None)

    def _declaration_scopes(self, declaration: Node) -> tuple[Scope, Scope]:
        """The scope that binds a function or a property, and the one that evaluates its types."""
        owner = self.type(declaration.child_by_field_name("receiver"))
        if owner is None:
            return self.scope, self.scope
        generics = self._generics(declaration)
        name = x.last_name(owner)
        extension = self.detached("extension", self._with_generics(generics), name)
        extension.owner = generics.get(name) or owner
        if name in LIKE:  # Extensions are looked up by the name of the class.
            extension.owner = (x.INSTANCE, (x.BUILTIN, LIKE[name]), *owner[2:])
        return extension, self.outer(extension)

    def _open_function(
        self, node: Node, head: Node, name: str, keys: list[str], body: Node | None, traits: int
    ) -> Scope:
        home = self._declaration_scopes(head)[0]
        generics = self._generics(head)
        is_extension = home is not self.scope
        for key in keys:
            self._bind(key, self.definition_of(node), home)
        function_generics = None if is_extension else generics
        function = self.open(
            "function",
            node,
            name,
            body=body,
            traits=traits,
            generics=function_generics,
            parent=home,
        )
        function.generics = list(generics)
        self.sign(function, body, start=self._signature_start(head))
        if is_extension:
            receiver = self.type(head.child_by_field_name("receiver"))
            self._set_receiver(function, self.within(self.outer(home), receiver))
        return function

    def _primary_constructor(self, node: Node, cls: Scope, name: str) -> None:
        self.bind(CONSTRUCTOR, self.definition_of(node), cls, source=cls)
        function = self.open("function", node, name, traits=records.CONSTRUCTOR, parent=cls)
        for parameter in parts(node):
            if parameter.type == "class_parameter":
                is_vararg = "vararg" in self.text(child(parameter, "modifiers"))
                parameter_name, value = self._parameter(
                    function, parameter, is_vararg, bool(child(parameter, "="))
                )
                if child(parameter, "binding_pattern_kind"):
                    self._bind_value(parameter_name, value, cls, cls)
                else:
                    self.bind(f"${parameter_name}", value, cls, source=cls)

    def _parameter(
        self, function: Scope, node: Node, is_vararg: bool, is_optional: bool
    ) -> tuple[str, Expr]:
        name = self._name(child(node, "simple_identifier"))
        declared = self._declared_type(node)
        self.parameter(function, f"${name}", declared, optional=is_vararg or is_optional)
        if is_vararg:
            function.traits |= records.VARIADIC
            declared = _list(declared)
            function.binds[f"${name}"] = [declared]
        return name, declared

    def _bind(self, key: str, value: Expr, home: Scope | None = None) -> None:
        """Bind a name. A companion object's member is bound in the enclosing class too."""
        self.bind(key, value, home)
        if (home or self.scope) in self._companions:
            self.bind(key, value, self._companions[self.scope])

    def _bind_value(self, name: str, value: Expr, home: Scope, source: Scope | None = None) -> None:
        keys = [x.ITEM if name == x.ITEM else f"${name}"]
        if name[:1].isupper() and not name.isupper():  # It may be used like a class or an object.
            keys.append(name)
        scopes = [home]
        if home in self._companions:
            scopes.append(self._companions[home])
        for scope in scopes:
            for key in keys:
                self.bind(key, value, scope, source=source, declared=key != name)
            if scope.kind == "class":  # Java code calls the property's getter.
                self.bind(getter_name(name), (x.SIGNATURE, value), scope, source=source)

    def _assign(self, target: Node | None, value: Expr, home: Scope, source: Scope) -> None:
        if target and target.type == "multi_variable_declaration":
            for each in parts(target):
                self.bind(f"${self._name(first(each))}", self._declared_type(each), home)
        elif target:
            self.bind(
                f"${self._name(child(target, 'simple_identifier'))}", value, home, source=source
            )

    def _extend_returns(self, node: Node, block: Scope) -> None:
        """Evaluate a lambda's last statement where the variables before it are visible."""
        holder = node.parent and node.parent.parent
        function = self.enclosing("function")
        if holder and function and holder.type == "lambda_literal":
            function.returns = [self.within(block, self.value(node.parent))]

    def _set_receiver(self, scope: Scope, this: Expr, members: Expr = None) -> None:
        self._receivers[scope] = this
        scope.wildcards.append(members or this)

    def _is_local(self, key: str) -> bool:
        scope = self.scope
        while scope.kind in ("function", "block") and key not in scope.binds:
            scope = self.outer(scope)
        return scope.kind in ("function", "block")


def locate(written: str, path: str, layout: Layout) -> str | None:
    """The file of an import, or else its package's folder, as a file may have any name."""
    package = [name for name in written.split(".") if name[:1].islower()]
    stems = ["/".join(package)]
    if len(package) == written.count(".") + 1:  # The last name may be a top-level function.
        stems.append("/".join(package[:-1]))
    folders = [each for stem in stems if "/" in stem for each in layout.ending(stem)]
    return facts.locate(written, path, layout) or nearest(folders, path)


LANGUAGE = Semantics(
    reader=KotlinReader,
    locate=locate,
    space=lambda path, package: package,
    family="jvm",
    declarations=r"\b(?:class|interface|object|fun|val|var|typealias)\b[^{=\n]*",
    spellings=("{}", "${}"),
    prelude=PRELUDE,
    list="List",
    constructors=(CONSTRUCTOR,),
    string="String",
    implicit_self=True,
    overloads=True,
    parse=respellings.parse_in_place,
    rewrite=one_line_bodies.with_semicolons,
)
