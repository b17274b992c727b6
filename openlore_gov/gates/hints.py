"""Hints about likely mistakes, such as a file that is not staged. They change no verdict."""

import glob
import posixpath
from collections.abc import Iterator

from openlore_gov.drift.findings import Verdict
from openlore_gov.foundation import config, documents
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.specs.project import Project


def unmatched(head: Snapshot, prefixes: tuple[str, ...]) -> Iterator[str]:
    """Name each prefix of `--files` that matches no path."""
    for prefix in prefixes:
        folder, _, start = prefix.rpartition("/")
        if not any(name.startswith(start) for name in head.folder(folder)):
            yield f"No path in {head.label} starts with {prefix}."


def ignored_config(workspace: Workspace) -> Iterator[str]:
    """The npm tool openlore has git ignore its config, and so hides it from every gate."""
    last = snapshots.of_commit(workspace.objects, workspace.objects.commit("HEAD"))
    for root in config.folders_on_disk(workspace.repo):
        path = posixpath.join(root, config.PATH)
        if not last.entry(path) and workspace.repo.is_ignored(path):
            yield f"{path} is ignored by git, so it does not count. Run: openlore init"


def unstaged(workspace: Workspace, index: Snapshot, verdict: Verdict) -> Iterator[str]:
    """Name the links files and spec edits that are on the disk but not staged."""
    repo = workspace.repo
    for root in dict.fromkeys(["", *config.folders_on_disk(repo)]):
        for path in _untracked_links(Project(index, root, workspace.cache)):
            yield f"{path} is not staged, so its links guard nothing. Add it with git add."
    sources = (x.source for x in verdict.blocking if x.kind in ("contradiction", "gap"))
    for path in dict.fromkeys(sources):
        blob, on_disk = index.blob(path), documents.read_if_there(repo.path(path))
        if blob and on_disk and on_disk.split() != blob.read().split():
            yield f"{path} has edits that are not staged, so they do not count."


def _untracked_links(project: Project) -> list[str]:
    """The links files on the disk that the project's snapshot lacks."""
    snapshot = project.snapshot
    paths = []
    for folder in project.records("links"):
        names = glob.glob("**/*.y*ml", root_dir=snapshot.objects.repo.path(folder), recursive=True)
        paths += [f"{folder}/{name}" for name in sorted(names)]
    return [path for path in paths if not snapshot.entry(project.symlinks.resolve(path))]
