"""Detecting what git is in the middle of, such as a merge or an amend, which hooks are not told."""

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
    announced = [
        name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_")
    ]
    names = _read_state_file(objects.repo, "MERGE_HEAD").split() or announced
    return [commit for name in names if (commit := objects.commit(name))]


def is_amend(head: Commit) -> bool:
    """Whether this process runs under `git commit --amend`."""
    # An amend keeps the author date. That rules out most commits before psutil's slow import.
    if os.environ.get("GIT_AUTHOR_DATE") != f"@{head.author_time}":
        return False
    return any(_abbreviates(option, "--amend", shortest="--am") for option in _git_options())


def is_dry_run() -> bool:
    """Whether this process runs under `git push --dry-run`."""
    return any(
        _abbreviates(option, "--dry-run", shortest="--dr")
        or re.fullmatch(r"-[uvqfd46]*n\w*", option)  # -n, perhaps among other short options.
        for option in _git_options()
    )


def is_mirror_push(repo: Repository, remote: str | None) -> bool:
    """Whether this process runs under `git push --mirror`, or a push to a mirroring remote."""
    setting = f"remote.{remote}.mirror"
    if setting in repo.settings and repo.run("config", "--type=bool", setting).text == "true":
        return True
    return any(_abbreviates(option, "--mirror", shortest="--m") for option in _git_options())


def rebased_branch(repo: Repository) -> str:
    name = _read_state_file(repo, "rebase-merge/head-name", "rebase-apply/head-name")
    return name.strip().partition("refs/heads/")[2]


def is_rebasing(repo: Repository) -> bool:
    return bool(_read_state_file(repo, "rebase-merge/head-name", "rebase-apply/head-name"))


def rewritten(objects: Objects, is_amend: bool) -> str:
    """The input of the post-rewrite hook, which the pre-commit framework does not pass on."""
    if is_amend:
        return " ".join(
            commit.oid for commit in map(objects.commit, ("HEAD@{1}", "HEAD")) if commit
        )
    return _read_state_file(objects.repo, "rebase-merge/rewritten-list", "rebase-apply/rewritten")


def framework_stage() -> str:
    """Return the name of the `post-*` hook that the pre-commit framework is running."""
    if "PRE_COMMIT_REWRITE_COMMAND" in os.environ:
        return "post-rewrite"
    return "post-merge" if "PRE_COMMIT_IS_SQUASH_MERGE" in os.environ else "post-commit"


def _abbreviates(option: str, full: str, *, shortest: str) -> bool:
    """Whether git reads an option as `full`. It accepts any prefix that is unambiguous."""
    return option.startswith(shortest) and full.startswith(option)


def _read_state_file(repo: Repository, *names: str) -> str:
    """Return the text of the first of these files in the git folder that exists, or ""."""
    for name in names:
        with (
            contextlib.suppress(FileNotFoundError),
            open(os.path.join(repo.git_dir, name), "rb") as file,
        ):
            return os.fsdecode(file.read())
    return ""


def _git_options() -> list[str]:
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
