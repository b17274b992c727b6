"""Finding the projects of a repository. A monorepo has several."""

import posixpath
from collections.abc import Iterable

from openlore_gov.code import roles
from openlore_gov.foundation import config, globs
from openlore_gov.foundation.cache import Cache
from openlore_gov.foundation.git.snapshots import Change, Snapshot
from openlore_gov.specs import formats, location, spec_files, targets
from openlore_gov.specs.project import Project
from openlore_gov.specs.symlinks import Symlinks
from openlore_gov.specs.targets import ancestors

_SPEC_FOLDERS = {place.partition("/")[0] for each in formats.OTHERS for place in each.places}


def nearest(snapshot: Snapshot, folder: str, cache: Cache) -> str:
    """The root of the project that a folder lies in."""
    for candidate in (folder, *ancestors(folder)):
        if candidate and _is_project(snapshot, candidate, cache):
            return candidate
    return ""


def around(snapshots: list[Snapshot], paths: Iterable[str], top: str, cache: Cache) -> list[str]:
    """`top`, and every project below it that holds one of the paths in any of the snapshots."""
    return with_fixtures(snapshots, paths, top, cache)[0]


def with_fixtures(
    snapshots: list[Snapshot], paths: Iterable[str], top: str, cache: Cache
) -> tuple[list[str], list[str]]:
    """The roots that `around` returns, and the test data and copies that look like projects."""
    roots, fixtures = [top], []
    folders = {folder for path in paths for folder in ancestors(path)}
    for folder in sorted(folders - {top}):
        if not is_inside(folder, top):
            continue
        having = [snapshot for snapshot in snapshots if _is_project(snapshot, folder, cache)]
        if not having:
            continue
        outer = max((root for root in roots if is_inside(folder, root)), key=len)
        if all(_is_fixture(snapshot, folder, outer, cache) for snapshot in having):
            fixtures.append(folder)
        else:
            roots.append(folder)
    return roots, fixtures


def every(snapshot: Snapshot, top: str, cache: Cache) -> list[str]:
    """`top`, and every project below it."""
    names = {location.NAME, config.FOLDER, *_SPEC_FOLDERS}
    paths = [*snapshot.folders(), *Symlinks.of(snapshot, cache).targets]
    marks = [path for path in paths if posixpath.basename(path) in names]
    return around([snapshot], marks, top, cache)


def misleading_roots(snapshot: Snapshot, cache: Cache) -> list[str]:
    """The projects whose own path would make all their files tests, examples or the like."""
    return [root for root in every(snapshot, "", cache) if roles.has_special_role(f"{root}/")]


def former_root(base: Snapshot, root: str, changes: Iterable[Change], cache: Cache) -> str:
    """Where a project was, if the change has moved it as a whole."""
    renames = (change.paths for change in changes if len(change.paths) == 2)
    for old, new in renames:
        inner = "/" + new.removeprefix(f"{root}/")
        marks_project = inner.endswith("/spec.md") or inner.startswith(f"/{config.FOLDER}/")
        if is_inside(new, root) and marks_project and f"/{old}".endswith(inner):
            old_root = old[: max(0, len(old) - len(inner))]
            if _is_project(base, old_root, cache) and not _is_project(base, root, cache):
                return old_root
    return root


def is_inside(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(folder + "/")


def _is_project(snapshot: Snapshot, folder: str, cache: Cache) -> bool:
    contents = snapshot.folder(folder)
    if config.FOLDER in contents or location.nested_folders(snapshot, folder, cache):
        return True
    if not _SPEC_FOLDERS.isdisjoint(contents) and _is_package_with_specs(snapshot, folder, cache):
        return True
    if not any(name.lower() in (location.NAME, *location.DOCS) for name in contents):
        return False
    openspec = Project(snapshot, folder, cache).openspec
    if not (location.has_contents(snapshot, openspec) or "decisions" in snapshot.folder(openspec)):
        return False
    # A project above may keep its specs here.
    if any(openspec in Project(snapshot, up, cache).openspec_folders for up in ancestors(folder)):
        return False
    # So may a project elsewhere, through a symbolic link.
    if folder and is_inside(openspec, folder) and not location.holds_code(snapshot, folder):
        aliases = Symlinks.of(snapshot, cache).aliases(openspec)
        return not any(posixpath.basename(alias) == location.NAME for alias in aliases)
    return True


def _is_package_with_specs(snapshot: Snapshot, folder: str, cache: Cache) -> bool:
    """Whether a package has specs of another format, and no folder above it has any specs.

    Names such as `features` and `specs` are common. They must not take a package's code away from
    the specs above it, whose project can read these files too, through `specs.files`.
    """
    has_manifest = any(map(roles.is_manifest, snapshot.folder(folder)))
    if not has_manifest or roles.has_special_role(f"{folder}/"):
        return False
    package = Project(snapshot, folder, cache)
    if not any(spec_files.has_files(package, place) for place in spec_files.places(package)):
        return False
    above = (Project(snapshot, up, cache) for up in ancestors(folder))
    return bool(package.spec_paths) and not any(project.spec_paths for project in above)


def _is_fixture(snapshot: Snapshot, folder: str, outer_root: str, cache: Cache) -> bool:
    """Whether what looks like a project is only input for tests, or a copy of another's.

    A name such as `e2e` or `vendor` alone does not tell: real projects have those too.
    """
    path = targets.relative(outer_root, folder) + "/"
    if not roles.is_incidental(path):
        return False
    outer = Project(snapshot, outer_root, cache)
    excluded = (targets.place(outer_root, glob) for glob in outer.config.analysis.exclude_patterns)
    if any(globs.matches(pattern, f"{folder}/") for pattern in excluded):
        return True
    if roles.is_data_or_copy(path):
        return bool(outer.spec_paths) or not _is_set_up(Project(snapshot, folder, cache))
    is_among_tests = roles.is_test(posixpath.dirname(path[:-1]) + "/")
    if is_among_tests and outer.spec_paths:
        return not _is_set_up(Project(snapshot, folder, cache))
    return False


def _is_set_up(project: Project) -> bool:
    """Whether somebody has asked for it to be guarded, by a config or a link to its code."""
    if project.blob(config.PATH):
        return True
    return any(project.has_owner(link) and project.has_match(link.path) for link in project.links)
