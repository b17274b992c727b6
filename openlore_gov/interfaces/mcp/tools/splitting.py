"""Splitting a text or JSON into a start of a given size and the rest, with nothing lost."""

from typing import Any

from openlore_gov.interfaces.mcp.tools.answers import encode
from openlore_gov.interfaces.mcp.tools.tool import Json

_LEAST_SHARE = 1_500  # Each value of an object gets this many bytes, while the page has them.
_LEAST_PIECE = 500  # With less room than this, a value is not split but waits for the next page.
_LONGEST_WHOLE_ITEM = 4_000  # A shorter item of a list is never split.
_NOTHING: Any = object()  # None is a value in JSON.


def _split(value: Any, room: int) -> tuple[Any, Any]:
    """The part that fits into `room` bytes, and the rest. Either may be `_NOTHING`."""
    if size_of(value) <= room:
        return value, _NOTHING
    if room < _LEAST_PIECE:
        return _NOTHING, value
    if isinstance(value, str):
        return split_text(value, room)
    if isinstance(value, list):
        return _split_list(value, room)
    return split_object(value, room)


def split_text(text: str, room: int) -> tuple[str, str]:
    """At the end of a line, where there is one."""
    if size_of(text) <= room:
        return text, ""
    start = text[:room]
    while (size := size_of(start)) > room:
        start = start[: len(start) * room // size]
    start = start[: start.rfind("\n") + 1] or start
    return start, text[len(start) :]


def _split_list(items: list[Any], room: int) -> tuple[Any, list[Any]]:
    """Between items. Only a first item that is too long by itself is split."""
    used, count = len("[]"), 0
    for item in items:
        used += size_of(item) + len(",")
        if used > room:
            break
        count += 1
    if count:
        return items[:count], items[count:]
    if size_of(items[0]) <= _LONGEST_WHOLE_ITEM:
        return _NOTHING, items
    start, rest = _split(items[0], room - len("[]"))
    if start is _NOTHING:
        return _NOTHING, items
    if rest is _NOTHING:
        return items[:1], items[1:]
    if isinstance(rest, dict):
        rest = {"continued": True} | rest
    return [start], [rest, *items[1:]]


def split_object(whole: Json, room: int) -> tuple[Json, Json]:
    """Short values stay whole, and the long ones share the room that is left."""
    starts, rests = {}, {}
    room -= len("{}")
    for position, key in enumerate(sorted(whole, key=lambda key: size_of(whole[key]))):
        share = min(room, max(room // (len(whole) - position), _LEAST_SHARE))
        key_size = size_of(key) + len(":,")
        starts[key], rests[key] = _split(whole[key], share - key_size)
        if starts[key] is not _NOTHING:
            room -= key_size + size_of(starts[key])
    return (
        {key: starts[key] for key in whole if starts[key] is not _NOTHING},
        {key: rests[key] for key in whole if rests[key] is not _NOTHING},
    )


def size_of(value: Any) -> int:
    """Its bytes as JSON."""
    return len(encode({"": value}).encode()) - len('{"":}')
