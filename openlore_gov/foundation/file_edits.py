"""Edits to several of the user's files, kept in memory until all are ready to be written."""

import os
from collections.abc import Callable, Iterator

from openlore_gov.foundation import config, documents
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.git.repository import GitError
from openlore_gov.foundation.git.snapshots import Snapshot


class FileEdits:
    def __init__(self, work_tree: Snapshot) -> None:
        self._tree = work_tree
        self._repo = work_tree.objects.repo
        self.texts: dict[str, str] = {}
        self.moves: dict[str, str] = {}
        self.deletions: list[str] = []

    @property
    def paths(self) -> list[str]:
        moved = [*self.moves, *self.moves.values()]
        return list(dict.fromkeys([*self.texts, *moved, *self.deletions]))

    def read(self, path: str) -> str:
        """Return a file's text with any planned edits, its byte order mark and its line endings.

        The text is empty if there is no such file.
        """
        if path in self.texts:
            return self.texts[path]
        data = documents.read_if_there(self._on_disk(path))
        documents.decode(data, path)  # Raises a clear error if the file is not UTF-8.
        return data.decode()

    def edit(self, path: str, change: Callable[[str], str]) -> bool:
        """Plan to replace a file's text with `change(text)`. Return whether that alters it."""
        text = self.read(path)
        edited = change(text)
        if edited == text:
            return False
        self.texts[path] = edited
        return True

    def move(self, old: str, new: str) -> bool:
        """Plan to rename a file. Return False, and plan nothing, if the new path is taken."""
        other_targets = [target for source, target in self.moves.items() if source != old]
        if os.path.lexists(self._on_disk(new)) or new in other_targets:
            return False
        self.moves[old] = new
        return True

    def delete(self, path: str) -> None:
        if path not in self.deletions:
            self.deletions.append(path)

    def patch(self) -> Iterator[str]:
        """Yield the lines of a unified diff of the planned edits."""
        import difflib

        for path, text in self.texts.items():
            old = documents.read_if_there(self._on_disk(path)).decode().splitlines()
            yield from difflib.unified_diff(old, text.splitlines(), path, path, lineterm="")

    def can_stage(self, paths: list[str] | None = None) -> bool:
        return not self.unstageable(paths)

    def unstageable(self, paths: list[str] | None = None) -> list[str]:
        """Return the paths that cannot be staged without also staging the user's own edits."""
        paths = paths or self.paths
        try:
            index = snapshots.of_index(self._tree.objects)
        except GitError:  # It has conflicts.
            return paths
        return [path for path in paths if index.oid(path) != self._tree.oid(path)]

    def write(self, *, stage: bool) -> None:
        for path in (*self.texts, *self.moves.values()):
            if config.FOLDER in path.split("/") and self._repo.is_ignored(path):
                raise OpenloreError(
                    f"git ignores {path}, so no gate would see it. Nothing was written. "
                    "To mend .gitignore, run: openlore init"
                )
        for path, text in self.texts.items():
            documents.write_atomically(self._on_disk(path), text.encode())
        for old, new in self.moves.items():
            os.renames(self._on_disk(old), self._repo.path(new))
        for path in self.deletions:
            os.remove(self._on_disk(path))
        if stage and self.paths:
            self._repo.stage(self.paths)

    def _on_disk(self, path: str) -> str:
        """Return the absolute path of a file, or raise an error if it is not safe to edit."""
        file, root = os.path.realpath(self._repo.path(path)), os.path.realpath(self._repo.root)
        inside = os.path.relpath(file, root).lower().split(os.sep)
        if inside[0] == ".." or ".git" in inside:
            raise OpenloreError(f"{path} leads out of the work tree")
        if self._tree.entry(path) and not os.path.lexists(self._repo.path(path)):
            folder = os.path.dirname(path)
            raise OpenloreError(f"{path} is not checked out. Run: git sparse-checkout add {folder}")
        return self._repo.path(path)
