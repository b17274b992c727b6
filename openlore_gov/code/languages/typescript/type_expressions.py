"""TypeScript's types, and the built-in ones that values pass through."""

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.reader import Reader, first, last, parts

AWAITED = "__awaited__"
ELEMENT = "__element__"  # What an index gives.

PRELUDE = """
class Array<T> {
  __item__: T; __element__: T;
  constructor(items: T[]) {}
  static from<A>(items: A[]): A[] {}
  map<U>(f: (item: T) => U): U[] {}
  flatMap<U>(f: (item: T) => U[]): U[] {}
  reduce<U>(f: (sum: U, item: T) => any, start: U): U {}
  filter(f: (item: T) => any): T[] {}
  find(f: (item: T) => any): T {}
  findLast(f: (item: T) => any): T {}
  findIndex(f: (item: T) => any) {}
  forEach(f: (item: T) => any) {}
  some(f: (item: T) => any) {}
  every(f: (item: T) => any) {}
  sort(f: (a: T, b: T) => any): T[] {}
  toSorted(f: (a: T, b: T) => any): T[] {}
  slice(): T[] {} splice(): T[] {} concat(): T[] {} reverse(): T[] {} values(): T[] {}
  entries(): [number, T][] {}
  at(): T {} pop(): T {} shift(): T {}
  push(item: T) {}
}
class Map<K, V> {
  __item__: [K, V];
  constructor(items: [K, V][]) {}
  get(): V {} keys(): K[] {} values(): V[] {} entries(): [K, V][] {}
  set(key: K, value: V) {}
  forEach(f: (value: V, key: K) => any) {}
}
class Record<K, V> { __element__: V }
class Promise<T> {
  __awaited__: T;
  then<U>(f: (value: T) => U): Promise<Awaited<U>> {}
  catch(): Promise<T> {} finally(): Promise<T> {}
  static resolve<A>(value: A): Promise<A> {}
  static all<A>(items: Promise<A>[]): Promise<A[]> {}
}
class Object {
  static values<V>(of: Record<any, V>): V[] {}
  static entries<V>(of: Record<any, V>): [string, V][] {}
  static assign<A, B, C>(a: A, b: B, c: C): A | B | C {}
  static freeze<A>(of: A): A {}
  static create<A>(of: A): A {}
}
class $Ref<T> { value: T; __target__: T }
class $Key<T> { __provided__: T }
class $Slice<A, S> { actions: A; caseReducers: A; selectors: S }
class $Store<T> {
  __call__<U>(select: (state: T) => U): U {}
  __bare_call__(): T {} getState(): T {}
}
const Set = Array, ReadonlySet = Array, ReadonlyArray = Array, Iterable = Array,
  IterableIterator = Array, AsyncIterable = Array, Generator = Array, AsyncGenerator = Array,
  WeakMap = Map, ReadonlyMap = Map, PromiseLike = Promise;
"""
# Library types, with the class of the prelude that stands in for each.
MODELLED_AS = {
    **dict.fromkeys(("Ref", "ShallowRef", "ComputedRef"), "$Ref"),
    **dict.fromkeys(("InjectionKey", "InjectionToken"), "$Key"),
}
_SAME_MEMBERS = (
    "Partial",
    "Required",
    "Readonly",
    "NonNullable",
    "Pick",
    "Omit",
    "Exclude",
    "Extract",
)


def builtin(name: str, *arguments: Expr) -> Expr:
    return (x.INSTANCE, (x.BUILTIN, name), *arguments)


class Types(Reader):
    def generics(self, node: Node) -> dict[str, Expr]:
        return {
            self.field(each, "name"): self.type(each.child_by_field_name("constraint"))
            for each in parts(node.child_by_field_name("type_parameters"))
        }

    def type_type_identifier(self, node: Node) -> Expr:
        return (x.INSTANCE, self.text(node))

    def type_nested_type_identifier(self, node: Node) -> Expr:
        start, *names = (name.strip() for name in self.text(node).split("."))
        return (x.INSTANCE, x.attribute(start, *names))

    def type_member_expression(self, node: Node) -> Expr:
        return (x.INSTANCE, self.value(node))

    def type_generic_type(self, node: Node) -> Expr:
        name = self.field(node, "name")
        arguments = [self.type(each) for each in parts(node.child_by_field_name("type_arguments"))]
        if arguments and name in _SAME_MEMBERS:
            return arguments[0]
        if arguments and name in ("ReturnType", "InstanceType"):
            return (x.RESULT, arguments[0])
        if arguments and name == "Awaited":
            return (x.UNWRAP, arguments[0], AWAITED)
        named = self.type(node.child_by_field_name("name"))
        if name in MODELLED_AS:  # A type of that name in the repository comes first.
            return (x.INSTANCE, (x.FIRST, name, (x.BUILTIN, MODELLED_AS[name])), *arguments)
        return named and (*named, *arguments)

    def type_array_type(self, node: Node) -> Expr:
        return builtin("Array", self.type(first(node)))

    def type_tuple_type(self, node: Node) -> Expr:
        return (x.TUPLE, *map(self.type, parts(node)))

    def type_required_parameter(self, node: Node) -> Expr:
        """A tuple's item with a label."""
        return self.type(node.child_by_field_name("type"))

    type_optional_parameter = type_required_parameter

    def type_union_type(self, node: Node) -> Expr:
        members, pending = [], [node]
        while pending:
            member = pending.pop()
            if member.type == node.type:
                pending += reversed(parts(member))
            else:
                members.append(self.type(member))
        return x.either(members)

    type_intersection_type = type_union_type

    def type_function_type(self, node: Node) -> Expr:
        parameters = parts(node.child_by_field_name("parameters"))
        declared = [self.type(each.child_by_field_name("type")) for each in parameters]
        return (x.SIGNATURE, self.type(node.child_by_field_name("return_type")), *declared)

    def type_constructor_type(self, node: Node) -> Expr:
        return (x.CLASS_OF, self.type(node.child_by_field_name("type")))

    def type_object_type(self, node: Node) -> Expr:
        return self.definition_of(node)

    def type_type_query(self, node: Node) -> Expr:
        return self.value(first(node))

    def type_this_type(self, node: Node) -> Expr:
        return (x.SELF,)

    def type_lookup_type(self, node: Node) -> Expr:
        key = self.text(last(node))
        return x.attribute(self.type(first(node)), key[1:-1] if key[:1] in "'\"" else ELEMENT)
