"""What kind of commit git is in the middle of making."""

import contextlib
import itertools
import os

from openlore_gov.git.objects import Commit, Objects

_OPTIONS_WITH_TEXT = ("-m", "--message", "-F", "--file")


def merge_heads(objects: Objects) -> list[Commit]:
    """The commits being merged into HEAD."""
    # During pre-merge-commit, git has not written MERGE_HEAD yet.
    names = [name[8:] for name in os.environ if name.startswith("GITHEAD_")]
    path = os.path.join(objects.repo.git_dir, "MERGE_HEAD")
    with contextlib.suppress(FileNotFoundError), open(path) as file:
        names = file.read().split()
    return [commit for name in names if (commit := objects.commit(name))]


def is_amend(head: Commit) -> bool:
    """Whether this process runs under `git commit --amend`, which git does not tell a hook."""
    # An amend keeps the author date, so most commits are ruled out before the costly import.
    if os.environ.get("GIT_AUTHOR_DATE") != f"@{head.author_time}":
        return False
    import psutil

    with contextlib.suppress(psutil.Error):
        for process in psutil.Process().parents():
            if process.name() in ("git", "git.exe"):
                return _amends(process.cmdline())
    return False


def _amends(args: list[str]) -> bool:
    options = args[: args.index("--")] if "--" in args else args
    return any(
        len(arg) > 3 and "--amend".startswith(arg) and before not in _OPTIONS_WITH_TEXT
        for before, arg in itertools.pairwise(options)
    )
