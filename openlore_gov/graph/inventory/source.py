"""One source file, with the queries that detectors need. It is read and parsed only on demand."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.records import Call, Scope
from openlore_gov.code.resolve import values as v
from openlore_gov.code.resolve.evaluator import Evaluator
from openlore_gov.code.resolve.program import File
from openlore_gov.code.symbol_names import with_path
from openlore_gov.graph.inventory.origins import Origin, origin_of
from openlore_gov.graph.inventory.steps import UNKNOWN

if TYPE_CHECKING:
    from tree_sitter import Node

# In a framework's own repository, its classes are source files and not external names.
_FRAMEWORK_SOURCE = re.compile(r"(?:src/|lib/)?(flask|fastapi|django|sqlalchemy|sqlmodel)/")
_DOTTED = re.compile(r"[A-Za-z_$][\w$]*(?:\.[\w$]+)*")
_ARGUMENTS = ("arguments", "argument_list", "annotation_argument_list")
_INTERPOLATIONS = ("interpolation", "template_substitution")


class Source:
    def __init__(self, file: File, evaluator: Evaluator) -> None:
        self.file = file
        self.path = file.path
        self.module = file.scopes[0]
        self.evaluator = evaluator
        self.layout = evaluator.program.layout

    @cached_property
    def text(self) -> str:
        return self.layout.text(self.path)

    @property
    def content(self) -> bytes:
        """The bytes that spans and nodes count in."""
        return self._syntax[0]

    @property
    def root(self) -> "Node":
        return self._syntax[1]

    @cached_property
    def _syntax(self) -> tuple[bytes, "Node"]:
        from openlore_gov.code.extraction import syntax

        return syntax(self.file.dialect, self.text.encode())

    def imports(self, *starts: str) -> bool:
        return any(each.written.startswith(starts) for each in self.file.imports)

    def calls(self, names: Collection[str]) -> list[Origin]:
        """The calls whose callee has one of these last names, in the order in which they run."""
        file = self.file
        numbers = [
            number for name in self._by_name.keys() & names for number in self._by_name[name]
        ]
        numbers.sort(key=self.position)
        return [Origin(number, file.scopes[file.calls[number].scope]) for number in numbers]

    def position(self, number: int) -> int:
        """A call's sort key in running order: by its line, then by its place in a method chain."""
        call, links = self.file.calls[number], 0
        line = call.line
        while x.code_of(call.callee) == x.ATTRIBUTE and type(call.callee[1]) is int:
            call, links = self.file.calls[call.callee[1]], links + 1
        return (line * 100 + min(links, 99)) * 100  # Room for each of its arguments.

    def origin(self, expr: Expr, scope: Scope) -> Origin:
        return origin_of(expr, scope, self.evaluator)

    def names(self, expr: Expr, scope: Scope) -> list[str]:
        """The library names of a value, such as `flask.Flask()`, and of an instance's ancestors."""
        result = []
        for value in self.evaluator.evaluate(expr, scope):
            if isinstance(value, v.Instance):
                result += [f"{name}()" for name in self.ancestors(value.of)]
            else:
                name = _library_name(v.function_in(value) or value)
                if name:
                    result.append(name)
        return result

    def ancestors(self, cls: Scope) -> list[str]:
        """The library names of a class and those that it inherits from."""
        lineage = self.evaluator.classes.lineage(cls)
        kinds = (each.of if isinstance(each, v.Instance) else each for each in lineage)
        return list(filter(None, map(_library_name, kinds)))

    def base_ids(self, cls: Scope) -> list[str]:
        lineage = self.evaluator.classes.lineage(cls)[1:]
        return [id_of(each.of) for each in lineage if isinstance(each, v.Instance)]

    def definition(self, expr: Expr, scope: Scope) -> Scope | None:
        """The function or class in this repository that an expression is, or is an instance of."""
        for value in self.evaluator.evaluate(expr, scope):
            target = value.of if isinstance(value, v.Instance) else (v.function_in(value) or value)
            if (
                isinstance(target, Scope)
                and target.kind in ("function", "class")
                and target.file.path
            ):
                self.evaluator.program.enter(target)
                return target
        return None

    def label(self, expr: Expr, scope: Scope) -> tuple[str, str]:
        """A handler's name and node id. The result of a call is named after the callee."""
        while type(expr) is int or x.code_of(expr) in (x.FIRST, x.KEYWORD, x.INSTANCE):
            if type(expr) is int:
                expr = scope.file.calls[expr].callee
            else:
                expr = expr[2 if expr[0] == x.KEYWORD else 1]
        target = self.definition(expr, scope)
        written = x.last_name(expr).lstrip("$")
        if target is None or not target.id:
            return written, ""
        is_default_export = target.name in ("default", "exports")
        return (written if is_default_export else target.name), id_of(target)

    def items(self, expr: Expr, scope: Scope, depth: int = 0) -> list[Origin]:
        """The items of a list literal, flattened. Any other expression is the only item."""
        origin = self.origin(expr, scope)
        code = x.code_of(origin.expr)
        if code not in (x.LIST, x.TUPLE) or depth > 4:
            return [Origin(expr, scope)]
        listed = origin.expr[2 if code == x.LIST else 1 :]
        return [each for item in listed for each in self.items(item, origin.scope, depth + 1)]

    def string(self, expr: Expr, scope: Scope) -> str | None:
        """The value of a string literal, or of a constant that holds one."""
        origin = self.origin(expr, scope)
        if x.code_of(origin.expr) == x.TEXT:
            return str(origin.expr[1])
        if origin.name and x.last_name(origin.expr).lower() in ("str", "string", "final"):
            return self._annotated_constant(origin)
        return None

    def constant(self, dotted: str, scope: Scope) -> str | None:
        """The value of the string constant with this dotted name."""
        *owners, name = dotted.split(".")
        if self.file.dialect.facts == "java":
            name = f"${name}"
        return self.string(x.attribute(*owners, name), scope)

    def strings(self, expr: Expr, scope: Scope) -> list[str]:
        values = (self.string(each.expr, each.scope) for each in self.items(expr, scope))
        return [each for each in values if each is not None]

    def paths(self, call: Call, position: int | None, *keywords: str) -> list[str]:
        """An argument's strings, with `UNKNOWN` for each computed part. Empty if it is absent."""
        index = argument_index(call, position, *keywords)
        scope = self.file.scopes[call.scope]
        if index is None:
            return []
        if call.arguments[index] is not None and (
            values := self.strings(call.arguments[index], scope)
        ):
            return values
        return [self.string_from_syntax(self.argument_node(call, index), scope)]

    def argument_node(self, call: Call, position: int) -> "Node | None":
        name = x.last_name(call.callee).encode()
        lists = [
            nodes
            for before, nodes in self._argument_lists.get(call.line, ())
            if before.endswith(name) and len(nodes) == len(call.arguments)
        ]
        return lists[0][position] if len(lists) == 1 else None

    def string_from_syntax(self, node: "Node | None", scope: Scope, depth: int = 0) -> str:
        """The value of a string that may be built from literals and constants."""
        if node is None or depth > 20:
            return UNKNOWN
        text, inner = written(node), node.named_children
        if node.type in ("keyword_argument", "element_value_pair"):
            inner = inner[-1:]
        elif node.type in _INTERPOLATIONS:
            inner = inner[:1]
        elif node.type in ("string", "template_string") and inner:
            inner = [each for each in inner if each.type not in ("string_start", "string_end")]
        elif node.type.startswith(("string_", "escape_")) or "string_literal" in node.type:
            return text.strip('"`')
        elif _DOTTED.fullmatch(text):
            value = self.constant(text, scope)
            return UNKNOWN if value is None else value
        elif node.type != "concatenated_string" and field(node, "operator") != "+":
            return UNKNOWN
        return "".join(self.string_from_syntax(each, scope, depth + 1) for each in inner)

    def node_of(self, scope: Scope) -> "Node":
        return self.root.descendant_for_byte_range(*scope.span[2:]) or self.root

    def decorators(self, subject: Scope) -> list[Call]:
        return self._decorators.get(subject, [])

    @cached_property
    def _decorators(self) -> dict[Scope, list[Call]]:
        by_subject: dict[Scope, list[Call]] = {}
        for call in sorted((c for c in self.file.calls if c.subject), key=lambda c: c.line):
            by_subject.setdefault(self.file.scopes[call.subject], []).append(call)
        return by_subject

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        numbers: dict[str, list[int]] = {}
        for number, call in enumerate(self.file.calls):
            callee = call.callee
            if callee.__class__ is not str:
                is_member = callee.__class__ is list and callee[0] == x.ATTRIBUTE
                callee = callee[2] if is_member else x.last_name(callee)
            numbers.setdefault(callee, []).append(number)
        return numbers

    @cached_property
    def _argument_lists(self) -> dict[int, list[tuple[bytes, list["Node"]]]]:
        """The argument lists on each line, each as the text before it and its arguments."""
        by_line: dict[int, list[tuple[bytes, list[Node]]]] = {}
        for node in descendants(self.root, *_ARGUMENTS):
            before = self.content[max(0, node.start_byte - 80) : node.start_byte]
            arguments = [each for each in node.named_children if not each.is_extra]
            by_line.setdefault(line_of(node), []).append((before, arguments))
        return by_line

    def _annotated_constant(self, constant: Origin) -> str | None:
        """Read a constant's value from the source, as facts keep only its declared type."""
        scope = constant.scope
        name = re.escape(constant.name.lstrip("$"))
        if scope.kind not in ("module", "class"):
            return None
        lines = self.layout.text(scope.file.path).split("\n")[scope.span[0] - 1 : scope.span[1]]
        pattern = rf"""(?<![\w.]){name} *(?::[^=\n]+)?= *(["'])([^"'\n]*)\1 *(?:;|#|\r?$)"""
        values = {match[2] for line in lines if (match := re.search(pattern, line))}
        return values.pop() if len(values) == 1 else None


