"""The text that a change alters in one file, and the text around it. It needs no grammar."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile

from openlore_gov.code import roles
from openlore_gov.code.source import SourceFile
from openlore_gov.drift.edits import Edit, Unit, Version
from openlore_gov.foundation import cjk
from openlore_gov.foundation.cache import Cache
from openlore_gov.foundation.git import hunks
from openlore_gov.foundation.git.hunks import Hunk
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.redaction import redact_some

_CONTEXT_LINES = 20
_EXCERPT_LINES = _INTRODUCTION_LINES = 8
_OPENS_A_BLOCK = re.compile(r"""\s*[\w@"'<.]""")  # Not a comment or a closing bracket.
_SECTION = r"\[+[\w.\- \"]+\]+\s*"  # As in TOML.
_OPENS_A_FUNCTION = r"(?!\s*(?:if|else|elif|for|while|switch|match|with|catch|return)\b).*\("
_COMMENT = r"\s*(?:#|//|/?\*|--|@)"
_CONSTANT = r"\b_*[A-Z][A-Z\d_]+\b"
_SETS_A_CONSTANT = rf"\s*(?:\w+ )*({_CONSTANT})\s*(?::[^=]*)?=(?!=)"


class ChangedText:
    def __init__(self, edit: Edit, old: list[str], new: list[str], changed: list[Hunk]) -> None:
        self.edit = edit
        self.old, self.new = old, new
        self.hunks = changed

    @property
    def removed(self) -> list[str]:
        return [self.old[at] for hunk in self.hunks for at in hunk.old]

    @property
    def added(self) -> list[str]:
        return [self.new[at] for hunk in self.hunks for at in hunk.new]

    @property
    def surroundings(self) -> list[str]:
        """The old lines in and near the hunks."""
        near: set[int] = set()
        for hunk in self.hunks:
            near.update(_widened(hunk.old, len(self.old)))
        return [self.old[at] for at in sorted(near)]

    @property
    def headers(self) -> list[str]:
        """The lines that open the blocks around each hunk, such as a class and a function.

        They are found by indentation, which also serves YAML and languages with no grammar.
        """
        return [self.old[at] for at in self._header_positions]

    @property
    def introductions(self) -> list[str]:
        """The comment above each function around a hunk, and that function's first lines."""
        found: set[int] = set()
        for at in self._header_positions:
            if not re.match(_OPENS_A_FUNCTION, self.old[at]):
                continue
            above = range(at - 1, max(at - _INTRODUCTION_LINES, -1), -1)
            found.update(takewhile(lambda n: re.match(_COMMENT, self.old[n]), above))
            below = range(at, min(at + _INTRODUCTION_LINES, len(self.old)))
            found.update(takewhile(lambda n: self.old[n].strip(" \t}"), below))
        # Where specs are in a CJK language, a line's comment may be all that they share with it.
        comments = (line for hunk in self.hunks for line in self.comment_above(hunk.old.start))
        lines = [self.old[at] for at in sorted(found)]
        return lines + [x for x in comments if x not in lines and any(map(cjk.is_word, x))]

    def comment_above(self, line: int) -> list[str]:
        """The comment that ends just above this line of the old text, from its last line up."""
        above = reversed(self.old[max(0, line - _INTRODUCTION_LINES) : line])
        return list(takewhile(lambda text: re.match(_COMMENT, text), above))

    @cached_property
    def _header_positions(self) -> list[int]:
        starts = {hunk.old.start for hunk in self.hunks}
        found: set[int] = set()
        open_blocks: list[tuple[int, int]] = []  # The indentation and position of each header.
        for at, line in enumerate(self.old[: max(starts) + 1]):
            indent = len(line) - len(line.lstrip())
            is_header = _OPENS_A_BLOCK.match(line) is not None
            if line.startswith("[") and re.fullmatch(_SECTION, line):
                indent, is_header = -1, True
            while is_header and open_blocks and open_blocks[-1][0] >= indent:
                open_blocks.pop()
            if at in starts:
                found.update(position for _, position in open_blocks)
            if is_header:
                open_blocks.append((indent, at))
        return sorted(found)

    @property
    def uses(self) -> list[str]:
        """Where the file uses the constants that the removed lines set, and the blocks around."""
        places = [Hunk(range(at, at + 1), range(0)) for at in self.use_positions(self.removed)]
        users = ChangedText(self.edit, self.old, self.new, places)
        return [*users.removed, *users.headers] if places else []

    def use_positions(self, lines: list[str]) -> list[int]:
        """The old lines that did not change, and use a constant which one of `lines` sets."""
        names = {match[1] for line in lines if (match := re.match(_SETS_A_CONSTANT, line))}
        if not names:
            return []
        changed = {at for hunk in self.hunks for at in hunk.old}
        return [
            at
            for at, line in enumerate(self.old)
            if at not in changed and not names.isdisjoint(re.findall(_CONSTANT, line))
        ]

    def statement_before(self, at: int) -> str:
        """If an old line is an argument of a call, the lines of that call before it, joined."""
        opening = self.header_above(at)
        if opening is None or not re.search(r"\(\{?\s*$", self.old[opening]):
            return ""
        return " ".join(self.old[opening:at][:_INTRODUCTION_LINES])

    def header_above(self, at: int) -> int | None:
        """The position of the line that opens the innermost block around an old line."""
        line = self.narrowed_to(Hunk(range(at, at + 1), range(0)))
        return max(line._header_positions, default=None)

    def function_above(self, hunk: Hunk, *, beyond: int) -> str:
        """The line that opens the function around a hunk, or else its innermost block.

        It is empty if that line is no further away than `beyond`.
        """
        opening = self.narrowed_to(hunk)._header_positions
        functions = [at for at in opening if re.match(_OPENS_A_FUNCTION, self.old[at])]
        at = functions[0] if functions else max(opening, default=hunk.old.start)
        return self.old[at] if at < hunk.old.start - beyond else ""

    def symbols_at(self, hunk: Hunk) -> set[str]:
        """The names of the old symbols that hold a hunk's first line. This parses the file."""
        return set(self.edit.old.symbols_at(hunk.old.start + 1)) if self.edit.old else set()

    def is_code(self, hunk: Hunk) -> bool:
        """Whether a hunk by itself changes more than comments and layout. This parses the file."""
        if self.edit.old is None:
            return True
        new_lines = self.new[hunk.new.start : hunk.new.stop]
        lines = [*self.old[: hunk.old.start], *new_lines, *self.old[hunk.old.stop :]]
        old, new = self.edit.old, self.edit.old.with_lines(lines)
        if old.symbols.keys() != new.symbols.keys():
            return True
        return any(Unit(Version(old, name), Version(new, name)).differs for name in old.symbols)

    @cached_property
    def excerpts(self) -> list[Hunk]:
        """The hunks, cut into pieces that are short enough to show."""
        return [piece for hunk in self.hunks for piece in _pieces(hunk)]

    def split_off_tests(self) -> tuple["ChangedText", "ChangedText"]:
        """The change without the tests that stand in the same file, and the change to those."""
        path = self.edit.change.path
        old_tests, new_tests = (roles.inline_test_lines(path, x) for x in (self.old, self.new))
        code, tests = [], []
        for hunk in self.hunks:
            old_code, old_rest = _split(hunk.old, old_tests)
            new_code, new_rest = _split(hunk.new, new_tests)
            if old_code or new_code:
                code.append(Hunk(old_code, new_code))
            if old_rest or new_rest:
                tests.append(Hunk(old_rest, new_rest))
        return (
            ChangedText(self.edit, self.old, self.new, code),
            ChangedText(self.edit, self.old, self.new, tests),
        )

    def narrowed_to(self, hunk: Hunk) -> "ChangedText":
        return ChangedText(self.edit, self.old, self.new, [hunk])

    def lines_of(self, hunk: Hunk) -> list[str]:
        return [*(self.old[at] for at in hunk.old), *(self.new[at] for at in hunk.new)]

    def diff(self, hunk: Hunk) -> tuple[str, ...]:
        """The lines of a hunk with their signs. Secrets are redacted."""
        removed, added = redact_some(self.old, hunk.old), redact_some(self.new, hunk.new)
        return *(f"-{line}" for line in removed), *(f"+{line}" for line in added)


