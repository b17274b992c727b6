"""The tools that read specs and ADRs, and hold code against them."""

import time
from typing import Literal

from msgspec.structs import replace

from openlore_gov.analysis import governance
from openlore_gov.analysis import why as reasons
from openlore_gov.analysis.governance import Mapping
from openlore_gov.analysis.work_tree import ShownItem, WorkTreeAnalysis
from openlore_gov.authoring.links import ack
from openlore_gov.authoring.specs import audit
from openlore_gov.foundation import documents
from openlore_gov.foundation.config import Severity
from openlore_gov.foundation.ranking import terms
from openlore_gov.gates.advice import with_advice
from openlore_gov.gates.check import Selection, check
from openlore_gov.graph.records import Node
from openlore_gov.interfaces.mcp.tools import answers, governance_json, learnings
from openlore_gov.interfaces.mcp.tools.answers import listed
from openlore_gov.interfaces.mcp.tools.tool import Caller, Count, Json, Least, Path, Query, Word
from openlore_gov.interfaces.reports import decisions as shown
from openlore_gov.interfaces.reports import json as drift_report
from openlore_gov.specs import targets


def list_spec_domains(analysis: WorkTreeAnalysis) -> Json:
    """The ids of the specs."""
    names = [
        governance.spec_label(analysis, x.root, spec)
        for x in analysis.projects
        for spec in x.spec_paths
    ]
    return {"domains": names, "count": len(names), **_problems(analysis)}


def get_spec(analysis: WorkTreeAnalysis, domain: Query) -> Json:
    """One spec in full."""
    project, spec = governance.require_spec(analysis, domain)
    analysis.shown += (
        ShownItem("requirement", project.root, x, spec) for x in project.requirement_names(spec)
    )
    path = project.spec_paths[spec]
    return {
        "domain": spec,
        "specFile": path,
        "content": documents.decode(analysis.content(path), path),
    }


def get_decisions(analysis: WorkTreeAnalysis, query: Word = "") -> Json:
    """The ADRs, or those that have all the words of a query."""
    wanted, found = terms.stems(query), []
    for adr in (adr for project in analysis.projects for adr in project.adrs):
        content = documents.decode(analysis.content(adr.path), adr.path)
        if wanted <= terms.counted(f"{adr.path} {adr.label} {content}").keys():
            analysis.shown.append(ShownItem("ADR", adr.path, adr.label))
            about = {"id": adr.label, "filename": adr.path.rpartition("/")[2], "path": adr.path}
            found.append(about | {"title": adr.title, "status": adr.status, "content": content})
    return {"count": len(found), "query": query or None, "decisions": found}


def why(analysis: WorkTreeAnalysis, caller: Caller, target: Path) -> Json:
    """The requirements, ADRs, decisions and learnings over a folder, a file or path::symbol."""
    if (
        "/" not in target
        and not analysis.snapshot.entry(analysis.locate(targets.split(target)[0]))
        and analysis.call_graph.matching(target)
    ):
        target = analysis.symbol(target)[0].id
    path, symbol = targets.split(target)
    found = reasons.explain(analysis.decision_store, analysis.locate(path), symbol)
    for each in found.requirements:
        governance_json.requirement(analysis, each)
    analysis.shown += (ShownItem("ADR", each.path, each.label) for each in found.adrs)
    analysis.shown += (ShownItem("decision", "", each.id) for each in found.decisions)
    return shown.reasons_json(analysis.decision_store, found) | learnings.for_why(
        analysis, caller, found.learnings
    )


def get_mapping(analysis: WorkTreeAnalysis, domain: Word = "", orphans_only: bool = False) -> Json:
    """Each requirement with the functions that are linked to it, and the functions with no link."""
    every, orphans = governance.mappings(analysis), audit.unlinked(analysis)
    chosen = governance.require_spec(analysis, domain) if domain else None
    found = [each for each in every if chosen in (None, (each.project, each.spec))]
    requirements = [each for each in found if each.requirement]

    def function(node: Node) -> Json:
        return answers.place(node) | {"kind": node.kind}

    def mapping(each: Mapping) -> Json:
        return {
            "requirement": each.requirement or None,
            "domain": governance.spec_label(analysis, each.project.root, each.spec),
            "specFile": each.project.spec_paths[each.spec],
            "service": each.spec,
            "state": "stale" if each.broken else "linked" if each.links else "unmapped",
            "links": [link.target for link in each.links],
            **listed(
                "functions", each.functions, 10, lambda x: function(x) | {"confidence": "linked"}
            ),
        }

    return {
        "generatedAt": answers.now(),
        "stats": {
            "totalRequirements": len(requirements),
            "mappedRequirements": sum(bool(each.links) for each in requirements),
            "totalExportedFunctions": len(analysis.functions),
            "orphanCount": len(orphans),
        },
        "mappings": [] if orphans_only else [mapping(each) for each in found],
        **listed("orphanFunctions", orphans, 200 if orphans_only else 20, function),
        **_problems(analysis),
    }


