"""The narrow kinds of destructive call that the starter rules stop.

Each leaves out the commands that only look alike, such as `git push --force-with-lease`.
"""

import os
import re
from collections.abc import Iterable

from openlore_gov.foundation.git import folders
from openlore_gov.foundation.git.repository import Repository
from openlore_gov.learnings.guard import edits, git_commands
from openlore_gov.learnings.guard.calls import Call, call_of
from openlore_gov.learnings.guard.tool_calls import Edit
from openlore_gov.learnings.guard.wrappers import LISTED

_DELETERS = ("rm", "unlink", "shred", "rimraf", "find")


def resets_hard(call: Call) -> bool:
    is_reset = call.program == "git" and call.verb in ("reset", "read-tree")
    return is_reset and git_commands.discards(call)


def forces_push(call: Call) -> bool:
    """A `+refspec` has been read as `--force`, and either one overrides a lease."""
    is_push = (call.program, call.verb) == ("git", "push")
    return is_push and bool(call.flags & {"--force", "--mirror"})


def discards_edits(call: Call) -> bool:
    """Whether it puts files back, and so loses their uncommitted changes."""
    if git_commands.undoes_edits(call):
        return True
    if call.program != "git":
        return False
    if call.verb in ("switch", "checkout-index"):
        return bool(call.flags & {"--force", "--discard-changes"})
    if call.verb not in ("checkout", "restore") or call.flags & {"--ours", "--theirs"}:
        return False
    source, pathspecs = git_commands.restored_from(call)
    if not pathspecs:
        return bool(call.flags & {"--force", "--patch", "--pathspec-from-file"})
    if not git_commands.discards(call):
        return False
    if (changes := _status(call, pathspecs)) is None:
        return True
    if changes:  # Bringing back deleted files loses nothing.
        return any(change not in (" D", "D ") for change in changes)
    # Nor does taking another revision's version of a file that has no changes.
    return source in ("", "HEAD", "@")


def cleans_untracked(call: Call) -> bool:
    """Whether it is a `git clean` that is not limited to ignored files."""
    if (call.program, call.verb) != ("git", "clean") or "-X" in call.flags:
        return False
    if not git_commands.discards(call):
        return False
    places = call.positional[1:]
    if not places or any(call.command.path(each) == call.command.folder for each in places):
        return True
    changes = _status(call, places)
    return changes is None or "??" in changes


def drops_stash(call: Call) -> bool:
    if call.program != "git":
        return False
    if call.verb == "stash":
        return git_commands.discards(call)
    names_stash = any(re.fullmatch(r"(refs/)?stash(@\{.*)?", each) for each in call.positional[1:])
    return call.verb in ("update-ref", "reflog") and names_stash and git_commands.discards(call)


def deletes_unmerged_branch(call: Call) -> bool:
    """Whether it deletes branches by force, and no other branch or tag has all their commits."""
    if not (names := _deleted_branches(call)):
        return False
    if (repo := git_commands.repository_of(call)) is None:
        return True
    deleted = [f"refs/heads/{name}" for name in names]
    others = [*(f"--exclude={name}" for name in names), "--branches", "--remotes", "--tags"]
    only_theirs = repo.attempt("rev-list", "-1", *deleted, "--not", *others, "--")
    # Git fails for a name that is only known once the line runs, such as a variable's.
    return bool(only_theirs.code or only_theirs.text)


def _deleted_branches(call: Call) -> list[str]:
    """The local branches that a call deletes without git's own check that they are merged."""
    if call.program != "git":
        return []
    flags, words = call.flags, call.positional[1:]
    if call.verb == "update-ref" and "-d" in flags:
        refs = [each for each in words[:1] if each.startswith("refs/heads/")]
        return [each.removeprefix("refs/heads/") for each in refs]
    is_forced = "-D" in flags or {"--delete", "--force"} <= flags
    return words if call.verb == "branch" and is_forced and "--remotes" not in flags else []


def deletes_tracked(call: Call, repo: Repository) -> bool:
    """A plain `git rm` does not count, as it refuses a file that has uncommitted changes."""
    if call.program == "git":
        return call.verb == "rm" and git_commands.discards(call)
    if call.program not in _DELETERS:
        return False
    if LISTED in call.positional and (lister := call.command.lister):
        listing = call_of(lister)
        if (listing.program, listing.verb) == ("git", "ls-files"):
            return not listing.flags & {"--others", "-o"}
    return removes_tracked(edits.of_call(call), repo)


def removes_tracked(planned: Iterable[Edit], repo: Repository) -> bool:
    """Whether these edits remove a tracked file of this repository, or its history."""
    by_work_tree: dict[str, list[str]] = {}
    history = os.path.realpath(repo.common_dir)
    for edit in planned:
        if not (edit.is_removal and os.path.lexists(edit.path)):
            continue
        # Removing a symbolic link leaves what it points to.
        folder, name = os.path.split(edit.path)
        path = os.path.join(os.path.realpath(folder), name)
        if os.path.join(history, "").startswith(os.path.join(path, "")):
            return True
        if path.startswith(os.path.join(history, "objects")):
            return True
        root = folders.work_tree(os.path.dirname(path) if os.path.islink(path) else path)
        if root and folders.common_dir(root) == history:
            by_work_tree.setdefault(root, []).append(path)
    return any(
        Repository.discover(root).run("ls-files", "-z", "--", *files).fields
        for root, files in by_work_tree.items()
    )


def _status(call: Call, pathspecs: list[str]) -> set[str] | None:
    """Git's two-letter statuses of the files at these paths, or None if that cannot be known."""
    if any("$" in each or "`" in each or LISTED in each for each in pathspecs):
        return None
    if (repo := git_commands.repository_of(call)) is None:
        return None
    places = [each if each.startswith(":") else call.command.path(each) for each in pathspecs]
    query = ("status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal")
    result = repo.attempt(*query, "--", *places, env=git_commands.AS_TYPED)
    return None if result.code else {entry[:2] for entry in result.fields}
