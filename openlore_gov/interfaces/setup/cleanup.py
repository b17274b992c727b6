"""`gc`: deleting the data that has expired or can be computed again."""

import contextlib
import os
from pathlib import Path

from msgspec import Struct

from openlore_gov.foundation import cache, config, telemetry
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.graph import index_store
from openlore_gov.learnings.outbox import timestamp
from openlore_gov.learnings.store import LearningStore


class Part(Struct, frozen=True):
    name: str
    before: int  # In bytes.
    after: int


def clean_up(workspace: Workspace, *, models: bool) -> list[Part]:
    repo, store, private = workspace.repo, LearningStore(workspace), Path(workspace.private_dir)
    index = Path(workspace.index_file)
    projects = {"", *config.folders_on_disk(repo)}
    places = {
        "cache": [private / cache.FILE_NAME],
        "models": [private / cache.LASTING_FILE_NAME],
        "index": [index, *index.parent.glob("draft-*")],
        "captures": [Path(store.outbox.folder)],
        "telemetry": [Path(repo.path(root), telemetry.FOLDER) for root in projects],
    }
    before = {name: _size(paths) for name, paths in places.items()}
    store.expire()
    store.outbox.compact()
    for folder in places["telemetry"]:
        telemetry.expire(
            str(folder), timestamp(-store.policy.settings.learnings.retention_days * 86400)
        )
    index_store.remove_abandoned(os.path.dirname(index))
    workspace.cache.close()
    removed = places["cache"] + places["models"] if models else places["cache"]
    for path in removed:
        path.unlink(missing_ok=True)
    return [Part(name, before[name], _size(paths)) for name, paths in places.items()]


def _size(paths: list[Path]) -> int:
    total = 0
    for path in paths:
        for file in (path, *path.rglob("*")):
            with contextlib.suppress(FileNotFoundError):
                if file.is_file():
                    total += file.stat().st_size
    return total
