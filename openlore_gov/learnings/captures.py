"""Storing what a person said to an agent, and the reply that it answered, in the outbox."""

import os
import sqlite3
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from openlore_gov.foundation.cache import digest
from openlore_gov.foundation.redaction import redact
from openlore_gov.learnings import images
from openlore_gov.learnings.images import Image
from openlore_gov.learnings.outbox import Outbox, timestamp
from openlore_gov.learnings.turns import Attachment, Turn, own_words, unanswered

MAX_TEXT = 100_000
MAX_CAPTURES = 10_000
_COLUMNS = "id, time, host, session, message, role, text, folder, answers"


class Capture(Struct, frozen=True):
    id: int
    time: str
    host: str
    session: str
    message: str
    role: Literal["user", "assistant"]
    text: str
    folder: str  # Where the agent was, relative to the repository.
    answers: int | None  # The reply that a prompt follows.


class Conversation:
    def __init__(self, private: Outbox, host: str, session: str, folder: str) -> None:
        self._private, self._key, self._folder = private, (host, session), folder

    def stage(self, reply: Turn) -> None:
        """Keep a reply for the next prompt. A host may report the same reply twice."""
        with self._private.writing() as database:
            self._stage(database, Turn("assistant", _text_to_store(reply.text), reply.id))

    def expect(self, prompts: Sequence[str]) -> None:
        """Note the prompts that the agent scheduled for itself, which arrive like the person's."""
        rows = [(timestamp(), digest(each.strip().encode())) for each in prompts]
        with self._private.writing() as database:
            database.executemany("REPLACE INTO scheduled VALUES (?, ?)", rows)

    def is_scheduled(self, prompt: str) -> bool:
        query = "SELECT 1 FROM scheduled WHERE digest = ?"
        return bool(self._private.rows(query, digest(prompt.strip().encode())))

    def add(self, prompt: Turn, history: Sequence[Turn], attached: Sequence[Attachment]) -> None:
        """Store a prompt durably. The text is stored first, in case an image kills the process."""
        text = _text_to_store(prompt.text)
        missed = unanswered(history, prompt)
        if not (text or attached) or self.is_scheduled(prompt.text):
            return
        with self._private.writing() as database:
            if prompt.id and self._has(database, prompt):
                return
            last = self._last(database)
            if missed and not (last and last.role == "assistant"):
                self._recover(
                    database, Turn("assistant", _text_to_store(missed.text), missed.id), last
                )
                last = self._last(database)
            answers = last.id if last and last.role == "assistant" else None
            capture = self._insert(database, Turn("user", text, prompt.id), answers)
        if attached:
            images.keep(self._private, capture, attached)

    def earlier_prompts(self) -> list[str]:
        """Return up to five prompts from before the latest one, the newest first."""
        query = "SELECT text FROM captures WHERE host = ? AND session = ? AND role = 'user'"
        found = self._private.rows(f"{query} ORDER BY id DESC LIMIT 5 OFFSET 1", *self._key)
        return [text for (text,) in found]

    def _stage(self, database: sqlite3.Connection, reply: Turn) -> None:
        if not reply.text or (reply.id and self._has(database, reply)):
            return
        if (last := self._last(database)) and last.role == "assistant":
            database.execute("DELETE FROM captures WHERE id = ?", (last.id,))
        self._insert(database, reply, None)

    def _recover(self, database: sqlite3.Connection, reply: Turn, last: Capture | None) -> None:
        """Store a reply that only the host's history has.

        A history that lags may end with the reply before, which is stored already.
        """
        query = "SELECT 1 FROM captures WHERE id = ? AND text = ? AND message LIKE '?%'"
        if not (last and database.execute(query, (last.answers, reply.text)).fetchone()):
            self._stage(database, reply)

    def _has(self, database: sqlite3.Connection, turn: Turn) -> bool:
        query = "SELECT 1 FROM captures WHERE host = ? AND session = ? AND role = ? AND message = ?"
        return database.execute(query, (*self._key, turn.role, turn.id)).fetchone() is not None

    def _last(self, database: sqlite3.Connection) -> Capture | None:
        query = f"SELECT {_COLUMNS} FROM captures WHERE host = ? AND session = ? ORDER BY id DESC"
        row = database.execute(f"{query} LIMIT 1", self._key).fetchone()
        return Capture(*row) if row else None

    def _insert(self, database: sqlite3.Connection, turn: Turn, answers: int | None) -> int:
        message = turn.id or f"?{os.urandom(8).hex()}"
        examined = 0 if turn.role == "user" else None
        row = (
            timestamp(),
            *self._key,
            message,
            turn.role,
            turn.text,
            self._folder,
            answers,
            examined,
        )
        query = "INSERT INTO captures VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        return database.execute(query, row).lastrowid or 0


def select(private: Outbox, where: str = "1", *values: object) -> list[Capture]:
    rows = private.rows(f"SELECT {_COLUMNS} FROM captures WHERE {where} ORDER BY id", *values)
    return [Capture(*row) for row in rows]


def evidence(private: Outbox, capture: int) -> list[tuple[Capture, list[Image]]]:
    """A prompt after the reply that it answers, with their images. Empty once it has expired."""
    where = "id = ?1 OR id = (SELECT answers FROM captures WHERE id = ?1)"
    return [(each, images.of(private, each.id)) for each in select(private, where, capture)]


def expire(private: Outbox, days: int) -> None:
    """Delete the captures that are older than this, or over the limit. With 0 days, all go."""
    where = f"time <= ? OR id <= (SELECT max(id) FROM captures) - {MAX_CAPTURES}"
    limit = timestamp(-days * 86400)
    if private.rows(f"SELECT 1 FROM captures WHERE {where} LIMIT 1", limit):
        with private.writing() as database:
            database.execute(f"DELETE FROM captures WHERE {where}", (limit,))
            database.execute("DELETE FROM scheduled WHERE time <= ?", (limit,))
        images.keep(private, 0, ())


def _text_to_store(text: str) -> str:
    text = own_words(text)
    if len(text) > MAX_TEXT:  # Cut between words, as half of a secret would escape redaction.
        text = text[:MAX_TEXT].rpartition(" ")[0]
        text += f"\n[The rest is over the limit of {MAX_TEXT:,} characters, and was not kept.]"
    return redact(text)
