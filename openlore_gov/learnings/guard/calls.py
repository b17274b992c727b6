"""A command as a program, flags and operands, so that their order and spelling do not matter."""

import fnmatch
import functools
import os
import shlex
from collections.abc import Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.learnings.guard import programs, shell
from openlore_gov.learnings.guard.options import Syntax
from openlore_gov.learnings.guard.shell import Command

_GIT_VALUED = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env")
_syntax_of = functools.lru_cache(maxsize=256)(Syntax)


class Call(Struct, frozen=True):
    """See `options.Arguments` for the fields that it shares."""

    command: Command
    program: str
    syntax: Syntax
    flags: frozenset[str]
    values: dict[str, str]
    operands: list[str]
    positional: list[str]
    plain: list[str]
    separated: list[str]
    settings: dict[str, str]  # Git's `-c`, with the names in lower case.

    @property
    def verb(self) -> str:
        return "".join(self.operands[:1])

    @property
    def is_trial(self) -> bool:
        """Whether it only shows help, or what it would do."""
        if self.flags & {"--help", "-help", "--dryrun", "--what-if"} or self.verb == "help":
            return True
        if "--dry-run" in self.flags:
            return self.values.get("--dry-run") not in ("none", "false")
        return "-h" in self.flags and self.command.words[-1] == "-h"

    def matches(self, pattern: "Call") -> bool:
        """A pattern's words may stand anywhere, but `npm install` is not `npm run install`."""
        verb = pattern.plain[0] if pattern.plain and pattern.verb == pattern.plain[0] else ""
        first = self.operands.index(self.plain[0]) + 1 if self.plain else None
        is_target = any(sign in verb for sign in "./*")  # A file is no subcommand.
        return (
            _any_like([self.program], pattern.program)
            and all(map(self._has_flag, pattern.flags))
            and all(_any_like(self.operands, each) for each in pattern.operands)
            and (not verb or is_target or _any_like(self.operands[:first], verb))
        )

    def _has_flag(self, option: str) -> bool:
        is_abbreviated = any(self.syntax.abbreviates(each, option) for each in self.flags)
        return is_abbreviated or _any_like(self.flags, option)


def may_match(pattern: str, call: Call) -> bool:
    """A quick look at the program alone, as there may be a thousand patterns."""
    return _any_like([call.program], programs.name_of(pattern.split()[0].strip("'\"")))


def pattern_of(text: str) -> Call:
    return call_of(Command(shlex.split(text), "/", {}))


def in_line(text: str, folder: str, settings: Mapping[str, str], depth: int = 0) -> Iterator[Call]:
    """`settings` are git's, for its aliases."""
    for command in shell.commands(text, folder):
        yield (call := call_of(command))
        if call.program != "git" or depth > 3:
            continue
        if call.verb == "config" and len(call.positional) > 2:  # It holds for the rest of the line.
            settings = {**settings, call.positional[-2].lower(): call.positional[-1]}
        alias = {**settings, **call.settings}.get(f"alias.{call.verb.lower()}")
        if alias and call.verb in command.words:
            at = command.words.index(call.verb)
            lead = shlex.join(["env", *(f"{x}={y}" for x, y in command.environment.items())])
            start = (
                alias[1:] if alias[0] == "!" else f"{lead} {shlex.join(command.words[:at])} {alias}"
            )
            line = f"{start} {shlex.join(command.words[at + 1 :])}"
            yield from in_line(line, command.folder, settings, depth + 1)


def call_of(command: Command) -> Call:
    program, words = command.program, command.words[1:]
    settings: dict[str, str] = {}
    while program == "git" and words and words[0].startswith("-"):
        option, sign, value = words.pop(0).partition("=")
        value = words.pop(0) if option in _GIT_VALUED and not sign and words else value
        if option == "-C":
            command = replace(command, folder=command.path(value))
        elif option in ("-c", "--config-env"):
            name, has_value, given = value.partition("=")
            settings[name.lower()] = given if has_value else "true"
        elif option in ("--help", "-h"):
            words.insert(0, "help")
    name = f"git {''.join(words[:1])}" if program == "git" else program
    syntax = _syntax_of(name)
    found = syntax.parse(words)
    if program in ("npm", "pnpm", "bun"):
        for each in (found.operands, found.positional, found.plain):
            each[:] = ["install" if word == "i" else word for word in each]
    if name == "git push" and any(each.startswith("+") for each in found.operands):
        found.flags.add("--force")
    return Call(
        command,
        program,
        syntax,
        frozenset(found.flags),
        found.values,
        found.operands,
        found.positional,
        found.plain,
        found.separated,
        settings,
    )


def _any_like(words: "list[str] | frozenset[str]", pattern: str) -> bool:
    if "*" in pattern or "?" in pattern:
        return any(fnmatch.fnmatchcase(each, pattern) for each in words)
    return pattern in words or ("/" in pattern and _as_path(pattern) in map(_as_path, words))


def _as_path(word: str) -> str:
    return os.path.normpath(word).lower()
