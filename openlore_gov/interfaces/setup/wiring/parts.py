"""A part is what we keep in one of a host's files. It can be added to the text, and removed."""

import os
from typing import Any, Protocol

from msgspec import Struct

from openlore_gov.foundation.errors import FileError

NAME = "openlore"
PROGRAM = "openlore-gov"  # Everything that we write has this word, unlike the npm tool's text.
PROGRAM_SETTING = "openlore.program"
LOCAL_SETTINGS = ".claude/settings.local.json"  # It belongs to one clone, so git must ignore it.
Entry = dict[str, Any]


class Site(Struct, frozen=True):
    """The folder to wire, and how."""

    folder: str
    launcher: str = PROGRAM  # What an MCP entry starts.
    preset: str | None = None
    force: bool = False
    with_skills: bool = False
    keeps_users_skill: bool = False  # A skill of our name that we did not write is no error.
    is_pi_global: bool = False

    def path(self, name: str) -> str:
        """Where a file really is. `name` starts at the folder, unless it is absolute."""
        return os.path.realpath(os.path.join(self.folder, name))


class Part(Protocol):
    """Empty text stands for no file. A `FileError` gets its path from the caller."""

    @property
    def path(self) -> str: ...

    def add(self, text: str) -> str: ...

    def remove(self, text: str) -> str:
        """The text without what we or the npm tool put there."""


class WholeFile(Struct, frozen=True):
    path: str
    content: str | None  # None: leave it as it is, there or not.
    force: bool
    keeps_users_file: bool = False  # Without `force`, a file of theirs stays and is no error.

    def add(self, text: str) -> str:
        if self.content in (None, text.replace("\r\n", "\n")):
            return text
        if self.remove(text) and not self.force:
            if self.keeps_users_file:
                return text
            raise FileError("", 1, f"{PROGRAM} did not write this file. Move it, or add --force")
        return self.content or ""

    def remove(self, text: str) -> str:
        return "" if f"Written by `{PROGRAM} " in text else text


def newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def appended(text: str, lines: str) -> str:
    """The text, an empty line, and the lines."""
    gap = ""
    if text:
        gap = "\n" if text.endswith("\n") else "\n\n"
    return text + (gap + lines).replace("\n", newline_of(text))


def without(text: str, start: int, end: int) -> str:
    """The text without some whole lines, and the empty line that set them apart."""
    head, tail, newline = text[:start], text[end:], newline_of(text)
    if head.endswith("\n" + newline) or head == newline:
        return head.removesuffix(newline) + tail
    return head + (tail if head else tail.removeprefix(newline))
