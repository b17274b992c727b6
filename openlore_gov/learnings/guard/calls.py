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
    """A command with its words parsed. `options.Arguments` explains most of the fields."""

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
        """Whether this call has the program, flags and words of a rule's pattern.

        The words may stand anywhere, except that a subcommand has to come first: `npm install`
        does not match `npm run install`.
        """
        verb = pattern.plain[0] if pattern.plain and pattern.verb == pattern.plain[0] else ""
        first = self.operands.index(self.plain[0]) + 1 if self.plain else None
        is_target = any(sign in verb for sign in "./*")  # A file is no subcommand.
        return (
            _any_matches([self.program], pattern.program)
            and all(map(self._has_flag, pattern.flags))
            and all(_any_matches(self.operands, each) for each in pattern.operands)
            and (not verb or is_target or _any_matches(self.operands[:first], verb))
        )

    def _has_flag(self, option: str) -> bool:
        is_abbreviated = any(self.syntax.abbreviates(each, option) for each in self.flags)
        return is_abbreviated or _any_matches(self.flags, option)


def may_match(pattern: str, call: Call) -> bool:
    """Whether the pattern is for this program. It is quick, as there may be a thousand of them."""
    return _any_matches([call.program], programs.name_of(pattern.split()[0].strip("'\"")))


def pattern_of(text: str) -> Call:
    return call_of(Command(shlex.split(text), "/", {}))


def in_line(text: str, folder: str, settings: Mapping[str, str], depth: int = 0) -> Iterator[Call]:
    """The calls in a shell line. `settings` is git's config, from which aliases are expanded."""
    for command in shell.commands(text, folder):
        call = call_of(command)
        yield call
        if call.program != "git" or depth > 3:
            continue
        if call.verb == "config" and len(call.positional) > 2:  # It holds for the rest of the line.
            settings = {**settings, call.positional[-2].lower(): call.positional[-1]}
        alias = {**settings, **call.settings}.get(f"alias.{call.verb.lower()}")
        if alias and call.verb in command.words:
            at = command.words.index(call.verb)
            if alias.startswith("!"):  # It is a shell command.
                start = alias[1:]
            else:
                variables = [f"{name}={value}" for name, value in command.environment.items()]
                start = f"{shlex.join(['env', *variables, *command.words[:at]])} {alias}"
            line = f"{start} {shlex.join(command.words[at + 1 :])}"
            yield from in_line(line, command.folder, settings, depth + 1)


def call_of(command: Command) -> Call:
    program, words = command.program, command.words[1:]
    settings: dict[str, str] = {}
    while program == "git" and words and words[0].startswith("-"):
        option, sign, value = words.pop(0).partition("=")
        if option in _GIT_VALUED and not sign and words:
            value = words.pop(0)
        if option == "-C":
            command = replace(command, folder=command.path(value))
        elif option in ("-c", "--config-env"):
            name, has_value, given = value.partition("=")
            settings[name.lower()] = given if has_value else "true"
        elif option in ("--help", "-h"):
            words.insert(0, "help")
    name = f"git {''.join(words[:1])}" if program == "git" else program
    syntax = _syntax_of(name)
    arguments = syntax.parse(words)
    if program in ("npm", "pnpm", "bun"):
        for operands in (arguments.operands, arguments.positional, arguments.plain):
            operands[:] = ["install" if word == "i" else word for word in operands]
    if name == "git push" and any(each.startswith("+") for each in arguments.operands):
        arguments.flags.add("--force")
    return Call(
        command,
        program,
        syntax,
        frozenset(arguments.flags),
        arguments.values,
        arguments.operands,
        arguments.positional,
        arguments.plain,
        arguments.separated,
        settings,
    )


def _any_matches(words: "list[str] | frozenset[str]", pattern: str) -> bool:
    if "*" in pattern or "?" in pattern:
        return any(fnmatch.fnmatchcase(each, pattern) for each in words)
    return pattern in words or ("/" in pattern and _as_path(pattern) in map(_as_path, words))


def _as_path(word: str) -> str:
    return os.path.normpath(word).lower()
