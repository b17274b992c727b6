"""The outline of a Markdown file whose requirements lie among its other sections."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from openlore_gov.specs import sections
from openlore_gov.specs.formats import blocks
from openlore_gov.specs.formats.blocks import Block
from openlore_gov.specs.formats.items import BULLET, Item, Lines
from openlore_gov.specs.markdown import Markdown
from openlore_gov.specs.outline import Outline, Scenario

_STEP = re.compile(r"[*_]*(given|when|then|and|but)\b", re.IGNORECASE)
_INLINE_STEP = re.compile(
    r"\s+(?=\*\*(?:Given|When|Then|And|But)\b)|(?<=,)\s+(?=[Ww]hen |[Tt]hen )"
)
_PURPOSE = r"(?:\d+\.?\s+)?(?:purpose|why|intent|story|overview|(?:executive )?summary|vision)"


def outline(document: Markdown, found: list[Block], *, is_spec: bool = True) -> Outline:
    """Its other sections are parts too, with any scenarios that they have."""
    taken = {index for block in found for index, _ in block.body}
    headings = {section.start + 1: section for section in document.sections}
    parts = []
    for part in sections.as_parts(document):
        section = headings[part.line]
        indexes = range(section.start + 1, section.body_end)
        body = [(index, document.lines[index]) for index in indexes if index not in taken]
        if text := "\n".join(line for _, line in body).strip():
            parts.append(replace(part, text=text, scenarios=scenarios(body)))
    summary = document.section(_PURPOSE)
    purpose = document.paragraph(summary, set())[1] if summary else ""
    made = blocks.outline(purpose or title(document), "\n".join(document.lines), found, parts)
    return replace(made, is_spec=is_spec)


def title(document: Markdown) -> str:
    return document.sections[0].title if document.sections else ""


def from_items(found: Iterable[Item]) -> list[Block]:
    return [
        block(item.name, item.body, item.body[0][1] if item.kind == "heading" else "")
        for item in found
    ]


def block(name: str, body: Lines, heading: str = "") -> Block:
    """A line that starts with Given, When, Then or And is a clause of its own."""
    separated: Lines = []
    for index, line in body:
        if (step := _STEP.match(line.strip())) and not step[0][0].islower():
            separated.append((index, ""))
        separated.append((index, line))
    return Block(
        name=name,
        title=f"{name}: {heading}" if heading else name,
        line=body[0][0] + 1,
        body=separated,
        scenarios=scenarios(body),
    )


def scenarios(body: Lines) -> tuple[Scenario, ...]:
    """Each run of steps from a Given to a Then, on one line or several."""
    runs: list[tuple[int, list[str]]] = []
    is_open = False
    for index, line in body:
        bullet = BULLET.match(line)
        for piece in _INLINE_STEP.split(line[bullet.end() if bullet else 0 :].strip()):
            step = _STEP.match(piece)
            words = piece.replace("**", "")
            if step and step[1].lower() == "given":
                runs.append((index, [words]))
                is_open = True
            elif not words or (bullet and bullet[1] and not step):
                is_open = False
            elif is_open and (step or bullet):
                runs[-1][1].append(words)
            elif is_open:
                runs[-1][1][-1] += f" {words}"
    found = []
    for index, pieces in runs:
        steps = tuple(piece.rstrip(",") for piece in pieces)
        if any(step.lower().startswith("then") for step in steps):
            name = next((step for step in steps if step.lower().startswith("when")), steps[0])
            found.append(Scenario(name, index + 1, steps, {}))
    return tuple(found)
