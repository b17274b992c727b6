"""Python."""

import re
import sys

from tree_sitter import Node

from openlore_gov.code import roles
from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts import records
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.layout import Layout, above, join, nearest
from openlore_gov.code.facts.reader import child, first, last, parts
from openlore_gov.code.facts.records import Scope
from openlore_gov.code.facts.semantics import Semantics
from openlore_gov.code.languages.python.type_expressions import PRELUDE, Annotations, collection

_PATTERNS = ("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list")
_MAIN = re.compile(rb"""(?m)^if +__name__ *== *["']__main__["']""")


class PythonReader(Annotations):
    TRANSPARENT = ("parenthesized_expression", "await", "type", "named_expression")
    DEFINITIONS = ("lambda",)

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.module.traits = records.MAIN * bool(b"__main__" in source and _MAIN.search(source))
        self._selves: dict[Scope, str] = {}  # What each method calls its receiver.
        self._homes: dict[tuple[Scope, str], Scope] = {}  # From `global` and `nonlocal`.
        self._generators: dict[Scope, str] = {}  # The prelude class of each function's yields.
        self._handled: set[int] = set()  # Attributes that are called or assigned, and not read.
        self._comprehensions: dict[int, Scope] = {}

    def on_function(self, node: Node) -> None:
        name, marks = self.field(node, "name"), self._decorator_names(node)
        is_method = self.scope.kind == "class"
        is_class_level = "classmethod" in marks or name in ("__new__", "__init_subclass__")
        traits = (
            records.GETTER * any(mark.lower().endswith(("property", "reify")) for mark in marks)
            | records.UNLISTED * ("overload" in marks)
            | records.ABSTRACT * ("abstractmethod" in marks)
            | records.CONSTRUCTOR * (is_method and name in LANGUAGE.constructors)
            | records.STATIC * (is_class_level or "staticmethod" in marks)
        )
        traits |= records.EXPLICIT_SELF * (is_method and not traits & records.STATIC)
        body = child(node, ":")
        function = self.open(
            "function", node, name, body=body, traits=traits, generics=self.generics(node)
        )
        if not {"setter", "deleter"} & marks:
            home = self._home(name)  # It may stand in for a parameter that was not given.
            self.bind(name, self.definition_of(node), home, declared=self.is_declared(home, name))
        listed = parts(node.child_by_field_name("parameters"))
        if is_method and listed and "staticmethod" not in marks and "splat" not in listed[0].type:
            receiver = listed.pop(0)
            own = self._selves[function] = self.text(first(receiver) or receiver)
            value = (x.CLASS_OF, (x.SELF,)) if is_class_level else (x.SELF,)
            self.bind(own, value, function, source=function, declared=True)
        self._parameters(function, listed)
        function.result = self.type(node.child_by_field_name("return_type"))
        if marks & {"contextmanager", "asynccontextmanager"}:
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
        made = self.open("class", node, name, body=child(node, ":"), generics=self.generics(node))
        self.bind(name, self.definition_of(node), self._home(name))
        for base in parts(node.child_by_field_name("superclasses")):
            marker = (
                self.field(base, "value").rpartition(".")[2] if base.type == "subscript" else ""
            )
            if marker in ("Generic", "Protocol"):
                made.generics = [
                    self.text(each) for each in base.children_by_field_name("subscript")
                ]
            elif base.type != "keyword_argument":
                made.bases.append(self.type(base) or (x.INSTANCE, self.value(base)))

    def on_call(self, node: Node) -> None:
        function, listed = node.child(0), node.child(1)
        if function is None or listed is None:
            return
        callee, value = self.value(function), self.value
        self._handled.add(function.id)
        if listed.type == "argument_list":
            arguments = [value(each) for each in listed.named_children if not each.is_extra]
        else:
            arguments = [value(listed)]
        if callee == "isinstance" and len(arguments) == 2 and isinstance(arguments[0], str):
            self._narrow(node, arguments[0], _instances(arguments[1]))
        elif len(arguments) == 1 and x.last_name(callee) in ("append", "add"):
            self._fill(first(function), collection("list", arguments[0]))
        parent = node.parent if self.source[node.start_byte - 1] == ord("@") else None
        if parent and parent.type == "decorator":
            self.call(node, callee, arguments, kind="decorates", subject=last(parent.parent))
        else:
            self.call(node, callee, arguments, at=listed)

    def on_decorator(self, node: Node) -> None:
        if (used := first(node)) and used.type != "call":
            self._handled.add(used.id)
            self.call(node, self.value(used), [], kind="decorates", subject=last(node.parent))

    def on_attribute(self, node: Node) -> None:
        if node.id not in self._handled:
            self.mention(self.value_attribute(node), node)

    def on_assignment(self, node: Node) -> None:
        left, right = node.child(0), node.child_by_field_name("right")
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
        items = self._items(node.child_by_field_name("right"))
        self._assign(node.child_by_field_name("left"), items)

    def on_comprehension(self, node: Node) -> None:
        block = self._comprehension(node)
        block.parent, block.host, block.unit = (
            self.numbers[self.scope],
            self.scope.host,
            self.scope.unit,
        )
        outer, self.scope = self.scope, block
        for clause in node.named_children:
            if clause.type == "for_in_clause":
                items = self._items(clause.child_by_field_name("right"))
                self._assign(clause.child_by_field_name("left"), items, block)
        self.scope = outer

    def on_as(self, node: Node) -> None:
        source, target, parent = first(node), last(node), node.parent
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
            given = first(node)
            value = self._items(given) if child(node, "from") else self.value(given)
            self.returns(collection(self._generators.get(function, "list"), value))

    def on_import(self, node: Node) -> None:
        for each in node.children_by_field_name("name"):
            if each.type == "aliased_import":
                alias = self.field(each, "alias")
                self.bind(alias, self.imports(self.field(each, "name"), node), self._home(alias))
            else:
                self.imports(self.text(each), node)
                top = self.text(each).partition(".")[0]
                self.bind(top, (x.IMPORT, top), self._home(top))

    def on_import_from(self, node: Node) -> None:
        pairs = [
            (self.field(each, "alias"), self.field(each, "name"))
            if each.type == "aliased_import"
            else (self.text(each),) * 2
            for each in node.children_by_field_name("name")
        ]
        guard = node.parent and node.parent.parent
        is_for_types = bool(guard and self.field(guard, "condition").endswith("TYPE_CHECKING"))
        names = [name for _, name in pairs]
        module = self.imports(self.field(node, "module_name"), node, names, type_only=is_for_types)
        for alias, name in pairs:
            self.bind(alias, (x.ATTRIBUTE, module, name), self._home(alias))
        if not pairs and self.scope is self.module:
            self.module.wildcards.append(module)
            self.affects()

    def on_outer_names(self, node: Node) -> None:
        own = self._home("")
        outer = self.enclosing("function", start=self.outer(own))
        home = outer if outer and node.type == "nonlocal_statement" else self.module
        self._homes.update(((own, self.text(name)), home) for name in parts(node))

    def value_identifier(self, node: Node) -> Expr:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def value_attribute(self, node: Node) -> Expr:
        of = self.value(node.child(0))
        return None if of is None else (x.ATTRIBUTE, of, self.field(node, "attribute"))

    def value_call(self, node: Node) -> Expr:
        name = self.text(node.child(0))
        if name == "super":
            return (x.SUPER,)
        if name == "cast" or name.endswith(".cast"):
            return self.type(first(node.child(1))) or self.result_of(node)
        if name in ("deque", "collections.deque"):
            return collection("list", self._items(first(node.child(1))))
        if name == "next" and (source := self.value(first(node.child(1)))) is not None:
            return (x.FIRST, (x.INVOKE, source, "__next__"), self.result_of(node))
        if name == "type" and len(given := parts(node.child(1))) == 1:
            return (x.CLASS_OF, self.value(given[0]))
        return self.result_of(node)

    def value_keyword_argument(self, node: Node) -> Expr:
        return (x.KEYWORD, self.text(node.child(0)), self.value(node.child_by_field_name("value")))

    def value_string(self, node: Node) -> Expr:
        return self.literal(self.text(node.child(1))) if node.child_count == 3 else None

    def value_subscript(self, node: Node) -> Expr:
        of, index = self.value(node.child(0)), node.child_by_field_name("subscript")
        if of is None or index is None or index.type == "slice":
            return of
        if index.type == "integer" and (digits := self.text(index)).isdecimal() and len(digits) < 4:
            return (x.FIRST, (x.NTH, of, int(digits)), (x.INVOKE, of, "__getitem__"))
        return (x.INVOKE, of, "__getitem__")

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
        return self._items(first(node))

    def value_tuple(self, node: Node) -> Expr:
        return (x.TUPLE, *map(self.value, parts(node)))

    value_expression_list = value_tuple

    def value_dictionary(self, node: Node) -> Expr:
        values = [self.value(each.child_by_field_name("value")) for each in parts(node)]
        return collection("dict", None, x.either([v for v in values if x.code_of(v) != x.TEXT]))

    def value_list_comprehension(self, node: Node) -> Expr:
        block, body = self._comprehension(node), node.child_by_field_name("body")
        if body and body.type == "pair":
            return collection("dict", None, self.within(block, self.value(last(body))))
        return collection("list", self.within(block, self.value(body)))

    value_set_comprehension = value_list_comprehension
    value_dictionary_comprehension = value_generator_expression = value_list_comprehension

    def _comprehension(self, node: Node) -> Scope:
        if node.id not in self._comprehensions:
            self._comprehensions[node.id] = self.block(node.start_byte + 1, node.end_byte)
        return self._comprehensions[node.id]

    def _parameters(self, function: Scope, listed: list[Node]) -> None:
        for each in listed:
            target = each if each.type == "identifier" else first(each)
            if target is None:
                continue
            declared = self.type(each.child_by_field_name("type"))
            if "splat" in each.type or "splat" in target.type:
                is_dict = "dictionary" in each.type + target.type
                held = (
                    collection("dict", None, declared) if is_dict else collection("list", declared)
                )
                self.bind(self.text(target).lstrip("*"), held, function)
                continue
            name, default = self.text(target), each.child_by_field_name("value")
            self.parameter(function, name, declared, optional=default is not None)
            if default and default.type in ("call", "attribute", "identifier"):
                self.bind(name, self.value(default), function)

    def _decorator_names(self, node: Node) -> set[str]:
        parent = node.parent
        if parent is None or parent.type != "decorated_definition":
            return set()
        written = (self.text(first(each)) for each in parent.children if each.type == "decorator")
        return {text.partition("(")[0].rpartition(".")[2] for text in written}

    def _home(self, name: str) -> Scope:
        scope = self.enclosing("function", "class") or self.module
        return self._homes.get((scope, name), scope)

    def _assign(
        self, target: Node | None, value: Expr, home: Scope | None = None, *, declared: bool = False
    ) -> None:
        if target is None:
            return
        if target.type == "identifier":
            name = self.text(target)
            self.bind(name, value, home or self._home(name), declared=declared)
        elif target.type == "attribute":
            self._handled.add(target.id)
            if self._selves.get(self._home("")) == self.text(target.child(0)):
                owner = self.enclosing("class")
                self.bind(self.field(target, "attribute"), value, owner, declared=declared)
        elif target.type == "subscript":
            self._fill(target.child(0), collection("dict", None, value))
        elif target.type in _PATTERNS:
            for position, each in enumerate(parts(target)):
                is_flat = each.type not in _PATTERNS or target.end_byte - target.start_byte < 200
                item = None if value is None else (x.NTH, value, position)
                self._assign(each if is_flat else None, item, home)
        elif target.type == "list_splat_pattern":
            self._assign(first(target), None, home)

    def _items(self, node: Node | None) -> Expr:
        value = self.value(node)
        return None if value is None else x.attribute((x.INVOKE, value, "__iter__"), x.ITEM)

    def _fill(self, container: Node | None, holding: Expr) -> None:
        """What is put into a collection says what it holds."""
        if container is None or holding[-1] is None:
            return
        is_field = container.type == "attribute"
        home = self.enclosing("class") if is_field else self._home("")
        if home and self.text(last(container) if is_field else container) in home.binds:
            self._assign(container, holding)

    def _narrow(self, test: Node, name: str, instances: Expr) -> None:
        """In the branch that the test guards, or else in the whole function."""
        holder, home = test.parent, self._home(name)
        while holder and self.field(holder, "operator") == "and":
            holder = holder.parent
        if holder and holder.type in ("if_statement", "elif_clause"):
            end = (holder.child_by_field_name("consequence") or holder).end_byte
            before = self.within(self.scope, name)
            self.block(test.end_byte, end).binds[name] = [instances, before]
        elif name in home.binds and home.kind == "function":
            home.binds[name].append(instances)


