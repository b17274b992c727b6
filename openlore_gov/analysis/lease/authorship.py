"""Telling the agent's own edits and commits from everybody else's. In doubt, it is not its own."""

import contextlib
import functools
import os
import re
import time
from collections.abc import Callable
from typing import NamedTuple

from openlore_gov.analysis import function_context
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.foundation.git import head_moves, in_progress, snapshots
from openlore_gov.gates.turns.edit_log import EditLog, LoggedEdit

# The command line of a wrapper between the host and this server, such as `uv run` or `sh -c`.
_LAUNCHER = re.compile(r"openlore\S*\s+mcp\b")


class FileState(NamedTuple):
    """A file as it was at one time."""

    content: bytes
    time: int  # In nanoseconds since 1970.
    commit: str  # What was checked out.


class Authorship:
    """`has_hooks` tells whether an agent's hooks are running, and so are logging its edits."""

    def __init__(self, has_hooks: Callable[[], bool]) -> None:
        self._has_hooks = has_hooks
        self._started = time.time_ns()
        self.read: set[str] = set()  # The files whose source the agent was served.
        self.written: set[str] = set()  # The files that the server changed for it.

    def others_edits(
        self, analysis: WorkTreeAnalysis, path: str, seen: FileState
    ) -> list[tuple[bytes, bytes]]:
        """The contents before and after each change to a file that the agent did not make."""
        logged = EditLog(analysis.workspace.repo).of_file(path, seen.time)
        if not logged and self._is_presumed_own(analysis, path, seen.commit):
            return []
        steps, content = [], seen.content
        for edit in filter(_is_own, logged):
            if edit.before is not None:
                steps.append((content, edit.before))
            content = edit.after
        steps.append((content, analysis.content(path)))
        # The hooks read the disk, where git may have changed the line endings.
        return [(old, new) for old, new in steps if old.splitlines() != new.splitlines()]

    def made_commits(self, analysis: WorkTreeAnalysis, old: str, new: str) -> bool:
        """Whether HEAD has moved only by commits made here, each with a file of the agent's."""
        objects = analysis.workspace.objects
        if not (old and new) or head_moves.since(objects, old, new):
            return False
        options = ("--format=%x00%x00", "--name-only", "--no-renames", "--no-show-signature", "-z")
        listing = os.fsdecode(objects.repo.attempt("log", *options, f"{old}..{new}", "--").stdout)
        commits = [each.strip("\0\n").split("\0") for each in listing.split("\0\0\0")[1:]]
        return bool(commits) and all(
            any(self._has_edited(analysis, path) for path in paths) for paths in commits
        )

    def _has_edited(self, analysis: WorkTreeAnalysis, path: str) -> bool:
        if path in self.written:
            return True
        if logged := EditLog(analysis.workspace.repo).of_file(path, self._started):
            return any(map(_is_own, logged))
        return path in self.read and not self._has_hooks()

    def _is_presumed_own(self, analysis: WorkTreeAnalysis, path: str, commit: str) -> bool:
        """With no hooks, a file that the agent read is its work, unless git changed it."""
        if path not in self.read or not analysis.snapshot.blob(path) or self._has_hooks():
            return False
        objects, head = analysis.workspace.objects, function_context.read_head(analysis)
        if in_progress.merge_heads(objects) or in_progress.is_rebasing(objects.repo):
            return False
        if head == commit:  # The committed file comes back by a stash, a restore or a hard reset.
            return _oid_at(analysis, head, path) != analysis.snapshot.oid(path)
        return all(
            _oid_at(analysis, old, path) == _oid_at(analysis, new, path)
            for old, new in head_moves.since(objects, commit, head)
        )


def _oid_at(analysis: WorkTreeAnalysis, revision: str, path: str) -> str:
    objects = analysis.workspace.objects
    commit = objects.commit(revision) if revision else None
    return snapshots.of_commit(objects, commit).oid(path) if commit else ""


def _is_own(edit: LoggedEdit) -> bool:
    """Another agent in the same work tree has the same hooks, but another host process."""
    return _host_process() in edit.processes


@functools.cache
def _host_process() -> int | None:
    """The id of the process that started this server."""
    import psutil

    with contextlib.suppress(psutil.Error):
        for process in psutil.Process().parents():
            if not _LAUNCHER.search(" ".join(process.cmdline())):
                return process.pid
    return None
