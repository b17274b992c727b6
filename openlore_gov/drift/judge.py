"""The one function that every gate calls."""

from collections.abc import Iterable, Iterator

from openlore_gov.code import languages
from openlore_gov.drift import adr_checks, gaps, stale
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.edits import Edit
from openlore_gov.drift.findings import POLICY_NOTE, Finding, Verdict, in_order
from openlore_gov.drift.scope import Scope
from openlore_gov.drift.survey import survey
from openlore_gov.drift.touches import touches
from openlore_gov.foundation import config
from openlore_gov.foundation.cache import Cache
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.wording import counted
from openlore_gov.specs import link_roots, projects, targets
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Link
from openlore_gov.specs.symlinks import Symlinks


class _Replayed(Project):
    """With links from a later day, which count even before their requirements are written."""

    def has_owner(self, link: Link) -> bool:
        return True


def judge(base: Snapshot, head: Snapshot, cache: Cache, scope: Scope) -> Verdict:
    """What the change from `base` to `head` leaves out of step. The policy is the base's."""
    changes = snapshots.changes(base, head)
    everything = [Edit(change, cache) for change in changes]
    before = Symlinks.of(base, cache)
    symlinks = (before, before.after(changes, head, cache))
    link_roots.carry_forward(base, changes, symlinks[1], cache)
    top = max((projects.nearest(side, scope.folder, cache) for side in (base, head)), key=len)
    # A project may reach a file outside itself through a symbolic link.
    names = {edit: _names(edit, symlinks) for edit in everything}
    edits = [
        edit
        for edit in everything
        if any(projects.is_inside(path, top) and scope.has_path(path) for path in names[edit])
    ]
    if scope.max_files is not None and len(edits) > scope.max_files:
        raise OpenloreError(
            f"{counted(len(edits), 'file')} changed, which is over --max-files {scope.max_files}. "
            "Raise the limit or leave it out: without it, every file is checked"
        )
    paths = [path for edit in edits for path in names[edit]]
    roots, fixtures = projects.with_fixtures([base, head], paths, top, cache)
    if scope.links is not None:  # Today's projects count, even before they were set up.
        roots = sorted([*roots, *(root for root in fixtures if root in scope.links)])
    comparisons = [
        Comparison(
            open_project(base, projects.former_root(base, root, changes, cache), top, cache, scope),
            open_project(head, root, top, cache, scope),
            everything,
        )
        for root in roots
    ]
    findings: list[Finding] = []
    notes = list(_fixture_notes(head, fixtures, paths, cache))
    linked: set[str] = set()
    for comparison in comparisons:
        require_readable(comparison.head)
        root = comparison.head.root
        own = [e for e in edits if any(projects.is_inside(p, root) for p in names[e])]
        inner = [other for other in roots if other != root and projects.is_inside(other, root)]
        linked.update(edit.change.path for edit in own if any(comparison.links(edit)))
        findings += scope.weigh(_findings(comparison, own, inner, scope), comparison.base.config)
        notes += _notes(comparison)
    heads = [comparison.head for comparison in comparisons]
    if scope.links is None:
        if scope.domains or scope.survey or not any(project.links for project in heads):
            heads = open_projects(head, cache, scope)
        require_domains(scope, heads + [comparison.base for comparison in comparisons])
    return Verdict(
        base=base.label,
        head=head.label,
        tree=head.tree,
        kinds=scope.kinds,
        findings=in_order([finding for finding in findings if not finding.cleared]),
        cleared=in_order([finding for finding in findings if finding.cleared]),
        fail_on=scope.fail_on or comparisons[0].base.config.gate.fail_on,
        changed_files=len(edits),
        linked_files=len(linked),
        specs=sum(len(project.spec_paths) for project in heads),
        has_store=any(project.store_notice for project in heads),
        links=sum(len(project.links) for project in heads),
        rules=sum(
            len(each.head.rules) + sum(adr.has_rules for adr in each.head.adrs)
            for each in comparisons
        ),
        notes=(*notes, *left_out_notes(head)),
        survey=survey(heads, comparisons, findings, scope) if scope.survey else None,
    )


def open_project(snapshot: Snapshot, root: str, top: str, cache: Cache, scope: Scope) -> Project:
    kind = Project if scope.links is None else _Replayed
    project = kind(snapshot, root, cache, scope.config if root == top else None)
    if scope.links is not None:
        project.links = scope.links.get(root, [])
    return project


def open_projects(snapshot: Snapshot, cache: Cache, scope: Scope) -> list[Project]:
    """The project that the scope starts in, then every one inside it."""
    top = projects.nearest(snapshot, scope.folder, cache)
    roots = projects.every(snapshot, top, cache)
    return [open_project(snapshot, root, top, cache, scope) for root in roots]


