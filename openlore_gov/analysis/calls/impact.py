"""What it costs to change a function or a class."""

from msgspec import Struct

from openlore_gov.analysis import governance
from openlore_gov.analysis.governance import Governance
from openlore_gov.analysis.top import Top, top
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph import risk
from openlore_gov.graph.records import Node
from openlore_gov.graph.risk import Risk

_MAX_NAMESAKES = 5


class Reached(Struct, frozen=True):
    node: Node
    distance: int


class Impact(Struct, frozen=True):
    risk: Risk
    upstream: Top[Reached]
    downstream: Top[Reached]
    leaves: list[Node]  # The functions downstream that call no other.
    governance: Governance


def impacts(analysis: WorkTreeAnalysis, name: str, depth: int, limit: int) -> list[Impact]:
    """The impact of each symbol of this name. A name that too many share is an error."""
    namesakes = [
        node for node in analysis.call_graph.matching(name) if analysis.is_in_project(node.file)
    ]
    nodes = [node for node in namesakes if node.role == "product"] or namesakes
    if not nodes or len(nodes) > _MAX_NAMESAKES:
        nodes = analysis.symbol(name)
    return [_impact(analysis, node, depth, limit) for node in nodes]


def _impact(analysis: WorkTreeAnalysis, node: Node, depth: int, limit: int) -> Impact:
    call_graph = analysis.call_graph
    assessed = risk.assess(call_graph, node, depth)

    def nearest(distances: dict[int, int]) -> Top[Reached]:
        return top(
            list(distances), limit, lambda key: Reached(call_graph.nodes[key], distances[key])
        )

    return Impact(
        risk=assessed,
        upstream=nearest(assessed.upstream),
        downstream=nearest(assessed.downstream),
        leaves=[
            call_graph.nodes[key]
            for key in assessed.downstream
            if not any(call_graph.functions_called(key))
        ],
        governance=governance.governing(analysis, [node]),
    )
