"""Adding or removing one link that a person or an agent names."""

from msgspec import Struct

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links import adoption, editing
from openlore_gov.authoring.links.editing import Suggestion
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.file_edits import FileEdits


class AddedLink(Struct, frozen=True, kw_only=True):
    suggestion: Suggestion
    changed_files: bool  # False if the link was there already, just as it was asked for.
    is_advisory: bool
    was_advisory: bool
    other_owners: list[str]  # They link the same target, which is advisory for all or for none.
    matches_a_file: bool


class RemovedLink(Struct, frozen=True):
    suggestion: Suggestion
    was_linked: bool  # If not, a suggestion was rejected.


def add_link(
    analysis: WorkTreeAnalysis,
    owner: str,
    target: str,
    *,
    advisory: bool = False,
    blocking: bool = False,
) -> AddedLink:
    """Write the link without staging it. With neither flag, its target stays as it is."""
    suggestion = adoption.requested_link(analysis, owner, target, must_exist=True)
    link = suggestion.link
    to_same_target = editing.links_to_same_target(suggestion)
    other_owners = [each.owner for each in to_same_target if each.key != link.key]
    was_advisory = any(each.advisory for each in to_same_target)
    is_new = all(each.key != link.key for each in to_same_target)
    refusal = f"{link.target} cannot be made advisory"
    if advisory and blocking:
        raise OpenloreError(f"{refusal}: it cannot be both advisory and blocking")
    if advisory and is_new and other_owners and not was_advisory:
        raise OpenloreError(f"{refusal}: that would switch off the gate of {other_owners[0]}")

    edits = FileEdits(analysis.snapshot)
    editing.add(edits, suggestion)
    if advisory and not suggestion.adr:
        editing.make_advisory(edits, link)
    if blocking and not suggestion.adr:
        editing.make_blocking(edits, link)
    edits.write(stage=False)
    return AddedLink(
        suggestion=suggestion,
        changed_files=bool(edits.paths),
        is_advisory=advisory or (was_advisory and not blocking),
        was_advisory=was_advisory,
        other_owners=other_owners,
        matches_a_file=suggestion.project.has_match(suggestion.path),
    )


def remove_link(analysis: WorkTreeAnalysis, owner: str, target: str) -> RemovedLink:
    """Remove a link or reject a suggestion, so that it is not suggested again."""
    suggestion = adoption.requested_link(analysis, owner, target, must_exist=False)
    edits = FileEdits(analysis.snapshot)
    was_linked = editing.remove(edits, suggestion)
    if not was_linked:
        editing.require_target(suggestion)
    edits.write(stage=False)
    return RemovedLink(suggestion, was_linked)