def of_edits(base: Snapshot, head: Snapshot, edits: list[Edit], cache: Cache) -> list[ChangedText]:
    """Files that are binary or too large to parse, or differ only in white space, are left out."""
    readable: dict[Edit, list[list[str]]] = {}
    for edit in edits:
        blobs = edit.change.old, edit.change.new
        files = [SourceFile(blob, cache) if blob else None for blob in blobs]
        if all(file is None or file.content is not None for file in files):
            readable[edit] = [file.lines if file else [] for file in files]
    in_both = [edit.change for edit in readable if edit.change.old and edit.change.new]
    by_change = hunks.between(base, head, in_both)
    texts = []
    for edit, (old, new) in readable.items():
        whole = Hunk(range(len(old)), range(len(new)))
        # Git has one line more where a file holds nothing but a byte order mark.
        changed = [
            Hunk(whole.old[x.old.start : x.old.stop], whole.new[x.new.start : x.new.stop])
            for x in by_change.get(edit.change, [whole])
        ]
        if any(hunk.old or hunk.new for hunk in changed):
            texts.append(ChangedText(edit, old, new, changed))
    return texts


def _split(lines: range, tests: set[int]) -> tuple[range, range]:
    """Cut off the tests at the end of some lines."""
    end = len(lines)
    while end and lines[end - 1] in tests:
        end -= 1
    return lines[:end], lines[end:]


def _widened(lines: range, length: int) -> range:
    return range(max(0, lines.start - _CONTEXT_LINES), min(length, lines.stop + _CONTEXT_LINES))


def _pieces(hunk: Hunk) -> Iterator[Hunk]:
    for start in range(0, max(len(hunk.old), len(hunk.new)), _EXCERPT_LINES):
        piece = slice(start, start + _EXCERPT_LINES)
        yield Hunk(hunk.old[piece], hunk.new[piece])
