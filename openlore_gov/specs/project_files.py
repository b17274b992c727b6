"""A project's config, and finding its files and folders in one snapshot."""

import posixpath
from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from openlore_gov.foundation import config, globs
from openlore_gov.foundation.cache import Cache
from openlore_gov.foundation.errors import FileError, OpenloreError
from openlore_gov.foundation.git.borrowing import GITMODULES
from openlore_gov.foundation.git.snapshots import Blob, Snapshot
from openlore_gov.specs import location, mounts, targets
from openlore_gov.specs.mounts import Mounts
from openlore_gov.specs.symlinks import LEADS_NOWHERE, Symlinks


class ProjectFiles:
    """Where a project's files are. `Project` adds what the specs, links and ADRs in them say."""

    def __init__(
        self, snapshot: Snapshot, root: str, cache: Cache, settings: config.Config | None = None
    ) -> None:
        self.snapshot = self._unmounted = replace(snapshot, mounts=())
        self.root = root
        self.cache = cache
        self._config_faults: list[FileError] = []
        try:
            self.config = settings or config.from_blob(self.document(config.PATH), cache)
        except FileError as fault:
            self.config = config.Config()
            self._config_faults.append(fault)
        self.mounts = self._find_mounts()
        self.snapshot = replace(snapshot, mounts=self.mounts.trees)

    @cached_property
    def symlinks(self) -> Symlinks:
        return Symlinks.of(self.snapshot, self.cache)

    @cached_property
    def openspec(self) -> str:
        """The main OpenSpec folder, which takes new files. It is `.` for the repository's root."""
        configured = self.config.openspec_path
        return location.openspec_folder(self._unmounted, self.root, configured, self.cache)

    @cached_property
    def openspec_folders(self) -> list[str]:
        """The main OpenSpec folder, and those further down whose links start at this project."""
        nested = location.nested_folders(self._unmounted, self.root, self.cache)
        return list(dict.fromkeys([self.openspec, *nested]))

    def in_openspec(self, path: str) -> str:
        """The real path of something in the main OpenSpec folder."""
        return self._real_path(self.openspec, path)

    def in_every_openspec(self, path: str) -> list[str]:
        """The real path of something in each of the OpenSpec folders, whether or not it exists."""
        return [self._real_path(folder, path) for folder in self.openspec_folders]

    @cached_property
    def record_folders(self) -> list[str]:
        """The folders whose `links`, `acks` and `rewrites` are read."""
        return [*self.openspec_folders, self._own_folder]

    @cached_property
    def record_folder(self) -> str:
        """The one that takes new files: the OpenSpec folder, if this repository holds one."""
        exists = self.openspec == "." or self.snapshot.folder(self.openspec)
        return self.openspec if exists and self.can_write_specs else self._own_folder

    def records(self, path: str) -> list[str]:
        """The real path of something in each of `record_folders`, whether or not it exists."""
        return [self._real_path(folder, path) for folder in self.record_folders]

    def new_record(self, path: str) -> str:
        return self._real_path(self.record_folder, path)

    @property
    def can_write_specs(self) -> bool:
        """Whether a commit of this repository can hold the OpenSpec specs."""
        return not (self.mounts.place or self.mounts.problem)

    @property
    def _own_folder(self) -> str:
        return self._real_path(self.root, config.FOLDER)

    @property
    def unreachable_notice(self) -> str:
        """Sentences that say so if specs are in a store or a submodule that cannot be read."""
        return f"{self.mounts.problem}." if self.mounts.problem else ""

    def is_mounted(self, path: str) -> bool:
        """Whether a file is in a store or a submodule."""
        return any(path.startswith(f"{mount}/") for mount, _ in self.mounts.trees)

    def require_local_specs(self) -> None:
        """Refuse if the specs are in another repository. Call it before writing to them."""
        if self.mounts.is_store:
            raise OpenloreError(
                f"The specs are in {self.mounts.place}. Work in the store: with a specs or changes "
                "folder here, OpenSpec would stop using it"
            )
        if self.mounts.place:
            raise OpenloreError(
                f"The specs are in {self.mounts.place}. Edit and commit them there, "
                "and then stage the submodule here"
            )
        if self.mounts.problem:
            raise OpenloreError(self.mounts.problem)

    def blob(self, path: str) -> Blob | None:
        """The file at a path that is relative to the project, through any symbolic links."""
        return self.snapshot.blob(self.snapshot.follow(posixpath.join(self.root, path)))

    def document(self, path: str) -> Blob | None:
        """Like `blob`, for a file of settings: a symbolic link to nothing is an error."""
        path = posixpath.join(self.root, path)
        blob = self.snapshot.blob(self.snapshot.follow(path))
        if (blob is None or blob.is_symlink) and self.snapshot.blob(path):
            raise FileError(path, 1, LEADS_NOWHERE)
        return blob

    def matching(self, pattern: str) -> Iterator[Blob]:
        """The files that a path, folder or glob stands for, under their real paths."""
        return self.symlinks.matching(pattern)

    def has_match(self, pattern: str) -> bool:
        return any(self.matching(pattern))

    def _real_path(self, openspec: str, path: str) -> str:
        return self.symlinks.resolve(targets.place(openspec, path))

    def _find_mounts(self) -> Mounts:
        """This runs for every project, so it must cost an ordinary one next to nothing."""
        snapshot, settings = self._unmounted, self.config.specs
        if snapshot.entry(GITMODULES):
            patterns = (pattern for each in settings.files.values() for pattern in each)
            others = [globs.fixed_folder(targets.place(self.root, each)) for each in patterns]
            specs = snapshot.follow(targets.place(self.openspec, "specs"))
            found = mounts.of_submodules(snapshot, specs, others)
            if found != Mounts():
                return found
        if location.has_planning(snapshot, targets.place(self.root, self.config.openspec_path)):
            return Mounts()
        try:
            store = location.store(snapshot, self.openspec, self.cache)
        except FileError as fault:
            problem = f"The specs may be in an OpenSpec store, but that cannot be told: {fault}"
            return Mounts(place="an OpenSpec store", is_store=True, problem=problem)
        if (store or settings.store) and not location.has_planning(snapshot, self.openspec):
            return mounts.of_store(snapshot, self.root, self.openspec, store, settings.store)
        return Mounts()
