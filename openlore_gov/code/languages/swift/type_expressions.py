"""Swift's types, and the built-in ones that values pass through.

An optional is treated as the type that it wraps.
"""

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
        result: Expr = None
        for part in parts(node):
            name = self.text(part)
            if part.type == "type_arguments":
                type_arguments = [self.type(argument) for argument in parts(part)]
                result = (
                    type_arguments[0]
                    if result == "Optional" and type_arguments
                    else (x.INSTANCE, result, *type_arguments)
                )
            elif result is None:
                result = (x.SELF,) if name == "Self" else name
            elif name == "Type":
                return (x.CLASS_OF, (x.INSTANCE, result))
            else:
                result = x.attribute(result, name)
        return result if x.code_of(result) in (x.INSTANCE, x.SELF) else (x.INSTANCE, result)

    def type_optional_type(self, node: Node) -> Expr:
        return self.first_type(parts(node))

    type_opaque_type = type_existential_type = type_type_annotation = type_optional_type
    type_tuple_type_item = type_inheritance_specifier = type_optional_type

    def type_metatype(self, node: Node) -> Expr:
        return (x.CLASS_OF, self.type(first(node)))

    def type_array_type(self, node: Node) -> Expr:
        return array(self.first_type(parts(node)))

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

    def first_type(self, nodes: list[Node]) -> Expr:
        """The first of these nodes that is a type.

        It cannot be found by field name, as the grammar uses one for a name and its type.
        """
        for node in nodes:
            if declared := self.type(node):
                return declared
        return None

    def generics(self, node: Node) -> dict[str, Expr]:
        bounds = {
            self.text(child(each, "type_identifier")): self.first_type(parts(each))
            for each in parts(child(node, "type_parameters"))
        }
        for name, bound in self.constraints(node):
            if name in bounds:
                bounds[name] = x.either([bounds[name], bound])
        return bounds

    def constraints(self, node: Node) -> list[tuple[str, Expr]]:
        requirements = [first(each) for each in parts(child(node, "type_constraints"))]
        return [(self.text(first(each)), self.type(last(each))) for each in requirements if each]


def array(item: Expr) -> Expr:
    return (x.INSTANCE, (x.BUILTIN, "Array"), item)
