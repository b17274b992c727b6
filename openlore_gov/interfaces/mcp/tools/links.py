"""The tools for links between specs and code."""

from collections import Counter
from typing import Annotated

from msgspec import Meta

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links import adoption, bulk, by_hand, suggestions
from openlore_gov.authoring.links.editing import Suggestion
from openlore_gov.foundation.wording import counted
from openlore_gov.interfaces.mcp.tools.answers import listed
from openlore_gov.interfaces.mcp.tools.tool import Count, Json, Path, Query, Text
from openlore_gov.interfaces.reports import link_pages
from openlore_gov.interfaces.reports.links import suggestion_json

_Owner = Annotated[Query, Meta(description="SPEC#REQUIREMENT, SPEC or an ADR")]
_Target = Annotated[Path, Meta(description="path::symbol, a path or a glob")]
_Names = Annotated[tuple[Query, ...], Meta(description="NAME or SPEC#NAME")]
_Guessed = Annotated[bool, Meta(description="Also those with only lenient or advisory links")]
_PageSize = Annotated[int, Meta(ge=1, le=100)]
_Answers = Annotated[
    tuple[str, ...],
    Meta(
        min_length=1,
        max_length=200,
        description="ID=1, ID=1,3, ID=path::symbol, ID=no-code, ID=skip or ID=reopen",
    ),
]


def suggest_links(
    analysis: WorkTreeAnalysis, domains: tuple[Query, ...] = (), limit: Count = 20
) -> Json:
    """Code that requirements with no link could be linked to, with scores and evidence. Read the
    code, then call add_link or remove_link."""
    found = suggestions.suggest(analysis, domains)
    return {"total": len(found), **listed("suggestions", found, limit, suggestion_json)}


def list_unlinked(
    analysis: WorkTreeAnalysis,
    domains: tuple[Query, ...] = (),
    requirements: _Names = (),
    guessed: _Guessed = False,
    after: Annotated[Text, Meta(description="The id to start after")] = "",
    limit: _PageSize = 25,
) -> Json:
    """A page of requirements with no link, each with three candidates. To link in bulk, answer
    it with answer_links."""
    chosen = bulk.Filter(domains=domains, requirements=requirements, with_guessed=guessed)
    return link_pages.page_json(analysis, bulk.page(analysis, chosen, after, limit))


def answer_links(
    analysis: WorkTreeAnalysis,
    answers: _Answers,
    domains: tuple[Query, ...] = (),
    requirements: _Names = (),
    guessed: _Guessed = False,
    limit: _PageSize = 25,
) -> Json:
    """Answer a page of list_unlinked, and get the next. Repeat its filters. The new links do not
    block until finish_links."""
    chosen = bulk.Filter(domains=domains, requirements=requirements, with_guessed=guessed)
    return link_pages.answered_json(analysis, bulk.answer(analysis, answers, chosen, limit))


def finish_links(analysis: WorkTreeAnalysis) -> Json:
    """Try the links from answer_links on past commits, and let them block. It can take minutes."""
    done = adoption.finish(analysis)
    modes = Counter(each.link.mode or "strict" for each in done.written)
    advisory = [each for each in done.written if each.advisory]
    message = "No link is pending."
    if done.files:
        message = (
            f"Replayed {counted(done.replay.source_commits, 'commit')}. The new links are "
            f"{modes['strict']} strict, {modes['lenient']} lenient "
            f"and {modes['advisory']} advisory."
        )
        if done.replay.is_too_short:
            message += " That is too few commits to tell whether they would block too often."
        if advisory:
            message += " The advisory ones never block, as they would have blocked too often."
        message += " Commit the links files."
    return {
        "message": message,
        **{mode: modes[mode] for mode in ("strict", "lenient", "advisory")},
        "replayedCommits": done.replay.source_commits,
        "blockedCommits": len(done.replay.blocked),
        **listed("advisoryLinks", advisory, 50, lambda x: f"{x.owner}: {x.link.target}"),
        **listed("files", done.files, 100, str),
    }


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
