"""What git is in the middle of doing, where it does not tell a hook."""

import contextlib
import itertools
import os
import re

from openlore_gov.foundation.git.objects import Commit, Objects
from openlore_gov.foundation.git.repository import Repository

_OPTIONS_WITH_TEXT = ("-m", "--message", "-F", "--file", "-o", "--push-option")


def merge_heads(objects: Objects) -> list[Commit]:
    """The commits being merged into HEAD."""
    # During pre-merge-commit, git has not written MERGE_HEAD yet.
    announced = [name[8:] for name in os.environ if name.startswith("GITHEAD_")]
    names = _state(objects.repo, "MERGE_HEAD").split() or announced
    return [commit for name in names if (commit := objects.commit(name))]


def is_amend(head: Commit) -> bool:
    # An amend keeps the author date, so most commits are ruled out before the costly import.
    is_possible = os.environ.get("GIT_AUTHOR_DATE") == f"@{head.author_time}"
    return is_possible and any(len(each) > 3 and "--amend".startswith(each) for each in _options())


def is_dry_run() -> bool:
    """Whether this process runs under `git push --dry-run`."""
    return any(
        (len(each) > 3 and "--dry-run".startswith(each)) or re.fullmatch(r"-[uvqfd46]*n\w*", each)
        for each in _options()
    )


def is_mirror_push(repo: Repository, remote: str | None) -> bool:
    """Whether this process runs under `git push --mirror`, or a push to a mirroring remote."""
    setting = f"remote.{remote}.mirror"
    if setting in repo.settings and repo.run("config", "--type=bool", setting).text == "true":
        return True
    return any(len(each) > 2 and "--mirror".startswith(each) for each in _options())


def rebased_branch(repo: Repository) -> str:
    name = _state(repo, "rebase-merge/head-name", "rebase-apply/head-name")
    return name.strip().partition("refs/heads/")[2]


def is_rebasing(repo: Repository) -> bool:
    return bool(_state(repo, "rebase-merge/head-name", "rebase-apply/head-name"))


def rewritten(objects: Objects, is_amend: bool) -> str:
    """The input of the post-rewrite hook, which the pre-commit framework does not pass on."""
    if is_amend:
        return " ".join(
            commit.oid for commit in map(objects.commit, ("HEAD@{1}", "HEAD")) if commit
        )
    return _state(objects.repo, "rebase-merge/rewritten-list", "rebase-apply/rewritten")


def framework_stage() -> str:
    """Which of the hooks after a commit the pre-commit framework is running."""
    if "PRE_COMMIT_REWRITE_COMMAND" in os.environ:
        return "post-rewrite"
    return "post-merge" if "PRE_COMMIT_IS_SQUASH_MERGE" in os.environ else "post-commit"


def _state(repo: Repository, *names: str) -> str:
    for name in names:
        with (
            contextlib.suppress(FileNotFoundError),
            open(os.path.join(repo.git_dir, name), "rb") as file,
        ):
            return os.fsdecode(file.read())
    return ""


def _options() -> list[str]:
    """The options of the git command that started this process."""
    import psutil

    with contextlib.suppress(psutil.Error):
        for process in psutil.Process().parents():
            if process.name() in ("git", "git.exe"):
                args = itertools.takewhile(lambda arg: arg != "--", process.cmdline())
                return [
                    arg
                    for before, arg in itertools.pairwise(args)
                    if before not in _OPTIONS_WITH_TEXT
                ]
    return []
