"""A learning, and the data of the events that make one."""

import hashlib
from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from openlore_gov.foundation.actors import Actor
from openlore_gov.specs.rule_matching import Matcher, Rule

MAX_STATEMENT = 500

Status = Literal["pending", "active", "declined", "superseded", "forgotten"]
STATUSES: tuple[Status, ...] = get_args(Status)
Id = Annotated[str, Meta(pattern=r"^[0-9a-f]{4,64}\Z")]


class Content(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """All that is ever shared. With no paths and no topics, it is in scope everywhere."""

    statement: Annotated[str, Meta(min_length=1, max_length=MAX_STATEMENT)]
    paths: tuple[str, ...] = ()  # Relative to the repository.
    topics: tuple[str, ...] = ()
    project: Annotated[str, Meta(pattern=r"^(?!/|(?:.*/)?\.(?:\.|git)(?:/|\Z))[^\0]*\Z")] = ""
    required: Matcher | None = None

    @property
    def gist(self) -> str:
        """A hash that is equal for exact repeats, whatever their spacing and letter case."""
        words = self.statement.casefold().rstrip(".").split()
        parts = (words, sorted(self.paths), sorted(self.topics), self.project, self.required)
        return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()

    @property
    def places(self) -> tuple[str, ...]:
        """The paths that it applies to. With no paths and no topics, that is its project."""
        if self.project and not (self.paths or self.topics):
            return (self.project,)
        return self.paths

    @property
    def limiting_topics(self) -> tuple[str, ...]:
        """A rule has none: it is enforced whatever the task is about."""
        return () if self.required else self.topics

    @property
    def scope(self) -> str:
        topics = [f"work on {' or '.join(self.topics)}"] if self.limiting_topics else []
        return ", ".join([*self.paths, *topics]) or self.project or "the whole repository"


class Approved(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: Id
    content: Content
    supersedes: tuple[Id, ...] = ()
    beside: tuple[Id, ...] = ()  # Those that it seemed to conflict with, and that both stand.
    automatic: bool = False


class Edited(Approved, frozen=True):
    """Unlike an approval, this does not bring back one that a teammate has retired meanwhile."""


class Forgotten(Struct, frozen=True, kw_only=True):
    id: Id


Data = Approved | Edited | Forgotten
KINDS: dict[str, type[Data]] = {
    "learning.approved": Approved,
    "learning.edited": Edited,
    "learning.forgotten": Forgotten,
}


def entry(data: Data) -> tuple[str, Data]:
    return next(kind for kind, type_ in KINDS.items() if type(data) is type_), data


class Step(Struct, frozen=True, array_like=True):
    what: str
    time: str
    actor: Actor
    statement: str


class Source(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Where a proposal came from. It stays in this clone."""

    kind: Literal["prompt", "manual", "agent"]
    time: str
    host: str = ""
    session: str = ""
    capture: int = 0
    model: str = ""


class Learning(Struct, kw_only=True, array_like=True):
    id: str
    content: Content
    status: Status
    history: list[Step] = []
    successor: str = ""
    # By the id of each that it was kept beside: its own scope then, and the other's.
    beside: dict[str, tuple[str, str]] = {}
    replaces: tuple[str, ...] = ()  # What a proposal is to supersede.
    source: Source | None = None
    note: str = ""
    terms: frozenset[int] = frozenset()  # Of its statement.
    names: list[frozenset[int]] = []  # The words of each of its topics, then of its folders.

    @property
    def rule(self) -> Rule | None:
        content = self.content
        if content.required is None:
            return None
        return Rule(self.id, content.statement, content.paths, content.required, content.project)
