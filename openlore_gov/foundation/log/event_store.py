"""Reading the log and appending to it."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from msgspec import Struct

from openlore_gov.foundation import documents
from openlore_gov.foundation.actors import Actor
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import refs, snapshots
from openlore_gov.foundation.git.objects import Commit
from openlore_gov.foundation.git.repository import Repository
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.log import REF, events, kept_ref
from openlore_gov.foundation.log.events import Event
from openlore_gov.foundation.wording import counted
from openlore_gov.foundation.workspace import Workspace


class Contents(Struct):
    events: list[Event] = []
    malformed: list[str] = []
    later: int = 0  # Events of a later format.

    @property
    def problems(self) -> list[str]:
        upgrade = (
            f"The log has {counted(self.later, 'event')} of a later format. Upgrade to read all."
        )
        return self.malformed + [upgrade] * bool(self.later)


def snapshot(workspace: Workspace) -> Snapshot | None:
    tip = kept_ref.tip(workspace.objects)
    return snapshots.of_commit(workspace.objects, tip) if tip else None


def read(workspace: Workspace, log: Snapshot | None) -> Contents:
    """The events in Lamport order. Only the folders that have changed are parsed."""
    whole = Contents()
    for name, entry in log.folder("").items() if log else ():
        assert log
        compute = partial(_read_part, log, name)
        part = workspace.cache.remember(f"log/{name}", entry.oid, Contents, compute, replacing=True)
        whole.events += part.events
        whole.malformed += part.malformed
        whole.later += part.later
    whole.events.sort(key=lambda event: event.order)
    return whole


def append(
    workspace: Workspace,
    entries: Iterable[tuple[str, Struct]],
    actor: Actor,
    sign: Callable[[str], str] | None = None,
) -> None:
    """Add events of these kinds and data, all or none. Once this returns, they are in the log."""
    known = read(workspace, snapshot(workspace)).events
    first = known[-1].clock + 1 if known else 1
    clone = clone_id(workspace.repo) or _name_clone(workspace.repo)
    files: dict[str, bytes] = {}
    for clock, (kind, data) in enumerate(entries, first):
        fields: dict[str, Any] = events.compose(kind, data, clock, actor, clone)
        if sign:
            fields["signature"] = sign(events.identify(fields))
        content = events.serialise(fields)
        if len(content) > events.MAX_BYTES:
            raise OpenloreError(f"an event is limited to {events.MAX_BYTES >> 10} KiB. Shorten it")
        files[events.path_of(content)] = content

    def extend(tip: Commit | None) -> str:
        message = f"Add {counted(len(files), 'event')}"
        return refs.write_commit(workspace.repo, filter(None, [tip]), files, message)

    if files:
        refs.advance(workspace.objects, REF, extend)
        kept_ref.remember(workspace.objects)


def clone_id(repo: Repository) -> str:
    """Tells this clone's default branch from a teammate's. Empty until its first event."""
    text = documents.read_if_there(_clone_file(repo)).decode(errors="replace")
    return next(iter(text.split()), "")


def _clone_file(repo: Repository) -> str:
    return os.path.join(repo.common_dir, "openlore-clone")


def _name_clone(repo: Repository) -> str:
    """Writers that start together must agree. Each adds a line, and the first line counts."""
    with open(_clone_file(repo), "ab", buffering=0) as file:
        file.write(os.urandom(6).hex().encode() + b"\n")
    return clone_id(repo)


def _read_part(log: Snapshot, name: str) -> Contents:
    part = Contents()
    for blob in filter(None, [log.blob(name), *log.walk(name)]):
        try:
            if blob.size() > events.MAX_BYTES:
                raise ValueError(f"it is over {events.MAX_BYTES >> 10} KiB")
            content = blob.read()
            event = events.parse(content)
            if events.path_of(content) != blob.path:
                raise ValueError("its name is not the digest of its content")
            part.events.append(event)
        except events.LaterFormatError:
            part.later += 1
        except ValueError as error:
            part.malformed.append(f"{REF}:{blob.path} is malformed and was skipped: {error}")
    return part
