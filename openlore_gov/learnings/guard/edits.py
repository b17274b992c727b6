"""The changes to files that a shell command makes, as far as its words tell.

Where the new content cannot be known, the edit empties the file.
"""

import os
import re
from collections.abc import Iterator

from openlore_gov.learnings.guard import listings, paths
from openlore_gov.learnings.guard.calls import Call
from openlore_gov.learnings.guard.git_commands import ONLY_READS_PATCH
from openlore_gov.learnings.guard.tool_calls import Edit, of_patch
from openlore_gov.learnings.guard.wrappers import LISTED

_REMOVING = ("rm", "rmdir", "unlink", "shred", "truncate", "rimraf", "trash", "git rm")
_COPYING = ("cp", "mv", "ln", "install", "rsync", "git mv")
_OUTPUT_OPTIONS = {"curl": "--output", "sort": "--output", "wget": "--output-document"}
# With one of these, any program rewrites the files that it is given.
_REWRITING = {"--in-place", "--inplace", "--write", "--fix"}


def of_call(call: Call) -> Iterator[Edit]:
    command, operands = call.command, call.positional
    for path, appends in command.writes.items():
        yield Edit(paths.as_stored(path), command.output, "" if appends else None)
    if call.is_trial:
        return
    name = call.program
    if name == "git":
        name, operands = f"git {call.verb}", operands[1:]
    if name in _REMOVING:
        yield from (Edit(each, is_removal=True) for each in _files(call, operands))
    elif name == "find" and "-delete" in call.flags:
        yield from (Edit(each, is_removal=True) for each in listings.listed_by(command))
    elif name in _COPYING:
        yield from _copies(call, operands, moves=name.endswith("mv"))
    elif name in ("tee", "sponge"):
        old = "" if call.flags & {"-a", "--append"} else None
        yield from (Edit(each, command.stdin, old) for each in _files(call, operands))
    elif name == "touch":
        yield from (Edit(each, old="") for each in _files(call, operands))
    elif name == "chmod":
        yield from _mode_changes(call)
    elif name == "dd":
        targets = [each[3:] for each in operands if each.startswith("of=")]
        yield from map(Edit, _files(call, targets))
    elif target := call.values.get(_OUTPUT_OPTIONS.get(name, "")):
        if target != "-":
            yield from map(Edit, _files(call, [target]))
    elif name in ("sed", "perl", "ruby"):
        if "--in-place" in call.flags:
            yield from _substitutions(call)
    elif name in ("git apply", "patch"):
        yield from _patched(call, operands)
    elif name in ("apply_patch", "applypatch"):
        yield from of_patch("\n".join([*operands, command.stdin]), command.folder)
    elif _rewrites(call):
        files = _files(call, operands) if LISTED in operands else listings.within(command, operands)
        yield from (Edit(each, old="") for each in files if os.path.isfile(each))


def _files(call: Call, words: list[str]) -> Iterator[str]:
    """The files that these words stand for, with wildcards and the `{}` of `find` expanded."""
    command = call.command
    for word in words:
        if LISTED not in word:
            yield from paths.matching(command.path(word))
        elif command.lister:
            listed = listings.listed_by(command.lister)
            yield from (command.path(word.replace(LISTED, each)) for each in listed)


def _copies(call: Call, operands: list[str], *, moves: bool) -> Iterator[Edit]:
    if "--target-directory" in call.values:
        operands = [*operands, call.values["--target-directory"] + "/"]
    if len(operands) < 2:
        return
    *sources, last = operands
    target = paths.as_stored(call.command.path(last))
    is_folder = last.endswith("/") or os.path.isdir(target)
    for source in _files(call, sources):
        if LISTED in last:
            target = call.command.path(last.replace(LISTED, source))
        inner = os.path.join(target, os.path.basename(source))
        yield Edit(inner if is_folder else target, Edit(source).texts()[0])
        if moves:
            yield Edit(source, is_removal=True)


def _mode_changes(call: Call) -> Iterator[Edit]:
    makes_executable = any(re.fullmatch(r"[ugoa]*\+x|7[0-7]{2}", word) for word in call.positional)
    for file in filter(os.path.lexists, _files(call, call.positional)):
        if makes_executable and os.access(file, os.X_OK):
            continue
        # Git ignores a hook that is not executable, so `-x` counts as emptying the file.
        yield Edit(file) if "-x" in call.flags else Edit(file, old="")


def _substitutions(call: Call) -> Iterator[Edit]:
    scripts = [each for each in call.operands if not os.path.isfile(call.command.path(each))]
    swaps, deletions = [], []
    for script in scripts:
        swaps += [(old, new) for _, old, new in re.findall(r"\bs([^\w\s])(.*?)\1(.*?)\1", script)]
        deletions += [(old, "") for old in re.findall(r"/([^/]*)/d\b", script)]
    # A script that neither swaps nor deletes is taken to insert its own text.
    changes = swaps + deletions or [("", "".join(scripts[:1]))]
    for file in filter(os.path.isfile, _files(call, call.positional)):
        for old, new in changes:
            yield Edit(file, new, old)


def _patched(call: Call, operands: list[str]) -> Iterator[Edit]:
    command = call.command
    if call.flags & ONLY_READS_PATCH and "--apply" not in call.flags:
        return
    names = operands if call.program == "git" else [*operands[1:], call.values.get("--input", "")]
    files = [command.reads, *map(command.path, names)]
    diff = "\n".join([command.stdin, *(Edit(each).texts()[0] for each in files)])
    diff = re.sub(r"(?m)^--- (?:a/)?([^\t\n]+).*\n\+\+\+ /dev/null.*", r"*** Delete File: \1", diff)
    diff = re.sub(r"(?m)^--- .*\n\+\+\+ (?:b/)?([^\t\n]+).*", r"*** Update File: \1", diff)
    yield from of_patch(diff, command.folder)


def _rewrites(call: Call) -> bool:
    if call.program == "awk":
        return call.values.get("--include") == "inplace"
    return bool(call.flags & _REWRITING) and call.program not in ("openlore", "git", "echo", "grep")
