"""`judge`, which every gate calls: it finds the projects that changed, and runs the checks."""

from collections.abc import Iterable

from msgspec.structs import replace

from openlore_gov.drift import link_offers, notes, rewritten, standing
from openlore_gov.drift.checks import CHECKS, ProjectChange
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.edits import Edit
from openlore_gov.drift.findings import Finding, Verdict, in_order
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation.cache import Cache
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.wording import counted
from openlore_gov.specs import link_roots, projects
from openlore_gov.specs.project import Project
from openlore_gov.specs.projects import is_inside
from openlore_gov.specs.records import Link
from openlore_gov.specs.symlinks import Symlinks


def judge(base: Snapshot, head: Snapshot, cache: Cache, scope: Scope) -> Verdict:
    """Find what the change from `base` to `head` leaves out of step, by the base's policy."""
    change = _RepositoryChange(base, head, cache, scope)
    findings: list[Finding] = []
    all_notes = list(notes.on_fixtures(head, change.fixtures, change.paths, cache))
    for part in change.parts:
        require_readable(part.comparison.head)
        _require_earlier_specs(part.comparison)
        for check in CHECKS:
            found = standing.marked(check(part), part.comparison.base, part.comparison.head)
            findings += _unless_store_is_unused(
                part.comparison.head, scope.weigh(found, part.comparison.base.config)
            )
        all_notes += notes.on_comparison(part.comparison)
        if part.is_ranked:
            all_notes += link_offers.notes(part.comparison, part.ranking)
    all_notes += notes.on_large_files(head)

    comparisons = [part.comparison for part in change.parts]
    heads = _projects_to_report(head, comparisons, cache, scope)
    surveyed = None
    if scope.survey:
        from openlore_gov.drift.survey import survey

        surveyed = survey(heads, change.parts, findings, scope)
    verdict = Verdict(
        base=base.label,
        head=head.label,
        tree=head.tree,
        base_tree=base.tree,
        kinds=scope.kinds,
        findings=in_order([finding for finding in findings if not finding.cleared]),
        cleared=in_order([finding for finding in findings if finding.cleared]),
        fail_on=scope.fail_on or comparisons[0].base.config.gate.fail_on,
        changed_files=len(change.edits),
        linked_files=len(change.linked_paths()),
        specs=sum(len(project.spec_paths) for project in heads),
        spec_hint=notes.spec_hint(heads),
        has_unreachable_specs=any(project.unreachable_notice for project in heads),
        links=sum(len(project.links) for project in heads),
        rules=sum(_count_rules(comparison.head) for comparison in comparisons),
        adrs=sum(adr.is_in_force for project in heads for adr in project.adrs),
        notes=tuple(all_notes),
        survey=surveyed,
    )
    return rewritten.marked(verdict, comparisons)


class _RepositoryChange:
    """The changed files that are in scope, divided among their projects."""

    def __init__(self, base: Snapshot, head: Snapshot, cache: Cache, scope: Scope) -> None:
        changes = snapshots.changes(base, head)
        base_symlinks = Symlinks.of(base, cache)
        head_symlinks = base_symlinks.after(changes, head, cache)
        link_roots.carry_forward(base, changes, head_symlinks, cache)
        top = max((projects.nearest(side, scope.folder, cache) for side in (base, head)), key=len)

        all_edits = [Edit(change, cache) for change in changes]
        # A project may reach a file outside itself through a symbolic link.
        names = {edit: _with_aliases(edit, [base_symlinks, head_symlinks]) for edit in all_edits}
        self.edits = [
            edit
            for edit in all_edits
            if any(is_inside(path, top) and scope.has_path(path) for path in names[edit])
        ]
        _require_within_limit(self.edits, scope)
        self.paths = [path for edit in self.edits for path in names[edit]]

        roots, self.fixtures = projects.with_fixtures([base, head], self.paths, top, cache)
        if scope.links is not None:  # In a replay, today's projects count before they were set up.
            roots = sorted([*roots, *(root for root in self.fixtures if root in scope.links)])
        self.parts: list[ProjectChange] = []
        for root in roots:
            base_root = projects.former_root(base, root, changes, cache)
            comparison = Comparison(
                _open_project(base, base_root, top, cache, scope),
                _open_project(head, root, top, cache, scope),
                all_edits,
            )
            reachable = [
                edit for edit in self.edits if any(is_inside(path, root) for path in names[edit])
            ]
            inner_roots = [other for other in roots if other != root and is_inside(other, root)]
            self.parts.append(ProjectChange(comparison, reachable, inner_roots, scope))

    def linked_paths(self) -> set[str]:
        return {
            edit.change.path
            for part in self.parts
            for edit in part.reachable
            if any(part.comparison.links(edit))
        }


