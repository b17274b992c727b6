"""Gaps: linked code that changed while its requirement did not, and what clears them."""

import posixpath
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from openlore_gov.code.fingerprints.symbols import DIRECTIVES, FILE, IMPORTS, MODE, MODULE
from openlore_gov.code.fragments.records import describe, may_be_fragment
from openlore_gov.code.source import NO_GRAMMAR
from openlore_gov.code.symbol_names import encloses, with_path
from openlore_gov.drift import acknowledged, evidence, lenient
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.edits import Order, Unit
from openlore_gov.drift.findings import Finding, Kind
from openlore_gov.drift.harmless import HarmlessEdits
from openlore_gov.drift.new_requirements import NewRequirements
from openlore_gov.drift.touches import Dependence, Touch
from openlore_gov.foundation.config import Severity
from openlore_gov.foundation.ranking import terms
from openlore_gov.specs import clause_fit, formats
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Link

_UNNAMED = {
    MODULE: "top-level code",
    IMPORTS: "an import",
    DIRECTIVES: "a file-wide directive",
    MODE: "the file's mode",
}


def of_change(comparison: Comparison, touches: list[Touch]) -> Iterator[Finding]:
    """The gaps of one change. One is lowered if a requirement was added for the same code."""
    policy = comparison.base.config.gate.policy
    new_requirements = NewRequirements(comparison)
    harmless = HarmlessEdits(comparison)
    for whole in touches:
        touch, finding = less_harmless_edits(comparison, whole, harmless)
        is_open = may_block(comparison, finding) and not finding.cleared
        if is_open and (added := new_requirements.accounting_for(touch)):
            names = " and ".join(f"{spec} › {name}" for spec, name in added)
            finding = replace(
                finding,
                id=finding.id.replace("gap", "affected", 1),
                kind="affected",
                severity="info",
                advisory="affected" not in policy,
                message=f"the code for the new {names} may also affect {finding.owner_name}",
                is_close_match=True,
                was_gap=True,
            )
            advice = f"If it no longer holds, update it. If it does: {ack_command(finding)}"
            finding = replace(finding, suggestion=advice)
        yield finding


def less_harmless_edits(
    comparison: Comparison, touch: Touch, harmless: HarmlessEdits, since: str = ""
) -> tuple[Touch, Finding]:
    """What is left of a touch once harmless edits are taken out, and its gap.

    If nothing is left, the gap is cleared. Only a gap that would block is worth a proof.
    """
    finding = gap(comparison, touch, since)
    if finding.cleared or not may_block(comparison, finding):
        return touch, finding
    rest, proved = harmless.take_out(touch)
    if not rest.units:
        how = f"it was proved harmless: {proved}"
        return touch, replace(finding, cleared=how, note="", is_harmless=True)
    if len(rest.units) == len(touch.units):
        return touch, finding
    return rest, gap(comparison, rest, since)


def may_block(comparison: Comparison, gap: Finding) -> bool:
    """Whether a gap is more than information, once the policy has weighed it."""
    severity = comparison.base.config.gate.policy.get("gap", gap.severity)
    return not gap.advisory and severity in ("warning", "error")


