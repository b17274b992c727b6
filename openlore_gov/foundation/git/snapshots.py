"""Snapshots: a commit, the index and the work tree, each as a git tree."""

import contextlib
import os
import posixpath
import re
import shutil
from collections.abc import Callable, Iterator

from msgspec import Struct

from openlore_gov.foundation.git.objects import SUBMODULE, SYMLINK, TREE, Commit, Entry, Objects
from openlore_gov.foundation.git.repository import GitError

MAX_UNTRACKED_BYTES = 16 * 1024 * 1024
_MAX_SYMLINKS = 40  # In one path, as on Linux.
_EXECUTABLE = "100755"
_LISTED_SYMLINK = re.compile(rb"\x00120000 blob (\w+)\t([^\0]+)")
# Keeps work on a copy of the index from touching the real one's shared file, and quick.
_ON_A_COPY = ("-c", "core.splitIndex=false", "-c", "core.fsync=none", "-c", "core.compression=0")


class Blob(Struct, frozen=True):
    objects: Objects
    path: str
    oid: str
    mode: str  # Empty for a plain file, executable or not.
    is_executable: bool = False

    @property
    def is_symlink(self) -> bool:
        return self.mode == SYMLINK

    @property
    def is_submodule(self) -> bool:
        """Its commit is in another repository, so the id stands for its content."""
        return self.mode == SUBMODULE

    def size(self) -> int:
        return len(self.oid) if self.is_submodule else self.objects.size(self.oid)

    def read(self) -> bytes:
        return self.oid.encode() if self.is_submodule else self.objects.read(self.oid)


class Change(Struct, frozen=True):
    """A file that was added, edited, renamed or deleted."""

    old: Blob | None
    new: Blob | None

    @property
    def paths(self) -> list[str]:
        """The old path and the new, of those that exist."""
        return [blob.path for blob in (self.old, self.new) if blob]

    @property
    def path(self) -> str:
        return self.paths[-1]


class Snapshot(Struct, frozen=True):
    objects: Objects
    tree: str
    label: str
    commit: Commit | None = None  # For the index and the work tree, None.
    left_out: tuple[str, ...] = ()  # Untracked files over the limit.

    def entry(self, path: str) -> Entry | None:
        found: Entry | None = Entry(TREE, self.tree)
        for name in filter(None, path.split("/")):
            found = self.objects.tree(found.oid).get(name) if found and found.mode == TREE else None
        return found

    def folder(self, path: str) -> dict[str, Entry]:
        found = self.entry(path)
        return self.objects.tree(found.oid) if found and found.mode == TREE else {}

    def oid(self, path: str) -> str:
        found = self.entry(path)
        return found.oid if found else ""

    def blob(self, path: str) -> Blob | None:
        found = self.entry(path)
        return _blob(self.objects, path, found.mode, found.oid) if found else None

    def walk(self, path: str) -> Iterator[Blob]:
        """The files below a folder."""
        for name, entry in self.folder(path).items():
            inner = posixpath.join(path, name)
            if entry.mode == TREE:
                yield from self.walk(inner)
            elif blob := _blob(self.objects, inner, entry.mode, entry.oid):
                yield blob

    def listing(self) -> dict[str, str]:
        """The object id of every plain file, by path."""
        listed = self.objects.run("ls-tree", "-r", "-z", self.tree)
        entries = (line.partition("\t") for line in os.fsdecode(listed.stdout).split("\0"))
        return {path: about[12:] for about, _, path in entries if about.startswith("100")}

    def symlinks(self) -> list[Blob]:
        listed = self.objects.run("ls-tree", "-r", "-z", self.tree)
        found = _LISTED_SYMLINK.findall(b"\0" + listed.stdout)
        return [Blob(self.objects, os.fsdecode(path), oid.decode(), SYMLINK) for oid, path in found]

    def folders(self) -> list[str]:
        return self.objects.run("ls-tree", "-r", "-d", "-z", "--name-only", self.tree).fields

    def containing(self, text: str, *, any_case: bool = False) -> list[str]:
        flags = ("-I", "-l", "-z", "--no-color", "-Fi" if any_case else "-F")
        search = ("grep", *flags, "-e", text, self.tree, "--")
        found = self.objects.repo.attempt(*search, env=self.objects.scratch_env)
        if found.code not in (0, 1):
            raise GitError(f"git grep failed: {found.error_text}")
        return [name.partition(":")[2] for name in found.fields]

    def follow(self, path: str) -> str:
        """The path with symbolic links resolved, as far as they stay in the repository."""
        return trail(path, self._target_of)[-1]

    def _target_of(self, path: str) -> str | None:
        blob = self.blob(path)
        return os.fsdecode(blob.read()) if blob and blob.is_symlink else None


def trail(path: str, target_of: Callable[[str], str | None]) -> list[str]:
    """Each symbolic link that a path passes through, and then the path that it ends at.

    After an absolute link or a loop, that is the path as it was given.
    """
    passed: list[str] = []
    done, waiting = "", path.split("/")
    while waiting:
        if (name := waiting.pop(0)) in ("", "."):
            continue
        done = posixpath.join(done, name)
        if (target := target_of(done)) is None:
            continue
        passed.append(done)
        if target.startswith("/") or len(passed) > _MAX_SYMLINKS:
            return [*passed, path]
        placed = posixpath.normpath(posixpath.join(posixpath.dirname(done), target))
        done, waiting = "", placed.split("/") + waiting
    return [*passed, done]


