"""Shortening the answer of `orient` to what has changed, when a client repeats a task."""

import time
from collections.abc import Hashable
from typing import Any

from openlore_gov.interfaces.mcp.tools.answers import encode
from openlore_gov.interfaces.mcp.tools.tool import Json

_TASKS_KEPT = 32
_NOTE = (
    "You asked this before, so lists hold only what is new or has changed, and `unchanged` counts "
    "the rest. If you no longer have that answer, call again with full: true."
)
# The fields that name an item, by its list. In other lists, an item is its own name.
_NAMED_BY = {
    "relevantFunctions": ("expand",),
    "requirements": ("domain", "requirement"),
    "decisions": ("id",),
    "adrs": ("path",),
    "learnings": ("id",),
    "callPaths": ("filePath", "function"),
    "changeCoupling": ("file",),
    "insertionPoints": ("filePath", "name"),
    "matchingSpecs": ("domain", "title"),
    "provenance": ("file",),
}
_ALWAYS_WHOLE = ("relevantFiles",)  # It is short, and gives the order.


class Repeats:
    """Keeps the latest whole answer to each recent question."""

    def __init__(self) -> None:
        self._answers: dict[Hashable, tuple[float, Json]] = {}

    def keep(self, question: Hashable, answer: Json) -> None:
        self._answers.pop(question, None)
        self._answers[question] = time.time(), answer
        if len(self._answers) > _TASKS_KEPT:
            del self._answers[next(iter(self._answers))]

    def earlier(self, question: Hashable) -> tuple[float, Json] | None:
        """When the question was last answered, in seconds since 1970, and the answer."""
        return self._answers.get(question)


def question_of(folder: str, arguments: Json) -> Hashable:
    """What makes two calls the same. The task's letter case and spacing do not count."""
    task = tuple(arguments["task"].casefold().split())
    return folder, task, arguments["limit"], arguments["token_budget"], arguments["lean"]


def difference(before: Json, now: Json, changed: list[str]) -> Json:
    """The answer `now`, less the items that `before` has. It is whole if that is no longer.

    `changed` describes the changes that the lease has seen, as an item may not show them.
    """
    answer: Json = {"repeated": _NOTE, **now}
    unchanged, dropped = {}, {}
    for key, items in now.items():
        if not isinstance(items, list) or key in _ALWAYS_WHOLE:
            continue
        earlier = before.get(key, [])
        known = [_without_score(item) for item in earlier]
        answer[key] = [item for item in items if _without_score(item) not in known]
        if count := len(items) - len(answer[key]):
            unchanged[key] = count
        names = {_name(key, item) for item in items}
        if gone := [name for item in earlier if (name := _name(key, item)) not in names]:
            dropped[key] = gone
    answer |= {"unchanged": unchanged, "dropped": dropped, "changed": changed}
    return answer if len(encode(answer)) < len(encode(now)) else now


def _without_score(item: Any) -> Any:
    """An edit anywhere moves every score a little."""
    return item | {"score": 0} if isinstance(item, dict) else item


def _name(key: str, item: Any) -> str:
    if key not in _NAMED_BY:
        return str(item)
    return " › ".join(item[field] for field in _NAMED_BY[key] if item[field])
