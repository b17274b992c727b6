"""Reads the facts of a Go file, and finds the folders that its imports name."""

import posixpath
import re

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts import records
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.layout import Layout, join
from openlore_gov.code.facts.reader import Reader, child, first, last, parts
from openlore_gov.code.facts.records import Scope
from openlore_gov.code.facts.semantics import Semantics

KEY = "__key__"
PRELUDE = """
package builtin
type slice[T any] struct { __item__ T }
type table[K any, V any] struct { __key__ K; __item__ V }
type channel[T any] struct { __key__ T; __item__ T }
func append[T any](items T) T
"""
# The nodes between a variable's declaration and the block that it is visible in.
_DECLARATION_WRAPPERS = (
    "var_declaration", "const_declaration", "var_spec_list", "for_clause", "statement_list",
)  # fmt: skip
_MODULE = re.compile(r'(?m)^\s*module\s+"?([^\s"]+)')
_VERSION = re.compile(r"[/.]v\d+$")


def _builtin(name: str, *arguments: Expr) -> Expr:
    return (x.INSTANCE, (x.BUILTIN, name), *arguments)


class GoReader(Reader):
    TRANSPARENT = (
        "parenthesized_expression",
        "parenthesized_type",
        "pointer_type",
        "type_elem",
        "type_constraint",
        "literal_element",
        "variadic_argument",
    )
    DEFINITIONS = ("func_literal",)

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._extensions: dict[str, Scope] = {}  # By the receiver's type, as it is written.

    def on_package(self, node: Node) -> None:
        self.package = self.text(node)

    def on_import(self, node: Node) -> None:
        written = self.field(node, "path").strip('"`')
        alias = self.field(node, "name")
        package = self.imports(written, node)
        if alias == ".":
            self.module.wildcards.append(package)
        else:  # By convention, a package is named after its folder.
            usual = _VERSION.sub("", written).rpartition("/")[2].removeprefix("go-")
            self.bind(alias or usual.removesuffix("-go").replace("-", ""), package, private=True)

    def on_function(self, node: Node) -> None:
        name = self.field(node, "name")
        body = node.child_by_field_name("body")
        receiver = first(node.child_by_field_name("receiver"))
        traits = 0
        if node.type == "method_elem":
            traits |= records.ABSTRACT
        if not receiver and (name == "init" or (name == "main" and self.package == "main")):
            traits |= records.MAIN
        parent = self._extension(receiver.child_by_field_name("type")) if receiver else None
        open_scope = self.define if name and not traits & records.MAIN else self.open
        function = open_scope(
            "function",
            node,
            name,
            body=body,
            traits=traits,
            generics=self._generics(node),
            parent=parent,
        )
        if receiver:
            function.traits |= records.EXPLICIT_SELF
            self.bind(self.field(receiver, "name"), (x.SELF,), function, source=function)
        for variable, declared in self._names_and_types(node.child_by_field_name("parameters")):
            self.parameter(function, variable, declared)
        result = node.child_by_field_name("result")
        function.result = self.type(result)
        if result and result.type == "parameter_list":
            for variable, declared in self._names_and_types(result):
                self.bind(variable, declared, function, source=self.outer(function), declared=True)

    def on_type(self, node: Node) -> None:
        name = self.field(node, "name")
        underlying = node.child_by_field_name("type")
        if node.type == "type_alias" or underlying is None:
            self.bind(name, self.type(underlying))
            return
        traits = records.ABSTRACT if underlying.type == "interface_type" else 0
        cls = self.define(
            "class", node, name, body=underlying, traits=traits, generics=self._generics(node)
        )
        if underlying.type == "function_type":
            cls.binds[x.CALL] = [self.type(underlying)]
        elif underlying.type not in ("struct_type", "interface_type"):
            cls.binds[x.TARGET] = [self.type(underlying)]

    def on_field(self, node: Node) -> None:
        holder = node.parent and node.parent.parent
        if holder is None or holder.parent is None:
            return
        if holder.parent.type != "type_spec" and self.scope.span[2] != holder.start_byte:
            self.scope = self.open("object", holder)
        declared = self.type(node.child_by_field_name("type"))
        names = node.children_by_field_name("name")
        if not names:  # An embedded field, which is named after its type.
            self.scope.bases.append(declared)
            self.scope.binds[x.last_name(declared)] = [declared]
        for name in names:
            self.scope.binds[self.text(name)] = [declared]

    def on_embedded(self, node: Node) -> None:
        if node.parent and node.parent.type == "interface_type" and self.scope.kind == "class":
            self.scope.bases.append(self.type(node))

    def on_variable(self, node: Node) -> None:
        names = node.children_by_field_name("name") or parts(node.child_by_field_name("left"))
        right = node.child_by_field_name("value") or node.child_by_field_name("right")
        declared = self.type(node.child_by_field_name("type"))
        names = [each for each in names if each.is_named]
        self._declare(
            node,
            names,
            [declared] * len(names) if declared else self._assigned_values(right, len(names)),
        )

    def on_assignment(self, node: Node) -> None:
        """Record a function literal that is assigned. Other values add nothing to the type."""
        left = first(node.child_by_field_name("left"))
        right = first(node.child_by_field_name("right"))
        if left and right and right.type == "func_literal":
            name, scope = self.text(left), self.scope
            while scope is not self.module and name not in scope.binds:
                scope = self.outer(scope)
            if scope is not self.module:
                scope.binds[name].append(self.definition_of(right))

    def on_range(self, node: Node) -> None:
        ranged = self.value(node.child_by_field_name("right"))
        if child(node, ":=") and node.parent:
            values = [x.attribute(ranged, KEY), x.attribute(ranged, x.ITEM)]
            self._declare(node, parts(node.child_by_field_name("left")), values)

    def on_receive(self, node: Node) -> None:
        if child(node, ":="):
            value = self.value(node.child_by_field_name("right"))
            self._declare(node, parts(node.child_by_field_name("left")), [value, None])

    def on_type_case(self, node: Node) -> None:
        alias = node.parent and node.parent.child_by_field_name("alias")
        if alias and node.parent:
            types = [each for each in node.children_by_field_name("type") if each.is_named]
            subject = self.value(node.parent.child_by_field_name("value"))
            value = self.type(types[0]) if len(types) == 1 else subject
            self.bind(self.text(alias), value, self.block(node.start_byte + 1, node.end_byte))

    def on_call(self, node: Node) -> None:
        argument_list = node.child_by_field_name("arguments")
        arguments = [self.value(each) for each in parts(argument_list)]
        self.call(node, self.value(node.child(0)), arguments, at=argument_list)

    def on_literal(self, node: Node) -> None:
        literal_type = self.type(node.child_by_field_name("type"))
        if x.code_of(literal_type) == x.INSTANCE and x.code_of(literal_type[1]) != x.BUILTIN:
            self.call(node, literal_type[1], [])

    def value_identifier(self, node: Node) -> Expr:
        return self.text(node)

    def value_selector_expression(self, node: Node) -> Expr:
        return x.attribute(self.value(node.child(0)), self.field(node, "field"))

    def value_call_expression(self, node: Node) -> Expr:
        if self.text(node.child(0)) in ("new", "make"):
            return self.type(first(node.child_by_field_name("arguments")))
        return self.result_of(node)

    def value_composite_literal(self, node: Node) -> Expr:
        return self.type(node.child_by_field_name("type"))

    value_type_assertion_expression = value_type_conversion_expression = value_composite_literal

    def value_unary_expression(self, node: Node) -> Expr:
        value = self.value(last(node))
        return x.attribute(value, x.ITEM) if self.field(node, "operator") == "<-" else value

    def value_index_expression(self, node: Node) -> Expr:
        operand = self.value(node.child(0))  # It may be a generic function with its type argument.
        return None if operand is None else (x.UNWRAP, operand, x.ITEM)

    def value_slice_expression(self, node: Node) -> Expr:
        return self.value(node.child(0))

    def value_interpreted_string_literal(self, node: Node) -> Expr:
        return self.literal(self.text(node)[1:-1])

    value_raw_string_literal = value_interpreted_string_literal

    def type_type_identifier(self, node: Node) -> Expr:
        return (x.INSTANCE, self.text(node))

    type_identifier = type_type_identifier

    def type_qualified_type(self, node: Node) -> Expr:
        return (x.INSTANCE, x.attribute(self.text(first(node)), self.text(last(node))))

    type_selector_expression = type_qualified_type

    def type_generic_type(self, node: Node) -> Expr:
        named = self.type(first(node))
        return named and (
            *named,
            *map(self.type, parts(node.child_by_field_name("type_arguments"))),
        )

    def type_slice_type(self, node: Node) -> Expr:
        return _builtin("slice", self.type(last(node)))

    type_array_type = type_implicit_length_array_type = type_slice_type

    def type_map_type(self, node: Node) -> Expr:
        return _builtin("table", *map(self.type, parts(node)))

    def type_channel_type(self, node: Node) -> Expr:
        return _builtin("channel", self.type(last(node)))

    def type_struct_type(self, node: Node) -> Expr:
        return self.definition_of(node) if parts(last(node)) else None

    def type_function_type(self, node: Node) -> Expr:
        return (x.SIGNATURE, self.type(node.child_by_field_name("result")))

    def type_parameter_list(self, node: Node) -> Expr:
        types = [declared for _, declared in self._names_and_types(node)]
        return types[0] if len(types) == 1 else (x.TUPLE, *types)

    def _generics(self, node: Node) -> dict[str, Expr]:
        return dict(self._names_and_types(node.child_by_field_name("type_parameters")))

    def _names_and_types(self, node: Node | None) -> list[tuple[str, Expr]]:
        pairs = []
        for declaration in parts(node):
            declared = self.type(declaration.child_by_field_name("type"))
            if declaration.type.startswith("variadic"):
                declared = _builtin("slice", declared)
            names = [
                self.text(name)
                for name in declaration.children_by_field_name("name")
                if name.is_named
            ]
            pairs += [(name, declared) for name in names or [""]]
        return pairs

    def _extension(self, receiver: Node | None) -> Scope:
        """The scope that gathers this file's methods for a receiver type."""
        written = self.text(receiver).strip("*() ")
        if written not in self._extensions:
            name, *variables = re.findall(r"\w+", written) or [""]
            outer = self.detached("block", self.module)
            outer.binds = {each: [(x.VARIABLE, each)] for each in variables}
            extension = self._extensions[written] = self.detached("extension", outer, name)
            extension.owner = (x.INSTANCE, name, *variables)
        return self._extensions[written]

    def _assigned_values(self, right: Node | None, count: int) -> list[Expr]:
        """The values for `count` variables, which one call may return together."""
        nodes = parts(right)
        values = [self.value(each) for each in nodes]
        if len(nodes) == 1 < count and nodes[0].type == "call_expression":
            return [(x.NTH, values[0], position) for position in range(count)]
        return values + [None] * count

    def _declare(self, node: Node, names: list[Node], values: list[Expr]) -> None:
        """Bind variables, which are visible from the end of their statement to the end of the
        block.
        """
        holder = node.parent
        while holder and holder.type in _DECLARATION_WRAPPERS:
            holder = holder.parent
        if holder is None or self.scope is self.module:
            home = self.scope
        else:
            home = self.block(node.end_byte, holder.end_byte)
        for name, value in zip(map(self.text, names), values, strict=False):
            # `:=` gives an existing variable of the same block a value, and not another type.
            is_redeclared = (
                name in self.scope.binds
                and self.scope.kind == "function"
                and holder
                and holder.end_byte == self.scope.span[3]
            )
            if name != "_" and not is_redeclared:
                self.bind(name, value, home)


def locate(written: str, path: str, layout: Layout) -> str | None:
    for name, folder in layout.remember("go modules", lambda: _modules(layout)):
        if f"{written}/".startswith(f"{name}/"):
            package = join(folder, written[len(name) + 1 :])
            if layout.has_folder(package):
                return package
    return None


def _modules(layout: Layout) -> list[tuple[str, str]]:
    """Each module's name and folder, the longest name first."""
    named = ((_MODULE.search(layout.text(path)), path) for path in layout.ending("go.mod"))
    modules = [(match[1], posixpath.dirname(path)) for match, path in named if match]
    return sorted(modules, key=lambda module: -len(module[0]))


def space(path: str, package: str) -> str:
    """A package is its folder. An external test package gets a namespace of its own."""
    folder = f"/{posixpath.dirname(path)}"
    return f"{folder}/_test" if package.endswith("_test") else folder


LANGUAGE = Semantics(
    reader=GoReader, locate=locate, space=space, family="go", prelude=PRELUDE, structural=True
)
