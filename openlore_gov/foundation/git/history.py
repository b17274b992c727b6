"""Where a branch began, and other questions about commits."""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from openlore_gov.foundation.git import in_progress
from openlore_gov.foundation.git.objects import Commit, Objects
from openlore_gov.foundation.git.repository import GitError, Repository

_USUAL_DEFAULTS = ("main", "master", "trunk", "develop")


def require_commit(objects: Objects, revision: str) -> Commit:
    commit = objects.commit(revision)
    if commit is None:
        import difflib

        names = objects.repo.run("for-each-ref", "--format=%(refname:short)").text.split("\n")
        close = difflib.get_close_matches(revision, names, n=1, cutoff=0.7)
        hint = f"Did you mean {close[0]!r}?" if close else "Check the name, or fetch it."
        raise GitError(f"{revision!r} is not a commit in this repository. {hint}")
    return commit


def current_branch(repo: Repository) -> str | None:
    output = repo.attempt("symbolic-ref", "--quiet", "HEAD")
    return None if output.code else output.text.removeprefix("refs/heads/")


def working_branch(repo: Repository) -> str:
    """The branch that is checked out or being rebased. Empty for any other detached HEAD."""
    return current_branch(repo) or in_progress.rebased_branch(repo)


def branch_named(repo: Repository, revision: str) -> str:
    """The branch that a name such as `HEAD` or `origin/work` stands for. Empty if none."""
    if revision.startswith("refs/heads/"):
        return revision.removeprefix("refs/heads/")
    command = (
        "rev-parse",
        "--verify",
        "--quiet",
        "--symbolic-full-name",
        "--end-of-options",
        revision,
    )
    match = re.fullmatch(r"refs/(?:heads|remotes/[^/]+)/(.+)", repo.attempt(*command).text)
    return match[1] if match else ""


def former_names(repo: Repository, branch: str) -> set[str]:
    """Return the names that a branch had before it was renamed, according to its reflog."""
    moves = repo.attempt("log", "-g", "--format=%gs", f"refs/heads/{branch}", "--").text
    return set(re.findall(r"(?m)^Branch: renamed refs/heads/(\S+) to ", moves))


def last_reflog_message(repo: Repository) -> str:
    """Return the message of HEAD's latest reflog entry."""
    return repo.attempt("log", "-g", "-1", "--format=%gs", "HEAD", "--").text


def is_shallow(repo: Repository) -> bool:
    return os.path.exists(os.path.join(repo.common_dir, "shallow"))


def remotes(repo: Repository) -> list[str]:
    """The remotes' names, `origin` first."""
    names = [
        key[len("remote.") : -len(".url")]
        for key in repo.settings
        if key.startswith("remote.") and key.endswith(".url")
    ]
    return sorted(names, key=lambda name: name != "origin")


def default_branch(objects: Objects, remote: str | None = None) -> str | None:
    """The name of the branch that work is merged into."""
    repo = objects.repo
    if chosen := repo.settings.get("openlore.defaultbranch"):
        return chosen
    remote_names = [remote, *remotes(repo)] if remote else remotes(repo)
    prefixes = [f"refs/remotes/{name}/" for name in remote_names]
    for prefix in prefixes:
        head = repo.attempt("symbolic-ref", "--quiet", prefix + "HEAD")
        if not head.code and objects.commit(head.text):
            return head.text.removeprefix(prefix)
    for name in (*_USUAL_DEFAULTS, repo.settings.get("init.defaultbranch")):
        if name and any(objects.commit(prefix + name) for prefix in [*prefixes, "refs/heads/"]):
            return name
    return None


def merge_base(objects: Objects, tip: Commit, others: dict[str, Commit]) -> Commit | None:
    """The latest commit that `tip` shares with any of the others. None if they share none."""
    if tip in others.values():
        return tip
    output = objects.repo.attempt("merge-base", tip.oid, *(other.oid for other in others.values()))
    if not output.code:
        return require_commit(objects, output.text)
    if output.code > 1:
        raise GitError(f"git merge-base failed: {output.error_text}")
    if is_shallow(objects.repo):
        raise GitError(
            f"this clone is shallow and does not reach the merge base with {next(iter(others))}. "
            "Fetch more history: git fetch --unshallow"
        )
    return None


