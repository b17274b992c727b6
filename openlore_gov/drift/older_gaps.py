"""Gaps in history: linked code that has changed since its requirement last did."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from openlore_gov.drift import acknowledged, gaps, indirect, last_edits
from openlore_gov.drift.anchors import target_exists
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.dependencies import Dependencies, why_edit_only_informs
from openlore_gov.drift.findings import Finding
from openlore_gov.drift.harmless import HarmlessEdits
from openlore_gov.drift.new_requirements import NewRequirements
from openlore_gov.drift.scope import Scope
from openlore_gov.drift.touches import Dependence, Touch, touches
from openlore_gov.foundation import globs
from openlore_gov.foundation.git import history, snapshots
from openlore_gov.foundation.git.objects import Commit, Objects
from openlore_gov.specs import formats, targets
from openlore_gov.specs.ack_files import AckFiles
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Link

_Owner = tuple[str, str]  # A spec's id, and a requirement's name or none.
_ALL_ANSWERED = "each of its commits had an answer"
_MAX_PLACES = 500  # A command line has a limit.


def find(head: Project, tip: Commit, scope: Scope) -> Iterator[Finding]:
    """Compare each requirement's code with what it was at the requirement's last edit."""
    objects = head.snapshot.objects
    names: dict[str, set[str]] = {}  # The linked requirements, by spec.
    for link in head.links:
        if head.is_history(link.spec):
            continue
        if scope.has_spec(link.spec) and head.has(link.spec, link.requirement):
            names.setdefault(link.spec, set()).add(link.requirement)
    places = {spec: _place_of(head, spec) for spec in names}
    folders = {folder for folder, _ in places.values()}
    commits = {folder: history.commits_by_file(objects, tip, folder) for folder in folders}
    by_commit: dict[Commit, set[_Owner]] = {}
    for spec, requirements in names.items():
        folder, path = places[spec]
        trail = head.symlinks.trail(path)
        # A submodule's spec is edited by the commits that move the pin.
        trail += [mount for mount, _ in head.mounts.trees if trail[-1].startswith(f"{mount}/")]
        if len(trail) > 1:
            touching = _commits_touching_any(objects, tip, trail)
        else:
            path = head.spec_paths[spec]
            touching = commits[folder].get(path, [])
        for name, commit in last_edits.find(head, touching, path, spec, requirements).items():
            by_commit.setdefault(commit, set()).add((spec, name))
    dependencies = Dependencies(head, list(filter(head.has_owner, head.real_links)))
    for commit, owners in by_commit.items():
        whole, touched = _compare(_at(commit, head), head, owners)
        yield from _gaps_since(commit, whole, touched, tip)
        yield from _changed_dependencies(whole, touched, dependencies, owners)


def by_its_commits(gap: Finding, head: Project, start: Commit, tip: Commit) -> Finding:
    """Clear a gap of the range from `start` if each commit behind it had an answer of its own."""
    if gap.cause:
        return gap if gap.was_last_use else _dependency_by_its_commits(gap, head, start, tip)
    whole, touched = _compare(_at(start, head), head, {(gap.spec, gap.requirement)})
    for touch in touched:
        is_same = (touch.path, touch.subject) == (gap.path, gap.symbol)
        if is_same and gap.fingerprints.keys() <= touch.units.keys():
            paths = gaps.paths_of(touch)
            commits = history.commits_touching_since(head.snapshot.objects, start, tip, paths)
            return _commit_by_commit(gap, whole, start, commits)
    return gap


def _dependency_by_its_commits(gap: Finding, head: Project, start: Commit, tip: Commit) -> Finding:
    """An edit that only informs needs no answer."""
    objects = head.snapshot.objects
    ack_files = AckFiles(_at(start, head).snapshot, head)
    path, _, symbol = gap.linked.partition("::")
    link = Link(gap.spec, gap.requirement, path, symbol, False, "", 0, "")
    oids = history.commits_touching_since(objects, start, tip, {gap.path})
    answers: list[Finding] = []
    after = head
    for commit in [*(history.require_commit(objects, oid) for oid in oids), start]:
        comparison = Comparison.of(_at(commit, head), after, gap.path)
        comparison.ack_files = ack_files
        unit = comparison.unit(gap.path, gap.symbol)
        if not (unit.old and unit.new):
            return gap
        if unit.differs and not why_edit_only_informs(unit):
            touch = Touch(
                [link], gap.path, gap.symbol, {gap.symbol: unit}, Dependence(path, symbol)
            )
            found = _if_all_answered(gaps.of_change(comparison, [touch]))
            if found is None:
                return gap
            answers += found
        after = comparison.base
    used = tuple(ack for each in reversed(answers) for ack in each.acknowledgements)
    return replace(gap, cleared=_ALL_ANSWERED, note="", acknowledgements=used)


def _place_of(head: Project, spec: str) -> tuple[str, str]:
    """A folder whose history serves many specs in one walk, and the spec's path in it."""
    if head.format_of(spec) == formats.OPENSPEC:
        folder = head.specs_folder(spec)
        return folder, f"{folder}/{spec}/spec.md"
    path = head.spec_paths[spec]
    return targets.place(head.root, targets.relative(head.root, path).partition("/")[0]), path


