"""The database that stays in this clone: captures, proposals and activity. Git never sees it."""

import contextlib
import os
import sqlite3
import time
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from openlore_gov.foundation.errors import OpenloreError

FORMAT = 1
_LOCK_TIMEOUT_SECONDS = 20
_TABLES = (
    """captures (id INTEGER PRIMARY KEY AUTOINCREMENT, time TEXT, host TEXT, session TEXT,
        message TEXT, role TEXT, text TEXT, folder TEXT, answers INTEGER, examined INTEGER,
        UNIQUE (host, session, role, message))""",
    """images (capture INTEGER REFERENCES captures ON DELETE CASCADE, name TEXT, file TEXT,
        width INTEGER, height INTEGER, size INTEGER, refused TEXT)""",
    "proposals (id TEXT PRIMARY KEY, gist TEXT, body BLOB)",
    """activity (id INTEGER PRIMARY KEY AUTOINCREMENT, time TEXT, kind TEXT, session TEXT,
        once TEXT UNIQUE, body BLOB)""",
    "scheduled (time TEXT, digest TEXT PRIMARY KEY)",
    "grants (action TEXT PRIMARY KEY, until TEXT, call TEXT)",
)
_INDEXES = ("captures (time)", "captures (examined)", "activity (time)", "activity (session)")


def timestamp(later: float = 0) -> str:
    """The time now, or some seconds from now."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + later))


class Outbox:
    def __init__(self, private_dir: str) -> None:
        self.folder = os.path.join(private_dir, "private")
        self._path = os.path.join(self.folder, "outbox.sqlite")

    def rows(self, query: str, *values: object) -> list[Any]:
        """Run a query. If there is no database, there are no rows, and none is created."""
        if not os.path.exists(self._path):
            return []
        with self._with_clear_errors():
            return self._database.execute(query, values).fetchall()

    @contextlib.contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction. When it has ended, all of it is on the disk."""
        with self._with_clear_errors(), self._database as database:
            database.execute("BEGIN IMMEDIATE")
            yield database

    def compact(self) -> None:
        self.rows("VACUUM")

    @cached_property
    def _database(self) -> sqlite3.Connection:
        os.makedirs(self.folder, mode=0o700, exist_ok=True)
        if not os.path.exists(self._path):
            os.close(os.open(self._path, os.O_CREAT, 0o600))
        database = sqlite3.connect(self._path, timeout=_LOCK_TIMEOUT_SECONDS, isolation_level=None)
        for setting in ("synchronous = FULL", "secure_delete = ON", "foreign_keys = ON"):
            database.execute(f"PRAGMA {setting}")
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise OpenloreError(f"{self._path} has a later format. Upgrade openlore-gov")
        if not version:
            steps = [f"CREATE TABLE IF NOT EXISTS {each}" for each in _TABLES]
            steps += (f'CREATE INDEX IF NOT EXISTS "{each}" ON {each}' for each in _INDEXES)
            steps += [f"PRAGMA user_version = {FORMAT}", "COMMIT"]
            database.executescript(";".join(["BEGIN IMMEDIATE", *steps]))
        return database

    @contextlib.contextmanager
    def _with_clear_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            is_damaged = type(error) is sqlite3.DatabaseError
            remedy = (
                ". Move it aside to start afresh; approved learnings are safe" if is_damaged else ""
            )
            raise OpenloreError(f"{self._path} cannot be used: {error}{remedy}") from None
