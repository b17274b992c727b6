"""Functions that call many others."""

from msgspec import Struct

from openlore_gov.analysis.top import Top, top
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph.call_graph import walk
from openlore_gov.graph.records import Node


class GodFunction(Struct, frozen=True):
    node: Node
    callees: list[Node]
    within_two_calls: int  # The number of functions, including itself.


def god_functions(
    analysis: WorkTreeAnalysis, file: str, min_fan_out: int, limit: int
) -> Top[GodFunction]:
    """Those of one file, or with no file of the project. The highest fan-out comes first."""
    call_graph = analysis.call_graph

    def describe(node: Node) -> GodFunction:
        callees = [
            call_graph.nodes[edge.target]
            for edge in call_graph.edges_from(node.key)
            if edge.kind == "calls" and edge.target != node.key
        ]
        return GodFunction(node, callees, len(walk([node.key], call_graph.functions_called, 2)))

    searched = call_graph.by_file[analysis.source_file(file)] if file else analysis.functions
    nodes = [node for node in searched if node.is_function and node.fan_out >= min_fan_out]
    return top(sorted(nodes, key=lambda node: -node.fan_out), limit, describe)
