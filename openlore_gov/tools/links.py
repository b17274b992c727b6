"""The tools for links between specs and code."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from openlore_gov.drafts import Drafts
from openlore_gov.linking import adoption, editing, suggestions
from openlore_gov.orient.study import Study
from openlore_gov.reports.links import suggestion_json
from openlore_gov.tools.shapes import listed
from openlore_gov.tools.tool import Count, Json, Path, Query

_Owner = Annotated[Query, Meta(description="SPEC or SPEC#REQUIREMENT")]
_Target = Annotated[Path, Meta(description="path::symbol, a path or a glob")]


def suggest_links(study: Study, domains: tuple[Query, ...] = (), limit: Count = 20) -> Json:
    """Code that requirements with no link could be linked to, with scores and evidence. Read the
    code, then call add_link or remove_link."""
    found = suggestions.suggest(study, domains)
    return {"total": len(found), **listed("suggestions", found, limit, suggestion_json)}


def add_link(study: Study, owner: _Owner, target: _Target, advisory: bool = False) -> Json:
    """Link a requirement to the narrowest code that does it, so that the gate guards it. An
    advisory link reports and never blocks."""
    made, drafts = adoption.by_hand(study, owner, target, must_exist=True), Drafts(study.snapshot)
    editing.add(drafts, made)
    if advisory:
        editing.make_advisory(drafts, made.link)
    drafts.write(stage=False)
    return _answer(replace(made, advisory=advisory), "Linked" if drafts.paths else "Already linked")


def remove_link(study: Study, owner: _Owner, target: _Target) -> Json:
    """Remove a link, or reject a suggestion. Either way it is not suggested again."""
    made, drafts = adoption.by_hand(study, owner, target, must_exist=False), Drafts(study.snapshot)
    was_linked = editing.remove(drafts, made)
    if not was_linked:
        editing.require_target(made)
    drafts.write(stage=False)
    return _answer(made, "Removed" if was_linked else "Rejected") | {"removed": was_linked}


def _answer(made: editing.Suggestion, done: str) -> Json:
    link = made.link
    return {
        "spec": link.spec,
        "requirement": link.requirement or None,
        "target": link.target,
        "file": link.source,
        "message": f"{done}: {link.owner}, {link.target}. See {link.source}",
    }
