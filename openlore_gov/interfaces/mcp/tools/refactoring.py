"""The tools that say what to refactor."""

from collections import Counter
from typing import Literal

from openlore_gov.analysis import function_context, governance
from openlore_gov.analysis.work_tree import WorkTreeAnalysis, cached_by_files
from openlore_gov.graph import risk, structure
from openlore_gov.graph.call_graph import walk
from openlore_gov.graph.clones import CloneGroup, clones
from openlore_gov.graph.records import Node
from openlore_gov.interfaces.mcp.tools import answers
from openlore_gov.interfaces.mcp.tools.answers import listed
from openlore_gov.interfaces.mcp.tools.tool import Count, Json, Least, Pattern, Word


def get_refactor_report(analysis: WorkTreeAnalysis) -> Json:
    """Functions ranked by structural trouble: fan-in, fan-out, complexity, cycles, many duties."""
    found, rings = priorities(analysis), _rings(analysis)
    issues = Counter(issue for each in found for issue in each["issues"])
    return {
        "generatedAt": answers.now(),
        "stats": {
            "totalFunctions": len(analysis.functions),
            "withIssues": len(found),
            "highFanIn": issues["high_fan_in"],
            "highFanOut": issues["high_fan_out"],
            "highComplexity": issues["high_complexity"],
            "srpViolations": issues["multi_requirement"],
            "cycleParticipants": issues["in_cycle"],
            "cyclesDetected": len(rings),
        },
        **listed("priorities", found, 20, dict),
        **listed(
            "cycles",
            rings,
            10,
            lambda x: {"size": len(x), **listed("participants", x, 10, _participant)},
        ),
    }


def _participant(name: str) -> Json:
    path, _, symbol = name.partition("::")
    return {"function": symbol, "file": path}


@cached_by_files
def priorities(analysis: WorkTreeAnalysis) -> list[Json]:
    """A point for each issue, and one more for each time that a figure is over its threshold."""
    ring_sizes = {name: len(ring) for ring in _rings(analysis) for name in ring}
    duties: dict[int, list[str]] = {}
    for each in governance.mappings(analysis):
        for node in each.functions if any(link.symbol for link in each.links) else ():
            duties.setdefault(node.key, []).append(each.requirement)
    found: list[Json] = []
    for node in analysis.functions:
        excesses = {
            "high_fan_in": node.fan_in / 8,
            "high_fan_out": node.fan_out / risk.HIGH_FAN_OUT,
            "high_complexity": node.complexity / risk.HIGH_COMPLEXITY,
            "multi_requirement": len(duties.get(node.key, ())) / 3,
            "in_cycle": float(node.id in ring_sizes),
        }
        if issues := {name: min(times, 4) for name, times in excesses.items() if times >= 1}:
            way = function_context.path_from_entry_point(analysis, node)
            found.append(
                {
                    "function": node.name,
                    **{
                        key: value for key, value in answers.measured(node).items() if key != "name"
                    },
                    "depth": len(way[1]) - 1 if way else -1,
                    "sccSize": ring_sizes.get(node.id, 1),
                    "requirements": duties.get(node.key, []),
                    "issues": [*issues],
                    "cyclomaticComplexity": node.complexity,
                    "priorityScore": round(len(issues) + sum(issues.values()), 1),
                }
            )
    return sorted(found, key=lambda each: -each["priorityScore"])


@cached_by_files
def _rings(analysis: WorkTreeAnalysis) -> list[list[str]]:
    return [ring for ring in structure.call_cycles(analysis.index) if analysis.holds(ring[0])]


def get_duplicate_report(analysis: WorkTreeAnalysis) -> Json:
    """Groups of copied functions: exact, structural or near."""
    groups = [
        x
        for x in clones(analysis.workspace, analysis.index)
        if any(analysis.holds(y.file) for y in x.instances)
    ]
    copies = sum(len(each.instances) for each in groups)

    def instance(node: Node) -> Json:
        return answers.place(node) | {
            "functionName": node.name,
            "startLine": node.line,
            "endLine": node.end_line,
        }

    def group(each: CloneGroup) -> Json:
        about = {"type": each.type, "similarity": each.similarity, "lineCount": each.lines}
        return about | listed("instances", each.instances, 8, instance)

    return {
        **listed("cloneGroups", groups, 20, group),
        "stats": {
            "totalFunctions": len(analysis.functions),
            "duplicatedFunctions": copies,
            "duplicationRatio": round(copies / (len(analysis.functions) or 1), 3),
            "cloneGroupCount": len(groups),
        },
    }


def get_low_risk_refactor_candidates(
    analysis: WorkTreeAnalysis, limit: Count = 5, file_pattern: Pattern = ""
) -> Json:
    """Functions that are safe to refactor, the most complex first: few callers, few callees."""
    starts = function_context.entry_points(analysis)
    found = [
        x
        for x in answers.functions(analysis, file_pattern)
        if x.fan_in <= 2 and x.fan_out <= 3 and x.key not in starts
    ]
    found.sort(key=lambda node: (function_context.risk_of(analysis, node) > 20, -node.complexity))
    return {
        "total": len(found),
        "returned": min(limit, len(found)),
        "candidates": [_scored(analysis, node) for node in found[:limit]],
        "tip": "select_tests names the tests to run after each.",
    }