def _commits_touching_any(objects: Objects, tip: Commit, paths: list[str]) -> list[str]:
    """The commits that touch any of the paths, newest first."""
    touching = {oid for path in paths for oid in history.commits_touching(objects, tip, path)}
    return [oid for oid in history.commits_touching(objects, tip, ".") if oid in touching]


def _gaps_since(
    commit: Commit, whole: Comparison, touched: list[Touch], tip: Commit
) -> Iterator[Finding]:
    head = whole.head
    new_requirements = NewRequirements(whole)
    harmless = HarmlessEdits(whole)
    for each in touched:
        touch, finding = gaps.less_harmless_edits(whole, each, harmless, whole.base.snapshot.label)
        paths = gaps.paths_of(touch)
        may_have_answers = not finding.cleared and (
            acknowledged.new_for(whole, finding, paths)
            or (gaps.may_block(whole, finding) and new_requirements.accounting_for(touch))
        )
        if may_have_answers:
            commits = history.commits_touching_since(head.snapshot.objects, commit, tip, paths)
            finding = _commit_by_commit(finding, whole, commit, commits)
        yield finding


def _changed_dependencies(
    whole: Comparison, direct: list[Touch], dependencies: Dependencies, owners: set[_Owner]
) -> Iterator[Finding]:
    """The changes in other files that would block as one commit. Here they only inform.

    Whether such a change blocks depends on its size, so one that blocks as a whole may have passed
    the gate in each of its commits.
    """
    files = dependencies.files_of(owners)
    if not files:
        return
    within = sorted(files) if len(files) <= _MAX_PLACES else []
    comparison = Comparison.of(whole.base, whole.head, *within)
    comparison.ack_files = whole.ack_files
    edits = [edit for edit in comparison.edits if edit.change.path in files]
    harmless = HarmlessEdits(comparison)
    blocking = dependencies.touches(comparison, edits, only_blocking=True)
    for touch in indirect.not_yet_reported(blocking, direct):
        if touch.dependence and touch.links[0].key[:2] in owners:
            dependence = replace(touch.dependence, only_informs="it is an older change")
            older = replace(harmless.take_out(touch)[0], dependence=dependence)
            if older.units:
                yield gaps.gap(comparison, older, since=whole.base.snapshot.label)


