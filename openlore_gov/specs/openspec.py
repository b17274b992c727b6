"""Parsing OpenSpec's specs, and the deltas of its changes."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from openlore_gov.foundation.cache import digest
from openlore_gov.specs import markers
from openlore_gov.specs.markdown import Markdown, Section
from openlore_gov.specs.records import Delta, Requirement, Spec

_PREFIX = re.compile(r"requirement\s*:\s*", re.IGNORECASE)
_DELTA_SECTION = re.compile(r"(added|modified|removed|renamed)\s+requirements", re.IGNORECASE)
_LISTED_HEADING = re.compile(
    r"\s*(?:[-*+]\s*)?(?:(from|to)\s*:\s*)?(`?)#+\s*requirement\s*:(.*)", re.IGNORECASE
)
_CLOSING_MARKS = re.compile(r"(?<![ \t])[ \t]+#+$")
_METADATA = re.compile(r"\s*(?:\*\*[^*]+\*\*:|<!--)")


def parse_spec(text: str) -> Spec:
    document = Markdown(text)
    blocks = requirement_blocks(document)
    names = {
        index: requirement_name(block)
        for block in blocks
        for index in range(block.start, block.end)
    }
    references, marker_lines = markers.read(document, names)
    purpose = document.section("purpose")
    return Spec(
        purpose=document.paragraph(purpose, marker_lines)[1] if purpose else "",
        words=document.words(0, len(document.lines), marker_lines),
        requirements=_requirements(document, blocks, marker_lines),
        markers=tuple(references),
        decisions=markers.decision_ids(document),
    )


def parse_delta(text: str) -> Delta:
    document = Markdown(text)
    removed: list[str] = []
    renamed: dict[str, str] = {}
    for kind, section in _delta_sections(document):
        if kind not in ("removed", "renamed"):
            continue
        before = ""
        for _, line in document.unfenced(section.start, section.end):
            if listed := _LISTED_HEADING.match(line):
                name = listed[3].strip().removesuffix(listed[2]).strip()
                name = _CLOSING_MARKS.sub("", name)
                if kind == "removed":
                    removed.append(name)
                elif (listed[1] or "").lower() == "to":
                    renamed[before] = name
                before = name
    return Delta(_requirements(document, written_blocks(document), set()), tuple(removed), renamed)


def written_blocks(delta: Markdown) -> list[Section]:
    """The requirements that a delta adds or modifies."""
    blocks: list[Section] = []
    for kind, section in _delta_sections(delta):
        if kind in ("added", "modified"):
            blocks += (inner for inner in delta.within(section) if _PREFIX.match(inner.title))
    return blocks


def _delta_sections(delta: Markdown) -> Iterator[tuple[str, Section]]:
    """Each with its kind, such as `added`."""
    for section in delta.sections:
        if not (kind := _DELTA_SECTION.fullmatch(section.title)):
            continue
        if section.level == 2:  # A first-level heading does not end it.
            later = (
                other.start
                for other in delta.sections
                if other.level == 2 and other.start > section.start
            )
            section = replace(section, end=next(later, len(delta.lines)))
        yield kind[1].lower(), section


def requirement_blocks(document: Markdown) -> list[Section]:
    """The sections that are requirements.

    Those have a `Requirement:` heading or, as OpenSpec's validator allows, any third-level heading
    under `## Requirements`.
    """
    blocks, in_requirements = [], False
    for section in document.sections:
        if section.level <= 2:
            in_requirements = section.title.lower() == "requirements"
        if _PREFIX.match(section.title) or (in_requirements and section.level == 3):
            blocks.append(section)
    return blocks


def _requirements(
    document: Markdown, blocks: list[Section], marker_lines: set[int]
) -> dict[str, Requirement]:
    requirements: dict[str, Requirement] = {}
    for block in blocks:
        body = document.unfenced(block.start, block.body_end)
        metadata = {index for index, line in body if _METADATA.match(line)}
        line, statement = document.paragraph(block, marker_lines | metadata)
        if not statement:
            line, statement = document.paragraph(block, marker_lines)
        name = requirement_name(block)
        words = document.words(block.start + 1, block.end, marker_lines)
        if twin := requirements.get(name):
            requirements[name] = replace(twin, words=digest(f"{twin.words}{words}".encode()))
        else:
            requirements[name] = Requirement(name, line, statement, words)
    return requirements


def requirement_name(block: Section) -> str:
    prefix = _PREFIX.match(block.title)
    return block.title[prefix.end() :] if prefix else block.title
