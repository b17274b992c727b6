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

STAGED_LABEL = "the staged changes"
MAX_UNTRACKED_BYTES = 16 * 1024 * 1024
_BLOCK_BYTES = 4096  # What even the smallest file takes on disk.
_MAX_SYMLINKS = 40  # In one path, as on Linux.
_EXECUTABLE = "100755"
_LISTED_SYMLINK = re.compile(rb"\x00120000 blob (\w+)\t([^\0]+)")
# Settings for commands on a copy of the index. They keep git from touching the shared file of a
# split index, and skip work that temporary objects do not need.
_COPY_SETTINGS = (
    "-c",
    "core.splitIndex=false",
    "-c",
    "core.fsync=none",
    "-c",
    "core.compression=0",
)


class Blob(Struct, frozen=True):
    """A file, symbolic link or submodule in a snapshot. Its content is read on demand."""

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
        """Whether this is a submodule, whose commit id serves as its content."""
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
        """The old path and then the new one. An added or deleted file has only one."""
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
    # Trees of other repositories, each shown at a path. Only a look-up of a path at or below that
    # one finds it. Listings, searches and diffs see `tree` alone.
    mounts: tuple[tuple[str, str], ...] = ()

    def entry(self, path: str) -> Entry | None:
        entry: Entry | None = Entry(TREE, self.tree)
        for mount, tree in self.mounts:
            if f"{path}/".startswith(f"{mount}/"):
                entry, path = Entry(TREE, tree), path.removeprefix(mount)
                break
        for name in path.split("/"):
            if not name:
                continue
            if entry is None or entry.mode != TREE:
                return None
            entry = self.objects.tree(entry.oid).get(name)
        return entry

    def folder(self, path: str) -> dict[str, Entry]:
        entry = self.entry(path)
        return self.objects.tree(entry.oid) if entry and entry.mode == TREE else {}

    def oid(self, path: str) -> str:
        entry = self.entry(path)
        return entry.oid if entry else ""

    def blob(self, path: str) -> Blob | None:
        entry = self.entry(path)
        return _blob(self.objects, path, entry.mode, entry.oid) if entry else None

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
        oid_start = len("100644 blob ")
        return {path: header[oid_start:] for header, _, path in entries if header.startswith("100")}

    def symlinks(self) -> list[Blob]:
        listed = self.objects.run("ls-tree", "-r", "-z", self.tree)
        links = _LISTED_SYMLINK.findall(b"\0" + listed.stdout)
        return [Blob(self.objects, os.fsdecode(path), oid.decode(), SYMLINK) for oid, path in links]

    def submodules(self) -> list[str]:
        listed = self.objects.run("ls-tree", "-r", "-d", "-z", self.tree)
        entries = (line.partition("\t") for line in os.fsdecode(listed.stdout).split("\0"))
        return [path for header, _, path in entries if " commit " in header]

    def folders(self) -> list[str]:
        return self.objects.run("ls-tree", "-r", "-d", "-z", "--name-only", self.tree).fields

    def containing(self, text: str, *, any_case: bool = False) -> list[str]:
        """Return the paths of the text files that contain a string."""
        flags = ("-I", "-l", "-z", "--no-color", "-Fi" if any_case else "-F")
        search = ("grep", *flags, "-e", text, self.tree, "--")
        output = self.objects.repo.attempt(*search, env=self.objects.scratch_env)
        if output.code not in (0, 1):
            raise GitError(f"git grep failed: {output.error_text}")
        return [name.partition(":")[2] for name in output.fields]

    def matching_lines(self, pattern: str, folders: list[str]) -> Iterator[tuple[str, str]]:
        """Yield the path and text of each line that an extended regular expression is found in.

        Letter case does not count. With no folders, all text files are searched.
        """
        flags = ("-I", "-z", "-Ei", "--no-color", "--no-line-number", "--no-column")
        search = ("grep", *flags, "-e", pattern, self.tree, "--", *folders)
        output = self.objects.repo.attempt(*search, env=self.objects.scratch_env)
        if output.code not in (0, 1):
            raise GitError(f"git grep failed: {output.error_text}")
        for path, line in re.findall(rb"\w+:([^\0]*)\0(.*)\n", output.stdout):
            yield os.fsdecode(path), line.decode(errors="replace")

    def follow(self, path: str) -> str:
        """The path with symbolic links resolved, as far as they stay in the repository."""
        return trail(path, self._target_of)[-1]

    def _target_of(self, path: str) -> str | None:
        blob = self.blob(path)
        return os.fsdecode(blob.read()) if blob and blob.is_symlink else None


def trail(path: str, target_of: Callable[[str], str | None]) -> list[str]:
    """Return each symbolic link that a path passes through, followed by the resolved path.

    `target_of` gives a link's target, and None for any other path. After an absolute link or a
    loop, the last item is the path as it was given.
    """
    links: list[str] = []
    resolved, remaining = "", path.split("/")
    while remaining:
        name = remaining.pop(0)
        if name in ("", "."):
            continue
        resolved = posixpath.join(resolved, name)
        target = target_of(resolved)
        if target is None:
            continue
        links.append(resolved)
        if target.startswith("/") or len(links) > _MAX_SYMLINKS:
            return [*links, path]
        target_path = posixpath.normpath(posixpath.join(posixpath.dirname(resolved), target))
        resolved, remaining = "", target_path.split("/") + remaining
    return [*links, resolved]


