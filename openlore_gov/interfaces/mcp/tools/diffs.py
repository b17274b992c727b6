"""The tools about what has changed."""

from openlore_gov.analysis import change_risk, changes, function_context
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.code import languages
from openlore_gov.drift.findings import Finding
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import history, snapshots
from openlore_gov.foundation.git.churn import MAX_FILES
from openlore_gov.foundation.wording import counted
from openlore_gov.gates.check import Selection, check
from openlore_gov.graph import risk
from openlore_gov.graph.delta import Delta
from openlore_gov.graph.records import Node
from openlore_gov.interfaces.mcp.tools import answers, governance_json
from openlore_gov.interfaces.mcp.tools.answers import listed
from openlore_gov.interfaces.mcp.tools.tool import Count, Json, Name, Word
from openlore_gov.interfaces.reports import json as drift_report


def detect_changes(analysis: WorkTreeAnalysis, base: Word = "HEAD") -> Json:
    """The functions changed since a commit, riskiest first. A reformat is no change."""
    found = changes.since(analysis, base or "HEAD")
    scored = sorted(
        ((change_risk.score(analysis, x), x) for x in found.changed), key=lambda x: -x[0]
    )

    def shown(pair: tuple[float, changes.Changed]) -> Json:
        node, call_graph = pair[1].node, analysis.call_graph
        tests = [
            x for y in (node, *pair[1].readers) for x in function_context.nearest_tests(analysis, y)
        ]
        users = {*map(call_graph.nodes.__getitem__, call_graph.callers(node.key)), *pair[1].readers}
        reason = f"{pair[1].what}; {counted(sum(x.role != 'test' for x in users), 'caller')}"
        reason += "; no test reaches it" * (not tests)
        return {
            **answers.place(node),
            "startLine": node.line,
            "endLine": node.end_line,
            "fanIn": node.fan_in,
            "blastRadius": round(change_risk.reach(analysis, pair[1]), 2),
            "changeType": pair[1].kind,
            "riskScore": pair[0],
            "reason": reason,
            **listed("testedBy", [*dict.fromkeys(tests)], 3, answers.place),
        }

    answer = {
        "base": base,
        "totalChanged": len(scored),
        **listed("changedFunctions", scored, 50, shown),
    }
    answer |= listed("removedFunctions", found.removed, 50, "::".join) if found.removed else {}
    if not (scored or found.removed):
        answer["message"] = (
            f"No function differs from {base}, in {counted(len(found.files), 'changed file')}."
        )
    return answer


def select_tests(
    analysis: WorkTreeAnalysis,
    changed_symbols: tuple[Name, ...] = (),
    diff_ref: Word = "",
    max_depth: Count = 12,
) -> Json:
    """The tests that reach these symbols or files, or what differs from diffRef (default HEAD)."""
    seeds = [node for name in changed_symbols for node in analysis.nodes_in(name)]
    if diff_ref or not changed_symbols:
        found = changes.since(analysis, diff_ref or "HEAD")
        seeds += _seeds(found, _losses(analysis, found))
    return {
        **listed("changed", seeds, 50, answers.label),
        **listed("seeds", seeds, 20, answers.place),
        **_tests(analysis, seeds, "selectedTests", 100, max_depth),
    }


def _seeds(found: changes.Difference, delta: Delta | None) -> list[Node]:
    """What used a removed function may have lost it."""
    nodes = [each.node for each in found.changed] + found.affected
    nodes += (x for gone in delta.removed for x in delta.former_callers(gone)) if delta else ()
    return list(dict.fromkeys(nodes))


def _losses(analysis: WorkTreeAnalysis, found: changes.Difference) -> Delta | None:
    """The earlier graph is built only if a function is no longer where it was."""
    has_moves = any(
        len(set(x.paths)) > 1 and languages.graph_dialect_of(x.paths[0]) for x in found.files
    )
    if found.removed or has_moves:
        return changes.delta(analysis, found.base, analysis.snapshot, [analysis.root])
    return None


