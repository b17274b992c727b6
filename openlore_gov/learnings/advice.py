"""Asking a model for the corrections in a prompt, and for advice on conflicts."""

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
    """Return the statements that the model finds, and its name, or None if it did not answer.

    A statement counts only if its quote is really in the prompt.
    """
    replies = captures.select(store.outbox, "id = ?", capture.answers)
    material = {
        "reply": llm.truncated(
            "".join(each.text for each in replies), optional_model.max_characters // 4
        ),
        "prompt": llm.truncated(capture.text, optional_model.max_characters // 2),
    }
    if (answer := optional_model.ask(_READING, material, Corrections)) is None:
        return None
    prompt = " ".join(capture.text.casefold().split())
    statements = []
    for correction in answer.corrections:
        statement = " ".join(correction.statement.split())
        quote = " ".join(correction.quote.casefold().split())
        if statement and quote and quote in prompt:
            statements.append(statement)
    return statements, optional_model.name


def on_conflicts(
    store: LearningStore, optional_model: llm.OptionalModel, learning: Learning
) -> list[Conflict]:
    """Have the model compare a learning with the active ones in its scope that are most like it."""
    content, terms = learning.content, terms_of(learning.content.statement)
    near = [
        other
        for other in store.shared.active
        if other.id != learning.id and conflicts.scopes_meet(content, other.content)
    ]
    near = sorted(near, key=lambda each: -len(terms & each.terms))[:_MOST_COMPARED]
    if not near:
        return []
    material = {
        "proposed": f"{content.statement} (scope: {content.scope})",
        "active": "\n".join(
            f"{other.id}: {other.content.statement} (scope: {other.content.scope})"
            for other in near
        ),
    }
    answer = optional_model.ask(_COMPARING, material, Conflicts)
    if answer is None:
        return []
    compared = {other.id for other in near}
    return [conflict for conflict in answer.conflicts if conflict.id in compared]
