"""The acceptance criteria of a BMAD story or spec."""

import re
from collections.abc import Iterator

from openlore_gov.specs.formats import items, prose
from openlore_gov.specs.formats.items import Lines
from openlore_gov.specs.formats.prose import Found
from openlore_gov.specs.markdown import Markdown, Section

# BMAD writes in the team's language, and sometimes translates its headings too.
_TITLE = re.compile(
    r"[\W\d]*(?:acceptance criteri(?:a|on)|critères d.acceptation|criterios de aceptación"
    r"|critérios de aceit\w+|akzeptanzkriterien|критерии при[её]мки|[验驗]收(?:标准|標準|条件|條件)"
    r"|受け?入れ?(?:基準|条件))\b(?:\s*\([^()]*\))?",
    re.IGNORECASE,
)
_ID = r"(?i:AC)[- ]?#?\d+(?:[.-]\d+)*[a-z]?"
_NUMBER = re.compile(r"\s*(?:#+\s+)?(?:\*\*)?(\d+[a-z]?)[.)](?:\*\*)?\s+")
_GIVEN = re.compile(r"[*_]*given\b", re.IGNORECASE)
_LATER_STEP = re.compile(r"[*_]*(?:when|then|and|but)\b", re.IGNORECASE)

_Start = tuple[int, str, str]  # The index, any number and the text of a criterion's first line.


def read(document: Markdown) -> list[Found]:
    """They are named `AC1` and so on: by their own ids, or else their numbers or their order."""
    if not (section := find_section(document)):
        return []
    named = items.definitions(document, _ID, section)
    starts = _starts(document, section)
    first_numbered = next((index for index, number, _ in starts if number), section.end)
    if named and named[0].body[0][0] <= first_numbered:
        return [
            prose.requirement(
                "AC" + item.name[2:].lstrip("- #"), item.body, has_title=item.kind == "heading"
            )
            for item in named
        ]
    listed = _listed(document, section, starts)
    return [
        prose.requirement(name, body) for name, body in listed if not items.is_placeholder(body)
    ]


def find_section(document: Markdown) -> Section | None:
    """What follows the first such heading or bold line. A review further down may repeat it."""
    for section in document.sections:
        if _TITLE.match(section.title):
            return section
    for index, line in document.unfenced():
        title = _TITLE.match(line)
        if title and re.fullmatch(r"(?:[\w ]*[*_]*[:：])?[*_\s]*", line[title.end() :]):
            later = (each.start for each in document.sections if each.start > index)
            end = next(later, len(document.lines))
            return Section(6, line, index, end, end)
    return None


def _listed(
    document: Markdown, section: Section, starts: list[_Start]
) -> Iterator[tuple[str, Lines]]:
    headings = [each.start for each in document.within(section)]
    numbers = {number for _, number, _ in starts if number}
    ends = [*(index for index, _, _ in starts[1:]), section.end]
    for count, ((index, number, text), end) in enumerate(zip(starts, ends, strict=False), 1):
        if index not in headings:
            end = min([end, *(heading for heading in headings if heading > index)])
        body = [(index, text), *items.lines(document, index + 1, end)]
        while len(body) > 1 and re.fullmatch(r"\s*|\*\*[^*]+\*\*:?\s*", body[-1][1]):
            body.pop()  # A bold line there is the title of the next group.
        yield f"AC{number if len(numbers) == len(starts) else count}", body


def _starts(document: Markdown, section: Section) -> list[_Start]:
    """The numbered items. If there are none, the bullets or the paragraphs that say Given."""
    lines = [each for each in document.unfenced(section.start + 1, section.end) if each[1].strip()]
    margin = min((items.indent(line) for _, line in lines), default=0)
    numbered: list[_Start] = []
    others: list[_Start] = []
    is_in_scenario = is_in_paragraph = False
    for index, line in lines:
        if items.indent(line) > margin + 1:
            continue
        bullet = items.BULLET.match(line)
        text = line[bullet.end() if bullet else 0 :].strip()
        if number := _NUMBER.match(line):
            numbered.append((index, number[1], line[number.end() :]))
        elif _GIVEN.match(text):
            others.append((index, "", text))
            is_in_scenario, is_in_paragraph = True, not bullet
        elif bullet and not is_in_paragraph and not (is_in_scenario and _LATER_STEP.match(text)):
            others.append((index, "", text))
            is_in_scenario = False
    return numbered or others
