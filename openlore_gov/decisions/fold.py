"""Replaying the log's events into decisions. Exact repeats become one decision."""

import msgspec
from msgspec import Raw, Struct

from openlore_gov.decisions.records import (
    KINDS,
    Decision,
    Edited,
    Recorded,
    Review,
    Reviewed,
    Taken,
)
from openlore_gov.foundation import globs
from openlore_gov.foundation.log.event_store import Contents
from openlore_gov.foundation.log.events import Event
from openlore_gov.specs import targets


class Folded(Struct, frozen=True):
    """Laid out so that a gate decodes only the decisions that its change touches."""

    bodies: list[Raw] = []
    by_id: Raw = Raw(b"\x80")  # A dictionary of positions in `bodies`.
    # The positions of the decisions that name a path, a glob, or (the empty path) nothing.
    by_path: dict[str, Raw] = {}
    patterns: list[str] = []
    problems: list[str] = []


def fold(log: Contents) -> Folded:
    decisions: dict[str, Decision] = {}
    by_gist: dict[str, Decision] = {}
    problems = log.problems
    for event in log.events:
        try:
            if event.kind in KINDS:
                _apply(event, decisions, by_gist)
        except msgspec.ValidationError as error:
            problems.append(f"Event {event.id[:12]} is malformed and was skipped: {error}")
    distinct = [decision for name, decision in decisions.items() if name == decision.id]
    by_path: dict[str, list[int]] = {}
    for position, decision in enumerate(distinct):
        decision.successors += decision.merged_into
        if (older := decisions.get(decision.content.supersedes)) and older is not decision:
            older.successors.append(decision.id)
        for path in {targets.split(target)[0] for target in decision.content.files} or {""}:
            by_path.setdefault(path, []).append(position)
    encode = msgspec.msgpack.encode
    return Folded(
        [Raw(encode(decision)) for decision in distinct],
        Raw(encode({name: n for n, decision in enumerate(distinct) for name in decision.ids})),
        {path: Raw(encode(positions)) for path, positions in by_path.items()},
        list(filter(globs.is_glob, by_path)),
        problems,
    )


def decision_id(event: Event) -> str | None:
    """Return the id of the decision that an event is about, or None if it is not about one."""
    try:
        return msgspec.json.decode(event.data, type=KINDS[event.kind]).id
    except (KeyError, msgspec.ValidationError):
        return None


def _apply(event: Event, decisions: dict[str, Decision], by_gist: dict[str, Decision]) -> None:
    data = msgspec.json.decode(event.data, type=KINDS[event.kind])
    if isinstance(data, Recorded):
        gist = data.content.gist
        if gist not in by_gist:
            time = data.imported or event.time
            by_gist[gist] = Decision(
                ids=[],
                content=data.content,
                gist=gist,
                places=[],
                actor=event.actor,
                time=time,
                model=data.model,
            )
        recorded = by_gist[gist]
        # Two clones may have given one short id to different decisions.
        name = data.id if decisions.get(data.id, recorded) is recorded else gist[:16]
        if name not in decisions:
            decisions[name] = recorded
            recorded.ids.append(name)
        if (data.branch, event.clone) not in recorded.places:
            recorded.places.append((data.branch, event.clone))
        _merge(data, recorded, decisions)
    elif decision := decisions.get(data.id):
        if isinstance(data, Edited | Reviewed):
            decision.merged_into = []
        if isinstance(data, Edited):
            decision.content = data.content
        elif isinstance(data, Taken):
            decision.places.append((data.branch, event.clone))
        elif isinstance(data, Reviewed):
            time = data.imported or event.time
            decision.reviews.append(
                Review(data, event.id, event.actor, time, event.clone, event.signature)
            )
        else:
            decision.written_to = tuple(dict.fromkeys(decision.written_to + data.files))
            decision.written_at = decision.written_at or event.time


def _merge(data: Recorded, merged: Decision, decisions: dict[str, Decision]) -> None:
    """Apply a model's merge to each original draft that nobody has edited or reviewed since."""
    if merged.merged_into:  # Two clones must not merge two drafts into each other.
        return
    for name, digest in data.merges.items():
        older = decisions.get(name, merged)
        if older is not merged and older.content.digest == digest and not older.reviews:
            older.merged_into.append(merged.id)
            if name not in merged.merges:
                merged.merges.append(name)
            merged.places += [place for place in older.places if place not in merged.places]
