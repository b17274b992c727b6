"""The rule of a required learning: what it applies to, and which added lines break it."""

import re
import shlex
from collections.abc import Iterator
from typing import Literal, get_args

from msgspec import Struct, field

from openlore_gov.foundation import globs
from openlore_gov.foundation.cache import Cache, digest
from openlore_gov.foundation.errors import OpenloreError

Tool = Literal["edit", "commit", "deploy", "destructive", "shell"]
TOOLS: tuple[Tool, ...] = get_args(Tool)
FILE = ".openlore/rules.yaml"
# Where a spec's id would stand in an acknowledgement. No spec's starts with a dot.
ACKS = ".rules"

_LAYOUT = str.maketrans("", "", " \t\r\n\"'`,;()")


class Matcher(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Each part that is given has to match, by any one of its items."""

    tools: tuple[Tool, ...] = ()
    commands: tuple[str, ...] = ()
    added: tuple[str, ...] = ()
    regex: tuple[str, ...] = ()  # With `added`, this is one part.
    exempt: tuple[str, ...] = field(default=(), name="except")

    @property
    def reads_text(self) -> bool:
        return bool(self.added or self.regex)

    def problem(self, paths: tuple[str, ...]) -> str:
        if not (paths or self.tools or self.commands or self.reads_text):
            return "a rule needs a tool kind, paths, a command or added text"
        if not all(each.strip() for each in (*self.commands, *self.added, *self.regex)):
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
        """Such a rule can be judged from two trees, and so holds in the gates too."""
        matcher = self.matcher
        is_about_changes = not matcher.commands and set(matcher.tools) <= {"edit", "commit"}
        return is_about_changes and bool(self.paths or matcher.reads_text)

    def covers(self, path: str) -> bool:
        return (
            (not self.project or globs.matches(self.project, path))
            and (not self.paths or any(globs.matches(each, path) for each in self.paths))
            and not any(globs.matches(each, path) for each in self.matcher.exempt)
            and not f"/{path}".endswith(f"/{FILE}")
        )

    def added_lines(self, before: str, after: str) -> list[tuple[int, str]]:
        """The lines that bring a match, by number. A match that was only laid out anew is old."""
        if not (found := list(self._matches(after))):
            return []
        lines, old = after.split("\n"), sum(1 for _ in self._matches(before))
        numbers, line, position = [], 0, 0
        for start in sorted(found):
            line, position = line + after.count("\n", position, start), start
            numbers.append(line)
        if len(found) <= old:
            known = squashed(before)
            new = [n for n in dict.fromkeys(numbers) if squashed(lines[n]) not in known]
        else:
            seen = set(map(squashed, before.split("\n")))
            new = [n for n in numbers if squashed(lines[n]) not in seen] or numbers
        return [(n + 1, lines[n]) for n in dict.fromkeys(new)]

    def _matches(self, text: str) -> Iterator[int]:
        """`print(` is not found in `sprint(`."""
        literals = (
            r"\b" * _is_word(each[0]) + re.escape(each) + r"\b" * _is_word(each[-1])
            for each in self.matcher.added
            if each in text
        )
        for pattern in (*literals, *self.matcher.regex):
            yield from (match.start() for match in re.finditer(pattern, text, re.MULTILINE))


def read(text: str, project: str, cache: Cache) -> list[Rule]:
    """The rules in a project's file."""

    def parse() -> list[Rule]:
        from openlore_gov.specs import rules_file

        return rules_file.parse(text, project)

    key = digest(text.encode()) + project
    return cache.remember("rules", key, list[Rule], parse) if text else []


def sides(text: str) -> list[str]:
    """Ours and theirs, if the text has a merge conflict. Two branches that each add a rule do."""
    ours: list[str] = []
    theirs: list[str] = []
    takers = {"": (ours, theirs), "<": (ours,), "|": (), "=": (theirs,)}
    after = {"": "<", "<": "|=", "|": "=", "=": ">"}
    state = ""
    for line in text.split("\n"):
        if re.match(r"([<|=>])\1{6}(?: |\r?$)", line) and line[0] in after[state]:
            state = line[0].strip(">")
        else:
            for side in takers[state]:
                side.append(line)
    return [text] if state else list(dict.fromkeys(map("\n".join, (ours, theirs))))


def squashed(text: str) -> str:
    """Without what a formatter may add or take away."""
    return text.translate(_LAYOUT)


def pattern_of(written: str) -> str:
    """As in `.gitignore`, a glob without a slash matches in any folder."""
    written = written.strip().replace("\\", "/")
    if not written:
        raise OpenloreError("a path cannot be empty")
    is_anywhere = globs.is_glob(written) and "/" not in written and written != "**"
    return f"**/{written}" if is_anywhere else written


def _is_word(character: str) -> bool:
    return character.isalnum() or character == "_"
