"""The tools that describe the code as a whole."""

import os
from typing import Literal

import msgspec

from openlore_gov.analysis.codebase import areas, import_rules, landmarks
from openlore_gov.analysis.codebase.architecture import AreaProfile, architecture
from openlore_gov.analysis.codebase.call_graph_summary import CallGraphSummary, call_graph_summary
from openlore_gov.analysis.codebase.summary import summarize
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph.records import Node
from openlore_gov.graph.structure import EntryPoint
from openlore_gov.interfaces.mcp.tools.answers import listed, listed_top, location, with_metrics
from openlore_gov.interfaces.mcp.tools.refactoring import priority_json
from openlore_gov.interfaces.mcp.tools.tool import Count, Json, Name, Text
from openlore_gov.interfaces.reports import codebase


def analyze_codebase(analysis: WorkTreeAnalysis, force: bool = False) -> Json:
    """Bring the index up to date and write CODEBASE.md. Other tools index by themselves."""
    summary = summarize(analysis, rebuild=force)
    overview, repo = summary.overview, analysis.workspace.repo
    written = codebase.write(repo.path(analysis.root), overview)
    return {
        "cached": summary.was_cached,
        "projectName": summary.name,
        "projectType": summary.project_type,
        "frameworks": summary.frameworks,
        "architecture": listed("areas", overview.clusters, 20, lambda area: area.name),
        "stats": {
            "files": sum(overview.languages.values()),
            "languages": overview.languages,
            "skipped": summary.skipped_files,
            **overview.inventories,
        },
        "callGraph": {
            **_call_graph_stats(summary.call_graph),
            "hubs": len(overview.hubs),
            "entryPoints": len(summary.call_graph.entry_points),
            "layerViolations": len(overview.violations),
        },
        "domains": overview.specs,
        "topRefactorIssues": [priority_json(priority) for priority in summary.priorities[:5]],
        "analysisPath": os.path.relpath(os.path.dirname(written), repo.root),
    }


def get_architecture_overview(analysis: WorkTreeAnalysis) -> Json:
    """The areas of the code, what each depends on, the entry points and the hubs."""
    overview = architecture(analysis, limit=25)
    return {
        "summary": {
            "totalFiles": overview.file_count,
            "totalClusters": overview.areas.total,
            "totalEdges": overview.dependency_count,
            "cycles": overview.import_cycle_count,
            "layerViolations": overview.violation_count,
        },
        **listed_top("clusters", overview.areas, _area_profile),
        **listed("globalEntryPoints", overview.entry_points, 10, _entry_point),
        **listed("criticalHubs", overview.hubs, 10, with_metrics),
    }


def _area_profile(profile: AreaProfile) -> Json:
    area = profile.area
    return {
        "id": area.name,
        "name": area.name,
        "fileCount": len(area.files),
        "role": profile.role,
        "entryPointCount": profile.entry_point_count,
        "hubCount": profile.hub_count,
        **listed("dependsOn", area.depends_on, 5, str),
        "keyFiles": area.files[:3],
    }


def get_call_graph(analysis: WorkTreeAnalysis) -> Json:
    """The call graph in figures, with its hubs, entry points and broken layer rules."""
    summary = call_graph_summary(analysis)
    return {
        "stats": _call_graph_stats(summary),
        **listed("hubFunctions", summary.hubs, 15, with_metrics),
        **listed("entryPoints", summary.entry_points, 15, _entry_point),
        **listed("layerViolations", summary.violations, 15, msgspec.to_builtins),
    }


def _call_graph_stats(summary: CallGraphSummary) -> Json:
    return {
        "totalNodes": summary.function_count,
        "totalEdges": summary.call_count,
        "avgFanIn": round(summary.mean_fan_in, 2),
        "avgFanOut": round(summary.mean_fan_out, 2),
    }


def _entry_point(entry: EntryPoint) -> Json:
    return {
        **location(entry.node),
        "language": entry.node.language,
        "entry": entry.detail or entry.kind,
    }


def get_map(analysis: WorkTreeAnalysis, community_id: Text = "") -> Json:
    """The areas of the code and the calls between them. With communityId, the inside of one."""
    if community_id:
        return _area_detail(areas.area_named(analysis, community_id))
    area_map = areas.area_map(analysis, max_regions=40, max_connections=30)
    return {
        "regionCount": area_map.regions.total,
        **listed_top("regions", area_map.regions, _region),
        **listed_top("connections", area_map.connections, _connection),
    }


def _region(region: areas.Region) -> Json:
    area = region.area
    return {
        "communityId": area.name,
        "label": area.name,
        "members": area.functions,
        "files": len(area.files),
        "topFiles": area.files[:3],
        "topLandmark": region.landmark.name,
    }


def _connection(connection: areas.Connection) -> Json:
    return {
        "fromCommunity": connection.source,
        "toCommunity": connection.target,
        "callCount": connection.call_count,
    }


def get_cluster(analysis: WorkTreeAnalysis, function_name: Name) -> Json:
    """The area that a function lies in: its files, chief functions and calls."""
    return _area_detail(areas.area_of_function(analysis, function_name))


def _area_detail(detail: areas.AreaDetail) -> Json:
    def call(pair: tuple[Node, Node]) -> str:
        caller, callee = pair
        return f"{caller.symbol} → {callee.symbol}"

    area = detail.area
    return {
        "communityLabel": area.name,
        "communityId": area.name,
        "stats": {
            "members": len(detail.functions),
            "files": len(area.files),
            "internalEdges": len(detail.calls),
        },
        "dependsOn": area.depends_on,
        **listed("files", area.files, 40, str),
        **listed("internalCallGraph", detail.calls, 30, call),
        **listed("functions", detail.functions, 20, with_metrics),
    }


def get_landmarks(
    analysis: WorkTreeAnalysis, limit: Count = 20, label: Literal["", landmarks.Label] = ""
) -> Json:
    """The functions that stand out, each with the signals that make it so."""
    result = landmarks.landmarks(analysis, label or None)
    return {
        "total": len(result.landmarks),
        "returned": min(len(result.landmarks), limit),
        "labelCounts": result.label_counts,
        **listed("landmarks", result.landmarks, limit, _landmark),
    }


def _landmark(landmark: landmarks.Landmark) -> Json:
    return {
        "id": landmark.node.id,
        **with_metrics(landmark.node),
        "signals": [{"label": label} for label in landmark.labels],
    }


def check_architecture(analysis: WorkTreeAnalysis, from_: Text = "", to: Text = "") -> Json:
    """Whether the ADRs' rules let the file `from` import the file or package `to`. With neither,
    all imports that break a rule."""
    if not from_ and not to:
        scan = import_rules.scan_imports(analysis)
        return {
            "mode": "scan",
            "rulesDeclared": scan.has_rules,
            "violationCount": len(scan.violations),
            **listed("violations", scan.violations, 100, msgspec.to_builtins),
        }
    check = import_rules.check_import(analysis, from_, to)
    return {
        "mode": "pre-edit",
        "rulesDeclared": check.has_rules,
        "allowed": not check.broken,
        "reason": _import_reason(check, to),
    }


def _import_reason(check: import_rules.ImportCheck, imported: str) -> str:
    if check.broken:
        return " ".join(f"By {broken.adr.label}, {broken.rule}." for broken in check.broken)
    reason = "No rule forbids it." if check.has_rules else "No ADR has rules on imports."
    if check.target is None:
        reason += f" {imported} is no file here, and was taken for an outside package."
    elif check.target and not check.target_exists:
        reason += f" There is no {check.target} yet."
    return reason
