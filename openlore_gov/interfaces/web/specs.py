"""Requirements with their links and tests."""

import textwrap

from openlore_gov.analysis import enforcement, governance
from openlore_gov.analysis.work_tree import WorkTreeAnalysis, cached_by_files
from openlore_gov.authoring.scenarios import scenario_coverage
from openlore_gov.authoring.scenarios.scenario_coverage import ScenarioTests
from openlore_gov.drift.anchors import target_exists
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.graph import reach
from openlore_gov.graph.call_graph import walk
from openlore_gov.graph.records import Node
from openlore_gov.interfaces.mcp.tools.tool import Json
from openlore_gov.specs import parts
from openlore_gov.specs.formats import Format
from openlore_gov.specs.outline import Part
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Link, Requirement

_TEST_DISTANCE = 3  # In calls. Further away, most tests of a program reach most of it.
_TESTS_SHOWN = 30


@cached_by_files
def listing(analysis: WorkTreeAnalysis) -> Json:
    found = []
    for project in analysis.projects:
        by_owner: dict[tuple[str, str], list[Json]] = {}
        links: dict[tuple[str, str], list[Link]] = {}
        for link in project.links:
            links.setdefault(link.key[:2], []).append(link)
            by_owner.setdefault(link.key[:2], []).append(_link(project, link))
        guards = enforcement.of_requirements(project)
        for name, path in project.spec_paths.items():
            spec = project.spec(name)
            assert spec
            without_code = {} if project.faults else project.without_code(name)
            by_name = {part.requirement: part for part in parts.of(project, path)}
            requirements = [
                {
                    "name": each.name,
                    "statement": each.statement,
                    "caption": _caption(each, by_name.get(each.name)),
                    "links": by_owner.get((name, each.name), []),
                    "guard": guards.get((name, each.name), "only ranked"),
                    "hasNoCode": each.name in without_code and (name, each.name) not in by_owner,
                    "level": int(enforcement.of_links(project, links.get((name, each.name), []))),
                }
                for each in spec.requirements.values()
            ]
            found.append(
                {
                    "name": governance.spec_label(analysis, project.root, name),
                    "path": path,
                    "purpose": spec.purpose,
                    "history": project.is_history(name),
                    "links": by_owner.get((name, ""), []),
                    "level": int(enforcement.of_links(project, links.get((name, ""), []))),
                    "requirements": requirements,
                }
            )
    return {"specs": found, "problems": governance.faults(analysis)}


def _caption(requirement: Requirement, part: Part | None) -> str:
    """Words for a requirement whose name is an id, such as `FR-003` or `Story 1.2`."""
    if part is None:
        return ""
    if part.title.startswith(f"{requirement.name}: "):
        return part.title.removeprefix(f"{requirement.name}: ")
    return requirement.statement if part.is_named_by_id else ""


def requirement(analysis: WorkTreeAnalysis, label: str, name: str) -> Json:
    project, spec = governance.require_spec(analysis, label)
    part = _require_part(project, spec, name)
    path, name = project.spec_paths[spec], part.requirement
    links = (each for each in project.links_of(spec, name) if each.requirement)
    tests = _tests_near(
        analysis, [node for each in links for node in governance.linked(analysis, each)]
    )
    text = _without_scenarios(project.format_of(spec), part)
    return {
        "line": part.line,
        "text": text,
        "isWhole": len(text) >= len(part.text),
        "scenarios": [
            {
                "name": each.scenario.name,
                "steps": each.scenario.steps,
                "tests": each.tests,
                "isTagged": each.is_tagged,
            }
            for each in _cases(analysis).get((path, name), ())
        ],
        "tests": [each.id for each in tests[:_TESTS_SHOWN]],
        "testCount": len(tests),
    }


def wording(analysis: WorkTreeAnalysis, label: str, name: str) -> str:
    """A requirement with its scenarios, as Markdown. With no name, what its spec is about."""
    project, spec = governance.require_spec(analysis, label)
    if name:
        part = _require_part(project, spec, name)
        is_markdown = not project.format_of(spec).is_executable
        return part.text if is_markdown else textwrap.indent(part.text, "    ")
    found = project.spec(spec)
    assert found
    return "\n".join([found.purpose, "", *(f"- {each}" for each in found.requirements)])


def _require_part(project: Project, spec: str, name: str) -> Part:
    name = project.named(spec, name)
    for part in parts.of(project, project.spec_paths[spec]):
        if name and part.requirement == name:
            return part
    raise OpenloreError(f"{spec} has no requirement {name!r}")


def _without_scenarios(spec_format: Format, part: Part) -> str:
    """As Markdown. Gherkin is none, and is shown whole, with its tables and doc strings."""
    if spec_format.is_executable:
        return textwrap.indent(part.text, "    ")
    return part.text.partition("\n#")[0] if part.scenarios else part.text


def _link(project: Project, link: Link) -> Json:
    about = {"target": link.target, "path": link.path, "symbol": link.symbol}
    modes = {"advisory": link.advisory, "lenient": link.lenient}
    return about | modes | {"isBroken": not target_exists(project, link)}


@cached_by_files
def _cases(analysis: WorkTreeAnalysis) -> dict[tuple[str, str], list[ScenarioTests]]:
    found: dict[tuple[str, str], list[ScenarioTests]] = {}
    for case in scenario_coverage.coverage(analysis, discover=True).cases:
        found.setdefault((case.path, case.requirement), []).append(case)
    return found


def _tests_near(analysis: WorkTreeAnalysis, linked: list[Node]) -> list[Node]:
    """Return the tests that reach these nodes within a few calls, the nearest first."""
    call_graph = analysis.call_graph
    reached = walk((each.key for each in linked), call_graph.callers, _TEST_DISTANCE)
    nodes = (call_graph.nodes[key] for key in reached)
    return [each for each in nodes if each.role == "test" and reach.is_test(each)]
