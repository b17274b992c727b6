"""What history and tagged tests say about where a requirement's code is."""

import re

from openlore_gov.analysis import function_context
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links.scoring import Clues
from openlore_gov.authoring.scenarios import scenario_coverage
from openlore_gov.code import languages
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.git.churn import Touch
from openlore_gov.specs.project import Project

_MAX_SPECS, _MAX_SOURCES = 3, 15  # In a wider commit, one cannot tell what went with what.
_ANONYMOUS_TEST_LINES = 40


def gather(
    analysis: WorkTreeAnalysis, project: Project, cases: list[scenario_coverage.Case]
) -> dict[tuple[str, str], Clues]:
    """By spec and requirement. The empty name is the spec as a whole."""
    found: dict[tuple[str, str], Clues] = {}
    start = "" if project.openspec == "." else re.escape(f"{project.openspec}/")
    pattern = re.compile(rf"{start}(changes/.+?/)?specs/(.+)/spec\.md")
    by_path = function_context.churn(analysis).by_path
    for touch in {
        x.commit: x for path in by_path if pattern.fullmatch(path) for x in by_path[path]
    }.values():
        specs = [*filter(None, map(pattern.fullmatch, touch.paths))]
        sources = [
            path for path in touch.paths if languages.is_source(analysis.inside_project(path))
        ]
        if len({each[2] for each in specs}) <= _MAX_SPECS and 0 < len(sources) <= _MAX_SOURCES:
            owners = {
                (x[2], y)
                for x in specs
                for y in ["", *(_named(project, touch, x[0]) if x[1] else ())]
            }
            for owner in owners:
                for path in sources:
                    found.setdefault(owner, Clues()).commits.setdefault(path, []).append(
                        touch.commit
                    )
    for case in cases:
        if case.project == project:
            for test in case.tests:
                clues = found.setdefault((case.spec, case.requirement), Clues())
                clues.tested.update(dict.fromkeys(_called_by(analysis, test), test))
    return found


def _named(project: Project, touch: Touch, path: str) -> set[str]:
    """The requirements of a delta, as it was in that commit."""
    objects = project.snapshot.objects
    blob = snapshots.of_commit(objects, objects.commit(touch.commit)).blob(path)
    return project.delta(blob).names if blob else set()


def _called_by(analysis: WorkTreeAnalysis, place: str) -> list[int]:
    path, _, number = place.rpartition(":")
    line, call_graph = int(number), analysis.call_graph
    nodes = call_graph.by_file.get(path, [])
    own = [x for x in nodes if x.is_function and x.line - 10 <= line <= x.end_line][:1]
    last = own[0].end_line if own else line + _ANONYMOUS_TEST_LINES
    edges = (edge for node in own or nodes[:1] for edge in call_graph.edges_from(node.key))
    return [edge.target for edge in edges if line <= edge.line <= last]
