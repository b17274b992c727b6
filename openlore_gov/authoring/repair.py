"""`link --fix`: links follow what was moved or renamed."""

import posixpath
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.authoring import whereabouts
from openlore_gov.drafts import Drafts
from openlore_gov.drift import stale
from openlore_gov.drift.anchors import target_exists
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.debt import broken_links
from openlore_gov.drift.judge import open_projects, require_readable
from openlore_gov.drift.scope import Scope
from openlore_gov.drift.stale import Place
from openlore_gov.git import history, snapshots
from openlore_gov.specs import link_edits
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Link
from openlore_gov.workspace import Workspace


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
    broken: list[tuple[Project, Link]] = []  # What only a person can decide.
    staged: list[str] = []
    unstaged: list[str] = []


def fix_links(workspace: Workspace, scope: Scope, *, dry_run: bool = False) -> Outcome:
    outcome = Outcome()
    for project in open_projects(snapshots.of_work_tree(workspace.objects), workspace.cache, scope):
        require_readable(project)
        repairs: list[Repair] = []
        drafts = Drafts(project.snapshot)
        moved = dict(_moved_on_this_branch(project))
        missing = [replace(x, requirement=x.former) for x in project.links if x.former]
        missing = [*{each.key[:2]: each for each in missing}.values(), *broken_links(project)]
        for link in dict.fromkeys([*(x for x in project.links if x.key in moved), *missing]):
            repair = _repair(project, link, moved.get(link.key))
            if repair and _apply(project, drafts, repair, repairs):
                repairs.append(repair)
            else:
                outcome.broken.append((project, link))
        outcome.repairs += repairs
        if repairs and not dry_run:
            is_safe = drafts.can_stage() and _hold_in_index(project, repairs)
            drafts.write(stage=is_safe)
            (outcome.staged if is_safe else outcome.unstaged).extend(drafts.paths)
    return outcome


def _moved_on_this_branch(project: Project) -> Iterator[tuple[tuple[str, ...], Place]]:
    """A symbol that left an import of itself behind is found only by comparing."""
    objects = project.snapshot.objects
    tip = objects.commit("HEAD")
    commits = dict.fromkeys([history.known_start(objects, tip), tip] if tip else [])
    for base in (snapshots.of_commit(objects, commit) for commit in commits):
        before = Project(base, project.root, project.cache, project.config)
        comparison = Comparison.of(before, project)
        for link, place in stale.breaks(comparison, comparison.edits):
            if place:
                yield link.key, place


def _repair(project: Project, link: Link, place: Place | None) -> Repair | None:
    if project.has_owner(link):
        place = place or whereabouts.new_place(project, link)
        return Repair(link, replace(link, path=place[0], symbol=place[1])) if place else None
    if link.spec not in project.spec_paths:
        spec = whereabouts.new_spec(project, link)
        if spec is None:
            return None
        source = f"{project.openspec}/links/{spec}{posixpath.splitext(link.source)[1]}"
        return Repair(link, replace(link, spec=spec, source=source))
    name = whereabouts.new_requirement(project, link)
    return None if name is None else Repair(link, replace(link, requirement=name) if name else None)


def _hold_in_index(project: Project, repairs: list[Repair]) -> bool:
    index = snapshots.of_index(project.snapshot.objects)
    staged = Project(index, project.root, project.cache, project.config)
    return all(
        staged.has_owner(each.fixed) and target_exists(staged, each.fixed)
        if each.fixed
        else not staged.has_owner(each.link)
        for each in repairs
    )


def _apply(project: Project, drafts: Drafts, repair: Repair, earlier: list[Repair]) -> bool:
    link, fixed = repair.link, repair.fixed
    if fixed is None:
        return drafts.edit(
            link.source,
            lambda text: link_edits.remove_requirement(text, link.source, link.requirement),
        )
    if fixed.source != link.source:
        return drafts.move(link.source, fixed.source)
    if fixed.requirement != link.requirement:
        return drafts.edit(
            link.source, lambda text: link_edits.rename_requirement(text, link, fixed.requirement)
        )
    # One edit of a links file serves every requirement that shares the target.
    is_done = any((x.link.source, x.link.target) == (link.source, link.target) for x in earlier)
    return (
        drafts.edit(
            link.source,
            lambda text: link_edits.retarget(text, link, project.root, fixed.path, fixed.symbol),
        )
        or is_done
    )
