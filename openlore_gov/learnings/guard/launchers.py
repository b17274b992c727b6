"""What a program that the guard does not know may be starting.

Launchers are too many to list, so any program counts as one: a command may start at any of its
words, or be one quoted word. The lists here are of the opposite kind. They name the places where
words are known to be text.
"""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from openlore_gov.learnings.guard import wrappers
from openlore_gov.learnings.guard.programs import name_of
from openlore_gov.learnings.guard.tool_calls import Edit


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These print, search, check or move what they are given, and never run it.
_NEVER_LAUNCH = _words("""
    echo printf cat tac bat head tail less more tee wc sort uniq cut tr diff cmp sed awk jq yq
    grep egrep fgrep rg ag ack ast-grep man info tldr help apropos whatis which whereis type
    command hash alias test [ true false : ls tree stat file du basename dirname realpath readlink
    cd pushd mkdir rmdir touch rm cp mv ln chmod chown tar zip unzip rsync scp curl wget
    kill pkill pgrep killall ps vi vim nvim nano code open say logger write-host write-output
    pytest jest vitest mocha rspec ruff black mypy eslint prettier shellcheck shfmt
    psql mysql mariadb sqlite3 mongosh redis-cli make just mvn gradle gradlew
    glab aws az helm terraform tofu vercel pip brew apt apt-get dnf apk gem
    claude codex gemini opencode llm openlore""")
# These have subcommands of their own, and start another program only after one of these.
_LAUNCH_AFTER = {
    **dict.fromkeys(("docker", "podman", "docker-compose", "kubectl"), _words("exec run")),
    **dict.fromkeys(("npm", "bundle"), _words("exec x")),
    **dict.fromkeys(("uv", "poetry", "pdm", "pipx", "conda", "mamba"), _words("run")),
    **dict.fromkeys(("gh", "gcloud"), _words("ssh")),
    "cargo": _words("watch"),
    "go": _words("run tool"),
}
_GIT_LAUNCHES = {"submodule": ("foreach",), "bisect": ("run",), "rebase": ("-x", "--exec")}
# After one of these as its subcommand, a program is given names.
_NAMING_VERBS = _words("""
    install i add remove uninstall update upgrade use search info show view list ls why help test
    build lint format check log logs commit describe create issue comment note remember""")
# What follows one of these is meant to be run.
_SHELL_OPTIONS = _words("-c --command --run --exec /c /k -command")
_MARKERS = _SHELL_OPTIONS | _words("-- -x exec x run dlx foreach")
_PROSE_OPTION = re.compile(
    r"-[mk]|--(?:[a-z]+-)?(?:message|title|body|description|comment|text|notes?|reason|summary"
    r"|subject|prompt|query|search|grep|pattern|filter|name|label|data)"
)
_PROSE_WORDS = _words("""
    the is are was were be been of and or not never with without that this it when why how what
    after before because instead please should must will would has does on by from""")
# These are also everyday words, and many programs' own subcommands.
_FILE_VERBS = _words("rm mv cp ln install truncate touch patch unlink shred tee")
_SCRIPT_EXTENSIONS = (".py", ".js", ".cjs", ".mjs", ".ts", ".rb", ".pl", ".php")
_INSTALLED = re.compile(r"node_modules|site-packages")
# How those languages hand a string to a shell, or split it into a command's words.
_RUNS_STRING = re.compile(
    r"""shell['"]?\s*[=:]\s*[Tt]rue|['"]-l?c['"]|\b(?:system|exec|qx)\s*[($@'"{]|\bsystem +ARGV"""
    r"|\b(?:popen|execSync|execaCommand|shell_exec|passthru|get(?:status)?output|pexpect|Open3)"
    r"|shlex\.split|subprocess_shell|(?:subprocess\.|spawn)\w*\([^)\n]*\.split\("
)
_MOST_GUESSES = 64  # Past that many words, only a program that is known here is looked for.


class Launch(NamedTuple):
    words: list[str]
    environment: dict[str, str]
    # Whether the rest of the line is known to be this program's, so that it is read in turn.
    is_final: bool = False


class Script(NamedTuple):
    text: str
    environment: dict[str, str]
    is_marked: bool  # It follows an option such as `-c`.