def of_commit(objects: Objects, commit: Commit | None, label: str = "") -> Snapshot:
    """A commit's snapshot. Before the first commit, the empty one."""
    if commit is None:
        return Snapshot(objects, objects.empty_tree, label or "the empty tree")
    return Snapshot(objects, commit.tree, label or commit.oid[:10], commit)


def of_index(objects: Objects) -> Snapshot:
    """Exactly what `git commit` would record."""
    with _index_copy(objects) as env:
        written = objects.repo.attempt(*_ON_A_COPY, "write-tree", env=env)
    if written.code and objects.repo.run("ls-files", "--unmerged").stdout:
        raise GitError("the index has unresolved conflicts. Resolve and stage them first")
    if written.code:
        raise GitError(f"the index cannot be read: {written.error_text}")
    return Snapshot(objects, written.text, "the index")


def of_work_tree(objects: Objects, *, untracked: bool = True) -> Snapshot:
    """As `git add --all` would stage it, or without untracked files as `git add --update` would."""
    repo = objects.repo
    others = ("--others", "--exclude-standard") if untracked else ()
    listed = repo.run("ls-files", "-z", "-t", "--modified", *others)
    paths, left_out, replaced = [], [], []
    for line in listed.stdout.split(b"\0")[:-1]:
        path = os.fsdecode(line[2:])
        if line.startswith(b"?") and os.lstat(repo.path(path)).st_size > MAX_UNTRACKED_BYTES:
            left_out.append(path)
        elif not line.startswith(b"?") and _is_beyond_symlink(repo.root, path):
            replaced.append(line[2:] + b"\0")
        elif not path.endswith("/"):  # Another repository.
            paths.append(line[2:] + b"\0")
    with _index_copy(objects) as env:
        if replaced:
            remove = ("update-index", "--force-remove", "-z", "--stdin")
            repo.run(*_ON_A_COPY, *remove, stdin=b"".join(replaced), env=env)
        if paths:
            # Tracked paths go first: a file must leave before a folder can take its name.
            update = ("update-index", "--add", "--remove", "--replace", "-z", "--stdin")
            lenient = ("-c", "core.safecrlf=false")
            repo.run(*_ON_A_COPY, *lenient, *update, stdin=b"".join(reversed(paths)), env=env)
        tree = repo.run(*_ON_A_COPY, "write-tree", env=env).text
    return Snapshot(objects, tree, "the work tree", left_out=tuple(left_out))


def of_merge(objects: Objects, ours: Commit, theirs: Commit) -> Snapshot:
    """What git makes of a merge by itself, conflict markers and all."""
    merge = ("merge-tree", "--write-tree", "--allow-unrelated-histories", ours.oid, theirs.oid)
    merged = objects.repo.attempt(*merge, env=objects.scratch_env)
    if merged.code > 1 or not merged.stdout:
        raise GitError(f"git merge-tree failed: {merged.error_text}")
    return Snapshot(objects, merged.text.split("\n")[0], "the automatic merge")


def changes(
    base: Snapshot, head: Snapshot, *, within: tuple[str, ...] = (), renames: bool = True
) -> list[Change]:
    """The files whose content, mode or path differs, everywhere or within some paths."""
    if base.tree == head.tree:
        return []
    objects = head.objects
    option = "--find-renames" if renames else "--no-renames"
    raw = objects.run("diff-tree", "-r", "-z", "--raw", option, base.tree, head.tree, "--", *within)
    found, fields = [], iter(raw.fields)
    for record in fields:
        old_mode, new_mode, old_oid, new_oid, status = record[1:].split()
        old_path = next(fields)
        new_path = next(fields) if status.startswith("R") else old_path
        old = _blob(objects, old_path, old_mode, old_oid)
        new = _blob(objects, new_path, new_mode, new_oid)
        if old != new:
            found.append(Change(old, new))
    return found


def patch(base: Snapshot, head: Snapshot, paths: list[str]) -> list[str]:
    lines: list[str] = []
    for start in range(0, len(paths), 500):  # A command line has a limit.
        chosen = paths[start : start + 500]
        shown = head.objects.run("diff-tree", "-r", "-p", "-M", base.tree, head.tree, "--", *chosen)
        lines += shown.stdout.decode(errors="replace").replace("\r\n", "\n").split("\n")[:-1]
    return lines


def _is_beyond_symlink(root: str, path: str) -> bool:
    """Whether a symbolic link has taken the place of one of a tracked file's folders."""
    while path := posixpath.dirname(path):
        if os.path.islink(os.path.join(root, path)):
            return True
    return False


def _blob(objects: Objects, path: str, mode: str, oid: str) -> Blob | None:
    if mode in (TREE, "000000"):
        return None
    kind = mode if mode in (SYMLINK, SUBMODULE) else ""
    return Blob(objects, path, oid, kind, is_executable=mode == _EXECUTABLE)


@contextlib.contextmanager
def _index_copy(objects: Objects) -> Iterator[dict[str, str]]:
    """Writing a tree locks and rewrites the index, which a commit under way may be holding."""
    copy = os.path.join(objects.scratch_dir, "index")
    with contextlib.suppress(FileNotFoundError):
        shutil.copy2(objects.repo.index_file, copy)  # Git compares file times with the index's.
    try:
        yield {**objects.scratch_env, "GIT_INDEX_FILE": copy}
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(copy)
