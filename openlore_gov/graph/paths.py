"""Routes through the graph, from some functions to others."""

import heapq
from collections.abc import Iterator

from openlore_gov.graph.call_graph import CallGraph, walk

_MAX_STEPS = 100_000  # Among many cycles, there are too many routes to try them all.


def shortest_first(
    call_graph: CallGraph, start: list[int], goal: list[int], depth: int | None
) -> Iterator[list[int]]:
    """Every route of at least one step that visits nothing twice. Ties go to the surer edges."""
    to_goal = walk(goal, call_graph.callers, depth)
    # A heap of routes, by least total length, then steps still to go, then doubt.
    waiting = [(0, 0, 0.0, [key]) for key in start]
    for _ in range(_MAX_STEPS):
        if not waiting:
            return
        _, _, doubt, route = heapq.heappop(waiting)
        if len(route) > 1 and route[-1] in goal:
            yield route
            continue
        for key, edge in call_graph.callees(route[-1]).items():
            if key in to_goal and key not in route:
                length = len(route) + to_goal[key][0]
                if depth is None or length <= depth:
                    total_doubt = doubt + 1 - edge.confidence
                    heapq.heappush(waiting, (length, to_goal[key][0], total_doubt, [*route, key]))


def cheapest(call_graph: CallGraph, start: list[int], goal: list[int]) -> list[int] | None:
    """The route with the lowest sum of `step_cost`, or None if there is no route."""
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
    """One for a direct call that is certain. Doubt costs more, and so does any other edge."""
    edge = call_graph.callees(source)[target]
    is_direct_call = edge.kind == "calls" and edge.target == target
    return 1 / edge.confidence + (0 if is_direct_call else 1)
