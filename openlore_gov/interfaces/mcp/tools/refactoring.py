"""The tools that say what to refactor."""

from collections import Counter

from openlore_gov.analysis.refactoring import candidates, dead_code
from openlore_gov.analysis.refactoring.duplicates import duplicates
from openlore_gov.analysis.refactoring.god_functions import GodFunction, god_functions
from openlore_gov.analysis.refactoring.hubs import Hub, critical_hubs
from openlore_gov.analysis.refactoring.priorities import Priority, refactor_report
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph.clones import CloneGroup
from openlore_gov.graph.dead import Dead
from openlore_gov.graph.records import Node
from openlore_gov.interfaces.mcp.tools import answers
from openlore_gov.interfaces.mcp.tools.answers import (
    UNSEEN_CALLS,
    listed,
    listed_top,
    location,
    with_metrics,
)
from openlore_gov.interfaces.mcp.tools.tool import Count, Json, NonNegative, Pattern, Text


def get_refactor_report(analysis: WorkTreeAnalysis) -> Json:
    """Functions ranked by structural trouble: fan-in, fan-out, complexity, cycles, many duties."""
    report = refactor_report(analysis)
    return {
        "generatedAt": answers.now(),
        "stats": {
            "totalFunctions": report.function_count,
            "withIssues": len(report.priorities),
            "highFanIn": report.issue_counts["high_fan_in"],
            "highFanOut": report.issue_counts["high_fan_out"],
            "highComplexity": report.issue_counts["high_complexity"],
            "srpViolations": report.issue_counts["multi_requirement"],
            "cycleParticipants": report.issue_counts["in_cycle"],
            "cyclesDetected": len(report.cycles),
        },
        **listed("priorities", report.priorities, 20, priority_json),
        **listed("cycles", report.cycles, 10, _cycle),
    }


def priority_json(priority: Priority) -> Json:
    function = with_metrics(priority.node)
    name = function.pop("name")
    return {
        "function": name,
        **function,
        "depth": -1 if priority.depth is None else priority.depth,
        "sccSize": priority.cycle_size,
        "requirements": priority.requirements,
        "issues": priority.issues,
        "cyclomaticComplexity": priority.node.complexity,
        "priorityScore": priority.score,
    }


def _cycle(node_ids: list[str]) -> Json:
    return {"size": len(node_ids), **listed("participants", node_ids, 10, _participant)}


def _participant(node_id: str) -> Json:
    path, _, symbol = node_id.partition("::")
    return {"function": symbol, "file": path}


def get_duplicate_report(analysis: WorkTreeAnalysis) -> Json:
    """Groups of copied functions: exact, structural or near."""
    report = duplicates(analysis)
    return {
        **listed("cloneGroups", report.groups, 20, _clone_group),
        "stats": {
            "totalFunctions": report.function_count,
            "duplicatedFunctions": report.copy_count,
            "duplicationRatio": round(report.ratio, 3),
            "cloneGroupCount": len(report.groups),
        },
    }


def _clone_group(group: CloneGroup) -> Json:
    return {
        "type": group.type,
        "similarity": group.similarity,
        "lineCount": group.lines,
        **listed("instances", group.instances, 8, _clone),
    }


def _clone(node: Node) -> Json:
    return {
        **location(node),
        "functionName": node.name,
        "startLine": node.line,
        "endLine": node.end_line,
    }


def get_low_risk_refactor_candidates(
    analysis: WorkTreeAnalysis, limit: Count = 5, file_pattern: Pattern = ""
) -> Json:
    """Functions that are safe to refactor, the most complex first: few callers, few callees."""
    safe = candidates.low_risk_functions(analysis, file_pattern, limit)
    return {
        "total": safe.total,
        "returned": len(safe.items),
        "candidates": [
            _with_risk(each.node, each.risk_score) | answers.possible_callers(analysis, [each.node])
            for each in safe.items
        ],
        "tip": "select_tests names the tests to run after each.",
    }


