"""Functions that can be refactored with little risk, as little depends on them or they on it."""

from typing import Literal

from msgspec import Struct

from openlore_gov.analysis import function_context
from openlore_gov.analysis.file_patterns import functions_matching
from openlore_gov.analysis.top import Top, top
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph import risk
from openlore_gov.graph.records import Node

LeafOrder = Literal["fanIn", "name", "file"]


class Candidate(Struct, frozen=True):
    node: Node
    risk_score: int


def low_risk_functions(analysis: WorkTreeAnalysis, pattern: str, limit: int) -> Top[Candidate]:
    """Functions with few callers and callees. Those of low risk lead, the most complex first."""
    entry_points = function_context.entry_points(analysis)
    nodes = [
        node
        for node in functions_matching(analysis, pattern)
        if node.fan_in <= 2 and node.fan_out <= 3 and node.key not in entry_points
    ]

    def rank(node: Node) -> tuple[bool, int]:
        is_risky = risk.level_of(function_context.risk_of(analysis, node)) != "low"
        return is_risky, -node.complexity

    return _first(analysis, sorted(nodes, key=rank), limit)


def leaf_functions(
    analysis: WorkTreeAnalysis, pattern: str, order: LeafOrder, limit: int
) -> Top[Candidate]:
    """Functions that call nothing else in the repository."""
    nodes = [node for node in functions_matching(analysis, pattern) if not node.fan_out]
    if order == "fanIn":
        nodes.sort(key=lambda node: (-node.fan_in, node.name.casefold()))
    elif order == "name":
        nodes.sort(key=lambda node: node.name.casefold())
    return _first(analysis, nodes, limit)


def _first(analysis: WorkTreeAnalysis, nodes: list[Node], limit: int) -> Top[Candidate]:
    return top(nodes, limit, lambda node: Candidate(node, function_context.risk_of(analysis, node)))