def get_leaf_functions(
    analysis: WorkTreeAnalysis,
    limit: Count = 20,
    file_pattern: Pattern = "",
    sort_by: Literal["fanIn", "name", "file"] = "fanIn",
) -> Json:
    """Functions that call nothing else in the repository."""
    leaves = [node for node in answers.functions(analysis, file_pattern) if not node.fan_out]
    if sort_by != "file":
        leaves.sort(key=lambda node: (-node.fan_in * (sort_by == "fanIn"), node.name.casefold()))
    return {
        "totalLeaves": len(leaves),
        "returned": min(limit, len(leaves)),
        "sortedBy": sort_by,
        "leaves": [_scored(analysis, node) for node in leaves[:limit]],
        "insight": "A leaf can be rewritten alone, as long as its callers get the same results.",
    }


def get_critical_hubs(analysis: WorkTreeAnalysis, limit: Count = 10, min_fan_in: Least = 3) -> Json:
    """The most-called functions, with how critical each is and how to approach it."""
    offenders = {each.file for each in function_context.violations(analysis)}

    def criticality(node: Node) -> float:
        return 3 * node.fan_in + 1.5 * node.fan_out + 10 * (node.file in offenders)

    def hub(node: Node) -> Json:
        stability = max(0, round(100 - criticality(node)))
        strategy = risk.assess(analysis.call_graph, node).strategy
        return _scored(analysis, node) | {
            "hasLayerViolation": node.file in offenders,
            "criticality": criticality(node),
            "stabilityScore": stability,
            "recommendedApproach": dict(zip(("approach", "rationale"), strategy, strict=True)),
            "refactoringOrder": "early" if stability >= 60 else "after its callers have tests",
        }

    hubs = sorted(
        (x for x in analysis.functions if x.fan_in >= min_fan_in), key=criticality, reverse=True
    )
    return {
        "totalHubs": len(hubs),
        "returned": min(limit, len(hubs)),
        "minFanIn": min_fan_in,
        "hubs": [hub(node) for node in hubs[:limit]],
        "guidance": "Take the highest stabilityScore first, and run analyze_impact before each.",
    }


def get_god_functions(
    analysis: WorkTreeAnalysis, file_path: Word = "", fan_out_threshold: Count = 8
) -> Json:
    """Functions that call many others."""
    call_graph = analysis.call_graph
    nodes = call_graph.by_file[analysis.source_file(file_path)] if file_path else analysis.functions
    found = sorted(
        (x for x in nodes if x.is_function and x.fan_out >= fan_out_threshold),
        key=lambda x: -x.fan_out,
    )

    def shown(node: Node) -> Json:
        called = (x.target for x in call_graph.edges_from(node.key) if x.kind == "calls")
        return answers.measured(node) | {
            "directCallees": [call_graph.nodes[key].name for key in called if key != node.key],
            "subgraphNodes": len(walk([node.key], call_graph.functions_called, 2)),
        }

    return {
        "threshold": fan_out_threshold,
        "count": len(found),
        **listed("godFunctions", found, 20, shown),
    }


def find_dead_code(
    analysis: WorkTreeAnalysis,
    if_deleted: Word = "",
    max_results: Count = 100,
    file_pattern: Pattern = "",
) -> Json:
    """Functions that no entry point or test reaches, each with a confidence. With ifDeleted, those
    that only that function uses."""
    if if_deleted:
        nodes = analysis.nodes_in(if_deleted)
        orphans = function_context.liveness(analysis).orphaned_by(nodes)
        return {
            "target": nodes[0].name,
            "file": nodes[0].file,
            "count": len(orphans),
            **listed("becomesDeadIfDeleted", orphans, max_results, answers.place),
            "note": answers.UNSEEN_CALLS,
        }
    wanted = {node.key for node in answers.functions(analysis, file_pattern)}
    dead = [each for each in function_context.dead(analysis) if each.node.key in wanted]
    return {
        "stats": {
            "analyzed": len(wanted),
            "reachable": len(wanted) - len(dead),
            "candidateDead": len(dead),
        },
        "byConfidence": {"high": 0, "medium": 0, "low": 0} | Counter(x.confidence for x in dead),
        **listed(
            "candidateDead",
            dead,
            max_results,
            lambda x: (
                answers.place(x.node)
                | {"startLine": x.node.line, "confidence": x.confidence, "reason": x.reason}
            ),
        ),
        "note": answers.UNSEEN_CALLS,
    }


def _scored(analysis: WorkTreeAnalysis, node: Node) -> Json:
    return answers.measured(node) | {
        "complexity": node.complexity,
        "riskScore": function_context.risk_of(analysis, node),
    }
