"""Programs whose way of starting another is known exactly: `sudo`, `env`, `sh -c` and the like.

They may also change the command's folder, variables or operands. `launchers` has all the others.
"""

import re
from itertools import takewhile
from typing import NamedTuple

_SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "ash", "fish")
# Set in place of every variable, by `env -i`.
CLEARED = "*"
# Stands for the files that `find` or `xargs` hands to a command.
LISTED = "{}"
FIND_ACTIONS = ("-exec", "-execdir", "-ok", "-okdir")


class _Wrapper(NamedTuple):
    valued: str = ""  # Its options that take a value.
    verbs: str = ""  # One of these has to come first.
    operands: int = 0  # How many of its own come before the command.


_UV = "--with --from --python -p --project --directory --extra --group --package --env-file"
_WRAPPERS = {
    **dict.fromkeys(("command", "builtin", "nohup", "setsid", "unbuffer", "busybox"), _Wrapper()),
    **dict.fromkeys(("poetry", "pdm", "pipenv", "hatch", "rye"), _Wrapper(verbs="run")),
    **dict.fromkeys(("sudo", "doas"), _Wrapper("-u -g -h -p -C -D -R -T --user --group")),
    **dict.fromkeys(("npx", "bunx"), _Wrapper("-p --package")),
    **dict.fromkeys(("npm", "pnpm", "yarn"), _Wrapper("-p --package", "exec dlx")),
    "env": _Wrapper("-u --unset -C --chdir"),
    "exec": _Wrapper("-a"),
    "time": _Wrapper("-f -o"),
    "nice": _Wrapper("-n"),
    "ionice": _Wrapper("-c -n"),
    "stdbuf": _Wrapper("-i -o -e"),
    "timeout": _Wrapper("-s -k --signal --kill-after", operands=1),
    "flock": _Wrapper("-w -E", operands=1),
    "watch": _Wrapper("-n"),
    "xargs": _Wrapper("-a -d -E -I -J -L -n -P -s"),
    "uv": _Wrapper(_UV, "run tool"),
    "uvx": _Wrapper(_UV),
    "pipx": _Wrapper("--spec", "run"),
    "bundle": _Wrapper(verbs="exec"),
}


class Wrapped(NamedTuple):
    words: list[str]
    environment: dict[str, str]
    folder: str = ""


def script_of(program: str, words: list[str], stdin: str) -> str | None:
    """The text that the command gives to a shell to run, or None if it gives none."""
    if program == "eval":
        return " ".join(words[1:])
    if (
        program == "ssh"
        and stdin
        and len([word for word in words if not word.startswith("-")]) == 2
    ):
        return stdin
    if program in (*_SHELLS, "su", "script", "flock", "env"):
        option = r"-S|--split-string" if program == "env" else r"-[a-z]*c[a-z]*|--command"
        is_shell = program in _SHELLS
        for at, word in enumerate(words[1:3] if program == "env" else words[1:], 1):
            if re.fullmatch(option, word):
                return next((each for each in words[at + 1 :] if not each.startswith("-")), "")
        if is_shell and all(each.startswith("-") for each in words[1:]):
            return stdin
    return None


def is_known(program: str) -> bool:
    is_wrapper = program in _WRAPPERS and not _WRAPPERS[program].verbs
    return is_wrapper or program in (*_SHELLS, "eval", "find") or is_interpreter(program)


def is_interpreter(program: str) -> bool:
    return re.fullmatch(r"py|python[\d.]*|node|ruby|perl|php", program) is not None


def unwrapped(program: str, words: list[str]) -> list[Wrapped]:
    """The commands that a known wrapper starts."""
    if program == "find":
        starts = (at + 1 for at, word in enumerate(words) if word in FIND_ACTIONS)
        actions = ([*takewhile(lambda word: word not in (";", "+"), words[at:])] for at in starts)
        return [Wrapped(action, {}) for action in actions if action]
    if (wrapped := _started(program, words)) is None:
        return []
    if program == "xargs":
        options = " ".join(words[: -len(wrapped.words)])
        started = wrapped.words
        if placeholder := re.search(r" (?:-I ?|-J |--replace=)(\S+)", options):
            started = [word.replace(placeholder[1], LISTED) for word in started]
        if not any(LISTED in each for each in started):
            started = [*started, LISTED]
        return [wrapped._replace(words=started)]
    return [wrapped]


def _started(program: str, words: list[str]) -> Wrapped | None:
    rest = words[1:]
    if is_interpreter(program):
        if program.startswith("py") and "-m" in rest[:3] and rest[-1] != "-m":
            return Wrapped(rest[rest.index("-m") + 1 :], {})
        # After an option, a word may be code or that option's value.
        return Wrapped(rest, {}) if rest and not rest[0].startswith("-") else None
    if program in (*_SHELLS, "source", "."):
        return None if "-n" in words[:2] else _after_options(_Wrapper("-o"), program, rest)
    if (wrapper := _WRAPPERS.get(program)) is None:
        return None
    if program == "command" and rest[:1] in (["-v"], ["-V"]):
        return None
    if wrapper.verbs and not set(rest[:1]) & set(wrapper.verbs.split()):
        return None
    if program == "uv" and rest[0] == "tool" and rest[1:2] != ["run"]:
        return None
    while rest and rest[0] in wrapper.verbs.split():
        rest = rest[1:]
    return _after_options(wrapper, program, rest)


def _after_options(wrapper: _Wrapper, program: str, words: list[str]) -> Wrapped | None:
    """The command that follows the wrapper's own options and operands."""
    environment, folder, operands = dict[str, str](), "", wrapper.operands
    remaining = iter(words)
    for word in remaining:
        name, sign, value = word.partition("=")
        if word.startswith("-"):
            if word in wrapper.valued.split():
                value = next(remaining, "")
            if program == "env" and (name.startswith("-u") or name == "--unset"):
                environment[value or name[2:]] = ""
            elif program == "env" and name in ("-", "-i", "--ignore-environment"):
                environment[CLEARED] = ""
            elif name in ("--chdir", "--directory") or (program, name) == ("env", "-C"):
                folder = value
        elif sign and name.isidentifier():
            environment[name] = value
        elif operands:
            operands -= 1
        elif program in ("watch", "npx", "npm", "pnpm") and " " in word:
            # These give such a word to a shell.
            return Wrapped(["sh", "-c", " ".join([word, *remaining])], environment, folder)
        else:
            return Wrapped([word, *remaining], environment, folder)
    return None
