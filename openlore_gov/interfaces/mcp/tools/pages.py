"""The limit on the size of an answer, and the pages in which a longer one is given."""

import json
import math
import secrets
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from openlore_gov.interfaces.mcp.tools.answers import clipped, encode
from openlore_gov.interfaces.mcp.tools.splitting import size_of, split_object, split_text
from openlore_gov.interfaces.mcp.tools.summaries import Contents, Tally
from openlore_gov.interfaces.mcp.tools.tool import ArgumentError, Json

MAX_REPLY = 25_000  # Characters of a page and the lease's note, which gets what the page leaves.
MAX_BYTES = 24_000  # Of a page. A character of several bytes also takes more tokens.

_LONGEST_NOTICE = 200  # Characters of the list of what an answer holds, at up to four bytes each.
ROOM = MAX_BYTES - 2_400  # For a page's content. This leaves plenty for its notice and cursor.
# The first page is short if there are filters or a table of contents, as asking for a part often
# beats reading on.
_ROOM_BEFORE_NARROWING = 8_000
_ROOM_AFTER_CONTENTS = 3_000
_CURSORS_KEPT = 16
_PREFIX = "page-"


class Page(Struct, frozen=True):
    text: str
    body: str  # The part of the answer that it has, without the notice and a table of contents.
    cursor: str = ""  # For the next page, if there is one.


def is_cursor(given: str) -> bool:
    """Some tools have pages of their own, whose cursors look different."""
    return given.startswith(_PREFIX)


def is_long(answer: Json | str) -> bool:
    return len(encode(answer).encode()) > MAX_BYTES


def whole_body(answer: Json | str) -> str:
    """The text that the bodies of an answer's pages are parts of."""
    if isinstance(answer, str):
        return encode(answer)
    tables = _tables(answer)
    return encode({key: value for key, value in answer.items() if key not in tables})


class Pages:
    """Keeps the rest of recent answers, so that no tool writes or asks a model a second time."""

    def __init__(self) -> None:
        self._rests: dict[str, Json | str] = {}

    def __contains__(self, cursor: str) -> bool:
        return cursor in self._rests

    def first(self, answer: Json | str, filters: Sequence[str] = ()) -> Page:
        """The whole answer if it fits. Otherwise a summary and its start, with a cursor."""
        text = encode(answer)
        if (size := len(text.encode())) <= MAX_BYTES:
            return Page(text, text)
        room = _ROOM_BEFORE_NARROWING if filters or _tables(answer) else ROOM
        notice = f"This is the start of {size:,} bytes"
        if isinstance(answer, dict) and (totals := ", ".join(_totals(answer))):
            notice += f" ({clipped(totals, _LONGEST_NOTICE)})"
        notice += f", with about {math.ceil((size - room) / ROOM)} more pages."
        if filters:
            notice += f" To get less, narrow it with {' or '.join(filters)}."
        return self._page(answer, room, notice)

    def at(self, cursor: str) -> Page:
        if cursor not in self._rests:
            raise ArgumentError("that cursor is unknown or has lapsed. Start without one")
        rest = self._rests[cursor]
        if not is_long(rest):
            return Page(encode(rest), whole_body(rest))
        return self._page(rest, ROOM, "There is more.")

    def _page(self, answer: Json | str, room: int, notice: str) -> Page:
        cursor = _PREFIX + secrets.token_hex(4)
        if isinstance(answer, str):
            start, self._rests[cursor] = split_text(encode(answer), room)
            advice = f'For the rest, repeat the call with cursor "{cursor}"'
            page = Page(f"{start}\n[truncated: {notice} {advice}]", start, cursor)
        else:
            contents, body, self._rests[cursor] = _split_answer(answer, room)
            notice += " For the next page, repeat the call with nextCursor as cursor."
            head = {"truncated": notice, "nextCursor": cursor}
            page = Page(encode(head | _summary_first(contents | body)), encode(body), cursor)
        if len(self._rests) > _CURSORS_KEPT:
            del self._rests[next(iter(self._rests))]
        return page


def _split_answer(answer: Json, room: int) -> tuple[Json, Json, Json]:
    """A page's tables of contents, the other values that it has, and the rest of the answer."""
    others = json.loads(encode(answer))
    # A tool's own cursor and note are about what lies beyond its answer, so they go last.
    final = {key: others.pop(key) for key in ("nextCursor", "truncated") if key in others}
    tables = {key: others.pop(key) for key in _tables(answer)}
    contents, more_contents = split_object(tables, ROOM - _ROOM_AFTER_CONTENTS)
    if contents:
        room = max(room - size_of(contents), _ROOM_AFTER_CONTENTS)
    body, rest = split_object(others, room)
    more_contents = {key: type(answer[key])(items) for key, items in more_contents.items()}
    return contents, body, more_contents | rest | final


def _tables(answer: Json | str) -> list[str]:
    """The keys of an answer's tables of contents."""
    if isinstance(answer, str):
        return []
    return [key for key, value in answer.items() if isinstance(value, Contents | Tally)]


def _summary_first(page: Json) -> Json:
    """Names and totals go before the long values, which keep their order."""
    return dict(sorted(page.items(), key=lambda entry: _is_detail(*entry)))


def _is_detail(key: str, value: Any) -> bool:
    return key != "summary" and (isinstance(value, list) or size_of(value) > 500)


def _totals(answer: Json, prefix: str = "") -> Iterator[str]:
    """The length of each of an answer's lists, and of those one level down."""
    for key, value in answer.items():
        if isinstance(value, list | tuple) and len(value) > 1:
            yield f"{prefix}{key}: {len(value):,}"
        elif isinstance(value, dict) and not prefix:
            yield from _totals(value, f"{key}.")
