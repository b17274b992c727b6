"""Evidence of where a requirement's code is: the history, tagged tests, and its own format."""

import re
from collections.abc import Iterator

from openlore_gov.analysis import function_context
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links.evidence import gathering
from openlore_gov.authoring.links.mentions import Mentions
from openlore_gov.authoring.links.scoring import Clues
from openlore_gov.authoring.scenarios import scenario_coverage
from openlore_gov.code import languages
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.git.churn import CommitFiles
from openlore_gov.specs.project import Project

_MAX_SPECS, _MAX_SOURCES = 3, 15  # In a wider commit, one cannot tell what went with what.
_ANONYMOUS_TEST_LINES = 40
_TAG_DISTANCE = 10  # How many lines a tag may stand above its test function.


def gather(
    analysis: WorkTreeAnalysis,
    project: Project,
    cases: list[scenario_coverage.ScenarioTests],
    mentions: Mentions,
) -> dict[tuple[str, str], Clues]:
    """The clues by spec and requirement. An empty requirement stands for the whole spec."""
    by_owner: dict[tuple[str, str], Clues] = {}
    for owner, path, commit in _changed_together(analysis, project):
        by_owner.setdefault(owner, Clues()).commits.setdefault(path, []).append(commit)
    for case in cases:
        if case.project == project:
            for test in case.tests:
                clues = by_owner.setdefault((case.spec, case.requirement), Clues())
                clues.tested.update(dict.fromkeys(_called_by(analysis, test), test))
    for each in gathering.gather(analysis, project, mentions):
        by_owner.setdefault((each.spec, each.requirement), Clues()).pointers.append(each)
    return by_owner


def _changed_together(
    analysis: WorkTreeAnalysis, project: Project
) -> Iterator[tuple[tuple[str, str], str, str]]:
    """Each spec or requirement, with a source file and the commit that changed them both."""
    folder = "" if project.openspec == "." else re.escape(f"{project.openspec}/")
    pattern = re.compile(rf"{folder}(?P<change>changes/.+?/)?specs/(?P<spec>.+)/spec\.md")
    by_path = function_context.churn(analysis).by_path
    by_commit = {
        touch.commit: touch
        for path in by_path
        if pattern.fullmatch(path)
        for touch in by_path[path]
    }
    for touch in by_commit.values():
        matches = [match for match in map(pattern.fullmatch, touch.paths) if match]
        sources = [
            path for path in touch.paths if languages.is_source(analysis.inside_project(path))
        ]
        owners = {(match["spec"], "") for match in matches}
        if len(owners) > _MAX_SPECS or not 0 < len(sources) <= _MAX_SOURCES:
            continue
        for match in matches:
            if match["change"]:
                names = _delta_requirements(project, touch, match[0])
                owners.update((match["spec"], name) for name in names)
        for owner in owners:
            for path in sources:
                yield owner, path, touch.commit


def _delta_requirements(project: Project, touch: CommitFiles, path: str) -> set[str]:
    """The requirements of a delta, as it was in that commit."""
    objects = project.snapshot.objects
    blob = snapshots.of_commit(objects, objects.commit(touch.commit)).blob(path)
    return project.delta(blob).names if blob else set()


def _called_by(analysis: WorkTreeAnalysis, place: str) -> list[int]:
    """The keys of the nodes that the test at `path:line` calls."""
    path, _, number = place.rpartition(":")
    line, call_graph = int(number), analysis.call_graph
    nodes = call_graph.by_file.get(path, [])
    if not nodes:
        return []
    # The calls of a test that is an anonymous function belong to its module.
    caller, last_line = nodes[0], line + _ANONYMOUS_TEST_LINES
    for node in nodes:
        if node.is_function and node.line - _TAG_DISTANCE <= line <= node.end_line:
            caller, last_line = node, node.end_line
            break
    return [
        edge.target for edge in call_graph.edges_from(caller.key) if line <= edge.line <= last_line
    ]
