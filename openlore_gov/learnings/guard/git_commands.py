"""What git's commands do: which of them commit, which lose work, and which files they put back."""

import os
import re
from collections.abc import Iterator

from openlore_gov.foundation.git import folders
from openlore_gov.foundation.git.repository import GitError, Repository
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.learnings.guard import paths
from openlore_gov.learnings.guard.calls import Call
from openlore_gov.learnings.guard.tool_calls import MAX_READ, Edit

_COMMITTING = ("commit", "commit-tree", "merge", "cherry-pick", "revert", "am")
_NOT_COMMITTING = {"--abort", "--quit", "--no-commit", "--ff-only", "--show-current-patch"}
# With any one of these flags, the subcommand loses work.
_DISCARDING_FLAGS = {
    "reset": {"--hard"},
    "clean": {"--force", "--interactive"},
    "push": {"--force", "--force-with-lease", "--delete", "--mirror", "--prune"},
    "checkout": {"--force", "--patch", "--ours", "--theirs", "--pathspec-from-file"},
    "switch": {"--force", "--discard-changes"},
    "branch": {"-D", "--force"},
    "checkout-index": {"--force"},
    "update-ref": {"-d"},
}
_DISCARDING_ACTIONS = {"stash": ("drop", "clear"), "reflog": ("expire", "delete", "drop")}
_FORCED_ACTIONS = {"worktree": ("remove",), "submodule": ("deinit", "update")}
_AS_TYPED = {"GIT_LITERAL_PATHSPECS": "0", "GIT_OPTIONAL_LOCKS": "0"}


def commits(call: Call) -> bool:
    if call.verb == "merge" and "--squash" in call.flags:
        return False
    return call.verb in _COMMITTING and not call.flags & _NOT_COMMITTING


def discards(call: Call) -> bool:
    verb, flags, action = call.verb, call.flags, "".join(call.positional[1:2])
    if flags & _DISCARDING_FLAGS.get(verb, set()) or action in _DISCARDING_ACTIONS.get(verb, ()):
        return True
    if action in _FORCED_ACTIONS.get(verb, ()):
        return "--force" in flags
    if verb in ("checkout", "switch"):
        if reset := call.values.get("-B") or call.values.get("--force-create"):
            return _commit_of(call, f"refs/heads/{reset}") is not None
        return verb == "checkout" and bool(_checked_out(call)[1])
    if verb == "restore":
        return "--worktree" in flags or "--staged" not in flags
    if verb == "rm":
        return "--force" in flags and "--cached" not in flags
    if verb == "push":
        return any(re.match(r":.", each) for each in call.positional)
    if verb == "clean":
        return "clean.requireforce" in call.settings
    if verb == "read-tree":
        return {"--reset", "-u"} <= flags
    if verb == "gc":
        return call.values.get("--prune") in ("now", "all")
    return verb in ("filter-branch", "filter-repo", "prune")


def edits(call: Call, workspace: Workspace) -> Iterator[Edit]:
    """The files of this repository that it would put back or clean away."""
    if call.verb not in ("checkout", "switch", "restore", "reset", "clean"):
        return
    folder = call.command.folder
    is_ours = folders.common_dir(folder) == os.path.realpath(workspace.repo.common_dir)
    if not (is_ours and discards(call) and (repo := _repository(call))):
        return
    if call.verb == "clean":
        yield from _cleaned(call, repo)
    elif call.verb == "restore":
        default = "HEAD" if "--staged" in call.flags else ""
        source = call.values.get("--source", default)
        yield from _restored(call, repo, workspace, source, call.positional[1:])
    elif call.verb == "checkout" and (named := _checked_out(call))[1]:
        yield from _restored(call, repo, workspace, *named)
    elif call.flags & {"--hard", "--force", "--discard-changes"}:
        yield from _restored(call, repo, workspace, "HEAD", [":/"])


def _checked_out(call: Call) -> tuple[str, list[str]]:
    """The revision and the paths of a checkout. Without paths, it switches branches."""
    words = call.positional[1:]
    if "--" in call.flags:
        return "".join(words[: len(words) - len(call.separated)][:1]), call.separated
    if not words or call.flags & {"-b", "-B", "--orphan", "--track"}:
        return "", []
    first = words[0]
    is_pattern = first.startswith(":") or "*" in first or first == "{}"
    is_file = os.path.lexists(paths.as_stored(call.command.path(first)))
    if is_pattern or (is_file and _commit_of(call, first) is None):
        return "", words
    return first, words[1:]


def _restored(
    call: Call, repo: Repository, workspace: Workspace, source: str, pathspecs: list[str]
) -> Iterator[Edit]:
    """With no source, they come from the index."""
    named = [paths.as_stored(call.command.path(each)) for each in pathspecs]
    commit = _commit_of(call, source) if source else ""
    if commit is None:  # Perhaps the same line fetches it, so its content is not known.
        yield from (Edit(each) for each in named if os.path.isfile(each))
        return
    pathspecs = [
        written if written.startswith(":") else path
        for written, path in zip(pathspecs, named, strict=True)
    ]
    query = ["diff", "--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules"]
    query += [commit] if commit else []
    fields = repo.attempt(*query, "--", *pathspecs, env=_AS_TYPED).fields
    blobs = {
        os.path.normpath(repo.path(path)): status.split()[2]
        for status, path in zip(fields[::2], fields[1::2], strict=True)
    }
    for file in paths.sample(blobs):
        if blobs[file].strip("0"):
            content = workspace.objects.read_within(blobs[file], MAX_READ) or b""
            yield Edit(file, content.decode("utf-8-sig", "replace"))
        elif file in named or call.verb != "checkout":  # A checkout leaves what its source lacks.
            yield Edit(file, is_removal=True)


def _cleaned(call: Call, repo: Repository) -> Iterator[Edit]:
    query = ["ls-files", "-z", "--others", "--directory"]
    if "-X" in call.flags:
        query.append("--ignored")
    if "-x" not in call.flags:
        query.append("--exclude-standard")
    if "--exclude" in call.values:
        query.append(f"--exclude={call.values['--exclude']}")
    places = [call.command.path(each) for each in call.positional[1:]]
    found = repo.attempt(*query, "--", *places or [call.command.folder], env=_AS_TYPED).fields
    if not places and "-d" not in call.flags:
        found = [each for each in found if not each.endswith("/")]
    for path in paths.sample(found):
        yield Edit(os.path.normpath(repo.path(path)), is_removal=True)


def _commit_of(call: Call, revision: str) -> str | None:
    if (repo := _repository(call)) is None:
        return None
    query = ("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    return repo.attempt(*query).text or None


def _repository(call: Call) -> Repository | None:
    try:
        return Repository.discover(call.command.folder)
    except GitError:
        return None
