"""The product's changed files as text, which is all that most detectors need."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from openlore_gov.code import languages, roles
from openlore_gov.code.own_code import without_comment_lines
from openlore_gov.code.source import SourceFile
from openlore_gov.drift.findings import Sign, SignKind
from openlore_gov.foundation.cache import Cache
from openlore_gov.foundation.git.snapshots import Change, Snapshot

# From a file's path and text to the names of one kind in it.
Reader = Callable[[str, str], Iterable[str]]
_NAMES_PER_SEARCH = 200  # A command line has a limit.


class ChangedFile:
    """Unlike an `Edit`, it parses nothing."""

    def __init__(self, change: Change, cache: Cache) -> None:
        self.old = SourceFile(change.old, cache) if change.old else None
        self.new = SourceFile(change.new, cache) if change.new else None
        self.path = change.path
        self.old_path = change.paths[0]
        self.is_added = change.old is None

    @cached_property
    def before(self) -> str:
        return code_of(self.old)

    @cached_property
    def after(self) -> str:
        return code_of(self.new)

    @cached_property
    def added(self) -> str:
        """The lines that the file gained. Like `has_changed`, it is a quick first look."""
        old, new = self._lines
        return "\n".join(line for line, count in new.items() if count > old.get(line, 0))

    @cached_property
    def removed(self) -> str:
        old, new = self._lines
        return "\n".join(old - new)

    def has_changed(self, words: Iterable[str]) -> bool:
        """Whether a line that came or went has one of some words, which are in lower case."""
        return any(word in self._changed for word in words)

    def line_of(self, text: str) -> int:
        """The first new line that has some text, or else 1."""
        lines = enumerate(self.new.lines if self.new else (), 1)
        old = self._lines[0]
        return next((at for at, line in lines if line not in old and text in line.lower()), 1)

    @cached_property
    def _lines(self) -> tuple[Counter[str], Counter[str]]:
        old, new = self.old, self.new
        return Counter(old.lines if old else ()), Counter(new.lines if new else ())

    @cached_property
    def _changed(self) -> str:
        old, new = self._lines
        return "\n".join({line for line, _ in old.items() ^ new.items()}).lower()

    def sign(self, kind: SignKind, name: str, written: str = "") -> Sign:
        return Sign(kind, name, self.path, self.line_of((written or name).lower()))


class ProductChange:
    """`counts` says whether a path is the product's own, and no test, example or document."""

    def __init__(
        self,
        base: Snapshot,
        head: Snapshot,
        changes: list[Change],
        counts: Callable[[str], bool],
        cache: Cache,
    ) -> None:
        self.base = base
        self.head = head
        self.counts = counts
        self.cache = cache
        self.files = [ChangedFile(change, cache) for change in changes if counts(change.path)]

    @cached_property
    def sources(self) -> list[ChangedFile]:
        return [file for file in self.files if languages.is_source(file.path)]

    def gained(self, read: Reader, files: list[ChangedFile]) -> dict[str, ChangedFile]:
        """The names that some changed files did not have before, each with its first file.

        A file that loses as many names as it gains has only renamed them.
        """
        sides = [
            (file, set(read(file.old_path, file.before)), set(read(file.path, file.after)))
            for file in files
        ]
        had = {name for _, before, _ in sides for name in before}
        found: dict[str, ChangedFile] = {}
        for file, before, after in sides:
            if len(after) > len(before):
                found = dict.fromkeys(sorted(after - had), file) | found
        return found

    def new_to_product(self, read: Reader, files: list[ChangedFile]) -> dict[str, ChangedFile]:
        """The names that are gained, and that no other file of the base has either."""
        gained = self.gained(read, files)
        known = self.names_in(self.base, read, list(gained))
        return {name: file for name, file in gained.items() if name not in known}

    def names_in(self, snapshot: Snapshot, read: Reader, names: list[str]) -> set[str]:
        """What a reader finds in those of the product's files that spell one of some names."""
        paths = {path for path, _ in self.mentions(snapshot, names)}
        return {name for path in paths for name in read(path, self.text(snapshot, path))}

    def mentions(self, snapshot: Snapshot, names: list[str]) -> Iterator[tuple[str, str]]:
        """The product's lines that have one of some names, whatever its punctuation."""
        # A pattern that starts with `.*`, as for `@scope/name`, takes minutes on a minified file.
        spellings = [".*".join(re.findall(r"[A-Za-z0-9]+", name)) or "." for name in names]
        for start in range(0, len(spellings), _NAMES_PER_SEARCH):
            pattern = "|".join(spellings[start : start + _NAMES_PER_SEARCH])
            for path, line in snapshot.matching_lines(pattern, []):
                if self.counts(path):
                    yield path, line

    def text(self, snapshot: Snapshot, path: str) -> str:
        blob = snapshot.blob(path)
        return code_of(SourceFile(blob, self.cache) if blob else None)


def code_of(file: SourceFile | None) -> str:
    """A file's text without its lines of comment and its tests. Empty if it is generated."""
    if file is None or file.is_generated:
        return ""
    content = file.content or b""
    if tests := roles.inline_test_lines(file.path, file.lines):
        content = "\n".join(x for at, x in enumerate(file.lines) if at not in tests).encode()
    return without_comment_lines(file.path, content).decode(errors="replace")
