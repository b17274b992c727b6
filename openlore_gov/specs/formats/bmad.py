"""Reading BMAD's PRDs, epics, stories and specs. A file's name says which it is."""

import posixpath
import re
from collections.abc import Iterator

from msgspec.structs import replace

from openlore_gov.specs.formats import bmad_criteria, items, progress, prose
from openlore_gov.specs.formats.prose import Found
from openlore_gov.specs.markdown import Markdown
from openlore_gov.specs.outline import Outline

_REPORT = re.compile(
    r"validation-report|epic-[\d-]+-(?:retro|context)|prd.*-validation-report"
    r"|prd-(?:validation|review|checklist|changelog)[\d-]*\."
)
_SPEC = re.compile(r"(?:tech-)?spec[-.]")
_STORY_PLACE = re.compile(
    r"(?:^|/)(?:(?:implementation-artifacts|sprint-artifacts|stories)/|(?:story-)?\d+[-.]\d[^/]*$)"
)
_EPICS = re.compile(r"(?:^|/)epics?(?:[-_.][^/]*|/[^/]+)$")
_SHARD = re.compile(r"(?:^|/)prd/[^/]+$")
# Projects that do not use BMAD have these too.
_COMMON_PLACE = re.compile(r"(?:^|/)docs/(?:prd|epics|prd/[^/]+)\.md$")
_STORY = re.compile(r"\W*story\s+([a-z]*\d*[a-z]?(?:[.-]\d+[a-z]?)+)\b[*\s:：–—.-]*(.*)", re.I)
_WITHDRAWN = re.compile(r"[\[(](?:superseded|cancell?ed|removed|dropped)\b", re.IGNORECASE)
_QUALITIES = r"[\W\d]*non-?\s?functional requirements\b.*"


def read(text: str, path: str) -> Outline:
    """`is_spec` is whether to report the file if it has no requirement."""
    document = items.parse(text)
    path = path.lower()
    name = posixpath.basename(path)
    found: list[Found]
    is_story = False
    if _REPORT.match(name):
        found, is_spec = [], False
    elif _SPEC.match(name):
        capabilities = prose.from_items(items.definitions(document, r"(?i:CAP)-\d+[a-z]?"))
        found, is_spec = capabilities or bmad_criteria.read(document) or _intent(document), True
    elif _EPICS.search(path):  # Its list of FRs is a copy of the PRD's.
        found = list(_stories(document))
        is_spec = bool(re.match(r"epics\.|epic-\d", name))
    elif _STORY_PLACE.search(path) or _STORY.fullmatch(prose.title(document)):
        found, is_story = bmad_criteria.read(document), True
        is_spec = bool(bmad_criteria.find_section(document) or document.section("(?:user )?story"))
    else:
        found = _of_prd(document, is_aside=bool(_SHARD.search(path)) and "requirements" not in name)
        is_spec = name.endswith(("prd.md", "functional-requirements.md"))
    if _COMMON_PLACE.search(path) and not name.endswith("functional-requirements.md"):
        is_spec = False
        if not any(each.name.startswith(("FR", "NFR", "Story ")) for each in found):
            found = []
    return prose.outline(document, found, is_spec=is_spec or bool(found), is_story=is_story)


def _of_prd(document: Markdown, *, is_aside: bool) -> list[Found]:
    """`is_aside` is for a shard on another subject, such as scope, which may list FRs."""
    defined = items.definitions(document, items.REQUIREMENT_ID)
    if is_aside:
        defined = [item for item in defined if item.is_in_requirements]
    found = [*prose.from_items(defined), *_stories(document)]
    qualities = document.section(_QUALITIES)
    if qualities and not any(qualities.start < each.line <= qualities.end for each in found):
        # They often have no ids. Each group, such as Performance, is then one requirement.
        for group in document.within(qualities) or [qualities]:
            made = prose.from_section(document, group, group.title, group.body_end)
            if not items.is_placeholder(made.body):
                found.append(made)
    return found


def _stories(document: Markdown) -> Iterator[Found]:
    """Each story of an epic is one requirement."""
    for section in document.sections:
        if story := _STORY.fullmatch(section.title):
            body = items.lines(document, section.start + 1, section.end)
            if not (items.is_placeholder(body) or _WITHDRAWN.search(story[2])):
                title = [(section.start, story[2]), (section.start, "")]
                made = prose.requirement(f"Story {story[1]}", [*title, *body], has_title=True)
                yield replace(made, asides=progress.of_story_in_epic(document, section))


def _intent(document: Markdown) -> list[Found]:
    """The spec of a small change has only this. Its Problem describes the code as it was."""
    if not (section := document.section("intent")):
        return []
    body = items.lines(document, section.start + 1, section.body_end)
    approach = (at for at, (_, line) in enumerate(body) if re.match(r"\W*Approach\b", line))
    body = body[next(approach, 0) :]
    return [] if items.is_placeholder(body) else [prose.requirement("Intent", body)]
