"""A generated spec's Markdown, and telling it from one that a person has had a hand in."""

import re

from openlore_gov.authoring.specs.replies import Requirement, has_words
from openlore_gov.decisions import prose, spec_text
from openlore_gov.foundation.cache import digest
from openlore_gov.specs.lines import Lines

_SEAL = re.compile(r"<!-- openlore-generated: (\w+) -->")
LEAST_PURPOSE = 50  # Characters, for `openspec validate --strict`.


def render(name: str, purpose: str, requirements: dict[str, Requirement]) -> str:
    said = _plain(purpose) if has_words(purpose) else ""
    if len(said) < LEAST_PURPOSE or re.match(r"(?i)\W*(tbd|todo)\b", said):
        said = f"This spec describes what the code of {prose.code(name)} does today. {said}"
    head = f"# {prose.heading(name)} Specification\n\n"
    body = "\n\n".join(
        [
            "> A model wrote this from the code, which it may have misread.",
            f"## Purpose\n\n{prose.paragraphs(said)}",
            "## Requirements",
            *(_block(title, each) for title, each in requirements.items()),
        ]
    )
    return f"{head}<!-- openlore-generated: {_digest(head + body)} -->\n{body}\n"


def is_untouched(text: str) -> bool:
    seal = _SEAL.search(text)
    return seal is not None and seal[1] == _digest(text.replace(seal[0], ""))


def with_requirements(text: str, requirements: dict[str, Requirement]) -> str:
    lines = Lines(text)
    for title, each in requirements.items():
        spec_text.add_to_section(lines, "Requirements", _block(title, each))
    return str(lines)


def title(text: str) -> str:
    return prose.heading(_plain(text))


def _block(name: str, each: Requirement) -> str:
    blocks = [f"### Requirement: {name}", prose.statement(_plain(each.statement), name)]
    for scenario in (x for x in each.scenarios if x.is_whole):
        first, *more = filter(has_words, scenario.then)
        steps = [("GIVEN", scenario.given), ("WHEN", scenario.when), ("THEN", first)]
        lines = (
            f"- **{word}** {prose.line(re.sub(rf'(?i)^{word} ', '', _plain(text)))}"
            for word, text in [*steps, *(("AND", x) for x in more)]
        )
        blocks += [f"#### Scenario: {title(scenario.name)}", "\n".join(lines)]
    return "\n\n".join(blocks)


def _plain(text: str) -> str:
    """On one line. A comment would hide what follows it from readers, even in backticks."""
    return " ".join(text.split()).replace("<!--", "<! --")


def _digest(text: str) -> str:
    """Line endings, a byte order mark and a formatter's blank lines are no edit."""
    return digest(" ".join(text.lstrip("\ufeff").split()).encode(errors="replace"))[:16]
