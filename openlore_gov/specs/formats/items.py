"""Finding `ID: text` items in Markdown: in bullets, bold lines, headings and table rows."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct

from openlore_gov.specs.markdown import Markdown, Section, without_comments

Lines = list[tuple[int, str]]  # Each with its index.

# `FR1`, `NFR-001`, `FR-001a`, `FR-A1`, `FR-WB-2` and `FR-1.2`.
REQUIREMENT_ID = r"(?i:N?FR)(?:[-_][A-Z][A-Z0-9]*){0,2}?[-_]?\d+(?:[.-]\d+)*(?:-?[a-z]\d*)?"
BULLET = re.compile(r"\s*(?:[-*+]|(\d+)[.)])\s+(?:\[[ xX]\]\s+)?")
RULE = re.compile(r"\s*([-*_=])(?:\s*\1){2,}\s*")
_NOTES = r"(?:\s*[*_`]*(?:\([^()]*\)|\[[^\[\]]*\])[*_`]*)*"  # As in `FR-1 (Title) [MVP]:`.
_SEPARATOR = re.compile(rf"[*_`\]]*{_NOTES}[*_\s]*(?:[:：–—·]|[-.)](?=[*_]*\s))")
_REQUIREMENTS = re.compile(r"requirement|capabilit|\bN?FRs?\b", re.IGNORECASE)
# A section that lists requirements which are defined elsewhere.
_REFERENCES = re.compile(
    r"traceability|(?:FRs?|requirements?) (?:coverage|map|summary|index)|coverage (?:map|matrix)"
    r"|^\W*(?:references|related (?:specs?|requirements)|change ?log|revision history)\W*$",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(r"\{\{[^{}]*\}\}|\{[^{}]*\}|\[[^\[\]]*\](?!\()|<[^<>]*>|\bTBD\b|\bTODO\b")
# Struck out from its start, with nothing after that but a remark.
_WITHDRAWN = re.compile(
    r"(?:~~[^~]*~~\W*(?:$|(?:removed|withdrawn|superseded|dropped|deprecated)\b)"
    r"|\W*(?:removed|withdrawn|dropped)\s*(?:[^\w\s]|$))",
    re.IGNORECASE,
)
_TEMPLATE_WORDS = re.compile(
    r"\b(?:the|system|users?|must|shall|should|can|be|able|to|given|when|then|and|intent|success|approach"
    r"|as|an?|i|want|so|that|acceptance|criteria)\b",
    re.IGNORECASE,
)


class Item(Struct, frozen=True):
    name: str
    kind: Literal["heading", "line", "row"]
    body: Lines  # The first is the line with the id, without that id.
    under: tuple[str, ...]  # The titles of the sections that it lies in.
    has_separator: bool = True

    @property
    def is_in_requirements(self) -> bool:
        return any(_REQUIREMENTS.search(title) for title in self.under)


def parse(text: str) -> Markdown:
    return Markdown(without_comments(text), underlined_headings=True)


def definitions(document: Markdown, id_pattern: str, within: Section | None = None) -> list[Item]:
    """Where an id starts several items, as in a summary table, only the likeliest define it."""

    def rank(item: Item) -> tuple[bool, ...]:
        return item.is_in_requirements, item.kind != "row", item.has_separator

    candidates = [
        item
        for item in _find(document, id_pattern, within)
        if not any(_REFERENCES.search(title) for title in item.under)
    ]
    best: dict[str, tuple[bool, ...]] = {}
    for item in candidates:
        best[item.name] = max(rank(item), best.get(item.name, ()))
    defined = [item for item in candidates if rank(item) == best[item.name]]
    return [
        item
        for item in _without_inner(defined)
        if not is_placeholder(item.body) and not _WITHDRAWN.match(item.body[0][1])
    ]


def _find(document: Markdown, id_pattern: str, within: Section | None) -> Iterator[Item]:
    """Each line that starts with an id and says something of it, with the lines that continue."""
    opening = re.compile(
        rf"[^\w\s*`\[\"'(>|]*\s*(\*\*|__)?[*`\[]?({id_pattern})(?![^\W_]|[*`]*['\u2019])"
    )
    several = re.compile(
        rf"[*`\s]*(?:[-,/&+–…]|\.\.+|and|to|through)[*`\s]*(?:{id_pattern})|[/–]\d"
    )
    headings = {section.start: section for section in document.sections}
    under: list[Section] = []
    last_start = -2
    for index, line in document.unfenced(*((within.start + 1, within.end) if within else ())):
        heading, bullet = headings.get(index), BULLET.match(line)
        is_row = line.lstrip().startswith("|")
        if heading:
            under = [*(outer for outer in under if outer.level < heading.level), heading]
        text = heading.title if heading else line[bullet.end() if bullet else 0 :].lstrip(" \t|")
        if not (match := opening.match(text)) or several.match(text, match.end()):
            continue
        name = re.sub(r"^[A-Za-z]+", lambda letters: letters[0].upper(), match[2])
        rest = text[match.end() :]
        separator = _SEPARATOR.match(rest)
        titles = tuple(section.title for section in under if section is not heading)
        if heading:
            body = [(index, _words(rest)), (index, ""), *lines(document, index + 1, heading.end)]
            yield Item(name, "heading", body, titles)
        elif is_row:
            cells = [_words(cell) for cell in re.split(r"(?<!\\)\|", rest)]
            yield Item(name, "row", [(index, " | ".join(filter(None, cells)))], titles)
        elif separator or match[1]:
            is_listed = bullet or (index - 1 == last_start and not line[0].isspace())
            has_colon = separator and separator[0].endswith((":", "："))
            if not (is_listed or has_colon) and _is_mid_sentence(document, index):
                continue  # A mention that was wrapped to the start of a line.
            last_start = index
            end = _end(document, index, opening, under[-1].body_end if under else None)
            body = [(index, _words(rest)), *lines(document, index + 1, end)]
            yield Item(name, "line", body, titles, bool(separator))


def lines(document: Markdown, start: int, end: int) -> Lines:
    """Without horizontal rules. A heading becomes a paragraph."""
    found: Lines = []
    for index in range(start, end):
        line = document.lines[index]
        if heading := re.match(r"#{1,6}\s+", line):
            found += [(index, ""), (index, line[heading.end() :]), (index, "")]
        else:
            found.append((index, "" if RULE.fullmatch(line) else line))
    return found


def is_placeholder(body: Iterable[tuple[int, str]]) -> bool:
    """Whether it is empty, or only a template's wording around its blanks."""
    text = " ".join(line for _, line in body)
    if "`" in text:
        return False
    filled = _TEMPLATE_WORDS.sub("", _PLACEHOLDER.sub("", text))
    return not re.search(r"[^\W\d_]|\d\s*%", filled)


