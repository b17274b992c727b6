"""Which tests reach some code, or a change."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from openlore_gov.analysis import function_context
from openlore_gov.analysis.diffs import changes
from openlore_gov.analysis.diffs.changes import Difference
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph.delta import Delta
from openlore_gov.graph.records import Node


class AffectedTest(Struct, frozen=True):
    path: list[Node]  # The calls that lead from the test to the code.
    route: str  # Set if one of those steps is a request that was matched to this route.

    @property
    def test(self) -> Node:
        return self.path[0]

    @property
    def confidence(self) -> Literal["high", "medium", "low"]:
        if len(self.path) <= 2 and not self.route:
            return "high"
        return "medium" if len(self.path) <= 5 else "low"


class AffectedTests(Struct, frozen=True):
    seeds: list[Node]  # The code whose tests were looked for.
    tests: list[AffectedTest]  # The nearest first.

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(each.test.file for each in self.tests))


def select_tests(
    analysis: WorkTreeAnalysis, names: Sequence[str], base: str, depth: int
) -> AffectedTests:
    """The tests of these symbols or files, and of what changed since `base`.

    With neither names nor a base, they are the tests of what changed since HEAD.
    """
    seeds = [node for name in names for node in analysis.nodes_in(name)]
    if base or not names:
        difference = changes.since(analysis, base or "HEAD")
        seeds += seeds_of(difference, changes.removal_delta(analysis, difference))
    return reaching(analysis, seeds, depth)


def seeds_of(difference: Difference, delta: Delta | None) -> list[Node]:
    """The code that a change may have broken. That includes the callers of a removed function."""
    nodes = [change.node for change in difference.changed] + difference.affected
    if delta:
        for removed in delta.removed:
            nodes += delta.former_callers(removed)
    return list(dict.fromkeys(nodes))


def reaching(
    analysis: WorkTreeAnalysis, seeds: list[Node], depth: int = function_context.TEST_DEPTH
) -> AffectedTests:
    paths = function_context.paths_from_tests(analysis, seeds, depth)
    return AffectedTests(seeds, [AffectedTest(path.nodes, path.route) for path in paths])
