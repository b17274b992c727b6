"""Making an outline from the lines that a reader has found to be requirements."""

import re
from collections.abc import Iterable, Mapping

from msgspec import Struct

from openlore_gov.foundation.cache import digest
from openlore_gov.specs import citations, clauses
from openlore_gov.specs.clauses import Clause
from openlore_gov.specs.outline import Outline, Part, Scenario
from openlore_gov.specs.records import Requirement, Spec
from openlore_gov.specs.words import Words

_CHECKBOX = re.compile(r"^([ \t]*(?:[-*+]|\d+[.)])[ \t]+)\[[ xX]\][ \t]+", re.MULTILINE)


class Block(Struct, frozen=True, kw_only=True):
    name: str  # It should stay the same when the requirement moves or is renumbered.
    title: str
    line: int
    body: list[tuple[int, str]]  # Lines with their indexes, without the id and comments.
    headings: Mapping[int, str] = {}  # The scenario that each of these lines starts.
    scenarios: tuple[Scenario, ...] = ()
    ids: tuple[str, ...] = ()  # Other names by which people and code cite it.
    asides: frozenset[int] = frozenset()  # The indexes of the lines whose edits say nothing new.


def outline(purpose: str, text: str, blocks: Iterable[Block], sections: list[Part]) -> Outline:
    """Blocks that have one name are one requirement. Ticking a checkbox edits none."""
    text = without_checkboxes(text)
    stated: dict[str, list[Clause]] = {}
    texts: dict[str, str] = {}
    first: dict[str, Block] = {}
    parts = list(sections)
    for block in blocks:
        lines = [(index, without_checkboxes(line)) for index, line in block.body]
        name, body = block.name, "\n".join(line for _, line in lines).strip()
        first.setdefault(name, block)
        stated.setdefault(name, []).extend(clauses.split(lines, block.headings))
        wording = "\n".join(line for index, line in lines if index not in block.asides).strip()
        texts[name] = f"{texts.get(name, '')}{wording}\n"
        is_id = citations.is_id(name)
        parts.append(
            Part("requirements", block.title, block.line, body, name, block.scenarios, is_id)
        )
    requirements = {}
    for name, block in first.items():
        opening = stated[name][0].line if stated[name] else block.line
        statement = " ".join(each.text for each in stated[name] if each.line == opening)
        words = Words.of_markdown(texts[name])
        requirements[name] = Requirement(name, opening, statement or block.title, words, block.ids)
    spec = Spec(purpose, Words(digest("".join(text.split()).encode())), requirements, (), ())
    return Outline(spec, stated, {"": text, **texts}, sorted(parts, key=lambda part: part.line))


def without_checkboxes(text: str) -> str:
    return _CHECKBOX.sub(r"\1", text)
