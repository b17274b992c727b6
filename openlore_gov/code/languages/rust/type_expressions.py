"""Rust's paths and types, and the library's types through which values pass."""

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.reader import Reader, child, first, last, parts
from openlore_gov.code.facts.records import Scope

INDEX = "__index__"
ERROR = "__error__"
AWAITED = "__awaited__"
_MODELS = """
trait Option<T> {
  type __item__ = T;
  fn unwrap() -> T; fn expect() -> T; fn unwrap_or() -> T; fn unwrap_or_default() -> T;
  fn unwrap_or_else() -> T; fn get_or_insert_with() -> T; fn get_or_insert() -> T; fn insert() -> T;
  fn as_ref() -> Self; fn as_mut() -> Self; fn as_deref() -> Self; fn as_deref_mut() -> Self;
  fn take() -> Self; fn cloned() -> Self; fn copied() -> Self; fn or() -> Self;
  fn or_else() -> Self; fn filter(f: fn(T)) -> Self; fn inspect(f: fn(T)) -> Self;
  fn ok_or() -> Result<T>; fn ok_or_else() -> Result<T>;
  fn context() -> Result<T>; fn with_context() -> Result<T>;
  fn iter() -> Iterator<T>; fn iter_mut() -> Iterator<T>; fn into_iter() -> Iterator<T>;
  fn map<R>(f: fn(T) -> R) -> Option<R>; fn and_then<R>(f: fn(T) -> R) -> R;
  fn map_or<R>(or: (), f: fn(T) -> R) -> R; fn map_or_else<R>(or: (), f: fn(T) -> R) -> R;
  fn is_some_and(f: fn(T)); fn is_none_or(f: fn(T));
}
trait Result<T, E> {
  type __item__ = T; type __error__ = E;
  fn unwrap() -> T; fn expect() -> T; fn unwrap_or() -> T; fn unwrap_or_default() -> T;
  fn unwrap_or_else(f: fn(E)) -> T; fn unwrap_err() -> E; fn expect_err() -> E;
  fn as_ref() -> Self; fn as_mut() -> Self; fn ok() -> Option<T>; fn err() -> Option<E>;
  fn context() -> Result<T>; fn with_context() -> Result<T>; fn or_else(f: fn(E)) -> Result<T>;
  fn map_err<R>(f: fn(E) -> R) -> Result<T, R>; fn inspect_err(f: fn(E)) -> Self;
  fn map<R>(f: fn(T) -> R) -> Result<R, E>; fn and_then<R>(f: fn(T) -> R) -> R;
  fn map_or<R>(or: (), f: fn(T) -> R) -> R; fn is_ok_and(f: fn(T));
}
trait Iterator<T> {
  type __item__ = T;
  fn next() -> Option<T>; fn next_back() -> Option<T>; fn peek() -> Option<T>;
  fn last() -> Option<T>; fn nth() -> Option<T>; fn min() -> Option<T>; fn max() -> Option<T>;
  fn find(f: fn(T)) -> Option<T>; fn min_by_key(f: fn(T)) -> Option<T>;
  fn max_by_key(f: fn(T)) -> Option<T>; fn find_map<R>(f: fn(T) -> R) -> R;
  fn into_iter() -> Iterator<T>; fn rev() -> Iterator<T>; fn skip() -> Iterator<T>;
  fn take() -> Iterator<T>; fn chain() -> Iterator<T>; fn cloned() -> Iterator<T>;
  fn copied() -> Iterator<T>; fn peekable() -> Iterator<T>; fn by_ref() -> Self;
  fn filter(f: fn(T)) -> Iterator<T>; fn take_while(f: fn(T)) -> Iterator<T>;
  fn skip_while(f: fn(T)) -> Iterator<T>; fn enumerate() -> Iterator<((), T)>;
  fn zip<R>(other: Iterator<R>) -> Iterator<(T, R)>; fn map<R>(f: fn(T) -> R) -> Iterator<R>;
  fn filter_map<R>(f: fn(T) -> Option<R>) -> Iterator<R>;
  fn flat_map<R>(f: fn(T) -> Iterator<R>) -> Iterator<R>;
  fn fold<R>(start: R, f: fn(R, T)) -> R; fn collect() -> Vec<T>;
  fn any(f: fn(T)); fn all(f: fn(T)); fn position(f: fn(T));
  fn for_each(f: fn(T)); fn try_for_each(f: fn(T));
}
trait Vec<T> {
  type __item__ = T; type __index__ = T;
  fn iter() -> Iterator<T>; fn iter_mut() -> Iterator<T>; fn into_iter() -> Iterator<T>;
  fn drain() -> Iterator<T>; fn windows() -> Iterator<Self>; fn chunks() -> Iterator<Self>;
  fn get() -> Option<T>; fn get_mut() -> Option<T>; fn first() -> Option<T>; fn last() -> Option<T>;
  fn first_mut() -> Option<T>; fn last_mut() -> Option<T>; fn pop() -> Option<T>;
  fn pop_front() -> Option<T>; fn pop_back() -> Option<T>; fn front() -> Option<T>;
  fn back() -> Option<T>; fn remove() -> T; fn swap_remove() -> T;
  fn as_slice() -> Self; fn as_ref() -> Self; fn to_vec() -> Self;
  fn retain(f: fn(T)); fn sort_by(f: fn(T, T)); fn sort_by_key(f: fn(T));
}
trait HashMap<K, V> {
  type __item__ = (K, V); type __index__ = V;
  fn iter() -> Iterator<(K, V)>; fn iter_mut() -> Iterator<(K, V)>;
  fn into_iter() -> Iterator<(K, V)>; fn keys() -> Iterator<K>; fn values() -> Iterator<V>;
  fn values_mut() -> Iterator<V>; fn into_values() -> Iterator<V>; fn retain(f: fn(K, V));
  fn get() -> Option<V>; fn get_mut() -> Option<V>; fn remove() -> Option<V>;
  fn entry() -> __Entry<V>;
}
trait __Entry<V> { fn or_default() -> V; fn or_insert() -> V; fn or_insert_with() -> V; }
trait Box<T> {
  type __target__ = T;
  fn new<U>(held: U) -> Box<U>; fn clone<U>(of: U) -> U; fn as_ref() -> T; fn as_mut() -> T;
}
trait Mutex<T> {
  fn new<U>(held: U) -> Mutex<U>; fn lock() -> __Guard<T>; fn read() -> __Guard<T>;
  fn write() -> __Guard<T>; fn borrow() -> T; fn borrow_mut() -> T; fn get_or_init() -> T;
  fn get_mut() -> __Guard<T>; fn into_inner() -> __Guard<T>;
}
trait __Guard<T> { type __target__ = T; type __item__ = T; fn unwrap() -> T; fn expect() -> T; }
trait Future<T> { type __awaited__ = T; }
"""
POINTERS = ("Box", "Rc", "Arc", "Pin", "Cow", "MutexGuard", "Ref", "RefMut", "LazyLock", "Lazy")
_MODELLED_AS = {
    "Box<T>": POINTERS[1:],
    "Vec<T>": ("VecDeque", "HashSet", "BTreeSet", "BinaryHeap", "IndexSet"),
    "HashMap<T, V>": ("BTreeMap", "IndexMap"),
    "Iterator<T>": ("IntoIterator", "DoubleEndedIterator", "ExactSizeIterator"),
    "Mutex<T>": ("RwLock", "RefCell", "OnceLock", "OnceCell"),
}
PRELUDE = _MODELS + "".join(
    f"type {name}<T, V> = {model};\n" for model, names in _MODELLED_AS.items() for name in names
)
_MODELLED = {"Option", "Result", "Future"}.union(
    *_MODELLED_AS.values(), (model.partition("<")[0] for model in _MODELLED_AS)
)


