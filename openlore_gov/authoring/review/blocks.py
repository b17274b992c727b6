"""Editing one requirement's block in a spec or a delta, so that OpenSpec still accepts it."""

import re

from openlore_gov.authoring.review import rewording
from openlore_gov.decisions.spec_text import add_to_section
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.specs import wording
from openlore_gov.specs.formats import openspec
from openlore_gov.specs.lines import Lines
from openlore_gov.specs.markdown import Markdown, Section, without_comments

_SCENARIO = r"(?im)^(?:#+[ \t]*)?scenario[ \t]*:[ \t]*"
_EXAMPLE = "#### Scenario: NAME, and under it the steps - **WHEN** ... and - **THEN** ..."


def copy_of(spec_text: str, name: str, new_name: str) -> str:
    """A spec's whole block, as a delta has it."""
    lines = Lines(spec_text)
    document = Markdown(lines.plain)
    block = _find(document, name, is_delta=False)
    heading, *body = document.lines[block.start : block.end]
    if name != new_name or not heading.startswith("### Requirement:"):
        heading = f"### Requirement: {new_name}"
    return "\n".join([heading, *body]).rstrip("\n")


def new_block(name: str, new: str) -> str:
    body = _as_markdown(new)
    _require_sound(body, None, is_delta=True)
    return f"### Requirement: {name}\n\n{body}"


def with_block(text: str, section: str, block: str) -> str:
    lines = Lines(text)
    add_to_section(lines, section, block)
    return str(lines)


def edited(text: str, name: str, old: str, new: str, *, is_delta: bool) -> str:
    """A file's text with `old` replaced in one block. With no `old`, `new` is added to it."""
    lines = Lines(text)
    document = Markdown(lines.plain)
    block = _find(document, name, is_delta=is_delta)
    start, length = block.start + 1, len(lines.items)
    before = "".join(lines.items[start : block.end])
    new = _as_markdown(new)
    if old:
        newline = newline_of(before)
        old, new = (each.replace("\n", newline) for each in (old, new))
        after = rewording.replaced(before, old, new)
        lines.items[start : block.end] = [after]
    else:
        end = block.end if new.startswith("#") else block.body_end
        while end > start and document.lines[end - 1].strip() in ("", "---"):
            end -= 1
        lines.add_block(end, new)
        after = "".join(lines.items[start : block.end + len(lines.items) - length])
    _require_sound(Lines(after).plain, Lines(before).plain, is_delta=is_delta)
    return str(lines)


def scenarios(text: str, name: str, *, is_delta: bool) -> set[str]:
    document = Markdown(Lines(text).plain)
    return {each.title for each in document.within(_find(document, name, is_delta=is_delta))}


def newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _as_markdown(new: str) -> str:
    return re.sub(_SCENARIO, "#### Scenario: ", new)


def _find(document: Markdown, name: str, *, is_delta: bool) -> Section:
    every = openspec.written_blocks if is_delta else openspec.requirement_blocks
    block, *twins = (x for x in every(document) if openspec.requirement_name(x) == name)
    if twins:
        raise OpenloreError(f"two requirements are called {name!r}. Rename one of them first")
    return block


def _require_sound(body: str, before: str | None, *, is_delta: bool) -> None:
    """A spec that is edited directly may keep the faults that it had."""
    if before is not None and wording.says_the_same(*map(without_comments, (before, body))):
        raise OpenloreError("the new wording says the same as the old, so it would clear nothing")
    had = [] if is_delta or before is None else _faults(before)
    if faults := [fault for fault in _faults(body) if fault not in had]:
        raise OpenloreError(f"OpenSpec would refuse the requirement: {faults[0]}")


def _faults(body: str) -> list[str]:
    document = Markdown(f"### Requirement: Any\n{body}")
    block, *inner = document.sections
    statement = without_comments("\n".join(document.lines[1 : block.body_end]))
    has_steps = [any(map(str.strip, document.lines[x.start + 1 : x.end])) for x in inner]
    checks = {
        "it may have no heading but those of its scenarios": any(x.level < 4 for x in inner),
        "a code fence is never closed": bool(document.open_fence),
        "a comment is never closed": "<!--" in re.sub("`.*?`", "", without_comments(body)),
        "its statement needs SHALL or MUST": not re.search(r"\b(SHALL|MUST)\b", statement),
        f"it needs a scenario. Add {_EXAMPLE}": not inner,
        f"a scenario has no steps. Write {_EXAMPLE}": not all(has_steps),
    }
    return [fault for fault, applies in checks.items() if applies]