def _tests(analysis: WorkTreeAnalysis, seeds: list[Node], key: str, limit: int, depth: int) -> Json:
    found = function_context.paths_from_tests(analysis, seeds, depth)

    def shown(path: list[Node]) -> Json:
        confidence = "high" if len(path) <= 2 else "medium" if len(path) <= 5 else "low"
        via = [node.name for node in path]
        return {
            "test": path[0].name,
            "file": path[0].file,
            "viaPath": via,
            "confidence": confidence,
        }

    return {
        "count": len(found),
        "files": list(dict.fromkeys(path[0].file for path in found)),
        **listed(key, found, limit, shown),
        "note": answers.UNSEEN_CALLS,
    }


def blast_radius(
    analysis: WorkTreeAnalysis, base_ref: Word = "HEAD", depth: Count = 2, max_symbols: Count = 12
) -> Json:
    """All that the present change touches: callers, tests to run, requirements and decisions."""
    base_ref = base_ref or "HEAD"
    found = changes.since(analysis, base_ref)
    delta = _losses(analysis, found)
    seeds, changed = _seeds(found, delta), [each.node for each in found.changed]
    broken = {x: None for gone in delta.removed for x in delta.stale_callers(gone)} if delta else {}
    readers = {x: None for each in found.changed for x in each.readers if x.role != "test"}
    assessed = (x for x in dict.fromkeys([*changed, *readers]) if x.role != "test")
    risks = sorted(
        (risk.assess(analysis.call_graph, x, depth) for x in assessed), key=lambda x: -x.score
    )
    callers = {key for each in risks for key in each.upstream} | {
        x.key for x in (*broken, *readers)
    }
    level = (
        "critical" if broken else risks[0].level if risks else "low" if found.removed else "none"
    )
    selection = Selection(base=base_ref if found.base.commit else None)
    findings = [
        x
        for x in check(analysis.workspace, selection, analysis.scope).findings
        if x.kind in ("gap", "stale", "adr-violation")
    ]
    tests = _tests(analysis, seeds, "toRun", 20, function_context.TEST_DEPTH)
    decisions = governance_json.over(analysis, changed)["governingDecisions"]

    def symbol(each: risk.Risk) -> Json:
        node = each.node
        figures = {
            "affectedCallers": len(each.upstream),
            "fanIn": node.fan_in,
            "isHub": risk.is_hub(node),
        }
        return {"symbol": node.symbol, "file": node.file, "riskLevel": each.level, **figures}

    sizes = (
        (len(changed) + len(found.removed), "changed function"),
        (len(callers), "caller"),
        (tests["count"], "test"),
        (len(findings), "finding"),
    )
    return {
        "baseRef": base_ref,
        "headline": ", ".join(counted(*each) for each in sizes),
        "changed": {
            "files": len(found.files),
            "symbols": len(changed),
            **listed("symbolNames", changed, 40, answers.label),
            **listed("removed", found.removed, 40, "::".join),
        },
        "impact": {
            "highestRiskLevel": level,
            **listed("staleCallers", [*broken], 20, answers.place),
            "maxAffectedCallers": max((len(each.upstream) for each in risks), default=0),
            "hubsTouched": [
                {"symbol": x.symbol, "fanIn": x.fan_in} for x in changed if risk.is_hub(x)
            ],
            "governingDecisions": decisions,
            **listed("topSymbols", risks, max_symbols, symbol),
        },
        "tests": tests,
        "specs": {"willGoStale": len(findings), **listed("items", findings, 20, _finding)},
        "decisions": {"affected": len(decisions), "items": [each["id"] for each in decisions]},
    }


def _finding(finding: Finding) -> Json:
    issue = drift_report.issue(finding)
    return {
        key: issue[key]
        for key in ("kind", "severity", "message", "domain", "specPath", "suggestion")
    }


