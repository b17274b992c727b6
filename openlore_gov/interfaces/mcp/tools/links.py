"""The tools for links between specs and code."""

from typing import Annotated

from msgspec import Meta

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links import adoption, editing, suggestions
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.file_edits import FileEdits
from openlore_gov.interfaces.mcp.tools.answers import listed
from openlore_gov.interfaces.mcp.tools.tool import Count, Json, Path, Query
from openlore_gov.interfaces.reports.links import suggestion_json

_Owner = Annotated[Query, Meta(description="SPEC#REQUIREMENT, SPEC or an ADR")]
_Target = Annotated[Path, Meta(description="path::symbol, a path or a glob")]


def suggest_links(
    analysis: WorkTreeAnalysis, domains: tuple[Query, ...] = (), limit: Count = 20
) -> Json:
    """Code that requirements with no link could be linked to, with scores and evidence. Read the
    code, then call add_link or remove_link."""
    found = suggestions.suggest(analysis, domains)
    return {"total": len(found), **listed("suggestions", found, limit, suggestion_json)}


def add_link(
    analysis: WorkTreeAnalysis,
    owner: _Owner,
    target: _Target,
    advisory: bool = False,
    blocking: bool = False,
) -> Json:
    """Link a requirement to the narrowest code that does it, so that the gate guards it. An
    advisory link reports and never blocks; blocking undoes that."""
    made, drafts = (
        adoption.by_hand(analysis, owner, target, must_exist=True),
        FileEdits(analysis.snapshot),
    )
    shared = editing.sharing(made)
    others = [each.owner for each in shared if each.key != made.link.key]
    was_advisory = any(each.advisory for each in shared)
    if advisory and (blocking or (len(others) == len(shared) > 0 and not was_advisory)):
        why = "it cannot be both" if blocking else f"that would switch off the gate of {others[0]}"
        raise OpenloreError(f"{made.link.target} cannot be made advisory: {why}")
    editing.add(drafts, made)
    if (advisory or blocking) and not made.adr:
        (editing.make_advisory if advisory else editing.make_blocking)(drafts, made.link)
    drafts.write(stage=False)
    answer = _answer(made, "Linked" if drafts.paths else "Already linked")
    answer["advisory"] = advisory or (was_advisory and not blocking)
    if answer["advisory"] != was_advisory and others:
        answer["message"] += f". The change also holds for {', '.join(others)}"
    elif was_advisory and not (advisory or blocking):
        answer["message"] += ". It is advisory. To have it block, add --blocking"
    elif not made.project.has_match(made.path):
        answer["message"] += ". No file matches it yet"
    return answer


def remove_link(analysis: WorkTreeAnalysis, owner: _Owner, target: _Target) -> Json:
    """Remove a link, or reject a suggestion. Either way it is not suggested again."""
    made, drafts = (
        adoption.by_hand(analysis, owner, target, must_exist=False),
        FileEdits(analysis.snapshot),
    )
    was_linked = editing.remove(drafts, made)
    if not was_linked:
        editing.require_target(made)
    drafts.write(stage=False)
    return _answer(made, "Removed" if was_linked else "Rejected") | {"removed": was_linked}


def _answer(made: editing.Suggestion, done: str) -> Json:
    link = made.link
    return {
        "spec": link.spec or None,
        "requirement": link.requirement or None,
        "target": link.target,
        "file": link.source,
        "message": f"{done}: {made.owner}, {link.target}. Commit {link.source}",
    }
