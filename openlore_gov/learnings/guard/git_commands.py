"""What git's commands do: which of them commit, which lose work, and which files they put back."""

import os
import re
from collections.abc import Iterator

from openlore_gov.foundation.git import folders
from openlore_gov.foundation.git.repository import GitError, Repository
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.learnings.guard import paths
from openlore_gov.learnings.guard.calls import Call, call_of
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
_RESTORING = ("checkout", "switch", "restore", "reset", "clean")
ONLY_READS_PATCH = {"--check", "--stat", "--numstat", "--summary"}  # Flags of `git apply`.
AS_TYPED = {"GIT_LITERAL_PATHSPECS": "0", "GIT_OPTIONAL_LOCKS": "0"}


def commits(call: Call) -> bool:
    if call.verb == "merge" and "--squash" in call.flags:
        return False
    return call.verb in _COMMITTING and not call.flags & _NOT_COMMITTING


def discards(call: Call) -> bool:
    """Whether a git command can lose work."""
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


def undoes_edits(call: Call) -> bool:
    """Whether it does what `git restore` does, with the output of a git command that only reads."""
    return _reversed_diff(call) is not None or _overwrites_edited_file(call)


def edits(call: Call, workspace: Workspace) -> Iterator[Edit]:
    """The files of this repository that a command would put back or clean away through git."""
    diff = _reversed_diff(call)
    is_restoring = call.program == "git" and call.verb in _RESTORING
    if diff is None and not is_restoring:
        return
    folder = call.command.folder
    is_ours = folders.common_dir(folder) == os.path.realpath(workspace.repo.common_dir)
    if not (is_ours and (diff or discards(call)) and (repo := repository_of(call))):
        return
    if diff:
        revisions, pathspecs = _diff_operands(diff)
        yield from _restored(diff, repo, workspace, "".join(revisions), pathspecs or [":/"])
    elif call.verb == "clean":
        yield from _cleaned(call, repo)
    elif call.verb == "restore":
        yield from _restored(call, repo, workspace, *restored_from(call))
    elif call.verb == "checkout" and (named := _checked_out(call))[1]:
        yield from _restored(call, repo, workspace, *named)
    elif call.flags & {"--hard", "--force", "--discard-changes"}:
        yield from _restored(call, repo, workspace, "HEAD", [":/"])


def restored_from(call: Call) -> tuple[str, list[str]]:
    """The revision and the paths of a `checkout` or `restore`. No revision means the index."""
    if call.verb == "checkout":
        return _checked_out(call)
    default = "HEAD" if "--staged" in call.flags else ""
    return call.values.get("--source", default), call.positional[1:]


def _git_sources(call: Call) -> list[Call]:
    return [call_of(source) for source in call.command.sources if source.program == "git"]


def _reversed_diff(call: Call) -> Call | None:
    """The `git diff` of the work tree that this command applies in reverse, if it does."""
    if call.program != "patch" and (call.program, call.verb) != ("git", "apply"):
        return None
    if "--cached" in call.flags or (call.flags & ONLY_READS_PATCH and "--apply" not in call.flags):
        return None
    for source in _git_sources(call):
        if source.verb not in ("diff", "diff-files", "diff-index") or "--no-index" in source.flags:
            continue
        is_reversed = ("--reverse" in call.flags) != ("-R" in source.flags)
        is_kept_in_index = source.flags & {"--cached", "--staged"} and "--index" not in call.flags
        revisions, _ = _diff_operands(source)
        is_of_commits = len(revisions) > 1 or any(".." in each for each in revisions)
        work_trees = {folders.work_tree(each.command.folder) for each in (call, source)}
        if is_reversed and not is_kept_in_index and not is_of_commits and len(work_trees) == 1:
            return source
    return None


def _diff_operands(diff: Call) -> tuple[list[str], list[str]]:
    """The revisions and the paths of a `git diff`."""
    words = diff.positional[1 : len(diff.positional) - len(diff.separated)]
    revisions, pathspecs = [], []
    for word in words:
        if "*" in word or os.path.lexists(diff.command.path(word)):
            pathspecs.append(word)
        else:
            revisions.append(word)
    return revisions, pathspecs + diff.separated


def _overwrites_edited_file(call: Call) -> bool:
    """Whether it writes a version from git over a file that has uncommitted changes."""
    command = call.command
    readers = [call] if call.program == "git" else []
    if not any(map(_prints_stored_file, readers + _git_sources(call))):
        return False
    targets = [file for file, appends in command.writes.items() if not appends]
    if call.program in ("tee", "sponge") and not call.flags & {"-a", "--append"}:
        targets += map(command.path, call.positional)
    elif call.program in ("cp", "mv"):
        targets += filter(os.path.isfile, map(command.path, call.positional[-1:]))
    elif call.program == "tar" and _extracts_here(call):
        targets.append(command.folder)
    repo = repository_of(call) if targets else None
    if repo is None:
        return False
    # Git fails for a path outside the repository, so each is asked about on its own.
    query = ("diff", "--quiet", "HEAD", "--")
    return any(repo.attempt(*query, paths.as_stored(x), env=AS_TYPED).code == 1 for x in targets)


def _prints_stored_file(call: Call) -> bool:
    if call.verb == "show":
        return any(":" in operand for operand in call.positional)
    return call.verb in ("cat-file", "archive")


def _extracts_here(tar: Call) -> bool:
    extracts = tar.flags & {"-x", "--extract"} or re.fullmatch(r"[a-z]*x[a-z]*", tar.verb)
    return bool(extracts) and not tar.flags & {"-C", "--directory", "-O", "--to-stdout"}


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
    """The edits that restore these paths from a revision, or from the index if that is empty."""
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
    if commit:
        query.append(commit)
    fields = repo.attempt(*query, "--", *pathspecs, env=AS_TYPED).fields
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
    untracked = repo.attempt(*query, "--", *places or [call.command.folder], env=AS_TYPED).fields
    if not places and "-d" not in call.flags:
        untracked = [each for each in untracked if not each.endswith("/")]
    for path in paths.sample(untracked):
        yield Edit(os.path.normpath(repo.path(path)), is_removal=True)


def _commit_of(call: Call, revision: str) -> str | None:
    if (repo := repository_of(call)) is None:
        return None
    query = ("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    return repo.attempt(*query).text or None


def repository_of(call: Call) -> Repository | None:
    try:
        return Repository.discover(call.command.folder)
    except GitError:
        return None
