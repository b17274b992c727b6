"""Writing git notes on commits that have just been made or rewritten."""

import contextlib
import re

from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import history, in_progress
from openlore_gov.foundation.git.objects import Commit, Objects
from openlore_gov.foundation.log import notes
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.gates import receipts
from openlore_gov.gates.receipts import Result


def note_commit(workspace: Workspace, *, after_merge: bool = False) -> bool:
    """Note HEAD, if it was made here. Return whether it skipped a gate that would block it."""
    objects, repo = workspace.objects, workspace.repo
    commit, receipt = objects.commit("HEAD"), receipts.take(repo)
    if commit is None:
        return False
    was_run = bool(receipt.results) and receipt.is_of(commit)
    if not was_run and in_progress.is_rebasing(repo):
        return False  # It gets the note of the commit that it replaces.
    if after_merge and not (
        len(commit.parents) > 1 and "Merge made" in history.last_reflog_message(repo)
    ):
        return False
    # Another hook, a formatter say, may have changed the files after the gate had passed them.
    is_exact = was_run and receipt.tree == commit.tree
    results = list(receipt.results.values()) if is_exact else _judged_now(workspace, commit)
    notes.write(objects, {commit.oid: receipts.note(results, was_run=was_run)})
    return any(result.blocking for result in results)


def carry_over(objects: Objects, rewritten: str, *, is_amend: bool) -> None:
    """Copy notes to rewritten commits. Each line of `rewritten` has an old and a new commit."""
    pairs = [line.split()[:2] for line in rewritten.split("\n") if len(line.split()) > 1]
    known = notes.read(objects, [oid for pair in pairs for oid in pair])
    lines: dict[str, list[str]] = {}
    for old, new in pairs:
        if old not in known:
            continue
        new_lines = re.findall(r".+", known.get(new, ""))
        inherited = re.findall(r".+", known[old])
        # An amend has its own verdict, so it inherits only the decisions that it lacks.
        if is_amend and new_lines:
            named = receipts.decisions_in(known[new])
            inherited = [line for line in inherited if receipts.decisions_in(line) - named]
        lines[new] = [*lines.get(new, new_lines), *inherited]
    changed = {}
    for oid, note_lines in lines.items():
        text = "".join(f"{line}\n" for line in dict.fromkeys(note_lines))
        if text != known.get(oid):
            changed[oid] = text
    notes.write(objects, changed)


def _judged_now(workspace: Workspace, commit: Commit) -> list[Result]:
    from openlore_gov.drift.scope import Scope
    from openlore_gov.gates.commit import judge_made

    with contextlib.suppress(OpenloreError):
        return [Result.of(judge_made(workspace, commit, Scope(decisions="block", ranks=False)))]
    return []