def _commit_by_commit(gap: Finding, whole: Comparison, start: Commit, oids: list[str]) -> Finding:
    """Clear a gap if each commit behind it had an answer of its own. `oids` are newest first.

    Acknowledgements do not add up across a rename or another harmless commit between them, and a
    new requirement answers only for the change that brought it.
    """
    head = whole.head
    owners = {(gap.spec, gap.requirement)}

    def compare(before: Commit, after: Project) -> tuple[Comparison, list[Touch]]:
        comparison, touched = _compare(_at(before, head), after, owners)
        comparison.ack_files = whole.ack_files  # One may have been committed after its code.
        return comparison, touched

    answers: list[Finding] = []
    after = head
    for before in [*(history.require_commit(head.snapshot.objects, x) for x in oids), start]:
        if not after.has(gap.spec, gap.requirement):
            return gap
        found = _if_all_answered(gaps.of_change(*compare(before, after)))
        if found is None:
            # One `ack --all` may have answered for everything up to here.
            comparison, touched = compare(start, after)
            found = _if_all_answered(gaps.gap(comparison, touch) for touch in touched)
            if found is None:
                return gap
            answers += found
            break
        answers += found
        after = _at(before, head)
        after.links = [*head.links, *_former_places(after, head, owners)]
    own = (each for each in reversed(answers) if each.symbol == gap.symbol)
    used = {id(ack): ack for each in own for ack in each.acknowledgements}
    return replace(gap, cleared=_ALL_ANSWERED, note="", acknowledgements=(*used.values(),))


def _if_all_answered(findings: Iterable[Finding]) -> list[Finding] | None:
    """A delta is no answer here: if its change were still open, it would have cleared the gap."""
    answered = []
    for finding in findings:
        if not (finding.acknowledgements or finding.was_gap or finding.is_harmless):
            return None
        answered.append(finding)
    return answered


def _at(commit: Commit, head: Project) -> Project:
    """The project as it was in a commit, with the config and folders of today."""
    snapshot = snapshots.of_commit(head.snapshot.objects, commit)
    project = Project(snapshot, head.root, head.cache, head.config)
    project.openspec = head.openspec
    project.openspec_folders = head.openspec_folders
    return project


def _compare(base: Project, head: Project, owners: set[_Owner]) -> tuple[Comparison, list[Touch]]:
    """An old commit differs nearly everywhere, so at first only the linked places are compared."""
    base.links = [*base.links, *_former_places(base, head, owners)]
    places = _linked_places(base, head, owners)
    can_narrow = all(places) and len(places) <= _MAX_PLACES
    comparison = Comparison.of(base, head, *places) if can_narrow else Comparison.of(base, head)
    touched = _touches(comparison, places, owners)
    if can_narrow and comparison.may_hide_a_move():
        comparison = Comparison.of(base, head)
        touched = _touches(comparison, places, owners)
    return comparison, [touch for touch in touched if touch.links[0].key[:2] in owners]


def _linked_places(base: Project, head: Project, owners: set[_Owner]) -> tuple[str, ...]:
    """The files and folders that hold the owners' code. The empty one is the whole repository."""
    links = [link for link in (*base.real_links, *head.real_links) if link.key[:2] in owners]
    folders = {globs.fixed_folder(link.path) for link in links if not link.path.startswith("../")}
    symlinks = (path for path in head.symlinks.targets if path.startswith(tuple(folders)))
    targets = {head.symlinks.resolve(path) for path in symlinks}
    return tuple(folders | {path for path in targets if head.snapshot.entry(path)})


def _touches(comparison: Comparison, places: tuple[str, ...], owners: set[_Owner]) -> list[Touch]:
    """The changes to linked code in the files that the owners are linked to."""
    edits = []
    for edit in comparison.edits:
        paths = edit.change.paths
        if any(path.startswith(places) for path in paths):
            links = comparison.base.links_to(paths[0]) + comparison.head.links_to(paths[-1])
            if any(link.key[:2] in owners for link in links):
                edits.append(edit)
    return touches(comparison, edits, head_only=True)


def _former_places(base: Project, head: Project, owners: set[_Owner]) -> Iterator[Link]:
    """Links to where symbols stood before a move or a rename, so that neither is a change."""
    arrived: dict[str, list[Link]] = {}
    for link in head.links:
        if link.symbol and link.key[:2] in owners and not target_exists(base, link):
            arrived.setdefault(link.path, []).append(link)
    if not arrived:
        return
    backwards = Comparison.of(head, base)
    for edit in backwards.edits:
        for link in arrived.get(edit.change.paths[0], ()):
            if move := backwards.move(edit, link):
                yield replace(link, path=move.new.file.path, symbol=move.new.name)
