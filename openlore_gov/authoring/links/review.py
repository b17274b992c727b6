"""A person's answer to one suggested link. The file is written at once, and is not staged."""

from openlore_gov.authoring.links import editing
from openlore_gov.authoring.links.editing import Suggestion
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.file_edits import FileEdits


def accept(suggestion: Suggestion) -> None:
    _require_current(suggestion)
    edits = FileEdits(suggestion.project.snapshot)
    editing.add(edits, suggestion)
    edits.write(stage=False)


def reject(suggestion: Suggestion) -> None:
    """Record that this link is not to be suggested again."""
    _require_current(suggestion)
    edits = FileEdits(suggestion.project.snapshot)
    editing.reject(edits, suggestion)
    edits.write(stage=False)


def _require_current(suggestion: Suggestion) -> None:
    """Refuse a suggestion whose requirement, ADR or code has gone since it was made."""
    project = suggestion.project
    if suggestion.adr:
        if not any(adr.path == suggestion.adr for adr in project.adrs):
            raise OpenloreError(f"there is no {suggestion.adr} any more")
    elif project.words(suggestion.spec, suggestion.requirement) is None:
        raise OpenloreError(f"there is no {suggestion.spec} › {suggestion.requirement} any more")
    if not project.snapshot.blob(suggestion.path):
        raise OpenloreError(f"there is no file {suggestion.path} any more")
    editing.require_target(suggestion)
