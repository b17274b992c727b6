"""Python's annotations, and the built-in types that values pass through."""

from tree_sitter import Node

from openlore_gov.code import grammars
from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.reader import Reader, first, last, parts
from openlore_gov.code.facts.records import MAX_TEXT

PRELUDE = """
class list[T]:
    __item__: T
    def __init__(self, items: list[T]): ...
    def __iter__(self) -> list[T]: ...
    def __getitem__(self, index) -> T: ...
    def pop(self) -> T: ...
    def popleft(self) -> T: ...
    def copy(self) -> list[T]: ...
class dict[K, V]:
    __item__: K
    def __iter__(self) -> list[K]: ...
    def __getitem__(self, key) -> V: ...
    def get[D](self, key, default: D) -> V | D: ...
    def pop[D](self, key, default: D) -> V | D: ...
    def setdefault[D](self, key, default: D) -> V | D: ...
    def copy(self) -> dict[K, V]: ...
    def keys(self) -> list[K]: ...
    def values(self) -> list[V]: ...
    def items(self) -> list[tuple[K, V]]: ...
class Holder[T]:
    def get(self) -> T: ...
    def __call__(self) -> T: ...
class ContextManager[T]:
    def __enter__(self) -> T: ...
def sorted[T](items: list[T]) -> list[T]: ...
reversed = iter = set = frozenset = tuple = sorted
def filter[T](test, items: list[T]) -> list[T]: ...
def next[T](items: list[T]) -> T: ...
min = max = next
def staticmethod[T](function: T) -> T: ...
def enumerate[T](items: list[T]) -> list[tuple[int, T]]: ...
def zip[A, B](a: list[A], b: list[B]) -> list[tuple[A, B]]: ...
"""
# Each class of the prelude, with the library types that it stands in for.
_MODELLED_AS = {
    "list": "list List set Set frozenset FrozenSet AbstractSet MutableSet Sequence MutableSequence "
    "Collection Iterable Iterator Generator AsyncIterable AsyncIterator AsyncGenerator deque Deque",
    "dict": "dict Dict Mapping MutableMapping defaultdict DefaultDict OrderedDict ChainMap "
    "WeakKeyDictionary WeakValueDictionary",
    "Holder": "ContextVar Queue ref ReferenceType",
    "ContextManager": "ContextManager AsyncContextManager AbstractContextManager "
    "AbstractAsyncContextManager",
}
_PRELUDE_NAMES = {name: model for model, names in _MODELLED_AS.items() for name in names.split()}
_FIRST_ARGUMENT = ("Annotated", "ClassVar", "Final", "Awaitable", "Required", "NotRequired")
_UNINFORMATIVE = ("Any", "object", "Final", "ClassVar")
_ALIAS_GENERICS = {
    *_PRELUDE_NAMES,
    "Optional",
    "Union",
    "type",
    "Type",
    "tuple",
    "Tuple",
    "Callable",
    "Annotated",
}


def collection(name: str, *arguments: Expr) -> Expr:
    return (x.INSTANCE, (x.BUILTIN, name), *arguments)


class Annotations(Reader):
    def generics(self, node: Node) -> dict[str, Expr]:
        declared = [first(each) for each in parts(node.child_by_field_name("type_parameters"))]
        return {
            self.text(each).partition(":")[0].strip(): self.type(last(each)) for each in declared
        }

    def is_type_variable(self, node: Node) -> bool:
        return node.type == "call" and self.text(node.child(0)).endswith("TypeVar")

    def bind_type_variable(self, name: str, call: Node) -> None:
        arguments = parts(call.child_by_field_name("arguments"))[1:]
        bounds = [last(each) if each.type == "keyword_argument" else each for each in arguments]
        self.bind(name, (x.VARIABLE, name))
        self.bind(f"<{name}", x.either([self.type(each) for each in bounds]))

    def is_type_alias(self, node: Node | None) -> bool:
        if node and node.type == "subscript":
            return self.field(node, "value").rpartition(".")[2] in _ALIAS_GENERICS
        return bool(node and node.type == "binary_operator" and self.field(node, "operator") == "|")

    def type_identifier(self, node: Node) -> Expr:
        name = self.text(node).rpartition(".")[2]
        if name == "Self":
            return (x.SELF,)
        return None if name in _UNINFORMATIVE else (x.INSTANCE, self.value(node))

    type_attribute = type_identifier

    def type_member_type(self, node: Node) -> Expr:
        start, *names = self.text(node).split(".")
        return (x.INSTANCE, x.attribute(start, *names))

    def type_string(self, node: Node) -> Expr:
        """A forward reference, which is parsed apart from the file."""
        if node.child_count != 3 or len(written := self.text(node.child(1))) > MAX_TEXT:
            return None
        outer, self.source = self.source, f"({written})".encode()
        statement = first(grammars.parse("python", self.source))
        # A call inside the string would be numbered as if it were a call in the file.
        declared = None if "(" in written else self.type(statement)
        self.source = outer
        return declared

    def type_expression_statement(self, node: Node) -> Expr:
        return self.type(first(node))

    def type_union_type(self, node: Node) -> Expr:
        return x.either([self.type(each) for each in parts(node)])

    type_binary_operator = type_union_type

    def type_generic_type(self, node: Node) -> Expr:
        return self._subscripted(first(node), parts(last(node)))

    def type_subscript(self, node: Node) -> Expr:
        return self._subscripted(node.child(0), node.children_by_field_name("subscript"))

    def _subscripted(self, generic: Node | None, subscripts: list[Node]) -> Expr:
        name = self.text(generic).rpartition(".")[2]
        arguments = [self.type(each) for each in subscripts]
        if not subscripts:
            return None
        if name in ("Optional", "Union"):
            return x.either(arguments)
        if name in _FIRST_ARGUMENT:
            return arguments[0]
        if name in ("type", "Type"):
            return (x.CLASS_OF, arguments[0])
        if name in ("tuple", "Tuple"):
            is_variadic = self.text(subscripts[-1]) == "..."
            return collection("list", arguments[0]) if is_variadic else (x.TUPLE, *arguments)
        if name in ("Callable", "Coroutine"):
            return (x.SIGNATURE, arguments[-1]) if name == "Callable" else arguments[-1]
        named = self.value(generic)
        if name in _PRELUDE_NAMES:  # A class of that name in the repository comes first.
            named = (x.FIRST, named, (x.BUILTIN, _PRELUDE_NAMES[name]))
        return (x.INSTANCE, named, *arguments)
