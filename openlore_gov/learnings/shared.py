"""Replaying the log's events into the shared learnings."""

import msgspec
from msgspec import Struct

from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.log import event_store
from openlore_gov.foundation.log.events import Event
from openlore_gov.learnings import keywords
from openlore_gov.learnings.policy import Policy, is_owner, needs_owner
from openlore_gov.learnings.records import (
    KINDS,
    Content,
    Data,
    Edited,
    Forgotten,
    Learning,
    Status,
    Step,
)

_STANDING = ("active", "pending")


class SharedLearnings(Struct, frozen=True):
    learnings: dict[str, Learning] = {}
    problems: list[str] = []

    @property
    def active(self) -> list[Learning]:
        return [each for each in self.learnings.values() if each.status == "active"]


def read(policy: Policy) -> SharedLearnings:
    workspace = policy.workspace
    cache, tree = workspace.cache, event_store.snapshot(workspace)
    if tree is None:
        return SharedLearnings()

    def projects() -> list[str]:
        data = (each for _, each in _events(policy, tree, []))
        return sorted({each.content.project for each in data if not isinstance(each, Forgotten)})

    roots = cache.remember("learning projects", tree.tree, list[str], projects, latest_only=True)
    key = repr([tree.tree, [(policy.owners(root), policy.trust(root).allowed) for root in roots]])
    return cache.remember(
        "learnings", key, SharedLearnings, lambda: _fold(policy, tree), latest_only=True
    )


def _events(policy: Policy, tree: Snapshot, problems: list[str]) -> list[tuple[Event, Data]]:
    found: list[tuple[Event, Data]] = []
    for event in event_store.read(policy.workspace, tree).events:
        try:
            if event.kind in KINDS:
                data: Data = msgspec.json.decode(event.data, type=KINDS[event.kind])
                content = None if isinstance(data, Forgotten) else data.content
                if content and content.required and content.required.problem(content.paths):
                    raise msgspec.ValidationError(content.required.problem(content.paths))
                found.append((event, data))
        except msgspec.ValidationError as error:
            problems.append(f"Event {event.id[:12]} is malformed and was skipped: {error}")
    return found


def _fold(policy: Policy, tree: Snapshot) -> SharedLearnings:
    """An approval may need an owner, but retiring does not.

    Otherwise a change to the list of owners would bring retired learnings back.
    """
    shared = SharedLearnings()
    for event, data in _events(policy, tree, shared.problems):
        known = shared.learnings.get(data.id)
        if known and not _may_touch(policy, event, known):
            continue
        if isinstance(data, Forgotten):
            _retire(known, "forgotten", event)
        elif not isinstance(data, Edited) or (known and known.status in _STANDING):
            before = known.content if known and known.status == "active" else None
            why = _objection(policy, event, before, data.content)
            settled = {
                other.id: (data.content.scope, other.content.scope)
                for other in filter(None, map(shared.learnings.get, data.beside))
            }
            new = shared.learnings[data.id] = Learning(
                id=data.id,
                content=data.content,
                status="pending" if why else "active",
                history=known.history if known else [],
                beside=(known.beside if known else {}) | settled,
                note=f"{event.actor.name} approved it, but {why}." if why else "",
                terms=keywords.terms_of(data.content.statement),
                names=keywords.names_of(data.content),
            )
            what = "edited" if isinstance(data, Edited) else "approved"
            if data.automatic:
                what += " automatically"
            new.history.append(_step(what, event, new))
            for older in filter(None, map(shared.learnings.get, data.supersedes)):
                if older is not new and _may_touch(policy, event, older):
                    _retire(older, "superseded", event, new.id)
    return shared


def _retire(learning: Learning | None, status: Status, event: Event, successor: str = "") -> None:
    if learning and learning.status in _STANDING:
        learning.status, learning.successor, learning.note = status, successor, ""
        learning.history.append(_step(status, event, learning))


def _may_touch(policy: Policy, event: Event, learning: Learning) -> bool:
    """Where reviews must be signed, only a signed event may change an active learning."""
    trust = policy.trust(learning.content.project)
    return learning.status != "active" or trust.counts(event.id, event.signature)


def _objection(policy: Policy, event: Event, before: Content | None, after: Content) -> str:
    """Why an approval does not count, if it does not."""
    for root in {each.project for each in (before, after) if each}:
        trust, identity = policy.trust(root), event.actor.name
        if trust.needs_signatures and not (identity := trust.signer(event.id, event.signature)):
            return "no allowed signer has signed that"
        if needs_owner(before, after) and not is_owner(identity, policy.owners(root)):
            return "it needs an owner"
    return ""


def _step(what: str, event: Event, learning: Learning) -> Step:
    return Step(what, event.time, event.actor, learning.content.statement)
