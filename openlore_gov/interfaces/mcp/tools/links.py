"""The tools for links between specs and code."""

from typing import Annotated

from msgspec import Meta

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links import by_hand, suggestions
from openlore_gov.authoring.links.editing import Suggestion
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
    lenient: bool = False,
) -> Json:
    """Link a requirement to the narrowest code that does it, so that the gate guards it. An
    advisory link never blocks, and a lenient one only on a small edit. blocking undoes both."""
    flags = {"advisory": advisory, "lenient": lenient, "blocking": blocking}
    added = by_hand.add_link(analysis, owner, target, **flags)
    answer = _answer(added.suggestion, "Linked")
    if not added.changed_files:
        answer["message"] = f"Already linked: {added.suggestion.owner}, {answer['target']}"
    answer |= {"advisory": added.mode == "advisory", "lenient": added.mode == "lenient"}
    if added.mode != added.former_mode and added.other_owners:
        answer["message"] += f". The change also holds for {', '.join(added.other_owners)}"
    elif added.mode and not flags[added.mode]:
        answer["message"] += f". It is {added.mode}. To have it block on any change, add --blocking"
    elif not added.matches_a_file:
        answer["message"] += ". No file matches it yet"
    return answer


def remove_link(analysis: WorkTreeAnalysis, owner: _Owner, target: _Target) -> Json:
    """Remove a link, or reject a suggestion. Either way it is not suggested again."""
    removed = by_hand.remove_link(analysis, owner, target)
    answer = _answer(removed.suggestion, "Removed" if removed.was_linked else "Rejected")
    return answer | {"removed": removed.was_linked}


def _answer(suggestion: Suggestion, outcome: str) -> Json:
    link = suggestion.link
    return {
        "spec": link.spec or None,
        "requirement": link.requirement or None,
        "target": link.target,
        "file": link.source,
        "message": f"{outcome}: {suggestion.owner}, {link.target}. Commit {link.source}",
    }