def of_commit(objects: Objects, commit: Commit | None, label: str = "") -> Snapshot:
    """Return a commit's snapshot. For None, as before the first commit, it is the empty tree."""
    if commit is None:
        return Snapshot(objects, objects.empty_tree, label or "the empty tree")
    return Snapshot(objects, commit.tree, label or commit.oid[:10], commit)


def of_index(objects: Objects) -> Snapshot:
    """Exactly what `git commit` would record."""
    with _index_copy(objects) as env:
        written = objects.repo.attempt(*_COPY_SETTINGS, "write-tree", env=env)
    if written.code and objects.repo.run("ls-files", "--unmerged").stdout:
        raise GitError("there are unresolved conflicts. Resolve and stage them first")
    if written.code:
        raise GitError(f"the staged changes cannot be read: {written.error_text}")
    return Snapshot(objects, written.text, STAGED_LABEL)


def of_work_tree(
    objects: Objects,
    *,
    untracked: bool = True,
    within: tuple[str, ...] = (),
    max_untracked_total: float = float("inf"),
) -> Snapshot:
    """Return what `git add --all` would stage, or `git add --update` without `untracked`.

    With `within`, only those paths are read from disk, and the others are as they are staged.
    If the untracked files together take more than `max_untracked_total` bytes, all are left out.
    """
    repo = objects.repo
    others = ("--others", "--exclude-standard") if untracked else ()
    listed = repo.run("ls-files", "-z", "-t", "--modified", *others, "--", *within)
    lines = listed.stdout.split(b"\0")[:-1]
    new_files = (os.fsdecode(line[2:]) for line in lines if line.startswith(b"?"))
    sizes = {path: os.lstat(repo.path(path)).st_size for path in new_files}
    on_disk = sum(max(size, _BLOCK_BYTES) for size in sizes.values() if size <= MAX_UNTRACKED_BYTES)
    paths, left_out, replaced = [], [], []
    for line in lines:
        is_untracked = line.startswith(b"?")
        raw_path = line[2:]
        path = os.fsdecode(raw_path)
        if is_untracked and (sizes[path] > MAX_UNTRACKED_BYTES or on_disk > max_untracked_total):
            left_out.append(path)
        elif not is_untracked and _is_beyond_symlink(repo.root, path):
            replaced.append(raw_path + b"\0")
        elif not path.endswith("/"):  # Git lists a nested repository with a trailing slash.
            paths.append(raw_path + b"\0")
    with _index_copy(objects) as env:
        if replaced:
            remove = ("update-index", "--force-remove", "-z", "--stdin")
            repo.run(*_COPY_SETTINGS, *remove, stdin=b"".join(replaced), env=env)
        if paths:
            # Tracked paths go first: a file must leave before a folder can take its name.
            update = ("update-index", "--add", "--remove", "--replace", "-z", "--stdin")
            lenient = ("-c", "core.safecrlf=false")
            repo.run(*_COPY_SETTINGS, *lenient, *update, stdin=b"".join(reversed(paths)), env=env)
        tree = repo.run(*_COPY_SETTINGS, "write-tree", env=env).text
    return Snapshot(objects, tree, "the work tree", left_out=tuple(left_out))


def of_merge(objects: Objects, ours: Commit, theirs: Commit) -> Snapshot:
    """Return the result of git's automatic merge of two commits, with any conflict markers."""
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
    result, fields = [], iter(raw.fields)
    for record in fields:
        old_mode, new_mode, old_oid, new_oid, status = record[1:].split()
        old_path = next(fields)
        new_path = next(fields) if status.startswith("R") else old_path
        old = _blob(objects, old_path, old_mode, old_oid)
        new = _blob(objects, new_path, new_mode, new_oid)
        if old != new:
            result.append(Change(old, new))
    return result


def patch(base: Snapshot, head: Snapshot, paths: list[str]) -> list[str]:
    """Return the lines of the unified diff of these paths."""
    lines: list[str] = []
    for start in range(0, len(paths), 500):  # A command line has a limit.
        batch = paths[start : start + 500]
        output = head.objects.run("diff-tree", "-r", "-p", "-M", base.tree, head.tree, "--", *batch)
        lines += output.stdout.decode(errors="replace").replace("\r\n", "\n").split("\n")[:-1]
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
    """Yield an environment in which git works on a temporary copy of the index.

    Writing a tree locks and rewrites the index, and a commit in progress may be holding that lock.
    """
    copy = os.path.join(objects.scratch_dir, "index")
    with contextlib.suppress(FileNotFoundError):
        # copy2 keeps the modification time, which git compares with the times of the files.
        shutil.copy2(objects.repo.index_file, copy)
    try:
        yield {**objects.scratch_env, "GIT_INDEX_FILE": copy}
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(copy)