def builtin(name: str, *arguments: Expr) -> Expr:
    return (x.INSTANCE, (x.BUILTIN, name), *arguments)


def step(prefix: Expr, name: str) -> Expr:
    """Extend a path by one name, which may also be a type that the prelude models."""
    member = x.attribute(prefix, name)
    return (x.FIRST, member, (x.BUILTIN, name)) if member and name in _MODELLED else member


class Types(Reader):
    """A name that may start a path is also bound as `name::`, which no variable shadows."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.associated: dict[Scope | None, dict[str, Expr]] = {}  # Each impl's types.

    def start(self, name: str) -> Expr:
        """The first name of a longer path."""
        if name == "self":
            return (x.DEFINITION, self.numbers[self.enclosing("module") or self.module])
        if name == "crate":
            return (x.IMPORT, name)
        if name == "Self":
            return (x.CLASS_OF, (x.SELF,))
        is_module = name[:1].islower() and name != "super"
        return (x.FIRST, f"{name}::", (x.IMPORT, name)) if is_module else name

    def path(self, node: Node | None, *, is_prefix: bool = False) -> Expr:
        names: list[str] = []
        while node and node.type.startswith(("scoped_", "generic_")) and len(names) < 20:
            if node.type.startswith("scoped_"):
                names.insert(0, self.field(node, "name"))
                node = node.child_by_field_name("path")
            else:
                node = first(node)
        expr: Expr
        if node is None:
            expr = (x.IMPORT, names.pop(0)) if names else None
        elif node.type == "bracketed_type":
            inner = first(node)
            if inner and inner.type == "qualified_type":
                expr = (x.FIRST, *[(x.CLASS_OF, self.type(each)) for each in parts(inner)])
            else:
                expr = (x.CLASS_OF, self.type(inner))
        else:
            name = self.text(node)
            expr = self.start(name) if names or is_prefix or name == "Self" else name
        for name in names:
            expr = step(expr, name)
        return expr

    def generics(self, node: Node) -> dict[str, Expr]:
        bounds = {
            self.field(each, "name"): parts(each.child_by_field_name("bounds"))
            for each in parts(node.child_by_field_name("type_parameters"))
            if each.type in ("type_parameter", "const_parameter")
        }
        for predicate in parts(child(node, "where_clause")):
            name = self.field(predicate, "left")
            if name in bounds:
                bounds[name] += parts(predicate.child_by_field_name("bounds"))
        return {
            name: x.either([self.type(each) for each in listed]) for name, listed in bounds.items()
        }

    def field_type(self, node: Node, field: str = "type") -> Expr:
        return self.type(node.child_by_field_name(field))

    def type_type_identifier(self, node: Node) -> Expr:
        name = self.text(node)
        if name == "Self":
            return (x.SELF,)
        return None if name == "_" else (x.INSTANCE, name)

    type_primitive_type = type_type_identifier

    def type_scoped_type_identifier(self, node: Node) -> Expr:
        if self.field(node, "path") == "Self":
            associated = self.associated.get(self.enclosing("extension"), {})
            if (name := self.field(node, "name")) in associated:
                return associated[name]
        return (x.INSTANCE, self.path(node))

    def type_generic_type(self, node: Node) -> Expr:
        named = self.type(first(node))
        type_arguments = [each for each in parts(last(node)) if each.type != "lifetime"]
        return (
            (*named[:2], *map(self.type, type_arguments))
            if x.code_of(named) == x.INSTANCE
            else named
        )

    def type_array_type(self, node: Node) -> Expr:
        return builtin("Vec", self.field_type(node, "element"))

    def type_tuple_type(self, node: Node) -> Expr:
        return (x.TUPLE, *map(self.type, parts(node)))

    def type_bounded_type(self, node: Node) -> Expr:
        return x.either([self.type(each) for each in parts(node)])

    def type_function_type(self, node: Node) -> Expr:
        parameters = parts(node.child_by_field_name("parameters"))
        return (x.SIGNATURE, self.field_type(node, "return_type"), *map(self.type, parameters))
