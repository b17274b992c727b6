"""What the page can ask for and do. Each is a function and a row here."""

import json
from collections.abc import Callable
from typing import Any

import msgspec

from openlore_gov.interfaces.web import (
    activity,
    code,
    decisions,
    drift,
    learnings,
    overview,
    review,
    specs,
    suggestions,
    undecided,
    version,
)

# A question takes a `WorkTreeAnalysis` and the request's `of` arguments.
QUICK: dict[str, Callable[..., Any]] = {
    "version": version.of_everything,
    "overview": overview.overview,
    "drift": drift.of_branch,
    "review": review.listing,
    "passages": review.passages,
    "specs": specs.listing,
    "decisions": decisions.queue,
    "decision": decisions.detail,
    "undecided": undecided.on_branch,
    "timeline": decisions.entries,
    "adr": decisions.adr,
    "governed": decisions.governed,
    "learnings": learnings.listing,
    "learning": learnings.detail,
    "conflicts": learnings.conflicts_if_reworded,
    "image": learnings.image,
    "activity": activity.entries,
    "telemetry": activity.plots,
}
OF_THE_GRAPH: dict[str, Callable[..., Any]] = {
    "map": code.whole,
    "file": code.file,
    "likely": code.likely,
    "search": code.search,
    "requirement": specs.requirement,
    "suggestions": suggestions.listing,
    # These two need no graph. They are here so as not to wait behind an answer that is written.
    "wording": specs.wording,
    "source": code.source,
}
OF_HISTORY: dict[str, Callable[..., Any]] = {
    "already-false": drift.already_false,
    "undecided-commits": undecided.before_branch,
}
OF_OLDER_DRIFT: dict[str, Callable[..., Any]] = {"debt": drift.standing}
# Each table has a thread of its own, so a slow question holds up only those of its table.
QUESTIONS_BY_WORKER = (QUICK, OF_THE_GRAPH, OF_HISTORY, OF_OLDER_DRIFT)
# An action takes a `WorkTreeAnalysis`, the person, and `given`, whose type is the request's schema.
# It returns what to tell the person, alone or as the `message` of an object.
ACTIONS: dict[str, Callable[..., str | dict[str, str]]] = {
    "acknowledge": drift.acknowledge,
    "fix-links": drift.fix,
    "replace-link": drift.replace_link,
    "judge-suggestion": suggestions.judge,
    "undo-judgement": suggestions.undo,
    "review-decision": decisions.review,
    "edit-decision": decisions.edit,
    "write-back": decisions.write_back,
    "draft-adr": undecided.draft_adr,
    "say-no-decision": undecided.say_no_decision,
    "add-learning": learnings.add,
    "review-learning": learnings.review_learning,
    "set-mode": learnings.set_mode,
    "allow": activity.allow,
}


def encode(answer: object) -> str:
    """As ASCII with no `<`, so that it is safe in a script element and whatever a path holds."""
    text = json.dumps(answer, separators=(",", ":"), default=msgspec.to_builtins)
    return text.replace("<", "\\u003c")
