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
    """The events that could be read from the log, and what had to be skipped."""

    events: list[Event] = []
    malformed: list[str] = []
    later: int = 0  # The number of events in a format that only a later release can read.

    @property
    def problems(self) -> list[str]:
        if not self.later:
            return list(self.malformed)
        upgrade = (
            f"The log has {counted(self.later, 'event')} of a later format. Upgrade to read all."
        )
        return [*self.malformed, upgrade]


def snapshot(workspace: Workspace) -> Snapshot | None:
    """Return the log's current files, or None if there is no log yet."""
    tip = kept_ref.tip(workspace.objects)
    return snapshots.of_commit(workspace.objects, tip) if tip else None


def read(workspace: Workspace, log: Snapshot | None) -> Contents:
    """Return the events in Lamport order. Only folders that are not in the cache are parsed."""
    contents = Contents()
    if log is None:
        return contents
    for name, entry in log.folder("").items():
        compute = partial(_read_part, log, name)
        part = workspace.cache.remember(
            f"log/{name}", entry.oid, Contents, compute, latest_only=True
        )
        contents.events += part.events
        contents.malformed += part.malformed
        contents.later += part.later
    contents.events.sort(key=lambda event: event.order)
    return contents


def append(
    workspace: Workspace,
    entries: Iterable[tuple[str, Struct]],
    actor: Actor,
    sign: Callable[[str], str] | None = None,
) -> None:
    """Add one event for each (kind, data) pair, in a single commit.

    Either all are added or none is. Once this returns, they are in the log.
    """
    existing = read(workspace, snapshot(workspace)).events
    first_clock = existing[-1].clock + 1 if existing else 1
    clone = clone_id(workspace.repo) or _create_clone_id(workspace.repo)
    files: dict[str, bytes] = {}
    for clock, (kind, data) in enumerate(entries, first_clock):
        fields: dict[str, Any] = events.compose(kind, data, clock, actor, clone)
        if sign:
            fields["signature"] = sign(events.identify(fields))
        content = events.serialise(fields)
        if len(content) > events.MAX_BYTES:
            raise OpenloreError(f"an event is limited to {events.MAX_BYTES >> 10} KiB. Shorten it")
        files[events.path_of(content)] = content

    def extend(tip: Commit | None) -> str:
        message = f"Add {counted(len(files), 'event')}"
        return refs.write_commit(workspace.repo, [tip] if tip else [], files, message)

    if files:
        refs.advance(workspace.objects, REF, extend)
        kept_ref.remember(workspace.objects)


def clone_id(repo: Repository) -> str:
    """Return the random id of this clone, which is empty until it writes its first event.

    The id tells this clone's default branch from a teammate's branch of the same name.
    """
    text = documents.read_if_there(_clone_file(repo)).decode(errors="replace")
    return next(iter(text.split()), "")


def _clone_file(repo: Repository) -> str:
    return os.path.join(repo.common_dir, "openlore-clone")


def _create_clone_id(repo: Repository) -> str:
    """Give this clone its id, and return it.

    Writers that start at the same time must agree on one id, so each appends a line to the file and
    the first line counts.
    """
    with open(_clone_file(repo), "ab", buffering=0) as file:
        file.write(os.urandom(6).hex().encode() + b"\n")
    return clone_id(repo)


def _read_part(log: Snapshot, name: str) -> Contents:
    """Parse the events under one top-level entry of the log, which may be a folder or a file."""
    part = Contents()
    file = log.blob(name)
    blobs = [file] if file else list(log.walk(name))
    for blob in blobs:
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
