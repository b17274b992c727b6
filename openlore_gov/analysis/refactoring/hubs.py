"""The most called functions, ranked by how critical each is."""

from msgspec import Struct

from openlore_gov.analysis import function_context
from openlore_gov.analysis.top import Top, top
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph import risk
from openlore_gov.graph.records import Node
from openlore_gov.graph.risk import Risk

_VIOLATION_PENALTY = 10
_STABLE = 60


class Hub(Struct, frozen=True):
    risk: Risk
    criticality: float
    has_violation: bool  # Its file has an import that an ADR forbids.

    @property
    def stability(self) -> int:
        return max(0, round(100 - self.criticality))

    @property
    def can_refactor_early(self) -> bool:
        return self.stability >= _STABLE


def critical_hubs(analysis: WorkTreeAnalysis, min_fan_in: int, limit: int) -> Top[Hub]:
    violating = {violation.file for violation in function_context.violations(analysis)}

    def criticality(node: Node) -> float:
        penalty = _VIOLATION_PENALTY if node.file in violating else 0
        return 3 * node.fan_in + 1.5 * node.fan_out + penalty

    def describe(node: Node) -> Hub:
        return Hub(
            risk.assess(analysis.call_graph, node), criticality(node), node.file in violating
        )

    nodes = [node for node in analysis.functions if node.fan_in >= min_fan_in]
    return top(sorted(nodes, key=criticality, reverse=True), limit, describe)
