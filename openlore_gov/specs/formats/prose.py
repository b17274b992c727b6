"""The outline of a Markdown file whose requirements lie among its other sections."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from openlore_gov.specs import clauses, sections
from openlore_gov.specs.formats import blocks, items, progress, steps
from openlore_gov.specs.formats.blocks import Block
from openlore_gov.specs.formats.items import Item, Lines
from openlore_gov.specs.markdown import Markdown, Section
from openlore_gov.specs.outline import Outline

_PURPOSE = r"(?:\d+\.?\s+)?(?:purpose|why|intent|story|overview|(?:executive )?summary|vision)"
# Indexes below 0 are no lines of the file. They mark where a scenario starts and ends.
_SCENARIO_END = -1


class Found(Block, frozen=True, kw_only=True):
    lines: frozenset[int]  # The indexes of all that it was made from.
    statement: str


def outline(
    document: Markdown, found: list[Found], *, is_spec: bool = True, is_story: bool = False
) -> Outline:
    """Its other sections are parts too, with any scenarios that they have."""
    taken = {index for each in found for index in each.lines}
    asides = (progress.of_story_file(document) if is_story else progress.of_file(document)) - taken
    asides.update(*(each.asides for each in found))
    wording = "\n".join("" if at in asides else line for at, line in enumerate(document.lines))
    headings = {section.start + 1: section for section in document.sections}
    parts = []
    for part in sections.as_parts(document):
        section = headings[part.line]
        lines = items.lines(document, section.start + 1, section.body_end)
        body = [line for line in lines if line[0] not in taken]
        if text := "\n".join(line for _, line in body).strip():
            scenarios = tuple(run.scenario for run in steps.runs(body))
            parts.append(replace(part, text=text, scenarios=scenarios))
    summary = document.section(_PURPOSE)
    purpose = document.paragraph(summary, set())[1] if summary else ""
    made = blocks.outline(purpose or title(document), wording, found, parts)
    requirements = made.spec.requirements
    for each in reversed(found):
        requirements[each.name] = replace(requirements[each.name], statement=each.statement)
    return replace(made, is_spec=is_spec)


def title(document: Markdown) -> str:
    return document.sections[0].title if document.sections else ""


def from_items(found: Iterable[Item]) -> list[Found]:
    return [requirement(item.name, item.body, has_title=item.kind == "heading") for item in found]


def from_section(document: Markdown, section: Section, name: str, end: int) -> Found:
    return requirement(name, [(section.start, ""), *items.lines(document, section.start + 1, end)])


def requirement(name: str, body: Lines, *, has_title: bool = False) -> Found:
    """Each step of its scenarios is a clause, so that a Given is not taken for a promise."""
    margin = min((items.indent(line) for _, line in body[1:] if line.strip()), default=0)
    body = [body[0], *((index, line.expandtabs(4)[margin:]) for index, line in body[1:])]
    runs = steps.runs(body)
    stated: Lines = []
    headings = {_SCENARIO_END: ""}
    position = 0
    for number, run in enumerate(runs, 1):
        marker = _SCENARIO_END - number
        headings[marker] = run.scenario.name
        stated += body[position : run.start]
        if run.label:
            stated += [(_SCENARIO_END, ""), (body[run.start][0], run.label)]
        stated += [(marker, ""), *((index, f"- {text}") for index, text in run.steps)]
        stated.append((_SCENARIO_END, ""))
        position = run.end
    stated += body[position:]
    heading = body[0][1] if has_title else ""
    return Found(
        name=name,
        title=f"{name}: {heading}" if heading else name,
        line=body[0][0] + 1,
        body=stated,
        headings=headings,
        scenarios=tuple(run.scenario for run in runs),
        lines=frozenset(index for index, _ in body),
        statement=_statement(body, runs, heading) or name,
    )


def _statement(body: Lines, runs: list[steps.Run], heading: str) -> str:
    """Its first paragraph or scenario, after any title."""
    body = [(index, blocks.without_checkboxes(line)) for index, line in body]
    heading = heading or _title_above_bullets(body)
    stated = clauses.split(body[1:] if heading else body, {})
    if not stated:
        return heading
    if runs and runs[0].scenario.line == stated[0].line:
        text = f"{runs[0].label.replace('**', '')} {', '.join(runs[0].scenario.steps)}"
    else:
        text = " ".join(each.text for each in stated if each.line == stated[0].line)
    text = re.sub(r"^intent:", "", text.strip(), flags=re.IGNORECASE).strip()
    return f"{heading}: {text}" if heading else text


def _title_above_bullets(body: Lines) -> str:
    """The first line, if it only names what the bullets below it state: `**CAP-2** (Lockout)`."""
    first, *rest = (line.replace("**", "").strip() for _, line in body)
    following = next(filter(None, rest), "")
    if not (bullet := items.BULLET.match(following)):
        return ""
    if in_brackets := re.fullmatch(r"\(([^()]+)\):?", first):
        return in_brackets[1]
    return first.rstrip(":") if following[bullet.end() :].lower().startswith("intent:") else ""