def structural_diff(
    analysis: WorkTreeAnalysis,
    base_ref: Word = "HEAD",
    head_ref: Word = "",
    max_results: Count = 200,
    files: tuple[Word, ...] = (),
) -> Json:
    """The functions, signatures and calls that differ between a commit and the work tree, or
    headRef, with the callers that were left behind."""
    objects = analysis.workspace.objects
    if not objects.commit("HEAD"):
        raise OpenloreError("there is no commit yet to compare with")
    commits = [
        history.require_commit(objects, each) for each in (base_ref or "HEAD", head_ref) if each
    ]
    base, head = [*(snapshots.of_commit(objects, each) for each in commits), analysis.snapshot][:2]
    delta = changes.delta(
        analysis, base, head, [analysis.locate(each) for each in files] or [analysis.root]
    )

    def function(node: Node) -> Json:
        return answers.place(node) | {"signature": node.signature}

    def left_behind(node: Node) -> Json:
        return function(node) | listed("staleCallers", delta.stale_callers(node), 10, answers.place)

    def edge(pair: tuple[Node, Node]) -> Json:
        return {
            "caller": pair[0].name,
            "callee": pair[1].name,
            "file": pair[0].file,
            "calleeFile": pair[1].file,
        }

    return {
        "base": base_ref,
        "head": head_ref or "working tree",
        **listed(
            "changedFiles",
            delta.files,
            max_results,
            lambda x: {
                "path": x.path,
                "status": "modified" if x.old and x.new else "added" if x.new else "deleted",
            },
        ),
        "summary": {
            "addedFunctions": len(delta.added),
            "removedFunctions": len(delta.removed),
            "signatureChanges": len(delta.resigned),
            "addedEdges": len(delta.added_calls),
            "removedEdges": len(delta.removed_calls),
            "staleCallers": sum(
                len(delta.stale_callers(x)) for x in (*delta.removed, *delta.resigned)
            ),
            "renameCandidates": len(delta.renames),
        },
        **listed("added", delta.added, max_results, function),
        **listed("removed", delta.removed, max_results, left_behind),
        **listed(
            "signatureChanged",
            delta.resigned,
            max_results,
            lambda x: (
                left_behind(x) | {"before": delta.old.nodes[x.key].signature, "after": x.signature}
            ),
        ),
        **listed(
            "renameCandidates",
            delta.renames,
            max_results,
            lambda x: {"from": function(x[0]), "to": function(x[1])},
        ),
        "edges": listed("added", delta.added_calls, max_results, edge)
        | listed("removed", delta.removed_calls, max_results, edge),
    }


def get_change_coupling(analysis: WorkTreeAnalysis, file: Word = "", limit: Count = 20) -> Json:
    """From git history: how often a file changes and what changes with it, or the busiest files."""
    churn = function_context.churn(analysis)

    def about(path: str, partners: int) -> Json:
        count = churn.changes(path)
        present = [each for each in churn.partners(path) if analysis.snapshot.entry(each[0])]
        return {
            "file": path,
            "volatility": {
                "level": "high" if count >= 12 else "medium" if count >= 5 else "low",
                "changes": count,
            },
            **listed(
                "frequentlyChangesWith",
                present,
                partners,
                lambda x: {"file": x[0], "support": x[1], "confidence": round(x[2], 2)},
            ),
        }

    note = f"From the last {counted(churn.commits, 'commit')}. "
    note += f"One of over {MAX_FILES} files couples nothing."
    if file:
        path = analysis.locate(file)
        return about(path if churn.changes(path) else analysis.file(file).path, limit) | {
            "note": note
        }
    paths = [x for x in churn.by_path if analysis.holds(x) and analysis.snapshot.entry(x)]
    paths.sort(key=lambda path: -churn.changes(path))
    return listed("mostVolatile", paths, limit, lambda path: about(path, 2)) | {"note": note}
