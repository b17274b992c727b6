"""Reads the facts of a Python file: its scopes, bindings, calls and imports."""

import re

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts import records
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.reader import child, first, last, parts
from openlore_gov.code.facts.records import Scope
from openlore_gov.code.facts.semantics import Semantics
from openlore_gov.code.languages.python.paths import locate, submodule
from openlore_gov.code.languages.python.reflection import Reflection
from openlore_gov.code.languages.python.type_expressions import PRELUDE, Annotations, collection

_PATTERNS = ("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list")
_MAIN = re.compile(rb"""(?m)^if +__name__ *== *["']__main__["']""")

_DEPENDS = re.compile(rb"Depends\(|Security\(")


class PythonReader(Annotations, Reflection):
    TRANSPARENT = ("parenthesized_expression", "await", "type", "named_expression")
    DEFINITIONS = ("lambda",)

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._has_dependencies = _DEPENDS.search(source) is not None
        if b"__main__" in source and _MAIN.search(source):
            self.module.traits = records.MAIN
        self._receiver_names: dict[Scope, str] = {}  # What each method calls its receiver.
        self._outer_scopes: dict[tuple[Scope, str], Scope] = {}  # Set by `global` and `nonlocal`.
        self._generators: dict[Scope, str] = {}  # The prelude class of each function's yields.
        self._handled: set[int] = set()  # Attributes that are called or assigned, and not read.
        self._comprehensions: dict[int, Scope] = {}
        self._protocols: set[Scope] = set()

    def on_function(self, node: Node) -> None:
        name = self.field(node, "name")
        decorators = self._decorator_names(node)
        is_method = self.scope.kind == "class"
        is_class_level = "classmethod" in decorators or name in ("__new__", "__init_subclass__")
        traits = 0
        if any(decorator.lower().endswith(("property", "reify")) for decorator in decorators):
            traits |= records.GETTER
        if "overload" in decorators:
            traits |= records.UNLISTED
        if "abstractmethod" in decorators or self._is_protocol_stub(node):
            traits |= records.ABSTRACT
        if is_method and name in LANGUAGE.constructors:
            traits |= records.CONSTRUCTOR
        if is_class_level or "staticmethod" in decorators:
            traits |= records.STATIC
        elif is_method:
            traits |= records.EXPLICIT_SELF
        body = child(node, ":")
        function = self.open(
            "function", node, name, body=body, traits=traits, generics=self.generics(node)
        )
        if not {"setter", "deleter"} & decorators:
            # The function may be the fallback for a parameter of the same name.
            home = self._binding_scope(name)
            self.bind(name, self.definition_of(node), home, declared=self.is_declared(home, name))
        parameters = parts(node.child_by_field_name("parameters"))
        if (
            is_method
            and parameters
            and "staticmethod" not in decorators
            and "splat" not in parameters[0].type
        ):
            receiver = parameters.pop(0)
            receiver_name = self._receiver_names[function] = self.text(first(receiver) or receiver)
            value = (x.CLASS_OF, (x.SELF,)) if is_class_level else (x.SELF,)
            self.bind(receiver_name, value, function, source=function, declared=True)
        self._parameters(function, parameters)
        if self._has_dependencies:
            self._note_dependencies(node, function)
        function.result = self.type(node.child_by_field_name("return_type"))
        if decorators & {"contextmanager", "asynccontextmanager"}:
            self._generators[function] = "ContextManager"
            if function.result:
                function.result = collection("ContextManager", x.attribute(function.result, x.ITEM))

    def on_lambda(self, node: Node) -> None:
        body = node.child_by_field_name("body")
        function = self.open("function", node, body=body)
        self._parameters(function, parts(node.child_by_field_name("parameters")))
        function.returns.append(self.value(body))

    def on_class(self, node: Node) -> None:
        name = self.field(node, "name")
        cls = self.open("class", node, name, body=child(node, ":"), generics=self.generics(node))
        self.bind(name, self.definition_of(node), self._binding_scope(name))
        for base in parts(node.child_by_field_name("superclasses")):
            generic = self.field(base, "value") if base.type == "subscript" else ""
            if (generic or self.text(base)).rpartition(".")[2] == "Protocol":
                self._protocols.add(cls)
            if generic.rpartition(".")[2] in ("Generic", "Protocol"):
                cls.generics = [
                    self.text(each) for each in base.children_by_field_name("subscript")
                ]
            elif base.type != "keyword_argument":
                cls.bases.append(self.type(base) or (x.INSTANCE, self.value(base)))

    def on_call(self, node: Node) -> None:
        function, argument_list = node.child(0), node.child(1)
        if function is None or argument_list is None:
            return
        callee, value = self.value(function), self.value
        self._handled.add(function.id)
        if argument_list.type == "argument_list":
            arguments = [value(each) for each in argument_list.named_children if not each.is_extra]
        else:
            arguments = [value(argument_list)]
        if callee == "isinstance" and len(arguments) == 2 and isinstance(arguments[0], str):
            self._narrow(node, arguments[0], _instances(arguments[1]))
        elif callee == "getattr":
            self.mention(self.named_attribute(node), node)
        elif x.last_name(callee) == "import_module" and (module := self.imported_name(node)):
            self.imports(module, node)
        elif len(arguments) == 1 and x.last_name(callee) in ("append", "add"):
            self._note_contents(first(function), collection("list", arguments[0]))
        parent = node.parent if self.source[node.start_byte - 1] == ord("@") else None
        if parent and parent.type == "decorator":
            self.call(node, callee, arguments, kind="decorates", subject=last(parent.parent))
        else:
            self.call(node, callee, arguments, at=argument_list)

    def on_decorator(self, node: Node) -> None:
        if (decorator := first(node)) and decorator.type != "call":
            self._handled.add(decorator.id)
            self.call(node, self.value(decorator), [], kind="decorates", subject=last(node.parent))

    def on_attribute(self, node: Node) -> None:
        if node.id not in self._handled:
            self.mention(self.value_attribute(node), node)

    def on_assignment(self, node: Node) -> None:
        left = node.child(0)
        right = node.child_by_field_name("right")
        while right and right.type == "assignment":
            right = right.child_by_field_name("right")
        annotation = node.child_by_field_name("type")
        if right and right.type == "identifier":
            self.on_mention(right)
        if annotation and self.text(annotation).endswith("TypeAlias"):
            self._assign(left, self.type(right))
        elif annotation and (declared := self.type(annotation)):
            self._assign(left, declared, declared=True)
        elif right and self.is_type_variable(right):
            self.bind_type_variable(self.text(left), right)
        else:
            is_alias = self.scope is self.module and self.is_type_alias(right)
            self._assign(left, self.type(right) if is_alias else self.value(right))

    def on_walrus(self, node: Node) -> None:
        self._assign(node.child(0), self.value(node.child_by_field_name("value")))

    def on_alias(self, node: Node) -> None:
        self.bind(self.text(first(node)).partition("[")[0], self.type(last(node)))

    def on_loop(self, node: Node) -> None:
        items = self._item_of(node.child_by_field_name("right"))
        self._assign(node.child_by_field_name("left"), items)

    def on_comprehension(self, node: Node) -> None:
        block = self._comprehension(node)
        block.parent = self.numbers[self.scope]
        block.host = self.scope.host
        block.unit = self.scope.unit
        outer = self.scope
        self.scope = block
        for clause in node.named_children:
            if clause.type == "for_in_clause":
                items = self._item_of(clause.child_by_field_name("right"))
                self._assign(clause.child_by_field_name("left"), items, block)
        self.scope = outer

    def on_as(self, node: Node) -> None:
        source = first(node)
        target = last(node)
        parent = node.parent
        if target and target.type == "as_pattern_target" and parent:
            value = self.value(source)
            if parent.type == "except_clause":
                self._assign(first(target), _instances(value))
            else:
                entered = [(x.INVOKE, value, name) for name in ("__enter__", "__aenter__")]
                self._assign(first(target), (x.FIRST, *entered))

    def on_return(self, node: Node) -> None:
        self.returns(self.value(node.named_child(0)) if node.named_child_count else None)

    def on_yield(self, node: Node) -> None:
        if function := self.enclosing("function"):
            yielded = first(node)
            value = self._item_of(yielded) if child(node, "from") else self.value(yielded)
            self.returns(collection(self._generators.get(function, "list"), value))

    def on_import(self, node: Node) -> None:
        for imported in node.children_by_field_name("name"):
            if imported.type == "aliased_import":
                alias = self.field(imported, "alias")
                self.bind(
                    alias,
                    self.imports(self.field(imported, "name"), node),
                    self._binding_scope(alias),
                )
            else:
                self.imports(self.text(imported), node)
                top = self.text(imported).partition(".")[0]
                self.bind(top, (x.IMPORT, top), self._binding_scope(top))

    def on_import_from(self, node: Node) -> None:
        pairs = []  # The local name, and the name in the module.
        for imported in node.children_by_field_name("name"):
            if imported.type == "aliased_import":
                pairs.append((self.field(imported, "alias"), self.field(imported, "name")))
            else:
                name = self.text(imported)
                pairs.append((name, name))
        guard = node.parent and node.parent.parent
        is_for_types = bool(guard and self.field(guard, "condition").endswith("TYPE_CHECKING"))
        names = [name for _, name in pairs]
        module = self.imports(self.field(node, "module_name"), node, names, type_only=is_for_types)
        for alias, name in pairs:
            self.bind(alias, (x.ATTRIBUTE, module, name), self._binding_scope(alias))
        if not pairs and self.scope is self.module:
            self.module.wildcards.append(module)
            self.affects()

    def on_outer_names(self, node: Node) -> None:
        current = self._binding_scope("")
        outer = self.enclosing("function", start=self.outer(current))
        home = outer if outer and node.type == "nonlocal_statement" else self.module
        self._outer_scopes.update(((current, self.text(name)), home) for name in parts(node))

    def value_identifier(self, node: Node) -> Expr:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def value_attribute(self, node: Node) -> Expr:
        owner = self.value(node.child(0))
        return None if owner is None else (x.ATTRIBUTE, owner, self.field(node, "attribute"))

    def value_call(self, node: Node) -> Expr:
        name = self.text(node.child(0))
        if name == "super":
            return (x.SUPER,)
        if name == "cast" or name.endswith(".cast"):
            return self._cast(node)
        if name == "getattr" and (attribute := self.named_attribute(node)):
            return attribute
        if name.endswith("import_module") and (module := self.imported_name(node)):
            return (x.IMPORT, module)
        if name in ("deque", "collections.deque"):
            return collection("list", self._item_of(first(node.child(1))))
        if name == "next" and (source := self.value(first(node.child(1)))) is not None:
            return (x.FIRST, (x.INVOKE, source, "__next__"), self.result_of(node))
        if provider := self._provider(node):  # What it returns or yields is passed in.
            return (x.FIRST, self.result_of(node), (x.UNWRAP, (x.RESULT, provider), x.ITEM))
        if name == "type" and len(arguments := parts(node.child(1))) == 1:
            return (x.CLASS_OF, self.value(arguments[0]))
        return self.result_of(node)

    def _cast(self, call: Node) -> Expr:
        """A mixin casts `self` to a protocol of its host, and it remains that object."""
        target, operand = first(call.child(1)), last(call.child(1))
        declared = self.type(target)
        is_receiver = self.text(operand) in self._receiver_names.values()
        if is_receiver or self.text(target).endswith("Any"):
            return x.either([declared, self.value(operand)])
        return declared or self.result_of(call)

    def value_keyword_argument(self, node: Node) -> Expr:
        return (x.KEYWORD, self.text(node.child(0)), self.value(node.child_by_field_name("value")))

    def value_string(self, node: Node) -> Expr:
        return self.literal(self.text(node.child(1))) if node.child_count == 3 else None

    def value_subscript(self, node: Node) -> Expr:
        container = self.value(node.child(0))
        index = node.child_by_field_name("subscript")
        if container is None or index is None or index.type == "slice":
            return container
        if container == (x.ATTRIBUTE, "sys", "modules") and (module := self.plain_text(index)):
            return (x.IMPORT, module)
        if index.type == "integer" and (digits := self.text(index)).isdecimal() and len(digits) < 4:
            return (x.FIRST, (x.NTH, container, int(digits)), (x.INVOKE, container, "__getitem__"))
        return (x.INVOKE, container, "__getitem__")

    def value_conditional_expression(self, node: Node) -> Expr:
        return x.either([self.value(first(node)), self.value(last(node))])

    value_boolean_operator = value_conditional_expression

    def value_binary_operator(self, node: Node) -> Expr:
        sides = node.child(0), node.child_by_field_name("right")
        lists = [side for side in sides if side and side.type in ("list", "list_comprehension")]
        return x.either([self.value(side) for side in sides]) if lists else None

    def value_list(self, node: Node) -> Expr:
        return (x.LIST, "list", *map(self.value, parts(node)))

    value_set = value_list

    def value_list_splat(self, node: Node) -> Expr:
        return self._item_of(first(node))

    def value_tuple(self, node: Node) -> Expr:
        return (x.TUPLE, *map(self.value, parts(node)))

    value_expression_list = value_tuple

    def value_dictionary(self, node: Node) -> Expr:
        values = [self.value(each.child_by_field_name("value")) for each in parts(node)]
        return collection("dict", None, x.either([v for v in values if x.code_of(v) != x.TEXT]))

    def value_list_comprehension(self, node: Node) -> Expr:
        block = self._comprehension(node)
        body = node.child_by_field_name("body")
        if body and body.type == "pair":
            return collection("dict", None, self.within(block, self.value(last(body))))
        return collection("list", self.within(block, self.value(body)))

    value_set_comprehension = value_list_comprehension
    value_dictionary_comprehension = value_generator_expression = value_list_comprehension

    def _comprehension(self, node: Node) -> Scope:
        if node.id not in self._comprehensions:
            self._comprehensions[node.id] = self.block(node.start_byte + 1, node.end_byte)
        return self._comprehensions[node.id]

    def _parameters(self, function: Scope, parameters: list[Node]) -> None:
        for parameter in parameters:
            target = parameter if parameter.type == "identifier" else first(parameter)
            if target is None:
                continue
            declared = self.type(parameter.child_by_field_name("type"))
            if "splat" in parameter.type or "splat" in target.type:
                is_dict = "dictionary" in parameter.type + target.type
                gathered = (
                    collection("dict", None, declared) if is_dict else collection("list", declared)
                )
                self.bind(self.text(target).lstrip("*"), gathered, function)
                continue
            name = self.text(target)
            default = parameter.child_by_field_name("value")
            self.parameter(function, name, declared, optional=default is not None)
            if default and default.type in ("call", "attribute", "identifier"):
                self.bind(name, self.value(default), function)

    def _provider(self, call: Node) -> Expr:
        """The function or class in FastAPI's `Depends(...)`."""
        if self.text(call.child(0)).rpartition(".")[2] not in ("Depends", "Security"):
            return None
        return self.value(first(call.child(1)))

    def _note_dependencies(self, node: Node, function: Scope) -> None:
        """A function uses the providers that its parameters and decorators depend on."""
        parent = node.parent
        is_decorated = parent is not None and parent.type == "decorated_definition"
        decorators = parts(parent)[:-1] if is_decorated else []
        waiting = [*decorators, *parts(node.child_by_field_name("parameters"))]
        for each in waiting:
            if each.type == "call" and (provider := self._provider(each)):
                function.mentions.append(
                    (self.within(self.scope, provider), each.start_point[0] + 1)
                )
            elif _DEPENDS.search(self.source, each.start_byte, each.end_byte):
                waiting += each.named_children

    def _decorator_names(self, node: Node) -> set[str]:
        parent = node.parent
        if parent is None or parent.type != "decorated_definition":
            return set()
        written = (self.text(first(each)) for each in parent.children if each.type == "decorator")
        return {text.partition("(")[0].rpartition(".")[2] for text in written}

    def _is_protocol_stub(self, function: Node) -> bool:
        """Whether this is a method of a `Protocol` that ends in `...`, and so has no code."""
        if self.scope not in self._protocols:
            return False
        return self.text(last(function.child_by_field_name("body"))) == "..."

    def _binding_scope(self, name: str) -> Scope:
        """The scope in which an assignment binds a name, allowing for `global` and `nonlocal`."""
        scope = self.enclosing("function", "class") or self.module
        return self._outer_scopes.get((scope, name), scope)

    def _assign(
        self, target: Node | None, value: Expr, home: Scope | None = None, *, declared: bool = False
    ) -> None:
        if target is None:
            return
        if target.type == "identifier":
            name = self.text(target)
            self.bind(name, value, home or self._binding_scope(name), declared=declared)
        elif target.type == "attribute":
            self._handled.add(target.id)
            if self._receiver_names.get(self._binding_scope("")) == self.text(target.child(0)):
                owner = self.enclosing("class")
                self.bind(self.field(target, "attribute"), value, owner, declared=declared)
        elif target.type == "subscript":
            self._note_contents(target.child(0), collection("dict", None, value))
        elif target.type in _PATTERNS:
            for position, element in enumerate(parts(target)):
                is_flat = element.type not in _PATTERNS or target.end_byte - target.start_byte < 200
                item = None if value is None else (x.NTH, value, position)
                self._assign(element if is_flat else None, item, home)
        elif target.type == "list_splat_pattern":
            self._assign(first(target), None, home)

    def _item_of(self, node: Node | None) -> Expr:
        """What iterating over an expression yields."""
        value = self.value(node)
        return None if value is None else x.attribute((x.INVOKE, value, "__iter__"), x.ITEM)

    def _note_contents(self, container: Node | None, contents: Expr) -> None:
        """Infer the item type of a known variable or field from a value that is put into it."""
        if container is None or contents[-1] is None:
            return
        is_field = container.type == "attribute"
        home = self.enclosing("class") if is_field else self._binding_scope("")
        if home and self.text(last(container) if is_field else container) in home.binds:
            self._assign(container, contents)

    def _narrow(self, test: Node, name: str, instances: Expr) -> None:
        """Apply an `isinstance` test to the branch that it guards, or else to the function."""
        statement, home = test.parent, self._binding_scope(name)
        while statement and self.field(statement, "operator") == "and":
            statement = statement.parent
        if statement and statement.type in ("if_statement", "elif_clause"):
            end = (statement.child_by_field_name("consequence") or statement).end_byte
            before = self.within(self.scope, name)
            self.block(test.end_byte, end).binds[name] = [instances, before]
        elif name in home.binds and home.kind == "function":
            home.binds[name].append(instances)


def _instances(classes: Expr) -> Expr:
    """An instance of a class, or of any class in a tuple, as `except` and `isinstance` take."""
    alternatives = classes[1:] if x.code_of(classes) == x.TUPLE else [classes]
    return x.either([(x.INSTANCE, cls) for cls in alternatives])


LANGUAGE = Semantics(
    reader=PythonReader,
    locate=locate,
    submodule=submodule,
    prelude=PRELUDE,
    constructors=("__init__", "__new__"),
    open_class_bodies=True,
    by_name=True,
    mixins=True,
    untyped=True,
)
