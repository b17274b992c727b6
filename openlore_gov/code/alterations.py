"""How the tokens of each function differ between two versions of a file."""

import difflib
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Literal

from msgspec import Struct
from tree_sitter import Node

from openlore_gov.code import languages
from openlore_gov.code.extraction import extract, syntax
from openlore_gov.code.source import SourceFile

Kind = Literal["signature", "logic", "config"]

_VALUE = re.compile(r"string|number|integer|float|decimal|(?:int|real|char(?:acter)?|rune)_literal")
_TEST = re.compile(r"comparison|binary|boolean|equality|conditional|ternary|subscript|index|case")
_LAYOUT = frozenset((b",", b";"))
_BLOCKS = ("block", "compound_statement", "control_structure_body")
_MAX_COMPARED = 2000  # Tokens. Aligning more takes seconds, so all between the changes counts.


class Alteration(Struct, frozen=True):
    symbol: str  # As in the graph.
    is_function: bool
    line: int
    kind: Kind
    lines: int
    what: str
    is_removed: bool = False


class _Token(Struct, frozen=True):
    text: bytes
    line: int
    is_value: bool  # A string or a number that no condition or calculation holds.


class _Unit(Struct):
    is_function: bool
    line: int
    signature: str
    tokens: list[_Token]

    @property
    def texts(self) -> list[bytes]:
        return [token.text for token in self.tokens]


def words(lines: list[str]) -> list[str]:
    return re.findall(r"\w+", "\n".join(lines))


def between(path: str, old: SourceFile | None, new: SourceFile | None) -> list[Alteration]:
    before, after = _units(path, old), _units(path, new)
    found = [
        Alteration(name, True, unit.line, "signature", 0, "it was removed", is_removed=True)
        for name, unit in before.items()
        if name not in after and unit.is_function
    ]
    for name, unit in after.items():
        if name not in before and (unit.is_function or unit.tokens):
            lines = len({token.line for token in unit.tokens})
            found.append(Alteration(name, unit.is_function, unit.line, "logic", lines, "it is new"))
        elif name in before and before[name].texts != unit.texts:
            found.append(Alteration(name, unit.is_function, unit.line, *_how(before[name], unit)))
    return found


def _how(old: _Unit, new: _Unit) -> tuple[Kind, int, str]:
    went, came = _differing(old.tokens, new.tokens)
    lines = max(len({token.line for token in each}) for each in (went, came))
    if shape_of(old.signature) != shape_of(new.signature):
        return "signature", lines, "its signature changed"
    differing = [token for token in went + came if token.text not in (b"(", b")")]
    if differing and all(token.is_value for token in differing):
        return "config", lines, "only values changed"
    return "logic", lines, "its logic changed"


def _differing(old: list[_Token], new: list[_Token]) -> tuple[list[_Token], list[_Token]]:
    for _ in range(2):  # From each end, drop what is the same.
        same = sum(
            1 for _ in takewhile(lambda x: x[0].text == x[1].text, zip(old, new, strict=False))
        )
        old, new = old[same:][::-1], new[same:][::-1]
    if max(len(old), len(new)) > _MAX_COMPARED:
        return old, new
    matcher = difflib.SequenceMatcher(None, [x.text for x in old], [x.text for x in new], False)
    steps = [step for step in matcher.get_opcodes() if step[0] != "equal"]
    return [x for y in steps for x in old[y[1] : y[2]]], [
        x for y in steps for x in new[y[3] : y[4]]
    ]


def shape_of(signature: str) -> str:
    """What a formatter leaves of a signature."""
    return re.sub(r"""[\s,'"()]""", "", signature)


def _units(path: str, file: SourceFile | None) -> dict[str, _Unit]:
    """Each node's own tokens. Decorators count with what they stand on."""
    dialect = languages.graph_dialect_of(path)
    if not (file and file.content and dialect):
        return {}
    source, root = syntax(dialect, file.content)
    scopes = extract(dialect, file.content, skips=False)[1].scopes
    starting = {scope.span[2]: scope for scope in scopes if scope.id}
    units = {x.id: _Unit(x.kind == "function", x.span[0], x.signature, []) for x in scopes if x.id}
    units[""] = _Unit(False, 1, "", [])
    waiting = [(root, "", False)]
    while waiting:
        node, owner, is_tested = waiting.pop()
        inner = node.child_by_field_name("definition") or node
        if (scope := starting.get(inner.start_byte)) and scope.span[3] >= inner.end_byte:
            owner, is_tested = scope.id, False
        is_value = bool(node.is_named and _VALUE.search(node.type) and not _interpolates(node))
        if node.is_extra or _is_docstring(node):
            continue
        if node.child_count and not is_value:
            is_tested = is_tested or bool(_TEST.search(node.type))
            is_braced = node.type in _BLOCKS and len([*_statements(node)]) == 1
            inside = node.named_children if is_braced else node.children
            waiting += ((each, owner, is_tested) for each in reversed(inside))
            if node.type == "block" and languages.load_conventions(dialect).indented_blocks:
                size = len([*_statements(node)])
                units[owner].tokens.append(_Token(b"%d" % size, node.start_point[0], False))
        elif (text := source[node.start_byte : node.end_byte]) not in _LAYOUT:
            token = _Token(
                text.replace(b"'", b'"'), node.start_point[0], is_value and not is_tested
            )
            units[owner].tokens.append(token)
    return units


def _statements(block: Node) -> Iterator[Node]:
    own = (each for each in block.named_children if not each.type.endswith("definition"))
    return (each for each in own if not (each.is_extra or _is_docstring(each)))


def _interpolates(node: Node) -> bool:
    return any("interpol" in x.type or "substitution" in x.type for x in node.named_children)


def _is_docstring(node: Node) -> bool:
    only = node.children[0] if node.type == "expression_statement" else node
    holder = node.parent if only.type == "string" else None
    return holder is not None and holder.type in ("block", "module")
