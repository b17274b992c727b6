"""Routes through the graph, from some functions to others."""

import heapq
from collections.abc import Iterator

from openlore_gov.graph.call_graph import CallGraph, walk


def shortest_first(
    call_graph: CallGraph, start: list[int], goal: list[int], depth: int | None
) -> Iterator[list[int]]:
    """Every route of at least one step that visits nothing twice. Ties go to the surer edges."""
    left = walk(goal, call_graph.callers, depth)
    waiting = [(0, 0, 0.0, [key]) for key in start]
    for _ in range(100_000):  # In a knot of cycles, routes are past counting.
        if not waiting:
            return
        _, _, doubt, route = heapq.heappop(waiting)
        if len(route) > 1 and route[-1] in goal:
            yield route
            continue
        for key, edge in call_graph.callees(route[-1]).items():
            if key in left and key not in route:
                length = len(route) + left[key][0]
                if depth is None or length <= depth:
                    more = doubt + 1 - edge.confidence
                    heapq.heappush(waiting, (length, left[key][0], more, [*route, key]))


def cheapest(call_graph: CallGraph, start: list[int], goal: list[int]) -> list[int] | None:
    """A step costs one, and more the less sure its edge is, or if it is no plain call."""
    waiting, done = [(0.0, [key]) for key in start], set()
    while waiting:
        cost, route = heapq.heappop(waiting)
        if route[-1] in goal:
            return route
        if route[-1] not in done:
            done.add(route[-1])
            for key in call_graph.callees(route[-1]).keys() - done:
                heapq.heappush(
                    waiting, (cost + step_cost(call_graph, route[-1], key), [*route, key])
                )
    return None


def step_cost(call_graph: CallGraph, source: int, target: int) -> float:
    edge = call_graph.callees(source)[target]
    return 1 / edge.confidence + (edge.kind != "calls" or edge.target != target)
