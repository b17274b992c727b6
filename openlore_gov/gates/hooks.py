"""What each git hook does. Each imports only what it needs, as most run at every commit."""

import os
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov import config
from openlore_gov.drift.scope import Scope
from openlore_gov.errors import OpenloreError
from openlore_gov.findings import DECISION_KINDS, Verdict
from openlore_gov.gates import receipts
from openlore_gov.git import pending, snapshots
from openlore_gov.workspace import Workspace

if TYPE_CHECKING:
    from openlore_gov.gates.push import Update

GATES = ("pre-commit", "pre-merge-commit", "pre-push")
HOOKS = (*GATES, "post-commit", "post-merge", "post-rewrite")
# With this set, a hook prints its value and stops, which shows that git can reach the gate.
PROBE = "OPENLORE_HOOK_PROBE"
_SYNC_SECONDS = 30


class Call(Struct, frozen=True):
    hook: str
    arguments: tuple[str, ...]
    from_framework: bool  # The pre-commit framework passes variables in place of git's input.
    only: str | None = None  # It also has a hook for drift, and another for decisions.


def run(workspace: Workspace, call: Call, scope: Scope) -> Iterator[Verdict | str]:
    """Verdicts, and lines that are only to be said."""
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


def _push(workspace: Workspace, call: Call, scope: Scope) -> Iterator[Verdict | str]:
    from openlore_gov.gates import push

    if call.from_framework:
        remote, updates = (
            os.environ.get("PRE_COMMIT_REMOTE_NAME"),
            push.framework_updates(os.environ),
        )
    else:
        remote, updates = next(iter(call.arguments), None), push.read_updates(_input())
    # First, so that the gate knows of a teammate's approval.
    yield from _sync(workspace, remote, updates, scope)
    yield from push.judge_push(workspace, remote, updates, scope)


def _sync(
    workspace: Workspace, remote: str | None, updates: "list[Update]", scope: Scope
) -> Iterator[str]:
    """Whatever goes wrong here, the user's push goes on."""
    from openlore_gov.drift import projects

    repo = workspace.repo
    try:
        tip = snapshots.of_commit(workspace.objects, workspace.objects.commit("HEAD"))
        roots = {"", *projects.every(tip, "", workspace.cache)}
        settings = (
            scope.config or config.on_disk(repo, root, workspace.cache) for root in sorted(roots)
        )
        # A push that names our refs itself would be refused once we had moved them.
        is_ours = any(update.ref.startswith("refs/openlore/") for update in updates)
        if (
            not (remote and any(each.sync.on_push for each in settings))
            or is_ours
            or pending.is_dry_run()
        ):
            return
        from openlore_gov import log
        from openlore_gov.git.remotes import Remote
        from openlore_gov.log.sync import sync

        events = sync(workspace.objects, Remote(repo, remote, _SYNC_SECONDS))[log.REF]
        if events.sent or events.received:
            yield f"synced the log with {remote}: {events.sent} sent, {events.received} received."
    except (OpenloreError, OSError) as error:
        yield f"the log was not synced, and the push goes on: {error}"


def _note(workspace: Workspace, call: Call) -> Iterator[str]:
    from openlore_gov.gates import noting

    hook = pending.framework_stage() if call.from_framework else call.hook
    if hook == "post-rewrite":
        is_amend = (
            os.environ.get("PRE_COMMIT_REWRITE_COMMAND", "".join(call.arguments[:1])) == "amend"
        )
        lines = pending.rewritten(workspace.objects, is_amend) if call.from_framework else _input()
        noting.follow(workspace.objects, lines, is_amend=is_amend)
    elif noting.note_commit(workspace, after_merge=hook == "post-merge"):
        yield "this commit skipped a gate that would have stopped it, and its note says so."


def _input() -> str:
    return os.fsdecode(sys.stdin.buffer.read())
