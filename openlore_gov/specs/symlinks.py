"""The symbolic links of a snapshot, and the paths that lead through them."""

import os
import posixpath
from collections.abc import Iterable, Iterator
from functools import cached_property

from openlore_gov.foundation import globs
from openlore_gov.foundation.cache import Cache, digest
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.git.objects import TREE
from openlore_gov.foundation.git.snapshots import Blob, Change, Snapshot
from openlore_gov.specs.targets import ancestors

LEADS_NOWHERE = "this symbolic link leads to nothing that the repository holds"

_Targets = dict[str, str]  # The target that is written in each link, by the link's path.


class Symlinks:
    """Git stores a link as the text of its target. This reads them as a checkout would."""

    def __init__(self, snapshot: Snapshot, targets: _Targets) -> None:
        self.snapshot = snapshot
        self.targets = targets

    @classmethod
    def of(cls, snapshot: Snapshot, cache: Cache) -> "Symlinks":
        def read() -> _Targets:
            return _targets(snapshot.symlinks())

        return cls(snapshot, cache.remember("symlinks", snapshot.tree, _Targets, read))

    def after(self, changes: list[Change], head: Snapshot, cache: Cache) -> "Symlinks":
        """The symbolic links of a later snapshot, worked out from the changes to save a listing."""

        def update() -> _Targets:
            gone = {change.old.path for change in changes if change.old}
            kept = {path: target for path, target in self.targets.items() if path not in gone}
            return kept | _targets(change.new for change in changes if change.new)

        return Symlinks(head, cache.remember("symlinks", head.tree, _Targets, update))

    def trail(self, path: str) -> list[str]:
        """Each link that a path passes through, and then the path that it ends at."""
        if not path.startswith(self._paths):
            return [path]
        return snapshots.trail(path, self.targets.get)

    def resolve(self, path: str) -> str:
        return self.trail(path)[-1]

    def blob(self, path: str) -> Blob | None:
        """The file that a path leads to, under its real path."""
        blob = self.snapshot.blob(self.resolve(path))
        return None if blob and blob.is_symlink else blob

    def matching(self, pattern: str) -> Iterator[Blob]:
        """The files that a path, folder or glob stands for, under their real paths."""
        pattern = self.resolve(pattern)
        if blob := self.snapshot.blob(pattern):
            return iter([] if blob.is_symlink else [blob])
        files = self.snapshot.walk(globs.fixed_folder(pattern))
        return (blob for blob in files if globs.matches(pattern, blob.path))

    def leads_nowhere(self, path: str) -> bool:
        """Whether a path is or passes through a link to something missing, ignored or outside."""
        *passed, end = self.trail(path)
        return bool(passed) and (end in self.targets or self.snapshot.entry(end) is None)

    def version(self, folder: str) -> str:
        """A cache key for all that `walk` gives."""
        parts = [folder, self.snapshot.oid(folder)]
        if any(path.startswith(f"{folder}/") for path in self.targets):
            parts += (f"{inner}\0{blob.path}\0{blob.oid}" for inner, blob in self.walk(folder))
        return digest(os.fsencode("\0".join(parts)))

    def walk(self, folder: str) -> Iterator[tuple[str, Blob]]:
        """Each file below a folder: its path from there, and the file under its real path.

        A link that leads nowhere is given as itself. No folder is entered twice.
        """
        waiting = [("", folder)]
        for name, real in waiting:
            for blob in self.snapshot.walk(real):
                inner = posixpath.join(name, blob.path.removeprefix(f"{real}/"))
                if not blob.is_symlink:
                    yield inner, blob
                    continue
                target = self.resolve(blob.path)
                entry = self.snapshot.entry(target)
                if entry is None or entry.mode != TREE:
                    yield inner, self.blob(target) or blob
                elif not any(_overlap(target, entered) for _, entered in waiting):
                    waiting.append((inner, target))

    def aliases(self, path: str) -> list[str]:
        """The other paths that reach a file, through a link to it and links to its folders."""
        direct = list(self._aliases(path))
        further = (other for alias in direct for other in self._aliases(alias))
        return list(dict.fromkeys([*direct, *further]))

    def _aliases(self, path: str) -> Iterator[str]:
        if self.targets:
            for place in (path, *ancestors(path)):
                for link in self._by_target.get(place, ()):
                    yield link + path[len(place) :]

    @cached_property
    def _paths(self) -> tuple[str, ...]:
        return tuple(self.targets)

    @cached_property
    def _by_target(self) -> dict[str, list[str]]:
        """The links that lead to each path.

        A link to a folder above itself is left out, as it gives each file there endless names.
        """
        links: dict[str, list[str]] = {}
        for link in self.targets:
            for target in self.trail(link)[1:]:
                if not _overlap(link, target):
                    links.setdefault(target, []).append(link)
        return links


def _targets(blobs: Iterable[Blob]) -> _Targets:
    return {blob.path: os.fsdecode(blob.read()) for blob in blobs if blob.is_symlink}


def _overlap(one: str, other: str) -> bool:
    return one == other or one in ancestors(other) or other in ancestors(one)