class _ReplayedProject(Project):
    """A past project with today's links, which count even before their requirements exist."""

    def has_owner(self, link: Link) -> bool:
        return True


def _open_project(snapshot: Snapshot, root: str, top: str, cache: Cache, scope: Scope) -> Project:
    settings = scope.config if root == top else None
    if scope.links is None:
        return Project(snapshot, root, cache, settings)
    project = _ReplayedProject(snapshot, root, cache, settings)
    project.links = scope.links.get(root, [])
    return project


def open_projects(snapshot: Snapshot, cache: Cache, scope: Scope) -> list[Project]:
    """The project that the scope starts in, then every one inside it."""
    top = projects.nearest(snapshot, scope.folder, cache)
    roots = projects.every(snapshot, top, cache)
    return [_open_project(snapshot, root, top, cache, scope) for root in roots]


def require_readable(project: Project) -> None:
    if project.faults:
        raise project.faults[0]


def _require_earlier_specs(comparison: Comparison) -> None:
    """Without a submodule's earlier commit, every requirement would seem edited, and so pass."""
    before = comparison.base.mounts
    if before.problem and not before.is_store and comparison.head.mounts.trees:
        raise OpenloreError(before.problem)


def _unless_store_is_unused(head: Project, findings: Iterable[Finding]) -> Iterable[Finding]:
    """A store that merely happens to be on this machine only informs."""
    if head.relies_on_mounts:
        return findings
    return (replace(x, severity="info") if head.is_mounted(x.source) else x for x in findings)


def require_domains(scope: Scope, known: list[Project]) -> None:
    specs = sorted({spec for project in known for spec in project.spec_paths})
    for domain in scope.domains:
        if not any(map(Scope(domains=(domain,)).has_spec, specs)):
            raise OpenloreError(
                f"there is no spec {domain!r}. The specs: {', '.join(specs) or 'none'}"
            )


def _require_within_limit(edits: list[Edit], scope: Scope) -> None:
    if scope.max_files is not None and len(edits) > scope.max_files:
        raise OpenloreError(
            f"{counted(len(edits), 'file')} changed, which is over --max-files {scope.max_files}. "
            "Raise the limit or leave it out: without it, every file is checked"
        )


def _with_aliases(edit: Edit, sides: list[Symlinks]) -> list[str]:
    """A changed file's paths, and those that lead to it through symbolic links."""
    paths = edit.change.paths
    return paths + [alias for side in sides for path in paths for alias in side.aliases(path)]


def _projects_to_report(
    head: Snapshot, comparisons: list[Comparison], cache: Cache, scope: Scope
) -> list[Project]:
    """The projects whose specs and links the verdict counts.

    Those that changed are usually enough. All are opened if the scope needs them, and before the
    verdict would say that nothing is linked.
    """
    heads = [comparison.head for comparison in comparisons]
    if scope.is_replay:
        return heads
    if scope.domains or scope.survey or not any(project.links for project in heads):
        heads = open_projects(head, cache, scope)
    require_domains(scope, heads + [comparison.base for comparison in comparisons])
    return heads


def _count_rules(project: Project) -> int:
    return len(project.rules) + sum(adr.has_rules for adr in project.import_rules)