def gap(comparison: Comparison, touch: Touch, since: str = "") -> Finding:
    """The finding for a change to linked code. It is marked if something has cleared it."""
    link, head, dependence = touch.links[0], comparison.head, touch.dependence
    # The linked symbol comes first, and then the helpers and constants that it uses.
    units = sorted(touch.units.values(), key=lambda unit: unit.name != touch.subject)
    line, diff = evidence.changed_lines(units)
    paths = paths_of(touch)
    is_signature = _changes_signature(touch)
    severity: Severity = "info"
    if dependence:
        severity = "info" if dependence.only_informs else "warning"
    elif is_signature:
        severity = "error"
    elif any(other.path in paths and other.is_strict for other in touch.links):
        severity = "warning"
    # Over a stretch of history, many edits may add up to what looks like one.
    is_lenient = min(touch.links, key=lambda other: other.leniency).lenient
    is_in_place = is_lenient and not since and lenient.is_in_place(units)
    if is_in_place:
        severity = "warning"
    what, says_changed = _describe(touch, is_signature)
    if since:
        what += f" since {since}"
    noun = "requirement" if link.requirement else "spec"
    finding = about(
        head if head.has_owner(link) else comparison.base,
        link,
        kind="gap",
        severity=severity,
        path=touch.path,
        symbol=touch.subject,
        message=f"{what}, but {link.owner} did not{'' if says_changed else ' change'}",
        suggestion="",
    )
    notes = [*touch.redirections, _text_note(touch)]
    is_advisory = not (is_in_place or any(other.is_strict for other in touch.links))
    if dependence:
        linked = with_path(dependence.path, dependence.symbol)
        cause = with_path(touch.path, touch.subject)
        finding = replace(finding, cause=cause, linked=linked, was_last_use=dependence.was_last_use)
        if dependence.only_informs:
            is_advisory = True
            notes.append(f"This does not block, as {dependence.only_informs}.")
    finding = replace(
        finding,
        suggestion=f"Update the {noun}, or: {ack_command(finding)}",
        line=line,
        diff=diff,
        raw_before=evidence.texts(unit.old for unit in units),
        raw_after=evidence.texts(unit.new for unit in units),
        note=" ".join(filter(None, notes)),
        advisory=is_advisory,
        is_lenient=is_lenient,
        fingerprints={name: unit.fingerprint for name, unit in touch.units.items()},
    )
    return settle(comparison, _with_closest_clause(head, finding), paths, touch.units)


def _with_closest_clause(project: Project, finding: Finding) -> Finding:
    """OpenSpec opens a requirement with its rule. Other formats may open with a user story."""
    spec_format = project.format_of(finding.spec)
    blob = project.snapshot.blob(finding.source)
    if spec_format == formats.OPENSPEC or spec_format.is_executable or blob is None:
        return finding
    stated = project.outline(blob).clauses.get(finding.requirement, [])
    query = dict.fromkeys(terms.of_code([finding.symbol, *finding.diff]), 1.0)
    closest = max(stated, key=lambda each: clause_fit.fit([each.text], query), default=None)
    if closest is None or closest.text in finding.quote:
        return finding
    return replace(finding, quote=closest.in_context, source_line=closest.line)


def paths_of(touch: Touch) -> set[str]:
    """The files that hold the changed symbols, on either side."""
    return {side.file.path for x in touch.units.values() for side in (x.old, x.new) if side}


def about(
    project: Project,
    link: Link,
    *,
    kind: Kind,
    severity: Severity,
    path: str,
    symbol: str,
    message: str,
    suggestion: str,
) -> Finding:
    """A finding about a link's requirement, which it quotes."""
    source, line, quote = project.spec_paths.get(link.spec, ""), 1, ""
    if link.requirement and (located := project.requirement(link.spec, link.requirement)):
        source, requirement = located
        line, quote = requirement.line, requirement.statement
    detail = f":{link.requirement}:{symbol}" if link.requirement or symbol else ""
    return Finding(
        id=f"{kind}:{path}:{link.spec}{detail}",
        kind=kind,
        severity=severity if link.is_strict or kind == "gap" else "info",
        advisory=not link.is_strict,
        message=message,
        suggestion=suggestion,
        path=path,
        project=project.root,
        symbol=symbol,
        spec=link.spec,
        requirement=link.requirement,
        quote=quote,
        source=source,
        source_line=line,
    )


def ack_command(finding: Finding) -> str:
    return f"openlore ack {finding.handle} --reason '...'"


def settle(
    comparison: Comparison,
    finding: Finding,
    paths: set[str],
    units: Mapping[str, Unit] | None = None,
) -> Finding:
    """Mark a finding as cleared if its requirement was dealt with, or it was acknowledged."""
    if how := comparison.spec_change(finding.spec, finding.requirement):
        return replace(finding, cleared=how, is_cleared_by_edit=True)
    finding = acknowledged.settle(comparison, finding, paths, units or {})
    if finding.cleared:
        return finding
    why = comparison.spec_edits.why_no_answer(finding.spec, finding.requirement)
    return replace(finding, note=f"{finding.note} {why}".strip())


