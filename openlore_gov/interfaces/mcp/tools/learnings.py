"""The tools for learnings. An agent proposes, and only a person approves."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.foundation.actors import current_agent
from openlore_gov.interfaces.mcp.tools.tool import Caller, Count, Json, Path, Query, Text
from openlore_gov.interfaces.reports import learnings as shown
from openlore_gov.learnings import delivery, operations, review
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
    topics: tuple[Text, ...] = (),
    supersedes: Text = "",
) -> Json:
    """Propose a lasting convention, as when the person corrects you. A person reviews it. With no
    paths or topics it is for the whole repository."""
    store = operations.open_store(analysis.workspace)
    places = [
        analysis.workspace.repo.path(analysis.locate(path)) if "/" in path else path
        for path in paths
    ]
    changes = Changes(statement=content, paths=places, topics=topics)
    older = store.require(supersedes) if supersedes else None
    learning, is_new = review.add(store, changes, caller.actor(analysis), older)
    message = "Proposed." if is_new else f"This is known already, and {learning.status}."
    if learning.status == "pending":
        message += " It counts once the person has run: openlore learnings review"
    return shown.brief(learning) | {"status": learning.status, "message": message}


def recall(
    analysis: WorkTreeAnalysis,
    caller: Caller,
    task: Text = "",
    paths: tuple[Path, ...] = (),
    limit: Count = 30,
) -> Json:
    """The team's approved conventions for a task or for some files. With neither, all of them."""
    store = LearningStore(analysis.workspace)
    learnings = store.shared.active
    if task or paths:
        parsed = Task.of(analysis.workspace.repo, task)
        named = [*parsed.paths, *map(analysis.locate, paths)]
        learnings = delivery.in_scope(learnings, Task(parsed.words, named), is_search=True)
    return _deliver(store, caller, "recall", Delivery(learnings[:limit], len(learnings[limit:])))


def for_task(
    analysis: WorkTreeAnalysis, caller: Caller, task: str, files: Iterable[str], tokens: int
) -> Json:
    """Return the learnings for a task, in at most a third of an answer of `tokens` tokens."""
    store = _store(analysis)
    if not (active := store.shared.active):
        return {"learnings": []}
    parsed = Task.of(analysis.workspace.repo, task)
    learnings = delivery.in_scope(active, Task(parsed.words, [*parsed.paths, *files]))
    budget = min(store.policy.settings.learnings.budget, 4 * tokens // 3)
    return _deliver(store, caller, "orient", delivery.within(learnings, budget))


def for_why(analysis: WorkTreeAnalysis, caller: Caller, learnings: list[Learning]) -> Json:
    store = _store(analysis)
    budget = store.policy.settings.learnings.budget
    return _deliver(store, caller, "why", delivery.within(learnings, budget))


def _store(analysis: WorkTreeAnalysis) -> LearningStore:
    store: LearningStore = analysis.git_state_cache.setdefault(
        "learnings", LearningStore(analysis.workspace)
    )
    return store


def _deliver(store: LearningStore, caller: Caller, tool: str, given: Delivery) -> Json:
    """Return the learnings as JSON, and keep a receipt if it is an agent that gets them."""
    is_anonymous = caller.name == Caller().name
    if agent := current_agent() if is_anonymous else caller.name:
        delivery.record_receipt(store, given, agent, tool)
    omitted = {"learningsOmitted": given.omitted} if given.omitted else {}
    return {"learnings": [shown.brief(each) for each in given.learnings], **omitted}
