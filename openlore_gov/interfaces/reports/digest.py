"""The specs as one page, for a reader who wants to know what the product does."""

import re
from collections.abc import Iterator
from typing import Any

from openlore_gov.decisions import prose
from openlore_gov.foundation.wording import counted
from openlore_gov.specs import parts
from openlore_gov.specs.outline import Scenario
from openlore_gov.specs.project import Project

_KEYWORD = re.compile(r"(?:GIVEN|WHEN|THEN|AND|BUT|Given|When|Then|And|But)\b:?")


def of_spec(project: Project, name: str, label: str) -> dict[str, Any]:
    spec = project.spec(name)
    assert spec
    parts_by_name = {part.requirement: part for part in parts.of(project, project.spec_paths[name])}
    return {
        "domain": label,
        "purpose": spec.purpose,
        "requirements": [
            {
                "name": title,
                "statement": requirement.statement,
                "scenarios": [
                    {"name": scenario.name, "text": _as_sentence(scenario)}
                    for scenario in parts_by_name[title].scenarios
                ],
            }
            for title, requirement in spec.requirements.items()
        ],
    }


def markdown(specs: list[dict[str, Any]]) -> Iterator[str]:
    requirements = [each for spec in specs for each in spec["requirements"]]
    scenarios = sum(len(each["scenarios"]) for each in requirements)
    sizes = {"spec": len(specs), "requirement": len(requirements), "scenario": scenarios}
    yield from ("# Spec digest", "", ", ".join(counted(n, noun) for noun, n in sizes.items()) + ".")
    for spec in specs:
        yield from ("", f"## {prose.heading(spec['domain'])}", "")
        if spec["purpose"]:
            yield from (prose.paragraphs(spec["purpose"]), "")
        for each in spec["requirements"]:
            yield f"- **{prose.line(each['name'])}**: {prose.line(each['statement'])}"
            for scenario in each["scenarios"]:
                yield f"  - *{prose.line(scenario['name'])}*: {prose.line(scenario['text'])}"


def _as_sentence(scenario: Scenario) -> str:
    """A scenario's steps, joined into one sentence."""
    text = ""
    for step in scenario.steps:
        if keyword := _KEYWORD.match(step):
            word = keyword[0].rstrip(":").lower()
            text = f"{text.rstrip('.,')}, {word}{step[keyword.end() :]}"
        else:
            text += f" {step}"
    return text.lstrip(", ")
