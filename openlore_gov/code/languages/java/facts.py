"""Reads the facts of a Java file.

Variables and fields are bound as `$name`, because a method may have the same name.
"""

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts import records
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.layout import Layout, nearest
from openlore_gov.code.facts.reader import Reader, child, first, last, parts
from openlore_gov.code.facts.records import Scope
from openlore_gov.code.facts.semantics import Semantics
from openlore_gov.code.languages.java.library import PRELUDE, PRELUDE_NAMES

CONSTRUCTOR = "<init>"
_LITERALS = {"true": "boolean", "false": "boolean", "character_literal": "char"}
_TESTS = ("Test", "ParameterizedTest")


def _instance(name: str) -> Expr:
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
        target = x.attribute((x.ROOT,), *written.split("."))
        name = written.rpartition(".")[2]
        if child(node, "asterisk"):
            self.module.wildcards.append(target)
        elif child(node, "static"):
            self.bind(name, target, private=True)
            self.bind(f"${name}", (x.ATTRIBUTE, target[1], f"${name}"), private=True)
        elif written.startswith("java.") and name in PRELUDE_NAMES:
            self.bind(name, (x.BUILTIN, PRELUDE_NAMES[name]), private=True)
        else:
            self.bind(name, target, private=True)

    def on_class(self, node: Node) -> None:
        traits = records.ABSTRACT if node.type == "interface_declaration" else 0
        body = node.child_by_field_name("body")
        cls = self.define(
            "class",
            node,
            self.field(node, "name"),
            body=body,
            traits=traits,
            generics=self._generics(node),
        )
        interfaces = parts(first(child(node, "super_interfaces", "extends_interfaces")))
        cls.bases = [self.type(each) for each in (child(node, "superclass"), *interfaces) if each]
        for each in parts(node.child_by_field_name("parameters")):  # The components of a record.
            name = self.field(each, "name")
            declared = self.type(each.child_by_field_name("type"))
            cls.binds |= {f"${name}": [declared], name: [(x.SIGNATURE, declared)]}
        if node.type == "enum_declaration":
            instance = _instance(cls.name)
            cls.binds |= {
                "valueOf": [(x.SIGNATURE, instance)],
                "values": [(x.SIGNATURE, self._array(instance))],
            }

    def on_anonymous(self, node: Node) -> None:
        base = node.parent and node.parent.child_by_field_name("type")
        self.open("class", node).bases.append(
            self.type(base) if base else _instance(self.scope.name)
        )

    def on_constant(self, node: Node) -> None:
        self.bind(f"${self.field(node, 'name')}", _instance(self.scope.name))
        self.call(node, self.scope.name, self._arguments(node))

    def on_method(self, node: Node) -> None:
        name = self.field(node, "name")
        body = node.child_by_field_name("body")
        modifiers = child(node, "modifiers")
        is_constructor = "constructor" in node.type
        is_static = bool(child(modifiers, "static"))
        traits = 0
        if is_constructor:
            traits |= records.CONSTRUCTOR
        if is_static:
            traits |= records.STATIC
        if body is None:
            traits |= records.ABSTRACT
        if is_static and name == "main":
            traits |= records.MAIN
        if any(self.field(modifier, "name") in _TESTS for modifier in parts(modifiers)):
            traits |= records.TEST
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
        body = node.child_by_field_name("body")
        parameters = node.child_by_field_name("parameters")
        function = self.open("function", node, body=body)
        if parameters and parameters.type == "formal_parameters":
            self._parameters(function, parameters)
        elif parameters and (parent := node.parent):
            expected = None
            if parent.type == "argument_list":
                expected = self.expected(node, parent)
            elif parent.parent:
                expected = self.type(parent.parent.child_by_field_name("type"))
            for position, parameter in enumerate(parts(parameters) or [parameters]):
                self.parameter(function, f"${self.text(parameter)}", (x.INPUT, expected, position))
        function.returns.append(self.value(body))

    def on_field(self, node: Node) -> None:
        for declarator in node.children_by_field_name("declarator"):
            name = self.field(declarator, "name")
            self.bind(
                name[1:] if name in (f"${x.ITEM}", f"${x.PROVIDED}") else f"${name}",
                self._declared_type(node, declarator),
            )

    def on_local(self, node: Node) -> None:
        holder = node if node.type == "enhanced_for_statement" else node.parent
        if holder and node.type == "resource":
            holder = holder.parent
        if holder is None:
            return
        start = (node.child_by_field_name("body") or node).start_byte
        if holder != node:
            start += 1
        block = self.block(start, holder.end_byte)
        for declarator in node.children_by_field_name("declarator") or [node]:
            if node.type == "catch_formal_parameter":
                value = x.either([self.type(caught) for caught in parts(child(node, "catch_type"))])
            elif self.field(node, "type") == "var":
                value = self.value(declarator.child_by_field_name("value"))
                if holder == node:  # The variable of a `for` loop.
                    value = x.attribute(value, x.ITEM)
            else:
                value = self._declared_type(node, declarator)
            self.bind(f"${self.field(declarator, 'name')}", value, block)

    def on_pattern(self, node: Node) -> None:
        *_, declared, name = [None, *parts(node)]
        if name and name.type == "identifier":
            self.bind(f"${self.text(name)}", self.type(declared), self.enclosing("function"))

    def on_call(self, node: Node) -> None:
        receiver = node.child_by_field_name("object")
        name = node.child_by_field_name("name")
        callee = x.attribute(self.value(receiver), self.text(name)) if receiver else self.text(name)
        self.call(node, callee, self._arguments(node), at=name)

    def on_creation(self, node: Node) -> None:
        created = self.type(node.child_by_field_name("type"))
        self.call(node, created and created[1], self._arguments(node))

    def on_delegation(self, node: Node) -> None:
        target = self.value(node.child_by_field_name("constructor"))
        self.call(node, x.attribute(target, CONSTRUCTOR), self._arguments(node))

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
        name, owner = self.field(node, "field"), node.child(0)
        if name == "this":
            return _instance(self.text(owner))
        if name[:1].isupper() and not name.isupper():  # Perhaps a class with its full package.
            written = self.text(node)
            is_dotted_name = written.replace(".", "").isalnum() and written.count(".") > 1
            if is_dotted_name and written[0].islower():
                return x.attribute((x.ROOT,), *written.split("."))
        value = self.value(owner)
        field = x.attribute(value, f"${name}")
        if value is None or name[:1].islower():
            return field
        return (x.FIRST, x.attribute(value, name), field)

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
        owner = self.value(first(node)) or (x.CLASS_OF, self.type(first(node)))
        return owner if child(node, "new") else x.attribute(owner, self.text(last(node)))

    def value_ternary_expression(self, node: Node) -> Expr:
        return x.either([self.value(each) for each in parts(node)[1:]])

    def value_binary_expression(self, node: Node) -> Expr:
        if self.field(node, "operator") in ("==", "!=", "<", ">", "<=", ">=", "&&", "||"):
            return _instance("boolean")
        return _instance("String") if child(node, "string_literal") else self.value(first(node))

    def value_string_literal(self, node: Node) -> Expr:
        return self.literal(self.text(node).strip('"'))

    def value_true(self, node: Node) -> Expr:
        return _instance(_LITERALS[node.type])

    value_false = value_character_literal = value_true

    def value_decimal_integer_literal(self, node: Node) -> Expr:
        return _instance("long" if self.text(node)[-1:] in "lL" else "int")

    def value_decimal_floating_point_literal(self, node: Node) -> Expr:
        return _instance("float" if self.text(node)[-1:] in "fF" else "double")

    def value_element_value_pair(self, node: Node) -> Expr:
        return (x.KEYWORD, self.field(node, "key"), self.value(last(node)))

    def value_element_value_array_initializer(self, node: Node) -> Expr:
        return (x.LIST, "List", *map(self.value, parts(node)))

    def type_type_identifier(self, node: Node) -> Expr:
        name = self.text(node)
        model = PRELUDE_NAMES.get(name, name)
        if model != name:
            return (x.INSTANCE, (x.FIRST, name, (x.BUILTIN, model)))
        return (x.INSTANCE, name)

    type_integral_type = type_floating_point_type = type_boolean_type = type_type_identifier

    def type_scoped_type_identifier(self, node: Node) -> Expr:
        names = [name.strip() for name in self.text(node).split(".")]
        if names[0].islower():  # It starts with a package.
            return (x.INSTANCE, x.attribute((x.ROOT,), *names))
        return (x.INSTANCE, x.attribute(*names))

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
        generics = {}
        for parameter in parts(node.child_by_field_name("type_parameters")):
            bounds = [self.type(bound) for bound in parts(child(parameter, "type_bound"))]
            generics[self.text(child(parameter, "type_identifier"))] = x.either(bounds)
        return generics

    def _parameters(self, function: Scope, parameters: Node | None) -> None:
        for parameter in parts(parameters):
            if parameter.type == "spread_parameter":
                function.traits |= records.VARIADIC
                item = x.either([self.type(part) for part in parts(parameter)])
                self.parameter(function, "", item, optional=True)
                self.bind(
                    f"${self.text(last(parameter))}", self._array(item), function, source=function
                )
            elif parameter.type == "formal_parameter":
                self.parameter(
                    function,
                    f"${self.field(parameter, 'name')}",
                    self._declared_type(parameter, parameter),
                )

    def _arguments(self, node: Node) -> list[Expr]:
        return [self.value(each) for each in parts(node.child_by_field_name("arguments"))]


def locate(written: str, path: str, layout: Layout) -> str | None:
    """The file or folder of an import, assuming that folders follow packages.

    Calls are resolved by package name, and do not depend on this.
    """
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
    declarations=r"\b(?:class|interface|enum|record)\s[^{;(<]*",
    spellings=("{}", "${}"),
    prelude=PRELUDE,
    list="List",
    constructors=(CONSTRUCTOR,),
    string="String",
    implicit_self=True,
    overloads=True,
)
