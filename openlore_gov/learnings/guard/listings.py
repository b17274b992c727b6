"""The files that one command lists for another, as in `find -exec` and `| xargs`."""

import fnmatch
import os
from collections import deque
from collections.abc import Iterator
from itertools import islice, takewhile

from openlore_gov.learnings.guard import paths
from openlore_gov.learnings.guard.shell import Command
from openlore_gov.learnings.guard.wrappers import FIND_ACTIONS

_MOST_ENTRIES = 10_000  # Looked at in one search, those nearest to its start first.
_SEARCHES = ("grep", "egrep", "rg", "ag", "fd")
_LEADING_OPTIONS = ("-H", "-L", "-P", "-E")
_WITHOUT_VALUE = ("-print", "-print0", "-depth", "-xdev", "-true", "-follow")


def starts_of(command: Command) -> list[str]:
    """Where a `find` starts."""
    words = [word for word in command.words[1:] if word not in _LEADING_OPTIONS]
    return [*takewhile(lambda word: not word.startswith(("-", "(", "!")), words)] or ["."]


def listed_by(command: Command) -> list[str]:
    """The files that a command such as `find`, `ls` or `grep -l` would print."""
    if command.program == "find":
        return paths.sample(_found_by(command))
    if command.output:
        return [command.path(each) for each in command.output.split()]
    words = [each for each in command.words[1:] if not each.startswith("-")]
    if command.program == "git" and words[:1] in (["ls-files"], ["grep"]):
        words = words[1:] if words[0] == "ls-files" else words[2:]
    elif command.program in _SEARCHES:
        words = words[1:]
    elif command.program != "ls":
        return []
    return within(command, words)


def within(command: Command, words: list[str]) -> list[str]:
    """The files in the places that these words name.

    The command may pick only some of them. A place that holds the command's own folder is left
    out, since to name that says nothing of which files are meant.
    """
    places = (each for word in words for each in paths.matching(command.path(word)))
    named = (each for each in places if not _contains(each, command.folder))
    files = (file for place in named for file in paths.files_in(place))
    return paths.sample(islice(files, _MOST_ENTRIES))


def _contains(folder: str, path: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def _found_by(command: Command) -> Iterator[str]:
    """The files on which a `find` would act, searched breadth first."""
    starts = starts_of(command)
    at = next((at for at, word in enumerate(command.words) if word.startswith(("-", "(", "!"))), 0)
    expression = _Expression([word for word in command.words[at:] if word not in _LEADING_OPTIONS])
    for start in starts:
        for root in paths.matching(command.path(start)):
            is_broad = _contains(root, command.folder)
            waiting = deque([(root, start if root == command.path(start) else root, 0)])
            for _ in range(_MOST_ENTRIES):
                if not waiting:
                    break
                path, shown, depth = waiting.popleft()
                expression.apply(path, shown)
                is_meant = expression.is_exact or not is_broad
                if expression.acts and is_meant and depth >= expression.least_depth:
                    yield path
                if depth < expression.most_depth and not expression.prunes:
                    for name in _names_in(path):
                        waiting.append((f"{path}/{name}", f"{shown}/{name}", depth + 1))


def _names_in(path: str) -> list[str]:
    try:
        return [] if os.path.islink(path) else os.listdir(path)
    except OSError:
        return []


class _Expression:
    """The tests and actions of a `find`. A test that is not known here passes."""

    def __init__(self, words: list[str]) -> None:
        self._words = words if words and words[0] != "find" else []
        self._has_action = any(each in (*FIND_ACTIONS, "-delete") for each in words)
        self.least_depth, self.most_depth = 0, _MOST_ENTRIES
        self.is_exact = True
        self.acts = self.prunes = False

    def apply(self, path: str, shown: str) -> None:
        """Find out whether it acts on this file, and whether it goes on below it."""
        self._path, self._shown = path, os.path.normpath(shown)
        self._rest = deque(self._words)
        self.acts = self.prunes = False
        passes = self._any_of(is_reached=True)
        if not self._has_action and not {"-print", "-print0"} & set(self._words):
            self.acts = passes

    def _any_of(self, is_reached: bool) -> bool:
        """Evaluate terms joined by `-o`. Terms that `find` would not reach are parsed only."""
        passes = self._all_of(is_reached)
        while self._take("-o", "-or"):
            passes = self._all_of(is_reached and not passes) or passes
        return passes

    def _all_of(self, is_reached: bool) -> bool:
        passes = True
        while self._rest and self._rest[0] not in ("-o", "-or", ")"):
            if not self._take("-a", "-and"):
                passes = self._term(is_reached and passes) and passes
        return passes

    def _term(self, is_reached: bool) -> bool:
        if self._take("!", "-not"):
            return not self._term(is_reached)
        if self._take("("):
            passes = self._any_of(is_reached)
            self._take(")")
            return passes
        word = self._next()
        if word in FIND_ACTIONS:
            while self._rest and self._rest.popleft() not in (";", "+"):
                pass
            self.acts |= is_reached
        elif word == "-delete":  # It leaves a folder that holds anything.
            self.acts |= is_reached and not os.path.isdir(self._path)
        elif word in ("-print", "-print0"):
            self.acts |= is_reached and not self._has_action
        elif word == "-prune":
            self.prunes |= is_reached
        elif word == "-empty":
            is_file = os.path.isfile(self._path)
            return not (os.path.getsize(self._path) if is_file else _names_in(self._path))
        elif word not in _WITHOUT_VALUE:
            has_value = bool(self._rest) and self._rest[0] not in (*FIND_ACTIONS, "-delete")
            return self._test(word, self._next() if has_value else "")
        return True

    def _test(self, name: str, value: str) -> bool:
        if name in ("-name", "-iname"):
            return fnmatch.fnmatchcase(os.path.basename(self._path).lower(), value.lower())
        if name in ("-path", "-ipath", "-wholename"):
            shown = self._shown.replace(os.sep, "/").lower()
            return any(fnmatch.fnmatchcase(path, value.lower()) for path in (shown, f"./{shown}"))
        if name == "-type":
            if os.path.islink(self._path):
                return "l" in value
            return ("d" if os.path.isdir(self._path) else "f") in value
        if name == "-mindepth" and value.isdecimal():
            self.least_depth = int(value)
        elif name == "-maxdepth" and value.isdecimal():
            self.most_depth = int(value)
        else:
            self.is_exact = False
        return True

    def _take(self, *words: str) -> bool:
        is_next = bool(self._rest) and self._rest[0] in words
        if is_next:
            self._rest.popleft()
        return is_next

    def _next(self) -> str:
        return self._rest.popleft() if self._rest else ""
