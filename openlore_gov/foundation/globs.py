"""Globs as links and ADRs write them: `*`, `**`, `?` and `{a,b}`.

Square brackets are ordinary characters, because web frameworks put them in file names.
"""

import functools
import re
from collections.abc import Callable

_TOKEN = re.compile(r"(?:\*\*/)+|\*+|\?|\{[^{},]*+,[^{}]*+\}")
_MOST_AT_ONCE = 6  # Each further wildcard multiplies the time that one expression can take.


def is_glob(pattern: str) -> bool:
    return _TOKEN.search(pattern) is not None


@functools.cache
def fixed_folder(pattern: str) -> str:
    """The deepest path that holds everything the pattern can match."""
    wildcard = _TOKEN.search(pattern)
    return pattern[: wildcard.start()].rpartition("/")[0] if wildcard else pattern


def matches(pattern: str, path: str) -> bool:
    """A pattern without wildcards matches that path and everything below it."""
    if not is_glob(pattern):
        return path == pattern or path.startswith(pattern + "/")
    is_near = path.startswith(fixed_folder(pattern))  # Most are not, and compiling is slow.
    return is_near and bool(_matcher(pattern)(path))


def matches_anywhere(pattern: str, path: str) -> bool:
    """As in `.gitignore`, a pattern without a slash may match in any folder."""
    pattern = pattern.removeprefix("./").strip("/")
    return matches(pattern, path) or (
        "/" not in pattern and any(matches(pattern, name) for name in path.split("/"))
    )


@functools.cache
def _matcher(pattern: str) -> Callable[[str], object]:
    parts = _translate(pattern)
    if len(parts) // 2 <= _MOST_AT_ONCE:
        return re.compile("".join(parts), re.DOTALL).fullmatch

    def part_by_part(path: str) -> bool:
        reached = [0]
        for part in (re.compile(each, re.DOTALL) for each in parts if each and reached):
            ends = range(reached[0], len(path) + 1)
            reached = [
                x for x in ends if any(part.fullmatch(path, y, x) for y in reached if y <= x)
            ]
        return len(path) in reached

    return part_by_part


def _translate(pattern: str) -> list[str]:
    """Expressions for its plain text and its wildcards, in turn."""
    parts, position = [], 0
    for match in _TOKEN.finditer(pattern):
        token = match[0]
        if token.startswith("{"):
            regex = f"(?:{'|'.join(map(''.join, map(_translate, token[1:-1].split(','))))})"
        else:
            regex = {"?": "[^/]", "*": "[^/]*"}.get(token, "(?:.*/)?" if "/" in token else ".*")
        parts += [re.escape(pattern[position : match.start()]), regex]
        position = match.end()
    return [*parts, re.escape(pattern[position:])]
