"""Consolidations take turns, in all processes of a clone. The last one's outcome is kept."""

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
        """Once any other has ended. A failure is an outcome."""
        if dry_run:
            return consolidate(self._folder, options, dry_run=True)
        while True:
            with self._turn(_POLL_SECONDS) as is_ours:
                if is_ours:
                    self._keep(_UNFINISHED)
                    try:
                        outcome = consolidate(self._folder, options)
                    except Exception as error:
                        outcome = Outcome(error=cause_of(error))
                    self._keep(outcome)
                    return outcome

    def start(self, options: llm.Options) -> None:
        """In the background. It does not keep the process from ending."""
        name = _THREAD + self._file
        threading.Thread(target=self.run, args=[options], name=name, daemon=True).start()

    def last(self) -> tuple[bool, Outcome | None]:
        """Whether one is under way, and the outcome of the last that is not."""
        is_due = any(each.name == _THREAD + self._file for each in threading.enumerate())
        if not os.path.exists(self._file):
            return is_due, None
        with self._turn(0) as is_ours, contextlib.suppress(msgspec.DecodeError):
            if is_ours:
                return is_due, msgspec.json.decode(
                    documents.read_if_there(self._file), type=Outcome
                )
        return is_due or not is_ours, None

    def _keep(self, outcome: Outcome) -> None:
        # Not by msgspec, which refuses a path that is not UTF-8.
        text = json.dumps(msgspec.to_builtins(outcome), ensure_ascii=False)
        documents.write_atomically(self._file, text.encode(errors="replace"))

    @contextlib.contextmanager
    def _turn(self, seconds: float) -> Iterator[bool]:
        """SQLite's lock holds on every system and between threads, and ends with its process."""
        os.makedirs(os.path.dirname(self._lock), exist_ok=True)
        with contextlib.ExitStack() as stack:
            try:
                lock = stack.enter_context(
                    contextlib.closing(sqlite3.connect(self._lock, timeout=seconds))
                )
                lock.execute("BEGIN IMMEDIATE")
                is_ours = True
            except sqlite3.Error as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise OpenloreError(f"{self._lock}: {error}. Delete it") from None
                is_ours = False
            yield is_ours
