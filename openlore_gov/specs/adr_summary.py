"""Summarising what an ADR decided in one line."""

import re
from collections.abc import Iterator

from openlore_gov.specs.markdown import Markdown, Section

_ITEM = re.compile(r"\s*(?:[*+-]|\d+[.)])\s+")
_NOT_PROSE = re.compile(r"\s*(?:#|\||!\[|[-=_* ]*$|(\*\*|__)[^*_]*:(?:\1)\s*$)")
_LEADS_ON = re.compile(r"(?::|\bbecause)[*_]*$")
_LINK = re.compile(r"`[^`]*`|\[([^\[\]]+)\]\([^()\s]*\)")
_ENOUGH = 200  # Characters, after which a list's further items are left out.


def of(document: Markdown, section: Section) -> tuple[int, str]:
    """The line and text of a section's first paragraph, with the list that it leads into."""
    blocks = [*_blocks(document, section)]
    if not blocks:
        return section.start + 1, ""
    line, is_item, text = blocks[0]
    if is_item or _LEADS_ON.search(text):
        for _, is_next_item, following in blocks[1:]:
            if not is_next_item:
                break
            if len(text) >= _ENOUGH:
                text += " ..."
                break
            has_punctuation = re.search(r"([.:;,]|because)\W*$", text)
            text += f" {following}" if has_punctuation else f"; {following}"
    return line, _LINK.sub(lambda match: match[1] or match[0], text)


def _blocks(document: Markdown, section: Section) -> Iterator[tuple[int, bool, str]]:
    """Paragraphs and list items, each with its line and whether it is an item."""
    blocks: list[tuple[int, bool, list[str]]] = []
    headings = {heading.start for heading in document.sections}
    last = -1
    for index, line in document.unfenced(section.start + 1, section.end):
        if index in headings and blocks:
            break
        if index in headings or _NOT_PROSE.match(line):
            continue
        item = _ITEM.match(line)
        if item or index != last + 1:
            blocks.append((index + 1, bool(item), []))
        blocks[-1][2].append(line[item.end() if item else 0 :].strip())
        last = index
    return ((line, is_item, " ".join(lines)) for line, is_item, lines in blocks)
