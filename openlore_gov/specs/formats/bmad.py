"""Reading BMAD's PRDs, epics, stories and specs."""

import posixpath
import re
from collections.abc import Iterator

from openlore_gov.specs.formats import items, prose
from openlore_gov.specs.formats.blocks import Block
from openlore_gov.specs.formats.items import Lines
from openlore_gov.specs.markdown import Markdown, Section
from openlore_gov.specs.outline import Outline

_STORY_FILE = re.compile(r"(?:story[-_])?\d+[a-z]?[-.]\d+|(?:tech-)?spec-|story[-_]")
_EPICS_FILE = re.compile(r"(?:^|/)epics?(?:[-_.][^/]*|/[^/]+)$")
_SHARD = re.compile(r"(?:^|/)(?:prd|epics)/[^/]+$")
_REPORT = re.compile(
    r"^(?:prd-)?validation-report|^epic-[\d-]+-(?:retro|context)|^prd.*-validation"
)
_STORY = re.compile(
    r"\W*story\s+(\d+[a-z]?(?:\.\d+[a-z]?)+)\b[*\s:\uff1a\u2013—.-]*(.*)", re.IGNORECASE
)
_CRITERIA = re.compile(r"[\W\d]*acceptance criteria\b[^:]*:?\W*", re.IGNORECASE)
_CRITERION_ID = r"AC[- ]?#?\d+(?:\.\d+)*[a-z]?"
_GIVEN = re.compile(r"[*_]*given\b", re.IGNORECASE)


def read(text: str, path: str) -> Outline:
    document = items.parse(text)
    path = path.lower()
    name = posixpath.basename(path)
    if _REPORT.search(name):
        found, is_spec = [], False
    elif _STORY_FILE.match(name) or name == "spec.md":
        found = _capabilities(document) or _criteria(document)
        is_spec = "spec" in name.split("-")[:2] or name == "spec.md" or _is_story(document)
    elif _EPICS_FILE.search(path):  # Its list of FRs is a copy of the PRD's.
        found = list(_stories(document))
        is_spec = name == "epics.md"
    else:
        defined = items.definitions(document, items.REQUIREMENT_ID)
        if _SHARD.search(path) and "requirements" not in name:
            defined = [item for item in defined if item.is_in_requirements]
        found = [*prose.from_items(defined), *_stories(document)]
        if not found and _is_story(document):
            found = _criteria(document)
        is_spec = name.endswith(("prd.md", "functional-requirements.md"))
    # Other projects have a `docs/prd.md` too.
    return prose.outline(document, found, is_spec=bool(found) or (is_spec and "bmad" in path))


def _is_story(document: Markdown) -> bool:
    return bool(document.section(r"(?:user )?story|acceptance criteria.*|tasks\s*/\s*subtasks"))


def _capabilities(document: Markdown) -> list[Block]:
    return prose.from_items(items.definitions(document, r"CAP-\d+[a-z]?"))


def _stories(document: Markdown) -> Iterator[Block]:
    """Each story of an epic is one requirement."""
    for section in document.sections:
        story = _STORY.fullmatch(section.title)
        body = items.lines(document, section.start + 1, section.end)
        if story and section.level > 1 and not items.is_placeholder(body):
            yield prose.block(f"Story {story[1]}", [(section.start, ""), *body], story[2])


def _criteria(document: Markdown) -> list[Block]:
    """Those with ids such as `AC1`. If none has one, they are named by their numbers or order."""
    sections = list(_criteria_sections(document))
    named = [item for each in sections for item in items.find(document, _CRITERION_ID, each)]
    if named:
        found = [("AC" + item.name[2:].lstrip("- #"), item.body) for item in named]
    else:
        found = list(_numbered(document, sections))
    return [prose.block(name, body) for name, body in found if not items.is_placeholder(body)]


def _criteria_sections(document: Markdown) -> Iterator[Section]:
    """What follows a heading or a bold line that says `Acceptance Criteria`."""
    headings = [each for each in document.sections if _CRITERIA.fullmatch(each.title)]
    if headings:  # A review further down may repeat them.
        yield headings[0]
        return
    for index, line in document.unfenced():
        if _CRITERIA.fullmatch(line):
            later = (each.start for each in document.sections if each.start > index)
            end = next(later, len(document.lines))
            yield Section(6, line, index, end, end)


def _numbered(document: Markdown, sections: list[Section]) -> Iterator[tuple[str, Lines]]:
    count = 0
    for section in sections:
        lines = [x for x in document.unfenced(section.start + 1, section.end) if x[1].strip()]
        starts = _starts(lines)
        headings = [each.start for each in document.within(section)]
        numbers = [number for _, number, _ in starts]
        are_distinct = all(numbers) and len(set(numbers)) == len(numbers) and len(sections) == 1
        for position, (index, number, text) in enumerate(starts):
            count += 1
            end = starts[position + 1][0] if position + 1 < len(starts) else section.end
            if index not in headings:
                end = min([end, *(heading for heading in headings if heading > index)])
            body = [(index, text), *items.lines(document, index + 1, end)]
            yield f"AC{number if are_distinct else count}", body


def _starts(lines: Lines) -> list[tuple[int, str, str]]:
    """The index, any number and the text of the first line of each criterion."""
    margin = min((items.indent(line) for _, line in lines), default=0)
    numbered, given, bullets = [], [], []
    for index, line in lines:
        if items.indent(line) > margin + 1:
            continue
        bullet = items.BULLET.match(line)
        text = line[bullet.end() if bullet else 0 :].strip()
        if number := re.match(r"\s*(?:#+\s+)?(\*\*)?(\d+[a-z]?)[.)](?:\*\*)?\s+", line):
            numbered.append((index, number[2], line[number.end() :]))
        elif _GIVEN.match(text):
            given.append((index, "", text))
        if bullet and not re.match(r"\W*(?:when|then|and)\*\*", text, re.IGNORECASE):
            bullets.append((index, "", text))
    return numbered or (
        bullets if len(bullets) >= len(given) and set(given) <= set(bullets) else given
    )
