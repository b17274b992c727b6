"""Repairs source in mid-edit, where one missing bracket would spoil the rest of the file."""

import itertools
import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

_CONFLICT = re.compile(rb"(?ms)^<{7} [^\n]*$|^(?:\|{7} [^\n]*|={7})$.*?^>{7} [^\n]*$")
_BRACKETS = (b"()", b"[]", b"{}")
_OPENED_BY_KEYWORD = re.compile(
    rb"\s*(def|class|module|if|unless|while|case|begin)\b|.*\bdo( *\|.*\|)?$"
)
_CLOSES_OR_CONTINUES = re.compile(rb"\s*([)\]}]|(end|else|elsif|when|in|rescue|ensure)\b)")
_MAX_TRIES, _MAX_LINES = 4, 5000


def repaired(source: bytes, root: Node, parse: Callable[[bytes], Node]) -> tuple[bytes, Node]:
    """Keep the first side of a merge conflict, and supply one closer. Lines keep their numbers."""
    if b"\n>>>>>>> " in source:
        source = _CONFLICT.sub(lambda match: b"\n" * match[0].count(b"\n"), source)
        root = parse(source)
    if not root.has_error:
        return source, root
    lines = source.split(b"\n")
    for number, closer in itertools.islice(_guesses(source, lines), _MAX_TRIES):
        attempt = b"\n".join([*lines[:number], lines[number] + closer, *lines[number + 1 :]])
        if not (tree := parse(attempt)).has_error:
            return attempt, tree
    return source, root


def _guesses(source: bytes, lines: list[bytes]) -> Iterator[tuple[int, bytes]]:
    """The last line and the closer of each block that looks unclosed, innermost first."""
    unbalanced = [pair for pair in _BRACKETS if _surplus(source, pair) > 0]
    uses_end = b"\nend" in source
    if len(lines) > _MAX_LINES or not (unbalanced or uses_end):
        return
    for start in reversed(range(len(lines))):
        opened = [pair for pair in unbalanced if _surplus(lines[start], pair) > 0]
        if not (opened or (uses_end and _OPENED_BY_KEYWORD.match(lines[start]))):
            continue
        end, following = _extent(lines, start)
        if _indent(following) == _indent(lines[start]) and _CLOSES_OR_CONTINUES.match(following):
            continue
        block = b"".join(lines[start : end + 1])
        yield from ((end, pair[1:]) for pair in opened if _surplus(block, pair) > 0)
        if not opened and not block.rstrip().endswith(b"end"):
            yield end, b"; end"


def _extent(lines: list[bytes], start: int) -> tuple[int, bytes]:
    """The number of the last line that is indented under `start`, and the line after those."""
    end = start
    for number in range(start + 1, len(lines)):
        if not lines[number].strip():
            continue
        if _indent(lines[number]) <= _indent(lines[start]):
            return end, lines[number]
        end = number
    return end, b""


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip())


def _surplus(text: bytes, pair: bytes) -> int:
    return text.count(pair[:1]) - text.count(pair[1:])
