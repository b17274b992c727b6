"""A decision in a spec: its requirement, its entry under Decisions, or a pointer to those."""

import re

from openlore_gov.decisions import prose
from openlore_gov.decisions.records import Decision
from openlore_gov.foundation.errors import FileError
from openlore_gov.specs import markers, targets
from openlore_gov.specs.formats.openspec import parse_spec
from openlore_gov.specs.lines import Lines
from openlore_gov.specs.markdown import Markdown, Section


def require_closed_fences(text: str, path: str) -> None:
    """Text added below an open fence would be read as code, and be added again at the next run."""
    if line := Markdown(Lines(text).plain).open_fence:
        raise FileError(path, line, "this code fence is never closed. Close it")


def requirement_of(text: str, decision: Decision) -> str | None:
    """The name of the requirement that a decision has in this spec."""
    section = _section_with_id(Markdown(Lines(text).plain), decision, "> Decision recorded:")
    return section.title.partition(":")[2].strip() if section else None


def with_requirement(text: str, decision: Decision, date: str) -> str:
    lines, content = Lines(text), decision.content
    if _mentions(lines, decision):
        return text
    name = prose.heading(content.title)
    if any(targets.same_name(name, other) for other in parse_spec(lines.plain).requirements):
        name += f" ({decision.id})"
    places = ", ".join(map(prose.code, content.files[:5])) or "the system"
    if len(content.files) > 5:
        places += " and others"
    statement = prose.statement(content.requirement, content.title)
    block = (
        f"### Requirement: {name}\n\n{statement}\n\n"
        f"> Decision recorded: {decision.id}\n> Date: {date}\n\n"
        f"#### Scenario: {prose.heading(content.title)}\n\n"
        f"- **WHEN** {places} "
        f"{'are' if len(content.files) > 1 else 'is'} in use\n- **THEN** {statement}"
    )
    add_to_section(lines, "Requirements", block)
    return _with_entry(lines, _entry(decision, date, ""))


def with_entry(text: str, decision: Decision, date: str) -> str:
    """For a decision that has no spec: the entry alone, with what a requirement would hold."""
    lines, content = Lines(text or "# Decisions without a spec\n"), decision.content
    extra = ""
    if content.requirement:
        extra += f"\n\n**Requirement:** {prose.line(content.requirement)}"
    if content.files:
        extra += f"\n\n**Files:** {', '.join(map(prose.code, content.files))}"
    return text if _mentions(lines, decision) else _with_entry(lines, _entry(decision, date, extra))


def with_pointer(text: str, decision: Decision, owner: str) -> str:
    lines = Lines(text)
    block = (
        f"### {prose.heading(decision.content.title)}\n\n> Decision pointer: {decision.id}\n\n"
        f"Its requirement is in the spec {prose.code(owner)}."
    )
    return text if _mentions(lines, decision) else _with_entry(lines, block)


def superseded(text: str, old: Decision, successor: str) -> str:
    """The entry stays, as history. The requirement goes, unless it is the spec's only one."""
    lines = Lines(text)
    if pointer := _section_with_id(Markdown(lines.plain), old, "> Decision pointer:"):
        lines.replace(pointer.start, pointer.end, "")
    document = Markdown(lines.plain)
    if entry := _section_with_id(document, old, "**ID:**"):
        for index, line in document.unfenced(entry.start, entry.end):
            if line.startswith("**Status:**"):
                lines.rewrite(index, f"**Status:** Superseded by {successor}")
    requirement = _section_with_id(Markdown(lines.plain), old, "> Decision recorded:")
    if requirement and len(parse_spec(lines.plain).requirements) > 1:
        lines.replace(requirement.start, requirement.end, "")
    return str(lines)


def _entry(decision: Decision, date: str, extra: str) -> str:
    content = decision.content
    entry = (
        f"### {prose.heading(content.title)}\n\n"
        f"**Status:** Approved\n**Date:** {date}\n**ID:** {decision.id}\n\n"
        f"{prose.paragraphs(content.rationale)}"
    )
    if consequences := prose.line(content.consequences):
        entry += f"\n\n**Consequences:** {consequences}"
    return entry + extra


def _with_entry(lines: Lines, block: str) -> str:
    add_to_section(lines, "Decisions", block)
    return str(lines)


def add_to_section(lines: Lines, title: str, block: str) -> None:
    sections = Markdown(lines.plain).sections
    found = next((s for s in sections if s.level == 2 and s.title.lower() == title.lower()), None)
    if found:
        lines.add_block(found.end, block)
    else:
        lines.add_block(len(lines.items), f"## {title}\n\n{block}")


def _mentions(lines: Lines, decision: Decision) -> bool:
    return not set(decision.ids).isdisjoint(markers.decision_ids(Markdown(lines.plain)))


def _section_with_id(document: Markdown, decision: Decision, label: str) -> Section | None:
    """The third-level section in which a line gives one of the decision's ids under this label."""
    wanted = re.compile(rf"{re.escape(label)}\s*(?:{'|'.join(decision.ids)})\s*")
    index = next((index for index, line in document.unfenced() if wanted.fullmatch(line)), -1)
    return next((s for s in document.sections if s.level == 3 and s.start <= index < s.end), None)
