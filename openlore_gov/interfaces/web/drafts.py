"""What was typed into a form and not sent yet.

It is kept in the clone, and not in the browser, whose storage belongs to whichever program has the
port next.
"""

import contextlib
import os
import time
from pathlib import Path

import msgspec
from msgspec import Struct

from openlore_gov.foundation import documents
from openlore_gov.foundation.cache import digest
from openlore_gov.learnings.outbox import Outbox

_KEPT_DAYS = 30


class Draft(Struct):
    form: str
    value: str | dict[str, str] | None  # With None, it is dropped.


class Drafts:
    def __init__(self, private_dir: str) -> None:
        self._folder = Path(Outbox(private_dir).folder, "drafts")

    def read(self) -> list[Draft]:
        """Return the drafts, and delete those that have expired."""
        found = []
        for file in self._folder.glob("*.json"):
            with contextlib.suppress(FileNotFoundError, msgspec.DecodeError):
                if time.time() - file.stat().st_mtime > _KEPT_DAYS * 86400:
                    file.unlink()
                else:
                    found.append(msgspec.json.decode(file.read_bytes(), type=Draft))
        return found

    def keep(self, draft: Draft) -> None:
        file = self._folder / f"{digest(draft.form.encode())}.json"
        if draft.value is None:
            file.unlink(missing_ok=True)
            return
        for folder in (self._folder.parent, self._folder):
            os.makedirs(folder, mode=0o700, exist_ok=True)
        documents.write_atomically(str(file), msgspec.json.encode(draft))
