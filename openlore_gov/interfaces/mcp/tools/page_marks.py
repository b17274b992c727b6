"""Which of the things that an answer shows are on one page of it, for the lease."""

from collections.abc import Iterable

from openlore_gov.analysis.work_tree import ShownItem
from openlore_gov.interfaces.mcp.tools.answers import encode

Marks = dict[ShownItem, str]  # The text by which each item is known. Empty if there is none.


def marks_in(answer: str, items: Iterable[ShownItem], given: Marks) -> Marks:
    """The most telling text that the whole answer has for each item."""
    marks = {}
    for item in items:
        name = item.name.rpartition(".")[2] if item.kind == "symbol" else item.name
        texts = [_escaped(given.get(item, "")), f'"{_escaped(name)}"', _escaped(name)]
        marks[item] = next((text for text in texts if text.strip('"') and text in answer), "")
    return marks


def on_page(marks: Marks, page: str, *, is_last: bool) -> list[ShownItem]:
    """An item with no mark has surely been shown only once the last page has."""
    return [item for item, mark in marks.items() if (mark in page if mark else is_last)]


def _escaped(text: str) -> str:
    """As it stands inside a JSON string."""
    return encode({"": text}).removeprefix('{"":"').removesuffix('"}')
