"""What is kept of one conversation between hooks: where its turn began, and what it was told.

It lies in the work tree's git folder. Deleting it only costs one review, or repeats one note.
"""

import contextlib
import os
import shutil
import time

import msgspec
from msgspec import Struct

from openlore_gov.foundation import documents
from openlore_gov.foundation.cache import digest
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.git.objects import Objects
from openlore_gov.foundation.git.repository import Repository
from openlore_gov.foundation.git.snapshots import Snapshot

MAX_UNTRACKED_TOTAL = 8 * 1024 * 1024  # They are copied at every prompt.
_KEPT_SECONDS = 7 * 86400


class Start(Struct, frozen=True):
    """The work tree as it was at the person's prompt."""

    commit: str
    tree: str
    left_out: tuple[bytes, ...]  # Untracked files that were too large or too many to keep.


class Marks:
    """A set of names, each an empty file, so that hooks can add to it at the same time."""

    def __init__(self, folder: str) -> None:
        self._folder = folder

    def __contains__(self, name: str) -> bool:
        return os.path.exists(self._path(name))

    def add(self, name: str) -> bool:
        """Return whether it is new. Of several processes that add one name, only one sees that."""
        os.makedirs(self._folder, exist_ok=True)
        try:
            with open(self._path(name), "xb"):
                return True
        except FileExistsError:
            return False

    def clear(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _path(self, name: str) -> str:
        return os.path.join(self._folder, digest(ascii(name).encode()))


class Memory:
    def __init__(self, repo: Repository, host: str, session: str) -> None:
        """A subagent's session is `parent/agent`. It has its parent's turn, and its own notes."""
        parent, _, agent = session.partition("/")
        self._repo = repo
        self._all = os.path.join(repo.git_dir, "openlore", "turns")
        folder = os.path.join(self._all, digest(ascii((host, parent)).encode()))
        self._turn = os.path.join(folder, "turn")
        self._start = os.path.join(self._turn, "start")
        self._objects = os.path.join(self._turn, "objects")
        self._held = os.path.join(folder, "held")
        self.noted = Marks(os.path.join(folder, f"noted-{digest(ascii(agent).encode())}"))
        self.learnings = Marks(os.path.join(folder, f"learnings-{digest(ascii(agent).encode())}"))
        self.delivered = Marks(os.path.join(folder, "delivered"))
        self.in_this_turn = Marks(os.path.join(self._turn, "marks"))

    def forget_turn(self) -> None:
        shutil.rmtree(self._turn, ignore_errors=True)

    def start_turn(self) -> None:
        """Keep the work tree as it is now. Only what git does not have yet is copied."""
        with contextlib.closing(Objects(self._repo)) as objects:
            if (commit := objects.commit("HEAD")) is None:
                return
            now = snapshots.of_work_tree(objects, max_untracked_total=MAX_UNTRACKED_TOTAL)
            objects.save_scratch(self._objects)
        start = Start(commit.oid, now.tree, tuple(map(os.fsencode, now.left_out)))
        documents.write_atomically(self._start, msgspec.msgpack.encode(start))

    def turn_start(self, objects: Objects) -> tuple[str, Snapshot] | None:
        """The commit that was checked out when the turn began, and the work tree of that time."""
        if not (data := documents.read_if_there(self._start)):
            return None
        start = msgspec.msgpack.decode(data, type=Start)
        objects.borrow(self._objects)
        left_out = tuple(map(os.fsdecode, start.left_out))
        return start.commit, Snapshot(objects, start.tree, "the turn's start", left_out=left_out)

    def hold(self, text: str) -> None:
        """Keep a text for the next prompt."""
        documents.write_atomically(self._held, text.encode(errors="replace"))

    def take_held(self) -> str:
        if data := documents.read_if_there(self._held):
            os.unlink(self._held)
        return data.decode(errors="replace")

    def expire_all(self) -> None:
        """Delete what is kept of conversations that have had no prompt for a week."""
        with contextlib.suppress(FileNotFoundError):
            for entry in list(os.scandir(self._all)):
                if entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    shutil.rmtree(entry.path, ignore_errors=True)
