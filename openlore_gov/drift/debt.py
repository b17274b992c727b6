"""Standing debt: broken links, and code that has changed since its requirement last did."""

from collections.abc import Iterator

from openlore_gov.drift import (
    adr_checks,
    adr_duplicates,
    judge,
    lost_names,
    notes,
    older_gaps,
    stale,
)
from openlore_gov.drift.anchors import target_exists
from openlore_gov.drift.findings import Finding, Verdict, in_order
from openlore_gov.drift.scope import Scope
from openlore_gov.drift.survey import survey
from openlore_gov.foundation.cache import Cache
from openlore_gov.foundation.git.objects import Commit
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Link

_Owner = tuple[str, str]  # A spec's id, and a requirement's name or none.


def standing_debt(head: Snapshot, tip: Commit | None, cache: Cache, scope: Scope) -> Verdict:
    """The debt in a snapshot, whose history is that of `tip`."""
    projects = judge.open_projects(head, cache, scope)
    judge.require_domains(scope, projects)
    findings: list[Finding] = []
    for project in projects:
        judge.require_readable(project)
        weighed = scope.weigh(_findings(project, tip, scope), project.config)
        findings += [finding for finding in weighed if scope.has_path(finding.path)]
    lost, lost_notes = lost_names.findings(projects, tip, scope)
    findings += lost
    project_notes = [note for project in projects for note in notes.on_project(project)]
    project_notes += [
        f"Older gaps of the specs in {project.mounts.place} were not checked: no commit pins it."
        for project in projects
        if project.mounts.is_store and project.mounts.trees
    ]
    return Verdict(
        base="",
        head=head.label,
        tree=head.tree,
        findings=in_order([finding for finding in findings if not finding.cleared]),
        cleared=in_order([finding for finding in findings if finding.cleared]),
        fail_on=scope.fail_on or projects[0].config.gate.fail_on,
        specs=sum(len(project.spec_paths) for project in projects),
        spec_hint=notes.spec_hint(projects),
        has_unreachable_specs=any(project.unreachable_notice for project in projects),
        links=sum(len(project.links) for project in projects),
        adrs=sum(adr.is_in_force for project in projects for adr in project.adrs),
        notes=(*project_notes, *lost_notes, *notes.on_large_files(head)),
        survey=survey(projects, [], [], scope) if scope.survey else None,
    )


def broken_links(project: Project) -> Iterator[Link]:
    """Links whose target is missing, and one for each missing requirement."""
    ownerless: set[_Owner] = set()
    for link in project.links:
        if project.has_owner(link):
            if not target_exists(project, link):
                yield link
        elif link.key[:2] not in ownerless:
            ownerless.add(link.key[:2])
            yield link


def _findings(project: Project, tip: Commit | None, scope: Scope) -> Iterator[Finding]:
    for link in broken_links(project):
        if not project.is_history(link.spec):
            yield stale.broken(project, link, "orphaned-spec", "warning")
    yield from adr_checks.orphans(project)
    yield from adr_duplicates.duplicates(project)
    if tip and scope.has_kind("gap"):
        yield from older_gaps.find(project, tip, scope)
