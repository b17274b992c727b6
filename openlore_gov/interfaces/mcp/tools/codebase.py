"""The tools that describe the code as a whole."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, Literal, get_args

import msgspec

from openlore_gov.analysis import function_context, searching
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.graph import risk, structure
from openlore_gov.graph.clusters import Cluster
from openlore_gov.graph.inventory import listing
from openlore_gov.graph.overview import overview
from openlore_gov.graph.records import Node
from openlore_gov.interfaces.mcp.tools import answers, refactoring
from openlore_gov.interfaces.mcp.tools.answers import listed
from openlore_gov.interfaces.mcp.tools.tool import Count, Json, Name, Word
from openlore_gov.interfaces.reports import codebase
from openlore_gov.specs import rules

Label = Literal["", "hub", "orchestrator", "chokepoint", "entrypoint", "volatile", "dead"]
_VOLATILE = 12  # Commits.
_PROJECT_TYPES = {"TypeScript": "nodejs", "JavaScript": "nodejs"} | {
    name: name.lower() for name in ("Python", "Rust", "Go", "Java", "Ruby", "PHP")
}


def analyze_codebase(analysis: WorkTreeAnalysis, force: bool = False) -> Json:
    """Bring the index up to date and write CODEBASE.md. Other tools index by themselves."""
    was_ready = analysis.has_index and not force
    if force:
        analysis.rebuild_index()
    seen, repo = overview(analysis.index, analysis.projects), analysis.workspace.repo
    digest = codebase.write(repo.path(analysis.root), seen)
    searching.code_search(analysis)
    graph = get_call_graph(analysis)
    placed: list[Any] = [*listing.routes(analysis.index), *listing.components(analysis.index)]
    return {
        "cached": was_ready or not analysis.index_work.resolved,
        "projectName": os.path.basename(os.path.normpath(repo.path(analysis.root))),
        "projectType": _PROJECT_TYPES.get(next(iter(seen.languages), ""), "unknown"),
        "frameworks": sorted({x.framework for x in placed if x.role == "product"}),
        "architecture": listed("areas", seen.clusters, 20, lambda each: each.name),
        "stats": {
            "files": sum(seen.languages.values()),
            "languages": seen.languages,
            "skipped": {why: len(paths) for why, paths in analysis.index.skipped().items()},
            **seen.inventories,
        },
        "callGraph": graph["stats"]
        | {
            "hubs": len(seen.hubs),
            "entryPoints": len(_starts(analysis)),
            "layerViolations": len(seen.violations),
        },
        "domains": seen.specs,
        "topRefactorIssues": refactoring.priorities(analysis)[:5],
        "analysisPath": os.path.relpath(os.path.dirname(digest), repo.root),
    }


def get_architecture_overview(analysis: WorkTreeAnalysis) -> Json:
    """The areas of the code, what each depends on, the entry points and the hubs."""
    areas, starts, hubs = function_context.areas(analysis), _starts(analysis), _hubs(analysis)
    needed = {name for each in areas for name in each.depends_on}

    def area(each: Cluster) -> Json:
        files = set(each.files)
        entries = sum(x.node.file in files and x.kind != "api" for x in starts)
        inner = "internal" if each.depends_on or each.name not in needed else "core_utilities"
        return {
            "id": each.name,
            "name": each.name,
            "fileCount": len(files),
            "role": "entry_layer" if entries else inner,
            "entryPointCount": entries,
            "hubCount": sum(node.file in files for node in hubs),
            **listed("dependsOn", each.depends_on, 5, str),
            "keyFiles": each.files[:3],
        }

    return {
        "summary": {
            "totalFiles": sum(len(each.files) for each in areas),
            "totalClusters": len(areas),
            "totalEdges": sum(len(each.depends_on) for each in areas),
            "cycles": sum(
                analysis.holds(ring[0]) for ring in structure.import_cycles(analysis.index)
            ),
            "layerViolations": len(function_context.violations(analysis)),
        },
        **listed("clusters", areas, 25, area),
        **listed("globalEntryPoints", starts, 10, _start),
        **listed("criticalHubs", hubs, 10, answers.measured),
    }


def get_call_graph(analysis: WorkTreeAnalysis) -> Json:
    """The call graph in figures, with its hubs, entry points and broken layer rules."""
    functions = analysis.functions
    calls, count = sum(node.fan_out for node in functions), len(functions) or 1
    return {
        "stats": {
            "totalNodes": len(functions),
            "totalEdges": calls,
            "avgFanIn": round(sum(node.fan_in for node in functions) / count, 2),
            "avgFanOut": round(calls / count, 2),
        },
        **listed("hubFunctions", _hubs(analysis), 15, answers.measured),
        **listed("entryPoints", _starts(analysis), 15, _start),
        **listed("layerViolations", function_context.violations(analysis), 15, msgspec.to_builtins),
    }


def get_map(analysis: WorkTreeAnalysis, community_id: Word = "") -> Json:
    """The areas of the code and the calls between them. With communityId, the inside of one."""
    areas = function_context.areas(analysis)
    if community_id:
        if area := next((x for x in areas if x.name.casefold() == community_id.casefold()), None):
            return _inside(analysis, area)
        raise OpenloreError(
            f"there is no area {community_id!r}. The areas: {', '.join(x.name for x in areas)}"
        )
    by_file, nodes, calls = (
        function_context.area_by_file(analysis),
        analysis.call_graph.nodes,
        Counter[tuple[str, str]](),
    )
    for node in analysis.functions:
        for edge in analysis.call_graph.edges_from(node.key):
            a, b = by_file.get(node.file), by_file.get(nodes[edge.target].file)
            if a and b and a is not b:
                calls[a.name, b.name] += 1

    def region(area: Cluster) -> Json:
        counts = {"members": area.functions, "files": len(area.files)}
        top = {"topFiles": area.files[:3], "topLandmark": _members(analysis, area)[0].name}
        return {"communityId": area.name, "label": area.name, **counts, **top}

    def connection(pair: tuple[tuple[str, str], int]) -> Json:
        return {"fromCommunity": pair[0][0], "toCommunity": pair[0][1], "callCount": pair[1]}

    return {
        "regionCount": len(areas),
        **listed("regions", areas, 40, region),
        **listed("connections", calls.most_common(), 30, connection),
    }


def get_cluster(analysis: WorkTreeAnalysis, function_name: Name) -> Json:
    """The area that a function lies in: its files, chief functions and calls."""
    node = analysis.symbol(function_name)[0]
    if area := function_context.area_by_file(analysis).get(node.file):
        return _inside(analysis, area)
    raise OpenloreError(f"{node.id} is in no area: those are made of the product's functions")


def _inside(analysis: WorkTreeAnalysis, area: Cluster) -> Json:
    members = {node.key: node for node in _members(analysis, area)}
    calls = [(a, b) for a in members for b in analysis.call_graph.callees(a) if b in members]
    return {
        "communityLabel": area.name,
        "communityId": area.name,
        "stats": {"members": len(members), "files": len(area.files), "internalEdges": len(calls)},
        "dependsOn": area.depends_on,
        **listed("files", area.files, 40, str),
        **listed(
            "internalCallGraph", calls, 30, lambda x: " → ".join(members[key].symbol for key in x)
        ),
        **listed("functions", [*members.values()], 20, answers.measured),
    }


def get_landmarks(analysis: WorkTreeAnalysis, limit: Count = 20, label: Label = "") -> Json:
    """The functions that stand out, each with the signals that make it so."""
    churn, starts = function_context.churn(analysis), {each.node.key for each in _starts(analysis)}
    dead = {x.node.key for x in function_context.dead(analysis) if x.confidence != "low"}
    tests: dict[str, Callable[[Node], bool]] = {
        "hub": risk.is_hub,
        "orchestrator": lambda x: x.fan_out >= risk.HIGH_FAN_OUT,
        "chokepoint": lambda x: risk.is_hub(x) and x.fan_out >= 3,
        "entrypoint": lambda x: x.key in starts,
        "volatile": lambda x: churn.changes(x.file) >= _VOLATILE and x.complexity >= 5,
        "dead": lambda x: x.key in dead,
    }
    assert set(tests) == set(get_args(Label)) - {""}
    ranked = sorted(analysis.functions, key=lambda node: (-node.fan_in, -node.fan_out))
    marked = [(node, [name for name, test in tests.items() if test(node)]) for node in ranked]
    found = [(node, names) for node, names in marked if (label in names if label else names)]
    return {
        "total": len(found),
        "returned": min(len(found), limit),
        "labelCounts": Counter(name for _, names in marked for name in names),
        **listed(
            "landmarks",
            found,
            limit,
            lambda x: {
                "id": x[0].id,
                **answers.measured(x[0]),
                "signals": [{"label": y} for y in x[1]],
            },
        ),
    }


def check_architecture(analysis: WorkTreeAnalysis, from_: Word = "", to: Word = "") -> Json:
    """Whether the ADRs' rules let the file `from` import the file or package `to`. With neither,
    all imports that break a rule."""
    adrs = [(x.root, adr) for x in analysis.projects for adr in x.adrs if adr.is_in_force]
    for _, adr in adrs:
        if adr.rule_fault:
            raise OpenloreError(f"{adr.path}: its rules cannot be read. {adr.rule_fault}")
    declared = {"rulesDeclared": any(adr.has_rules for _, adr in adrs)}
    if bool(from_) != bool(to):
        raise OpenloreError("give both `from` and `to`, or neither")
    if not to:
        found = function_context.violations(analysis)
        return {
            "mode": "scan",
            **declared,
            "violationCount": len(found),
            **listed("violations", found, 100, msgspec.to_builtins),
        }
    source, target = analysis.locate(from_), _imported(analysis, to)
    if not analysis.snapshot.entry(source.split("/")[0] if "/" in source else ""):
        raise OpenloreError(f"{from_} is in no folder of the repository")
    broken = [
        f"By {adr.label}, {rule}."
        for root, adr in adrs
        if (rule := rules.broken(adr, root, source, target, to))
    ]
    fine = "No rule forbids it." if declared["rulesDeclared"] else "No ADR has rules on imports."
    fine += f" {to} is no file here, and was taken for an outside package." * (target is None)
    fine += f" There is no {target} yet." * bool(target and not analysis.snapshot.entry(target))
    return {
        "mode": "pre-edit",
        **declared,
        "allowed": not broken,
        "reason": " ".join(broken) or fine,
    }


def _imported(analysis: WorkTreeAnalysis, name: str) -> str | None:
    """The path that a path or a module's name stands for. None for an outside package."""
    path = analysis.locate(name)
    if analysis.snapshot.entry(path):
        return path
    ending = "/" + re.sub(r"\.|::|\\", "/", name) if "/" not in name else f"/{path}"
    for file in analysis.call_graph.by_file if ending.count("/") > 1 else ():
        if f"/{posixpath.splitext(file)[0]}".removesuffix("/__init__").endswith(ending):
            return file
    return path if "/" in name and analysis.snapshot.entry(posixpath.dirname(path)) else None


def _members(analysis: WorkTreeAnalysis, area: Cluster) -> list[Node]:
    nodes = (x for path in area.files for x in analysis.call_graph.by_file[path] if x.is_function)
    return sorted(nodes, key=lambda node: -node.fan_in - node.fan_out)


def _hubs(analysis: WorkTreeAnalysis) -> list[Node]:
    return sorted(filter(risk.is_hub, analysis.functions), key=lambda node: -node.fan_in)


def _starts(analysis: WorkTreeAnalysis) -> Sequence[structure.EntryPoint]:
    return [
        each
        for each in function_context.entry_points(analysis).values()
        if analysis.holds(each.node.file)
    ]


def _start(start: structure.EntryPoint) -> Json:
    return answers.place(start.node) | {
        "language": start.node.language,
        "entry": start.detail or start.kind,
    }
