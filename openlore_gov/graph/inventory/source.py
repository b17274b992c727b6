"""One source file, as detectors ask about it. Its text is read and parsed only on demand."""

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

# A framework's own repository has it as source, and not as something from outside.
_AT_HOME = re.compile(r"(?:src/|lib/)?(flask|fastapi|django|sqlalchemy|sqlmodel)/")
_DOTTED = re.compile(r"[A-Za-z_$][\w$]*(?:\.[\w$]+)*")
_ARGUMENTS = ("arguments", "argument_list", "annotation_argument_list")
_SPLICES = ("interpolation", "template_substitution")


class Source:
    def __init__(self, file: File, evaluator: Evaluator) -> None:
        self.file, self.path, self.module = file, file.path, file.scopes[0]
        self.evaluator, self.layout = evaluator, evaluator.program.layout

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
        """Those with one of these last names, in the order in which they run."""
        file = self.file
        numbers = [n for name in self._by_name.keys() & names for n in self._by_name[name]]
        numbers.sort(key=self.position)
        return [Origin(n, file.scopes[file.calls[n].scope]) for n in numbers]

    def position(self, number: int) -> int:
        """Later for a call that runs later: by its line, then by its place in a chain."""
        call, links = self.file.calls[number], 0
        line = call.line
        while x.code_of(call.callee) == x.ATTRIBUTE and type(call.callee[1]) is int:
            call, links = self.file.calls[call.callee[1]], links + 1
        return (line * 100 + min(links, 99)) * 100  # Room for each of its arguments.

    def origin(self, expr: Expr, scope: Scope) -> Origin:
        return origin_of(expr, scope, self.evaluator)

    def names(self, expr: Expr, scope: Scope) -> list[str]:
        """What a library calls it: `flask.Flask()`. An instance goes by its ancestors too."""
        found = []
        for value in self.evaluator.evaluate(expr, scope):
            if isinstance(value, v.Instance):
                found += [f"{name}()" for name in self.ancestors(value.of)]
            else:
                found += filter(None, [_library_name(v.function_in(value) or value)])
        return found

    def ancestors(self, cls: Scope) -> list[str]:
        """The library names of a class and those that it inherits from."""
        line = self.evaluator.classes.lineage(cls)
        kinds = (each.of if isinstance(each, v.Instance) else each for each in line)
        return list(filter(None, map(_library_name, kinds)))

    def base_ids(self, cls: Scope) -> list[str]:
        line = self.evaluator.classes.lineage(cls)[1:]
        return [id_of(each.of) for each in line if isinstance(each, v.Instance)]

    def definition(self, expr: Expr, scope: Scope) -> Scope | None:
        """The function or class in this repository that it stands for, or is an instance of."""
        for value in self.evaluator.evaluate(expr, scope):
            found = value.of if isinstance(value, v.Instance) else v.function_in(value) or value
            if isinstance(found, Scope) and found.kind in ("function", "class") and found.file.path:
                self.evaluator.program.enter(found)
                return found
        return None

    def label(self, expr: Expr, scope: Scope) -> tuple[str, str]:
        """A handler's name and node id. What a call makes is known by what is called."""
        while type(expr) is int or x.code_of(expr) in (x.FIRST, x.KEYWORD, x.INSTANCE):
            if type(expr) is int:
                expr = scope.file.calls[expr].callee
            else:
                expr = expr[2 if expr[0] == x.KEYWORD else 1]
        found, written = self.definition(expr, scope), x.last_name(expr).lstrip("$")
        if found is None or not found.id:
            return written, ""
        return written if found.name in ("default", "exports") else found.name, id_of(found)

    def items(self, expr: Expr, scope: Scope, depth: int = 0) -> list[Origin]:
        """The items of a list, as they are written, or else the thing itself."""
        found = self.origin(expr, scope)
        code = x.code_of(found.expr)
        if code not in (x.LIST, x.TUPLE) or depth > 4:
            return [Origin(expr, scope)]
        listed = found.expr[2 if code == x.LIST else 1 :]
        return [each for item in listed for each in self.items(item, found.scope, depth + 1)]

    def string(self, expr: Expr, scope: Scope) -> str | None:
        """A literal, or a constant that is one."""
        found = self.origin(expr, scope)
        if x.code_of(found.expr) == x.TEXT:
            return str(found.expr[1])
        if found.name and x.last_name(found.expr).lower() in ("str", "string", "final"):
            return self._declared(found)
        return None

    def constant(self, dotted: str, scope: Scope) -> str | None:
        """The same for a name as it is written."""
        *owners, name = dotted.split(".")
        last = "$" * (self.file.dialect.facts == "java") + name
        return self.string(x.attribute(*owners, last) if owners else last, scope)

    def strings(self, expr: Expr, scope: Scope) -> list[str]:
        found = (self.string(each.expr, each.scope) for each in self.items(expr, scope))
        return [each for each in found if each is not None]

    def paths(self, call: Call, position: int | None, *keywords: str) -> list[str]:
        """What an argument spells, with a mark for each unknown part. Empty if it is not given."""
        at, scope = place_of(call, position, *keywords), self.file.scopes[call.scope]
        if at is None:
            return []
        if call.arguments[at] is not None and (found := self.strings(call.arguments[at], scope)):
            return found
        return [self.spelled(self.argument_node(call, at), scope)]

    def argument_node(self, call: Call, position: int) -> "Node | None":
        name = x.last_name(call.callee).encode()
        lists = [
            nodes
            for before, nodes in self._argument_lists.get(call.line, ())
            if before.endswith(name) and len(nodes) == len(call.arguments)
        ]
        return lists[0][position] if len(lists) == 1 else None

    def spelled(self, node: "Node | None", scope: Scope, depth: int = 0) -> str:
        """A string that may be put together from literals and constants."""
        if node is None or depth > 20:
            return UNKNOWN
        text, inner = written(node), node.named_children
        if node.type in ("keyword_argument", "element_value_pair"):
            inner = inner[-1:]
        elif node.type in _SPLICES:
            inner = inner[:1]
        elif node.type in ("string", "template_string") and inner:
            inner = [each for each in inner if each.type not in ("string_start", "string_end")]
        elif node.type.startswith(("string_", "escape_")) or "string_literal" in node.type:
            return text.strip('"`')
        elif _DOTTED.fullmatch(text):
            found = self.constant(text, scope)
            return UNKNOWN if found is None else found
        elif node.type != "concatenated_string" and field(node, "operator") != "+":
            return UNKNOWN
        return "".join(self.spelled(each, scope, depth + 1) for each in inner)

    def node_of(self, scope: Scope) -> "Node":
        return self.root.descendant_for_byte_range(*scope.span[2:]) or self.root

    def decorators(self, subject: Scope) -> list[Call]:
        return self._decorators.get(subject, [])

    @cached_property
    def _decorators(self) -> dict[Scope, list[Call]]:
        found: dict[Scope, list[Call]] = {}
        for call in sorted((c for c in self.file.calls if c.subject), key=lambda c: c.line):
            found.setdefault(self.file.scopes[call.subject], []).append(call)
        return found

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for number, call in enumerate(self.file.calls):
            callee = call.callee
            if callee.__class__ is not str:
                is_member = callee.__class__ is list and callee[0] == x.ATTRIBUTE
                callee = callee[2] if is_member else x.last_name(callee)
            found.setdefault(callee, []).append(number)
        return found

    @cached_property
    def _argument_lists(self) -> dict[int, list[tuple[bytes, list["Node"]]]]:
        """By line: the text before each, and its arguments."""
        found: dict[int, list[tuple[bytes, list[Node]]]] = {}
        for node in descendants(self.root, *_ARGUMENTS):
            before = self.content[max(0, node.start_byte - 80) : node.start_byte]
            given = [each for each in node.named_children if not each.is_extra]
            found.setdefault(line_of(node), []).append((before, given))
        return found

    def _declared(self, constant: Origin) -> str | None:
        """Facts keep only the type of a variable that declares one."""
        scope, name = constant.scope, re.escape(constant.name.lstrip("$"))
        if scope.kind not in ("module", "class"):
            return None
        lines = self.layout.text(scope.file.path).split("\n")[scope.span[0] - 1 : scope.span[1]]
        pattern = rf"""(?<![\w.]){name} *(?::[^=\n]+)?= *(["'])([^"'\n]*)\1 *(?:;|#|\r?$)"""
        found = {match[2] for line in lines if (match := re.search(pattern, line))}
        return found.pop() if len(found) == 1 else None


