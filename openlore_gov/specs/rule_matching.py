"""The rule of a required learning: what it applies to, and which added lines break it."""

import re
import shlex
from collections.abc import Iterator
from typing import Literal, get_args

from msgspec import Struct, field

from openlore_gov.foundation import globs
from openlore_gov.foundation.errors import OpenloreError

Tool = Literal[
    "edit",
    "commit",
    "deploy",
    "destructive",
    "shell",
    "hard-reset",
    "force-push",
    "discard-edits",
    "clean-untracked",
    "delete-tracked",
    "drop-stash",
    "delete-branch",
]
TOOLS: tuple[Tool, ...] = get_args(Tool)
FILE = ".openlore/rules.yaml"

_LAYOUT = str.maketrans("", "", " \t\r\n\"'`,;()")


class Matcher(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What a rule forbids. Each field that is set must match, through any one of its items."""

    tools: tuple[Tool, ...] = ()
    commands: tuple[str, ...] = ()
    added: tuple[str, ...] = ()
    regex: tuple[str, ...] = ()  # This and `added` count as one field.
    exempt: tuple[str, ...] = field(default=(), name="except")

    @property
    def reads_text(self) -> bool:
        return bool(self.added or self.regex)

    def problem(self, paths: tuple[str, ...]) -> str:
        """Say why a rule with this matcher and these paths is invalid. Empty if it is valid."""
        if not (paths or self.tools or self.commands or self.reads_text):
            return "a rule needs a tool kind, paths, a command or added text"
        if not all(text.strip() for text in (*self.commands, *self.added, *self.regex)):
            return "a command or added text cannot be empty"
        if self.commands and self.reads_text:
            return "a rule is about a command or about added text. Make it two rules"
        if self.commands and "edit" in self.tools:
            return "an edit has no command"
        if self.reads_text and not set(self.tools) <= {"edit", "commit"}:
            return "only an edit or a commit adds text"
        for command in self.commands:
            try:
                words = shlex.split(command)
            except ValueError as error:
                return f"the command {command} cannot be read: {error}"
            if {"&&", "||", "|", ";"} & set(words):
                return f"{command} is more than one command. Give each by itself"
        for pattern in self.regex:
            try:
                re.compile(pattern)
            except (re.error, RecursionError, OverflowError) as error:
                return f"{pattern} is not a regular expression: {error}"
        return ""


class Rule(Struct, frozen=True):
    id: str
    statement: str
    paths: tuple[str, ...]  # Relative to the repository, as the matcher's are.
    matcher: Matcher
    project: str = ""
    line: int = 0  # In the project's rules file.

    @property
    def is_on_files(self) -> bool:
        """Whether two trees are enough to judge the rule, so that the gates can apply it."""
        matcher = self.matcher
        is_about_changes = not matcher.commands and set(matcher.tools) <= {"edit", "commit"}
        return is_about_changes and bool(self.paths or matcher.reads_text)

    def covers(self, path: str) -> bool:
        return (
            (not self.project or globs.matches(self.project, path))
            and (not self.paths or any(globs.matches(glob, path) for glob in self.paths))
            and not any(globs.matches(glob, path) for glob in self.matcher.exempt)
            and not f"/{path}".endswith(f"/{FILE}")
        )

    def added_lines(self, before: str, after: str) -> list[tuple[int, str]]:
        """The numbers and texts of the lines with a new match. Reformatting adds none."""
        starts = sorted(self._match_starts(after))
        if not starts:
            return []
        lines = after.split("\n")
        indexes = []  # Of the line of each match.
        index = position = 0
        for start in starts:
            index += after.count("\n", position, start)
            position = start
            indexes.append(index)
        indexes = list(dict.fromkeys(indexes))
        if len(starts) <= len(list(self._match_starts(before))):
            old_text = squashed(before)
            new = [index for index in indexes if squashed(lines[index]) not in old_text]
        else:
            # There are more matches than before, so a copy of an old line counts too.
            old_lines = {squashed(line) for line in before.split("\n")}
            new = [index for index in indexes if squashed(lines[index]) not in old_lines] or indexes
        return [(index + 1, lines[index]) for index in new]

    def _match_starts(self, text: str) -> Iterator[int]:
        literals = [_as_whole_words(literal) for literal in self.matcher.added if literal in text]
        for pattern in (*literals, *self.matcher.regex):
            yield from (match.start() for match in re.finditer(pattern, text, re.MULTILINE))


def squashed(text: str) -> str:
    """The text without the spaces and punctuation that a formatter may add or take away."""
    return text.translate(_LAYOUT)


def pattern_of(written: str) -> str:
    """As in `.gitignore`, a glob without a slash matches in any folder."""
    written = written.strip().replace("\\", "/")
    if not written:
        raise OpenloreError("a path cannot be empty")
    is_anywhere = globs.is_glob(written) and "/" not in written and written != "**"
    return f"**/{written}" if is_anywhere else written


def _as_whole_words(literal: str) -> str:
    """A regular expression for a literal, such that `print(` is not found in `sprint(`."""
    start = r"\b" if _is_word(literal[0]) else ""
    end = r"\b" if _is_word(literal[-1]) else ""
    return start + re.escape(literal) + end


def _is_word(character: str) -> bool:
    return character.isalnum() or character == "_"
