"""Exchanging the log with a remote, and finding what that leaves for a person to settle."""

from collections.abc import Callable

from msgspec import Struct

from openlore_gov.decisions.records import Decision
from openlore_gov.decisions.store import DecisionStore
from openlore_gov.foundation import log
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git.remotes import Remote
from openlore_gov.foundation.log import home, kept_ref, notes
from openlore_gov.foundation.log import sync as log_sync
from openlore_gov.foundation.log.sync import SyncCounts
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.learnings import conflicts, shared
from openlore_gov.learnings.policy import Policy
from openlore_gov.learnings.records import Learning


class SyncResult(Struct, frozen=True, kw_only=True):
    remote: Remote
    events: SyncCounts
    notes: SyncCounts
    conflicting_decisions: list[Decision]  # Approved in one clone and rejected in another.
    new_learnings: list[Learning]
    conflicting_learnings: list[Learning]  # The new ones that contradict an active learning.
    problems: list[str]  # About events that cannot be read.


def sync(
    workspace: Workspace,
    remote_name: str | None,
    confirm: Callable[[str], bool],
    *,
    push: bool = True,
    restore: bool = False,
) -> SyncResult:
    """Fetch, merge and push the log and the notes.

    `confirm` is given a warning if the remote seems to be another project. With `restore`, a
    local log that is damaged beyond repair is dropped first.
    """
    if restore:
        kept_ref.discard_if_damaged(workspace.objects)
    remote = home.remote_to_sync(workspace.objects, remote_name, confirm)
    before = _active_learnings(workspace)
    counts = log_sync.sync(workspace.objects, remote, push=push)
    after = _active_learnings(workspace) if counts[log.REF].received else before
    new_learnings = [learning for name, learning in after.items() if name not in before]
    ledger = DecisionStore(workspace).ledger
    return SyncResult(
        remote=remote,
        events=counts[log.REF],
        notes=counts[notes.REF],
        conflicting_decisions=[each for each in ledger if ledger.status(each) == "conflict"],
        new_learnings=new_learnings,
        conflicting_learnings=[
            new for new in new_learnings if conflicts.among(new, after.values())
        ],
        problems=ledger.problems,
    )


def _active_learnings(workspace: Workspace) -> dict[str, Learning]:
    try:
        return {learning.id: learning for learning in shared.read(Policy(workspace)).active}
    except OpenloreError:  # A config that cannot be read is no reason not to sync.
        return {}
