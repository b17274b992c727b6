"""Looking decisions up, and working out each one's status from its reviews and successors."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import msgspec

from openlore_gov.decisions.fold import Folded, decision_id, fold
from openlore_gov.decisions.records import Decision, Review, Status
from openlore_gov.foundation import globs
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.log import event_store
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.specs.targets import ancestors
from openlore_gov.specs.trust import Trust

_MIN_PREFIX = 4
_DECISION = msgspec.msgpack.Decoder(Decision)


class Ledger:
    def __init__(self, workspace: Workspace, *policies: Snapshot) -> None:
        """The config of the first of `policies` says whose reviews count.

        If that snapshot lacks the file of allowed signers, it is taken from the others.
        """
        self.workspace = workspace
        self._policies = policies
        self._trusts: dict[str, Trust] = {}
        self._folded = Folded()
        if log := event_store.snapshot(workspace):
            self._folded = workspace.cache.remember(
                "decisions",
                log.tree,
                Folded,
                lambda: fold(event_store.read(workspace, log)),
                latest_only=True,
            )

    @property
    def problems(self) -> list[str]:
        return self._folded.problems

    def hide(self, names: set[str]) -> None:
        """From now on, answer as if these decisions had never been recorded."""
        log = event_store.read(self.workspace, event_store.snapshot(self.workspace))
        log.events = [each for each in log.events if decision_id(each) not in names]
        self._folded = fold(log)
        self.__dict__.pop("_positions", None)

    def __iter__(self) -> Iterator[Decision]:
        return map(_DECISION.decode, self._folded.bodies)

    def get(self, name: str) -> Decision | None:
        position = self._positions.get(name)
        return None if position is None else _DECISION.decode(self._folded.bodies[position])

    def require(self, name: str) -> Decision:
        """The decision with this id, or the only one whose id starts so."""
        starting = [each for each in self._positions if each.startswith(name.lower())]
        if decision := self.get(name):
            return decision
        if len(starting) == 1 and len(name) >= _MIN_PREFIX:
            return _DECISION.decode(self._folded.bodies[self._positions[starting[0]]])
        if len(starting) > 1 and len(name) >= _MIN_PREFIX:
            raise OpenloreError(f"{name!r} could be any of {', '.join(starting)}")
        raise OpenloreError(
            f"there is no decision {name!r}. See `openlore decisions --list`, "
            "or fetch your teammates' with `openlore sync`"
        )

    def touching(self, paths: Iterable[str]) -> list[Decision]:
        """The decisions about these paths, and those that name no file at all.

        A decision is about a path if it names the path, or a folder or glob that holds it.
        """
        paths = list(paths)
        named = {"", *paths, *(folder for path in paths for folder in ancestors(path))}
        for pattern in self._folded.patterns:
            if any(globs.matches(pattern, path) for path in paths):
                named.add(pattern)
        lists = (self._folded.by_path[name] for name in named & self._folded.by_path.keys())
        positions = {n for each in lists for n in msgspec.msgpack.decode(each, type=list[int])}
        return [_DECISION.decode(self._folded.bodies[n]) for n in sorted(positions)]

    def unreviewed(self) -> list[Decision]:
        """Drafts, and those whose reviewers disagree."""
        return [each for each in self if self.status(each) in ("draft", "conflict")]

    def status(self, decision: Decision) -> Status:
        """Never `verified`, which depends on a change: see `DecisionStore.status`."""
        return "superseded" if self.successor(decision) else self._own_status(decision)

    def successor(self, decision: Decision) -> Decision | None:
        """Return the decision that supersedes this one, if any.

        One that is written back is superseded only once its successor is approved.
        """
        if not decision.successors:
            return None
        old_status = self._own_status(decision)
        if old_status == "rejected":
            return None
        for successor in filter(None, map(self.get, decision.successors)):
            status = self._own_status(successor)
            if status in ("approved", "synced"):
                return successor
            if status in ("draft", "conflict") and old_status != "synced":
                return successor
        return None

    def reviews(self, decision: Decision) -> list[Review]:
        """The reviews that count and that no later one has replaced."""
        if not decision.reviews:
            return []
        trust = self.trust(decision.content.project)
        counting = [each for each in decision.reviews if trust.counts(each.event, each.signature)]
        replaced = {event for each in counting for event in each.data.replaces}
        digest = decision.content.digest
        return [
            each
            for each in counting
            if each.event not in replaced
            and (each.data.verdict == "rejected" or each.data.digest == digest)
        ]

    def trust(self, root: str) -> Trust:
        if root not in self._trusts:
            self._trusts[root] = Trust.of(self.workspace, root, *self._policies)
        return self._trusts[root]

    def _own_status(self, decision: Decision) -> Status:
        verdicts = {review.data.verdict for review in self.reviews(decision)}
        if verdicts == {"approved"}:
            return "synced" if decision.written_at else "approved"
        if verdicts == {"rejected"}:
            return "rejected"
        return "conflict" if verdicts else "draft"

    @cached_property
    def _positions(self) -> dict[str, int]:
        return msgspec.msgpack.decode(self._folded.by_id, type=dict[str, int])
