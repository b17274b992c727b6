"""Recognising and removing what the npm tool openlore wrote into the hosts' files."""

import re
from collections.abc import Callable

from msgspec import Struct

from openlore_gov.interfaces.setup.wiring.jsonc import Document

STAMP = "_openlore"
ORIENT = re.compile(r"\bnpx (?:--yes |-y )?openlore(?:@\S+)? orient\b")
HOOK = re.compile(rf"{ORIENT.pattern}|\bopenlore (?:panic-check|gryph-watch)\b")


class Leftover(Struct, frozen=True):
    """A file in which we keep nothing. The npm tool's text is only ever taken out of it."""

    path: str
    clear: Callable[[str], str]

    def add(self, text: str) -> str:
        return self.clear(text)

    def remove(self, text: str) -> str:
        return self.clear(text)


def drop_stamp(document: Document) -> None:
    if document.get((STAMP,)) is not None:
        document.remove((STAMP,))


def without_rule(text: str) -> str:
    return "" if "\nopenlore-fingerprint:" in text else text


def without_slash_command(text: str) -> str:
    if STAMP not in text:
        return text
    document = Document(text)
    for index, command in reversed(list(enumerate(document.get(("slashCommands",), list) or []))):
        if ORIENT.search(str(command)):
            document.remove(("slashCommands", index))
    drop_stamp(document)
    return "" if document.holds_nothing else document.text
