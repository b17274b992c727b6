"""What people and agents do with decisions. The CLI, the tools, the viewer and `api` call these.

Writing decisions into specs and ADRs is `writeback.write_back`. It is a module of its own so that
the other operations start without the editors of those files.
"""

from msgspec import Struct

from openlore_gov.decisions import composing
from openlore_gov.decisions.composing import Draft
from openlore_gov.decisions.importing import import_pending
from openlore_gov.decisions.records import (
    Content,
    Decision,
    Edited,
    Recorded,
    Reviewed,
    ReviewVerdict,
    Status,
    Taken,
)
from openlore_gov.decisions.store import DecisionStore, Transport
from openlore_gov.foundation.actors import Actor
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.specs.project import Project


class RecordResult(Struct, frozen=True):
    decision: Decision
    is_new: bool
    warnings: list[str]


class ReviewResult(Struct, frozen=True):
    decision: Decision
    # The files that hold a decision which is now rejected. A person has to take it out of them.
    stale_files: tuple[str, ...]


def open_store(
    workspace: Workspace,
    actor: Actor | None = None,
    tree: Snapshot | None = None,
    *,
    dry_run: bool = False,
) -> tuple[DecisionStore, list[str]]:
    """Return the store for these operations, and notes on what was imported into it.

    The npm tool's pending decisions are imported first, except in a dry run.
    """
    store = DecisionStore(workspace, actor, tree)
    return store, [] if dry_run else import_pending(store)


def list_decisions(store: DecisionStore, status: Status | None = None) -> list[Decision]:
    """Return the decisions of all branches, oldest first."""
    if status is None:
        return list(store.ledger)
    return [decision for decision in store.ledger if store.has_status(decision, status)]


def record(store: DecisionStore, draft: Draft) -> RecordResult:
    """Record a decision on this branch. An exact repeat gives the decision that exists."""
    content = composing.compose(store, draft)
    name, existing = composing.identify(store, content)
    if existing is None or not store.branch.has(existing):
        store.append(Recorded(id=name, content=content, branch=store.branch.name))
    decision = store.ledger.require(name)
    return RecordResult(decision, existing is None, list(composing.warnings(store, decision)))


def take(store: DecisionStore, decision: Decision) -> Decision:
    """Have a decision count on this branch too, as when the branch was made after it."""
    if not store.branch.has(decision):
        store.append(Taken(id=decision.id, branch=store.branch.name))
    return store.ledger.require(decision.id)


def edit(store: DecisionStore, decision: Decision, content: Content) -> Decision:
    """Change a decision. An approval is for the words that were read, so it needs a new one."""
    if decision.written_at:
        raise OpenloreError(f"{decision.id} is written back. Record a decision that supersedes it")
    content = composing.validated(content)
    if content != decision.content:
        store.append(Edited(id=decision.id, content=content))
    return store.ledger.require(decision.id)


def review(
    store: DecisionStore,
    decision: Decision,
    verdict: ReviewVerdict,
    note: str = "",
    *,
    transport: Transport,
) -> ReviewResult:
    """Approve or reject a decision.

    The review replaces every earlier one that its author could see, and so settles a conflict.
    """
    require_reviewable(store, decision, verdict)
    if store.actor.via == "agent" and needs_person(store, decision, verdict):
        raise OpenloreError(
            f"{decision.id} was not {verdict}: that is for a person, and this is an agent's shell "
            f"({store.actor.agent}). Ask a person to run, in their own terminal: "
            f"{review_command(decision, verdict)}"
        )
    reviewed = Reviewed(
        id=decision.id,
        verdict=verdict,
        digest=decision.content.digest,
        note=composing.for_the_log(note.strip(), "the note", composing.MAX_TEXT),
        replaces=tuple(earlier.event for earlier in decision.reviews),
    )
    store.append(reviewed, trust=store.ledger.trust(decision.content.project))
    decision = store.ledger.require(decision.id)
    store.record_telemetry(
        f"decision_{verdict}", transport, id=decision.id, title=decision.content.title
    )
    return ReviewResult(decision, store.files_holding(decision) if verdict == "rejected" else ())


def review_command(decision: Decision, verdict: ReviewVerdict) -> str:
    flag = "--approve" if verdict == "approved" else "--reject"
    return f"openlore decisions {flag} {decision.id}"


def needs_person(store: DecisionStore, decision: Decision, verdict: ReviewVerdict) -> bool:
    """Whether only a person may give this review.

    An agent may reject a draft. It may give or overturn an approval only if the config allows it.
    Only the committed config counts, so that an agent cannot allow itself with an edit.
    """
    earlier_verdicts = [earlier.data.verdict for earlier in store.ledger.reviews(decision)]
    if verdict != "approved" and "approved" not in earlier_verdicts:
        return False
    objects = store.workspace.objects
    head = snapshots.of_commit(objects, objects.commit("HEAD"))
    project = Project(head, decision.content.project, store.workspace.cache)
    return not project.config.decisions.agent_approval


def require_reviewable(store: DecisionStore, decision: Decision, verdict: ReviewVerdict) -> None:
    if verdict == "approved" and (successor := store.ledger.successor(decision)):
        raise OpenloreError(f"{decision.id} is superseded by {successor.id}. Review that one")