def audit_spec_coverage(
    analysis: WorkTreeAnalysis, max_uncovered: Least = 50, hub_threshold: Count = 5
) -> Json:
    """Code that no spec is linked to, requirements with no code, and specs that lag their code."""
    uncovered, orphans, stale = (
        audit.unlinked(analysis),
        audit.orphans(analysis),
        audit.stale(analysis),
    )
    hubs, total = (
        [node for node in uncovered if node.fan_in >= hub_threshold],
        len(analysis.functions),
    )

    def function(node: Node) -> Json:
        return answers.measured(node) | {"kind": node.kind, "isHub": node.fan_in >= hub_threshold}

    def orphan(each: Mapping) -> Json:
        about = {
            "requirement": each.requirement,
            "domain": governance.spec_label(analysis, each.project.root, each.spec),
            "specFile": each.project.spec_paths[each.spec],
        }
        return about | {"reason": "its links are broken" if each.links else "it has no link"}

    return {
        "generatedAt": answers.now(),
        "summary": {
            "totalFunctions": total,
            "coveredFunctions": total - len(uncovered),
            "coveragePct": round(100 * (total - len(uncovered)) / (total or 1)),
            "uncoveredCount": len(uncovered),
            "hubGapCount": len(hubs),
            "orphanRequirementCount": len(orphans),
            "staleDomainCount": len(stale),
        },
        **listed("uncoveredFunctions", uncovered, max_uncovered, function),
        **listed("hubGaps", hubs, max_uncovered, function),
        **listed("orphanRequirements", orphans, max_uncovered, orphan),
        "staleDomains": [{"name": spec, "findings": found} for spec, found in stale.items()],
    }


def check_spec_drift(
    analysis: WorkTreeAnalysis,
    caller: Caller,
    base: Word = "auto",
    files: tuple[Path, ...] = (),
    domains: tuple[Query, ...] = (),
    fail_on: Literal["", Severity] = "",
    max_files: Least = 0,
    staged: bool = False,
    use_llm: bool = False,
) -> Json:
    """The pull request's verdict on this branch, or with staged the commit hook's: linked code that
    changed while its requirement did not. Each issue says how to resolve it. useLlm adds a
    model's advice, which hooks ignore."""
    started = time.monotonic()
    scope = replace(
        analysis.scope,
        files=tuple(map(analysis.locate, files)),
        domains=domains,
        fail_on=fail_on or None,
        max_files=max_files or None,
        decisions="block" if staged else "report",
        survey=True,
    )
    selection = Selection(staged=staged, base=None if base in ("", "auto") else base)
    verdict = check(analysis.workspace, selection, scope)
    if use_llm:
        verdict = with_advice(analysis.workspace, verdict, scope, caller.llm_options)
    return drift_report.report(verdict, time.monotonic() - started)


def acknowledge_drift(
    analysis: WorkTreeAnalysis, caller: Caller, reason: str, target: Word = ""
) -> Json:
    """Say why a requirement still holds for changed code. target is SPEC#REQUIREMENT or SPEC; with
    none, every gap of the staged change. It is staged, and reviewers see that an agent made it."""
    written = ack.acknowledge(
        analysis.workspace, analysis.scope, reason, target or None, actor=caller.actor(analysis)
    )
    message = "Acknowledged and staged."
    if not written:
        message = "Nothing to acknowledge." + " For code that is not staged, give a target." * (
            not target
        )
    elif not all(each.counts for each in written):
        message = "It is written, but the config asks for a person (ack.by), so the gap stays open."
    return {"acknowledged": [_acknowledged(each) for each in written], "message": message}


def _acknowledged(each: ack.Written) -> Json:
    return drift_report.acknowledged(each.file, each.finding, each.acknowledgement, each.counts)


def _problems(analysis: WorkTreeAnalysis) -> Json:
    return {"problems": faults} if (faults := governance.faults(analysis)) else {}
