"""A call of the gate in a hook or in a manager's config, and recognising one that a user wrote."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator

from msgspec import Struct

from openlore_gov.foundation.git.repository import Repository
from openlore_gov.gates.hooks import GATES
from openlore_gov.interfaces.setup.hook_scripts import WITH_INPUT

PROGRAM_SETTING = "openlore.hookProgram"
# For a config that is committed. The path is in git's config, as a GUI client has a bare PATH.
PROGRAM = f'"$(git config --default openlore-gov {PROGRAM_SETTING})"'
PROGRAM_PROBE = ("sh", "-c", f"{PROGRAM} hooks run pre-commit")

_CALL = re.compile(r"\bopenlore(?:[-_]gov)?\S* +hooks +run +(.*)")
_ONLY = re.compile(r"--only[ =](drift|decisions)")
_ARGUMENTS = re.compile(r"\$\{?[@*1]|\{[01]\}")  # The shell's, and Lefthook's.
_ERREXIT = re.compile(r"^(?:#!.* |set +)-\w*e", re.MULTILINE)
_BLOCK_STARTS = ("if", "case", "for", "while", "until", "{")
_BLOCK_ENDS = ("fi", "esac", "done", "}")


class Job(Struct, frozen=True):
    source: str  # The file that holds the call.
    flaw: str = ""  # Why drift can get past it. Empty if it works.
    only: str | None = None  # It runs just this one of the two gates.
    probe: tuple[str, ...] = ()  # A command that starts it, and nothing of the user's.


def working(jobs: list[Job]) -> list[Job]:
    return [job for job in jobs if not job.flaw]


def are_complete(jobs: list[Job]) -> bool:
    """Whether these jobs together run both the drift gate and the decision gate."""
    gates = {job.only for job in working(jobs)}
    return None in gates or gates == {"drift", "decisions"}


def call_arguments(command: str) -> list[str]:
    """The words after `openlore hooks run` in a command."""
    call = _CALL.search(command)
    return re.findall(r"[^\s'\";]+", call[1]) if call else []


def only_gate(command: str) -> str | None:
    only = _ONLY.search(command)
    return only[1] if only else None


def in_shell(
    repo: Repository, script: str, hook: str, source: str, *, stops_on_error: bool = False
) -> list[Job]:
    """The calls that a shell script always reaches. The script is read, and never run."""
    stops_on_error = stops_on_error or bool(_ERREXIT.search(script))
    statements = list(_statements(script.replace(PROGRAM, "openlore-gov")))
    calls = []
    depth = 0  # Of the conditions and loops around a statement.
    for number, words in enumerate(statements, 1):
        depth += len({words[0], words[-1]}.intersection(_BLOCK_STARTS))
        if words[0] in _BLOCK_ENDS:
            depth -= 1
        if depth > 0:
            continue
        if hook in call_arguments(" ".join(words)) and words[0] not in ("echo", "printf", ":"):
            is_last = number == len(statements) or words[0] == "exec"
            flaw = _flaw(repo, words, hook, is_last, stops_on_error)
            where = f"the call of the gate in {source} {flaw}" if flaw else ""
            calls.append(Job(source, where, only_gate(" ".join(words))))
        if words[0] in ("exit", "exec"):
            break
    return calls


def missing_program(repo: Repository, words: list[str]) -> str:
    """The program that a command starts with, if it cannot be found."""
    program = next((word for word in words if word != "exec" and "=" not in word), "")
    path = os.path.expanduser(program)
    if "$" in program or shutil.which(repo.path(path) if "/" in path else path):
        return ""
    return program


def _flaw(repo: Repository, words: list[str], hook: str, is_last: bool, errexit: bool) -> str:
    """Why the statement that calls the gate lets drift through, or an empty string."""
    at = words.index("hooks") if "hooks" in words else 0
    before, after = words[:at], words[at:]
    if "||" in before or "|" in before:
        return "depends on the command before it"
    start = max((n + 1 for n, word in enumerate(before) if word == "&&"), default=0)
    if program := missing_program(repo, words[start:]):
        return f"needs {program}, which was not found"
    if hook in WITH_INPUT and not _ARGUMENTS.search(" ".join(after)):
        return "does not get git's arguments"
    if hook in GATES and not _stops_hook(after, is_last, errexit):
        return "does not stop the hook when it fails"
    return ""


def _stops_hook(words: list[str], is_last: bool, errexit: bool) -> bool:
    if "|" in words or "&" in words:
        return False
    if "||" in words:
        otherwise = words[words.index("||") + 1 :]
        return otherwise[:1] == ["exit"] and otherwise[1:] != ["0"]
    return is_last or (errexit and "&&" not in words)


def _statements(script: str) -> Iterator[list[str]]:
    for line in re.sub(r"\\\n|(?<=&&|\|\|)\s*\n", " ", script).splitlines():
        reader = shlex.shlex(line, posix=True, punctuation_chars=True)
        reader.whitespace_split = True
        try:
            words = list(reader)
        except ValueError:  # A string goes on in the next line.
            words = line.split()
        statement: list[str] = []
        for word in [*words, ";"]:
            if word != ";":
                statement.append(word)
            elif statement:
                yield statement
                statement = []
