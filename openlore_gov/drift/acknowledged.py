"""Clearing a finding by the acknowledgements that cover it."""

from collections.abc import Callable, Mapping

from msgspec.structs import replace

from openlore_gov.code.symbol_names import encloses
from openlore_gov.drift import format_1_acks, line_pairs, steps
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.edits import Unit
from openlore_gov.drift.findings import VALUE_KEY, Finding
from openlore_gov.drift.steps import Step
from openlore_gov.specs import targets
from openlore_gov.specs.records import Acknowledgement


def settle(
    comparison: Comparison, finding: Finding, paths: set[str], units: Mapping[str, Unit]
) -> Finding:
    """Mark a finding as cleared if acknowledgements that were made for these files cover it.

    `units` has the symbols behind its fingerprints, as far as the caller knows them.
    """

    def unit_of(name: str) -> Unit | None:
        if name.startswith(VALUE_KEY):
            return None
        return units.get(name) or comparison.unit(finding.path, name)

    finding = _with_starting_point(finding, unit_of)
    is_for_anyone = comparison.base.config.ack.by == "anyone"

    def counting(candidates: list[Step]) -> list[Step]:
        """An agent may answer for the gaps that a contradiction replaces, but not for a value."""
        return [
            step
            for step in candidates
            if step.acknowledgement.by == "person"
            or (is_for_anyone and not any(name.startswith(VALUE_KEY) for name in step.after))
        ]

    def steps_of(ack: Acknowledgement, *, may_be_rebased: bool) -> list[Step]:
        implied = format_1_acks.implied_steps(ack, finding, unit_of)
        return [*steps.of(ack, may_be_rebased=may_be_rebased), *implied]

    new = new_for(comparison, finding, paths)
    candidates = [step for ack in new for step in steps_of(ack, may_be_rebased=True)]
    covering = steps.covering(finding, counting(candidates), unit_of)
    if not covering:
        earlier = _earlier_for(comparison, finding, paths)
        candidates += [step for ack in earlier for step in steps_of(ack, may_be_rebased=False)]
        if earlier:
            covering = steps.covering(finding, counting(candidates), unit_of)
    if covering:
        used = {id(step.acknowledgement): step.acknowledgement for step in covering}
        return replace(finding, cleared="it was acknowledged", acknowledgements=(*used.values(),))

    if counting(candidates) != candidates and steps.covering(finding, candidates, unit_of):
        note = "An agent acknowledged this, but the config asks for a person (ack.by)."
        if is_for_anyone:
            note = "An agent acknowledged this, but only a person can clear a contradiction."
    elif any(ack.fingerprints.items() <= finding.fingerprints.items() for ack in new):
        note = "Only a part of this change has been acknowledged."
    elif any(ack.symbol == finding.symbol for ack in new):
        note = "The code has changed since it was acknowledged."
    else:
        return finding
    return replace(finding, note=f"{finding.note} {note}".strip(), was_acknowledged=True)


def new_for(comparison: Comparison, finding: Finding, paths: set[str]) -> list[Acknowledgement]:
    """The acknowledgements that a change brings for a finding's requirement and code."""
    base, head = comparison.base, comparison.head

    def is_for_requirement(ack: Acknowledgement) -> bool:
        if ack.requirement == finding.requirement:
            return True
        has_lost_its_name = not head.has(ack.spec, ack.requirement)
        return has_lost_its_name and ack.words == head.words(ack.spec, finding.requirement)

    def is_for_file(ack: Acknowledgement) -> bool:
        path = targets.place(head.root, ack.path)
        if path in paths:
            return True
        # A rebase carries an edit into a file that the other branch has moved.
        return bool(ack.before) and not (base.snapshot.blob(path) or head.snapshot.blob(path))

    added = comparison.ack_files.added(finding.spec)
    in_file = (ack for ack in added if is_for_requirement(ack) and is_for_file(ack))
    renamed = (_under_present_name(comparison, ack, finding) for ack in in_file)
    return [ack for ack in renamed if _is_for_symbol(ack, finding)]


def _under_present_name(
    comparison: Comparison, ack: Acknowledgement, finding: Finding
) -> Acknowledgement:
    """If neither side has its symbol, another branch may have renamed that to the finding's."""
    if not (ack.symbol and finding.symbol and ack.before) or ack.symbol == finding.symbol:
        return ack
    unit = comparison.unit(finding.path, ack.symbol)
    if unit.old or unit.new:
        return ack

    def renamed(by_name: dict[str, str]) -> dict[str, str]:
        return {
            finding.symbol + name[len(ack.symbol) :] if encloses(ack.symbol, name) else name: value
            for name, value in by_name.items()
        }

    return replace(
        ack,
        symbol=finding.symbol,
        fingerprints=renamed(ack.fingerprints),
        before=renamed(ack.before),
        lines=renamed(ack.lines),
    )


def _earlier_for(
    comparison: Comparison, finding: Finding, paths: set[str]
) -> list[Acknowledgement]:
    """Those that the base has already. They lapse once the requirement is rewritten."""
    head = comparison.head
    relative = {targets.relative(head.root, path) for path in paths}
    found = comparison.ack_files.earlier(
        finding.spec, finding.requirement, relative, finding.fingerprints
    )
    return [
        ack
        for ack in found
        if _is_for_symbol(ack, finding)
        and ack.words == (head.words(finding.spec, finding.requirement) or "")
    ]


def _is_for_symbol(ack: Acknowledgement, finding: Finding) -> bool:
    """Two linked symbols can share a helper, and what is said of one is not said of the other."""
    if ack.format == 1 or finding.kind == "contradiction" or not (ack.symbol and finding.symbol):
        return True
    return encloses(finding.symbol, ack.symbol) or encloses(ack.symbol, finding.symbol)


def _with_starting_point(finding: Finding, unit_of: Callable[[str], Unit | None]) -> Finding:
    """Add what an acknowledgement records besides the result of the change.

    What a symbol was like before it was removed does not matter.
    """
    before, edits = {}, {}
    for name, fingerprint in finding.fingerprints.items():
        unit = unit_of(name) if fingerprint.startswith("v") else None
        if unit:
            before[name] = Unit(None, unit.old).fingerprint
            if edit := line_pairs.written(unit):
                edits[name] = edit
    return replace(finding, fingerprints_before=before, line_edits=edits)
