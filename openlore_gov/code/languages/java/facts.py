"""Java. Variables and fields are bound as `$name`, as a method may have the same name."""

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts import records
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.layout import Layout, nearest
from openlore_gov.code.facts.reader import Reader, child, first, last, parts
from openlore_gov.code.facts.records import Scope
from openlore_gov.code.facts.semantics import Semantics

CONSTRUCTOR = "<init>"
PRELUDE = """
interface Function<A, R> { R apply(A a); }
interface BiFunction<A, B, R> { R apply(A a, B b); }
interface Supplier<R> { R get(); R call(); }
interface Class<T> { T cast(); T newInstance(); }
interface List<T> {
  T $__item__ = null;
  T get(); T next(); T poll(); T pop(); T peek(); T take(); T remove(); T join();
  T getFirst(); T getLast(); T orElse(); T orElseGet(); T orElseThrow();
  List<T> iterator(); List<T> stream(); List<T> subList(); List<T> toList(); List<T> collect();
  List<T> findFirst(); List<T> findAny(); List<T> distinct(); List<T> limit();
  List<T> sorted(BiFunction<T, T, ?> f); List<T> filter(Function<T, ?> f);
  <R> List<R> map(Function<T, R> f); <R> List<R> flatMap(Function<T, List<R>> f);
  void forEach(Function<T, ?> f); void ifPresent(Function<T, ?> f); void removeIf(Function<T, ?> f);
  void anyMatch(Function<T, ?> f); void allMatch(Function<T, ?> f);
  void noneMatch(Function<T, ?> f);
  <E> List<E> of(E item); <E> List<E> ofNullable(E item);
}
interface Entry<K, V> { K getKey(); V getValue(); }
interface Map<K, V> {
  interface Entry<K, V> { K getKey(); V getValue(); }
  V get(); V remove(); V put(); V getOrDefault(); V computeIfAbsent();
  List<K> keySet(); List<V> values(); List<Entry<K, V>> entrySet();
  void forEach(BiFunction<K, V, ?> f);
}
interface Objects { <T> T requireNonNull(T value); }
"""
# The library's types that hold or hand over values, by the prelude's type that stands for them.
_LIKE = {
    "List": "List ArrayList LinkedList Set HashSet LinkedHashSet TreeSet SortedSet Collection "
    "Iterable Iterator Queue Deque ArrayDeque BlockingQueue Stack Stream Optional Future "
    "CompletableFuture AtomicReference ThreadLocal WeakReference CopyOnWriteArrayList",
    "Map": "Map HashMap LinkedHashMap TreeMap SortedMap ConcurrentMap ConcurrentHashMap EnumMap",
    "Function": "Function Consumer Predicate UnaryOperator",
    "BiFunction": "BiFunction BiConsumer BiPredicate",
    "Supplier": "Supplier Callable",
    "Entry": "Entry",
    "Objects": "Objects",
}
_PRELUDE_NAMES = {name: model for model, names in _LIKE.items() for name in names.split()}
_LITERALS = {"true": "boolean", "false": "boolean", "character_literal": "char"}
_TESTS = ("Test", "ParameterizedTest")


def _typed(name: str) -> Expr:
    return (x.INSTANCE, name)


