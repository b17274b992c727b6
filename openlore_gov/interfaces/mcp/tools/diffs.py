"""The tools about what has changed."""

from functools import partial

from openlore_gov.analysis import function_context
from openlore_gov.analysis.diffs import affected_tests, coupling
from openlore_gov.analysis.diffs import blast_radius as blast
from openlore_gov.analysis.diffs import structural_diff as structural
from openlore_gov.analysis.diffs.affected_tests import AffectedTest, AffectedTests
from openlore_gov.analysis.diffs.changed_functions import RiskyChange, changed_functions
from openlore_gov.analysis.function_context import label
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.drift.findings import Finding
from openlore_gov.foundation.git.churn import MAX_FILES
from openlore_gov.foundation.git.snapshots import Change
from openlore_gov.foundation.wording import counted
from openlore_gov.graph import risk
from openlore_gov.graph.reach import ReachingTest
from openlore_gov.graph.records import Node
from openlore_gov.graph.unseen import UnseenUse
from openlore_gov.interfaces.mcp.tools import answers, governance_json
from openlore_gov.interfaces.mcp.tools.answers import listed, listed_top, location, via_route
from openlore_gov.interfaces.mcp.tools.summaries import Contents
from openlore_gov.interfaces.mcp.tools.tool import Count, Json, Name, Pattern, Text
from openlore_gov.interfaces.reports import json as drift_report

_MAX_FINDINGS = 20
_POSSIBLE_CALLERS = "staleCallers has only callers in the graph. Check each of possibleCallers too."
_UNSEARCHED_CALLERS = f"staleCallers has only callers in the graph. {answers.UNSEEN_CALLS}"
_UNSEEN_TESTS = (
    "A test with viaRoute was matched by the URL that it requests, not by a call. Calls on a "
    "receiver of unknown type or by reflection, and URLs computed at run time, are not seen."
)


def detect_changes(
    analysis: WorkTreeAnalysis, base: Text = "HEAD", file_pattern: Pattern = ""
) -> Json:
    """The functions changed since a commit, riskiest first. A reformat is no change."""
    result = changed_functions(analysis, base or "HEAD", limit=50, pattern=file_pattern)
    answer = {
        "base": base,
        "totalChanged": result.changed.total,
        **listed_top("changedFunctions", result.changed, partial(_risky_change, analysis)),
    }
    if result.removed:
        answer |= listed("removedFunctions", result.removed, 50, str)
    elif not result.changed.total:
        files = counted(result.file_count, "changed file")
        answer["message"] = f"No function differs from {base}, in {files}."
    return answer


def _risky_change(analysis: WorkTreeAnalysis, risky: RiskyChange) -> Json:
    node = risky.change.node
    callers = function_context.counted_callers(analysis, node, risky.caller_count)
    reason = f"{risky.change.description}; {callers}"
    if not risky.tests:
        reason += f"; {function_context.without_tests(analysis, node)}"
    return {
        **location(node),
        "startLine": node.line,
        "endLine": node.end_line,
        "fanIn": node.fan_in,
        "blastRadius": round(risky.reach, 2),
        "changeType": risky.change.kind,
        "riskScore": risky.score,
        "reason": reason,
        **listed("testedBy", risky.tests, 3, _tested_by),
    }


def _tested_by(test: ReachingTest) -> Json:
    return location(test.node) | via_route(test.route)


def select_tests(
    analysis: WorkTreeAnalysis,
    changed_symbols: tuple[Name, ...] = (),
    diff_ref: Text = "",
    max_depth: Count = 12,
) -> Json:
    """The tests that reach these symbols or files, or what differs from diffRef (default HEAD)."""
    selected = affected_tests.select_tests(analysis, changed_symbols, diff_ref, max_depth)
    return {
        **listed("changed", selected.seeds, 50, label),
        **listed("seeds", selected.seeds, 20, location),
        **_tests(analysis, selected, "selectedTests", 100),
    }


def _tests(analysis: WorkTreeAnalysis, selected: AffectedTests, key: str, limit: int) -> Json:
    return {
        "count": len(selected.tests),
        "files": Contents(selected.files),
        **listed(key, selected.tests, limit, _test),
        **({} if selected.tests else answers.possible_tests(analysis, selected.seeds)),
        "note": _UNSEEN_TESTS,
    }


def _test(affected: AffectedTest) -> Json:
    return {
        "test": affected.test.name,
        "file": affected.test.file,
        "viaPath": [node.name for node in affected.path],
        "confidence": affected.confidence,
        **via_route(affected.route),
    }


def blast_radius(
    analysis: WorkTreeAnalysis, base_ref: Text = "HEAD", depth: Count = 2, max_symbols: Count = 12
) -> Json:
    """All that the present change touches: callers, tests to run, requirements and decisions."""
    base_ref = base_ref or "HEAD"
    radius = blast.blast_radius(analysis, base_ref, depth)
    for finding in radius.findings[:_MAX_FINDINGS]:
        if finding.spec:
            analysis.show_requirement(finding.project, finding.spec, finding.requirement)
    decisions = governance_json.decisions_json(analysis, radius.governance)
    counts = [
        counted(len(radius.changed) + len(radius.removed), "changed function"),
        counted(radius.caller_count, "caller"),
        counted(len(radius.tests.tests), "test"),
        counted(len(radius.findings), "finding"),
    ]
    return {
        "baseRef": base_ref,
        "headline": ", ".join(counts),
        "changed": {
            "files": radius.file_count,
            "symbols": len(radius.changed),
            **listed("symbolNames", radius.changed, 40, label),
            **listed("removed", radius.removed, 40, str),
        },
        "impact": {
            "highestRiskLevel": radius.risk_level,
            **listed("staleCallers", radius.stale_callers, 20, location),
            **answers.places_to_look("possibleCallers", radius.possible_callers),
            "maxAffectedCallers": radius.max_affected_callers,
            "hubsTouched": [{"symbol": hub.symbol, "fanIn": hub.fan_in} for hub in radius.hubs],
            "governingDecisions": decisions,
            **listed("topSymbols", radius.risks, max_symbols, _symbol_at_risk),
        },
        "tests": _tests(analysis, radius.tests, "toRun", 20),
        "specs": {
            "willGoStale": len(radius.findings),
            **listed("items", radius.findings, _MAX_FINDINGS, _finding),
        },
        "decisions": {"affected": len(decisions), "items": [each["id"] for each in decisions]},
    }


