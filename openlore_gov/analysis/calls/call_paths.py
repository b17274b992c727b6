"""The chains of calls that lead from one function, class or file to another."""

from itertools import islice, pairwise

from msgspec import Struct

from openlore_gov.analysis.calls.call_types import call_type
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph import paths
from openlore_gov.graph.call_graph import CallGraph
from openlore_gov.graph.records import Node

_ALTERNATES = 2


class Hop(Struct, frozen=True):
    caller: Node
    line: int
    call_type: str


class CallPath(Struct, frozen=True):
    hops: list[Hop]
    end: Node

    @property
    def nodes(self) -> list[Node]:
        return [*(hop.caller for hop in self.hops), self.end]


class ShortestPaths(Struct, frozen=True):
    paths: list[CallPath]
    has_more: bool = False
    hops_beyond_depth: int | None = None  # With no path within the depth, the length of a longer.


class CostedPath(Struct, frozen=True):
    path: CallPath
    cost: float


class SurestPath(Struct, frozen=True):
    best: CostedPath | None
    alternates: list[CostedPath] = []
    exists_in_reverse: bool = False  # Only looked for if there is no path.


def shortest_paths(
    analysis: WorkTreeAnalysis, source: str, target: str, depth: int, limit: int
) -> ShortestPaths:
    call_graph = analysis.call_graph
    start, goal = _keys(analysis, source), _keys(analysis, target)
    routes = list(islice(paths.shortest_first(call_graph, start, goal, depth), limit + 1))
    if routes:
        found = [_call_path(call_graph, route) for route in routes[:limit]]
        return ShortestPaths(found, has_more=len(routes) > limit)
    longer = next(paths.shortest_first(call_graph, start, goal, None), None)
    return ShortestPaths([], hops_beyond_depth=len(longer) - 1 if longer else None)


def surest_path(analysis: WorkTreeAnalysis, source: str, target: str) -> SurestPath:
    """The path that costs least, where plain and certain calls are cheapest."""
    call_graph = analysis.call_graph
    start, goal = _keys(analysis, source), _keys(analysis, target)
    best = paths.cheapest(call_graph, start, goal)
    if not best:
        return SurestPath(None, exists_in_reverse=bool(paths.cheapest(call_graph, goal, start)))
    routes = paths.shortest_first(call_graph, start, goal, len(best) + 1)
    alternates = islice((route for route in routes if route != best), _ALTERNATES)
    return SurestPath(
        _costed(call_graph, best), [_costed(call_graph, route) for route in alternates]
    )


def _keys(analysis: WorkTreeAnalysis, name: str) -> list[int]:
    return [node.key for node in analysis.nodes_in(name)]


def _costed(call_graph: CallGraph, route: list[int]) -> CostedPath:
    cost = sum(paths.step_cost(call_graph, caller, callee) for caller, callee in pairwise(route))
    return CostedPath(_call_path(call_graph, route), cost)


def _call_path(call_graph: CallGraph, route: list[int]) -> CallPath:
    hops = []
    for caller, callee in pairwise(route):
        edge = call_graph.callees(caller).get(callee) or call_graph.callers(callee)[caller]
        hops.append(Hop(call_graph.nodes[caller], edge.line, call_type(call_graph, edge, callee)))
    return CallPath(hops, call_graph.nodes[route[-1]])
