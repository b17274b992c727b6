"""The functions that changed since a commit, ranked by risk."""

from msgspec import Struct

from openlore_gov.analysis import function_context
from openlore_gov.analysis.diffs import change_risk, changes
from openlore_gov.analysis.diffs.changes import Changed
from openlore_gov.analysis.file_patterns import matches
from openlore_gov.analysis.top import Top, top
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph.reach import ReachingTest


class RiskyChange(Struct, frozen=True):
    change: Changed
    score: float
    reach: float
    caller_count: int  # Outside tests. A function that reads a changed value counts too.
    tests: list[ReachingTest]


class ChangedFunctions(Struct, frozen=True):
    changed: Top[RiskyChange]
    removed: list[str]  # Each as `path::symbol`.
    file_count: int


def changed_functions(
    analysis: WorkTreeAnalysis, base: str, limit: int, pattern: str = ""
) -> ChangedFunctions:
    """Those in the files that match the pattern, or with none in all files."""
    difference = changes.since(analysis, base)
    changed = [each for each in difference.changed if matches(pattern, each.node.file)]
    scores = {change: change_risk.score(analysis, change) for change in changed}
    ranked = sorted(changed, key=lambda change: -scores[change])
    return ChangedFunctions(
        changed=top(ranked, limit, lambda change: _describe(analysis, change, scores[change])),
        removed=[each for each in difference.removed if matches(pattern, each.partition("::")[0])],
        file_count=sum(matches(pattern, change.path) for change in difference.files),
    )


def _describe(analysis: WorkTreeAnalysis, change: Changed, score: float) -> RiskyChange:
    call_graph = analysis.call_graph
    tests: dict[int, ReachingTest] = {}
    for node in (change.node, *change.readers):
        for test in function_context.nearest_tests_with_routes(analysis, node):
            tests.setdefault(test.node.key, test)
    callers = {call_graph.nodes[key] for key in call_graph.callers(change.node.key)}
    callers.update(change.readers)
    return RiskyChange(
        change=change,
        score=score,
        reach=change_risk.reach(analysis, change),
        caller_count=sum(caller.role != "test" for caller in callers),
        tests=list(tests.values()),
    )
