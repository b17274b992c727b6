"""Findings about ADRs."""

import posixpath
from collections.abc import Iterator

from openlore_gov.code.fingerprints.symbols import FILE, MODE
from openlore_gov.code.symbol_names import encloses
from openlore_gov.drift import evidence
from openlore_gov.drift.anchors import anchors, target_exists
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.edits import Edit, Unit
from openlore_gov.drift.findings import Finding, Kind
from openlore_gov.drift.touches import Touch
from openlore_gov.foundation import globs
from openlore_gov.foundation.config import Severity
from openlore_gov.foundation.wording import counted
from openlore_gov.specs import targets
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Adr, Link


def adr_gaps(comparison: Comparison, edits: list[Edit], touches: list[Touch]) -> Iterator[Finding]:
    """One finding for each ADR in force whose code changed."""
    base, head = comparison.base, comparison.head
    now = {adr.path: adr for adr in head.adrs}
    for adr in base.adrs if edits else ():
        if not adr.is_in_force:
            continue
        governed = _governed(comparison, adr, edits)
        for touch in touches:
            if any(in_domain(touch.links[0].spec, domain) for domain in adr.domains):
                governed.setdefault(touch.path, list(touch.units.values()))
        if not governed:
            continue
        path, units = min(governed.items(), key=lambda item: item[0])
        others = f" and {counted(len(governed) - 1, 'other file')}" if len(governed) > 1 else ""
        line, diff = evidence.changed_lines(units)
        is_touched = base.snapshot.oid(adr.path) != head.snapshot.oid(adr.path)
        shown = now.get(adr.path, adr)
        yield Finding(
            id=f"adr-gap:{adr.path}:{adr.label}",
            kind="adr-gap",
            severity="info",
            message=f"{path}{others} changed under {adr.label}: {adr.title}",
            suggestion="Check that the decision still holds. If not, amend or supersede the ADR",
            path=path,
            line=line,
            diff=diff,
            project=head.root,
            spec=next(iter(adr.domains), ""),
            quote=shown.decision,
            source=adr.path,
            source_line=shown.decision_line,
            cleared="the ADR was updated" if is_touched else "",
        )


def duplicates(head: Project, base: Project | None = None) -> Iterator[Finding]:
    """ADRs that share a number, unless they did so in the base already."""
    before = by_number(base.adrs) if base else {}
    for key, group in by_number(head.adrs).items():
        old = {adr.path for adr in before.get(key, ())}
        if len(group) > max(1, len(old)):
            first, *rest = sorted(group, key=lambda adr: (adr.path not in old, adr.path))
            for adr in rest:
                if adr.path not in old:
                    message = f"{adr.label} is also the number of {first.path}"
                    suggestion = "Run: openlore adr renumber"
                    yield _about(head, adr, "adr-duplicate", "error", message, suggestion)


def orphans(project: Project) -> Iterator[Finding]:
    for adr in project.adrs:
        missing = [
            f"the domain {domain!r}, which has no spec"
            for domain in adr.domains
            if not any(in_domain(spec, domain) for spec in project.spec_paths)
        ]
        missing += [
            f"{pattern}, which matches no file"
            for pattern in (
                *(targets.split(each)[0] for each in adr.files),
                *sum(adr.layers, ()),
                *(x for ban in adr.bans for x in ban.sources),
                *(x for ban in adr.bans for x in ban.targets if _is_path(project, x)),
            )
            if not project.has_match(targets.place(project.root, pattern))
        ]
        missing += [
            f"{link.written}, which does not exist"
            for link in symbol_links(project, adr)
            if project.has_match(link.path) and not target_exists(project, link)
        ]
        if adr.rule_fault and adr.is_in_force:
            yield unreadable_rules(project, adr, "adr-orphaned")
        elif missing and adr.is_in_force:
            message = f"{adr.label} governs {' and '.join(missing)}"
            yield _about(project, adr, "adr-orphaned", "info", message, "Correct the ADR")


def symbol_links(project: Project, adr: Adr) -> Iterator[Link]:
    """The symbols in an ADR's front matter."""
    for written in adr.files:
        path, symbol = targets.split(written)
        if symbol:
            yield Link(
                "", "", targets.place(project.root, path), symbol, True, adr.path, 1, written
            )


def unreadable_rules(project: Project, adr: Adr, kind: Kind) -> Finding:
    message = f"the rules of {adr.label} guard nothing. {adr.rule_fault}"
    return _about(project, adr, kind, "warning", message, "Correct its front matter")


def _is_path(project: Project, target: str) -> bool:
    """What starts with none of the project's folders is taken for an outside package."""
    top, slash, _ = target.partition("/")
    return bool(slash and project.snapshot.folder(targets.place(project.root, top)))


def _governed(comparison: Comparison, adr: Adr, edits: list[Edit]) -> dict[str, list[Unit]]:
    root = comparison.head.root
    patterns = [targets.split(written) for written in (*adr.files, *adr.mentions)]
    governed: dict[str, list[Unit]] = {}
    for written, symbol in patterns:
        pattern = targets.place(root, written)
        for edit in edits:
            if not any(globs.matches(pattern, path) for path in edit.change.paths):
                continue
            if pattern not in edit.change.paths and comparison.is_incidental(edit):
                continue
            file = edit.old or edit.new
            named = anchors(file, symbol) if file and symbol else [FILE]
            changed = [
                name
                for name in edit.changed
                if FILE in named or any(encloses(anchor, name) for anchor in named)
            ]
            if edit.mode_differs:
                changed.append(MODE)
            if changed:
                governed.setdefault(edit.change.path, []).extend(map(edit.unit, changed))
    return governed


def in_domain(spec: str, domain: str) -> bool:
    return globs.matches(domain.lower(), spec.lower())


def by_number(adrs: list[Adr]) -> dict[tuple[str, str, int], list[Adr]]:
    groups: dict[tuple[str, str, int], dict[str, Adr]] = {}
    for adr in adrs:
        if adr.number is not None:
            folder, name = posixpath.split(adr.path)
            # A translation, such as `0001-title.fr.md`, is the same ADR.
            stem, language = posixpath.splitext(posixpath.splitext(name)[0])
            same = stem if language[1:3].isalpha() and len(language) in (3, 6) else stem + language
            groups.setdefault((folder, adr.series, adr.number), {}).setdefault(same, adr)
    return {key: list(group.values()) for key, group in groups.items()}


def _about(
    project: Project, adr: Adr, kind: Kind, severity: Severity, message: str, suggestion: str
) -> Finding:
    return Finding(
        id=f"{kind}:{adr.path}:{adr.label}",
        kind=kind,
        severity=severity,
        message=message,
        suggestion=suggestion,
        path=adr.path,
        project=project.root,
        source=adr.path,
    )
