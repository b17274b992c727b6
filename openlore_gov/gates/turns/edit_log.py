"""The latest edits that agents made with their hosts' tools, each with the file before and after.

The hooks write it, and the MCP server reads it to tell an agent's own edits from others'. It lies
in the work tree's git folder. Without it, an agent is told of its own edit once.
"""

import contextlib
import os
import time
from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Struct

from openlore_gov.foundation import documents
from openlore_gov.foundation.cache import digest
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git.repository import Repository

_EDITS_KEPT = 100
_MAX_BYTES = 1024 * 1024


class LoggedEdit(Struct, frozen=True):
    path: bytes
    time: int  # In nanoseconds since 1970.
    processes: list[int]  # The hook's ancestors. One of them is the agent's host.
    before: bytes | None  # None if no hook ran before the edit.
    after: bytes  # Empty if the edit deleted the file.


class EditLog:
    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._edits = os.path.join(repo.git_dir, "openlore", "edits", "done")
        self._begun = os.path.join(repo.git_dir, "openlore", "edits", "begun")

    def begin(self, files: Iterable[str]) -> None:
        """Keep these files as they are before an edit. They are given as absolute paths."""
        for path, content in self._contents(files):
            documents.write_atomically(self._begun_file(path), content)
            _trim(self._begun)  # An edit that the person refuses never finishes.

    def finish(self, files: Iterable[str]) -> None:
        import psutil

        for path, after in self._contents(files):
            before = None
            with contextlib.suppress(FileNotFoundError):
                with open(self._begun_file(path), "rb") as file:
                    before = file.read()
                os.unlink(file.name)
            processes = []
            with contextlib.suppress(psutil.Error):
                processes = [each.pid for each in psutil.Process().parents()]
            edit = LoggedEdit(os.fsencode(path), time.time_ns(), processes, before, after)
            name = os.path.join(self._edits, f"{edit.time}-{_key(path)}")
            documents.write_atomically(name, msgspec.msgpack.encode(edit))
            _trim(self._edits)

    def of_file(self, path: str, since: int) -> list[LoggedEdit]:
        """The edits of a file after a time in nanoseconds, the oldest first."""
        edits = []
        for name in _names(self._edits):
            if name.endswith(_key(path)):
                data = documents.read_if_there(os.path.join(self._edits, name))
                with contextlib.suppress(msgspec.DecodeError):  # A hook has just deleted it.
                    edits.append(msgspec.msgpack.decode(data, type=LoggedEdit))
        return [edit for edit in edits if edit.time > since]

    def _contents(self, files: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """Files that git ignores are left out, as they may hold secrets. So are large ones."""
        for file in dict.fromkeys(map(os.path.realpath, files)):
            try:
                path = self._repo.locate(file)
            except (OpenloreError, ValueError):  # It is outside the repository.
                continue
            is_small = os.path.isfile(file) and os.path.getsize(file) <= _MAX_BYTES
            if (is_small or not os.path.exists(file)) and not self._repo.is_ignored(path):
                yield path, documents.read_if_there(file)

    def _begun_file(self, path: str) -> str:
        return os.path.join(self._begun, _key(path))


def _key(path: str) -> str:
    return digest(os.fsencode(path))


def _names(folder: str) -> list[str]:
    """Sorted, and without the temporary files of a write that is under way."""
    with contextlib.suppress(FileNotFoundError):
        return sorted(name for name in os.listdir(folder) if not name.startswith("."))
    return []


def _trim(folder: str) -> None:
    files = [os.path.join(folder, name) for name in _names(folder)]
    if len(files) > _EDITS_KEPT:
        with contextlib.suppress(FileNotFoundError):  # Another hook is doing the same.
            for file in sorted(files, key=os.path.getmtime)[:-_EDITS_KEPT]:
                os.unlink(file)
