"""Reads the facts of TypeScript and JavaScript, also inside Vue and Svelte files."""

import re

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts import records
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.reader import child, first, last, parts
from openlore_gov.code.facts.records import Scope
from openlore_gov.code.facts.semantics import Semantics
from openlore_gov.code.languages.typescript import markup
from openlore_gov.code.languages.typescript.auto_imports import auto_imports
from openlore_gov.code.languages.typescript.paths import locate
from openlore_gov.code.languages.typescript.respellings import TYPESCRIPT
from openlore_gov.code.languages.typescript.stores import Stores, component_members
from openlore_gov.code.languages.typescript.type_expressions import (
    AWAITED,
    ELEMENT,
    PRELUDE,
    builtin,
)

_FUNCTION_VALUES = ("arrow_function", "function_expression", "generator_function")
_FIELDS = ("public_field_definition", "field_definition", "property_signature")
_BLOCKS = ("statement_block", "for_statement", "switch_case", "switch_default")
_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression")
_RETURNING = ("arrow_function", "return_statement")
_SCRIPT = re.compile(rb"<script\b(?:\"[^\"]*\"|[^>\"])*>(.*?)(?:</script|\Z)", re.DOTALL)


class TypeScriptReader(Stores):
    TRANSPARENT = (
        *("parenthesized_expression", "non_null_expression", "sequence_expression"),
        *("assignment_expression", "augmented_assignment_expression", "type_annotation"),
        *("parenthesized_type", "readonly_type", "optional_type", "constraint"),
    )
    DEFINITIONS = (*_FUNCTION_VALUES, "class", "object")

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        if source.startswith(b"#!") or b"require.main === module" in source:
            self.module.traits = records.MAIN
        self._handled: set[int] = set()  # Members that are called or assigned, and not read.
        self._blocks: dict[int, Scope] = {}  # By the node that they span.
        self._asynchronous: set[Scope] = set()
        self._extensions: dict[str, Scope] = {}

    def on_function(self, node: Node) -> None:
        body = node.child_by_field_name("body")
        is_value = node.type in _FUNCTION_VALUES
        keywords = {each.type for each in node.children[:4]}
        declared_name = self._key(node.child_by_field_name("name"))
        is_member = "method" in node.type
        name = declared_name
        if is_value and not declared_name:
            name = self._assigned_name(node)
        traits = 0
        if "get" in keywords or self.is_computed(node):
            traits |= records.GETTER
        if "static" in keywords:
            traits |= records.STATIC
        if node.type != "arrow_function":
            traits |= records.OPEN
        if is_member and name == "constructor":
            traits |= records.CONSTRUCTOR
        if body is None:
            traits |= (
                records.UNLISTED if self._is_overloaded(node, declared_name) else records.ABSTRACT
            )
        parent = self._extension_for(node) if is_value else None
        opening = node.child_by_field_name("parameters") or body
        function = self.open(
            "function",
            node,
            "" if self._is_in_markup() else name,
            body=opening,
            traits=traits,
            generics=self.generics(node),
            parent=parent,
        )
        self.sign(function, body)
        if self._is_in_markup() and self.scope is self.module:  # The function around all of it.
            function.wildcards.append(component_members(self._exported_options()))
        if parent:
            self.bind(name, self.definition_of(node), parent, source=parent)
        elif is_value and declared_name:
            self.bind(declared_name, self.definition_of(node), function, source=function)
        elif not is_value and "set" not in keywords:
            self.bind(
                name, self.definition_of(node), private=not is_member and self._is_top_level()
            )
        self._parameters(node, function, self._expected(node) if is_value else None)
        function.result = self.type(node.child_by_field_name("return_type"))
        if "async" in keywords:
            self._asynchronous.add(function)
        if body and body.type == "statement_block":
            self._blocks[body.id] = function
        elif body:
            outer = self.scope
            self.scope = function
            self._return(self.value(body))
            self.scope = outer

    def on_class(self, node: Node) -> None:
        name = self.field(node, "name") or self._assigned_name(node)
        traits = records.ABSTRACT if node.type == "interface_declaration" else 0
        body = node.child_by_field_name("body")
        cls = self.open("class", node, name, body=body, traits=traits, generics=self.generics(node))
        if node.type != "class":
            self.bind(name, self.definition_of(node), private=self._is_top_level())
        elif name:
            cls.private[name] = [self.definition_of(node)]
        heritage = child(node, "class_heritage")
        for clause in (*parts(heritage), child(node, "extends_type_clause")):
            if clause and clause.type in ("implements_clause", "extends_type_clause"):
                cls.bases += map(self.type, parts(clause))
            elif clause:
                base: Node | None = clause
                if clause.type == "extends_clause":
                    base = clause.child_by_field_name("value")
                arguments = map(self.type, parts(clause.child_by_field_name("type_arguments")))
                cls.bases.append((x.INSTANCE, self.value(base), *arguments))

    def on_field(self, node: Node) -> None:
        name = self._key(node.child_by_field_name("name") or node.child_by_field_name("property"))
        self._declare(name, node, self.scope)

    def on_index(self, node: Node) -> None:
        self.bind(ELEMENT, self.type(node.child_by_field_name("type")))

    def on_object(self, node: Node) -> None:
        if node.type == "internal_module":  # A namespace.
            name = self.field(node, "name")
            self.bind(name, self.definition_of(node), private=self._is_top_level())
            scope = self.open("object", node, name, traits=records.STATIC)
            self._blocks[(last(node) or node).id] = scope
            return
        scope = self.open("object", node, self._assigned_name(node), body=node.child(0))
        self.note_options(node)
        for member in parts(node):
            if member.type == "pair":
                value = self.value(member.child_by_field_name("value"))
                self.bind(self._key(member.child(0)), value, scope, source=scope)
            elif member.type == "shorthand_property_identifier":
                self.bind(self.text(member), self.text(member), scope, source=scope)
            elif member.type == "spread_element":
                scope.bases.insert(0, self.value(first(member)))
        if node.type == "object" and node.parent and node.parent.type != "arguments":
            expected = self._expected(node)
            if expected:
                scope.bases.append(expected)

    def on_alias(self, node: Node) -> None:
        name = self.field(node, "name")
        variables = self.generics(node)
        inner = self.block(node.start_byte + 1, node.end_byte) if variables else self.scope
        inner.binds.update((each, [(x.VARIABLE, each)]) for each in variables)
        self.bind(
            name,
            self.type(node.child_by_field_name("value")),
            source=inner,
            private=self._is_top_level(),
        )

    def on_call(self, node: Node) -> None:
        function = node.child_by_field_name("function") or node.child_by_field_name("constructor")
        argument_list = node.child_by_field_name("arguments")
        if function is None:
            return
        while function.type == "await_expression":  # The grammar binds `await f<T>()` too tightly.
            function = last(function) or node
        self._handled.add(function.id)
        arguments = []
        if argument_list and argument_list.type == "arguments":
            arguments = [self.value(each) for each in parts(argument_list)]
        callee = self.value(function)
        if callee == markup.RENDER and arguments:
            self.call(node, self._component(arguments[0]), [], kind="renders")
            return
        self.note_exports(node, x.last_name(callee))
        if action := self.dispatched(node, callee):
            callee = (x.FIRST, callee, action)
        if callee in ("require", None) and self.required(node):
            module = self.imports(arguments[0][1], node)
            if callee is None and node.parent and node.parent.type in _RETURNING:
                # As in `lazy(() => import("./Page"))`, whoever gets it takes the default export.
                self.mention((x.ATTRIBUTE, module, "default"), node)
        elif function.type == "super":
            callee = (x.ATTRIBUTE, callee, "constructor")
        parent = node.parent if self.source[node.start_byte - 1] == ord("@") else None
        if parent and parent.type == "decorator":
            self.call(node, callee, arguments, kind="decorates", subject=_decorated(parent))
        else:
            types = map(self.type, parts(node.child_by_field_name("type_arguments")))
            self.call(node, callee, arguments, at=argument_list, types=types)

    def on_name(self, node: Node) -> None:
        """Any name in markup may be a handler, or a computed property that is read."""
        if self._is_in_markup() and node.id not in self._handled:
            parent = node.parent
            if parent is None or parent.child_by_field_name("parameter") != node:
                self.on_mention(node)

    def on_element(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        if name and (name.type != "identifier" or self.text(name)[:1].isupper()):
            self.call(node, self.value(name), [], kind="renders")

    def on_decorator(self, node: Node) -> None:
        if (decorator := first(node)) and decorator.type != "call_expression":
            self.call(node, self.value(decorator), [], kind="decorates", subject=_decorated(node))

    def on_member(self, node: Node) -> None:
        if node.id not in self._handled:
            self.mention(self.value(node), node)

    def on_shorthand(self, node: Node) -> None:
        self.mention(self.text(node), node)

    def on_variable(self, node: Node) -> None:
        statement, target = node.parent, node.child(0)
        holder = statement.parent if statement and statement.type == "lexical_declaration" else None
        if holder and holder.type in _BLOCKS:
            home = self._block(holder, node.start_byte + 1)
        else:
            home = self.scope if self._is_top_level() else self.enclosing("function") or self.module
        if target and target.type == "identifier":
            self._declare(self.text(target), node, home)
        else:
            declared = self.type(node.child_by_field_name("type"))
            self._destructure(
                target, declared or self.value(node.child_by_field_name("value")), home
            )

    def on_assignment(self, node: Node) -> None:
        left = node.child(0)
        right = node.child_by_field_name("right")
        if left is None or right is None:
            return
        self._handled.add(left.id)
        if self._is_in_markup():
            return
        if right.type == "identifier":
            self.on_mention(right)
        value = self.value(right)
        object_name = self.field(left, "object")
        self.widen(left, node.end_byte)
        if left.type == "identifier":
            name, scope = self.text(left), self.scope
            while scope is not self.module and (scope.is_type or name not in scope.binds):
                scope = self.outer(scope)
            self.bind(name, value, scope, private=scope is self.module)
        elif self.text(left) == "module.exports":
            self.export_whole(value)
        elif left.type == "member_expression" and object_name in ("exports", "module.exports"):
            self.bind(self.field(left, "property"), value, self.module)
        elif (
            left.type == "member_expression"
            and object_name == "this"
            and (owner := self.enclosing("class"))
        ):
            self.bind(self.field(left, "property"), value, owner)

    def on_loop(self, node: Node) -> None:
        right = node.child_by_field_name("right")
        home = self._block(node, node.start_byte + 1)
        items = x.attribute(self.value(right), x.ITEM) if child(node, "of") else None
        self._destructure(node.child_by_field_name("left"), items, home)

    def on_catch(self, node: Node) -> None:
        if caught := node.child_by_field_name("parameter"):
            self._destructure(caught, None, self._block(node, caught.end_byte))

    def on_return(self, node: Node) -> None:
        self._return(self.value(first(node)))

    def on_yield(self, node: Node) -> None:
        value = self.value(first(node))
        self.returns(value if child(node, "*") else builtin("Array", value))

    def _is_in_markup(self) -> bool:
        return self.markup_start is not None and self.position >= self.markup_start

    def _exported_options(self) -> Expr:
        return self.within(self.module, x.either(self.module.binds.get("default", [])))

    def _component(self, tag: Expr) -> Expr:
        """What a tag of Vue stands for. Anything but a string is a component already."""
        if x.code_of(tag) != x.TEXT:
            return tag
        start, *members = tag[1].split(".")
        camel = markup.camel_case(start)
        pascal = camel[:1].upper() + camel[1:]
        in_script = [name for name in (camel, pascal) if name in self.module.private]
        registered = x.attribute(self._exported_options(), "components")
        in_options = [
            x.attribute(registered, name) for name in dict.fromkeys((start, camel, pascal))
        ]
        found = (x.FIRST, *in_options, in_script[-1] if in_script else f"<{pascal}>")
        return x.attribute(found, *members)

    def _is_overloaded(self, node: Node, name: str) -> bool:
        """Whether another declaration of the function follows. The last stands for them all."""
        holder = node.parent if node.parent and node.parent.type == "export_statement" else node
        after = holder.next_named_sibling
        while after and (after.is_extra or after.type == "decorator"):
            after = after.next_named_sibling
        after = after and (after.child_by_field_name("declaration") or after)
        return after is not None and self._key(after.child_by_field_name("name")) == name

    def _is_top_level(self) -> bool:
        """Whether this is directly in a module or a namespace, whose members are its exports."""
        return self.scope is self.module or (
            self.scope.kind == "object" and bool(self.scope.traits & records.STATIC)
        )

    def _key(self, node: Node | None) -> str:
        return self.text(node).strip("'\"")

    def _assigned_name(self, node: Node) -> str:
        """The name of the variable or property that a value is assigned to, if any."""
        parent = node.parent
        while parent and parent.type in _WRAPPERS and node.type == "object":
            parent = parent.parent
        if parent and parent.parent and self.passed_to(node) == "@reduxjs/toolkit createAsyncThunk":
            return "" if node.type == "object" else self._assigned_name(parent.parent)
        if parent is None or parent.type == "arguments":
            return ""
        if parent.type == "export_statement":
            return "" if node.type == "object" else "default"
        if parent.type.endswith("assignment_expression") and (left := parent.child(0)):
            name = self.text(left) if left.type == "identifier" else self.field(left, "property")
            return "" if name == "exports" and node.type == "object" else name
        if parent.type in ("variable_declarator", "pair", *_FIELDS):
            target = (
                parent.child_by_field_name("name")
                or parent.child_by_field_name("property")
                or parent.child(0)
            )
            return "" if target is None or "pattern" in target.type else self._key(target)
        return ""

    def _extension_for(self, node: Node) -> Scope | None:
        """The scope to which `a.b = function` or `A.prototype.b = function` adds its function."""
        parent = node.parent
        left = parent.child(0) if parent and parent.type == "assignment_expression" else None
        owner = self.field(left, "object").removesuffix(".prototype") if left else ""
        if not (self.scope is self.module and owner in self.module.private):
            return None
        self.affects(owner)
        if owner not in self._extensions:
            extension = self._extensions[owner] = self.detached("object", self.module, owner)
            itself = (x.DEFINITION, self.numbers[extension])
            extension.binds["prototype"] = [itself]
            self.module.private[owner].append(itself)
        return self._extensions[owner]

    def _expected(self, node: Node) -> Expr:
        """The type that the context expects of a function or an object literal."""
        parent = node.parent
        if parent is None:
            return None
        if parent.type == "arguments":
            if parent.parent and self.passed_to(node) == "zustand useShallow":
                return self._expected(parent.parent)
            if get := self.zustand_getter(node):
                return (x.SIGNATURE, None, None, get)
            return self.expected(node, parent)
        if parent.type in ("satisfies_expression", "as_expression"):
            return self.type(last(parent))
        if parent.type == "return_statement" and (function := self.enclosing("function")):
            return function.result and (x.UNWRAP, function.result, AWAITED)
        if parent.type == "pair" and parent.parent and node.type != "object":
            return x.attribute(self._expected(parent.parent), self._key(parent.child(0)))
        return self.type(parent.child_by_field_name("type"))

    def _parameters(self, node: Node, function: Scope, expected: Expr) -> None:
        parameters = parts(node.child_by_field_name("parameters"))
        if not parameters and (lone := node.child_by_field_name("parameter")):  # As in `a => a`.
            parameters = [lone]
        outer = self.scope
        self.scope = function
        for parameter in parameters:
            target = parameter.child_by_field_name("pattern") or parameter
            if target.type == "this":
                declared = self.type(parameter.child_by_field_name("type"))
                self.narrow(target, node.end_byte, self.within(self.outer(function), declared))
                continue
            declared = self.type(parameter.child_by_field_name("type"))
            if declared is None and expected is not None:
                declared = (x.INPUT, expected, len(function.parameters))
            name = self.text(target) if target.type == "identifier" else ""
            value = self.parameter(function, name, declared)
            if not name:
                self._destructure(target, value, function)
            elif declared is None:
                default = parameter.child_by_field_name("value")
                is_definition = default and default.type in self.DEFINITIONS
                self.bind(name, None if is_definition else self.value(default))
            if child(parameter, "accessibility_modifier", "readonly") and outer.kind == "class":
                self.bind(name, name, outer, declared=True)
        self.scope = outer

    def _declare(self, name: str, node: Node, home: Scope) -> None:
        initializer = node.child_by_field_name("value")
        annotation = node.child_by_field_name("type")
        value = self.value(initializer)
        private = home is self.scope and self._is_top_level()
        if initializer and initializer.type == "identifier":
            self.on_mention(initializer)
        source = home if home.kind == "block" else self.scope
        if annotation is None or (initializer and initializer.type in _FUNCTION_VALUES):
            self.bind(name, value, home, source=source, private=private)
        else:
            self.bind(
                name, self.type(annotation), home, source=source, private=private, declared=True
            )

    def _destructure(self, pattern: Node | None, value: Expr, home: Scope) -> None:
        pending = [(pattern, value)]
        for node, expr in pending:
            if node is None or len(pending) > 500:
                continue
            if node.type in ("identifier", "shorthand_property_identifier_pattern"):
                self.bind(self.text(node), expr, home, private=home is self.module)
            elif node.type == "object_pattern":
                for element in parts(node):
                    key = self._key(first(element) or element)
                    item = expr if element.type == "rest_pattern" else x.attribute(expr, key)
                    pending.append((element, item))
            elif node.type == "array_pattern":
                position = 0
                for element in node.children:
                    if element.type == ",":
                        position += 1
                    elif element.is_named:
                        is_whole = element.type == "rest_pattern" or expr is None
                        pending.append((element, expr if is_whole else (x.NTH, expr, position)))
            else:
                pending.append((last(node) if node.type == "pair_pattern" else first(node), expr))

    def _block(self, holder: Node, start: int) -> Scope:
        if holder.id not in self._blocks:
            self._blocks[holder.id] = self.block(start, holder.end_byte)
        return self._blocks[holder.id]

    def _return(self, value: Expr) -> None:
        is_promised = value is not None and self.enclosing("function") in self._asynchronous
        self.returns(builtin("Promise", (x.UNWRAP, value, AWAITED)) if is_promised else value)


def _decorated(decorator: Node) -> Node | None:
    """The class or method that a decorator stands on. None for a field or a parameter."""
    parent = decorator.parent
    after = decorator.next_named_sibling
    while after and (after.type == "decorator" or after.is_extra):
        after = after.next_named_sibling
    for candidate in (after, parent):
        if candidate and candidate.type.endswith(("class_declaration", "method_definition")):
            return candidate
    return None


def scripts_only(source: bytes) -> bytes:
    """Blank out all but the `<script>` elements. Every byte keeps its position."""
    masked = bytearray(re.sub(rb"[^\n]", b" ", source))
    for script in _SCRIPT.finditer(source):
        masked[script.start(1) : script.end(1)] = script[1]
    return bytes(masked)


# The grammar takes each `&` in an attribute's string for the start of an entity.
_URL_IN_JSX = {rb"(?<=[\w.}])&(?=[\w-]+=[^\s\"']*[\"'])": rb"_"}

LANGUAGE = Semantics(
    reader=TypeScriptReader,
    locate=locate,
    prelude=PRELUDE,
    prelude_grammar="typescript",
    list="Array",
    constructors=("constructor",),
    by_name=True,
    mixins=True,
    untyped=True,
    mask=scripts_only,
    markup=markup.translate,
    auto_imports=auto_imports,
    respellings=TYPESCRIPT | _URL_IN_JSX,
)
