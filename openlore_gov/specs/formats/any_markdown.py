"""Reading any Markdown file. Its requirements are its sections, and any items with ids."""

import re
from collections import Counter

from msgspec.structs import replace

from openlore_gov.specs.formats import items, prose
from openlore_gov.specs.markdown import Markdown, Section
from openlore_gov.specs.outline import Outline

_ID = rf"{items.REQUIREMENT_ID}|(?i:REQ)(?:-[A-Z]+)*-?\d+(?:\.\d+)*[a-z]?"
# `3. Title` and `3.2 Title`, but not `404 pages`.
_NUMBER = re.compile(r"(\d+(?:\.\d+)+|\d+(?=[.)]))[.)]?\s+")
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_NO_REQUIREMENT = re.compile(
    r"(?:table of )?contents|references|see also|change ?log|revision history", re.IGNORECASE
)


def read(text: str, path: str) -> Outline:
    document = items.parse(text)
    found = prose.from_items(items.definitions(document, _ID))
    taken = {index for each in found for index in each.lines}
    stating = []
    for section, trail in _with_trails(document):
        lines = items.lines(document, section.start + 1, section.body_end)
        body = [line for line in lines if line[0] not in taken]
        if not (items.is_placeholder(body) or any(map(_NO_REQUIREMENT.fullmatch, trail))):
            stating.append((section, trail, body))
    uses = Counter(trail[-depth:] for _, trail, _ in stating for depth in range(1, len(trail) + 1))
    for section, trail, body in stating:
        # A title that is used twice takes as many of its parents' titles as tell it apart.
        endings = (trail[-depth:] for depth in range(1, len(trail) + 1))
        name = " / ".join(next((each for each in endings if uses[each] == 1), trail))
        number = _NUMBER.match(section.title)
        made = prose.requirement(name or f"Line {section.start + 1}", [(section.start, ""), *body])
        found.append(replace(made, ids=(number[1],) if number else ()))
    return prose.outline(document, sorted(found, key=lambda each: each.line))


def _with_trails(document: Markdown) -> list[tuple[Section, tuple[str, ...]]]:
    """Each section, with the titles from its outermost parent's to its own."""
    found = []
    under: list[Section] = []
    for section in document.sections:
        under = [*(outer for outer in under if outer.level < section.level), section]
        found.append((section, tuple(_plain(each.title) for each in under)))
    return found


def _plain(title: str) -> str:
    """Without its number, so that links outlast renumbering, and without markup."""
    title = re.sub(r"\*\*|`|\{#[\w-]+\}", "", _LINK.sub(r"\1", title))
    title = " ".join(title.split())
    number = _NUMBER.match(title)
    return title[number.end() :] if number else title
