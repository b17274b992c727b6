"""C. A pointer is its target, and a tag is bound as `struct name`, apart from other names."""

import posixpath
import re
from typing import ClassVar

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts import records
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.layout import Layout, join, nearest
from openlore_gov.code.facts.reader import Reader, first, last, parts
from openlore_gov.code.facts.records import Call, Scope
from openlore_gov.code.facts.semantics import Semantics
from openlore_gov.code.languages.c import preprocessor

_GUARD = re.compile(rb"#\s*pragma\s+once|#\s*if(?:ndef|\s*!\s*defined)\W*(\w+)\W+define\s+\1\b")
_SKETCH = re.compile(rb"\nvoid (setup|loop) ?\((?:void)?\)")
_MACRO_HEAD = re.compile(r"([A-Z][A-Z0-9_]+)\s*\(([^()]*)\)\s*")
# Only the last alternative is a call. The others step over what looks like one.
_IN_MACRO = re.compile(
    r"""/\*(?s:.*?)\*/|//.*|"(?:\\.|[^"\\])*"|(?:\.|->|#|::)\s*\w+|((?:\w+::)*\w+)(\s*\()?"""
)


class CReader(Reader):
    TRANSPARENT: ClassVar[tuple[str, ...]] = (
        "parenthesized_expression",
        "assignment_expression",
        "comma_expression",
    )
    CALLS = ("call_expression",)

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        # What a header keeps to itself is still seen by all that include it.
        self.is_header = bool(_GUARD.search(source))
        is_sketch = len(set(_SKETCH.findall(source))) == 2  # Arduino's core calls them both.
        self.mains: tuple[str, ...] = ("main", "wmain", "WinMain", "wWinMain", "app_main")
        self.mains += ("setup", "loop") * is_sketch

    def on_include(self, node: Node) -> None:
        path = node.child_by_field_name("path")
        if path and path.type != "identifier":
            self.imports(self.text(path).strip('"'), node)

    def on_macro(self, node: Node) -> None:
        name, body = self.field(node, "name"), node.child_by_field_name("value")
        self.bind(
            name, self.definition_of(node), self.module, source=self.module,
            private=not self.is_header,
        )  # fmt: skip
        end = node.end_byte - self.text(node).endswith("\n")
        macro = self.open(
            "function", node, name, body=body, traits=records.VARIADIC, parent=self.module
        )
        macro.span = (macro.span[0], macro.span[1] - (end < node.end_byte), node.start_byte, end)
        listed = node.child_by_field_name("parameters")
        for each in parts(listed):
            self.parameter(macro, self.text(each), None, optional=True)
        # The grammar leaves a macro's body as text.
        text = self.source[listed.end_byte : end].decode(errors="replace") if listed else ""
        for match in _IN_MACRO.finditer(text):
            if match[2] and match[1] != name:
                line = macro.span[0] + text.count("\n", 0, match.start())
                callee = x.attribute(*match[1].split("::"))
                self.facts.calls.append(
                    Call(self.numbers[macro], line, callee, [None] * _count(text, match.end()))
                )

    def on_class(self, node: Node) -> None:
        name, holder = self.field(node, "name"), node.parent
        if not name and holder and holder.type == "type_definition":
            name = self.text(unwrapped(holder.child_by_field_name("declarator"))[0])
        elif name:
            self.bind(f"struct {name}", self.definition_of(node), self.home(), source=self.home())
        self.open("class", node, name, body=node.child_by_field_name("body"))

    def on_typedef(self, node: Node) -> None:
        for each in node.children_by_field_name("declarator"):
            self.bind(self.text(unwrapped(each)[0]), self.declared(node, each))

    def on_function(self, node: Node) -> None:
        body = node.child_by_field_name("body")
        if self.scope.unit and self.scope.kind != "class":
            return  # A macro that stands for a loop's head.
        head = self.source[node.start_byte : body.start_byte if body else 0]
        macro = _MACRO_HEAD.fullmatch(head.decode(errors="replace"))
        if macro and macro[1] != self.scope.name:
            self.generated(node, macro[1], [each.strip() for each in macro[2].split(",")])
        elif is_function(declarator := node.child_by_field_name("declarator")):
            self.function(node, declarator, node)

    def on_declaration(self, node: Node) -> None:
        for each in node.children_by_field_name("declarator"):
            if is_function(each) and not self.is_local(node):
                self.function(node, each, each)
            elif not is_function(each):
                self.variable(node, each)

    def on_call(self, node: Node) -> None:
        callee = node.child_by_field_name("function")
        at = callee and callee.child_by_field_name("field")
        arguments = self.arguments(node.child_by_field_name("arguments"))
        self.call(node, self.value(callee), arguments, at=at)

    def value_identifier(self, node: Node) -> Expr:
        return self.text(node)

    def value_field_expression(self, node: Node) -> Expr:
        return x.attribute(self.value(first(node)), self.field(node, "field"))

    def value_pointer_expression(self, node: Node) -> Expr:
        return self.value(last(node))

    def value_cast_expression(self, node: Node) -> Expr:
        return self.type(node.child_by_field_name("type")) or self.value(last(node))

    def value_conditional_expression(self, node: Node) -> Expr:
        return x.either([self.value(each) for each in parts(node)[1:]])

    def value_string_literal(self, node: Node) -> Expr:
        return self.literal(self.text(node).strip('"'))

    def type_type_identifier(self, node: Node) -> Expr:
        return (x.INSTANCE, self.text(node))

    def type_type_descriptor(self, node: Node) -> Expr:
        return self.declared(node, node.child_by_field_name("declarator"))

    def type_struct_specifier(self, node: Node) -> Expr:
        if node.child_by_field_name("body"):
            return (x.INSTANCE, self.definition_of(node))
        return (x.INSTANCE, f"struct {self.field(node, 'name')}")

    type_union_specifier = type_class_specifier = type_struct_specifier

    def generated(self, node: Node, macro: str, words: list[str]) -> None:
        """A function whose head a macro writes, as test frameworks do."""
        name = ".".join(words) if "TEST" in macro else f"{macro}({', '.join(words)})"
        body = node.child_by_field_name("body")
        self.open(
            "function", node, name or macro, body=body, traits=records.TEST * ("TEST" in macro)
        )

    def function(self, node: Node, declarator: Node | None, span: Node) -> None:
        name, body = self.text(unwrapped(declarator)[0]), node.child_by_field_name("body")
        traits = records.MAIN * (name in self.mains) if body else records.UNLISTED
        private = self.is_private(node, name)
        made = self.define("function", span, name, body=body, traits=traits, private=private)
        self.parameters(made, unwrapped(declarator)[1][-1].child_by_field_name("parameters"))

    def variable(self, node: Node, declarator: Node) -> None:
        self.hold(node, self.text(unwrapped(declarator)[0]), self.declared(node, declarator))

    def hold(self, node: Node, name: str, value: Expr) -> None:
        """Bind a variable for as far as its declaration reaches."""
        holder = node.parent
        if holder is None or not self.is_local(node):
            self.bind(name, value, private=self.is_private(node, name))
            return
        while (
            holder.type
            in ("condition_clause", "init_statement", "case_statement", "labeled_statement")
            and holder.parent
        ):
            holder = holder.parent
        block = self.block(node.end_byte, holder.end_byte)
        self.bind(name, value, block)
        self.scope = block

    def parameters(self, function: Scope, listed: Node | None) -> None:
        for each in listed.children if listed else ():
            declarator = each.child_by_field_name("declarator")
            is_rest = each.type == "..." or each.type.startswith("variadic")
            function.traits |= records.VARIADIC * is_rest
            if each.type.endswith("parameter_declaration") and self.text(each) != "void":
                name, declared = (
                    self.text(unwrapped(declarator)[0]),
                    self.declared(each, declarator),
                )
                self.parameter(
                    function, name, declared, optional=each.type != "parameter_declaration"
                )

    def declared(self, node: Node, declarator: Node | None) -> Expr:
        found = self.type(node.child_by_field_name("type"))
        for layer in unwrapped(declarator)[1]:
            if layer.type.endswith("function_declarator"):
                found = (x.SIGNATURE, found)
            elif layer.type.endswith("array_declarator"):
                found = self.array(found)
        return found

    def array(self, item: Expr) -> Expr:
        return item

    def arguments(self, listed: Node | None) -> list[Expr]:
        return [self.value(each) for each in parts(listed)]

    def home(self) -> Scope:
        """Where a tag is declared, which is never inside another struct."""
        return self.enclosing("function", "space") or self.module

    def is_local(self, node: Node) -> bool:
        holder = node.parent
        if holder and holder.type == "compound_statement":
            return True
        return self.scope.kind in ("function", "block")

    def is_private(self, node: Node, name: str) -> bool:
        if self.is_header or self.scope.is_type:
            return False
        return name in self.scope.private or "static" in self.specifiers(node)

    def specifiers(self, node: Node) -> list[str]:
        return [self.text(each) for each in node.children if each.type == "storage_class_specifier"]


