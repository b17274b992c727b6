"""Adding or removing one link that a person or an agent names."""

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links import adoption, editing
from openlore_gov.authoring.links.editing import Suggestion
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.file_edits import FileEdits
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Link, Mode


class AddedLink(Struct, frozen=True, kw_only=True):
    suggestion: Suggestion
    changed_files: bool  # False if the link was there already, just as it was asked for.
    mode: Mode | None  # None for a strict link.
    former_mode: Mode | None
    other_owners: list[str]  # They link the same target, which has one mode for all of them.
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
    lenient: bool = False,
    blocking: bool = False,
) -> AddedLink:
    """Write the link without staging it. With no flag, its target keeps its mode."""
    suggestion = adoption.requested_link(analysis, owner, target, must_exist=True)
    link = replace(suggestion, advisory=advisory, lenient=lenient).link
    flags = {"advisory": advisory, "lenient": lenient, "blocking": blocking}
    asked = [name for name, is_set in flags.items() if is_set]
    to_same_target = editing.links_to_same_target(suggestion)
    other_owners = [each.owner for each in to_same_target if each.key != link.key]
    before = max(to_same_target, key=lambda each: each.leniency, default=suggestion.link)
    is_new = all(each.key != link.key for each in to_same_target)
    if len(asked) > 1:
        raise OpenloreError(
            f"{link.target} cannot be made {asked[0]}: it cannot be both {asked[0]} and {asked[1]}"
        )
    if is_new and other_owners and link.leniency > before.leniency:
        raise OpenloreError(
            f"{link.target} cannot be made {asked[0]}: that would "
            f"{'switch off' if advisory else 'weaken'} the gate of {other_owners[0]}"
        )

    edits = FileEdits(analysis.snapshot)
    editing.add(edits, suggestion)
    mode = link.mode if asked else before.mode
    if asked and not suggestion.adr:
        editing.set_mode(edits, link, mode)
    edits.write(stage=False)
    return AddedLink(
        suggestion=suggestion,
        changed_files=bool(edits.paths),
        mode=mode,
        former_mode=before.mode,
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


def replace_link(
    analysis: WorkTreeAnalysis, project: Project, link: Link, target: str
) -> Suggestion | None:
    """Point a link at another target in the same mode, or remove it if `target` is empty."""
    edits = FileEdits(analysis.snapshot)
    successor = None
    editing.unlink(edits, link)
    if target:
        owner = Suggestion(
            project=project,
            spec=link.spec,
            requirement=link.requirement,
            path="",
            symbol="",
            advisory=link.advisory,
            lenient=link.lenient,
        )
        successor = adoption.with_target(analysis, owner, target, must_exist=True)
        editing.add(edits, successor)
    edits.write(stage=False)
    return successor
