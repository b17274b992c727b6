"""The values of Ruby's strings, heredocs and regular expressions, however they are spelled."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from openlore_gov.code.fingerprints import literals
from openlore_gov.code.fingerprints.syntax import Group, Part, children, text

_ESCAPE = re.compile(r"\\(?:([0-7]{1,3})|x([0-9a-fA-F]{1,2})|(.))", re.DOTALL)
_HOLE = "\ud801"  # Stands for an interpolation. No source decodes to it.


def with_heredocs(node: Node) -> list[Node]:
    """A statement with the heredoc bodies that its last line opens, which lie outside its node."""
    is_open = b"<<" in (node.text or b"").rpartition(b"\n")[2]
    return [node, *_bodies_below(node, node.end_point[0])] if is_open else [node]


def _root(node: Node) -> Node:
    while node.parent:
        node = node.parent
    return node


def _bodies_below(node: Node, row: int) -> Iterator[Node]:
    """The heredoc bodies that follow one another from the next row on."""
    root = _root(node)
    while True:
        body = root.descendant_for_point_range((row + 1, 0), (row + 1, 1))
        while body and body.type != "heredoc_body":
            body = body.parent
        if not body or body.start_byte < node.end_byte or body.end_point[0] <= row:
            return
        yield body
        row = body.end_point[0]


def heredoc(node: Node) -> Part:
    """A heredoc as a string at its opening marker, as its body's place depends on the layout."""
    opening = text(node)
    label = opening.lstrip("<~-").strip("'\"`")
    for row in range(node.end_point[0], _root(node).end_point[0]):
        bodies = _bodies_below(node, row)
        if matching := [body for body in bodies if text(body.children[-1]).strip() == label]:
            return [_heredoc_text(opening, body) for body in matching]
    return opening


def _heredoc_text(opening: str, body: Node) -> Part:
    holes = _holes(body)
    whole = "".join(
        part if isinstance(part, str) else _HOLE for part in literals.around(body, holes)
    )
    lines = whole.split("\n")[1:-1]
    if opening.startswith("<<~"):
        indents = [len(line) - len(rest) for line in lines if (rest := line.lstrip(" \t"))]
        width = min(indents, default=0)
        lines = [line[width:] for line in lines]
    texts = "".join(line + "\n" for line in lines).split(_HOLE)
    pieces: list[Part] = []
    for index, piece in enumerate(texts):
        pieces += [piece if opening.endswith("'") else unescape(piece), *holes[index : index + 1]]
    return literals.string(pieces, "subshell" if opening.endswith("`") else "string")


def _holes(node: Node) -> list[Node]:
    return [child for child in node.children if child.type == "interpolation"]


def unescape(body: str) -> str:
    def respell(match: re.Match[str]) -> str:
        if match[3] is None:  # Closed off, so that a digit in the next literal cannot extend it.
            return f"\\<{int(match[1], 8) if match[1] else int(match[2], 16)}>"
        return match[0] if match[3] in "\\\nabcefnrstuvCM" else match[3]

    return literals.unescape(_ESCAPE.sub(respell, body))


def pieces_of(node: Node, quoted: Node | None = None) -> Iterator[Part]:
    """The decoded text and the interpolations of a literal, or of a word in `quoted`."""
    first, *_, last = (quoted or node).children
    opening, closing = text(first), text(last)
    is_raw = opening.startswith(("'", ":'", "%q", "%s", "%w", "%i"))
    escapable = "\\" + opening[-1] + closing + (" \t\n" if quoted else "")
    trim = (0, 0) if quoted else (len(opening), len(closing))
    for piece in literals.around(node, _holes(node), *trim):
        if not isinstance(piece, str):
            yield piece
        elif is_raw:
            yield re.sub(r"(?s)\\(.)", lambda m: m[1] if m[1] in escapable else m[0], piece)
        else:
            yield unescape(piece)


def quoted_string(node: Node) -> Part:
    strings = children(node) if node.type == "chained_string" else [node]
    return literals.string(piece for string in strings for piece in pieces_of(string))


def word_array(node: Node) -> Part:
    kind = "string" if node.type == "string_array" else "symbol"
    words = [literals.string(pieces_of(word, node), kind) for word in children(node)]
    return Group("array", ["[", *words, "]"])


def regex(node: Node) -> Part:
    opening = text(node.children[0])
    closing = text(node.children[-1])
    flags = "".join(sorted(closing[1:]))
    # Formatters indent an extended pattern, where one space means as much as many.
    is_extended = "x" in flags and not re.search(r"\(\?\w*-\w*x", text(node))

    def respell(match: re.Match[str]) -> str:
        if match[0][0] == "\n":
            return "\n " if is_extended else match[0]
        return "/" if match[0] == "\\/" else match[0]

    pieces = [
        re.sub(r"\\.|\n[ \t]*", respell, piece) if isinstance(piece, str) else piece
        for piece in literals.around(node, _holes(node), len(opening), len(closing))
    ]
    return literals.string(pieces, "regex " + flags)
