"""The lines of a spec that record the progress of its work. An edit there says nothing new."""

import re

from openlore_gov.specs.markdown import Markdown, Section

_FIELD = re.compile(r"\W*(?:status|created|(?:last )?updated|date)[*_]*\s*[:：]", re.IGNORECASE)
_TITLE = re.compile(
    r"[\W\d]*(?:status|change ?log|spec change log|revision history|tasks\b.*|code map|file list"
    r"|(?:(?:dev|design|technical|implementation|completion) )?notes|dev agent record"
    r"|review findings|suggested review order)\W*",
    re.IGNORECASE,
)
_LABEL = re.compile(r"\*\*([^*]+?)(?::\*\*|\*\*:)")
_AFTER_NOTES = re.compile(r"\*\*|\W*(?:given|acceptance criteria)\b", re.IGNORECASE)


def of_file(document: Markdown) -> set[int]:
    """The indexes of its front matter, the fields below its title, and its sections of notes."""
    starts = [*(section.start for section in document.sections), *[len(document.lines)] * 2]
    fields = {index for index in range(starts[1]) if _FIELD.match(document.lines[index])}
    front_matter = range(starts[0] if document.sections else 0)
    return {*front_matter, *fields, *_in_sections(document.sections[1:])}


def of_story_file(document: Markdown) -> set[int]:
    """All but its title and its user story. Agents add sections under any title as they work."""
    kept = {section.start for section in document.sections[:1]}
    if story := document.section("(?:user )?story"):
        kept.update(range(story.start, story.body_end))
    return set(range(len(document.lines))) - kept


def of_story_in_epic(document: Markdown, story: Section) -> frozenset[int]:
    """Its fields, and its notes below a heading or a bold label."""
    inner = document.within(story)
    found = _in_sections([each for each in inner if "acceptance" not in each.title.lower()])
    headings = {section.start for section in document.sections}
    is_in_notes = False
    for index, line in document.unfenced(story.start + 1, story.end):
        if label := _LABEL.match(line):
            is_in_notes = bool(_TITLE.fullmatch(label[1])) and not _FIELD.match(line)
        elif index in headings or _AFTER_NOTES.match(line):
            is_in_notes = False
        if is_in_notes or (_FIELD.match(line) and line.lstrip("*_")[:1].isalpha()):
            found.add(index)
    return frozenset(found)


def _in_sections(sections: list[Section]) -> set[int]:
    notes = (section for section in sections if _TITLE.fullmatch(section.title))
    return {index for section in notes for index in range(section.start, section.end)}
