"""`link --fix`: updating links whose spec, requirement or target was moved or renamed."""

import posixpath
from collections.abc import Iterator
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.authoring.links import editing, relocation
from openlore_gov.drift import stale
from openlore_gov.drift.adr_checks import symbol_links
from openlore_gov.drift.anchors import target_exists
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.debt import broken_links
from openlore_gov.drift.judge import open_projects, require_readable
from openlore_gov.drift.scope import Scope
from openlore_gov.drift.stale import Place
from openlore_gov.foundation.file_edits import FileEdits
from openlore_gov.foundation.git import history, snapshots
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.specs import link_edits
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Link

_ROUNDS = 5


class Repair(Struct, frozen=True):
    link: Link
    fixed: Link | None  # None if the link was removed.

    def __str__(self) -> str:
        link, fixed = self.link, self.fixed
        if fixed is None:
            return f"{link.owner} was removed, and so are its links"
        if fixed.owner != link.owner:
            return f"{link.owner} is now {fixed.owner}"
        return f"{link.target} is now {fixed.target}"


class Outcome(Struct):
    repairs: list[Repair] = []
    broken: list[tuple[Project, Link]] = []  # Links that only a person can repair.
    staged: list[str] = []
    unstaged: list[str] = []


def fix_links(workspace: Workspace, scope: Scope, *, dry_run: bool = False) -> Outcome:
    """Repair every link that can be repaired, and stage the edits where that is safe.

    A link's spec, requirement and target may all have moved. Each round repairs one of them.
    """
    outcome = Outcome()
    repairs_by_root: dict[str, list[Repair]] = {}
    # By project root and path: whether the file was free of unstaged edits before ours.
    was_clean: dict[str, dict[str, bool]] = {}
    for _ in range(1 if dry_run else _ROUNDS):
        tree = snapshots.of_work_tree(workspace.objects)
        projects = open_projects(tree, workspace.cache, scope)
        repairs_before = len(outcome.repairs)
        outcome.broken = []
        for project in projects:
            require_readable(project)
            edits = FileEdits(tree)
            repairs = _repair_round(project, edits, outcome)
            repairs_by_root.setdefault(project.root, []).extend(repairs)
            outcome.repairs += repairs
            if repairs and not dry_run:
                edited = was_clean.setdefault(project.root, {})
                if new_paths := [path for path in edits.paths if path not in edited]:
                    edited |= dict.fromkeys(new_paths, edits.can_stage(new_paths))
                edits.write(stage=False)
        if len(outcome.repairs) == repairs_before:
            break
    for project in projects:
        if project.root not in was_clean:
            continue
        edited = was_clean[project.root]
        if all(edited.values()) and _hold_in_index(project, repairs_by_root[project.root]):
            workspace.repo.stage(list(edited))
            outcome.staged.extend(edited)
        else:
            outcome.unstaged.extend(edited)
    return outcome


def _repair_round(project: Project, edits: FileEdits, outcome: Outcome) -> list[Repair]:
    """Return the repairs that were made. The other broken links go to `outcome.broken`."""
    repairs: list[Repair] = []
    moves: dict[str, dict[str, str]] = {}  # By links file, so that each is edited once.
    moved = dict(_moved_on_this_branch(project))
    moved_links = [link for link in project.links if link.key in moved]
    earlier = relocation.MovedTargets(project)
    for link in dict.fromkeys([*moved_links, *_outdated_links(project)]):
        repair = _find_repair(project, link, moved.get(link.key), earlier)
        if repair and _apply(project, edits, repair, repairs, moves):
            repairs.append(repair)
        else:
            outcome.broken.append((project, link))
    for source, new_targets in moves.items():
        edits.edit(source, partial(link_edits.retarget, path=source, moves=new_targets))
    return repairs