def id_of(scope: Scope) -> str:
    return with_path(scope.file.path, scope.id)


def call_of(origin: Origin) -> Call:
    call: Call = origin.scope.file.calls[origin.expr]
    return call


def receiver(call: Call) -> Expr:
    return call.callee[1] if x.code_of(call.callee) == x.ATTRIBUTE else None


def place_of(call: Call, position: int | None, *keywords: str) -> int | None:
    for at, each in enumerate(call.arguments):
        if each[1] in keywords if x.code_of(each) == x.KEYWORD else at == position:
            return at
    return None


def argument(call: Call, position: int | None, *keywords: str) -> Expr:
    at = place_of(call, position, *keywords)
    given = None if at is None else call.arguments[at]
    return given[2] if given and x.code_of(given) == x.KEYWORD else given


def is_from(names: list[str], package: str, *lasts: str) -> bool:
    """Whether one of these library names is in the package, and ends with one of those."""
    return any(
        name.startswith((f"{package}.", f"{package}/")) and name.rpartition(".")[2] in lasts
        for name in names
    )


def written(node: "Node | None") -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field(node: "Node", name: str) -> str:
    return written(node.child_by_field_name(name))


def line_of(node: "Node") -> int:
    return node.start_point[0] + 1


def descendants(node: "Node", *types: str) -> Iterator["Node"]:
    """In source order."""
    waiting = [node]
    while waiting:
        if (each := waiting.pop()).type in types:
            yield each
        waiting += reversed(each.named_children)


def _library_name(value: object) -> str:
    if isinstance(value, v.External):
        return value.name
    if isinstance(value, Scope) and value.id and (home := _AT_HOME.match(value.file.path)):
        module = value.file.path[home.start(1) :].removesuffix(".py").replace("/", ".")
        return f"{module}.{value.id}"
    return ""
