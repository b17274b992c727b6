"""What a model makes of a prompt or a conflict. It proposes and advises, and activates nothing."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from openlore_gov.foundation import llm
from openlore_gov.learnings import captures, conflicts
from openlore_gov.learnings.captures import Capture
from openlore_gov.learnings.keywords import terms_of
from openlore_gov.learnings.records import MAX_STATEMENT, Learning
from openlore_gov.learnings.store import LearningStore

_MOST_COMPARED = 30
_READING = (
    "A developer wrote this prompt to a coding agent, after the agent's reply if one is given. "
    "List the standing rules that the developer lays down for how work is done in this project: "
    "conventions and corrections that should hold in later tasks and for teammates. Leave out "
    "instructions for the task at hand, requirements on how the product behaves, questions, and "
    "anything quoted or pasted. Most prompts have none. Give each as one sentence that stands "
    "alone, in the developer's language, with the developer's own words for it as `quote`."
)
_COMPARING = (
    "Say which of the active conventions cannot be followed together with the proposed one. For "
    "each, advise: replace the old one, keep the old one, or keep both in different scopes."
)


class Correction(Struct):
    statement: Annotated[str, Meta(min_length=1, max_length=MAX_STATEMENT)]
    quote: str


class Corrections(Struct):
    corrections: Annotated[list[Correction], Meta(max_length=5)]


class Conflict(Struct):
    id: str
    advice: Literal["replace", "keep-old", "keep-both"]
    reason: str


class Conflicts(Struct):
    conflicts: list[Conflict]


def read(
    store: LearningStore, optional_model: llm.OptionalModel, capture: Capture
) -> tuple[list[str], str] | None:
    """A statement counts only with words that the person really wrote."""
    replies = captures.select(store.private, "id = ?", capture.answers)
    material = {
        "reply": llm.truncated("".join(each.text for each in replies), optional_model.room // 4),
        "prompt": llm.truncated(capture.text, optional_model.room // 2),
    }
    if (answer := optional_model.ask(_READING, material, Corrections)) is None:
        return None
    said = " ".join(capture.text.casefold().split())
    quoted = ((x.statement, " ".join(x.quote.casefold().split())) for x in answer.corrections)
    found = [" ".join(text.split()) for text, quote in quoted if quote and quote in said]
    return [*filter(None, found)], optional_model.name


def on_conflicts(
    store: LearningStore, optional_model: llm.OptionalModel, learning: Learning
) -> list[Conflict]:
    """Of the active learnings in its scope, those nearest in words are compared."""
    content, terms = learning.content, terms_of(learning.content.statement)
    near = [
        x
        for x in store.shared.active
        if x.id != learning.id and conflicts.scopes_meet(content, x.content)
    ]
    near = sorted(near, key=lambda each: -len(terms & each.terms))[:_MOST_COMPARED]
    material = {
        "proposed": f"{content.statement} (scope: {content.scope})",
        "active": "\n".join(
            f"{x.id}: {x.content.statement} (scope: {x.content.scope})" for x in near
        ),
    }
    answer = optional_model.ask(_COMPARING, material, Conflicts) if near else None
    return [x for x in answer.conflicts if any(x.id == each.id for each in near)] if answer else []
