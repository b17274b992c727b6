"""The entry that has a host start our MCP server."""

import itertools
import re
from typing import Protocol

from msgspec import Struct

from openlore_gov.foundation.errors import FileError
from openlore_gov.interfaces.setup.wiring.jsonc import Document
from openlore_gov.interfaces.setup.wiring.npm_tool import drop_stamp
from openlore_gov.interfaces.setup.wiring.parts import NAME, PROGRAM, Entry, Site


class Servers(Protocol):
    """How a host's file holds the entry."""

    def get(self, text: str) -> Entry | None: ...

    def line(self, text: str) -> int: ...

    def put(self, text: str, entry: Entry) -> str: ...

    def drop(self, text: str) -> str: ...


class JsonServers(Struct, frozen=True):
    key: str = "mcpServers"

    def get(self, text: str) -> Entry | None:
        entry: Entry | None = Document(text).get((self.key, NAME), dict)
        return entry

    def line(self, text: str) -> int:
        return Document(text).line((self.key, NAME))

    def put(self, text: str, entry: Entry) -> str:
        document = Document(text)
        for key in (self.get(text) or {}).keys() - entry.keys():
            document.remove((self.key, NAME, key))
        for key, value in entry.items():
            document.put((self.key, NAME, key), value)
        drop_stamp(document)
        return document.text

    def drop(self, text: str) -> str:
        document = Document(text)
        document.remove((self.key, NAME))
        drop_stamp(document)
        return "" if document.holds_nothing else document.text


class ServerEntry(Struct, frozen=True):
    path: str
    site: Site
    host: str
    servers: Servers = JsonServers()
    fixed: Entry = {}
    has_args: bool = True  # Otherwise `command` is a list of all the words.
    names_folder: bool = False  # For a file that all of the user's folders share.

    def add(self, text: str) -> str:
        """Add or update the entry. A wrapper, flags or variables that the user added are kept."""
        old = self.servers.get(text)
        launcher, flags = _split(old or {})
        if old and not launcher and not self.site.force:
            problem = f"the server {NAME} runs another program. Rename it, or add --force"
            raise FileError("", self.servers.line(text), problem)
        kept = old if old and launcher else {}
        is_npm_tools = PROGRAM not in " ".join(launcher)
        # `substrate` is the npm tool's default preset, and lacks most tools.
        if is_npm_tools and _has_option(flags, "--preset", "substrate"):
            flags = _with_option(flags, "--preset", None)
        has_wrapper = len(launcher) > 1 and PROGRAM in launcher[-1]  # Such as `uv run`.
        if not has_wrapper:
            launcher = [self.site.launcher]
        flags = _with_option(flags, "--agent", self.host)
        if self.site.preset:
            flags = [flag for flag in flags if flag not in ("--minimal", "--all-tools")]
            flags = _with_option(flags, "--preset", self.site.preset)
        if self.names_folder:
            flags = _with_option(flags, "--watch", self.site.folder)
        words = [*launcher, "mcp", *flags]
        start = {"command": words[0], "args": words[1:]} if self.has_args else {"command": words}
        new = kept | self.fixed | start
        return text if new == old else self.servers.put(text, new)

    def remove(self, text: str) -> str:
        launcher, flags = _split(self.servers.get(text) or {})
        is_ours = _has_option(flags, "--agent", self.host) or launcher[:1] == ["npx"]
        is_for_here = not self.names_folder or _has_option(flags, "--watch", self.site.folder)
        return self.servers.drop(text) if is_ours and is_for_here else text


def _split(entry: Entry) -> tuple[list[str], list[str]]:
    """The words before and after `mcp`, if the entry starts this program or the npm tool."""
    words: list[str] = []
    for field in (entry.get("command"), entry.get("args", [])):
        words += map(str, field if isinstance(field, list) else [field])
    at = words.index("mcp") if "mcp" in words else 0
    is_known = re.search(rf"\b{NAME}\b", " ".join(words[:at]), re.IGNORECASE)
    return (words[:at], words[at + 1 :]) if is_known else ([], [])


def _has_option(flags: list[str], name: str, value: str) -> bool:
    return (name, value) in itertools.pairwise(flags)


def _with_option(flags: list[str], name: str, value: str | None) -> list[str]:
    """The flags with an option set to this value, or without the option if that is None."""
    at = flags.index(name) if name in flags else len(flags)
    return [*flags[:at], *([name, value] if value else []), *flags[at + 2 :]]
