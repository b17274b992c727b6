"""A person's answer to one suggested link. The file is written at once, and is not staged."""

from msgspec import Struct

from openlore_gov.authoring.links import editing
from openlore_gov.authoring.links.editing import Suggestion
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.file_edits import FileEdits
from openlore_gov.foundation.git.snapshots import Snapshot


class FileChange(Struct, frozen=True):
    """What an answer did to one file."""

    path: str
    before: str | None  # None if the answer created the file.
    after: str


def accept(suggestion: Suggestion) -> list[FileChange]:
    _require_current(suggestion)
    edits = FileEdits(suggestion.project.snapshot)
    editing.add(edits, suggestion)
    return _write(edits, suggestion.project.snapshot)


def reject(suggestion: Suggestion) -> list[FileChange]:
    """Record that this link is not to be suggested again."""
    _require_current(suggestion)
    edits = FileEdits(suggestion.project.snapshot)
    editing.reject(edits, suggestion)
    return _write(edits, suggestion.project.snapshot)


def undo(work_tree: Snapshot, changes: list[FileChange]) -> None:
    """Put the files back as they were before an answer, unless they have changed since."""
    edits = FileEdits(work_tree)
    for change in changes:
        if edits.read(change.path) != change.after:
            raise OpenloreError(f"{change.path} has changed since that answer. Edit it by hand")
        if change.before is None:
            edits.delete(change.path)
        else:
            edits.texts[change.path] = change.before
    edits.write(stage=False)


def _write(edits: FileEdits, work_tree: Snapshot) -> list[FileChange]:
    changes = []
    for path, after in edits.texts.items():
        before = FileEdits(work_tree).read(path)
        is_new = not (before or work_tree.entry(path))
        changes.append(FileChange(path, None if is_new else before, after))
    edits.write(stage=False)
    return changes


def _require_current(suggestion: Suggestion) -> None:
    """Refuse a suggestion whose requirement, ADR or code has gone since it was made."""
    project = suggestion.project
    if suggestion.adr:
        if not any(adr.path == suggestion.adr for adr in project.adrs):
            raise OpenloreError(f"there is no {suggestion.adr} any more")
    elif not project.has(suggestion.spec, suggestion.requirement):
        raise OpenloreError(f"there is no {suggestion.spec} › {suggestion.requirement} any more")
    if not project.snapshot.blob(suggestion.path):
        raise OpenloreError(f"there is no file {suggestion.path} any more")
    editing.require_target(suggestion)