def by_acknowledgement(comparison: Comparison, finding: Finding, paths: set[str]) -> Finding:
    """Mark a finding as cleared if acknowledgements of these files cover it."""
    return acknowledged.settle(comparison, finding, paths, {})


def _changes_signature(touch: Touch) -> bool:
    """Whether a symbol with a strict link, or one of its members, has a new signature."""
    if not any(link.symbol and link.is_strict for link in touch.links):
        return False
    return any(
        encloses(touch.subject, name) and unit.signature_differs
        for name, unit in touch.units.items()
    )


def _describe(touch: Touch, is_signature: bool) -> tuple[str, bool]:
    """Say what happened to the code. Also return whether that sentence's verb is "changed"."""
    if touch.dependence:
        return _describe_dependence(touch, touch.dependence)
    if list(touch.units) == [MODE]:
        mode = touch.units[MODE].latest.shape.fingerprint
        return f"{posixpath.basename(touch.path)} was made {mode}", False
    subject = _UNNAMED.get(touch.subject, touch.subject) or posixpath.basename(touch.path)
    unit = touch.units.get(touch.subject or MODULE) or touch.units.get(FILE)
    if unit and not (unit.old and unit.new):
        return f"{subject} was {'added' if unit.new else 'removed'}", False
    if is_signature and unit and unit.signature_differs:
        return f"the signature of {subject} changed", True
    others = [_spoken(unit) for name, unit in touch.units.items() if name != FILE]
    if (unit and touch.subject) or not others:
        return f"{subject} changed", True
    listed = ", ".join(others[:3]) + (f" and {len(others) - 3} more" if len(others) > 3 else "")
    is_inside = not touch.subject or all(encloses(touch.subject, name) for name in touch.units)
    return f"{subject} changed {'in' if is_inside else 'through'} {listed}", True


def _spoken(unit: Unit) -> str:
    """A symbol, a fragment or an order, as a message names it."""
    if isinstance(unit.latest, Order):
        return f"the {unit.name[1:-1]}"
    if unit.latest.file.is_fragment(unit.name):
        return describe(unit.name)
    return _UNNAMED.get(unit.name, unit.name)


def _describe_dependence(touch: Touch, dependence: Dependence) -> tuple[str, bool]:
    """Show the path, as in "lock_out depends on limits.MAX through over"."""
    user = (
        posixpath.basename(dependence.path)
        if dependence.symbol == FILE
        else _in_words(dependence.symbol)
    )
    changed = _with_module(touch.path, touch.subject)
    if dependence.was_last_use:
        return f"{user} lost its last use, in {changed}", False
    between = [_in_words(name) for name in dependence.through]
    through = f" through {', then '.join(between)}" if between else ""
    path = f"{user} depends on {changed}{through}"
    if all(unit.new for unit in touch.units.values()):
        return f"{path}. That changed", True
    return f"{path}. {changed} was removed or renamed", False


def _with_module(path: str, symbol: str) -> str:
    """`limits.MAX` for `MAX` in `shop/limits.py`. A member has its class instead."""
    folder, name = posixpath.split(path)
    if symbol in _UNNAMED or symbol == FILE:
        return f"{_UNNAMED.get(symbol, 'code')} of {name}"
    module = name.partition(".")[0]
    if module in ("__init__", "index", "mod"):
        module = posixpath.basename(folder)
    return _in_words(symbol) if "." in symbol or module in ("", symbol) else f"{module}.{symbol}"


def _in_words(name: str) -> str:
    return describe(name) if may_be_fragment(name) else _UNNAMED.get(name, name)


def _text_note(touch: Touch) -> str:
    """Say why the code was compared as text, if it was."""
    sides = (side for unit in touch.units.values() for side in (unit.new, unit.old) if side)
    why = next((side.shape.as_text for side in sides if side.shape.as_text), "")
    if why == NO_GRAMMAR:
        return "Compared as text: there is no grammar for this kind of file."
    return f"Compared as text, because {why}." if why else ""
