"""Globs as links and ADRs write them: `*`, `**`, `?` and `{a,b}`.

Square brackets are ordinary characters, because web frameworks put them in file names.
"""

import functools
import re
from collections.abc import Callable

_TOKEN = re.compile(r"(?:\*\*/)+|\*+|\?|\{[^{},]*+,[^{}]*+\}")
# Each further wildcard multiplies the time for which one regular expression can backtrack.
_MAX_WILDCARDS_PER_REGEX = 6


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
    if not path.startswith(fixed_folder(pattern)):  # This rules out most paths without compiling.
        return False
    return bool(_matcher(pattern)(path))


def matches_anywhere(pattern: str, path: str) -> bool:
    """As in `.gitignore`, a pattern without a slash may match in any folder."""
    pattern = pattern.removeprefix("./").strip("/")
    return matches(pattern, path) or (
        "/" not in pattern and any(matches(pattern, name) for name in path.split("/"))
    )


@functools.cache
def _matcher(pattern: str) -> Callable[[str], object]:
    parts = _translate(pattern)
    if len(parts) // 2 <= _MAX_WILDCARDS_PER_REGEX:
        return re.compile("".join(parts), re.DOTALL).fullmatch
    regexes = [re.compile(part, re.DOTALL) for part in parts if part]
    return functools.partial(_matches_part_by_part, regexes)


def _matches_part_by_part(regexes: list[re.Pattern[str]], path: str) -> bool:
    """Match without backtracking, by tracking each position at which the parts so far can end."""
    starts = [0]
    for regex in regexes:
        ends = []
        for end in range(starts[0], len(path) + 1):
            if any(regex.fullmatch(path, start, end) for start in starts if start <= end):
                ends.append(end)
        if not ends:
            return False
        starts = ends
    return len(path) in starts


def _translate(pattern: str) -> list[str]:
    """Return regular expressions for a glob's literal text and its wildcards, alternately."""
    parts, position = [], 0
    for match in _TOKEN.finditer(pattern):
        parts += [re.escape(pattern[position : match.start()]), _translate_wildcard(match[0])]
        position = match.end()
    return [*parts, re.escape(pattern[position:])]


def _translate_wildcard(token: str) -> str:
    if token.startswith("{"):
        choices = ("".join(_translate(choice)) for choice in token[1:-1].split(","))
        return f"(?:{'|'.join(choices)})"
    if token == "?":
        return "[^/]"
    if token == "*":
        return "[^/]*"
    if token.endswith("/"):  # `**/` matches any number of folders, or none.
        return "(?:.*/)?"
    return ".*"
