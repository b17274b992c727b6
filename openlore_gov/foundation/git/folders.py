"""The folders in which a change can matter to git, and git's own."""

import os
import posixpath
from collections.abc import Iterator

from openlore_gov.foundation.git.repository import Repository


def of_work_tree(repo: Repository) -> Iterator[str]:
    """Those that are not ignored, empty ones too, and those that hold a tracked file.

    Each is given before it is listed, so a watch that is set at once misses no new folder in it.
    """
    level = [""]
    while level:
        yield from level
        inner = {f"./{path}/" for folder in level for path in _inner(repo, folder)}
        asked = repo.attempt(
            *("check-ignore", "--no-index", "-z", "--stdin"),
            stdin=b"".join(os.fsencode(path[:-1]) + b"\0" for path in inner),
            env={"GIT_LITERAL_PATHSPECS": "0"},
        )
        ignored = {f"{path}/" for path in os.fsdecode(asked.stdout).split("\0")}
        level = [path[2:-1] for path in inner - ignored]
    forced = repo.run("ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
    yield from set(map(posixpath.dirname, os.fsdecode(forced.stdout).split("\0")))


def of_refs(repo: Repository) -> Iterator[str]:
    """Where HEAD, the index, refs and the list of exclusions are kept. These are absolute."""
    for top in {repo.git_dir, repo.common_dir}:
        yield top
        for name in ("refs", "reftable", "info"):
            yield from (folder for folder, _, _ in os.walk(os.path.join(top, name)))


def _inner(repo: Repository, folder: str) -> list[str]:
    try:
        entries = list(os.scandir(repo.path(folder)))
    except OSError:
        return []
    if folder and any(each.name == ".git" for each in entries):  # Another repository.
        return []
    names = (each.name for each in entries if each.is_dir(follow_symlinks=False))
    return [posixpath.join(folder, name) for name in names if name != ".git"]


def work_tree(path: str) -> str | None:
    """The one that a path lies in. This and the next need no git, which may be what has failed."""
    while not os.path.exists(os.path.join(path, ".git")):
        if path == (path := os.path.dirname(path)):
            return None
    return path


def common_dir(folder: str) -> str | None:
    if (root := work_tree(os.path.abspath(folder))) is None:
        return None
    own = os.path.join(
        root, _pointer(os.path.join(root, ".git")).removeprefix("gitdir: ") or ".git"
    )
    return os.path.realpath(os.path.join(own, _pointer(os.path.join(own, "commondir"))))


def _pointer(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    with open(path, "rb") as file:
        return os.fsdecode(file.read()).strip()