def indent(line: str) -> int:
    expanded = line.expandtabs(4)
    return len(expanded) - len(expanded.lstrip())


def _is_mid_sentence(document: Markdown, index: int) -> bool:
    above = document.lines[index - 1].strip() if index else ""
    return bool(re.search(r"[\w,(/—]$", above)) and not above.startswith("#")


def _words(rest: str) -> str:
    """What follows an id, without the marks that close it."""
    rest = re.sub(r"^[*_`\]]*\s*(?:[:：–—·]|[-.)](?=[*_]*\s))?(?:\*\*|__)?\s*", "", rest)
    return rest.replace("**", "", rest.count("**") % 2).strip()


def _end(document: Markdown, start: int, opening: re.Pattern[str], limit: int | None) -> int:
    """An item has its paragraph and what is indented below it. Unless it is a bullet, it also has
    the lists and the Given, When and Then lines that follow."""
    first = document.lines[start]
    is_bullet, after_blank = bool(BULLET.match(first)), False
    limit = limit or len(document.lines)
    for index, line in document.unfenced(start + 1, limit):
        bullet = BULLET.match(line)
        if line.strip() and indent(line) <= indent(first):
            text = line[bullet.end() if bullet else 0 :].strip()
            if RULE.fullmatch(line) or line.startswith("#") or opening.match(text):
                return index
            is_step = re.match(r"\W*(?:given|when|then|and)\b", text, re.IGNORECASE)
            is_label = re.fullmatch(r"\*\*[^*]+\*\*:?", text)
            if is_bullet and (bullet or after_blank or is_label):
                return index
            if after_blank and not (bullet or is_step or text.startswith("|")):
                return index
        after_blank = not line.strip()
    return limit


def _without_inner(found: list[Item]) -> Iterator[Item]:
    """An item that lies within another, as FR-1a may in FR-1, is no part of that one."""
    owners = {index: item.body[0][0] for item in found for index, _ in item.body}
    for item in found:
        body = [line for line in item.body if owners[line[0]] == item.body[0][0]]
        yield Item(item.name, item.kind, body, item.under, item.has_separator)
