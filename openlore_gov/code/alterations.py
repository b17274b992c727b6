"""How the tokens of each function differ between two versions of a file."""

import difflib
import re
from typing import Literal

from msgspec import Struct
from tree_sitter import Node

from openlore_gov.code import languages
from openlore_gov.code.extraction import extract, syntax
from openlore_gov.code.source import SourceFile

Kind = Literal["signature", "logic", "config"]

_VALUE = re.compile(r"string|number|integer|float|decimal|(?:int|real|char(?:acter)?|rune)_literal")
_CONDITION = re.compile(
    r"comparison|binary|boolean|equality|conditional|ternary|subscript|index|case"
)
_LAYOUT = frozenset((b",", b";"))
_BLOCKS = ("block", "compound_statement", "control_structure_body")
_MAX_COMPARED = 2000  # Tokens. Aligning more takes seconds, so then they all count as changed.


class Alteration(Struct, frozen=True):
    symbol: str  # Named as in the graph. Empty for the top level of the file.
    is_function: bool
    line: int
    kind: Kind
    lines: int  # How many changed.
    what: str  # The change, in words.
    is_removed: bool = False


class _Token(Struct, frozen=True):
    text: bytes
    line: int
    is_value: bool  # A string or a number that is not part of a condition or a calculation.


class _Unit(Struct):
    """A function, a class or the top level, without the definitions inside it."""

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
    alterations = [
        Alteration(name, True, unit.line, "signature", 0, "it was removed", is_removed=True)
        for name, unit in before.items()
        if name not in after and unit.is_function
    ]
    for name, unit in after.items():
        if name not in before and (unit.is_function or unit.tokens):
            lines = len({token.line for token in unit.tokens})
            alterations.append(
                Alteration(name, unit.is_function, unit.line, "logic", lines, "it is new")
            )
        elif name in before and before[name].texts != unit.texts:
            alterations.append(
                Alteration(name, unit.is_function, unit.line, *_classify(before[name], unit))
            )
    return alterations


def _classify(old: _Unit, new: _Unit) -> tuple[Kind, int, str]:
    removed, added = _differing(old.tokens, new.tokens)
    lines = max(len({token.line for token in tokens}) for tokens in (removed, added))
    if shape_of(old.signature) != shape_of(new.signature):
        return "signature", lines, "its signature changed"
    differing = [token for token in removed + added if token.text not in (b"(", b")")]
    if differing and all(token.is_value for token in differing):
        return "config", lines, "only values changed"
    return "logic", lines, "its logic changed"


def _differing(old: list[_Token], new: list[_Token]) -> tuple[list[_Token], list[_Token]]:
    """The tokens that were removed, and those that were added."""
    start = _common_prefix(old, new)
    old, new = old[start:], new[start:]
    end = _common_prefix(old[::-1], new[::-1])
    old, new = old[: len(old) - end], new[: len(new) - end]
    if max(len(old), len(new)) > _MAX_COMPARED:
        return old, new
    matcher = difflib.SequenceMatcher(
        a=[token.text for token in old], b=[token.text for token in new], autojunk=False
    )
    removed, added = [], []
    for step, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if step != "equal":
            removed += old[old_start:old_end]
            added += new[new_start:new_end]
    return removed, added


def _common_prefix(old: list[_Token], new: list[_Token]) -> int:
    for position, (before, after) in enumerate(zip(old, new, strict=False)):
        if before.text != after.text:
            return position
    return min(len(old), len(new))


def shape_of(signature: str) -> str:
    """A signature without the characters that a formatter may add or remove."""
    return re.sub(r"""[\s,'"()]""", "", signature)


def _units(path: str, file: SourceFile | None) -> dict[str, _Unit]:
    """A file's tokens, by symbol. A decorator belongs to the definition that it decorates."""
    dialect = languages.graph_dialect_of(path)
    if not (file and file.content and dialect):
        return {}
    source, root = syntax(dialect, file.content)
    has_indented_blocks = languages.load_conventions(dialect).indented_blocks
    scopes = [scope for scope in extract(dialect, file.content, skips=False)[1].scopes if scope.id]
    by_start = {scope.span[2]: scope for scope in scopes}
    units = {
        scope.id: _Unit(scope.kind == "function", scope.span[0], scope.signature, [])
        for scope in scopes
    }
    units[""] = _Unit(False, 1, "", [])
    waiting = [(root, "", False)]
    while waiting:
        node, owner, in_condition = waiting.pop()
        if node.is_extra or _is_docstring(node):
            continue
        definition = node.child_by_field_name("definition") or node
        scope = by_start.get(definition.start_byte)
        if scope and scope.span[3] >= definition.end_byte:
            owner, in_condition = scope.id, False
        tokens, line = units[owner].tokens, node.start_point[0]
        is_value = bool(node.is_named and _VALUE.search(node.type) and not _interpolates(node))
        if node.child_count and not is_value:
            in_condition = in_condition or bool(_CONDITION.search(node.type))
            # Braces around a single statement are optional, so they do not count.
            has_one_statement = node.type in _BLOCKS and _count_statements(node) == 1
            children = node.named_children if has_one_statement else node.children
            waiting += ((child, owner, in_condition) for child in reversed(children))
            if node.type == "block" and has_indented_blocks:  # Its size stands for its braces.
                tokens.append(_Token(b"%d" % _count_statements(node), line, False))
        elif (text := source[node.start_byte : node.end_byte]) not in _LAYOUT:
            tokens.append(_Token(text.replace(b"'", b'"'), line, is_value and not in_condition))
    return units


def _count_statements(block: Node) -> int:
    return sum(
        not (child.type.endswith("definition") or child.is_extra or _is_docstring(child))
        for child in block.named_children
    )


def _interpolates(node: Node) -> bool:
    return any(
        "interpol" in child.type or "substitution" in child.type for child in node.named_children
    )


def _is_docstring(node: Node) -> bool:
    expression = node.children[0] if node.type == "expression_statement" else node
    if expression.type != "string":
        return False
    return node.parent is not None and node.parent.type in ("block", "module")
