"""What each git hook does. Each imports only what it needs, as most run at every commit."""

import os
import sys
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.drift.findings import DECISION_KINDS, Verdict
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation.git import in_progress
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.gates import receipts

GATES = ("pre-commit", "pre-merge-commit", "pre-push")
HOOKS = (*GATES, "post-commit", "post-merge", "post-rewrite")
# With this set, a hook prints its value and stops, which shows that git can reach the gate.
PROBE = "OPENLORE_HOOK_PROBE"


class Call(Struct, frozen=True):
    hook: str
    arguments: tuple[str, ...]
    from_framework: bool  # The pre-commit framework passes variables in place of git's input.
    only: str | None = None  # It also has a hook for drift, and another for decisions.


class Refusal(Struct, frozen=True):
    """What git is doing must stop, for a reason that is not in the code."""

    lines: tuple[str, ...]


def run(workspace: Workspace, call: Call, scope: Scope) -> Iterator[Verdict | Refusal | str]:
    """Verdicts, refusals, and lines that are only to be said."""
    scope = replace(
        scope,
        decisions="ignore" if call.only == "drift" else "block",
        kinds=DECISION_KINDS if call.only == "decisions" else (),
    )
    if call.hook == "pre-push":
        yield from _push(workspace, call, scope)
    elif call.hook in GATES:
        yield _commit(workspace, call, scope)
    else:
        yield from _note(workspace, call)


def _commit(workspace: Workspace, call: Call, scope: Scope) -> Verdict:
    from openlore_gov.gates.check import Selection, check

    if call.from_framework and (base := os.environ.get("PRE_COMMIT_FROM_REF")):
        return check(
            workspace, Selection(base=base, head=os.environ.get("PRE_COMMIT_TO_REF")), scope
        )
    verdict = check(workspace, Selection(staged=True), scope)
    receipts.leave(workspace.repo, call.only or "", verdict)
    return verdict


def _push(workspace: Workspace, call: Call, scope: Scope) -> Iterator[Verdict | Refusal | str]:
    from openlore_gov.gates import protected_refs, push, sharing

    if call.from_framework:
        remote, updates = (
            os.environ.get("PRE_COMMIT_REMOTE_NAME"),
            push.framework_updates(os.environ),
        )
    else:
        remote, updates = next(iter(call.arguments), None), push.read_updates(_input())
    if lines := protected_refs.refusal(workspace.objects, remote, updates):
        yield Refusal(tuple(lines))
        return
    verdicts = list(push.judge_push(workspace, remote, updates, scope))
    # If the code is in step, a teammate's review may yet open the decision gate, or close it.
    if remote and all(x.kind in DECISION_KINDS for each in verdicts for x in each.blocking):
        sync = sharing.PushSync(workspace, remote, updates)
        if sync.receive(scope.config):
            verdicts = list(push.judge_push(workspace, remote, updates, scope))
        if not any(each.blocking for each in verdicts):
            sync.send()
        yield from sync.report()
    yield from verdicts


def _note(workspace: Workspace, call: Call) -> Iterator[str]:
    from openlore_gov.gates import commit_notes

    hook = in_progress.framework_stage() if call.from_framework else call.hook
    if hook == "post-rewrite":
        is_amend = (
            os.environ.get("PRE_COMMIT_REWRITE_COMMAND", "".join(call.arguments[:1])) == "amend"
        )
        lines = (
            in_progress.rewritten(workspace.objects, is_amend) if call.from_framework else _input()
        )
        commit_notes.follow(workspace.objects, lines, is_amend=is_amend)
    elif commit_notes.note_commit(workspace, after_merge=hook == "post-merge"):
        yield "this commit skipped a gate that would have stopped it, and its note says so."


def _input() -> str:
    return os.fsdecode(sys.stdin.buffer.read())
