"""The text of a spec or an ADR, part by part, and a spec's scenarios."""

import re
from typing import TYPE_CHECKING

from msgspec import Struct

from openlore_gov.foundation import documents
from openlore_gov.specs.project import Project

if TYPE_CHECKING:
    from openlore_gov.specs.markdown import Markdown, Section

_SCENARIO = re.compile(r"scenario\s*:\s*", re.IGNORECASE)
_OPTIONS = re.compile(r"<!--\s*openlore-test\s*:((?:(?!<!--).)*?)-->", re.IGNORECASE)
_OPTION = re.compile(r"""(\w+)(?:\s*=\s*(?:"([^"]*)"|(\S*)))?""")
_BULLET = re.compile(r"^\s*(?:[-*+]|\d+[.)])\s+")


class Scenario(Struct, frozen=True):
    name: str
    line: int
    steps: tuple[str, ...]
    options: dict[str, str]  # Of its `openlore-test` comment: skip, reason, tags, priority.


class Part(Struct, frozen=True):
    section: str  # The title of the second-level section that it lies in, in lower case.
    title: str
    line: int
    text: str
    requirement: str = ""
    scenarios: tuple[Scenario, ...] = ()


def of(project: Project, path: str) -> list[Part]:
    blob = project.snapshot.blob(path)
    if blob is None:
        return []
    return project.cache.remember(
        "parts", blob.oid, list[Part], lambda: parse(documents.read_text(blob))
    )


def parse(text: str) -> list[Part]:
    """A requirement is one part with all below it. Any other heading is one with its own text."""
    from openlore_gov.specs import openspec
    from openlore_gov.specs.markdown import Markdown, without_comments

    document = Markdown(text)
    blocks = set(openspec.requirement_blocks(document))
    found, section, taken = [], "", 0
    for each in document.sections:
        section = each.title.lower() if each.level == 2 else section
        if each.start < taken and each not in blocks:
            continue
        taken = each.end if each in blocks else each.body_end
        body = without_comments("\n".join(document.lines[each.start + 1 : taken])).strip()
        if each in blocks:
            name, scenarios = openspec.requirement_name(each), _scenarios(document, each)
            found.append(Part("requirements", each.title, each.start + 1, body, name, scenarios))
        elif body:
            found.append(Part(section, each.title, each.start + 1, body))
    return found


def _scenarios(document: "Markdown", block: "Section") -> tuple[Scenario, ...]:
    """As for OpenSpec, any heading directly below a requirement is one."""
    from openlore_gov.specs.markdown import without_comments

    found = []
    for each in document.within(block):
        prefix = _SCENARIO.match(each.title)
        if prefix or each.level == block.level + 1:
            lines = document.lines[each.start + 1 : each.body_end]
            written = _OPTIONS.search("\n".join(lines[:3]))
            pairs = _OPTION.findall(written[1] if written else "")
            steps = filter(str.strip, without_comments("\n".join(lines)).split("\n"))
            found.append(
                Scenario(
                    each.title[prefix.end() if prefix else 0 :],
                    each.start + 1,
                    tuple(_BULLET.sub("", x, count=1).replace("**", "").strip() for x in steps),
                    {key.lower(): quoted or plain for key, quoted, plain in pairs},
                )
            )
    return tuple(found)
