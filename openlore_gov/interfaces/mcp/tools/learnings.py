"""The tools for learnings. An agent proposes, and only a person approves."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.foundation.actors import current_agent
from openlore_gov.interfaces.mcp.tools.tool import Caller, Count, Json, Path, Query, Word
from openlore_gov.interfaces.reports import learnings as shown
from openlore_gov.learnings import delivery, review
from openlore_gov.learnings.composing import Changes
from openlore_gov.learnings.delivery import Delivery, Task
from openlore_gov.learnings.records import Learning
from openlore_gov.learnings.store import LearningStore

_Statement = Annotated[Query, Meta(description="One sentence that stands alone")]


def remember(
    analysis: WorkTreeAnalysis,
    caller: Caller,
    content: _Statement,
    paths: tuple[Path, ...] = (),
    topics: tuple[Word, ...] = (),
    supersedes: Word = "",
) -> Json:
    """Propose a lasting convention, as when the person corrects you. A person reviews it. With no
    paths or topics it is for the whole repository."""
    store = LearningStore(analysis.workspace)
    places = [analysis.workspace.repo.path(analysis.locate(x)) if "/" in x else x for x in paths]
    changes = Changes(statement=content, paths=places, topics=topics)
    older = store.require(supersedes) if supersedes else None
    learning, is_new = review.add(store, changes, caller.actor(analysis), older)
    message = "Proposed." if is_new else f"This is known already, and {learning.status}."
    step = " It counts once the person has run: openlore learnings review"
    message += step * (learning.status == "pending")
    return shown.brief(learning) | {"status": learning.status, "message": message}


def recall(
    analysis: WorkTreeAnalysis,
    caller: Caller,
    task: Word = "",
    paths: tuple[Path, ...] = (),
    limit: Count = 30,
) -> Json:
    """The team's approved conventions for a task or for some files. With neither, all of them."""
    store = LearningStore(analysis.workspace)
    found = store.shared.active
    if task or paths:
        own = Task.of(analysis.workspace.repo, task)
        named = [*own.paths, *map(analysis.locate, paths)]
        found = delivery.in_scope(found, Task(own.words, named), is_search=True)
    return _given(store, caller, "recall", Delivery(found[:limit], len(found[limit:])))


def for_task(
    analysis: WorkTreeAnalysis, caller: Caller, task: str, files: Iterable[str], tokens: int
) -> Json:
    """In a third of an answer of this size."""
    store = _store(analysis)
    if not (active := store.shared.active):
        return {"learnings": []}
    own = Task.of(analysis.workspace.repo, task)
    found = delivery.in_scope(active, Task(own.words, [*own.paths, *files]))
    budget = min(store.policy.settings.learnings.budget, 4 * tokens // 3)
    return _given(store, caller, "orient", delivery.within(found, budget))


def for_why(analysis: WorkTreeAnalysis, caller: Caller, found: list[Learning]) -> Json:
    store = _store(analysis)
    budget = store.policy.settings.learnings.budget
    return _given(store, caller, "why", delivery.within(found, budget))


def _store(analysis: WorkTreeAnalysis) -> LearningStore:
    store: LearningStore = analysis.git_state_cache.setdefault(
        "learnings", LearningStore(analysis.workspace)
    )
    return store


def _given(store: LearningStore, caller: Caller, tool: str, given: Delivery) -> Json:
    if agent := current_agent() if caller.name == Caller().name else caller.name:
        delivery.receipt(store, given, agent, tool)
    omitted = {"learningsOmitted": given.omitted} if given.omitted else {}
    return {"learnings": [shown.brief(each) for each in given.learnings], **omitted}
