"""Swift's types. An optional is what it wraps."""

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.reader import Reader, child, first, last, parts

PRELUDE = """
class Sequence<Element> {
  var __item__: Element
  var first: Element
  var last: Element
  var lazy: Array<Element>
  subscript(index: Int) -> Element {}
  func first(where f: (Element) -> Bool) -> Element {}
  func last(where f: (Element) -> Bool) -> Element {}
  func firstIndex(where f: (Element) -> Bool) -> Int {}
  func contains(where f: (Element) -> Bool) -> Bool {}
  func allSatisfy(_ f: (Element) -> Bool) -> Bool {}
  func forEach(_ f: (Element) -> Void) {}
  func removeAll(where f: (Element) -> Bool) {}
  func filter(_ f: (Element) -> Bool) -> Array<Element> {}
  func map<T>(_ f: (Element) -> T) -> Array<T> {}
  func compactMap<T>(_ f: (Element) -> T) -> Array<T> {}
  func flatMap<T>(_ f: (Element) -> Array<T>) -> Array<T> {}
  func reduce<T>(_ start: T, _ f: (T, Element) -> T) -> T {}
  func reduce<T>(into start: T, _ f: (T, Element) -> Void) -> T {}
  func sorted(by f: (Element, Element) -> Bool = f) -> Array<Element> {}
  func reversed() -> Array<Element> {}
  func dropFirst(_ count: Int = 1) -> Array<Element> {}
  func dropLast(_ count: Int = 1) -> Array<Element> {}
  func prefix(_ count: Int) -> Array<Element> {}
  func suffix(_ count: Int) -> Array<Element> {}
  func enumerated() -> Array<(Int, Element)> {}
  func removeFirst() -> Element {}
  func removeLast() -> Element {}
  func popLast() -> Element {}
  func remove(at index: Int) -> Element {}
}
class Collection<Element>: Sequence<Element> {}
class BidirectionalCollection<Element>: Collection<Element> {}
class RandomAccessCollection<Element>: BidirectionalCollection<Element> {}
class Array<Element>: RandomAccessCollection<Element> {}
class Set<Element>: Collection<Element> {}
class Dictionary<Key, Value>: Collection<(Key, Value)> {
  var keys: Array<Key>
  var values: Array<Value>
  subscript(key: Key, default value: Value = value) -> Value {}
  func removeValue(forKey key: Key) -> Value {}
  func mapValues<T>(_ f: (Value) -> T) -> Dictionary<Key, T> {}
}
enum Result<Success, Failure> {
  case success(Success), failure(Failure)
  func get() -> Success {}
  func map<T>(_ f: (Success) -> T) -> Result<T, Failure> {}
  func mapError<T>(_ f: (Failure) -> T) -> Result<Success, T> {}
}
"""


class SwiftTypes(Reader):
    def type_user_type(self, node: Node) -> Expr:
        found: Expr = None
        for each in parts(node):
            name = self.text(each)
            if each.type == "type_arguments":
                given = [self.type(one) for one in parts(each)]
                found = given[0] if found == "Optional" and given else (x.INSTANCE, found, *given)
            elif found is None:
                found = (x.SELF,) if name == "Self" else name
            elif name == "Type":
                return (x.CLASS_OF, (x.INSTANCE, found))
            else:
                found = x.attribute(found, name)
        return found if x.code_of(found) in (x.INSTANCE, x.SELF) else (x.INSTANCE, found)

    def type_optional_type(self, node: Node) -> Expr:
        return self.among(parts(node))

    type_opaque_type = type_existential_type = type_type_annotation = type_optional_type
    type_tuple_type_item = type_inheritance_specifier = type_optional_type

    def type_metatype(self, node: Node) -> Expr:
        return (x.CLASS_OF, self.type(first(node)))

    def type_array_type(self, node: Node) -> Expr:
        return array(self.among(parts(node)))

    def type_dictionary_type(self, node: Node) -> Expr:
        return (
            x.INSTANCE,
            (x.BUILTIN, "Dictionary"),
            self.type(first(node)),
            self.type(last(node)),
        )

    def type_tuple_type(self, node: Node) -> Expr:
        items = [self.type(each) for each in parts(node)]
        return items[0] if len(items) == 1 else (x.TUPLE, *items)

    def type_function_type(self, node: Node) -> Expr:
        inputs = map(self.type, parts(node.child_by_field_name("params")))
        return (x.SIGNATURE, self.type(last(node)), *inputs)

    def type_protocol_composition_type(self, node: Node) -> Expr:
        return x.either([self.type(each) for each in parts(node)])

    def among(self, nodes: list[Node]) -> Expr:
        """The grammar gives one field's name to both a declaration's name and its type."""
        return next((found for each in nodes if (found := self.type(each))), None)

    def generics(self, node: Node) -> dict[str, Expr]:
        found = {
            self.text(child(each, "type_identifier")): self.among(parts(each))
            for each in parts(child(node, "type_parameters"))
        }
        for name, bound in self.constraints(node):
            if name in found:
                found[name] = x.either([found[name], bound])
        return found

    def constraints(self, node: Node) -> list[tuple[str, Expr]]:
        listed = [first(each) for each in parts(child(node, "type_constraints"))]
        return [(self.text(first(each)), self.type(last(each))) for each in listed if each]


def array(item: Expr) -> Expr:
    return (x.INSTANCE, (x.BUILTIN, "Array"), item)
