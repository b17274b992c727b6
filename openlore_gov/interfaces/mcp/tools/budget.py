"""Cutting any answer down to a `tokenBudget`."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from openlore_gov.interfaces.mcp.tools.answers import encode
from openlore_gov.interfaces.mcp.tools.tool import Json

_LONG_TEXT = 400  # Characters. A shorter text is never cut.


class _Cuttable(NamedTuple):
    """A list or a text inside an answer: `container[key]`."""

    container: Any
    key: str | int
    name: str  # The nearest key of an object, which names it to the reader.

    def size(self) -> int:
        return len(encode({"": self.container[self.key]}))


def within(answer: Json | str, limit: int, advice: str) -> str:
    """The answer's text in at most `limit` bytes. What is cut is named, and JSON stays JSON."""
    text = encode(answer)
    if len(text.encode()) <= limit:
        return text
    if isinstance(answer, str):
        note = f"\n[truncated: the rest is over the limit of {limit:,} bytes. {advice}]"
        return text.encode()[: max(0, limit - len(note))].decode(errors="ignore") + note
    copy = json.loads(text)
    original_lengths: dict[str, int] = {}
    while (size := len(text.encode())) > limit:
        # Lists keep their first item for as long as anything else can be cut.
        parts = list(_cuttable(copy, "", 1)) or list(_cuttable(copy, "", 0))
        if not parts:
            break
        largest = max(parts, key=_Cuttable.size)
        value = largest.container[largest.key]
        original_lengths.setdefault(largest.name, len(value))
        share_kept = min(max(1 - (size - limit) / largest.size(), 0.5), 0.99)
        largest.container[largest.key] = value[: min(int(len(value) * share_kept), len(value) - 1)]
        cut = ", ".join(f"{name} (of {length:,})" for name, length in original_lengths.items())
        copy["truncated"] = f"Cut to fit: {cut}. {advice}"
        text = encode(copy)
    return text


def _cuttable(container: Any, name: str, items_kept: int) -> Iterator[_Cuttable]:
    """The long texts, and the lists that have more than `items_kept` items."""
    entries = container.items() if isinstance(container, dict) else enumerate(container)
    for key, value in entries:
        value_name = key if isinstance(key, str) else name
        is_long_list = isinstance(value, list) and len(value) > items_kept
        is_long_text = isinstance(value, str) and len(value) > _LONG_TEXT
        if is_long_list or is_long_text:
            if value_name != "truncated":
                yield _Cuttable(container, key, value_name)
        elif isinstance(value, list | dict):
            yield from _cuttable(value, value_name, items_kept)