def require_readable(project: Project) -> None:
    if project.faults:
        raise project.faults[0]


def require_domains(scope: Scope, known: list[Project]) -> None:
    specs = sorted({spec for project in known for spec in project.spec_paths})
    for domain in scope.domains:
        if not any(map(Scope(domains=(domain,)).has_spec, specs)):
            raise OpenloreError(
                f"there is no spec {domain!r}. The specs: {', '.join(specs) or 'none'}"
            )


def left_out_notes(snapshot: Snapshot) -> list[str]:
    limit = snapshots.MAX_UNTRACKED_BYTES >> 20
    return [
        f"{path} was left out: it is untracked and over {limit} MiB." for path in snapshot.left_out
    ]


def project_notes(project: Project) -> Iterator[str]:
    """What a project has that guards nothing."""
    if project.store_notice:
        yield project.store_notice
    yield from (f"{fault}. It was left out." for fault in project.skipped.values())


def _names(edit: Edit, symlinks: Iterable[Symlinks]) -> list[str]:
    """A changed file's paths, and those that lead to it."""
    paths = edit.change.paths
    return paths + [alias for side in symlinks for path in paths for alias in side.aliases(path)]


def _fixture_notes(
    head: Snapshot, fixtures: list[str], paths: list[str], cache: Cache
) -> Iterator[str]:
    for root in fixtures:
        if any(map(Project(head, root, cache).links_to, paths)):
            yield f"{root} counts as test data or a copy, so its links were not judged."


def _findings(
    comparison: Comparison, reached: list[Edit], inner: list[str], scope: Scope
) -> Iterator[Finding]:
    roots = (comparison.base.root, comparison.head.root)
    edits = [
        edit
        for edit in reached
        if any(projects.is_inside(path, root) for path in edit.change.paths for root in roots)
    ]
    touched = touches(comparison, reached)
    yield from (gaps.gap(comparison, touch) for touch in touched)
    yield from stale.stale_links(comparison, reached)
    if scope.has_kind("adr-gap"):  # ADRs govern by wide globs, so these cost the most.
        yield from adr_checks.adr_gaps(comparison, edits, touched)
    yield from adr_checks.duplicates(comparison.head, comparison.base)
    known = {(adr.path, adr.rule_fault) for adr in comparison.base.adrs}
    for adr in comparison.head.adrs:
        if adr.rule_fault and adr.is_in_force and (adr.path, adr.rule_fault) not in known:
            yield adr_checks.unreadable_rules(comparison.head, adr, "adr-violation")
    # A change is held to the rules that it found, and to those that it brings.
    ruling = {
        adr.path: adr
        for side in (comparison.head, comparison.base)
        for adr in side.adrs
        if adr.has_rules
    }
    if ruling:
        from openlore_gov.drift.import_rules import violations

        yield from violations(comparison, edits, list(ruling.values()))
    if comparison.base.rules or comparison.head.rules:
        from openlore_gov.drift import learning_rules

        yield from learning_rules.violations(comparison, edits)
    moved_to = comparison.destinations()
    for edit in edits if comparison.head.spec_paths else ():
        path = edit.change.path
        is_own = path not in moved_to and not any(projects.is_inside(path, root) for root in inner)
        if is_own and _is_uncovered(comparison, edit):
            yield Finding(
                id=f"uncovered:{path}",
                kind="uncovered",
                severity="info",
                message=f"{path} is new, and no spec is linked to it",
                suggestion=f"Link it in {comparison.head.in_openspec('links')}/<spec>.yaml",
                path=path,
                project=comparison.head.root,
            )


def _is_uncovered(comparison: Comparison, edit: Edit) -> bool:
    path = edit.change.path
    return (
        edit.change.old is None
        and languages.is_source(targets.relative(comparison.head.root, path))
        and not comparison.head.links_to(path)
        and not comparison.is_incidental(edit)
        and bool(edit.new and (edit.new.content or b"").strip())
    )


def _notes(comparison: Comparison) -> Iterator[str]:
    base, head = comparison.base, comparison.head
    for fault in base.faults:
        yield f"{fault.path} could not be read in {base.snapshot.label}, so it was left out there."
    yield from project_notes(head)
    for adr in base.adrs:
        if adr.rule_fault and adr.is_in_force:
            yield f"The rules in {adr.path} are not applied. {adr.rule_fault}."
    if base.config.policy != head.config.policy:
        path = targets.place(head.root, config.PATH)
        yield f"{POLICY_NOTE} in {path}. It is judged by the earlier policy."
