"""The packages of a snapshot, going by its folders, and those that a change adds."""

import posixpath
from collections.abc import Iterator

from openlore_gov.code.facts.layout import above
from openlore_gov.drift.architecture.change import ChangedFile, ProductChange
from openlore_gov.drift.findings import Sign
from openlore_gov.foundation.git.objects import TREE
from openlore_gov.foundation.git.snapshots import Snapshot

# Folders that hold packages, by the conventions of the languages and of monorepos.
_HOLDERS = frozenset({
    "src", "source", "sources", "lib", "libs", "app", "apps", "internal", "pkg", "cmd", "main",
    "java", "kotlin", "packages", "crates", "services", "modules",
})  # fmt: skip
_BUILDS = frozenset({
    "package.json", "composer.json", "pyproject.toml", "setup.py", "Cargo.toml", "go.mod",
    "pom.xml", "build.gradle", "build.gradle.kts", "Package.swift",
})  # fmt: skip
_MIN_INNER_FILES = 3  # For a new folder inside a package to count as one.


class Packages:
    """A package is a folder with a manifest, or one at the top of such a folder's sources."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def of(self, path: str) -> str:
        """The folder of a file's package. A file beside packages belongs to their holder."""
        folder = self.build_of(path)
        for name in path[len(folder) :].lstrip("/").split("/")[:-1]:
            folder = posixpath.join(folder, name)
            if not self._holds_packages(folder):
                break
        return folder

    def build_of(self, path: str) -> str:
        """The nearest folder with a manifest, or else the root."""
        folder = posixpath.dirname(path)
        while folder and not self._is_build(folder):
            folder = posixpath.dirname(folder)
        return folder

    def beside(self, package: str) -> list[str]:
        """The packages in the same folder, and in the holders next to that folder."""
        if not package:
            return []
        parent = posixpath.dirname(package)
        near = self._folders_in(parent)
        if _is_holder(parent):
            near += filter(_is_holder, self._folders_in(posixpath.dirname(parent)))
        found = [x for one in near for x in (self._folders_in(one) if _is_holder(one) else [one])]
        return [other for other in dict.fromkeys(found) if other != package]

    def _is_build(self, folder: str) -> bool:
        names = self._snapshot.folder(folder)
        return any(name in _BUILDS or name.endswith((".csproj", ".gemspec")) for name in names)

    def _holds_packages(self, folder: str) -> bool:
        """Also so for a namespace such as `com/acme`, and for Python's top package."""
        around = self._snapshot.folder(posixpath.dirname(folder))
        if "__init__.py" in self._snapshot.folder(folder):
            return "__init__.py" not in around
        return _is_holder(folder) or len(around) == 1

    def _folders_in(self, folder: str) -> list[str]:
        entries = self._snapshot.folder(folder).items()
        return [posixpath.join(folder, name) for name, entry in entries if entry.mode == TREE]


def _is_holder(folder: str) -> bool:
    return posixpath.basename(folder).lower() in _HOLDERS


def signs(change: ProductChange) -> Iterator[Sign]:
    """A folder that files were moved to is a new name for old code, and no new package."""
    packages = Packages(change.head)
    arrivals: dict[str, list[ChangedFile]] = {}
    inner: set[str] = set()
    for file in change.sources:
        if not change.base.entry(posixpath.dirname(file.path)):
            build = packages.build_of(file.path)
            package = packages.of(file.path) if change.base.entry(build) else build
            if change.base.entry(package):
                package = next(x for x in _downwards(file.path) if not change.base.entry(x))
                inner.add(package)
            arrivals.setdefault(package, []).append(file)
    for package, files in arrivals.items():
        is_written = all(file.is_added for file in files) and any(x.after.strip() for x in files)
        is_large = package not in inner or len(files) >= _MIN_INNER_FILES
        if is_written and is_large and not (package in inner and _is_split_off(files, change)):
            yield Sign("package", package, files[0].path)


def _is_split_off(files: list[ChangedFile], change: ProductChange) -> bool:
    """Whether most of some new files' lines were taken out of other files."""
    taken = {line.strip() for file in change.sources for line in file.removed.splitlines()}
    lines = [line.strip() for file in files for line in file.after.splitlines()]
    worded = [line for line in lines if any(map(str.isalpha, line))]
    return 2 * sum(line in taken for line in worded) > len(worded)


def _downwards(path: str) -> Iterator[str]:
    return reversed(list(above(path)))
