"""Whether acknowledgements add up to a change.

Each one is a step, which takes some symbols from one state to another. They cover a change if
undoing whole steps, one after another, leads from the head back to the base.
"""

from collections.abc import Callable, Iterator
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.drift import line_pairs
from openlore_gov.drift.edits import Unit
from openlore_gov.drift.findings import Finding
from openlore_gov.specs.records import Acknowledgement

# Two states of a symbol beside its fingerprints.
_ANY = "any"  # The step that led away from it does not say where it started.
_REBASED = "rebased"  # A step was undone by its lines, so the fingerprint is unknown.
# The search is nearly always a straight line. If it gives up, the finding stays open.
_TRIES_PER_STEP = 20


class Step(Struct, frozen=True):
    acknowledgement: Acknowledgement
    after: dict[str, str]
    before: dict[str, str]
    edits: dict[str, line_pairs.Pairs]


class _State(Struct, frozen=True):
    undone: tuple[int, ...]  # The positions of the steps, the latest step first.
    fingerprints: dict[str, str]  # Of the symbols in those steps.


def of(acknowledgement: Acknowledgement, *, may_be_rebased: bool) -> list[Step]:
    after = acknowledgement.fingerprints
    if acknowledgement.format == 1:  # Such a file gathers the results of several changes.
        return [Step(acknowledgement, {name: after[name]}, {}, {}) for name in after]
    lines = acknowledgement.lines if may_be_rebased else {}
    edits = {name: line_pairs.read(text) for name, text in lines.items()}
    return [Step(acknowledgement, after, acknowledgement.before, edits)]


def covering(
    finding: Finding, steps: list[Step], unit_of: Callable[[str], Unit | None]
) -> list[Step]:
    """The steps that make up a finding's change, in their order. None if no series does.

    `unit_of` finds any symbol that a step names, also one that is not part of the finding.
    """
    named = {name for step in steps for name in step.after}
    if not named >= finding.fingerprints.keys():
        return []
    return _Search(finding, steps, unit_of).run()


class _Search:
    def __init__(
        self, finding: Finding, steps: list[Step], unit_of: Callable[[str], Unit | None]
    ) -> None:
        self._finding = finding
        self._steps = steps
        self._unit_of = cache(unit_of)
        self._lines = cache(self._read_lines)

    def run(self) -> list[Step]:
        for state in self._states():
            if all(self._is_at_base(name, state) for name in self._finding.fingerprints):
                return [self._steps[at] for at in reversed(state.undone)]
        return []

    def _states(self) -> Iterator[_State]:
        """The states that undoing steps leads to, depth first."""
        first_steps = self._earlier_states(_State((), {}))
        stack = [first_steps]
        seen: set[frozenset[int]] = set()
        while stack and len(seen) < _TRIES_PER_STEP * len(self._steps):
            state = next(stack[-1], None)
            if state is None:
                stack.pop()
                continue
            yield state
            if frozenset(state.undone) not in seen:
                seen.add(frozenset(state.undone))
                stack.append(self._earlier_states(state))
        # Many small steps can use up the tries. One step for the whole change must still count,
        # or no acknowledgement could clear the finding.
        yield from first_steps

    def _earlier_states(self, state: _State) -> Iterator[_State]:
        """Undo each step that can have been the last. Exact matches come first."""
        undone = set(state.undone)
        left = [(at, step) for at, step in enumerate(self._steps) if at not in undone]
        inexact = []
        for at, step in left:
            differing = [name for name in step.after if not self._is_after(name, step, state)]
            if differing:
                inexact.append((at, differing))
            elif self._is_of_use(step, state):
                yield self._undo(at, state, rebased=[])
        for at, differing in inexact:
            if all(self._has_lines_of(name, self._steps[at], state) for name in differing):
                yield self._undo(at, state, rebased=differing)

    def _undo(self, at: int, state: _State, rebased: list[str]) -> _State:
        step = self._steps[at]
        fingerprints = state.fingerprints | {x: step.before.get(x, _ANY) for x in step.after}
        fingerprints |= dict.fromkeys(rebased, _REBASED)
        return replace(state, undone=(*state.undone, at), fingerprints=fingerprints)

    def _is_of_use(self, step: Step, state: _State) -> bool:
        return any(state.fingerprints.get(name) != _ANY for name in step.after)

    def _is_after(self, name: str, step: Step, state: _State) -> bool:
        """Whether a symbol is exactly as a step leaves it."""
        now = state.fingerprints.get(name) or self._finding.fingerprints.get(name)
        if now is None and (unit := self._unit_of(name)):
            now = unit.fingerprint
        if now is None:  # It is a stated value, and only a contradiction has those.
            return self._finding.kind != "contradiction"
        return now in (step.after[name], _ANY)

    def _has_lines_of(self, name: str, step: Step, state: _State) -> bool:
        """Whether a symbol has the lines that a step gave it, whatever else it has."""
        if not (edit := step.edits.get(name)):
            return False
        *_, in_head = self._lines(name)
        later = [each.edits[name] for each in self._undone(name, state) if name in each.edits]
        return all(
            in_head[pair] - sum(other[pair] for other in later) >= count
            for pair, count in edit.items()
        )

    def _is_at_base(self, name: str, state: _State) -> bool:
        if name not in state.fingerprints:
            return False
        now, base = state.fingerprints[name], self._finding.fingerprints_before.get(name)
        if base is None or now in (base, _ANY):
            return True
        if now != _REBASED:
            return False
        undone = self._undone(name, state)[::-1]
        starts = [step.before.get(name) for step in undone]
        if starts == [base, *(step.after[name] for step in undone[:-1])]:
            return False  # Nothing was rebased, so the same lines must be in another place.
        old, new, _ = self._lines(name)
        edits = [step.edits[name] for step in undone if name in step.edits]
        return line_pairs.add_up_to(edits, old, new)

    def _undone(self, name: str, state: _State) -> list[Step]:
        return [self._steps[at] for at in state.undone if name in self._steps[at].after]

    def _read_lines(self, name: str) -> tuple[list[str], list[str], line_pairs.Pairs]:
        """A symbol's lines in the base and in the head, and the pairs of the latter."""
        unit = self._unit_of(name) or Unit(None, None)
        new = line_pairs.lines(unit.new)
        return line_pairs.lines(unit.old), new, line_pairs.of_lines(new)
