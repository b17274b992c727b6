"""Requirements with their links and tests, and the links that they could have."""

import textwrap

from msgspec import Struct

from openlore_gov.analysis import enforcement, governance
from openlore_gov.analysis.work_tree import WorkTreeAnalysis, cached_by_files
from openlore_gov.authoring.links import editing, review, suggestions
from openlore_gov.authoring.links.editing import Suggestion
from openlore_gov.authoring.scenarios import scenario_coverage
from openlore_gov.authoring.scenarios.scenario_coverage import ScenarioTests
from openlore_gov.drift.anchors import target_exists
from openlore_gov.foundation.actors import Actor
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.graph import reach
from openlore_gov.graph.call_graph import walk
from openlore_gov.graph.records import Node
from openlore_gov.interfaces.mcp.tools.tool import Json
from openlore_gov.interfaces.reports.links import suggestion_json
from openlore_gov.interfaces.web import version
from openlore_gov.specs import parts, targets
from openlore_gov.specs.formats import Format
from openlore_gov.specs.outline import Part
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Link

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
        for name, path in project.spec_paths.items():
            spec = project.spec(name)
            assert spec
            without_code = {} if project.faults else project.without_code(name)
            requirements = [
                {
                    "name": each.name,
                    "statement": each.statement,
                    "links": by_owner.get((name, each.name), []),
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


def requirement(analysis: WorkTreeAnalysis, label: str, name: str) -> Json:
    project, spec = governance.require_spec(analysis, label)
    path, name = project.spec_paths[spec], project.named(spec, name)
    part = next(
        (each for each in parts.of(project, path) if name and each.requirement == name), None
    )
    if part is None:
        raise OpenloreError(f"{label} has no requirement {name!r}")
    links = (each for each in project.links_of(spec, name) if each.requirement)
    tests = _tests_near(
        analysis, [node for each in links for node in governance.linked(analysis, each)]
    )
    return {
        "line": part.line,
        "text": _without_scenarios(project.format_of(spec), part),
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


def _without_scenarios(spec_format: Format, part: Part) -> str:
    """As Markdown. Gherkin is none, and is shown whole, with its tables and doc strings."""
    if spec_format.is_executable:
        return textwrap.indent(part.text, "    ")
    return part.text.partition("\n#")[0] if part.scenarios else part.text


def suggested(analysis: WorkTreeAnalysis) -> list[Json]:
    return _suggested(analysis, version.of_git(analysis))


class Judgement(Struct, kw_only=True):
    project: str
    spec: str | None
    requirement: str | None
    adr: str | None
    target: str
    advisory: bool
    lenient: bool = False
    accept: bool


def judge(analysis: WorkTreeAnalysis, actor: Actor, given: Judgement) -> str:
    spec, name, adr = given.spec or "", given.requirement or "", given.adr or ""
    project = next((each for each in analysis.projects if each.root == given.project), None)
    if project is None:
        raise OpenloreError(f"there is no {adr or f'{spec} › {name}'} any more")
    path, symbol = targets.split(given.target)
    suggestion = Suggestion(
        project=project,
        spec=spec,
        requirement=name,
        adr=adr,
        path=path,
        symbol=symbol,
        advisory=given.advisory,
        lenient=given.lenient,
    )
    if given.accept:
        review.accept(suggestion)
        # A target that the spec links already keeps its mode, whichever was asked for.
        (written,) = editing.with_one_mode_for_each_target([suggestion])
        mode = "" if adr else f" ({written.link.mode or 'strict'})"
        return f"Linked {given.target}{mode}. Commit {suggestion.link.source}."
    review.reject(suggestion)
    return f"Rejected {given.target}. Commit {suggestion.link.source}."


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


@cached_by_files
def _suggested(analysis: WorkTreeAnalysis, git_version: str) -> list[Json]:
    """`git_version` is only there for the cache key."""

    def row(each: Suggestion) -> Json:
        label = each.spec and governance.spec_label(analysis, each.project.root, each.spec)
        return suggestion_json(each) | {"label": label, "path": each.path, "symbol": each.symbol}

    return [row(each) for each in editing.existing(suggestions.suggest(analysis))]
