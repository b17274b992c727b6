"""The projects of a repository. A monorepo has several."""

import posixpath
from collections.abc import Iterable

from openlore_gov import config
from openlore_gov.cache import Cache
from openlore_gov.code import roles
from openlore_gov.git.snapshots import Change, Snapshot
from openlore_gov.specs.project import Project, ancestors

_OPENSPEC_CONTENTS = {"specs", "changes", "links", "decisions", "config.yaml", "project.md"}


def nearest(snapshot: Snapshot, folder: str, cache: Cache) -> str:
    """The root of the project that a folder lies in."""
    found = [root for root in (folder, *ancestors(folder)) if _is_project(snapshot, root, cache)]
    return found[0] if found else ""


def around(snapshots: list[Snapshot], paths: Iterable[str], top: str, cache: Cache) -> list[str]:
    """`top`, and every project below it that holds one of the paths in any of the snapshots."""
    folders = {folder for path in paths for folder in ancestors(path)}
    return (
        [top]
        + [
            folder
            for folder in sorted(folders)
            if folder != top
            and is_inside(folder, top)
            # Test fixtures and vendored code bring projects of their own.
            and not roles.is_incidental(folder[len(top) :].lstrip("/") + "/")
            and any(_is_project(snapshot, folder, cache) for snapshot in snapshots)
        ]
    )


def every(snapshot: Snapshot, top: str, cache: Cache) -> list[str]:
    names = ("openspec", config.FOLDER)
    marks = [path for path in snapshot.folders() if posixpath.basename(path) in names]
    return around([snapshot], marks, top, cache)


def former_root(base: Snapshot, root: str, changes: Iterable[Change], cache: Cache) -> str:
    """Where a project was, if the change has moved it as a whole."""
    for old, new in (each.paths for each in changes if len(each.paths) == 2):
        inner = "/" + new.removeprefix(f"{root}/")
        if is_inside(new, root) and inner.endswith("/spec.md") and f"/{old}".endswith(inner):
            was = old[: max(0, len(old) - len(inner))]
            if _is_project(base, was, cache) and not _is_project(base, root, cache):
                return was
    return root


def is_inside(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(folder + "/")


def _is_project(snapshot: Snapshot, folder: str, cache: Cache) -> bool:
    contents = snapshot.folder(folder)
    if config.FOLDER in contents:
        return True
    openspec = posixpath.join(folder, "openspec")
    if "openspec" not in contents or _OPENSPEC_CONTENTS.isdisjoint(snapshot.folder(openspec)):
        return False
    # `docs/openspec` may be where the project above keeps its specs.
    return all(Project(snapshot, above, cache).openspec != openspec for above in ancestors(folder))
