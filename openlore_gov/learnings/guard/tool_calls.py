"""A tool call, whichever host makes it."""

import os
import re
from collections.abc import Iterator

from msgspec import Struct

from openlore_gov.foundation.cache import digest

MAX_READ = 16 * 1024 * 1024


class Edit(Struct, frozen=True):
    path: str  # Absolute.
    new: str = ""
    old: str | None = None  # What `new` replaces. With None, the whole file.
    is_removal: bool = False

    def texts(self) -> tuple[str, str]:
        """The text before and after the edit.

        That is the whole file if the replaced text is found in it, and else only the two pieces.
        """
        before = ""
        if os.path.isfile(self.path):
            with open(self.path, encoding="utf-8-sig", errors="replace") as file:
                before = file.read(MAX_READ)
        new = self.new.replace("\r\n", "\n")
        if self.old is None:
            return before, new
        old = self.old.replace("\r\n", "\n")
        return (before, before.replace(old, new)) if old and old in before else (old, new)

    def lines(self, folder: str) -> list[str]:
        """The edit for a person to read, with its path from `folder`."""
        path = self.path.removeprefix(os.path.join(folder, ""))
        if self.is_removal:
            return [f"Delete {path}"]
        return [
            f"Write {path}" if self.old is None else f"Edit {path}",
            *(f"- {line}" for line in (self.old or "").splitlines()),
            *(f"+ {line}" for line in self.new.splitlines()),
        ]


class ToolCall(Struct, frozen=True):
    folder: str
    command: str = ""
    edits: tuple[Edit, ...] = ()

    @property
    def name(self) -> str:
        """An id that is the same only for an exact repeat of the call."""
        return digest(ascii(self).encode())[:10]

    @property
    def text(self) -> str:
        """All that the call does, for a person to read."""
        edits = (line for edit in self.edits for line in edit.lines(self.folder))
        return "\n".join(filter(None, [self.command, *edits]))


def of_patch(text: str, folder: str) -> Iterator[Edit]:
    """The edits in a patch in the format of `apply_patch`."""
    heading = r"(?m)^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to): *+(.*\S)"
    parts = re.split(heading, text)
    for verb, name, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        lines = body.partition("\n")[2].split("\n")
        old = "\n".join(line[1:] for line in lines if line.startswith(("-", " ")))
        new = "\n".join(line[1:] for line in lines if line.startswith(("+", " ")))
        path = os.path.normpath(os.path.join(folder, name))
        is_whole = verb in ("Add File", "Delete File")
        yield Edit(path, new, None if is_whole else old, is_removal=verb == "Delete File")
