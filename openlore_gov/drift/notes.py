"""The notes in a verdict. They say what was not judged, and never block."""

from collections.abc import Container, Iterator

from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.findings import POLICY_NOTE
from openlore_gov.foundation import config
from openlore_gov.foundation.cache import Cache
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.wording import counted
from openlore_gov.specs import adr_problems, spec_files, targets
from openlore_gov.specs.project import Project


def on_large_files(snapshot: Snapshot) -> list[str]:
    limit = snapshots.MAX_UNTRACKED_BYTES >> 20
    return [
        f"{path} was left out: it is untracked and over {limit} MiB." for path in snapshot.left_out
    ]


def on_fixtures(
    head: Snapshot, fixtures: list[str], changed_paths: list[str], cache: Cache
) -> Iterator[str]:
    for root in fixtures:
        fixture = Project(head, root, cache)
        if any(fixture.links_to(path) for path in changed_paths):
            yield f"{root} counts as test data or a copy, so its links were not judged."


def on_project(project: Project, changed: Container[str] | None = None) -> Iterator[str]:
    """Name the specs and other files of a project that are not read.

    A spec with no requirement may be a draft, so a gate names it only if it has `changed`.
    """
    if project.unreachable_notice:
        yield project.unreachable_notice
    elif not project.relies_on_mounts:
        yield f"The specs in {project.mounts.place} block nothing until code is linked to them."
    for path, fault in project.skipped.items():
        if changed is None or path in changed or path not in project.unread_specs:
            yield project.note_on_skipped(fault)
    yield from (f"{each}." for each in project.idle_globs)
    yield from adr_problems.in_short(project)
    yield from on_pending_links(project)


def on_pending_links(project: Project) -> Iterator[str]:
    if count := sum(link.pending for link in project.links):
        yield f"{counted(count, 'new link')} cannot block until replayed. Run: openlore link finish"


def on_comparison(comparison: Comparison) -> Iterator[str]:
    base, head = comparison.base, comparison.head
    for fault in base.faults:
        yield f"{fault.path} could not be read in {base.snapshot.label}, so it was left out there."
    yield from on_project(head, {edit.change.path for edit in comparison.edits})
    for adr in base.adrs:
        if adr.rule_fault and adr.is_in_force:
            yield f"The rules in {adr.path} are not applied. {adr.rule_fault}."
    if base.config.policy != head.config.policy:
        path = targets.place(head.root, config.PATH)
        yield f"{POLICY_NOTE} in {path}. It is judged by the earlier policy."


def spec_hint(projects: list[Project]) -> str:
    if any(project.spec_paths for project in projects):
        return ""
    return next(filter(None, map(spec_files.hint, projects)), "")
