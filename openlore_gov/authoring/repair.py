"""`link --fix`: links follow what was moved or renamed."""

import contextlib
import os
import posixpath
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov import documents
from openlore_gov.authoring import whereabouts
from openlore_gov.drift import stale
from openlore_gov.drift.anchors import target_exists
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.debt import broken_links
from openlore_gov.drift.judge import open_projects, require_readable
from openlore_gov.drift.scope import Scope
from openlore_gov.drift.stale import Place
from openlore_gov.gates.check import start_of
from openlore_gov.git import snapshots
from openlore_gov.git.repository import GitError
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
        repairs, texts = [], _Texts(workspace, project)
        moved = dict(_moved_on_this_branch(project))
        missing = list(broken_links(project))
        for link in dict.fromkeys([*(x for x in project.links if x.key in moved), *missing]):
            repair = _repair(project, link, moved.get(link.key))
            if repair and texts.apply(repair):
                repairs.append(repair)
            else:
                outcome.broken.append((project, link))
        outcome.repairs += repairs
        if repairs and not dry_run:
            is_safe = _can_stage(project, repairs)
            files = texts.write()
            (outcome.staged if is_safe else outcome.unstaged).extend(files)
    if outcome.staged:
        workspace.repo.stage(outcome.staged)
    return outcome


def _moved_on_this_branch(project: Project) -> Iterator[tuple[tuple[str, ...], Place]]:
    """A symbol that left an import of itself behind is found only by comparing."""
    objects = project.snapshot.objects
    tip = objects.commit("HEAD")
    bases = [snapshots.of_commit(objects, tip)]
    with contextlib.suppress(GitError):  # A shallow clone does not reach the branch's start.
        bases.insert(0, start_of(objects, tip))
    for base in {base.tree: base for base in bases}.values():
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


def _can_stage(project: Project, repairs: list[Repair]) -> bool:
    """Only if the links hold in the index too, and no unstaged edit would go with them."""
    try:
        index = snapshots.of_index(project.snapshot.objects)
    except GitError:  # It has conflicts.
        return False
    staged = Project(index, project.root, project.cache, project.config)
    return all(
        index.oid(each.link.source) == project.snapshot.oid(each.link.source)
        and (
            staged.has_owner(each.fixed) and target_exists(staged, each.fixed)
            if each.fixed
            else not staged.has_owner(each.link)
        )
        for each in repairs
    )


class _Texts:
    """The files being edited, held until every edit has been made."""

    def __init__(self, workspace: Workspace, project: Project) -> None:
        self._repo = workspace.repo
        self._project = project
        self._edited: dict[str, str] = {}
        self._renamed: dict[str, str] = {}
        self._retargeted: set[tuple[str, str]] = set()

    def apply(self, repair: Repair) -> bool:
        link, fixed = repair.link, repair.fixed
        if fixed and fixed.source != link.source:
            is_free = not os.path.lexists(self._repo.path(fixed.source))
            self._renamed.update({link.source: fixed.source} if is_free else {})
            return is_free
        if link.source in self._edited:
            text = self._edited[link.source]
        else:
            with open(self._repo.path(link.source), encoding="utf-8", newline="") as file:
                text = file.read()
        if fixed is None:
            edited = link_edits.remove_requirement(text, link)
        elif fixed.requirement != link.requirement:
            edited = link_edits.rename_requirement(text, link, fixed.requirement)
        else:
            edited = link_edits.retarget(text, link, self._project.root, fixed.path, fixed.symbol)
            if edited != text:
                self._retargeted.add((link.source, link.target))
        if edited != text:
            self._edited[link.source] = edited
        # One edit of a links file serves every requirement that shares the target.
        return edited != text or (link.source, link.target) in self._retargeted

    def write(self) -> list[str]:
        for path, text in self._edited.items():
            documents.write_atomically(self._repo.path(path), text.encode())
        for old, new in self._renamed.items():
            os.renames(self._repo.path(old), self._repo.path(new))
        return [*self._edited, *self._renamed, *self._renamed.values()]
