"""Rendering a generated spec, and detecting whether a person has edited it since."""

import re

from openlore_gov.authoring.specs.replies import Requirement, has_words
from openlore_gov.decisions import prose, spec_text
from openlore_gov.foundation.cache import digest
from openlore_gov.specs.lines import Lines

_SEAL = re.compile(r"<!-- openlore-generated: (\w+) -->")
LEAST_PURPOSE = 50  # Characters, for `openspec validate --strict`.


def render(name: str, purpose: str, requirements: dict[str, Requirement]) -> str:
    purpose_text = _plain(purpose) if has_words(purpose) else ""
    if len(purpose_text) < LEAST_PURPOSE or re.match(r"(?i)\W*(tbd|todo)\b", purpose_text):
        purpose_text = (
            f"This spec describes what the code of {prose.code(name)} does today. {purpose_text}"
        )
    head = f"# {prose.heading(name)} Specification\n\n"
    body = "\n\n".join(
        [
            "> A model wrote this from the code, which it may have misread.",
            f"## Purpose\n\n{prose.paragraphs(purpose_text)}",
            "## Requirements",
            *(_block(title, requirement) for title, requirement in requirements.items()),
        ]
    )
    return f"{head}<!-- openlore-generated: {_digest(head + body)} -->\n{body}\n"


def is_untouched(text: str) -> bool:
    """Whether the text still has the digest that was written into it when it was generated."""
    seal = _SEAL.search(text)
    return seal is not None and seal[1] == _digest(text.replace(seal[0], ""))


def with_requirements(text: str, requirements: dict[str, Requirement]) -> str:
    lines = Lines(text)
    for title, requirement in requirements.items():
        spec_text.add_to_section(lines, "Requirements", _block(title, requirement))
    return str(lines)


def title(text: str) -> str:
    return prose.heading(_plain(text))


def _block(name: str, requirement: Requirement) -> str:
    blocks = [f"### Requirement: {name}", prose.statement(_plain(requirement.statement), name)]
    for scenario in requirement.scenarios:
        if not scenario.is_complete:
            continue
        first, *more = filter(has_words, scenario.then)
        steps = [("GIVEN", scenario.given), ("WHEN", scenario.when), ("THEN", first)]
        steps += [("AND", text) for text in more]
        lines = (
            f"- **{word}** {prose.line(re.sub(rf'(?i)^{word} ', '', _plain(text)))}"
            for word, text in steps
        )
        blocks += [f"#### Scenario: {title(scenario.name)}", "\n".join(lines)]
    return "\n\n".join(blocks)


def _plain(text: str) -> str:
    """The text on one line, with no HTML comment: one hides what follows, even in backticks."""
    return " ".join(text.split()).replace("<!--", "<! --")


def _digest(text: str) -> str:
    """A digest that ignores line endings, a byte order mark and a formatter's blank lines."""
    return digest(" ".join(text.lstrip("\ufeff").split()).encode(errors="replace"))[:16]
