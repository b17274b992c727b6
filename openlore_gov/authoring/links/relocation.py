"""What became of a link's target or requirement, as the repository's history tells it."""

from collections.abc import Iterator

from msgspec.structs import replace

from openlore_gov.drift import stale
from openlore_gov.drift.anchors import target_exists
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.stale import Place
from openlore_gov.foundation import globs
from openlore_gov.foundation.git import history, snapshots
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Link

_MAX_MOVES = 20


def new_place(project: Project, link: Link) -> Place | None:
    """Where a missing target is now, through as many moves as it has made."""
    link = replace(link, path=project.symlinks.resolve(link.path))
    for _ in range(_MAX_MOVES):
        steps = _steps(project, globs.fixed_folder(link.path))
        last = next((step for step in steps if target_exists(step[0], link)), None)
        if last is None:
            return None
        comparison = Comparison.of(*last)
        edits = (e for e in comparison.edits if globs.matches(link.path, e.change.paths[0]))
        place = next(filter(None, (stale.destination(comparison, e, link) for e in edits)), None)
        if place is None:
            return None
        link = replace(link, path=place[0], symbol=place[1])
        if target_exists(project, link):
            return place
    return None


def new_spec(project: Project, link: Link) -> str | None:
    """The id that a spec has since its folder was renamed."""
    specs = project.in_openspec("specs")
    for before, after in _steps(project, f"{specs}/{link.spec}"):
        if path := before.spec_paths.get(link.spec):
            changes = snapshots.changes(before.snapshot, after.snapshot)
            moved = next((change.path for change in changes if change.paths[0] == path), path)
            now = (spec for spec, other in after.spec_paths.items() if other == moved)
            return next((spec for spec in now if spec in project.spec_paths), None)
    return None


def new_requirement(project: Project, link: Link) -> str | None:
    """The name that a requirement has now: empty if it was plainly removed, None if unclear."""
    names = project.requirement_names(link.spec)
    renamed: dict[str, str] = {}
    for blob in project.snapshot.walk(project.in_openspec("changes")):
        if blob.path.endswith(f"/specs/{link.spec}/spec.md"):
            renamed |= project.delta(blob).renamed
    name = link.requirement
    while name in renamed and name not in names:
        name = renamed.pop(name)
    if name in names:
        return name
    for before, after in _steps(project, project.spec_paths[link.spec]):
        if words := before.words(link.spec, name):
            old = before.requirement_names(link.spec)
            known = {*old, *(new for former, new in renamed.items() if former in old)}
            added = [each for each in after.requirement_names(link.spec) if each not in known]
            same = (each for each in added if after.words(link.spec, each) == words)
            return next((each for each in same if each in names), None if added else "")
    return None


def _steps(project: Project, path: str) -> Iterator[tuple[Project, Project]]:
    """The project before and after each change to a path, newest first."""
    objects = project.snapshot.objects

    def at(snapshot: Snapshot) -> Project:
        return Project(snapshot, project.root, project.cache, project.config)

    if tip := objects.commit("HEAD"):
        yield at(snapshots.of_commit(objects, tip)), project
        for oid in history.commits_touching(objects, tip, path or "."):
            sides = (objects.commit(name) for name in (f"{oid}^", oid))
            before, after = (at(snapshots.of_commit(objects, commit)) for commit in sides)
            yield before, after
