"""The index for a repository: of the work tree, or of the commit that was asked for."""

import os

from msgspec.structs import replace

from openlore_gov.foundation import config
from openlore_gov.foundation.config import Config
from openlore_gov.foundation.git import history, snapshots
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.graph import index_store
from openlore_gov.graph.gather import Progress, no_progress
from openlore_gov.graph.index import Index
from openlore_gov.graph.index_store import Request
from openlore_gov.graph.update import Work, update


def build(
    workspace: Workspace,
    request: Request,
    *,
    settings: Config | None = None,
    force: bool = False,
    aside: bool = False,
    progress: Progress = no_progress,
    work_tree: Snapshot | None = None,
) -> tuple[Index, Snapshot, Work]:
    objects, cache = workspace.objects, workspace.cache
    if request.commit:
        commit = history.require_commit(objects, request.commit)
        snapshot = snapshots.of_commit(objects, commit)
        request = replace(request, commit=commit.oid)
        settings = settings or config.from_blob(snapshot.blob(config.PATH), cache)
    else:
        snapshot = work_tree or snapshots.of_work_tree(objects)
        settings = settings or config.on_disk(workspace.repo, "", cache)
    configured = settings.analysis
    analysis = config.Analysis(
        exclude_patterns=configured.exclude_patterns + request.exclude,
        include_patterns=configured.include_patterns + request.include,
        max_files=request.max_files or configured.max_files,
    )
    if not os.access(workspace.repo.git_dir, os.W_OK):  # As in an agent's sandbox.
        aside = True
    index, work = update(
        workspace, snapshot, analysis, request, force=force, aside=aside, progress=progress
    )
    return index, snapshot, work


def last_request(workspace: Workspace) -> Request:
    """What `analyze` was last asked for, which other commands keep to."""
    current = index_store.open_current(workspace.index_file)
    if not current:
        return Request()
    database, state = current
    database.close()
    return state.request
