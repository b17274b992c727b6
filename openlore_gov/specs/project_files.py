"""A project's config, and finding its files and folders in one snapshot."""

import posixpath
from collections.abc import Iterator
from functools import cached_property

from openlore_gov.foundation import config
from openlore_gov.foundation.cache import Cache
from openlore_gov.foundation.errors import FileError, OpenloreError
from openlore_gov.foundation.git.snapshots import Blob, Snapshot
from openlore_gov.specs import location, targets
from openlore_gov.specs.symlinks import LEADS_NOWHERE, Symlinks


class ProjectFiles:
    """Where a project's files are. `Project` adds what the specs, links and ADRs in them say."""

    def __init__(
        self, snapshot: Snapshot, root: str, cache: Cache, settings: config.Config | None = None
    ) -> None:
        self.snapshot = snapshot
        self.root = root
        self.cache = cache
        self._config_faults: list[FileError] = []
        try:
            self.config = settings or config.from_blob(self.document(config.PATH), cache)
        except FileError as fault:
            self.config = config.Config()
            self._config_faults.append(fault)

    @cached_property
    def symlinks(self) -> Symlinks:
        return Symlinks.of(self.snapshot, self.cache)

    @cached_property
    def openspec(self) -> str:
        """The main OpenSpec folder, which takes new files. It is `.` for the repository's root."""
        configured = self.config.openspec_path
        return location.openspec_folder(self.snapshot, self.root, configured, self.cache)

    @cached_property
    def openspec_folders(self) -> list[str]:
        """The main OpenSpec folder, and those further down whose links start at this project."""
        nested = location.nested_folders(self.snapshot, self.root, self.cache)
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
        return not self.store_notice

    @property
    def _own_folder(self) -> str:
        return self._real_path(self.root, config.FOLDER)

    @property
    def store_notice(self) -> str:
        """A sentence that says so if the specs are in an OpenSpec store, and else nothing."""
        try:
            store = location.store(self.snapshot, self.openspec, self.cache)
        except FileError as fault:
            return f"The specs may be in an OpenSpec store, but that cannot be told: {fault}."
        if not store:
            return ""
        return (
            f"The specs are in the OpenSpec store {store!r}, as the config in {self.openspec} "
            "says. A store is not read, so they guard nothing here."
        )

    def require_local_specs(self) -> None:
        """Refuse if the specs are in a store. Call it before writing a spec or a change."""
        if notice := self.store_notice:
            raise OpenloreError(
                f"{notice} Work in the store: with a specs or changes folder here, "
                "OpenSpec would stop using it"
            )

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