def _symbol_at_risk(assessed: risk.Risk) -> Json:
    node = assessed.node
    return {
        "symbol": node.symbol,
        "file": node.file,
        "riskLevel": assessed.level,
        "affectedCallers": len(assessed.upstream),
        "fanIn": node.fan_in,
        "isHub": risk.is_hub(node),
    }


def _finding(finding: Finding) -> Json:
    issue = drift_report.issue(finding)
    keys = ("kind", "severity", "message", "domain", "specPath", "suggestion")
    return {key: issue[key] for key in keys}


def structural_diff(
    analysis: WorkTreeAnalysis,
    base_ref: Text = "HEAD",
    head_ref: Text = "",
    max_results: Count = 200,
    files: tuple[Text, ...] = (),
) -> Json:
    """The functions, signatures and calls that differ between a commit and the work tree, or
    headRef, with the callers that were left behind."""
    diff = structural.structural_diff(analysis, base_ref or "HEAD", head_ref, files)
    shown: list[structural.RemovedFunction | structural.SignatureChange]
    shown = [*diff.removed[:max_results], *diff.signature_changes[:max_results]]
    # Only the work tree can be searched for unseen uses.
    unseen = {} if head_ref else structural.possible_callers(analysis, shown)
    note = _UNSEARCHED_CALLERS if head_ref else _POSSIBLE_CALLERS
    needs_note = shown if head_ref else any(unseen.values())
    return {
        "base": base_ref,
        "head": head_ref or "working tree",
        **listed("changedFiles", diff.files, max_results, _changed_file),
        "summary": {
            "addedFunctions": len(diff.added),
            "removedFunctions": len(diff.removed),
            "signatureChanges": len(diff.signature_changes),
            "addedEdges": len(diff.added_calls),
            "removedEdges": len(diff.removed_calls),
            "staleCallers": diff.stale_caller_count,
            "renameCandidates": len(diff.renames),
        },
        **({"note": note} if needs_note else {}),
        **listed("added", diff.added, max_results, _function),
        **listed("removed", diff.removed, max_results, partial(_with_callers, unseen)),
        **listed(
            "signatureChanged",
            diff.signature_changes,
            max_results,
            partial(_signature_change, unseen),
        ),
        **listed("renameCandidates", diff.renames, max_results, _rename),
        "edges": {
            **listed("added", diff.added_calls, max_results, _call),
            **listed("removed", diff.removed_calls, max_results, _call),
        },
    }


def _changed_file(change: Change) -> Json:
    if change.old and change.new:
        return {"path": change.path, "status": "modified"}
    return {"path": change.path, "status": "added" if change.new else "deleted"}


def _function(node: Node) -> Json:
    return location(node) | {"signature": node.signature}


def _with_callers(
    unseen: dict[int, list[UnseenUse]],
    change: structural.RemovedFunction | structural.SignatureChange,
) -> Json:
    return {
        **_function(change.node),
        **listed("staleCallers", change.stale_callers, 10, location),
        **answers.places_to_look("possibleCallers", unseen.get(change.node.key, ())),
    }


def _signature_change(
    unseen: dict[int, list[UnseenUse]], change: structural.SignatureChange
) -> Json:
    signatures = {"before": change.old_signature, "after": change.node.whole_signature}
    return _with_callers(unseen, change) | signatures


def _rename(rename: tuple[Node, Node]) -> Json:
    old, new = rename
    return {"from": _function(old), "to": _function(new)}


def _call(call: tuple[Node, Node]) -> Json:
    caller, callee = call
    return {
        "caller": caller.name,
        "callee": callee.name,
        "file": caller.file,
        "calleeFile": callee.file,
    }


def get_change_coupling(analysis: WorkTreeAnalysis, file: Text = "", limit: Count = 20) -> Json:
    """From git history: how often a file changes and what changes with it, or the busiest files."""
    if file:
        answer = _file_history(coupling.file_history(analysis, file), limit)
    else:
        busiest = coupling.most_volatile(analysis, limit)
        answer = listed_top("mostVolatile", busiest, lambda history: _file_history(history, 2))
    commits = counted(function_context.churn(analysis).commits, "commit")
    answer["note"] = f"From the last {commits}. One of over {MAX_FILES} files couples nothing."
    return answer


def _file_history(history: coupling.FileHistory, max_partners: int) -> Json:
    return {
        "file": history.path,
        "volatility": {"level": history.volatility, "changes": history.commits},
        **listed("frequentlyChangesWith", history.partners, max_partners, _partner),
    }


def _partner(partner: coupling.Partner) -> Json:
    return {"file": partner.path, "support": partner.commits, "confidence": round(partner.share, 2)}
