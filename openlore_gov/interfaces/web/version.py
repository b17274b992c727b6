"""Telling whether the repository is as it was, and whether a person acts on what they saw."""

import contextlib
import glob
import os

from openlore_gov.analysis.work_tree import WorkTreeAnalysis, cached_by_git_state
from openlore_gov.foundation import telemetry
from openlore_gov.foundation.cache import digest
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import history


@cached_by_git_state
def of_git(analysis: WorkTreeAnalysis) -> str:
    """Return a hash of the work tree, the refs and git's config."""
    repo = analysis.workspace.repo
    refs = repo.attempt("show-ref", "--head").stdout
    rest = (analysis.snapshot.tree, history.current_branch(repo), repo.settings)
    return digest(refs + ascii(rest).encode())


def of_everything(analysis: WorkTreeAnalysis) -> str:
    """Return a hash that also covers the index, the outbox, the guard's override and telemetry."""
    workspace = analysis.workspace
    watched = [
        (workspace.private_dir, "private/*.sqlite"),
        (workspace.private_dir, "guard-*.json"),
        (telemetry_folder(analysis), "*.jsonl"),
        (workspace.repo.git_dir, "index"),
    ]
    marks = []
    for folder, pattern in watched:
        for name in glob.glob(pattern, root_dir=folder):
            with contextlib.suppress(FileNotFoundError):
                status = os.stat(os.path.join(folder, name))
                marks.append((name, status.st_size, status.st_mtime_ns))
    return digest(ascii((of_git(analysis), sorted(marks))).encode())


def telemetry_folder(analysis: WorkTreeAnalysis) -> str:
    return analysis.workspace.repo.path(os.path.join(analysis.root, telemetry.FOLDER))


def require_seen(seen: object, now: object, what: str) -> None:
    if seen != now:
        raise OpenloreError(f"{what} has changed since the page showed it. Read it again")
