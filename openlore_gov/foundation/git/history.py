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
    found = repo.attempt("symbolic-ref", "--quiet", "HEAD")
    return None if found.code else found.text.removeprefix("refs/heads/")


def working_branch(repo: Repository) -> str:
    """The branch that is checked out or being rebased. Empty for any other detached HEAD."""
    return current_branch(repo) or in_progress.rebased_branch(repo)


def branch_named(repo: Repository, revision: str) -> str:
    """The branch that a name such as `HEAD` or `origin/work` stands for. Empty if none."""
    if revision.startswith("refs/heads/"):
        return revision.removeprefix("refs/heads/")
    ask = ("rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", revision)
    found = re.fullmatch(r"refs/(?:heads|remotes/[^/]+)/(.+)", repo.attempt(*ask).text)
    return found[1] if found else ""


def former_names(repo: Repository, branch: str) -> set[str]:
    moves = repo.attempt("log", "-g", "--format=%gs", f"refs/heads/{branch}", "--").text
    return set(re.findall(r"(?m)^Branch: renamed refs/heads/(\S+) to ", moves))


def last_move(repo: Repository) -> str:
    """What the reflog says of HEAD's latest move."""
    return repo.attempt("log", "-g", "-1", "--format=%gs", "HEAD", "--").text


def is_shallow(repo: Repository) -> bool:
    return os.path.exists(os.path.join(repo.common_dir, "shallow"))


def remotes(repo: Repository) -> list[str]:
    """The remotes' names, `origin` first."""
    names = [
        key[7:-4] for key in repo.settings if key.startswith("remote.") and key.endswith(".url")
    ]
    return sorted(names, key=lambda name: name != "origin")


def default_branch(objects: Objects, remote: str | None = None) -> str | None:
    """The name of the branch that work is merged into."""
    repo = objects.repo
    if chosen := repo.settings.get("openlore.defaultbranch"):
        return chosen
    prefixes = [f"refs/remotes/{name}/" for name in ([remote] if remote else []) + remotes(repo)]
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
    found = objects.repo.attempt("merge-base", tip.oid, *(other.oid for other in others.values()))
    if not found.code:
        return require_commit(objects, found.text)
    if found.code > 1:
        raise GitError(f"git merge-base failed: {found.error_text}")
    if is_shallow(objects.repo):
        raise GitError(
            f"this clone is shallow and does not reach the merge base with {next(iter(others))}. "
            "Fetch more history: git fetch --unshallow"
        )
    return None


def published_tips(objects: Objects, branch: str) -> dict[str, Commit]:
    """A branch as each remote last showed it."""
    names = [f"{remote}/{branch}" for remote in remotes(objects.repo)]
    return {name: tip for name in names if (tip := objects.commit(f"refs/remotes/{name}"))}


def default_tips(objects: Objects, default: str) -> dict[str, Commit]:
    """The default branch on each remote, and here."""
    local = objects.commit(f"refs/heads/{default}")
    return published_tips(objects, default) | ({default: local} if local else {})


def is_published(objects: Objects, tip: Commit) -> bool:
    return not objects.repo.run("rev-list", "-1", tip.oid, "--not", "--remotes").stdout


def is_shared_with(repo: Repository, branch: str, remote: str) -> bool:
    """Whether the remote's branch of this name is ours, and not a namesake that a teammate made."""
    upstream = (repo.settings.get(f"branch.{branch}.{key}") for key in ("remote", "merge"))
    if tuple(upstream) == (remote, f"refs/heads/{branch}"):
        return True
    moves = repo.attempt("log", "-g", "--format=%gs", f"refs/remotes/{remote}/{branch}", "--")
    return "update by push" in moves.text


def outside(objects: Objects, commits: Iterable[str], tips: list[str]) -> set[str]:
    """Those of these commits that none of the tips leads to, or that are not in this clone."""
    asked = set(commits)

    def listed(revisions: Iterable[str], *options: str) -> set[str]:
        lenient = ("--ignore-missing", "--missing=allow-any")  # A partial clone fetches nothing.
        names = os.fsencode("\n".join(revisions))
        found = objects.repo.run("rev-list", *lenient, *options, "--stdin", stdin=names)
        return set(found.text.split())

    if not asked:
        return asked
    reached = listed(asked, "--no-walk") - listed([*asked, *(f"^{tip}" for tip in tips)])
    return asked - reached