def _instances(classes: Expr) -> Expr:
    each = classes[1:] if x.code_of(classes) == x.TUPLE else [classes]
    return x.either([(x.INSTANCE, one) for one in each])


def locate(written: str, path: str, layout: Layout) -> str | None:
    names = written.lstrip(".")
    if dots := len(written) - len(names):
        folders = list(above(path))
        return (
            _module(join(folders[dots - 1], *names.split(".")), layout)
            if dots <= len(folders)
            else None
        )
    top, folder = names.partition(".")[0], path.rpartition("/")[0]
    root = layout.remember(("python root", folder, top), lambda: _root(top, path, layout))
    return None if root is None else _module(join(root, *names.split(".")), layout)


def _root(top: str, path: str, layout: Layout) -> str | None:
    """The folder on the import path that holds a top-level module or package."""

    def can_be_root(folder: str) -> bool:
        return not (folder and layout.has(f"{folder}/__init__.py"))

    own = [folder for folder in above(path) if can_be_root(folder)]
    own += [join(folder, "src") for folder in own]
    for root in own:
        if layout.has(join(root, top, "__init__.py")) or layout.has(join(root, f"{top}.py")):
            return root
    if top in sys.stdlib_module_names:
        return None
    others = [each[: -len(f"/{top}/__init__.py")] for each in layout.ending(f"{top}/__init__.py")]
    others = [each for each in others if can_be_root(each) and not roles.is_incidental(f"{each}/")]
    without_init = (root for root in own if layout.has_folder(join(root, top)))
    return nearest(others, path.rpartition("/")[0]) or next(without_init, None)


def _module(stem: str, layout: Layout) -> str | None:
    files = (join(stem, "__init__.py"), f"{stem}.py")
    return next(filter(layout.has, files), stem if layout.has_folder(stem) else None)


def submodule(module: str, name: str, layout: Layout) -> str | None:
    folder = module.removesuffix("__init__.py")
    return None if folder.endswith(".py") else _module(join(folder, name), layout)


LANGUAGE = Semantics(
    reader=PythonReader,
    locate=locate,
    submodule=submodule,
    prelude=PRELUDE,
    constructors=("__init__", "__new__"),
    open_class_bodies=True,
    by_name=True,
    untyped=True,
)
