"""Editing JSON that may have comments and trailing commas, so that no other byte changes."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from openlore_gov.foundation.errors import FileError

Keys = tuple[str | int, ...]

_STRING = r'"(?:\\.|[^"\\\n])*"'
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*.*?\*/)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|[\[{{]\s*,|(,)(?=\s*[\]}}])")
_BETWEEN = re.compile(r"[\s,:]*")
_REST_OF_LINE = re.compile(r"[ \t]*(?=\r?\n)")
_SCAFFOLDING = {"$schema", "version"}  # A file with only these sets nothing.


class _Member(NamedTuple):
    start: int  # Of its key, if it has one.
    value: int
    end: int


class Document:
    def __init__(self, text: str) -> None:
        self._newline = "\r\n" if "\r\n" in text else "\n"
        if not _blank(_COMMENT, text).strip():
            if text and not text.endswith("\n"):
                text += self._newline
            text += "{}" + self._newline
        self._load(text)

    @property
    def holds_nothing(self) -> bool:
        return self.text == self._bare and self.get((), dict).keys() <= _SCAFFOLDING

    def get(self, keys: Keys, kind: type = object) -> Any:
        """The value at these keys, or None if there is none. One of another type is an error."""
        value = self._value
        if keys:
            parent = self.get(keys[:-1], dict if isinstance(keys[-1], str) else list)
            if parent is None or (isinstance(parent, dict) and keys[-1] not in parent):
                return None
            value = parent[keys[-1]]
        if not isinstance(value, kind):
            name = ".".join(map(str, keys)) or "the file"
            wanted = "an object" if kind is dict else "a list"
            raise FileError("", self.line(keys), f"{name} must be {wanted}")
        return value

    def line(self, keys: Keys) -> int:
        return self.text.count("\n", 0, self._find(keys).start) + 1

    def put(self, keys: Keys, value: object) -> None:
        parent = self.get(keys[:-1], dict)
        if parent is None:
            self.put(keys[:-1], {keys[-1]: value})
        elif keys[-1] not in parent:
            self._insert(keys[:-1], f"{json.dumps(keys[-1])}: ", value)
        elif parent[keys[-1]] != value:
            old = self._find(keys)
            indent = self._indent(old.start) if "\n" in self.text[old.value : old.end] else None
            self._load(self.text[: old.value] + self._dump(value, indent) + self.text[old.end :])

    def append(self, keys: Keys, value: object) -> None:
        if self.get(keys, list) is None:
            self.put(keys, [value])
        else:
            self._insert(keys, "", value)

    def remove(self, keys: Keys) -> None:
        """Remove a member, and then each container that it leaves empty."""
        text, (start, _, end) = self.text, self._find(keys)
        before = len(self._bare[:start].rstrip()) - 1
        after = len(text) - len(self._bare[end:].lstrip())
        if text[after] == ",":
            text = text[:after] + text[after + 1 :]
        elif text[before] == ",":
            text, start, end = text[:before] + text[before + 1 :], start - 1, end - 1
        head, tail = text[:start].rstrip(" \t"), text[end:]
        if _REST_OF_LINE.match(tail):
            head = head.removesuffix("\n").removesuffix("\r")
        elif head.endswith("\n"):
            head, tail = text[:start], tail.lstrip(" \t")
        self._load(head + tail)
        parent = self._find(keys[:-1])
        if keys[:-1] and not self.text[parent.value + 1 : parent.end - 1].strip():
            self.remove(keys[:-1])

    def _load(self, text: str) -> None:
        """Parse the text, and keep two copies in which every position is the same as in it.

        Comments are blanked out in `_bare`, and trailing commas too in `_strict`.
        """
        self.text, self._bare = text, _blank(_COMMENT, text)
        self._strict = _blank(_TRAILING_COMMA, self._bare)
        try:
            self._value = json.loads(self._strict)
        except json.JSONDecodeError as error:
            raise FileError("", error.lineno, f"invalid JSON: {error.msg}") from None

    def _find(self, keys: Keys) -> _Member:
        if keys:
            return dict(self._members(self._find(keys[:-1])))[keys[-1]]
        start = self._skip(0)
        return _Member(start, start, len(self._strict.rstrip()))

    def _members(self, container: _Member) -> Iterator[tuple[str | int, _Member]]:
        read, position, index = json.JSONDecoder().raw_decode, container.value + 1, 0
        while (start := self._skip(position)) < container.end - 1:
            is_pair = self._strict[container.value] == "{"
            key, position = read(self._strict, start) if is_pair else (index, start)
            value = self._skip(position)
            position, index = read(self._strict, value)[1], index + 1
            yield key, _Member(start, value, position)

    def _insert(self, keys: Keys, label: str, value: object) -> None:
        text, container = self.text, self._find(keys)
        members = [member for _, member in self._members(container)]
        at = len(text[: container.end - 1].rstrip())
        if rest := _REST_OF_LINE.match(text, at):
            at = rest.end()
        has_lines = "\n" in text[at : container.end]
        outer = self._indent(container.value)
        indent = self._indent(members[-1].start) if members else outer + self._indent_unit()
        if has_lines or not members:
            new = self._newline + indent + label + self._dump(value, indent)
            if not has_lines:
                new += self._newline + outer
        else:
            new = " " + label + self._dump(value, None)
        if members and "," in self._bare[members[-1].end : at]:
            new += ","
        elif members:
            text, at = f"{text[: members[-1].end]},{text[members[-1].end :]}", at + 1
        self._load(text[:at] + new + text[at:])

    def _dump(self, value: object, indent: str | None) -> str:
        """The value as JSON at this indent, or on one line if the indent is None."""
        text = json.dumps(value, indent=None if indent is None else self._indent_unit())
        return text.replace("\n", self._newline + (indent or ""))

    def _indent_unit(self) -> str:
        first = re.search(r'^[ \t]+(?=")', self._bare, re.MULTILINE)
        return first[0] if first else "  "

    def _indent(self, position: int) -> str:
        start = self.text.rfind("\n", 0, position) + 1
        return re.split(r"[^ \t]", self.text[start:position])[0]

    def _skip(self, position: int) -> int:
        match = _BETWEEN.match(self._strict, position)
        assert match
        return match.end()


def _blank(pattern: re.Pattern[str], text: str) -> str:
    """The text with spaces in place of each match in which the first group takes part."""
    return pattern.sub(
        lambda match: re.sub(r"[^\n]", " ", match[0]) if match[1] else match[0], text
    )
