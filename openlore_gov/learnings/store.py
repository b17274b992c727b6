"""Every learning that this clone knows of: the shared ones, and its own proposals."""

import hashlib
import itertools
from functools import cached_property

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.learnings import activity, captures
from openlore_gov.learnings import shared as learnings_shared
from openlore_gov.learnings.outbox import Outbox
from openlore_gov.learnings.policy import Policy
from openlore_gov.learnings.records import Content, Learning, Source

MAX_PENDING = 500
_MIN_PREFIX = 4


class Proposal(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """This is kept after an approval, as the only record of where the learning came from."""

    id: str
    content: Content
    source: Source | None = None
    replaces: tuple[str, ...] = ()
    is_declined: bool = False


class LearningStore:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.policy = Policy(workspace)
        self.outbox = Outbox(workspace.private_dir)

    @cached_property
    def shared(self) -> learnings_shared.SharedLearnings:
        return learnings_shared.read(self.policy)

    @cached_property
    def learnings(self) -> dict[str, Learning]:
        found = dict(self.shared.learnings)
        for (body,) in self.outbox.rows("SELECT body FROM proposals ORDER BY rowid"):
            proposal = msgspec.json.decode(body, type=Proposal)
            shared = found.get(proposal.id)
            if shared and shared.status != "pending":
                found[proposal.id] = replace(shared, source=proposal.source)
            else:
                found[proposal.id] = Learning(
                    id=proposal.id,
                    content=proposal.content,
                    status="declined" if proposal.is_declined else "pending",
                    replaces=proposal.replaces,
                    source=proposal.source,
                    note=shared.note if shared else "",
                    history=shared.history if shared else [],
                )
        return found

    def with_status(self, status: str) -> list[Learning]:
        return [each for each in self.learnings.values() if each.status == status]

    def require(self, name: str) -> Learning:
        """The learning with this id, or the only one whose id starts so."""
        starting = [each for each in self.learnings if each.startswith(name.lower())]
        if len(starting) == 1 and len(name) >= _MIN_PREFIX:
            return self.learnings[starting[0]]
        if starting and len(name) < _MIN_PREFIX:
            raise OpenloreError(f"give at least {_MIN_PREFIX} characters of the id")
        if starting:
            raise OpenloreError(f"{name!r} could be any of {', '.join(starting)}")
        raise OpenloreError(
            f"there is no learning {name!r}. See `openlore learnings list`, "
            "or fetch your teammates' with `openlore sync`"
        )

    def propose(
        self, content: Content, source: Source, replaces: tuple[str, ...] = ()
    ) -> tuple[Learning, bool]:
        """The learning, and whether it is new. Only a person brings back what was declined."""
        known = (
            ("pending", "active") if source.kind == "manual" else ("pending", "active", "declined")
        )
        gist = content.gist
        same = {
            name for (name,) in self.outbox.rows("SELECT id FROM proposals WHERE gist = ?", gist)
        }
        for each in self.learnings.values():
            is_repeat = each.id in same or (
                each.content.statement[:8].lower() == content.statement[:8].lower()
                and each.content.gist == gist
            )
            if is_repeat and each.status in known and each.id not in replaces:
                return each, False
        if source.kind != "prompt" and len(self.with_status("pending")) >= MAX_PENDING:
            raise OpenloreError(
                f"{MAX_PENDING} proposals are waiting. Run: openlore learnings review"
            )
        # Two clones that hear the same correction give it the same id.
        names = (hashlib.sha256(f"{gist}{n}".encode()).hexdigest()[:10] for n in itertools.count())
        name = next(each for each in names if each not in self.learnings)
        proposed = Learning(
            id=name, content=content, status="pending", replaces=replaces, source=source
        )
        return self.keep(proposed), True

    def keep(self, learning: Learning) -> Learning:
        """Store one that is pending or declined."""
        proposal = Proposal(
            id=learning.id,
            content=learning.content,
            source=learning.source,
            replaces=learning.replaces,
            is_declined=learning.status == "declined",
        )
        with self.outbox.writing() as database:
            database.execute(
                "INSERT INTO proposals VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET body = ?3",
                (learning.id, learning.content.gist, msgspec.json.encode(proposal)),
            )
        self.learnings[learning.id] = learning
        return learning

    def withdraw(self, proposal: Learning) -> None:
        with self.outbox.writing() as database:
            database.execute("DELETE FROM proposals WHERE id = ?", (proposal.id,))
        del self.learnings[proposal.id]

    def expire(self) -> None:
        days = self.policy.settings.learnings.retention_days
        captures.expire(self.outbox, days)
        activity.expire(self.outbox, days)

    def refresh(self) -> None:
        for name in ("shared", "learnings"):
            self.__dict__.pop(name, None)
