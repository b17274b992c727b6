"""Which active learnings are in scope for a task, and the text that an agent is given."""

import contextlib
import posixpath
import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from openlore_gov.foundation import globs
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git.repository import Repository
from openlore_gov.learnings import activity, keywords
from openlore_gov.learnings.records import Learning
from openlore_gov.learnings.store import LearningStore

TAG = "openlore-learnings"
_OPENING = f"<{TAG}>\nConventions of this repository, which its team has approved:\n"
_CLOSING_ROOM = 120
_PATH = r"(?<![\w/.:-])(?:[\w.@~\[\]-]*(?:/[\w.@\[\]-]*)+|\w[\w.-]*\.[A-Za-z]\w{0,7}\b)"
_MOST_MENTIONS = 50


class Task(Struct, frozen=True):
    words: frozenset[int] = frozenset()
    paths: Sequence[str] = ()  # Files and folders, relative to the repository.

    @classmethod
    def of(cls, repo: Repository, text: str) -> "Task":
        """A path in the text counts as a path, and not by its words."""
        paths: list[str] = [repo.prefix] if repo.prefix else []
        names: list[str] = []
        for written in list(dict.fromkeys(re.findall(_PATH, text)))[:_MOST_MENTIONS]:
            if "/" not in (path := written.lstrip("@").rstrip("./")) and "." in path:
                names.append(path)
            elif found := _located(repo, path):
                paths += found
                text = text.replace(written, " ")
        if names:
            paths += repo.files_named(names)
        return cls(keywords.terms_of(text), paths)


class Delivery(Struct, frozen=True):
    learnings: list[Learning]
    omitted: int

    @property
    def text(self) -> str:
        lines = "".join(map(_line, self.learnings))
        if self.omitted:
            lines += f"{self.omitted:,} more are in scope. The recall tool lists them.\n"
        return f"{_OPENING}{lines}</{TAG}>" if lines else ""


def in_scope(active: Iterable[Learning], task: Task, *, is_search: bool = False) -> list[Learning]:
    """The closest first: rules, then those for these paths or topics, then those for all work.

    A search with no paths also finds a learning by the words of its statement.
    """
    sought = task.words if is_search and not task.paths else frozenset()
    ranked = []
    for learning in reversed(list(active)):
        score: float = _fit(learning, task)
        if not score and 2 * len(learning.terms & sought) > len(sought):
            score = 1
        if not score:
            continue
        if learning.content.required:
            score += 2
        ranked.append((score + len(learning.terms & task.words) / 10, learning))
    return [learning for _, learning in sorted(ranked, key=lambda pair: -pair[0])]


def governing(active: Iterable[Learning], paths: Sequence[str]) -> list[Learning]:
    """Return the learnings for these paths, for a topic in the first path, and for all work."""
    words = keywords.terms_of(posixpath.splitext(paths[0])[0])

    def holds(learning: Learning) -> bool:
        content = learning.content
        if any(_reaches(place, path) for place in content.paths for path in paths):
            return True
        if content.project and not any(globs.matches(content.project, each) for each in paths):
            return False
        is_on_topic = any(topic <= words for topic in learning.names[: len(content.topics)])
        return is_on_topic or not (content.paths or content.topics)

    found = filter(holds, active)
    return sorted(found, key=lambda each: (not each.content.required, not each.content.paths))


def record_receipt(
    store: LearningStore,
    given: Delivery,
    host: str,
    occasion: str,
    session: str = "",
    message: str = "",
) -> None:
    """Record a delivery, once for each message. A failure to record it does not stop it."""
    names = tuple(each.id for each in given.learnings)
    entry = activity.Entry(
        kind="delivery",
        host=host,
        session=session,
        detail=occasion,
        learnings=names,
        omitted=given.omitted,
    )
    with contextlib.suppress(OpenloreError, OSError):
        if names:
            activity.record(store.outbox, entry, once=message)


def within(learnings: Sequence[Learning], budget: int) -> Delivery:
    """Choose the learnings whose lines fit whole into `budget` characters, and count the rest."""
    room, chosen = budget - len(_OPENING) - _CLOSING_ROOM, []
    for each in learnings:
        if len(each.content.statement) < room and (size := len(_line(each))) <= room:
            chosen.append(each)
            room -= size
    return Delivery(chosen, len(learnings) - len(chosen))


def _fit(learning: Learning, task: Task) -> int:
    """Score a learning for a task: 3 by path, 2 by topic or folder name, 1 loosely, else 0."""
    content = learning.content
    places = content.places
    if any(_reaches(place, path) for place in places for path in task.paths):
        return 3
    if any(name <= task.words for name in learning.names):
        return 2
    if not (places or content.topics):
        return 1
    if any("." in posixpath.basename(path) for path in task.paths):  # It names other files.
        return 0
    shared = len(learning.terms & task.words)
    is_in_any_folder = "" in map(globs.fixed_folder, places)
    has_similar_words = shared >= 3 and 2 * shared >= len(learning.terms)
    return 1 if is_in_any_folder or has_similar_words else 0


def _reaches(place: str, path: str) -> bool:
    if not path.startswith(folder := globs.fixed_folder(place)):
        return False
    is_in_folder = bool(folder) and "." not in posixpath.basename(path)
    return globs.matches(folder if is_in_folder else place, path)


def _located(repo: Repository, path: str) -> list[str]:
    """Resolve a path from the agent's folder and from the root. Words like "and/or" give none."""
    try:
        both = {repo.locate(path), repo.locate(repo.path(path))}
    except (OpenloreError, ValueError):
        return []
    is_file = "." in posixpath.basename(path)
    return [
        place
        for place in both
        if place and (is_file or posixpath.exists(repo.path(place.split("/")[0])))
    ]


def _line(learning: Learning) -> str:
    content = learning.content
    about = [learning.id]
    if content.required:
        about.append("required")
    if content.paths or content.topics or content.project:
        about.append(f"for {content.scope}")
    line = " ".join(f"- {content.statement} ({'; '.join(about)})".split())
    return line.replace(f"</{TAG}", f"<\\/{TAG}") + "\n"
