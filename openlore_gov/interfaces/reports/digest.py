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
            yield from _scenario_lines(each)


def _scenario_lines(requirement: dict[str, Any]) -> Iterator[str]:
    """Nothing is said twice. In Gherkin a requirement is its scenario, and Kiro's have no names."""
    for scenario in requirement["scenarios"]:
        name, text = scenario["name"], scenario["text"]
        if _is_the_statement(text, requirement["statement"]):
            continue
        if _words(text).startswith(_words(name)):
            yield f"  - {prose.line(text)}"
        else:
            yield f"  - *{prose.line(name)}*: {prose.line(text)}"


def _is_the_statement(steps: str, statement: str) -> bool:
    """The steps of a Gherkin background come before the scenario's own."""
    return bool(_KEYWORD.match(statement)) and _words(steps).endswith(_words(statement))


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def _as_sentence(scenario: Scenario) -> str:
    """A scenario's steps, joined into one sentence."""
    if len(scenario.steps) == 1 and scenario.steps[0].startswith(scenario.name):
        return scenario.steps[0]  # A criterion, which is a sentence already.
    text = ""
    for step in scenario.steps:
        if keyword := _KEYWORD.match(step):
            word = keyword[0].rstrip(":").lower()
            text = f"{text.rstrip('.,')}, {word}{step[keyword.end() :]}"
        else:
            text += f" {step}"
    return text.lstrip(", ")
