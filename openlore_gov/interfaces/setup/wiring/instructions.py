"""Our block in the Markdown that an agent reads at the start."""

import itertools
import os
import re
from typing import TYPE_CHECKING

from msgspec import Struct

from openlore_gov.foundation import documents
from openlore_gov.foundation.errors import FileError
from openlore_gov.interfaces.setup.hook_scripts import script
from openlore_gov.interfaces.setup.wiring.parts import PROGRAM, Site, appended, newline_of, without

if TYPE_CHECKING:
    from markdown_it.token import Token

SHARED = "AGENTS.md"

_BEGIN, _END = "<!-- BEGIN OPENLORE", "<!-- END OPENLORE -->"
_IMPORT = re.compile(r"(?<!\S)@(?:\./)?AGENTS\.md\b")


class Guidance(Struct, frozen=True):
    path: str
    site: Site

    def add(self, text: str) -> str:
        body = script("guidance.md")
        claude_md = os.fsdecode(documents.read_if_there(self.site.path("CLAUDE.md")))
        # OpenCode reads CLAUDE.md only while there is no AGENTS.md.
        if self.path == SHARED and not without_block(text).strip() and _has_own_words(claude_md):
            body += "\nThe project's own instructions are in CLAUDE.md. Read them too.\n"
        return _with_block(text, body)

    def remove(self, text: str) -> str:
        return without_block(text)


class Import(Struct, frozen=True):
    """An import of AGENTS.md, for a host that reads its instructions from another file."""

    path: str

    def add(self, text: str) -> str:
        users_text = without_block(text)
        inline = [child for token in _tokens(users_text) for child in token.children or ()]
        is_there = any(_IMPORT.search(token.content) for token in inline if token.type == "text")
        return users_text if is_there else _with_block(text, f"@./{SHARED}\n")

    def remove(self, text: str) -> str:
        return without_block(text)


def without_block(text: str) -> str:
    for start, end in reversed(_blocks(text)):
        text = without(text, start, end)
    return text


def _has_own_words(text: str) -> bool:
    return bool(re.sub(f"(?s){_BEGIN}.*?{_END}|{_IMPORT.pattern}", "", text).strip())


def _with_block(text: str, body: str) -> str:
    block = f"{_BEGIN} (`{PROGRAM} connect` replaces this block) -->\n{body}{_END}\n"
    blocks = _blocks(text)
    if not blocks:
        longer = appended(text, block)
        if not _blocks(longer):
            line = next(token.map[0] for token in reversed(_tokens(text)) if token.map)
            raise FileError("", line + 1, "this code block or comment never ends. Close it")
        return longer
    start, end = blocks[0]
    if text[start:end].split() != block.split():  # A formatter may have wrapped it.
        block = block.replace("\n", newline_of(text))
    else:
        block = text[start:end]
    return text[:start] + block + without_block(text[end:])


def _blocks(text: str) -> list[tuple[int, int]]:
    """The start and end of each of our blocks. Markers inside a code example do not count."""
    if _BEGIN not in text:
        return []
    lines = re.findall(r"[^\r\n]*(?:\r\n?|\n|$)", text)
    starts = [0, *itertools.accumulate(map(len, lines))]
    blocks, opened = [], None
    for token in _tokens(text):
        if token.type != "html_block" or not token.map:
            continue
        if token.content.lstrip().startswith(_BEGIN):
            if opened is not None:
                break
            opened = token.map[0]
        elif token.content.lstrip().startswith(_END) and opened is not None:
            blocks.append((starts[opened], starts[token.map[1]]))
            opened = None
    if opened is not None:
        raise FileError("", opened + 1, f"this block has no end. Add the line {_END}")
    return blocks


def _tokens(text: str) -> list["Token"]:
    from markdown_it import MarkdownIt

    return MarkdownIt().parse(text)
