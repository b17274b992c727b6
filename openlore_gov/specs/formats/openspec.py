"""Parsing OpenSpec's specs, and the deltas of its changes."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from openlore_gov.foundation import cjk
from openlore_gov.specs import clauses, keywords, markers, sections
from openlore_gov.specs.clauses import Clause
from openlore_gov.specs.keywords import COLON, REQUIREMENT, REQUIREMENTS, SCENARIO
from openlore_gov.specs.markdown import Markdown, Section, without_comments
from openlore_gov.specs.outline import Outline, Part, Scenario
from openlore_gov.specs.records import Delta, Requirement, Spec
from openlore_gov.specs.words import Words

_ENGLISH_PREFIX = re.compile(r"requirement\s*:\s*", re.IGNORECASE)
_PREFIX = re.compile(rf"requirement\s*:\s*|(?:{REQUIREMENT}){COLON}(?=\S)", re.IGNORECASE)
_REQUIREMENTS = re.compile(
    rf"(?:{REQUIREMENTS})(?:\s*[(（](?:{REQUIREMENTS})[)）])?", re.IGNORECASE
)
_DELTA_SECTIONS = {
    kind: re.compile(
        rf"(?:(?:{word})(?:的|された|된)?\s*(?:{REQUIREMENTS})|(?:{REQUIREMENTS})\s+(?:{word}))"
        rf"(?:\s*[(（]{kind}[^)）]*[)）])?",
        re.IGNORECASE,
    )
    for kind, word in keywords.DELTA_KINDS.items()
}
_LISTED_HEADING = re.compile(
    rf"\s*(?:[-*+]\s*)?(?:(?:{keywords.RENAMED_FROM}|({keywords.RENAMED_TO})){COLON})?"
    rf"(`?)#+\s*(?:{REQUIREMENT}){COLON}(.*)",
    re.IGNORECASE,
)
_UNSPACED_HEADING = re.compile(r"^(#{2,4})(?=[^\s#])", re.MULTILINE)
_CLOSING_MARKS = re.compile(r"(?<![ \t])[ \t]+#+$")
_METADATA = re.compile(r"\s*(?:\*\*[^*]+\*\*:|<!--)")

# A line in the form of a marker that makes no link, such as one that names no file.
_LABELLED_NAMES = (
    r"(?im)^[-+>* \t]*(?:implementation|source files?|decision (?:recorded|pointer|id))"
    r"\**:\**[ \t]*(?:[^\s,]+,[ \t]*)*[^\s,]*[ \t]*$"
)
_SCENARIO = re.compile(rf"(?:{SCENARIO}){COLON}", re.IGNORECASE)
_SCENARIO_HEADING = re.compile(rf"^#+\s*(?:(?:{SCENARIO}){COLON})?", re.IGNORECASE)
_OPTIONS = re.compile(r"<!--\s*openlore-test\s*:((?:(?!<!--).)*?)-->", re.IGNORECASE)
_OPTION = re.compile(r"""(\w+)(?:\s*=\s*(?:"([^"]*)"|(\S*)))?""")
_BULLET = re.compile(r"^\s*(?:[-*+]|\d+[.)])\s+")
# In lower case, these words are more likely the middle of a sentence than the start of a step.
_STEP_KEYWORD = re.compile(r"(?:GIVEN|WHEN|THEN|AND|BUT|Given|When|Then|And|But)\b")


def read(text: str, path: str = "") -> Outline:
    document = Markdown(text)
    as_written = outline(document, requirement_blocks(document))
    if as_written.spec.requirements:
        return as_written
    # Chinese and Japanese are often typed with no space after a heading's marks.
    spaced = Markdown(_UNSPACED_HEADING.sub(r"\1 ", text))
    found = outline(spaced, requirement_blocks(spaced))
    if not found.spec.requirements:
        return as_written
    return replace(found, spec=replace(found.spec, words=as_written.spec.words))


def parse_spec(text: str) -> Spec:
    return read(text).spec


def outline(document: Markdown, blocks: list[Section]) -> Outline:
    names = {
        index: requirement_name(block)
        for block in blocks
        for index in range(block.start, block.end)
    }
    references, marker_lines = markers.read(document, names)
    purpose = document.section("purpose") or document.section(keywords.PURPOSE)
    spec = Spec(
        purpose=document.paragraph(purpose, marker_lines)[1] if purpose else "",
        words=Words.of_markdown(document.text(0, len(document.lines), marker_lines)),
        requirements=_requirements(document, blocks, marker_lines),
        markers=tuple(references),
        decisions=markers.decision_ids(document),
    )
    stated, texts = _clauses(document, blocks, marker_lines), _texts(document, blocks, marker_lines)
    return Outline(spec, stated, texts, parts(document, blocks))


