"""Source in mid-edit, where one missing closer would cost the rest of the file its facts."""

import itertools
import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

_CONFLICT = re.compile(rb"(?ms)^<{7} [^\n]*$|^(?:\|{7} [^\n]*|={7})$.*?^>{7} [^\n]*$")
_BRACKETS = (b"()", b"[]", b"{}")
_WORDED = re.compile(rb"\s*(def|class|module|if|unless|while|case|begin)\b|.*\bdo( *\|.*\|)?$")
_GOES_ON = re.compile(rb"\s*([)\]}]|(end|else|elsif|when|in|rescue|ensure)\b)")
_MAX_TRIES, _MAX_LINES = 4, 5000


def repaired(source: bytes, root: Node, parse: Callable[[bytes], Node]) -> tuple[bytes, Node]:
    """Lines keep their numbers. A conflict is read as its first side."""
    if b"\n>>>>>>> " in source:
        source = _CONFLICT.sub(lambda match: b"\n" * match[0].count(b"\n"), source)
        root = parse(source)
    lines = source.split(b"\n")
    for number, closer in itertools.islice(_guesses(source, lines), _MAX_TRIES * root.has_error):
        attempt = b"\n".join([*lines[:number], lines[number] + closer, *lines[number + 1 :]])
        if not (tree := parse(attempt)).has_error:
            return attempt, tree
    return source, root


def _guesses(source: bytes, lines: list[bytes]) -> Iterator[tuple[int, bytes]]:
    """By indentation: the last line of each block that is not closed, innermost first."""
    short = [pair for pair in _BRACKETS if _surplus(source, pair) > 0]
    has_ends = b"\nend" in source
    if len(lines) > _MAX_LINES or not (short or has_ends):
        return
    filled = [(n, len(line) - len(line.lstrip())) for n, line in enumerate(lines) if line.strip()]
    for position in reversed(range(len(filled))):
        start, indent = filled[position]
        open_ = [pair for pair in short if _surplus(lines[start], pair) > 0]
        if not (open_ or (has_ends and _WORDED.match(lines[start]))):
            continue
        inside = list(itertools.takewhile(lambda x: x[1] > indent, filled[position + 1 :]))  # noqa: B023
        end, after = (inside or [filled[position]])[-1][0], filled[position + 1 + len(inside) :][:1]
        if after and after[0][1] == indent and _GOES_ON.match(lines[after[0][0]]):
            continue
        block = b"".join(lines[start : end + 1])
        yield from ((end, pair[1:]) for pair in open_ if _surplus(block, pair) > 0)
        if not open_ and not block.rstrip().endswith(b"end"):
            yield end, b"; end"


def _surplus(text: bytes, pair: bytes) -> int:
    return text.count(pair[:1]) - text.count(pair[1:])
