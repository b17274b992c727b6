"""The part of the call graph around a function."""

from typing import Literal

from msgspec import Struct

from openlore_gov.analysis.calls.call_types import call_type
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph.call_graph import walk
from openlore_gov.graph.records import Edge, Node

Direction = Literal["downstream", "upstream", "both"]


class Call(Struct, frozen=True):
    caller: Node
    callee: Node  # The edge's target, or a method that overrides it.
    edge: Edge
    call_type: str


class Subgraph(Struct, frozen=True):
    seeds: list[Node]
    nodes: list[Node]  # The nearest first.
    calls: list[Call]
    reached: int  # The number of nodes within the depth, including any over the limit.


def subgraph(
    analysis: WorkTreeAnalysis, name: str, direction: Direction, depth: int, limit: int
) -> Subgraph:
    call_graph = analysis.call_graph
    seeds = analysis.nodes_in(name)
    start = [seed.key for seed in seeds]
    trails = []
    if direction != "upstream":
        trails.append(walk(start, call_graph.functions_called, depth))
    if direction != "downstream":
        trails.append(walk(start, call_graph.callers, depth))
    distances = [(distance, key) for trail in trails for key, (distance, _) in trail.items()]
    distances.sort(key=lambda pair: pair[0])
    keys = list(dict.fromkeys(key for _, key in distances))
    nodes = {key: call_graph.nodes[key] for key in keys[:limit]}
    calls = [
        Call(caller, nodes[key], edge, call_type(call_graph, edge, key))
        for caller in nodes.values()
        for key, edge in call_graph.callees(caller.key).items()
        if key in nodes
    ]
    return Subgraph(seeds, list(nodes.values()), calls, len(keys))