def published_tips(objects: Objects, branch: str) -> dict[str, Commit]:
    """Return the remote-tracking tips of a branch, by names such as `origin/main`."""
    names = [f"{remote}/{branch}" for remote in remotes(objects.repo)]
    return {name: tip for name in names if (tip := objects.commit(f"refs/remotes/{name}"))}


def default_tips(objects: Objects, default: str) -> dict[str, Commit]:
    """Return the remote-tracking tips of the default branch, followed by its local tip."""
    tips = published_tips(objects, default)
    if local := objects.commit(f"refs/heads/{default}"):
        tips[default] = local
    return tips


def is_published(objects: Objects, tip: Commit) -> bool:
    """Whether a remote-tracking branch contains this commit."""
    return not objects.repo.run("rev-list", "-1", tip.oid, "--not", "--remotes").stdout


def is_shared_with(repo: Repository, branch: str, remote: str) -> bool:
    """Whether the remote's branch of this name is ours, and not a namesake that a teammate made."""
    upstream = (repo.settings.get(f"branch.{branch}.{key}") for key in ("remote", "merge"))
    if tuple(upstream) == (remote, f"refs/heads/{branch}"):
        return True
    moves = repo.attempt("log", "-g", "--format=%gs", f"refs/remotes/{remote}/{branch}", "--")
    return "update by push" in moves.text


def unreachable_from(objects: Objects, commits: Iterable[str], tips: list[str]) -> set[str]:
    """Return the commits that are unreachable from all the tips, or missing from this clone."""
    wanted = set(commits)

    def rev_list(revisions: Iterable[str], *options: str) -> set[str]:
        lenient = ("--ignore-missing", "--missing=allow-any")  # A partial clone fetches nothing.
        names = os.fsencode("\n".join(revisions))
        output = objects.repo.run("rev-list", *lenient, *options, "--stdin", stdin=names)
        return set(output.text.split())

    if not wanted:
        return wanted
    present = rev_list(wanted, "--no-walk")
    unreachable = rev_list([*wanted, *(f"^{tip}" for tip in tips)])
    reachable = present - unreachable
    return wanted - reachable


def branch_start(objects: Objects, head: Commit) -> tuple[Commit | None, str]:
    """Return the commit where the checked-out branch began, and the branch it was compared with.

    The default branch is compared with its remote-tracking branches, and any other branch with the
    default branch. With nothing to compare with, the result is `head` itself.
    """
    current = current_branch(objects.repo)
    default = default_branch(objects) or current
    if not default:
        tips = {}
    elif default == current:
        tips = published_tips(objects, default)
    else:
        tips = default_tips(objects, default)
    if not tips:
        return head, "HEAD"
    return merge_base(objects, head, tips), next(iter(tips))


def known_start(objects: Objects, head: Commit) -> Commit:
    """Return where the branch began, or `head` if that is unknown, as in a shallow clone."""
    try:
        return branch_start(objects, head)[0] or head
    except GitError:
        return head


def commits_between(objects: Objects, base: Commit | None, tip: Commit) -> list[str]:
    return objects.run("rev-list", tip.oid, *([f"^{base.oid}"] if base else [])).text.split()


def first_added(objects: Objects, path: str) -> int | None:
    """Return the Unix time of the earliest commit in HEAD's history that touches a file."""
    times = objects.repo.attempt("log", "--format=%at", "--no-show-signature", "HEAD", "--", path)
    return min(map(int, times.text.split()), default=None)


def times_added(objects: Objects, paths: list[str]) -> dict[str, str]:
    """Return, by path, the time at which each file in these files' folders was first added."""
    folders = sorted({os.path.dirname(path) or path for path in paths})
    if not (folders and objects.commit("HEAD")):
        return {}
    log = _log_with_paths(objects, "%aI", "--diff-filter=A", "HEAD", "--", *folders)
    return {path: time for time, added in log for path in added}


