"""A definition's text, with the comments and decorators that stand above it."""

import codecs
import re
from itertools import takewhile

_COMMENT = re.compile(r"\s*(?:///?!?|/\*+|\*+/?|#(?![\[\w]))\s?")
_DECORATOR = re.compile(r"\s*(?:@\w|#\[|\[[A-Z].*\]\s*$)")
_DOCSTRING = re.compile(r""":[ \t]*(?:#.*)?\n\s*[rRuU]?("{3}|'{3})\s*((?s:.*?))(?:\1|\n\s*\n|\Z)""")
_TAG = re.compile(r"@|\\(?:param|return)|- (?:Parameters?|Returns|Throws)\b|<(?:param|returns)\b")
_FOR_TOOLS = re.compile(
    r"(?:rubocop|swiftlint|pylint|type|go|lint):|@ts-|NOLINT|(?:nolint|noqa)\b"
    r"|(?:eslint|oxlint|biome|prettier|deno-lint)-(?:disable|enable|ignore)"
    r"|(?:istanbul|[cv]8) ignore"
)
_MAX_DECORATOR_LINES = 30


def lines_of(content: bytes) -> list[str]:
    """A file's lines, split as the graph splits them, so that its line numbers fit."""
    text = content.removeprefix(codecs.BOM_UTF8).decode(errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")


def first_line(lines: list[str], line: int) -> int:
    """Where the definition on `line` begins, counting its comments and decorators."""
    while line > 1:
        if _COMMENT.match(lines[line - 2]) or _DECORATOR.match(lines[line - 2]):
            line -= 1
        elif opened := _decorator_ending_on(lines, line - 1):
            line = opened
        else:
            break
    return line


def is_decorated(lines: list[str], line: int) -> bool:
    return any(map(_DECORATOR.match, lines[first_line(lines, line) - 1 : line]))


def summary(lines: list[str], line: int, end_line: int) -> str:
    """The first paragraph of a definition's docstring or leading comment, on one line."""
    head = "\n".join(lines[line - 1 : min(end_line, line + 40)])
    docstring = _DOCSTRING.search(head)
    if docstring and not re.search(r":[ \t]*\n", head[: docstring.start()]):
        return " ".join(docstring[2].split())
    above = lines[first_line(lines, line) - 1 : line - 1]
    comments = (text[mark.end() :] for text in above if (mark := _COMMENT.match(text)))
    written = (each.removesuffix("*/").strip() for each in comments)
    text = "\n".join(each for each in written if not _FOR_TOOLS.match(each)).strip()
    return " ".join(takewhile(lambda each: each and not _TAG.match(each), text.split("\n")))


def _decorator_ending_on(lines: list[str], last: int) -> int:
    """The first line of a decorator whose arguments end on line `last`, or 0 if there is none."""
    depth = 0
    for line in range(last, max(0, last - _MAX_DECORATOR_LINES), -1):
        depth += lines[line - 1].count(")") - lines[line - 1].count("(")
        if depth <= 0:
            return line if _DECORATOR.match(lines[line - 1]) else 0
    return 0