def id_of(scope: Scope) -> str:
    return with_path(scope.file.path, scope.id)


def call_of(origin: Origin) -> Call:
    call: Call = origin.scope.file.calls[origin.expr]
    return call


def receiver(call: Call) -> Expr:
    return call.callee[1] if x.code_of(call.callee) == x.ATTRIBUTE else None


def argument_index(call: Call, position: int | None, *keywords: str) -> int | None:
    """The index of the argument that is passed at this position or under one of the keywords."""
    for index, given in enumerate(call.arguments):
        if x.code_of(given) == x.KEYWORD:
            if given[1] in keywords:
                return index
        elif index == position:
            return index
    return None


def argument(call: Call, position: int | None, *keywords: str) -> Expr:
    index = argument_index(call, position, *keywords)
    given = None if index is None else call.arguments[index]
    return given[2] if given and x.code_of(given) == x.KEYWORD else given


def is_from(names: list[str], package: str, *last_names: str) -> bool:
    """Whether one of the library names is in the package and ends with one of `last_names`."""
    return any(
        name.startswith((f"{package}.", f"{package}/")) and name.rpartition(".")[2] in last_names
        for name in names
    )


def written(node: "Node | None") -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field(node: "Node", name: str) -> str:
    return written(node.child_by_field_name(name))


def line_of(node: "Node") -> int:
    return node.start_point[0] + 1


def descendants(node: "Node", *types: str) -> Iterator["Node"]:
    """The nodes of these types at or below a node, in source order."""
    pending = [node]
    while pending:
        current = pending.pop()
        if current.type in types:
            yield current
        pending += reversed(current.named_children)


def _library_name(value: object) -> str:
    if isinstance(value, v.External):
        return value.name
    if isinstance(value, Scope) and value.id and (home := _FRAMEWORK_SOURCE.match(value.file.path)):
        module = value.file.path[home.start(1) :].removesuffix(".py").replace("/", ".")
        return f"{module}.{value.id}"
    return ""
