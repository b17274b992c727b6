"""Finding in the git history where a link's target, spec or requirement has gone."""

import difflib
import functools
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from openlore_gov.drift import stale
from openlore_gov.drift.anchors import target_exists
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.stale import Place
from openlore_gov.foundation import globs
from openlore_gov.foundation.git import history, snapshots
from openlore_gov.specs import formats
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Link

_KEPT_COMMITS = 64
_MAX_MOVES = 20
_SHARE_KEPT = 0.6


class MovedTargets:
    """Finds where the missing targets of one project are now.

    One commit may have moved thousands of them, so its two sides are read and compared once.
    """

    def __init__(self, project: Project) -> None:
        self._project = project
        self._at = functools.lru_cache(_KEPT_COMMITS)(functools.partial(_at, project))
        self._compared = functools.lru_cache(_KEPT_COMMITS)(Comparison.of)

    def new_place(self, link: Link) -> Place | None:
        """Where a missing target is now, even if it has moved several times."""
        link = replace(link, path=self._project.symlinks.resolve(link.path))
        for _ in range(_MAX_MOVES):
            place = self._next_place(link)
            if place is None:
                return None
            link = replace(link, path=place[0], symbol=place[1])
            if target_exists(self._project, link):
                return place
        return None

    def _next_place(self, link: Link) -> Place | None:
        """Where a target went in the change that removed it."""
        for before, after in _changes_to(self._project, globs.fixed_folder(link.path), self._at):
            if not target_exists(before, link):
                continue
            comparison = self._compared(before, after)
            for edit in comparison.edits_from(link.path):
                if place := stale.destination(comparison, edit, link):
                    return place
            return None
        return None


def new_spec(project: Project, link: Link) -> str | None:
    """The new id of a spec whose file or folder was renamed."""
    for before, after in _changes_to(project, _former_place(project, link)):
        if path := before.spec_paths.get(link.spec):
            changes = snapshots.changes(before.snapshot, after.snapshot)
            new_path = next((change.path for change in changes if change.paths[0] == path), path)
            candidates = (spec for spec, other in after.spec_paths.items() if other == new_path)
            return next((spec for spec in candidates if spec in project.spec_paths), None)
    return None


def was_deleted(project: Project, link: Link) -> bool:
    """Whether the file of a link's spec is gone. Outside OpenSpec that is ordinary tidying up."""
    path = _former_place(project, link)
    if project.snapshot.entry(path):
        return False
    for before, after in _changes_to(project, path):
        if link.spec in before.spec_paths:
            changes = snapshots.changes(before.snapshot, after.snapshot)
            is_gone = any(x.paths[0] == path and x.new is None for x in changes)
            return is_gone and before.format_of(link.spec) != formats.OPENSPEC
    return False


def _former_place(project: Project, link: Link) -> str:
    """Outside OpenSpec an id does not give the path. The commits of the links file have it."""
    for sides in _changes_to(project, link.source):
        for side in sides:
            if side.format_of(link.spec) != formats.OPENSPEC:
                return side.spec_paths[link.spec]
            if link.spec in side.spec_paths:
                return f"{side.specs_folder(link.spec)}/{link.spec}"
    return f"{project.specs_folder(link.spec)}/{link.spec}"


def new_requirement(project: Project, link: Link) -> str | None:
    """A requirement's new name: empty if it was clearly removed, and None if that is unclear."""
    names = project.requirement_names(link.spec)
    if (followed := project.renamed(link.spec, link.requirement)) in names:
        return followed
    if numbered := _numbered_when_written(project, link):
        link = replace(link, requirement=project.renamed(link.spec, numbered))
    renamed: dict[str, str] = {}
    for blob in project.snapshot.walk(project.in_openspec("changes")):
        if blob.path.endswith(f"/specs/{link.spec}/spec.md"):
            renamed |= project.delta(blob).renamed
    name = link.requirement
    while name in renamed and name not in names:
        name = renamed.pop(name)
    if name in names:
        return name
    for before, after in _changes_to(project, project.spec_paths[link.spec]):
        if text := before.words(link.spec, name):
            old_names = before.requirement_names(link.spec)
            known = {*old_names, *(new for former, new in renamed.items() if former in old_names)}
            added = [each for each in after.requirement_names(link.spec) if each not in known]
            same_text = (each for each in added if after.words(link.spec, each) == text)
            if found := next((each for each in same_text if each in names), None):
                return found
            if project.format_of(link.spec) == formats.OPENSPEC:
                return None if added else ""
            # Other formats have no deltas to record a rename, so the wording has to tell.
            texts = {each: after.text(link.spec, each) for each in added if each in names}
            return _reworded(before.text(link.spec, name), texts)
    return None


def _numbered_when_written(project: Project, link: Link) -> str | None:
    """If a link's key is a position, the requirement that had it when the key was written."""
    if not project.format_of(link.spec).has_positional_ids:
        return None

    def has_key(view: Project) -> bool:
        return any(other.key[:2] == link.key[:2] for other in view.links)

    then = project
    for before, after in _changes_to(project, link.source):
        then = after
        if not has_key(before):
            break
    if not then.is_position(link.spec, link.requirement):
        return None
    return then.named(link.spec, link.requirement)


def _reworded(text: str, candidates: dict[str, str]) -> str:
    """The name of the candidate that keeps most of a text's words, or nothing if none does."""
    shares = {
        name: difflib.SequenceMatcher(None, text.split(), other.split(), autojunk=False).ratio()
        for name, other in candidates.items()
    }
    best = max(shares, key=shares.__getitem__, default="")
    return best if best and shares[best] >= _SHARE_KEPT else ""


def _changes_to(
    project: Project, path: str, at: Callable[[str], Project] | None = None
) -> Iterator[tuple[Project, Project]]:
    """The project before and after each change to a path, newest first.

    `at` gives the project at a revision, for a caller that keeps those.
    """
    objects = project.snapshot.objects
    at = at or functools.partial(_at, project)
    if tip := objects.commit("HEAD"):
        yield at(tip.oid), project
        for oid in history.commits_touching(objects, tip, path or "."):
            yield at(f"{oid}^"), at(oid)


def _at(project: Project, revision: str) -> Project:
    objects = project.snapshot.objects
    snapshot = snapshots.of_commit(objects, objects.commit(revision))
    return Project(snapshot, project.root, project.cache, project.config)
