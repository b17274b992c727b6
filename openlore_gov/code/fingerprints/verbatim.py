"""Reads a node of any grammar so that comments and layout drop out and nothing else does."""

import functools
import re
from collections.abc import Iterator, Mapping

from tree_sitter import Node

from openlore_gov.code.fingerprints import literals
from openlore_gov.code.fingerprints.syntax import Group, Part, Rule, text

_COMMENT = re.compile(r"(?:\w+_)?comment|Comment|marginalia|haddock|pod")
# A SQL keyword, and the marks with which KDL disables what follows them.
_NOT_COMMENTS = ("keyword_comment", "node_comment", "node_field_comment", "node_children_comment")
_DIRECTIVE = re.compile(
    r"""
      \#!/ | \#!\ / | \#cloud-config | \#SBATCH | \#PBS | \#requires\ - | \#\s*(?:syntax|escape)\s*=
    | /\*M?[+!] | --\+ | --\s*(?:\+goose|\+migrate|migrate:|name:|changeset|rollback\ |liquibase)
    | <!--\s*(?:\[if|<!\[endif|\#\w) | !\$ | !\w+\$ | \{\$ | \(\*\$ | \{-\# | \#\[
    | //>\ using | //\s*@dart\s*= | ;.*-\*-.*lexical-binding
    """,
    re.VERBOSE | re.IGNORECASE,
)
_TEXT = re.compile(
    r"(?:^|_)(?:string|str|heredoc|nowdoc|regex|regexp|sigil|quoted|charlist|text|raw)(?:_|$)"
)
_NOT_TEXT = ("concatenated_string", "json_string_array")
_QUOTES = ('"', "'", "`")
_BLANK = " \t\n\r\f"


class Rules(Mapping[str, Rule]):
    """The given rules, and one for every other type of node."""

    def __init__(self, rules: Mapping[str, Rule], default: Rule) -> None:
        self._rules = rules
        self._default = default

    def __getitem__(self, kind: str) -> Rule:
        return self._rules.get(kind, self._default)

    def __iter__(self) -> Iterator[str]:
        return iter(self._rules)

    def __len__(self) -> int:
        return len(self._rules)


@functools.cache
def _is_comment_type(kind: str) -> bool:
    return bool(_COMMENT.fullmatch(kind)) and kind not in _NOT_COMMENTS


@functools.cache
def _is_text_type(kind: str) -> bool:
    return bool(_TEXT.search(kind)) and kind not in _NOT_TEXT


def is_remark(node: Node) -> bool:
    """Whether this is a comment that no tool acts on."""
    return node.is_named and _is_comment_type(node.type) and not _DIRECTIVE.match(text(node))


def exact(node: Node) -> Part:
    """A node with all the text between its children, which may be the content of a string."""
    # Some grammars find comments inside strings.
    holes = [
        child for child in node.children if child.is_named and not _is_comment_type(child.type)
    ]
    return literals.string(literals.around(node, holes), node.type)


def loose(node: Node, *, spaced: bool = False, without: tuple[str, ...] = ()) -> Part:
    """A node without its layout. With `spaced`, the presence of space between children counts."""
    if not node.child_count:
        return Group(node.type, [text(node)])
    if _is_text_type(node.type):
        return exact(node)
    pieces = list(literals.around(node, node.children))
    first = pieces[0] or pieces[1]
    if (first if isinstance(first, str) else first.type).endswith(_QUOTES):
        return exact(node)
    parts: list[Part] = []
    blank = ""  # The white space since the last part, where it counts.
    for piece in pieces:
        if isinstance(piece, str):
            # Text that no child covers is a token that the grammar hides.
            token, blank_counts = _hidden(piece), spaced
        elif is_remark(piece) or piece.type in without:
            continue
        elif piece.is_named:
            if blank and parts:
                parts.append(blank)
            parts.append(piece)
            blank = ""
            continue
        else:
            token, blank_counts = text(piece), True
        if token.strip(_BLANK):
            if blank and parts:
                parts.append(blank)
            parts.append(token)
            blank = ""
        elif token and blank_counts:
            blank = "\n" if "\n" in blank + token else " "
    return Group(node.type, parts)


def _hidden(gap: str) -> str:
    # A backslash at the end of a line is layout, unless it joins two halves of a word.
    joined = gap.replace("\\\n", "")
    if joined and not joined.strip(_BLANK):
        return joined
    return gap.strip(_BLANK) if gap.strip(_BLANK) in (";", ",") else gap
