"""Splitting a Markdown document into parts by heading."""

from collections.abc import Collection, Iterator

from openlore_gov.specs.markdown import Markdown, Section, without_comments
from openlore_gov.specs.outline import Part


def as_parts(document: Markdown, blocks: Collection[Section] = ()) -> Iterator[Part]:
    """Each ends at the next heading. The blocks, and all below them, are left out."""
    section = ""
    end = 0  # Of the last block.
    for heading in document.sections:
        if heading.level == 2:
            section = heading.title.lower()
        if heading in blocks:
            end = heading.end
        elif heading.start >= end and (text := body(document, heading.start, heading.body_end)):
            yield Part(section, heading.title, heading.start + 1, text)


def body(document: Markdown, heading: int, end: int) -> str:
    return without_comments("\n".join(document.lines[heading + 1 : end])).strip()
