"""Turning captured prompts into proposals. What a killed process left is examined by the next."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING

from openlore_gov.foundation.actors import Actor, current_actor
from openlore_gov.learnings import captures, complaints, detection, scoping
from openlore_gov.learnings.captures import Capture
from openlore_gov.learnings.outbox import timestamp
from openlore_gov.learnings.records import Learning, Source
from openlore_gov.learnings.store import MAX_PENDING, LearningStore
from openlore_gov.specs import projects

if TYPE_CHECKING:
    from openlore_gov.foundation.llm import OptionalModel, Options

_MODEL_SECONDS = 600
BY_WORDS, BY_MODEL = 1, 2  # How far a capture has been examined. A new one has 0.
# The statements in a prompt and who found them, or None if there is no answer.
Reader = Callable[[Capture], tuple[list[str], str] | None]


def examine(
    store: LearningStore, model: Reader | None = None, *, again: bool = True
) -> list[Learning]:
    """Examine the waiting prompts, and return the new proposals.

    With `again`, the model also reads the prompts in which `detection` has found nothing.
    """
    proposals: list[Learning] = []
    below = BY_MODEL if model and again else BY_WORDS
    for capture in captures.select(store.outbox, "examined < ?", below):
        read = model(capture) if model else None
        statements, name = read or (detection.outright(capture.text), "")
        if statements and len(store.with_status("pending")) >= MAX_PENDING:
            break  # The rest wait until some have been reviewed.
        if statements and store.policy.learning_mode != "off":
            proposals += _propose(store, capture, statements, name)
        with store.outbox.writing() as database:
            level = BY_MODEL if read or statements else BY_WORDS
            database.execute("UPDATE captures SET examined = ? WHERE id = ?", (level, capture.id))
    return proposals


def catch_up(store: LearningStore) -> None:
    """Examine the waiting prompts, unless a model may still be reading them in the background."""
    store.expire()
    waiting = captures.select(store.outbox, "examined = 0")
    if waiting and not (store.policy.uses_model and waiting[-1].time > timestamp(-_MODEL_SECONDS)):
        examine(store)


def model_reader(
    store: LearningStore, options: "Options | None" = None
) -> tuple[Reader, "OptionalModel"]:
    from openlore_gov.foundation import llm
    from openlore_gov.learnings import advice

    optional_model = llm.OptionalModel(store.workspace, store.policy.root, options or llm.Options())
    return functools.partial(advice.read, store, optional_model), optional_model


def _propose(
    store: LearningStore, capture: Capture, statements: list[str], model: str
) -> list[Learning]:
    from openlore_gov.learnings import review  # Most prompts have nothing to propose.

    head, workspace = store.policy.head, store.workspace
    project = projects.nearest(head, capture.folder, workspace.cache)
    source = Source(
        kind="prompt",
        time=capture.time,
        host=capture.host,
        session=capture.session,
        capture=capture.id,
        model=model,
    )
    # The words are the person's, though the process is the agent's.
    actor = Actor(current_actor(workspace.repo).name, "script")
    contents = (
        scoping.scoped(complaints.dropped(_visible(each)), head, project) for each in statements
    )
    proposed = [review.submit(store, each, source, actor) for each in contents]
    return [learning for learning, is_new in proposed if is_new]


def _visible(text: str) -> str:
    return "".join(filter(str.isprintable, text))
