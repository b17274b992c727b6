"""Giving a long answer in pages, each small enough for a host to pass on to its model."""

import json
import secrets
from typing import Any

from openlore_gov.interfaces.mcp.tools.answers import encode
from openlore_gov.interfaces.mcp.tools.tool import ArgumentError, Json

# Claude Code passes on at most 25,000 tokens or 50,000 characters. The densest real answers take
# about 2.1 bytes a token (see docs/mcp.md), and the lease's note needs room too.
MAX_BYTES = 45_000

_ROOM_FOR_NOTES = 1_500
_LEAST_SHARE = 4_000  # Each value of an object gets this many bytes, while the page has them.
_LEAST_PIECE = 2_000  # With less room than this, a value is not split but waits for the next page.
_CURSORS_KEPT = 16
_PREFIX = "page-"
_NOTHING: Any = object()  # None is a value in JSON.


def is_cursor(given: str) -> bool:
    """Some tools have pages of their own, whose cursors look different."""
    return given.startswith(_PREFIX)


class Pages:
    """Keeps the rest of recent answers, so that no tool writes or asks a model a second time."""

    def __init__(self) -> None:
        self._rests: dict[str, Json | str] = {}

    def first(self, answer: Json | str) -> str:
        """The whole answer if it fits. Otherwise its start, with a cursor for the rest."""
        text = encode(answer)
        if len(text.encode()) <= MAX_BYTES:
            return text
        cursor = _PREFIX + secrets.token_hex(4)
        if isinstance(answer, str):
            page, self._rests[cursor] = _text_page(answer, cursor)
        else:
            page, self._rests[cursor] = _json_page(json.loads(text), cursor)
        if len(self._rests) > _CURSORS_KEPT:
            del self._rests[next(iter(self._rests))]
        return page

    def at(self, cursor: str) -> str:
        if cursor not in self._rests:
            raise ArgumentError("that cursor is unknown or has lapsed. Start without one")
        return self.first(self._rests[cursor])


def _text_page(answer: str, cursor: str) -> tuple[str, str]:
    start, rest = _split_text(answer, MAX_BYTES - _ROOM_FOR_NOTES)
    note = f'[truncated: for the rest, repeat the call with cursor "{cursor}"]'
    return f"{encode(start)}\n{note}", rest


def _json_page(answer: Json, cursor: str) -> tuple[str, Json]:
    # A tool's own cursor and note are about what lies beyond its answer, so they go last.
    final = {key: answer.pop(key) for key in ("nextCursor", "truncated") if key in answer}
    start, rest = _split_object(answer, MAX_BYTES - _ROOM_FOR_NOTES)
    note = (
        f"The next page has more of: {', '.join(rest | final)}. "
        "Repeat the call with nextCursor as cursor, or ask for less."
    )
    return encode(start | {"truncated": note, "nextCursor": cursor}), rest | final


def _split(value: Any, room: int) -> tuple[Any, Any]:
    """The part that fits into `room` bytes, and the rest. Either may be `_NOTHING`."""
    if _size(value) <= room:
        return value, _NOTHING
    if room < _LEAST_PIECE:
        return _NOTHING, value
    if isinstance(value, str):
        return _split_text(value, room)
    if isinstance(value, list):
        return _split_list(value, room)
    return _split_object(value, room)


def _split_text(text: str, room: int) -> tuple[str, str]:
    """At the end of a line, where there is one."""
    start = text[:room]
    while (size := _size(start)) > room:
        start = start[: len(start) * room // size]
    start = start[: start.rfind("\n") + 1] or start
    return start, text[len(start) :]


def _split_list(items: list[Any], room: int) -> tuple[list[Any], list[Any]]:
    """Between items. Only a first item that is too long by itself is split."""
    used, count = len("[]"), 0
    for item in items:
        used += _size(item) + len(",")
        if used > room:
            break
        count += 1
    if count:
        return items[:count], items[count:]
    start, rest = _split(items[0], room - len("[]"))
    if start is _NOTHING:
        return [], items
    if rest is _NOTHING:
        return items[:1], items[1:]
    if isinstance(rest, dict):
        rest = {"continued": True} | rest
    return [start], [rest, *items[1:]]


def _split_object(whole: Json, room: int) -> tuple[Json, Json]:
    """Short values stay whole, and the long ones share the room that is left."""
    starts, rests = {}, {}
    room -= len("{}")
    for position, key in enumerate(sorted(whole, key=lambda key: _size(whole[key]))):
        share = min(room, max(room // (len(whole) - position), _LEAST_SHARE))
        key_size = _size(key) + len(":,")
        starts[key], rests[key] = _split(whole[key], share - key_size)
        if starts[key] is not _NOTHING:
            room -= key_size + _size(starts[key])
    return (
        {key: starts[key] for key in whole if starts[key] is not _NOTHING},
        {key: rests[key] for key in whole if rests[key] is not _NOTHING},
    )


def _size(value: Any) -> int:
    """Its bytes as JSON."""
    return len(encode({"": value}).encode()) - len('{"":}')
