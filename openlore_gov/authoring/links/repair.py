"""`link --fix`: links follow what was moved or renamed."""

import posixpath
from collections.abc import Iterator
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.authoring.links import relocation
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
from openlore_gov.specs import front_matter, link_edits, targets, yaml_edits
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
    broken: list[tuple[Project, Link]] = []  # What only a person can decide.
    staged: list[str] = []
    unstaged: list[str] = []


def fix_links(workspace: Workspace, scope: Scope, *, dry_run: bool = False) -> Outcome:
    """A link's spec, its requirement and its target may all have moved. A round mends one."""
    outcome, repairs = Outcome(), dict[str, list[Repair]]()
    is_clean: dict[str, dict[str, bool]] = {}  # By project and file, from before our edits.
    for _ in range(1 if dry_run else _ROUNDS):
        tree, known = snapshots.of_work_tree(workspace.objects), len(outcome.repairs)
        found, outcome.broken = open_projects(tree, workspace.cache, scope), []
        for project in found:
            require_readable(project)
            drafts = FileEdits(tree)
            made = _round(project, drafts, outcome)
            repairs.setdefault(project.root, []).extend(made)
            outcome.repairs += made
            if made and not dry_run:
                own = is_clean.setdefault(project.root, {})
                if new := [path for path in drafts.paths if path not in own]:
                    own |= dict.fromkeys(new, drafts.can_stage(new))
                drafts.write(stage=False)
        if len(outcome.repairs) == known:
            break
    for project in (each for each in found if each.root in is_clean):
        paths = is_clean[project.root]
        if is_safe := all(paths.values()) and _hold_in_index(project, repairs[project.root]):
            workspace.repo.stage(list(paths))
        (outcome.staged if is_safe else outcome.unstaged).extend(paths)
    return outcome


def _round(project: Project, drafts: FileEdits, outcome: Outcome) -> list[Repair]:
    repairs: list[Repair] = []
    moves: dict[str, dict[str, str]] = {}  # By links file, which is then edited once.
    moved = dict(_moved_on_this_branch(project))
    missing = [replace(x, requirement=x.former) for x in project.links if x.former]
    missing = [*{each.key[:2]: each for each in missing}.values(), *broken_links(project)]
    named = (x for adr in project.adrs if adr.is_in_force for x in symbol_links(project, adr))
    missing += (link for link in named if not target_exists(project, link))
    for link in dict.fromkeys([*(x for x in project.links if x.key in moved), *missing]):
        repair = _repair(project, link, moved.get(link.key))
        if repair and _apply(project, drafts, repair, repairs, moves):
            repairs.append(repair)
        else:
            outcome.broken.append((project, link))
    for source, new in moves.items():
        drafts.edit(source, partial(link_edits.retarget, path=source, moves=new))
    return repairs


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
    if project.has_owner(link) or not link.spec:
        place = place or relocation.new_place(project, link)
        return Repair(link, replace(link, path=place[0], symbol=place[1])) if place else None
    if link.spec not in project.spec_paths:
        spec = relocation.new_spec(project, link)
        if spec is None:
            return None
        source = project.in_openspec(f"links/{spec}{posixpath.splitext(link.source)[1]}")
        return Repair(link, replace(link, spec=spec, source=source))
    name = relocation.new_requirement(project, link)
    return None if name is None else Repair(link, replace(link, requirement=name) if name else None)


def _hold_in_index(project: Project, repairs: list[Repair]) -> bool:
    index = snapshots.of_index(project.snapshot.objects)
    staged = Project(index, project.root, project.cache, project.config)

    def state(view: Project, link: Link) -> tuple[bool, bool]:
        return view.has_owner(link), target_exists(view, link)

    return all(
        state(staged, each.fixed) == state(project, each.fixed)
        if each.fixed
        else not staged.has_owner(each.link)
        for each in repairs
    )


def _apply(
    project: Project,
    drafts: FileEdits,
    repair: Repair,
    earlier: list[Repair],
    moves: dict[str, dict[str, str]],
) -> bool:
    link, fixed = repair.link, repair.fixed
    if fixed is None:
        return drafts.edit(
            link.source,
            lambda text: link_edits.remove_requirement(text, link.source, link.requirement),
        )
    new = targets.relative(project.root, fixed.path) + f"::{fixed.symbol}" * bool(fixed.symbol)
    if not link.spec:  # An ADR's.

        def change(text: str) -> str:
            text = front_matter.with_item(text, link.source, "files", new)
            return front_matter.without(text, link.source, "files", link.written)

        return drafts.edit(link.source, partial(yaml_edits.in_own_endings, change=change))
    if fixed.source != link.source:
        # Moving the target of a symbolic link would break that link.
        is_target = link.source in map(project.symlinks.resolve, project.symlinks.targets)
        return not is_target and drafts.move(link.source, fixed.source)
    if fixed.requirement != link.requirement:
        return drafts.edit(
            link.source, lambda text: link_edits.rename_requirement(text, link, fixed.requirement)
        )
    if not link.is_marker:
        moves.setdefault(link.source, {})[link.written] = new
        return True
    return drafts.edit(
        link.source,
        lambda text: link_edits.retarget_marker(text, link, project.root, fixed.path, fixed.symbol),
    ) or any((x.link.source, x.link.target) == (link.source, link.target) for x in earlier)
