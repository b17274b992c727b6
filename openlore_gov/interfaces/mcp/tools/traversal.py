"""The tools that follow calls from a function."""

from itertools import islice, pairwise
from typing import Literal

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph import paths, risk
from openlore_gov.graph.call_graph import walk
from openlore_gov.graph.records import Edge, Node
from openlore_gov.interfaces.mcp.tools import answers, governance_json
from openlore_gov.interfaces.mcp.tools.answers import listed
from openlore_gov.interfaces.mcp.tools.tool import Count, Json, Name
from openlore_gov.interfaces.reports import graph as drawing

_MAX_DEPTH, _MAX_PATHS, _MAX_NODES = 20, 50, 150


def get_subgraph(
    analysis: WorkTreeAnalysis,
    function_name: Name,
    direction: Literal["downstream", "upstream", "both"] = "downstream",
    max_depth: Count = 3,
    format: Literal["json", "mermaid"] = "json",
) -> Json | str:
    """What a function calls, what calls it, or both, to a depth."""
    call_graph, depth = analysis.call_graph, min(max_depth, _MAX_DEPTH)
    seeds = {node.key: node for node in analysis.nodes_in(function_name)}
    steps = {"downstream": call_graph.functions_called, "upstream": call_graph.callers}
    trails = [walk(seeds, step, depth) for way, step in steps.items() if direction in (way, "both")]
    reached = sorted(
        ((far, key) for each in trails for key, (far, _) in each.items()), key=lambda x: x[0]
    )
    keys = list(dict.fromkeys(key for _, key in reached))
    nodes = {key: call_graph.nodes[key] for key in keys[:_MAX_NODES]}
    pairs = [(a, b, edge) for a in nodes for b, edge in call_graph.callees(a).items() if b in nodes]
    cut = f"Only the nearest {len(nodes)} of {len(keys):,} nodes. Lower maxDepth." * (
        len(keys) > len(nodes)
    )
    if format == "mermaid":
        edges = [Edge(a, b, edge.kind, edge.confidence, edge.line) for a, b, edge in pairs]
        return f"```mermaid\n{drawing.FORMATS['mermaid']([*nodes.values()], edges)}```\n{cut}"
    return {
        "query": {"functionName": function_name, "direction": direction, "maxDepth": depth},
        "seeds": [answers.place(node) for node in seeds.values()],
        "stats": {"nodes": len(nodes), "edges": len(pairs)},
        "nodes": [
            answers.measured(node) | {"isExternal": False, "isSeed": key in seeds}
            for key, node in nodes.items()
        ],
        "edges": [
            {
                "caller": nodes[a].name,
                "callee": nodes[b].name,
                "callerFile": nodes[a].file,
                "calleeFile": nodes[b].file,
                "kind": edge.kind,
                "callType": call_type(analysis, edge, b),
            }
            for a, b, edge in pairs
        ],
        **({"truncated": cut} if cut else {}),
    }


def call_type(analysis: WorkTreeAnalysis, edge: Edge, target: int) -> str:
    if edge.target != target:
        return "override"
    if edge.kind != "calls":
        return "callback" if edge.kind == "references" else edge.kind
    return "method" if analysis.call_graph.nodes[target].kind == "method" else "direct"


def trace_execution_path(
    analysis: WorkTreeAnalysis,
    entry_function: Name,
    target_function: Name,
    max_depth: Count = 6,
    max_paths: Count = 10,
) -> Json:
    """The call chains from one function to another, shortest first."""
    call_graph, limit, depth = (
        analysis.call_graph,
        min(max_paths, _MAX_PATHS),
        min(max_depth, _MAX_DEPTH),
    )
    start, goal = (
        [x.key for x in analysis.nodes_in(name)] for name in (entry_function, target_function)
    )
    routes = list(islice(paths.shortest_first(call_graph, start, goal, depth), limit + 1))
    shown = [
        {
            "hops": len(route) - 1,
            "chain": " → ".join(call_graph.nodes[key].name for key in route),
            "steps": steps(analysis, route),
        }
        for route in routes[:limit]
    ]
    answer = {"entryFunction": entry_function, "targetFunction": target_function}
    answer |= {"pathsFound": len(shown), "maxDepth": depth}  # type: ignore[dict-item]
    if shown:
        more = {"truncated": f"There are more than {limit} paths."} if len(routes) > limit else {}
        return {**answer, "shortestPath": shown[0]["chain"], "paths": shown, **more}
    longer = next(paths.shortest_first(call_graph, start, goal, None), None)
    hint = (
        f"There is one of {len(longer) - 1} calls: see find_path."
        if longer
        else answers.UNSEEN_CALLS
    )
    return {**answer, "paths": [], "message": f"No path within {depth} calls.", "hint": hint}


