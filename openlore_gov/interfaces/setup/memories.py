"""The notes that agents gave the npm tool's `remember`. Each becomes a proposal for a learning."""

import os
import posixpath

import msgspec
from msgspec import Struct

from openlore_gov.foundation import config, documents
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.wording import counted
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.learnings import composing
from openlore_gov.learnings.composing import Changes
from openlore_gov.learnings.outbox import timestamp
from openlore_gov.learnings.records import Content, Source
from openlore_gov.learnings.store import LearningStore

PATH = f"{config.FOLDER}/memory/notes.json"


class _Anchor(Struct, frozen=True, rename="camel"):
    file_path: str = ""


class _Memory(Struct, frozen=True, rename="camel"):
    content: str
    anchors: tuple[_Anchor, ...] = ()
    invalidated_at: str | None = None


class _Store(Struct, frozen=True):
    memories: list[msgspec.Raw]


def import_memories(workspace: Workspace, root: str) -> list[str]:
    """Propose the notes that are not yet learnings, and return a report. The file is kept."""
    repo, path = workspace.repo, posixpath.join(root, PATH)
    if not (data := documents.read_if_there(repo.path(path))):
        return []
    try:
        entries = msgspec.json.decode(data, type=_Store).memories
    except (msgspec.DecodeError, RecursionError) as error:
        return [f"No note in {path} was imported: {error}"]
    store = LearningStore(workspace)
    report = []
    proposed = 0
    known = {each.content.statement for each in store.learnings.values()}  # Forgotten ones too.
    for number, entry in enumerate(entries, 1):
        try:
            memory = msgspec.json.decode(entry, type=_Memory)
            if memory.invalidated_at:
                continue
            files = (anchor.file_path for anchor in memory.anchors if anchor.file_path)
            paths = [os.path.join(repo.path(root), file) for file in files]
            changes = Changes(statement=memory.content, paths=paths)
            content = composing.changed(repo, Content(statement="", project=root), changes)
            if content.statement not in known:
                _, is_new = store.propose(content, Source(kind="agent", time=timestamp()))
                if is_new:
                    proposed += 1
        except (msgspec.DecodeError, OpenloreError, UnicodeError) as error:
            report.append(f"Note {number} in {path} was not imported: {error}")
    if proposed:
        report.append(
            f"Proposed {counted(proposed, 'learning')} from {path}, which is kept. "
            "Run: openlore learnings review"
        )
    return report
