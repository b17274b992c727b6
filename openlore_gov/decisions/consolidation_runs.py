"""Running one consolidation at a time across a clone's processes, and storing its outcome."""

import contextlib
import json
import os
import sqlite3
import threading
from collections.abc import Iterator

import msgspec

from openlore_gov.decisions.consolidation import Outcome, consolidate
from openlore_gov.foundation import documents, llm
from openlore_gov.foundation.errors import OpenloreError, cause_of
from openlore_gov.foundation.workspace import Workspace

_POLL_SECONDS = 0.1
_UNFINISHED = Outcome(error="It was stopped before it had finished.")
_THREAD = "consolidation of "


class ConsolidationRuns:
    def __init__(self, workspace: Workspace) -> None:
        self._folder = workspace.repo.path(workspace.repo.prefix)
        self._lock = os.path.join(workspace.private_dir, "consolidation.lock")
        self._file = os.path.join(os.path.dirname(workspace.index_file), "consolidation.json")

    def run(self, options: llm.Options, *, dry_run: bool = False) -> Outcome:
        """Wait for any other run to end, then run. A failure is returned as the outcome's error."""
        if dry_run:
            return consolidate(self._folder, options, dry_run=True)
        while True:
            with self._try_lock(_POLL_SECONDS) as has_lock:
                if has_lock:
                    self._store(_UNFINISHED)
                    try:
                        outcome = consolidate(self._folder, options)
                    except Exception as error:
                        outcome = Outcome(error=cause_of(error))
                    self._store(outcome)
                    return outcome

    def start(self, options: llm.Options) -> None:
        """Run in a background thread, which does not keep the process from ending."""
        name = _THREAD + self._file
        threading.Thread(target=self.run, args=[options], name=name, daemon=True).start()

    def last(self) -> tuple[bool, Outcome | None]:
        """Return whether a run is under way, and the outcome of the last finished one."""
        has_thread = any(each.name == _THREAD + self._file for each in threading.enumerate())
        if not os.path.exists(self._file):
            return has_thread, None
        with self._try_lock(0) as has_lock, contextlib.suppress(msgspec.DecodeError):
            if has_lock:
                return has_thread, msgspec.json.decode(
                    documents.read_if_there(self._file), type=Outcome
                )
        return has_thread or not has_lock, None

    def _store(self, outcome: Outcome) -> None:
        # Not by msgspec, which refuses a path that is not UTF-8.
        text = json.dumps(msgspec.to_builtins(outcome), ensure_ascii=False)
        documents.write_atomically(self._file, text.encode(errors="replace"))

    @contextlib.contextmanager
    def _try_lock(self, seconds: float) -> Iterator[bool]:
        """Try for this long to take the lock, and yield whether that worked.

        It is SQLite's lock, which works on every system and between threads, and is released when
        its process dies.
        """
        os.makedirs(os.path.dirname(self._lock), exist_ok=True)
        with contextlib.ExitStack() as stack:
            try:
                lock = stack.enter_context(
                    contextlib.closing(sqlite3.connect(self._lock, timeout=seconds))
                )
                lock.execute("BEGIN IMMEDIATE")
                has_lock = True
            except sqlite3.Error as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise OpenloreError(f"{self._lock}: {error}. Delete it") from None
                has_lock = False
            yield has_lock
