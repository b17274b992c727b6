"""How one function uses another, in the words that answers use."""

from openlore_gov.graph.call_graph import CallGraph
from openlore_gov.graph.records import Edge


def call_type(call_graph: CallGraph, edge: Edge, callee: int) -> str:
    """How an edge leads to `callee`, which is its target or a method that overrides the target."""
    if edge.target != callee:
        return "override"
    if edge.kind == "references":
        return "callback"
    if edge.kind != "calls":
        return edge.kind
    return "method" if call_graph.nodes[callee].kind == "method" else "direct"
