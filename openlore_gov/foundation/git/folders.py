"""Listing the folders to watch for changes, and finding a repository without running git."""

import os
import posixpath
from collections.abc import Iterator

from openlore_gov.foundation.git.repository import Repository


def of_work_tree(repo: Repository) -> Iterator[str]:
    """Yield every folder that is not ignored, even if empty, or that holds a tracked file.

    Each folder is yielded before its subfolders are listed. A caller that starts watching it at
    once therefore misses no new subfolder.
    """
    level = [""]
    while level:
        yield from level
        children = {f"./{path}/" for folder in level for path in _subfolders(repo, folder)}
        output = repo.attempt(
            *("check-ignore", "--no-index", "-z", "--stdin"),
            stdin=b"".join(os.fsencode(path[:-1]) + b"\0" for path in children),
            env={"GIT_LITERAL_PATHSPECS": "0"},
        )
        ignored = {f"{path}/" for path in os.fsdecode(output.stdout).split("\0")}
        level = [path[2:-1] for path in children - ignored]
    tracked_but_ignored = repo.run("ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
    yield from set(map(posixpath.dirname, os.fsdecode(tracked_but_ignored.stdout).split("\0")))


def of_refs(repo: Repository) -> Iterator[str]:
    """Yield the absolute folders that hold HEAD, the index, refs and `info/exclude`."""
    for top in {repo.git_dir, repo.common_dir}:
        yield top
        for name in ("refs", "reftable", "info"):
            yield from (folder for folder, _, _ in os.walk(os.path.join(top, name)))


def _subfolders(repo: Repository, folder: str) -> list[str]:
    try:
        entries = list(os.scandir(repo.path(folder)))
    except OSError:
        return []
    if folder and any(entry.name == ".git" for entry in entries):  # Another repository.
        return []
    names = (entry.name for entry in entries if entry.is_dir(follow_symlinks=False))
    return [posixpath.join(folder, name) for name in names if name != ".git"]


def work_tree(path: str) -> str | None:
    """Return the root of the work tree that contains a path.

    This does not run git, so it also works after git has failed.
    """
    while not os.path.exists(os.path.join(path, ".git")):
        parent = os.path.dirname(path)
        if parent == path:
            return None
        path = parent
    return path


def common_dir(folder: str) -> str | None:
    """Return the git folder that all worktrees share, without running git."""
    root = work_tree(os.path.abspath(folder))
    if root is None:
        return None
    # In a linked worktree or a submodule, `.git` is a file that names the real git folder.
    named = _read_pointer(os.path.join(root, ".git")).removeprefix("gitdir: ")
    git_dir = os.path.join(root, named or ".git")
    shared = _read_pointer(os.path.join(git_dir, "commondir"))
    return os.path.realpath(os.path.join(git_dir, shared))


def _read_pointer(path: str) -> str:
    """Return the text of a file that names a folder, or "" if there is no such file."""
    if not os.path.isfile(path):
        return ""
    with open(path, "rb") as file:
        return os.fsdecode(file.read()).strip()
