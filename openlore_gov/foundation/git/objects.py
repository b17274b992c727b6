"""Reading objects, and making temporary ones without writing to the repository."""

import os
import shutil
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

    Only commands run through this class see the scratch folder. A command that stores objects
    permanently must not see it, because git would skip writing any object that it found there.
    """

    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        self._scratch = tempfile.TemporaryDirectory(prefix="openlore-")
        self.scratch_dir = self._scratch.name
        self._trees: dict[str, dict[str, Entry]] = {}
        self._outputs: dict[tuple[str, ...], Output] = {}
        self._blobs_in_memory: dict[str, bytes] = {}
        self.borrowed_trees: dict[str, str] = {}  # By a submodule's commit, or a checkout's folder.

    def close(self) -> None:
        if "_reader" in self.__dict__:
            self._reader.close()
        self._scratch.cleanup()

    def after_fork(self) -> None:
        """Call this in a forked child, so that it starts its own `git cat-file` process.

        The child keeps a reference to the parent's process, so that garbage collection does not
        close it, but never uses it.
        """
        self._inherited = self.__dict__.pop("_reader", None)

    def run(self, *args: str) -> Output:
        """Run a git command whose output depends only on object ids, and memoise the output."""
        if args not in self._outputs:
            self._outputs[args] = self.repo.run(*args, env=_with_alternate(self.scratch_dir))
        return self._outputs[args]

    @property
    def scratch_env(self) -> dict[str, str]:
        """The environment in which git writes its objects to the scratch folder."""
        return {"GIT_OBJECT_DIRECTORY": self.scratch_dir, **_with_alternate(self.repo.objects_dir)}

    def save_scratch(self, folder: str) -> None:
        """Copy the temporary objects to a folder, from which a later process can `borrow` them."""
        # Without their read-only mode, which would keep Windows from deleting them.
        shutil.copytree(self.scratch_dir, folder, copy_function=shutil.copyfile, dirs_exist_ok=True)

    def borrow(self, folder: str) -> None:
        """Also read the objects in a folder: another repository's, or those of `save_scratch`."""
        os.makedirs(os.path.join(self.scratch_dir, "info"), exist_ok=True)
        with open(os.path.join(self.scratch_dir, "info", "alternates"), "ab") as file:
            file.write(os.fsencode(folder) + b"\n")
        if reader := self.__dict__.pop("_reader", None):  # It has read its list of folders.
            reader.close()

    def keep_in_memory(self, oid: str, content: bytes) -> None:
        """Keep a blob in memory, so that one from an earlier scratch folder can still be read."""
        self._blobs_in_memory[oid] = content

    def size(self, oid: str) -> int:
        if oid in self._blobs_in_memory:
            return len(self._blobs_in_memory[oid])
        _, size = self._request("info", oid)
        return size

    def read(self, oid: str) -> bytes:
        if oid in self._blobs_in_memory:
            return self._blobs_in_memory[oid]
        return self._read_content(oid, *self._request("contents", oid))

    def read_within(self, oid: str, limit: int) -> bytes | None:
        """Return an object's content, or None if it is larger than `limit` bytes.

        This takes one request, and so costs half as much as asking for the size first.
        """
        stream, size = self._request("contents", oid)
        if size <= limit:
            return self._read_content(oid, stream, size)
        # Discard the content and its closing newline, so that the next answer can be read.
        for left in range(size + 1, 0, -limit):
            stream.read(min(left, limit))
        return None

    def tree(self, oid: str) -> dict[str, Entry]:
        """Return the entries of a tree object, by name."""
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
        """Return the commit that a revision names, through any tags. None if there is none."""
        if not revision.isprintable():
            return None
        header = self._reader.ask(f"info {revision}^{{commit}}").readline().split()
        if not header:  # Git exits on some names, such as `@{upstream}` with no upstream.
            self.__dict__.pop("_reader").close()
        if len(header) != 3 or header[1] != b"commit":
            return None
        oid = header[0].decode()
        lines = self.read(oid).partition(b"\n\n")[0].decode(errors="replace").split("\n")
        author = next(line for line in lines if line.startswith("author "))
        parents = tuple(
            line.removeprefix("parent ") for line in lines if line.startswith("parent ")
        )
        return Commit(oid, lines[0].removeprefix("tree "), parents, author.rpartition("> ")[2])

    @cached_property
    def empty_tree(self) -> str:
        return self.repo.run("hash-object", "-t", "tree", "--stdin").text

    @cached_property
    def _reader(self) -> BatchProcess:
        env = _with_alternate(self.scratch_dir)
        return self.repo.start_batch("cat-file", "--batch-command", env=env)

    def _request(self, command: str, oid: str) -> tuple[IO[bytes], int]:
        """Ask `git cat-file` about an object. Return its output stream and the object's size."""
        stream = self._reader.ask(f"{command} {oid}")
        header = stream.readline().split()
        if len(header) != 3:
            self._raise_unreadable(oid, has_ended=not header)
        return stream, int(header[2])

    def _read_content(self, oid: str, stream: IO[bytes], size: int) -> bytes:
        """Read an object's content. Git stops part of the way if it finds the object damaged."""
        content = stream.read(size + 1)  # A newline follows it.
        if len(content) <= size:
            self._raise_unreadable(oid, has_ended=True)
        return content[:size]

    def _raise_unreadable(self, oid: str, *, has_ended: bool) -> NoReturn:
        if has_ended:
            self.__dict__.pop("_reader").close()
        raise GitError(
            f"object {oid} is missing or damaged. In a partial clone, check that the remote "
            "can be reached; otherwise run: git fsck"
        )


def _with_alternate(folder: str) -> dict[str, str]:
    """Return the variable that makes git also look for objects in a folder."""
    name = "GIT_ALTERNATE_OBJECT_DIRECTORIES"
    quoted = '"' + folder.replace("\\", "\\\\").replace('"', '\\"') + '"'  # It may hold a colon.
    if inherited := os.environ.get(name):
        return {name: quoted + os.pathsep + inherited}
    return {name: quoted}
