"""Reading objects, and making temporary ones without writing to the repository."""

import os
import tempfile
from functools import cached_property
from typing import IO, NoReturn

from msgspec import Struct

from openlore_gov.foundation.git.repository import BatchProcess, GitError, Output, Repository

TREE, SYMLINK, SUBMODULE = "40000", "120000", "160000"


class Entry(Struct, frozen=True):
    mode: str
    oid: str


class Commit(Struct, frozen=True):
    oid: str
    tree: str
    parents: tuple[str, ...]
    author_time: str  # Seconds and zone, as git stores them.


class Objects:
    """The repository's objects, plus a scratch folder for trees that exist only to be compared.

    Only commands run through this class see the scratch folder. A command that stores something
    for good must not: git would skip writing an object that it found there.
    """

    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        self._scratch = tempfile.TemporaryDirectory(prefix="openlore-")
        self.scratch_dir = self._scratch.name
        self._trees: dict[str, dict[str, Entry]] = {}
        self._answers: dict[tuple[str, ...], Output] = {}
        self._held: dict[str, bytes] = {}

    def close(self) -> None:
        if "_reader" in self.__dict__:
            self._reader.close()
        self._scratch.cleanup()

    def after_fork(self) -> None:
        """The parent's reader is the parent's. It is kept from being closed, and never used."""
        self._inherited = self.__dict__.pop("_reader", None)

    def run(self, *args: str) -> Output:
        """For questions about objects, whose answers never change."""
        if args not in self._answers:
            self._answers[args] = self.repo.run(*args, env=_with_alternate(self.scratch_dir))
        return self._answers[args]

    @property
    def scratch_env(self) -> dict[str, str]:
        """The environment in which git writes its objects to the scratch folder."""
        return {"GIT_OBJECT_DIRECTORY": self.scratch_dir, **_with_alternate(self.repo.objects_dir)}

    def hold(self, oid: str, content: bytes) -> None:
        """Make a blob from an earlier scratch folder readable."""
        self._held[oid] = content

    def size(self, oid: str) -> int:
        return len(self._held[oid]) if oid in self._held else self._require("info", oid)[1]

    def read(self, oid: str) -> bytes:
        if oid in self._held:
            return self._held[oid]
        return self._whole(oid, *self._require("contents", oid))

    def read_within(self, oid: str, limit: int) -> bytes | None:
        """None if it is larger. One request is half the cost of asking for the size first."""
        stream, size = self._require("contents", oid)
        if size <= limit:
            return self._whole(oid, stream, size)
        for left in range(size + 1, 0, -limit):
            stream.read(min(left, limit))
        return None

    def tree(self, oid: str) -> dict[str, Entry]:
        if oid not in self._trees:
            data, entries, position = self.read(oid), {}, 0
            while position < len(data):
                end = data.index(b"\0", position)
                mode, name = data[position:end].split(b" ", 1)
                position = end + 1 + len(oid) // 2
                entries[os.fsdecode(name)] = Entry(mode.decode(), data[end + 1 : position].hex())
            self._trees[oid] = entries
        return self._trees[oid]

    def commit(self, revision: str) -> Commit | None:
        """The commit that a name leads to, through any tags."""
        if not revision.isprintable():
            return None
        header = self._reader.ask(f"info {revision}^{{commit}}").readline().split()
        if not header:  # Git gives up on some names, such as `@{upstream}` without one.
            self.__dict__.pop("_reader").close()
        if len(header) != 3 or header[1] != b"commit":
            return None
        oid = header[0].decode()
        lines = self.read(oid).partition(b"\n\n")[0].decode(errors="replace").split("\n")
        author = next(line for line in lines if line.startswith("author "))
        parents = tuple(line[7:] for line in lines if line.startswith("parent "))
        return Commit(oid, lines[0][5:], parents, author.rpartition("> ")[2])

    @cached_property
    def empty_tree(self) -> str:
        return self.repo.run("hash-object", "-t", "tree", "--stdin").text

    @cached_property
    def _reader(self) -> BatchProcess:
        env = _with_alternate(self.scratch_dir)
        return self.repo.start_batch("cat-file", "--batch-command", env=env)

    def _require(self, command: str, oid: str) -> tuple[IO[bytes], int]:
        stream = self._reader.ask(f"{command} {oid}")
        header = stream.readline().split()
        if len(header) != 3:
            self._give_up(oid, has_ended=not header)
        return stream, int(header[2])

    def _whole(self, oid: str, stream: IO[bytes], size: int) -> bytes:
        """Git finds out that an object is damaged only part of the way through sending it."""
        if len(content := stream.read(size + 1)) <= size:
            self._give_up(oid, has_ended=True)
        return content[:size]

    def _give_up(self, oid: str, *, has_ended: bool) -> NoReturn:
        if has_ended:
            self.__dict__.pop("_reader").close()
        raise GitError(
            f"object {oid} is missing or damaged. In a partial clone, check that the remote "
            "can be reached; otherwise run: git fsck"
        )


def _with_alternate(folder: str) -> dict[str, str]:
    name = "GIT_ALTERNATE_OBJECT_DIRECTORIES"
    quoted = '"' + folder.replace("\\", "\\\\").replace('"', '\\"') + '"'  # It may hold a colon.
    return {name: os.pathsep.join(filter(None, [quoted, os.environ.get(name)]))}