def get_leaf_functions(
    analysis: WorkTreeAnalysis,
    limit: Count = 20,
    file_pattern: Pattern = "",
    sort_by: candidates.LeafOrder = "fanIn",
) -> Json:
    """Functions that call nothing else in the repository."""
    leaves = candidates.leaf_functions(analysis, file_pattern, sort_by, limit)
    return {
        "totalLeaves": leaves.total,
        "returned": len(leaves.items),
        "sortedBy": sort_by,
        "leaves": [_with_risk(leaf.node, leaf.risk_score) for leaf in leaves.items],
        "insight": "A leaf can be rewritten alone, as long as its callers get the same results.",
    }


def _with_risk(node: Node, risk_score: int) -> Json:
    return with_metrics(node) | {"complexity": node.complexity, "riskScore": risk_score}


def get_critical_hubs(
    analysis: WorkTreeAnalysis, limit: Count = 10, min_fan_in: NonNegative = 3
) -> Json:
    """The most-called functions, with how critical each is and how to approach it."""
    hubs = critical_hubs(analysis, min_fan_in, limit)
    return {
        "totalHubs": hubs.total,
        "returned": len(hubs.items),
        "minFanIn": min_fan_in,
        "hubs": [_hub(hub) for hub in hubs.items],
        "guidance": "Take the highest stabilityScore first, and run analyze_impact before each.",
    }


def _hub(hub: Hub) -> Json:
    return {
        **_with_risk(hub.risk.node, hub.risk.score),
        "hasLayerViolation": hub.has_violation,
        "criticality": hub.criticality,
        "stabilityScore": hub.stability,
        "recommendedApproach": answers.strategy(hub.risk),
        "refactoringOrder": "early" if hub.can_refactor_early else "after its callers have tests",
    }


def get_god_functions(
    analysis: WorkTreeAnalysis, file_path: Text = "", fan_out_threshold: Count = 8
) -> Json:
    """Functions that call many others."""
    functions = god_functions(analysis, file_path, fan_out_threshold, limit=20)
    return {
        "threshold": fan_out_threshold,
        "count": functions.total,
        **listed_top("godFunctions", functions, _god_function),
    }


def _god_function(function: GodFunction) -> Json:
    return {
        **with_metrics(function.node),
        **listed("directCallees", function.callees, 20, lambda callee: callee.name),
        "subgraphNodes": function.within_two_calls,
    }


def find_dead_code(
    analysis: WorkTreeAnalysis,
    if_deleted: Text = "",
    max_results: Count = 100,
    file_pattern: Pattern = "",
) -> Json:
    """Functions that no entry point or test reaches, each with a confidence. With ifDeleted, those
    that only that function uses."""
    if if_deleted:
        deletion = dead_code.if_deleted(analysis, if_deleted)
        return {
            "target": deletion.deleted.name,
            "file": deletion.deleted.file,
            "count": len(deletion.orphans),
            **listed("becomesDeadIfDeleted", deletion.orphans, max_results, location),
            **listed("mayStillBeUsed", deletion.doubtful, max_results, _dead_function),
            "note": UNSEEN_CALLS,
        }
    report = dead_code.dead_code(analysis, file_pattern)
    counts = Counter(dead.confidence for dead in report.dead)
    return {
        "stats": {
            "analyzed": report.function_count,
            "reachable": report.function_count - len(report.dead),
            "candidateDead": len(report.dead),
        },
        "byConfidence": {"high": counts["high"], "medium": counts["medium"], "low": counts["low"]},
        **listed("candidateDead", report.dead, max_results, _dead_function),
        "note": UNSEEN_CALLS,
    }


def _dead_function(dead: Dead) -> Json:
    return {
        **location(dead.node),
        "startLine": dead.node.line,
        "confidence": dead.confidence,
        "reason": dead.reason,
    }
