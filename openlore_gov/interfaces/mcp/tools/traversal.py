"""The tools that follow calls from a function."""

from typing import Literal

from msgspec.structs import replace

from openlore_gov.analysis.calls import call_paths
from openlore_gov.analysis.calls.call_paths import CallPath, CostedPath
from openlore_gov.analysis.calls.impact import Impact, Reached, impacts
from openlore_gov.analysis.calls.subgraph import Call, Direction, subgraph
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph import risk
from openlore_gov.interfaces.mcp.tools import answers, governance_json, pages, summaries
from openlore_gov.interfaces.mcp.tools.answers import (
    UNSEEN_CALLS,
    listed,
    listed_top,
    location,
    with_metrics,
)
from openlore_gov.interfaces.mcp.tools.tool import Count, Json, Name
from openlore_gov.interfaces.reports import graph as drawing

_MAX_DEPTH = 20
_MAX_PATHS = 50
_MAX_NODES = 150
_MAX_IMPACTED = 25


def get_subgraph(
    analysis: WorkTreeAnalysis,
    function_name: Name,
    direction: Direction = "downstream",
    max_depth: Count = 3,
    format: Literal["json", "mermaid"] = "json",
) -> Json | str:
    """What a function calls, what calls it, or both, to a depth."""
    depth = min(max_depth, _MAX_DEPTH)
    graph = subgraph(analysis, function_name, direction, depth, _MAX_NODES)
    note = ""
    if graph.reached > len(graph.nodes):
        note = f"Only the nearest {len(graph.nodes)} of {graph.reached:,} nodes. Lower maxDepth."
    if format == "mermaid":
        edges = [replace(call.edge, target=call.callee.key) for call in graph.calls]
        return f"```mermaid\n{drawing.FORMATS['mermaid'](graph.nodes, edges)}```\n{note}"
    seed_keys = {seed.key for seed in graph.seeds}
    answer: Json = {
        "query": {"functionName": function_name, "direction": direction, "maxDepth": depth},
        "seeds": [location(seed) for seed in graph.seeds],
        "stats": {"nodes": len(graph.nodes), "edges": len(graph.calls)},
        "nodes": [
            with_metrics(node) | {"isExternal": False, "isSeed": node.key in seed_keys}
            for node in graph.nodes
        ],
        "edges": [_edge(call) for call in graph.calls],
    }
    if direction != "downstream":
        answer |= answers.possible_callers(analysis, graph.seeds)
    if note:
        answer["truncated"] = note
    if pages.is_long(answer):
        answer["byFile"] = summaries.counts(node.file for node in graph.nodes)
    return answer


def _edge(call: Call) -> Json:
    return {
        "caller": call.caller.name,
        "callee": call.callee.name,
        "callerFile": call.caller.file,
        "calleeFile": call.callee.file,
        "kind": call.edge.kind,
        "callType": call.call_type,
    }


def trace_execution_path(
    analysis: WorkTreeAnalysis,
    entry_function: Name,
    target_function: Name,
    max_depth: Count = 6,
    max_paths: Count = 10,
) -> Json:
    """The call chains from one function to another, shortest first."""
    depth, limit = min(max_depth, _MAX_DEPTH), min(max_paths, _MAX_PATHS)
    result = call_paths.shortest_paths(analysis, entry_function, target_function, depth, limit)
    answer: Json = {
        "entryFunction": entry_function,
        "targetFunction": target_function,
        "pathsFound": len(result.paths),
        "maxDepth": depth,
    }
    if not result.paths:
        hint = UNSEEN_CALLS
        if result.hops_beyond_depth:
            hint = f"There is one of {result.hops_beyond_depth} calls: see find_path."
        return answer | {"paths": [], "message": f"No path within {depth} calls.", "hint": hint}
    answer["shortestPath"] = _chain(result.paths[0])
    answer["paths"] = [
        {"hops": len(path.hops), "chain": _chain(path), "steps": _steps(path)}
        for path in result.paths
    ]
    if result.has_more:
        answer["truncated"] = f"There are more than {limit} paths."
    return answer


def find_path(analysis: WorkTreeAnalysis, from_: Name, to: Name) -> Json:
    """The surest short call route from one function, class or file to another."""
    result = call_paths.surest_path(analysis, from_, to)
    if result.best:
        reason = "Plain, certain calls cost least."
    elif result.exists_in_reverse:
        reason = f"No call route. There is one the other way. {UNSEEN_CALLS}"
    else:
        reason = f"No call route. {UNSEEN_CALLS}"
    return {
        "from": from_,
        "to": to,
        "path": _costed_path(result.best) if result.best else None,
        "alternates": [_costed_path(path) for path in result.alternates],
        "reason": reason,
    }


def _costed_path(costed: CostedPath) -> Json:
    path = costed.path
    return {"chain": _steps(path), "hops": len(path.hops), "distance": round(costed.cost, 2)}


def _chain(path: CallPath) -> str:
    return " → ".join(node.name for node in path.nodes)


def _steps(path: CallPath) -> list[Json]:
    """Each function on the path, with the line on which it calls the next."""
    steps = [
        location(hop.caller) | {"callLine": hop.line, "callType": hop.call_type}
        for hop in path.hops
    ]
    return [*steps, location(path.end)]


def analyze_impact(analysis: WorkTreeAnalysis, symbol: Name, depth: Count = 2) -> Json:
    """The cost of changing a function or class: what depends on it, a risk score, a strategy."""
    results = impacts(analysis, symbol, min(depth, _MAX_DEPTH), _MAX_IMPACTED)
    matches = [_impact(analysis, impact) for impact in results]
    return matches[0] if len(matches) == 1 else {"matches": matches}


def _impact(analysis: WorkTreeAnalysis, impact: Impact) -> Json:
    node = impact.risk.node
    analysis.show_symbol(node)
    answer = {
        "id": node.id,
        "symbol": node.name,
        "file": node.file,
        "line": node.line,
        "className": node.class_name,
        "language": node.language,
        "metrics": {"fanIn": node.fan_in, "fanOut": node.fan_out, "isHub": risk.is_hub(node)},
        "blastRadius": {
            "total": impact.upstream.total + impact.downstream.total,
            "upstream": impact.upstream.total,
            "downstream": impact.downstream.total,
        },
        "riskScore": impact.risk.score,
        "riskLevel": impact.risk.level,
        **listed_top("upstreamChain", impact.upstream, _reached),
        **listed_top("downstreamCriticalPath", impact.downstream, _reached),
        **listed("criticalPathLeaves", impact.leaves, _MAX_IMPACTED, lambda leaf: leaf.name),
        "recommendedStrategy": answers.strategy(impact.risk),
    }
    if possible := answers.possible_callers(analysis, [node]):
        answer |= possible
        if impact.risk.level == "low":
            rationale = "Little is seen to depend on it, but look at possibleCallers first."
            answer["recommendedStrategy"] = {
                "approach": "refactor with tests",
                "rationale": rationale,
            }
    if requirements := governance_json.requirements_json(analysis, impact.governance):
        answer["requirements"] = requirements
    if decisions := governance_json.decisions_json(analysis, impact.governance):
        answer["governingDecisions"] = decisions
    return answer


def _reached(reached: Reached) -> Json:
    return location(reached.node) | {"depth": reached.distance}
