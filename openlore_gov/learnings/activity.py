"""Receipts of deliveries, and what the guard did."""

from typing import Literal, get_args

import msgspec
from msgspec import Struct

from openlore_gov.learnings.outbox import Outbox, timestamp

MAX_ENTRIES = 20_000
Kind = Literal["delivery", "block", "warning", "allowed", "override", "mode"]
KINDS: tuple[Kind, ...] = get_args(Kind)


class Entry(Struct, frozen=True, kw_only=True):
    kind: Kind
    time: str = msgspec.field(default_factory=timestamp)
    host: str = ""
    session: str = ""
    detail: str = ""
    learnings: tuple[str, ...] = ()  # What was delivered, or the rules that were broken.
    omitted: int = 0  # Learnings in scope that the budget had no room for.
    action: str = ""  # What `guard allow` takes.
    actor: str = ""
    call: str = ""  # Of a block: the command or the edits that `guard allow` would let through.


def record(private: Outbox, entry: Entry, once: str = "") -> None:
    """Entries of one kind and session with the same `once` are one entry."""
    key = f"{entry.kind} {entry.host} {entry.session} {once}" if once else None
    row = (entry.time, entry.kind, entry.session, key, msgspec.json.encode(entry))
    with private.writing() as database:
        database.execute("INSERT OR IGNORE INTO activity VALUES (NULL, ?, ?, ?, ?, ?)", row)
        newest = "(SELECT max(id) FROM activity)"
        database.execute(f"DELETE FROM activity WHERE id <= {newest} - {MAX_ENTRIES}")


def select(private: Outbox, where: str = "1", *values: object) -> list[Entry]:
    """The newest first."""
    rows = private.rows(f"SELECT body FROM activity WHERE {where} ORDER BY id DESC", *values)
    return [msgspec.json.decode(body, type=Entry) for (body,) in rows]


def expire(private: Outbox, days: int) -> None:
    limit = timestamp(-days * 86400)
    if private.rows("SELECT 1 FROM activity WHERE time <= ? LIMIT 1", limit):
        with private.writing() as database:
            database.execute("DELETE FROM activity WHERE time <= ?", (limit,))
            database.execute("DELETE FROM grants WHERE until < ?", (timestamp(),))