class JavaReader(Reader):
    TRANSPARENT = (
        "parenthesized_expression",
        "assignment_expression",
        "annotated_type",
        "wildcard",
        "superclass",
    )
    CALLS = ("method_invocation",)
    DEFINITIONS = ("lambda_expression",)

    def on_package(self, node: Node) -> None:
        self.package = self.text(last(node))

    def on_import(self, node: Node) -> None:
        written = self.text(first(node))
        self.imports(written, node)
        target, name = x.attribute((x.ROOT,), *written.split(".")), written.rpartition(".")[2]
        if child(node, "asterisk"):
            self.module.wildcards.append(target)
        elif child(node, "static"):
            self.bind(name, target, private=True)
            self.bind(f"${name}", (x.ATTRIBUTE, target[1], f"${name}"), private=True)
        elif written.startswith("java.") and name in _PRELUDE_NAMES:
            self.bind(name, (x.BUILTIN, _PRELUDE_NAMES[name]), private=True)
        else:
            self.bind(name, target, private=True)

    def on_class(self, node: Node) -> None:
        traits = records.ABSTRACT * (node.type == "interface_declaration")
        body = node.child_by_field_name("body")
        made = self.define(
            "class",
            node,
            self.field(node, "name"),
            body=body,
            traits=traits,
            generics=self._generics(node),
        )
        listed = parts(first(child(node, "super_interfaces", "extends_interfaces")))
        made.bases = [self.type(each) for each in (child(node, "superclass"), *listed) if each]
        for each in parts(node.child_by_field_name("parameters")):  # A record's.
            name, declared = self.field(each, "name"), self.type(each.child_by_field_name("type"))
            made.binds |= {f"${name}": [declared], name: [(x.SIGNATURE, declared)]}
        if node.type == "enum_declaration":
            own = _typed(made.name)
            made.binds |= {
                "valueOf": [(x.SIGNATURE, own)],
                "values": [(x.SIGNATURE, self._array(own))],
            }

    def on_anonymous(self, node: Node) -> None:
        base = node.parent and node.parent.child_by_field_name("type")
        self.open("class", node).bases.append(self.type(base) if base else _typed(self.scope.name))

    def on_constant(self, node: Node) -> None:
        self.bind(f"${self.field(node, 'name')}", _typed(self.scope.name))
        self.call(node, self.scope.name, self._arguments(node))

    def on_method(self, node: Node) -> None:
        name, body = self.field(node, "name"), node.child_by_field_name("body")
        modifiers = child(node, "modifiers")
        is_constructor, is_static = "constructor" in node.type, bool(child(modifiers, "static"))
        traits = (
            records.CONSTRUCTOR * is_constructor
            | records.STATIC * is_static
            | records.ABSTRACT * (body is None)
            | records.MAIN * (is_static and name == "main")
            | records.TEST * any(self.field(each, "name") in _TESTS for each in parts(modifiers))
        )
        self.bind(CONSTRUCTOR if is_constructor else name, self.definition_of(node))
        method = self.open(
            "function", node, name, body=body, traits=traits, generics=self._generics(node)
        )
        self.sign(
            method, body, start=next((each for each in parts(node) if each != modifiers), None)
        )
        self._parameters(method, node.child_by_field_name("parameters"))
        method.result = self.type(node.child_by_field_name("type"))

    def on_lambda(self, node: Node) -> None:
        body, listed = node.child_by_field_name("body"), node.child_by_field_name("parameters")
        function = self.open("function", node, body=body)
        if listed and listed.type == "formal_parameters":
            self._parameters(function, listed)
        elif listed and (parent := node.parent):
            if parent.type == "argument_list":
                expected = self.expected(node, parent)
            else:
                expected = (
                    self.type(parent.parent.child_by_field_name("type")) if parent.parent else None
                )
            for position, each in enumerate(parts(listed) or [listed]):
                self.parameter(function, f"${self.text(each)}", (x.INPUT, expected, position))
        function.returns.append(self.value(body))

    def on_field(self, node: Node) -> None:
        for each in node.children_by_field_name("declarator"):
            name = self.field(each, "name")
            self.bind(
                x.ITEM if name == f"${x.ITEM}" else f"${name}", self._declared_type(node, each)
            )

    def on_local(self, node: Node) -> None:
        holder = node if node.type == "enhanced_for_statement" else node.parent
        holder = holder.parent if holder and node.type == "resource" else holder
        if holder is None:
            return
        start = (node.child_by_field_name("body") or node).start_byte
        block = self.block(start + (holder != node), holder.end_byte)
        for each in node.children_by_field_name("declarator") or [node]:
            if node.type == "catch_formal_parameter":
                value = x.either([self.type(one) for one in parts(child(node, "catch_type"))])
            elif self.field(node, "type") == "var":
                value = self.value(each.child_by_field_name("value"))
                value = x.attribute(value, x.ITEM) if holder == node else value
            else:
                value = self._declared_type(node, each)
            self.bind(f"${self.field(each, 'name')}", value, block)

    def on_pattern(self, node: Node) -> None:
        *_, declared, name = [None, *parts(node)]
        if name and name.type == "identifier":
            self.bind(f"${self.text(name)}", self.type(declared), self.enclosing("function"))

    def on_call(self, node: Node) -> None:
        of, name = node.child_by_field_name("object"), node.child_by_field_name("name")
        callee = x.attribute(self.value(of), self.text(name)) if of else self.text(name)
        self.call(node, callee, self._arguments(node), at=name)

    def on_creation(self, node: Node) -> None:
        made = self.type(node.child_by_field_name("type"))
        self.call(node, made and made[1], self._arguments(node))

    def on_delegation(self, node: Node) -> None:
        of = self.value(node.child_by_field_name("constructor"))
        self.call(node, x.attribute(of, CONSTRUCTOR), self._arguments(node))

    def on_annotation(self, node: Node) -> None:
        holder = node.parent and node.parent.parent
        is_definition = (
            holder
            and holder.type.endswith("declaration")
            and child(holder, "formal_parameters", "class_body", "interface_body", "enum_body")
        )
        start, *names = self.field(node, "name").split(".")
        subject = holder if is_definition else None
        self.call(
            node,
            x.attribute(start, *names),
            self._arguments(node),
            kind="decorates",
            subject=subject,
        )

    def on_return(self, node: Node) -> None:
        self.returns(self.value(first(node)))

    def value_identifier(self, node: Node) -> Expr:
        name = self.text(node)
        return f"${name}" if name[:1].islower() else (x.FIRST, name, f"${name}")

    def value_field_access(self, node: Node) -> Expr:
        name, of = self.field(node, "field"), node.child(0)
        if name == "this":
            return _typed(self.text(of))
        if (
            name[:1].isupper()
            and not name.isupper()
            and (written := self.text(node)).replace(".", "").isalnum()
            and written[0].islower()
            and written.count(".") > 1
        ):
            return x.attribute((x.ROOT,), *written.split("."))
        value = self.value(of)
        field = x.attribute(value, f"${name}")
        return (
            field
            if value is None or name[:1].islower()
            else (x.FIRST, x.attribute(value, name), field)
        )

    def value_this(self, node: Node) -> Expr:
        return (x.SELF,)

    def value_super(self, node: Node) -> Expr:
        return (x.SUPER,)

    def value_object_creation_expression(self, node: Node) -> Expr:
        body = child(node, "class_body")
        return (x.INSTANCE, self.definition_of(body)) if body else self.value_cast_expression(node)

    def value_cast_expression(self, node: Node) -> Expr:
        return self.type(node.child_by_field_name("type"))

    def value_array_creation_expression(self, node: Node) -> Expr:
        return self._array(self.value_cast_expression(node))

    def value_array_access(self, node: Node) -> Expr:
        return x.attribute(self.value(node.child(0)), x.ITEM)

    def value_class_literal(self, node: Node) -> Expr:
        return (x.INSTANCE, (x.BUILTIN, "Class"), self.type(first(node)))

    def value_method_reference(self, node: Node) -> Expr:
        of = self.value(first(node)) or (x.CLASS_OF, self.type(first(node)))
        return of if child(node, "new") else x.attribute(of, self.text(last(node)))

    def value_ternary_expression(self, node: Node) -> Expr:
        return x.either([self.value(each) for each in parts(node)[1:]])

    def value_binary_expression(self, node: Node) -> Expr:
        if self.field(node, "operator") in ("==", "!=", "<", ">", "<=", ">=", "&&", "||"):
            return _typed("boolean")
        return _typed("String") if child(node, "string_literal") else self.value(first(node))

    def value_string_literal(self, node: Node) -> Expr:
        return self.literal(self.text(node).strip('"'))

    def value_true(self, node: Node) -> Expr:
        return _typed(_LITERALS[node.type])

    value_false = value_character_literal = value_true

    def value_decimal_integer_literal(self, node: Node) -> Expr:
        return _typed("long" if self.text(node)[-1:] in "lL" else "int")

    def value_decimal_floating_point_literal(self, node: Node) -> Expr:
        return _typed("float" if self.text(node)[-1:] in "fF" else "double")

    def value_element_value_pair(self, node: Node) -> Expr:
        return (x.KEYWORD, self.field(node, "key"), self.value(last(node)))

    def value_element_value_array_initializer(self, node: Node) -> Expr:
        return (x.LIST, "List", *map(self.value, parts(node)))

    def type_type_identifier(self, node: Node) -> Expr:
        name = self.text(node)
        is_like = _PRELUDE_NAMES.get(name, name) != name
        return (x.INSTANCE, (x.FIRST, name, (x.BUILTIN, _PRELUDE_NAMES[name])) if is_like else name)

    type_integral_type = type_floating_point_type = type_boolean_type = type_type_identifier

    def type_scoped_type_identifier(self, node: Node) -> Expr:
        names = [name.strip() for name in self.text(node).split(".")]
        return (
            x.INSTANCE,
            x.attribute((x.ROOT,), *names) if names[0].islower() else x.attribute(*names),
        )

    def type_generic_type(self, node: Node) -> Expr:
        named = self.type(first(node))
        return named and (*named, *map(self.type, parts(last(node))))

    def type_array_type(self, node: Node) -> Expr:
        return self._array(self.type(first(node)))

    def _array(self, item: Expr) -> Expr:
        return (x.INSTANCE, (x.BUILTIN, "List"), item)

    def _declared_type(self, node: Node, declarator: Node) -> Expr:
        declared = self.type(node.child_by_field_name("type"))
        return self._array(declared) if child(declarator, "dimensions") else declared

    def _generics(self, node: Node) -> dict[str, Expr]:
        return {
            self.text(child(each, "type_identifier")): x.either(
                [self.type(one) for one in parts(child(each, "type_bound"))]
            )
            for each in parts(node.child_by_field_name("type_parameters"))
        }

    def _parameters(self, function: Scope, listed: Node | None) -> None:
        for each in parts(listed):
            if each.type == "spread_parameter":
                function.traits |= records.VARIADIC
                item = x.either([self.type(one) for one in parts(each)])
                self.parameter(function, "", item, optional=True)
                self.bind(f"${self.text(last(each))}", self._array(item), function, source=function)
            elif each.type == "formal_parameter":
                self.parameter(
                    function, f"${self.field(each, 'name')}", self._declared_type(each, each)
                )

    def _arguments(self, node: Node) -> list[Expr]:
        return [self.value(each) for each in parts(node.child_by_field_name("arguments"))]


def locate(written: str, path: str, layout: Layout) -> str | None:
    """By custom, folders follow packages. Calls are resolved without this."""
    names = written.split(".")
    types = [position for position, name in enumerate(names) if name[:1].isupper()]
    stem = "/".join(names[: types[0] + 1] if types else names)
    tails = (f"{stem}.java", f"{stem}.kt") if types else (stem,)
    return nearest([each for tail in tails for each in layout.ending(tail)], path)


LANGUAGE = Semantics(
    reader=JavaReader,
    locate=locate,
    space=lambda path, package: package,
    family="jvm",
    prelude=PRELUDE,
    list="List",
    constructors=(CONSTRUCTOR,),
    string="String",
    implicit_self=True,
    overloads=True,
)