def find_path(analysis: WorkTreeAnalysis, from_: Name, to: Name) -> Json:
    """The surest short call route from one function, class or file to another."""
    call_graph = analysis.call_graph
    start, goal = ([x.key for x in analysis.nodes_in(name)] for name in (from_, to))
    if not (found := paths.cheapest(call_graph, start, goal)):
        way_back = "There is one the other way. " * bool(paths.cheapest(call_graph, goal, start))
        reason = f"No call route. {way_back}{answers.UNSEEN_CALLS}"
        return {"from": from_, "to": to, "path": None, "alternates": [], "reason": reason}

    def shown(route: list[int]) -> Json:
        cost = sum(paths.step_cost(call_graph, *pair) for pair in pairwise(route))
        return {"chain": steps(analysis, route), "hops": len(route) - 1, "distance": round(cost, 2)}

    others = (
        x for x in paths.shortest_first(call_graph, start, goal, len(found) + 1) if x != found
    )
    return {
        "from": from_,
        "to": to,
        "path": shown(found),
        "alternates": [shown(route) for route in islice(others, 2)],
        "reason": "Plain, certain calls cost least.",
    }


def steps(analysis: WorkTreeAnalysis, route: list[int]) -> list[Json]:
    """Each with the line on which it leads to the next."""
    call_graph = analysis.call_graph
    shown = [answers.place(call_graph.nodes[key]) for key in route]
    for step, (a, b) in zip(shown, pairwise(route), strict=False):
        edge = call_graph.callees(a).get(b) or call_graph.callers(b)[a]
        step |= {"callLine": edge.line, "callType": call_type(analysis, edge, b)}
    return shown


def analyze_impact(analysis: WorkTreeAnalysis, symbol: Name, depth: Count = 2) -> Json:
    """The cost of changing a function or class: what depends on it, a risk score, a strategy."""
    namesakes = [x for x in analysis.call_graph.matching(symbol) if analysis.holds(x.file)]
    own = [node for node in namesakes if node.role == "product"] or namesakes
    nodes = own if 0 < len(own) <= 5 else analysis.symbol(symbol)
    matches = [_impact(analysis, node, min(depth, _MAX_DEPTH)) for node in nodes]
    return matches[0] if len(matches) == 1 else {"matches": matches}


def _impact(analysis: WorkTreeAnalysis, node: Node, depth: int) -> Json:
    found, nodes = risk.assess(analysis.call_graph, node, depth), analysis.call_graph.nodes
    up, down = found.upstream, found.downstream
    analysis.show_symbol(node)
    leaves = [nodes[key].name for key in down if not any(analysis.call_graph.functions_called(key))]
    return {
        "id": node.id,
        "symbol": node.name,
        "file": node.file,
        "line": node.line,
        "className": node.class_name,
        "language": node.language,
        "metrics": {"fanIn": node.fan_in, "fanOut": node.fan_out, "isHub": risk.is_hub(node)},
        "blastRadius": {"total": len(up) + len(down), "upstream": len(up), "downstream": len(down)},
        "riskScore": found.score,
        "riskLevel": found.level,
        **listed("upstreamChain", [*up], 25, lambda x: answers.place(nodes[x]) | {"depth": up[x]}),
        **listed(
            "downstreamCriticalPath",
            [*down],
            25,
            lambda x: answers.place(nodes[x]) | {"depth": down[x]},
        ),
        **listed("criticalPathLeaves", leaves, 25, str),
        "recommendedStrategy": dict(zip(("approach", "rationale"), found.strategy, strict=True)),
        **{key: value for key, value in governance_json.over(analysis, [node]).items() if value},
    }
