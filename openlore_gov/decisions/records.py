"""A decision, and the data of the events that make one."""

import hashlib
from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from openlore_gov.foundation.actors import Actor

DecisionScope = Literal["local", "component", "cross-domain", "system"]
SCOPES: tuple[DecisionScope, ...] = get_args(DecisionScope)
Status = Literal[
    "draft", "consolidated", "verified", "phantom", "approved", "rejected", "synced",
    "superseded", "conflict",
]  # fmt: skip
STATUSES: tuple[Status, ...] = get_args(Status)
ReviewVerdict = Literal["approved", "rejected"]
Id = Annotated[str, Meta(pattern=r"^[0-9A-Za-z][0-9A-Za-z_-]{0,63}\Z")]


class Content(Struct, frozen=True, kw_only=True):
    title: Annotated[str, Meta(pattern=r"\S")]
    rationale: str
    consequences: str = ""
    requirement: str = ""
    files: tuple[str, ...] = ()  # Targets as in links, but relative to the repository.
    domains: tuple[str, ...] = ()  # Spec ids, the owning spec first.
    scope: DecisionScope = "component"
    supersedes: str = ""  # A decision's id or an ADR's label.
    project: str = ""

    @property
    def digest(self) -> str:
        """A hash of the exact content. An approval counts only while this stays the same."""
        return hashlib.sha256(msgspec.json.encode(msgspec.structs.astuple(self))).hexdigest()

    @property
    def gist(self) -> str:
        """A hash that is equal for exact repeats, whatever their spacing and letter case."""
        texts = (self.title, self.rationale, self.consequences, self.requirement)
        words = [text.casefold().split() for text in texts]
        parts = (words, sorted(self.files), self.scope, self.supersedes, self.project)
        return hashlib.sha256(repr(parts).encode()).hexdigest()


class Recorded(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: Id
    content: Content
    branch: str
    imported: str = ""  # When the npm tool openlore recorded it.
    model: str = ""  # The one that drafted it.
    merges: dict[Id, str] = {}  # The drafts that it stands for, each with its content's digest.


class Taken(Struct, frozen=True, kw_only=True):
    id: Id
    branch: str


class Edited(Struct, frozen=True, kw_only=True):
    id: Id
    content: Content


class Reviewed(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: Id
    verdict: ReviewVerdict
    digest: str
    note: str = ""
    # The reviews that this one's author had seen. A clock cannot tell that two were concurrent.
    replaces: tuple[str, ...] = ()
    imported: str = ""


class Written(Struct, frozen=True, kw_only=True):
    id: Id
    files: tuple[str, ...]


Data = Recorded | Taken | Edited | Reviewed | Written
KINDS: dict[str, type[Data]] = {
    "decision.recorded": Recorded,
    "decision.taken": Taken,
    "decision.edited": Edited,
    "decision.reviewed": Reviewed,
    "decision.written": Written,
}


def entry(data: Data) -> tuple[str, Data]:
    return next(kind for kind, type_ in KINDS.items() if isinstance(data, type_)), data


class Review(Struct, frozen=True, array_like=True):
    data: Reviewed
    event: str
    actor: Actor
    time: str
    clone: str
    signature: str


class Decision(Struct, kw_only=True, array_like=True):
    ids: list[str]  # Its own, then those of its exact repeats.
    content: Content
    gist: str  # Of the content as it was first recorded.
    places: list[tuple[str, str]]  # Each branch and clone that it was recorded in.
    actor: Actor
    time: str
    reviews: list[Review] = []
    written_to: tuple[str, ...] = ()
    written_at: str = ""
    successors: list[str] = []
    model: str = ""
    merges: list[str] = []
    merged_into: list[str] = []  # These are among its successors.

    @property
    def id(self) -> str:
        return self.ids[0]

    @property
    def branch(self) -> str:
        return self.places[0][0]
