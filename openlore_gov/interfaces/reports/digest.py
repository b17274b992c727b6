"""The specs as one page, for a reader who wants to know what the product does."""

import re
from collections.abc import Iterator
from typing import Any

from openlore_gov.decisions import prose
from openlore_gov.foundation.wording import counted
from openlore_gov.specs import parts
from openlore_gov.specs.parts import Scenario
from openlore_gov.specs.project import Project

_KEYWORD = re.compile(r"(?:GIVEN|WHEN|THEN|AND|BUT)\b:?")


def of_spec(project: Project, name: str, label: str) -> dict[str, Any]:
    spec = project.spec(name)
    assert spec
    written = {x.requirement: x for x in parts.of(project, project.spec_paths[name])}
    return {
        "domain": label,
        "purpose": spec.purpose,
        "requirements": [
            {
                "name": title,
                "statement": each.statement,
                "scenarios": [{"name": x.name, "text": _told(x)} for x in written[title].scenarios],
            }
            for title, each in spec.requirements.items()
        ],
    }


def markdown(specs: list[dict[str, Any]]) -> Iterator[str]:
    requirements = [each for spec in specs for each in spec["requirements"]]
    scenarios = sum(len(each["scenarios"]) for each in requirements)
    sizes = {"spec": len(specs), "requirement": len(requirements), "scenario": scenarios}
    yield from ("# Spec digest", "", ", ".join(counted(n, noun) for noun, n in sizes.items()) + ".")
    for spec in specs:
        yield from ("", f"## {prose.heading(spec['domain'])}", "")
        yield from [prose.paragraphs(spec["purpose"]), ""] * bool(spec["purpose"])
        for each in spec["requirements"]:
            yield f"- **{prose.line(each['name'])}**: {prose.line(each['statement'])}"
            yield from (
                f"  - *{prose.line(x['name'])}*: {prose.line(x['text'])}" for x in each["scenarios"]
            )


def _told(scenario: Scenario) -> str:
    """Its steps as one sentence."""
    text = ""
    for step in scenario.steps:
        keyword = _KEYWORD.match(step)
        lead = f", {keyword[0].rstrip(':').lower()}" if keyword else " "
        text = text.rstrip(".,") if keyword else text
        text += lead + step[keyword.end() if keyword else 0 :]
    return text.lstrip(", ")