def unwrapped(declarator: Node | None) -> tuple[Node | None, list[Node]]:
    """The name in a declarator, and the layers around it from the outside in."""
    layers = []
    while (
        declarator and declarator.type.endswith("_declarator") and "binding" not in declarator.type
    ):
        layers.append(declarator)
        inner = declarator.child_by_field_name("declarator")
        is_bare = declarator.type.removeprefix("abstract_").startswith(("paren", "ref", "variadic"))
        is_marked = declarator.type == "attributed_declarator"
        declarator = inner or (
            last(declarator) if is_bare else first(declarator) if is_marked else None
        )
    return declarator, [
        each
        for each in layers
        if each.type not in ("parenthesized_declarator", "attributed_declarator")
    ]


def is_function(declarator: Node | None) -> bool:
    """As opposed to a pointer to one."""
    layers = unwrapped(declarator)[1]
    return bool(layers) and layers[-1].type == "function_declarator"


def _count(text: str, start: int) -> int:
    """How many arguments follow an opening parenthesis."""
    depth, commas = 0, 0
    for position, character in enumerate(text[start : start + 2000], start):
        depth += (character in "([{") - (character in ")]}")
        commas += character == "," and not depth
        if depth < 0:
            return commas + bool(text[start:position].strip())
    return commas + 1


def locate(written: str, path: str, layout: Layout) -> str | None:
    """The include path is the build's secret, so the nearest file with that ending is taken."""
    name = written.strip("<>")
    if name == written and layout.has(beside := join(posixpath.dirname(path), name)):
        return beside
    found = [each for each in layout.ending(join(name)) if each != path and layout.has(each)]
    if name != written and "/" not in name:  # Likely the system's, unless it is published here.
        found = [
            each for each in found if posixpath.basename(posixpath.dirname(each)) in ("", "include")
        ]
    return nearest(found, path)


LANGUAGE = Semantics(
    reader=CReader,
    parse=lambda source: preprocessor.parse("c", source),
    locate=locate,
    space=lambda path, package: "",
    family="c",
)
