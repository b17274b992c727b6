"""Our entry among the `mcp_servers` of a TOML file: a table in Codex's, a list in Vibe's."""

import contextlib
import re
import tomllib
from typing import Any

import tomlkit

from openlore_gov.code import grammars
from openlore_gov.foundation.errors import FileError
from openlore_gov.interfaces.setup.wiring.parts import NAME, Entry, appended, without

_KEY = "mcp_servers"


def load(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        problem, _, where = str(error).rpartition(" (at ")
        line = re.match(r"line (\d+)", where)
        number = int(line[1]) if line else text.count("\n") + 1
        raise FileError("", number, f"invalid TOML: {problem}") from None


class Servers:
    def __init__(self, kind: type[dict[str, Any]] | type[list[Any]]) -> None:
        self._kind = kind

    def get(self, text: str) -> Entry | None:
        servers = load(text).get(_KEY, self._kind())
        entries = servers.values() if isinstance(servers, dict) else servers
        if not isinstance(servers, self._kind) or not all(
            isinstance(entry, dict) for entry in entries
        ):
            wanted = "a table" if self._kind is dict else "a list"
            raise FileError("", _line_of(text, _KEY), f"{_KEY} must be {wanted} of tables")
        return _named(servers).get(NAME)

    def line(self, text: str) -> int:
        return _line_of(text, NAME)

    def put(self, text: str, entry: Entry) -> str:
        if self.get(text) is not None:
            text = self.drop(text)
        table = tomlkit.dumps({_KEY: {NAME: entry} if self._kind is dict else [entry]})
        longer = appended(text, table)
        with contextlib.suppress(FileError):  # A table cannot extend servers that are inline.
            load(longer)
            return longer
        document: Any = tomlkit.parse(text)
        inline = tomlkit.inline_table()
        inline.update(entry)
        if self._kind is dict:
            document[_KEY][NAME] = inline
        else:
            document[_KEY].append(inline)
        return tomlkit.dumps(document)

    def drop(self, text: str) -> str:
        """Tables are cut from the text, as tomlkit would take the next one's comments along."""
        shorter = text
        for start, end in reversed(self._tables(text)):
            shorter = without(shorter, start, end)
        if self.get(shorter) is None and _others(shorter) == _others(text):
            return shorter
        document: Any = tomlkit.parse(text)
        servers = document[_KEY]
        del servers[NAME if self._kind is dict else servers.index(self.get(text))]
        return tomlkit.dumps(document)

    def _tables(self, text: str) -> list[tuple[int, int]]:
        """The lines of each table that adds to our entry, without the comments after it."""
        source = text.encode()
        spans, earlier = [], None
        for node in grammars.parse("toml", source).named_children:
            if node.type.startswith("table"):
                last = [each for each in node.children if each.type != "comment"][-1]
                start = len(source[: node.start_byte].decode().rstrip(" \t"))
                end = text.find("\n", len(source[: last.end_byte].decode()) - 1) + 1 or len(text)
                if (entry := self.get(text[:end])) != earlier:
                    spans.append((start, end))
                earlier = entry
        return spans


def _named(servers: Any) -> dict[str, Entry]:
    return servers if isinstance(servers, dict) else {entry.get("name"): entry for entry in servers}


def _others(text: str) -> tuple[object, object]:
    """All that the file holds apart from our entry."""
    settings = load(text)
    servers = _named(settings.pop(_KEY, {}))
    return settings, {name: entry for name, entry in servers.items() if name != NAME}


def _line_of(text: str, word: str) -> int:
    match = re.search(rf"^[^#\n]*\b{word}\b", text, re.MULTILINE)
    return text.count("\n", 0, match.start() if match else 0) + 1