def _outdated_links(project: Project) -> Iterator[Link]:
    """One link for each requirement that is listed under a former name, then the broken links."""
    renamed = {
        (link.spec, link.former): replace(link, requirement=link.former)
        for link in project.links
        if link.former
    }
    yield from renamed.values()
    yield from broken_links(project)
    for adr in project.adrs:
        if adr.is_in_force:
            yield from (
                link for link in symbol_links(project, adr) if not target_exists(project, link)
            )


def _moved_on_this_branch(project: Project) -> Iterator[tuple[tuple[str, ...], Place]]:
    """The key of each link whose target moved on this branch, with the target's new place.

    A symbol that left an import of itself behind still seems to exist, so only a comparison with
    an earlier commit shows that it moved.
    """
    objects = project.snapshot.objects
    tip = objects.commit("HEAD")
    if not tip:
        return
    for commit in dict.fromkeys([history.known_start(objects, tip), tip]):
        base = snapshots.of_commit(objects, commit)
        before = Project(base, project.root, project.cache, project.config)
        comparison = Comparison.of(before, project)
        for link, place in stale.breaks(comparison, comparison.edits):
            if place:
                yield link.key, place


def _find_repair(
    project: Project, link: Link, place: Place | None, earlier: relocation.MovedTargets
) -> Repair | None:
    if project.has_owner(link) or not link.spec:
        place = place or earlier.new_place(link)
        return Repair(link, replace(link, path=place[0], symbol=place[1])) if place else None
    if link.spec not in project.spec_paths:
        spec = relocation.new_spec(project, link)
        if spec is None:
            return Repair(link, None) if relocation.was_deleted(project, link) else None
        source = project.new_record(f"links/{spec}{posixpath.splitext(link.source)[1]}")
        return Repair(link, replace(link, spec=spec, source=source))
    name = relocation.new_requirement(project, link)
    if name is None:
        return None
    return Repair(link, replace(link, requirement=name) if name else None)


def _hold_in_index(project: Project, repairs: list[Repair]) -> bool:
    """Whether the repairs are as right for the staged files as they are for the work tree."""
    index = snapshots.of_index(project.snapshot.objects)
    staged = Project(index, project.root, project.cache, project.config)

    def state(view: Project, link: Link) -> tuple[bool, bool]:
        return view.has_owner(link), target_exists(view, link)

    def holds(repair: Repair) -> bool:
        if repair.fixed is None:
            return not staged.has_owner(repair.link)
        return state(staged, repair.fixed) == state(project, repair.fixed)

    return all(map(holds, repairs))


def _apply(
    project: Project,
    edits: FileEdits,
    repair: Repair,
    earlier: list[Repair],
    moves: dict[str, dict[str, str]],
) -> bool:
    """Make the edit for a repair, or queue it in `moves`. Return whether that was possible."""
    link, fixed = repair.link, repair.fixed
    if fixed is None and link.spec not in project.spec_paths:
        edits.delete(link.source)
        return True
    if fixed is None:
        return edits.edit(
            link.source,
            lambda text: link_edits.remove_requirement(text, link.source, link.requirement),
        )
    new_target = editing.written_target(project, fixed.path, fixed.symbol)
    if not link.spec:  # The link belongs to an ADR.
        return editing.retarget_adr_link(edits, project, link, new_target)
    if fixed.source != link.source:
        # Moving the target of a symbolic link would break that link.
        is_target = link.source in map(project.symlinks.resolve, project.symlinks.targets)
        return not is_target and edits.move(link.source, fixed.source)
    if fixed.requirement != link.requirement:
        return edits.edit(
            link.source, lambda text: link_edits.rename_requirement(text, link, fixed.requirement)
        )
    if not link.is_marker:
        moves.setdefault(link.source, {})[link.written] = new_target
        return True
    is_edited = edits.edit(
        link.source,
        lambda text: link_edits.retarget_marker(text, link, project.root, fixed.path, fixed.symbol),
    )
    # An earlier repair of the same target may have rewritten this marker too.
    return is_edited or any(
        (other.link.source, other.link.target) == (link.source, link.target) for other in earlier
    )