def ever_contained(objects: Objects, tip: Commit, text: str, paths: Iterable[str]) -> bool:
    """Whether these paths contained the text at any point in the history of `tip`."""
    search = ("log", "-1", "--format=%H", "--no-textconv", f"-S{text}", tip.oid, "--", *paths)
    return bool(objects.run(*search).stdout)


def commits_touching(objects: Objects, tip: Commit, path: str) -> list[str]:
    """Return the ids of the commits that changed a path, newest first.

    A merged branch counts as one commit, because the gate judged it as one change.
    """
    return objects.repo.run("rev-list", "--first-parent", tip.oid, "--", path).text.split()


def commits_touching_on_any_branch(objects: Objects, tip: Commit, path: str) -> list[str]:
    """`commits_touching`, with the commits of each merged branch."""
    return objects.repo.run("rev-list", "--topo-order", tip.oid, "--", path).text.split()


def commits_touching_since(
    objects: Objects, start: Commit, tip: Commit, paths: Iterable[str]
) -> list[str]:
    """`commits_touching` for any of several paths, without `start` and what came before it."""
    span = (tip.oid, f"^{start.oid}")
    return objects.run("rev-list", "--first-parent", *span, "--", *sorted(paths)).text.split()


def commits_by_file(objects: Objects, tip: Commit, folder: str) -> dict[str, list[str]]:
    """`commits_touching` for each file in a folder, from one walk."""
    commits: dict[str, list[str]] = {}
    arguments = ("--first-parent", "--root", "--no-follow", "--no-relative", tip.oid, "--", folder)
    for oid, paths in _log_with_paths(objects, "%H", *arguments):
        for path in paths:
            commits.setdefault(path, []).append(oid)
    return commits


def recent_paths(objects: Objects, folders: list[str], count: int, only: str) -> list[list[str]]:
    """The files in these folders that each of the last commits changed in the ways of `only`."""
    if not objects.commit("HEAD"):
        return []
    options = (f"-{count}", "--no-merges", "--no-renames", f"--diff-filter={only}")
    return [paths for _, paths in _log_with_paths(objects, "%H", *options, "HEAD", "--", *folders)]


class MainlineCommit(NamedTuple):
    oid: str
    subject: str
    paths: list[str]


def mainline(objects: Objects, count: int, tip: str = "HEAD") -> list[MainlineCommit]:
    """Return the last commits of a first-parent history, newest first.

    A merged branch counts as one commit. A commit with no parent in this clone is left out.
    """
    if not objects.commit(tip):
        return []
    log = _log_with_paths(
        objects, "%H %s", f"-{count}", "--first-parent", "--min-parents=1", tip, "--"
    )
    commits = []
    for header, paths in log:
        oid, _, subject = header.partition(" ")
        commits.append(MainlineCommit(oid, subject, paths))
    return commits


def _log_with_paths(objects: Objects, format_: str, *arguments: str) -> list[tuple[str, list[str]]]:
    """Run `git log`, and return each commit's formatted header with the paths it changed."""
    options = ("--no-renames", "--no-show-signature", "-z", "--name-only")
    log = objects.repo.run("log", *options, f"--format=%x01{format_}", *arguments)
    records = (
        record.split("\0") for record in re.split(r"(?:^|\0)\x01", os.fsdecode(log.stdout))[1:]
    )
    return [
        (header, [path.removeprefix("\n") for path in paths if path]) for header, *paths in records
    ]


class CommitSummary(NamedTuple):
    oid: str
    time: str
    author: str
    subject: str


def latest_commits(objects: Objects, count: int, *, local_branches: bool) -> list[CommitSummary]:
    """Return the latest commits of HEAD and the remote-tracking branches, newest first.

    With `local_branches`, the commits of all local branches count too.
    """
    tips = ["--remotes"]
    if local_branches:
        tips.append("--branches")
    if objects.commit("HEAD"):
        tips.append("HEAD")
    fields = "--format=%H%n%cI%n%aN <%aE>%n%s"
    log = objects.repo.run("log", f"-{count}", "-z", "--no-show-signature", fields, *tips, "--")
    return [CommitSummary(*record.split("\n", 3)) for record in log.text.split("\0") if record]
