"""Go."""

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
        written, alias = self.field(node, "path").strip('"`'), self.field(node, "name")
        package = self.imports(written, node)
        if alias == ".":
            self.module.wildcards.append(package)
        else:  # By custom, a package is named for its folder.
            usual = _VERSION.sub("", written).rpartition("/")[2].removeprefix("go-")
            self.bind(alias or usual.removesuffix("-go").replace("-", ""), package, private=True)

    def on_function(self, node: Node) -> None:
        name, body = self.field(node, "name"), node.child_by_field_name("body")
        receiver = first(node.child_by_field_name("receiver"))
        is_start = name == "init" or (name == "main" and self.package == "main")
        traits = records.ABSTRACT * (node.type == "method_elem") | records.MAIN * (
            is_start and not receiver
        )
        parent = self._extension(receiver.child_by_field_name("type")) if receiver else None
        opening = self.define if name and not traits & records.MAIN else self.open
        function = opening(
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
        for each, declared in self._listed(node.child_by_field_name("parameters")):
            self.parameter(function, each, declared)
        result = node.child_by_field_name("result")
        function.result = self.type(result)
        for each, declared in (
            self._listed(result) if result and result.type == "parameter_list" else ()
        ):
            self.bind(each, declared, function, source=self.outer(function), declared=True)

    def on_type(self, node: Node) -> None:
        name, shape = self.field(node, "name"), node.child_by_field_name("type")
        if node.type == "type_alias" or shape is None:
            self.bind(name, self.type(shape))
            return
        traits = records.ABSTRACT * (shape.type == "interface_type")
        made = self.define(
            "class", node, name, body=shape, traits=traits, generics=self._generics(node)
        )
        if shape.type == "function_type":
            made.binds[x.CALL] = [self.type(shape)]
        elif shape.type not in ("struct_type", "interface_type"):
            made.binds[x.TARGET] = [self.type(shape)]

    def on_field(self, node: Node) -> None:
        holder = node.parent and node.parent.parent
        if holder is None or holder.parent is None:
            return
        if holder.parent.type != "type_spec" and self.scope.span[2] != holder.start_byte:
            self.scope = self.open("object", holder)
        declared, names = (
            self.type(node.child_by_field_name("type")),
            node.children_by_field_name("name"),
        )
        if not names:
            self.scope.bases.append(declared)
        for name in map(self.text, names) if names else [x.last_name(declared)]:
            self.scope.binds[name] = [declared]

    def on_embedded(self, node: Node) -> None:
        if node.parent and node.parent.type == "interface_type" and self.scope.kind == "class":
            self.scope.bases.append(self.type(node))

    def on_variable(self, node: Node) -> None:
        names = node.children_by_field_name("name") or parts(node.child_by_field_name("left"))
        given = node.child_by_field_name("value") or node.child_by_field_name("right")
        declared, names = (
            self.type(node.child_by_field_name("type")),
            [each for each in names if each.is_named],
        )
        self._declare(
            node, names, [declared] * len(names) if declared else self._spread(given, len(names))
        )

    def on_assignment(self, node: Node) -> None:
        """Only a function that is stored says more than the variable's type."""
        left, right = (
            first(node.child_by_field_name("left")),
            first(node.child_by_field_name("right")),
        )
        if left and right and right.type == "func_literal":
            name, scope = self.text(left), self.scope
            while scope is not self.module and name not in scope.binds:
                scope = self.outer(scope)
            if scope is not self.module:
                scope.binds[name].append(self.definition_of(right))

    def on_range(self, node: Node) -> None:
        of = self.value(node.child_by_field_name("right"))
        if child(node, ":=") and node.parent:
            values = [x.attribute(of, KEY), x.attribute(of, x.ITEM)]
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
        listed = node.child_by_field_name("arguments")
        arguments = [self.value(each) for each in parts(listed)]
        self.call(node, self.value(node.child(0)), arguments, at=listed)

    def on_literal(self, node: Node) -> None:
        made = self.type(node.child_by_field_name("type"))
        if x.code_of(made) == x.INSTANCE and x.code_of(made[1]) != x.BUILTIN:
            self.call(node, made[1], [])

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
        of = self.value(node.child(0))  # It may be a generic function with its type argument.
        return None if of is None else (x.UNWRAP, of, x.ITEM)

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
        types = [declared for _, declared in self._listed(node)]
        return types[0] if len(types) == 1 else (x.TUPLE, *types)

    def _generics(self, node: Node) -> dict[str, Expr]:
        return dict(self._listed(node.child_by_field_name("type_parameters")))

    def _listed(self, node: Node | None) -> list[tuple[str, Expr]]:
        found = []
        for each in parts(node):
            declared = self.type(each.child_by_field_name("type"))
            declared = _builtin("slice", declared) if each.type.startswith("variadic") else declared
            names = [
                self.text(name) for name in each.children_by_field_name("name") if name.is_named
            ]
            found += [(name, declared) for name in names or [""]]
        return found

    def _extension(self, receiver: Node | None) -> Scope:
        written = self.text(receiver).strip("*() ")
        if written not in self._extensions:
            name, *variables = re.findall(r"\w+", written) or [""]
            outer = self.detached("block", self.module)
            outer.binds = {each: [(x.VARIABLE, each)] for each in variables}
            made = self._extensions[written] = self.detached("extension", outer, name)
            made.owner = (x.INSTANCE, name, *variables)
        return self._extensions[written]

    def _spread(self, given: Node | None, count: int) -> list[Expr]:
        nodes = parts(given)
        values = [self.value(each) for each in nodes]
        if len(nodes) == 1 < count and nodes[0].type == "call_expression":
            return [(x.NTH, values[0], position) for position in range(count)]
        return values + [None] * count

    def _declare(self, node: Node, names: list[Node], values: list[Expr]) -> None:
        """A variable is seen from the end of its statement to the end of the block."""
        holder = node.parent
        while holder and holder.type in (
            "var_declaration",
            "const_declaration",
            "var_spec_list",
            "for_clause",
            "statement_list",
        ):
            holder = holder.parent
        is_top = holder is None or self.scope is self.module
        home = (
            self.scope if is_top or holder is None else self.block(node.end_byte, holder.end_byte)
        )
        for name, value in zip(map(self.text, names), values, strict=False):
            # `:=` gives an existing variable of the same block a value, and not another type.
            is_again = (
                name in self.scope.binds
                and self.scope.kind == "function"
                and holder
                and holder.end_byte == self.scope.span[3]
            )
            if name != "_" and not is_again:
                self.bind(name, value, home)


def locate(written: str, path: str, layout: Layout) -> str | None:
    for name, folder in layout.remember("go modules", lambda: _modules(layout)):
        if f"{written}/".startswith(f"{name}/"):
            found = join(folder, written[len(name) + 1 :])
            if layout.has_folder(found):
                return found
    return None


def _modules(layout: Layout) -> list[tuple[str, str]]:
    """Each module's name and folder, the longest name first."""
    named = ((_MODULE.search(layout.text(path)), path) for path in layout.ending("go.mod"))
    found = [(match[1], posixpath.dirname(path)) for match, path in named if match]
    return sorted(found, key=lambda module: -len(module[0]))


def space(path: str, package: str) -> str:
    return f"/{posixpath.dirname(path)}" + "/_test" * package.endswith("_test")


LANGUAGE = Semantics(
    reader=GoReader, locate=locate, space=space, family="go", prelude=PRELUDE, structural=True
)