def parts(document: Markdown, blocks: list[Section]) -> list[Part]:
    """A requirement's part includes its scenarios."""
    found = list(sections.as_parts(document, set(blocks)))
    for block in blocks:
        text = sections.body(document, block.start, block.end)
        name, scenarios = requirement_name(block), _scenarios(document, block)
        found.append(Part("requirements", block.title, block.start + 1, text, name, scenarios))
    return sorted(found, key=lambda part: part.line)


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
                elif listed[1]:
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
        kinds = (kind for kind, title in _DELTA_SECTIONS.items() if title.fullmatch(section.title))
        if not (kind := next(kinds, "")):
            continue
        if section.level == 2:  # A first-level heading does not end it.
            later = (
                other.start
                for other in delta.sections
                if other.level == 2 and other.start > section.start
            )
            section = replace(section, end=next(later, len(delta.lines)))
        yield kind, section


def requirement_blocks(document: Markdown) -> list[Section]:
    """The sections that are requirements.

    Those have a `Requirement:` heading or, as OpenSpec's validator allows, any third-level heading
    under `## Requirements`.
    """
    blocks: list[Section] = []
    in_requirements = False
    for section in document.sections:
        if section.level <= 2:
            in_requirements = bool(_REQUIREMENTS.fullmatch(section.title))
        # Inside a requirement, a translated word for it is more likely an ordinary heading.
        prefix = _ENGLISH_PREFIX if blocks and section.start < blocks[-1].end else _PREFIX
        if prefix.match(section.title) or (in_requirements and section.level == 3):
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
        text = document.text(block.start + 1, block.end, marker_lines)
        if twin := requirements.get(name):
            requirements[name] = replace(twin, words=Words.of_markdown(*twin.words.markdown, text))
        else:
            # Links and acknowledgements may have a translated heading whole, with its label.
            is_translated = name != block.title and not _ENGLISH_PREFIX.match(block.title)
            ids = (block.title,) if is_translated else ()
            requirements[name] = Requirement(name, line, statement, Words.of_markdown(text), ids)
    return requirements


def requirement_name(block: Section) -> str:
    prefix = _PREFIX.match(block.title)
    return block.title[prefix.end() :] if prefix else block.title


def _clauses(
    document: Markdown, blocks: list[Section], marker_lines: set[int]
) -> dict[str, list[Clause]]:
    lines = without_comments("\n".join(document.lines)).split("\n")
    headings = {
        each.start: _SCENARIO_HEADING.sub("", lines[each.start].replace("**", "").strip())
        for each in document.sections
    }
    by_name: dict[str, list[Clause]] = {}
    for block in blocks:
        body = [(n, lines[n]) for n in range(block.start + 1, block.end) if n not in marker_lines]
        by_name.setdefault(requirement_name(block), []).extend(clauses.split(body, headings))
    return by_name


def _texts(document: Markdown, blocks: list[Section], marker_lines: set[int]) -> dict[str, str]:
    def between(start: int, end: int) -> str:
        text = without_comments(document.text(start, end, marker_lines))
        return re.sub(_LABELLED_NAMES, "", text)

    by_name = {"": between(0, len(document.lines))}
    for block in blocks:
        name = requirement_name(block)
        by_name[name] = by_name.get(name, "") + between(block.start + 1, block.end) + "\n"
    return by_name


def _scenarios(document: Markdown, block: Section) -> tuple[Scenario, ...]:
    """A requirement's scenarios. As in OpenSpec, any heading directly below it is one."""
    scenarios = []
    for heading in document.within(block):
        prefix = _SCENARIO.match(heading.title)
        if not prefix and heading.level != block.level + 1:
            continue
        lines = document.lines[heading.start + 1 : heading.body_end]
        comment = _OPTIONS.search("\n".join(lines[:3]))
        options = _OPTION.findall(comment[1]) if comment else []
        scenarios.append(
            Scenario(
                heading.title[prefix.end() :] if prefix else heading.title,
                heading.start + 1,
                _steps(without_comments("\n".join(lines)).split("\n")),
                {key.lower(): quoted or plain for key, quoted, plain in options},
            )
        )
    return tuple(scenarios)


def _steps(lines: list[str]) -> tuple[str, ...]:
    """A step that is wrapped over several lines is one. Code and tables keep their lines."""
    steps: list[str] = []
    is_open = is_fenced = in_bullet = False
    for line in lines:
        words = _BULLET.sub("", line, count=1).replace("**", "").strip()
        is_fence = words.startswith(("```", "~~~"))
        is_fenced ^= is_fence
        is_prose = bool(words) and not (is_fence or is_fenced or words.startswith(("|", ">")))
        has_bullet = bool(_BULLET.match(line))
        # Without bullets, only a line in lower case is sure to go on from the one before.
        goes_on = (in_bullet and not _STEP_KEYWORD.match(words)) or words[:1].islower()
        if is_open and is_prose and goes_on and not has_bullet:
            steps[-1] = cjk.joined(steps[-1], words)
        elif words:
            steps.append(words)
            in_bullet = has_bullet
        is_open = is_prose
    return tuple(steps)
