"""Reads the facts of a Ruby file.

A variable is bound as `$name`, because a method may have the same name.
"""

import posixpath
import re

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts import records
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.layout import Layout, join, nearest
from openlore_gov.code.facts.reader import child, first, last, parts
from openlore_gov.code.facts.records import Scope
from openlore_gov.code.facts.semantics import Semantics
from openlore_gov.code.languages.ruby.values import BLOCK, CLASS, INSTANCE, LOGICAL, Values

_MAIN = re.compile(rb"(?m)^if +(?:__FILE__ *== *\$[0P]|\$(?:0|PROGRAM_NAME) *== *__FILE__)")
_CLASS_MAKERS = ("Class.new", "Module.new", "Struct.new", "Data.define")
_EVALUATORS = ("instance_eval", "instance_exec", "class_eval", "class_exec", "module_eval")
_CALLBACKS = ("before_", "after_", "around_", "validate")


class RubyReader(Values):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        if b"__FILE__" in source and _MAIN.search(source):
            self.module.traits = records.MAIN
        self._handled: set[int] = set()  # Identifiers that are not read, and assigned calls.
        self._bodies: list[tuple[Scope, Node | None]] = []
        self._def_targets: dict[
            Scope, tuple[Scope, str]
        ] = {}  # Where a `def` binds, with what prefix.
        self._module_functions: set[Scope] = set()
        self._class_makers: set[int] = set()  # Calls that make a class for a constant.

    def read(self, captures: dict[str, list[Node]]) -> None:
        super().read(captures)
        # Results come last, as they depend on which names in a body are variables.
        for scope, body in self._bodies:
            self.scope = scope
            self.returns(self.value(body))

    def on_program(self, node: Node) -> None:
        self.functions = {self.field(each, "name") for each in parts(node) if each.type == "method"}

    def on_class(self, node: Node) -> None:
        named = node.child_by_field_name("name")
        base = node.child_by_field_name("superclass")
        cls = self._open_class(node, named, node.child_by_field_name("body"))
        if node.type == "module":
            cls.traits |= records.ABSTRACT
        if base:
            cls.bases.append((x.INSTANCE, self.constant(first(base))))

    def on_singleton(self, node: Node) -> None:
        subject = node.child_by_field_name("value")
        block = self.block((subject or node).end_byte, node.end_byte)
        if cls := self._own_class(subject):
            self._def_targets[block] = (cls, x.SINGLETON)
            self.selves[block] = [CLASS]
        else:
            self.selves[block] = []

    def on_method(self, node: Node) -> None:
        named = node.child_by_field_name("name")
        body = node.child_by_field_name("body")
        name = self.text(named)
        parameters = node.child_by_field_name("parameters")
        self._handled.update(each.id for each in (named, first(named)) if each)
        home, prefix = self._def_targets.get(self.scope, (self.scope, ""))
        if receiver := node.child_by_field_name("object"):
            home = self._own_class(receiver) or self.detached("block", self.scope)
            prefix = x.SINGLETON
        traits = 0
        if prefix:
            traits |= records.STATIC
        if name == "initialize":
            traits |= records.CONSTRUCTOR
        parent = home if home.is_type else None
        function = self.open(
            "function", node, name, body=parameters or body, traits=traits, parent=parent
        )
        self.sign(function, body or child(node, "end"))
        is_module_function = home in self._module_functions
        definition = self.definition_of(node)
        home.binds.setdefault(prefix + name, []).append(definition)
        if is_module_function and not prefix:
            home.binds.setdefault(x.SINGLETON + name, []).append(definition)
        self.selves[function] = []
        if home.is_type:
            self.selves[function].append(CLASS if prefix else INSTANCE)
            if is_module_function:
                self.selves[function].append(CLASS)
        self.closed.add(function)
        self._parameters(function, parameters, [])
        self._bodies.append((function, body))

    def on_block(self, node: Node) -> None:
        call = node.parent if node.type != "lambda" else None
        parameters = node.child_by_field_name("parameters")
        body = node.child_by_field_name("body")
        function = self.open("function", node, body=parameters or body)
        name = self.field(call, "method") if call else ""
        receiver = call.child_by_field_name("receiver") if call else None
        home = self._def_targets.get(self.scope)
        if f"{self.text(receiver)[:8]}.{name}" in _CLASS_MAKERS:
            if call and call.id in self._class_makers:
                self._def_targets[function] = (self.scope, "")
            else:
                self.selves[function] = []
        elif name in _EVALUATORS and receiver and receiver.type != "self":
            self.selves[function] = [self.within(self.scope, self.value(receiver))]
        elif name == "define_method":
            self.selves[function] = [INSTANCE] if home else []
        elif home:  # A class often keeps a block, to run it on its instances.
            self.selves[function] = [CLASS, INSTANCE]
            self._def_targets[function] = (
                home[0],
                x.SINGLETON if name == "class_methods" else home[1],
            )
        elif call and self.enclosing("class") is None:
            self._example_group(call, name, function)
        arguments = self.block_arguments(call, name, receiver) if call else []
        self._parameters(function, parameters, arguments)
        if parameters is None and arguments:
            function.binds["$_1"] = [self.within(self.scope, arguments[0])]
        self._bodies.append((function, body))

    def on_call(self, node: Node) -> None:
        named = node.child_by_field_name("method")
        receiver = node.child_by_field_name("receiver")
        name = self.text(named) or "call"
        argument_nodes = parts(node.child_by_field_name("arguments"))
        is_assigned = node.id in self._handled
        self._handled.add((named or node).id)
        arguments = [self.value(each) for each in argument_nodes]
        if block := node.child_by_field_name("block"):
            arguments.append(self.definition_of(block))
        texts = [each[1] for each in arguments if x.code_of(each) == x.TEXT]
        if name in ("send", "public_send", "__send__", "method") and arguments:
            if x.code_of(arguments[0]) != x.TEXT:
                return
            if name == "method":
                self.mention(self.method(receiver, texts[0]), node)
                return
            name, arguments = texts[0], arguments[1:]
        if name == "super":
            callee = self._inherited()
        else:
            callee = self.method(receiver, f"{name}=" if is_assigned else name)
        self.call(node, callee, arguments, at=named)
        if receiver is None or receiver.type == "self":
            self._require(node, name, arguments)
            if home := self._def_targets.get(self.scope):
                self._class_body_call(node, name, texts, *home)
        elif name == "extend" and self.scope.name == "included" and self.scope.traits:
            for each in argument_nodes:
                self.bind(x.EXTENDING, (x.INSTANCE, self.constant(each)), self.enclosing("class"))
        elif name in ("push", "unshift", "append") and argument_nodes:
            self._add_item(receiver, argument_nodes[0])

    def on_identifier(self, node: Node) -> None:
        if node.id not in self._handled and not self.variable_scope(name := self.text(node)):
            self.call(node, self.method(None, name), [])
            if name == "module_function":
                self._module_functions.add(self.scope)

    def on_super(self, node: Node) -> None:
        if node.id not in self._handled:
            self.call(node, self._inherited(), [])

    def on_yield(self, node: Node) -> None:
        """Treat the block as one more parameter: a function that takes the yielded values."""
        method = self._enclosing_method()
        if method and (arguments := parts(first(node))) and BLOCK not in dict(method.parameters):
            yielded = [self.within(self.scope, self.value(each)) for each in arguments]
            method.parameters.append((BLOCK, (x.SIGNATURE, None, *yielded)))

    def on_return(self, node: Node) -> None:
        if method := self._enclosing_method():
            method.returns.append(self.within(self.scope, self.value(first(node))))

    def on_alias(self, node: Node) -> None:
        self._handled.update(each.id for each in parts(node))
        if home := self._def_targets.get(self.scope):
            self._alias([self.text(each).lstrip(":") for each in parts(node)], *home)

    def on_operator(self, node: Node) -> None:
        name = self.field(node, "operator")
        if not name:
            name = "[]=" if node.id in self._handled else "[]"
        if name not in LOGICAL and (operand := self.value(first(node))) is not None:
            self.call(node, x.attribute(operand, name), [])
        if name == "<<":
            self._add_item(first(node), last(node))

    def on_assignment(self, node: Node) -> None:
        left = node.child_by_field_name("left")
        right = node.child_by_field_name("right")
        if left and right and left.type == "constant" and right.type == "call":
            maker = f"{self.field(right, 'receiver')[:8]}.{self.field(right, 'method')}"
            if maker in _CLASS_MAKERS:
                self._class_makers.add(right.id)
                cls = self._open_class(node, left, right.child_by_field_name("block"))
                if maker == "Class.new" and (base := first(child(right, "argument_list"))):
                    cls.bases.append((x.INSTANCE, self.constant(base)))
                return
        is_plain = self.field(node, "operator") in ("", "||=", "&&=", "+=")
        if node.type == "assignment" or (left and left.type not in ("call", "element_reference")):
            self._assign(left, None)  # In `a = a`, both are the variable.
            self._assign(left, self.value(right) if is_plain else None)

    def on_loop(self, node: Node) -> None:
        items = x.attribute(self.value(first(node.child_by_field_name("value"))), x.ITEM)
        self._assign(node.child_by_field_name("pattern"), items)

    def on_rescue(self, node: Node) -> None:
        classes = [self.value(cls) for cls in parts(node.child_by_field_name("exceptions"))]
        for cls in classes:
            self.mention(cls, node)
        caught = x.either([(x.INSTANCE, cls) for cls in classes])
        self._assign(first(node.child_by_field_name("variable")), caught)

    def on_pattern(self, node: Node) -> None:
        pending = [node.child_by_field_name("pattern")]
        for pattern in pending:
            if pattern and pattern.type == "identifier":
                self._assign(pattern, None)
            elif pattern and pattern.type == "keyword_pattern" and pattern.named_child_count == 1:
                self.bind(f"${self.text(first(pattern))}", None, private=self.scope is self.module)
            elif pattern and pattern.type != "expression_reference_pattern":
                pending += parts(pattern)

    def _example_group(self, call: Node, name: str, block: Scope) -> None:
        """Bind the methods that RSpec's `describe`, `let` and `subject` define."""
        argument = first(call.child_by_field_name("arguments"))
        if name == "describe" and argument and argument.type in ("constant", "scope_resolution"):
            described = self.constant(argument)
            block.binds["described_class"] = [(x.SIGNATURE, described)]
            block.binds["subject"] = [(x.SIGNATURE, (x.INSTANCE, described))]
        elif name in ("let", "let!", "subject", "subject!") and self.scope.kind == "function":
            definition = [(x.DEFINITION, self.numbers[block])]
            if method_name := self.text(argument).strip(":'\""):
                self.scope.binds[method_name] = definition
            if name.startswith("subject"):
                self.scope.binds["subject"] = definition

    def _open_class(self, node: Node, named: Node | None, body: Node | None) -> Scope:
        home = parent = self.enclosing("class") or self.module
        if self.scope.kind == "function":  # Code there may run many times, or never.
            parent = self.scope
        name = self.text(last(named) or named)
        if named and named.type == "scope_resolution":
            if within := named.child_by_field_name("scope"):
                # It is a member of `A` in `class A::B`, but does not see the constants of `A`.
                home = self.detached("extension", self.scope)
                home.owner = (x.INSTANCE, self.constant(within))
                parent = self.detached(
                    "block", parent, self.text(within).strip(":").replace("::", ".")
                )
            else:
                home = parent = self.module
        elif parent is self.scope:
            home = parent
        home.binds.setdefault(name, []).append(self.definition_of(node))
        generics: dict[str, Expr] = {"$item": None} if name == "Array" else {}
        body = body or node.child(node.child_count - 1)
        traits = 0 if self.scope.kind == "function" else records.OPEN
        cls = self.open(
            "class", node, name, body=body, traits=traits, generics=generics, parent=parent
        )
        if generics:
            cls.binds[x.ITEM] = ["$item"]
        self._def_targets[cls] = (cls, "")
        self.selves[cls] = [CLASS]
        self.closed.add(cls)
        return cls

    def _own_class(self, node: Node | None) -> Scope | None:
        """The class whose body this is, if the node is `self` or that class's name."""
        cls = self._def_targets.get(self.scope, (None,))[0]
        return cls if cls and self.text(node) in ("self", cls.name) else None

    def _enclosing_method(self) -> Scope | None:
        scope = self.scope
        while scope not in self.closed:
            scope = self.outer(scope)
        return scope if scope.kind == "function" else None

    def _inherited(self) -> Expr:
        method = self._enclosing_method()
        if method is None or not self.selves[method]:
            return None
        prefix = x.SINGLETON if method.traits & records.STATIC else ""
        return x.attribute((x.SUPER,), prefix + method.name)

    def _require(self, node: Node, name: str, arguments: list[Expr]) -> None:
        is_load = name in ("require", "require_relative", "load") or (
            name == "autoload" and arguments[1:]
        )
        if is_load and arguments and x.code_of(arguments[-1]) == x.TEXT:
            prefix = "./" if name == "require_relative" else ""
            self.imports(prefix + arguments[-1][1], node)

    def _class_body_call(
        self, node: Node, name: str, texts: list[str], cls: Scope, prefix: str
    ) -> None:
        """Apply a call by which a class body adds to its class, such as `include` or `attr`."""
        if name in ("include", "prepend", "extend"):
            for mixin in reversed(parts(node.child_by_field_name("arguments"))):
                named = (
                    (x.DEFINITION, self.numbers[cls])
                    if mixin.type == "self"
                    else self.constant(mixin)
                )
                if self.text(mixin) == "ActiveSupport::Concern":
                    self.bind(x.EXTENDING, (x.INSTANCE, x.attribute(CLASS, "ClassMethods")), cls)
                elif name == "extend" or prefix:
                    self.bind(x.EXTENDED, (x.INSTANCE, named), cls)
                else:
                    cls.bases.insert(0, self.within(cls, (x.INSTANCE, named)))
        elif name in ("attr", "attr_reader", "attr_accessor"):
            for text in texts:
                variable = x.attribute(CLASS if prefix else INSTANCE, f"@{text}")
                self.bind(prefix + text, (x.SIGNATURE, variable), cls)
        elif name == "alias_method":
            self._alias(texts, cls, prefix)
        elif name == "module_function":
            for text in texts:
                cls.binds.setdefault(x.SINGLETON + text, []).extend(cls.binds.get(text, ()))
        elif name.startswith(_CALLBACKS) and not name.startswith("validates"):
            for text in texts:
                self.mention(x.attribute(INSTANCE, text), node)

    def _alias(self, names: list[str], cls: Scope, prefix: str) -> None:
        if len(names) == 2:
            inherited = [x.attribute((x.SUPER,), prefix + names[1])]
            cls.binds[prefix + names[0]] = list(cls.binds.get(prefix + names[1], inherited))

    def _parameters(self, function: Scope, parameters: Node | None, arguments: list[Expr]) -> None:
        for position, parameter in enumerate(parts(parameters)):
            named = parameter.child_by_field_name("name") or parameter
            value = arguments[position] if position < len(arguments) else None
            if parameter.type in ("identifier", "optional_parameter", "keyword_parameter"):
                default = parameter.child_by_field_name("value")
                passed = (x.PARAMETER, len(function.parameters))
                function.parameters.append((self.text(named), value))
                if default is None:
                    function.required += 1
                has_known_default = default and default.type in (
                    "call",
                    "constant",
                    "scope_resolution",
                )
                value = x.either([passed, self.value(default) if has_known_default else None])
            else:
                value = None
            pending = [named]
            for part in pending:
                pending += parts(part)
                if part.type == "identifier":
                    self._handled.add(part.id)
                    function.binds[f"${self.text(part)}"] = [value]

    def _add_item(self, target: Node | None, item: Node | None) -> None:
        is_variable = target and (
            target.type == "instance_variable" or self.variable_scope(self.text(target))
        )
        if is_variable and (value := self.value(item)) is not None and x.code_of(value) != x.TEXT:
            self._assign(target, (x.LIST, "Array", value))

    def _assign(self, target: Node | None, value: Expr, depth: int = 0) -> None:
        if target is None or depth > 8:
            return
        self._handled.add(target.id)
        name = self.text(target)
        if target.type == "identifier":
            home = self.variable_scope(name) or self.scope
            self.bind(f"${name}", value, home, private=home is self.module)
        elif target.type == "constant":
            self.bind(name, value)
        elif target.type == "instance_variable":
            selves, cls = self.receivers(), self.enclosing("class")
            if cls and selves and selves[-1] in (CLASS, INSTANCE):
                prefix = x.SINGLETON if selves[-1] == CLASS else ""
                self.bind(prefix + name, value, cls)
            elif cls is None and not self.scope.id and self.outer(self.scope).kind == "function":
                self.bind(name, value, self.outer(self.scope))  # As in RSpec's `before`.
        elif target.type == "class_variable":
            self.bind(name, value, self.enclosing("class"))
        elif "assignment" in target.type:
            for position, element in enumerate(parts(target)):
                is_known = value is not None and "rest" not in target.type
                self._assign(element, (x.NTH, value, position) if is_known else None, depth + 1)
                if element.type == "rest_assignment":  # The positions after it are unknown.
                    value = None


def locate(written: str, path: str, layout: Layout) -> str | None:
    file = written.removesuffix(".rb") + ".rb"
    if file.startswith("."):
        relative = join(posixpath.dirname(path), file)
        return relative if layout.has(relative) else None
    # By convention, these folders are on the load path.
    tails = (f"{folder}/{file}" for folder in ("lib", "test", "spec"))
    return nearest([each for tail in tails for each in layout.ending(tail)], path)


LANGUAGE = Semantics(
    mixins=True,
    reader=RubyReader,
    locate=locate,
    space=lambda path, package: "",
    family="ruby",
    prelude="class Array\nend",
    list="Array",
    constructors=("initialize",),
    string="String",
    untyped=True,
    singletons=True,
)