def branch_start(objects: Objects, head: Commit) -> tuple[Commit | None, str]:
    """Where the checked-out branch's own work begins, and the name that was compared with.

    On the default branch that is what the remote has; with no remote, there is no earlier work.
    """
    current = current_branch(objects.repo)
    default = default_branch(objects) or current
    find = published_tips if default == current else default_tips
    tips = find(objects, default) if default else {}
    if not tips:
        return head, "HEAD"
    return merge_base(objects, head, tips), next(iter(tips))


def known_start(objects: Objects, head: Commit) -> Commit:
    """The branch's start, or `head` where it has none or a shallow clone does not reach it."""
    try:
        return branch_start(objects, head)[0] or head
    except GitError:
        return head


def commits_between(objects: Objects, base: Commit | None, tip: Commit) -> list[str]:
    return objects.run("rev-list", tip.oid, *([f"^{base.oid}"] if base else [])).text.split()


def first_added(objects: Objects, path: str) -> int | None:
    """When HEAD's history first had a file."""
    times = objects.repo.attempt("log", "--format=%at", "--no-show-signature", "HEAD", "--", path)
    return min(map(int, times.text.split()), default=None)


def days_added(objects: Objects, paths: list[str]) -> dict[str, str]:
    """The day on which HEAD's history first had each of these files."""
    folders = sorted({os.path.dirname(path) or path for path in paths})
    if not (folders and objects.commit("HEAD")):
        return {}
    log = _with_paths(objects, "%as", "--diff-filter=A", "HEAD", "--", *folders)
    return {path: day for day, added in log for path in added}


def ever_held(objects: Objects, tip: Commit, text: str, paths: Iterable[str]) -> bool:
    search = ("log", "-1", "--format=%H", "--no-textconv", f"-S{text}", tip.oid, "--", *paths)
    return bool(objects.run(*search).stdout)


def commits_touching(objects: Objects, tip: Commit, path: str) -> list[str]:
    """Newest first. A merged branch counts as one commit, as it was judged as one change."""
    return objects.repo.run("rev-list", "--first-parent", tip.oid, "--", path).text.split()


def commits_by_file(objects: Objects, tip: Commit, folder: str) -> dict[str, list[str]]:
    """`commits_touching` for each file in a folder, from one walk."""
    found: dict[str, list[str]] = {}
    choice = ("--first-parent", "--root", "--no-follow", "--no-relative", tip.oid, "--", folder)
    for oid, paths in _with_paths(objects, "%H", *choice):
        for path in paths:
            found.setdefault(path, []).append(oid)
    return found


class Landed(NamedTuple):
    oid: str
    subject: str
    paths: list[str]


def mainline(objects: Objects, count: int) -> list[Landed]:
    """HEAD's last commits that have a parent here, newest first. A merged branch counts as one."""
    if not objects.commit("HEAD"):
        return []
    log = _with_paths(
        objects, "%H %s", f"-{count}", "--first-parent", "--min-parents=1", "HEAD", "--"
    )
    return [
        Landed(oid, subject, paths)
        for about, paths in log
        for oid, _, subject in [about.partition(" ")]
    ]


def _with_paths(objects: Objects, format_: str, *choice: str) -> list[tuple[str, list[str]]]:
    options = ("--no-renames", "--no-show-signature", "-z", "--name-only")
    log = objects.repo.run("log", *options, f"--format=%x01{format_}", *choice)
    records = (each.split("\0") for each in re.split(r"(?:^|\0)\x01", os.fsdecode(log.stdout))[1:])
    return [(about, [x.removeprefix("\n") for x in paths if x]) for about, *paths in records]


class Made(NamedTuple):
    oid: str
    time: str
    author: str
    subject: str


def latest(objects: Objects, count: int, *, local_branches: bool) -> list[Made]:
    """The last commits of HEAD, the remotes and perhaps all branches here. The newest is first."""
    tips = ["--remotes"]
    if local_branches:
        tips.append("--branches")
    if objects.commit("HEAD"):
        tips.append("HEAD")
    fields = "--format=%H%n%cI%n%aN <%aE>%n%s"
    log = objects.repo.run("log", f"-{count}", "-z", "--no-show-signature", fields, *tips, "--")
    return [Made(*each.split("\n", 3)) for each in log.text.split("\0") if each]
