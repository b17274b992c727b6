"""The findings for values that a change alters, although a requirement states them."""

from msgspec.structs import replace

from openlore_gov.drift import gaps
from openlore_gov.drift.changed_text import ChangedText
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.contradictions import quantities
from openlore_gov.drift.contradictions.conflicts import Conflict, Conflicts
from openlore_gov.drift.contradictions.records import Alteration
from openlore_gov.drift.edits import REMOVED
from openlore_gov.drift.findings import VALUE_KEY, Finding
from openlore_gov.drift.ranking import Ranking
from openlore_gov.drift.touches import Touch
from openlore_gov.foundation.cache import digest
from openlore_gov.foundation.redaction import MARK


def findings(
    comparison: Comparison,
    ranking: Ranking,
    altered: list[tuple[ChangedText, Alteration]],
    touches: list[Touch],
    linked: list[Finding],
) -> list[Finding]:
    """One for each requirement and file. `linked` has the gaps of these touches."""
    by_place: dict[tuple[str, str, str], list[Conflict]] = {}
    first_paths: dict[tuple[str, str, str], str] = {}
    for conflict in Conflicts(comparison, ranking, touches).among(altered):
        spec, name = conflict.requirement.spec, conflict.requirement.name
        path = conflict.text.edit.change.path
        # A name that several files lose is reported in the first of them.
        first_path = first_paths.setdefault((spec, name, conflict.statement.fact), path)
        if conflict.alteration.new is not None or path == first_path:
            by_place.setdefault((spec, name, path), []).append(conflict)
    found = []
    for (spec, name, path), conflicts in by_place.items():
        symbols = {x for each in conflicts for x in each.text.symbols_at(each.alteration.hunk)}
        in_file = (x for x in linked if (x.spec, x.requirement, x.path) == (spec, name, path))
        replaced = [gap for gap in in_file if not symbols.isdisjoint(gap.fingerprints)]
        finding = _finding(comparison, conflicts, replaced)
        found.append(gaps.by_acknowledgement(comparison, finding, {path}))
    return found


def _finding(comparison: Comparison, conflicts: list[Conflict], replaced: list[Finding]) -> Finding:
    first = conflicts[0]
    spec, name, path = first.requirement.spec, first.requirement.name, first.text.edit.change.path
    new = first.alteration.new
    if new is not None and first.alteration.kind == "number":
        new = quantities.in_stated_unit(first.statement.fact, first.alteration.old, new)
    now = "no longer has it" if new is None else f"now says {_shown(new, first)}"
    hunks = dict.fromkeys(conflict.alteration.hunk for conflict in conflicts)
    # An acknowledgement is for these values, and also answers for the gaps that this replaces.
    fingerprints = {key: value for gap in replaced for key, value in gap.fingerprints.items()}
    for alteration in (conflict.alteration for conflict in conflicts):
        key = f"{VALUE_KEY}{digest(alteration.old.encode())[:8]}>"
        fingerprints[key] = REMOVED if alteration.new is None else digest(alteration.new.encode())
    finding = Finding(
        id=f"contradiction:{path}:{spec}:{name}",
        kind="contradiction",
        severity="error",
        message=f"{spec} › {name} says {_shown(first.statement.fact, first)}, and the code {now}",
        suggestion="Restore the code or update the requirement. If both are right, a person runs",
        path=path,
        line=max(1, min(first.alteration.hunk.new.start + 1, len(first.text.new))),
        project=comparison.head.root,
        symbol=replaced[0].symbol if replaced else "",
        spec=spec,
        requirement=name,
        quote=first.statement.clause.quoted,
        source=first.statement.source,
        source_line=first.statement.clause.line,
        at_source=first.text.edit.change.new is None,
        diff=tuple(line for hunk in hunks for line in first.text.diff(hunk)),
        fingerprints=fingerprints,
    )
    return replace(finding, suggestion=f"{finding.suggestion}: {gaps.ack_command(finding)}")


def _shown(value: str, conflict: Conflict) -> str:
    """A value that is a secret in its line must not be told by the message."""
    if any(MARK in line for line in conflict.text.diff(conflict.alteration.hunk)):
        return MARK
    return value if conflict.alteration.kind in ("number", "status", "boolean") else f"`{value}`"