def launched_by(words: list[str], folder: str) -> Iterator[Launch | Script]:
    """Each command that may start at one of the words, and each word that may be a shell line."""
    start = _first_candidate(words)
    quotes_are_text = _takes_quoted_text(words[0], folder)
    environment: dict[str, str] = {}
    is_marked, guesses = start > 1, 0
    for at in range(start, len(words)):
        word, previous = words[at], words[at - 1].lower()
        name, sign, value = word.partition("=")
        has_space = re.search(r"\s", word) is not None
        if _PROSE_OPTION.fullmatch(previous) and (has_space or previous.startswith("--")):
            continue
        if word.lower() in _MARKERS:
            is_marked = True
        elif sign and name.isidentifier():
            environment[name] = value
        elif word.startswith("-"):
            is_text = _PROSE_OPTION.fullmatch(name) or _is_prose(value)
            if (
                value
                and has_space
                and not is_text
                and (name in _SHELL_OPTIONS or not quotes_are_text)
            ):
                yield Script(value, dict(environment), name in _SHELL_OPTIONS)
        elif has_space and not os.path.isfile(os.path.join(folder, word)):
            if not _is_prose(word) and (previous in _SHELL_OPTIONS or not quotes_are_text):
                yield Script(word, dict(environment), previous in _SHELL_OPTIONS)
        elif _is_final(words, at):
            if _may_start(words, at, folder, is_marked):
                yield Launch(words[at:], environment, is_final=True)
            return
        else:
            guesses += 1
            if guesses <= _MOST_GUESSES and _may_start(words, at, folder, is_marked):
                yield Launch(words[at:], dict(environment))
            is_marked = False


def takes_text(program: str) -> bool:
    return program in _NEVER_LAUNCH


def has_marker(words: list[str]) -> bool:
    """Whether a word such as `--` or `exec` says that a command follows."""
    return not _MARKERS.difference(("run", "x")).isdisjoint(words)


def _takes_quoted_text(program: str, folder: str) -> bool:
    """Whether the program is a script whose source shows no way to run a string as a command.

    An installed package is left out, since its entry point shows nothing of what it does.
    """
    if not program.lower().endswith(_SCRIPT_EXTENSIONS) or _INSTALLED.search(program):
        return False
    source, _ = Edit(os.path.join(folder, os.path.expanduser(program))).texts()
    has_backticks = program.lower().endswith((".rb", ".pl", ".php")) and "`" in source
    return not has_backticks and _RUNS_STRING.search(source) is None


def _first_candidate(words: list[str]) -> int:
    """Where a launched command could start. Past the last word, if the program launches none."""
    program = name_of(words[0])
    if program in _NEVER_LAUNCH or wrappers.is_interpreter(program):
        return len(words)
    verbs: frozenset[str] | tuple[str, ...]
    if program == "git":
        verbs = next((_GIT_LAUNCHES[each] for each in words if each in _GIT_LAUNCHES), ())
    elif program in _LAUNCH_AFTER:
        verbs = _LAUNCH_AFTER[program]
    else:
        return len(words) if _NAMING_VERBS.intersection(words[1:2]) else 1
    for at, word in enumerate(words):
        if word in verbs:
            return at + 1
        if word.partition("=")[0] in verbs:
            return at
    return len(words)


def _is_final(words: list[str], at: int) -> bool:
    """Whether a known program starts here, rather than being named as a package or a value."""
    program, previous = name_of(words[at]), words[at - 1].lower()
    following = words[at + 1] if at + 1 < len(words) else ""
    is_package = re.match(r"[\w.-]+(?:@|/[\w.-]+$)", words[at])  # `node@22`, or `alpine/git`.
    if following in ("--run", "--command") or is_package:
        return False
    if wrappers.is_known(program):
        return True
    if previous.startswith("-") and previous not in _MARKERS:
        return program in ("echo", "printf", "grep", "rg", "man")
    if following == "--":
        return program in ("echo", "printf", "grep", "rg")
    if program in _NAMING_VERBS:  # As in `docker exec test ...`.
        return False
    return program == "git" or program in _NEVER_LAUNCH or program in _LAUNCH_AFTER


def _may_start(words: list[str], at: int, folder: str, is_marked: bool) -> bool:
    """Whether the word at this index is plausible as the start of a command."""
    word, arguments = words[at], words[at + 1 : at + _MOST_GUESSES]
    program = name_of(word)
    if program in ("deploy", "publish") and "/" not in word:  # A host, a container or a user.
        return False
    if is_marked or word.startswith("./"):
        return True
    if program in _FILE_VERBS:
        is_forced = any(re.fullmatch(r"-\w*(?:[rR]f|f[rR])\w*", each) for each in arguments)
        return is_forced or any(_names_file(each, folder) for each in arguments)
    if "." in program and not program.startswith(("mkfs", "git")):
        # This is either a script or a file to work on.
        return at == 1 and os.access(os.path.join(folder, word), os.X_OK)
    if words[at - 1].startswith("-"):
        return any(not each.startswith("-") for each in arguments)
    return bool(arguments) or at == 1


def _names_file(word: str, folder: str) -> bool:
    return bool(re.search(r"[/*]|\{\}", word)) or os.path.lexists(os.path.join(folder, word))


def _is_prose(text: str) -> bool:
    """Whether the text reads as an English sentence, and not as a command."""
    unquoted = re.sub(r"\"[^\"]*\"|'[^']*'", "", text)
    return "&&" not in unquoted and not _PROSE_WORDS.isdisjoint(unquoted.lower().split())
