"""The tools that read specs and ADRs, and check code against them."""

import time
from typing import Literal

from msgspec.structs import replace

from openlore_gov.analysis import governance
from openlore_gov.analysis.governance import Mapping
from openlore_gov.analysis.search.adrs import AdrText, adrs_with_words
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links import ack
from openlore_gov.authoring.specs import link_coverage
from openlore_gov.drift.lost_names import LostName
from openlore_gov.foundation import documents
from openlore_gov.foundation.config import Severity
from openlore_gov.gates.advice import is_in_ci, with_advice
from openlore_gov.gates.check import Selection, check
from openlore_gov.graph.records import Node
from openlore_gov.interfaces.mcp.tools import answers, governance_json, learnings, pages, summaries
from openlore_gov.interfaces.mcp.tools.answers import listed
from openlore_gov.interfaces.mcp.tools.summaries import Contents
from openlore_gov.interfaces.mcp.tools.tool import (
    Caller,
    Count,
    Json,
    NonNegative,
    Path,
    Query,
    Text,
)
from openlore_gov.interfaces.reports import json as drift_report
from openlore_gov.interfaces.reports.decisions import reasons_json

_LINK_STATES = ("stale", "linked", "unmapped")  # In the order in which a long answer has them.


def list_spec_domains(analysis: WorkTreeAnalysis) -> Json:
    """The ids of the specs."""
    names = [
        governance.spec_label(analysis, project.root, spec)
        for project in analysis.projects
        for spec in project.spec_paths
    ]
    return {"domains": names, "count": len(names), **_problems(analysis)}


def get_spec(analysis: WorkTreeAnalysis, domain: Query, requirement: Text = "") -> Json:
    """One spec, or one requirement of it by name or id. A long spec starts with a list of them."""
    project, spec = governance.require_spec(analysis, domain, or_proposed=bool(requirement))
    if requirement:
        path, found = governance.require_requirement(project, spec, requirement)
        analysis.show_requirement(project.root, spec, found.name)
        return {
            "domain": spec,
            "specFile": path,
            "requirement": found.name,
            "line": found.line,
            "content": project.text(spec, found.name).strip(),
            "links": [link.target for link in project.links_of(spec, found.name)],
        }
    path = project.spec_paths[spec]
    content = documents.decode(analysis.content(path), path)
    governance_json.show_spec_text(analysis, project, spec, content)
    answer: Json = {"domain": spec, "specFile": path, "content": content}
    if pages.is_long(answer):
        answer["requirements"] = Contents(project.requirement_names(spec))
    return answer


def get_decisions(analysis: WorkTreeAnalysis, query: Text = "") -> Json:
    """The ADRs, or those that have all the words of a query."""
    adrs = [_adr(analysis, match) for match in adrs_with_words(analysis, query)]
    answer: Json = {"count": len(adrs), "query": query or None, "decisions": adrs}
    if pages.is_long(answer):
        answer["titles"] = Contents(f"{adr['id']}: {adr['title']}" for adr in adrs)
    return answer


def _adr(analysis: WorkTreeAnalysis, match: AdrText) -> Json:
    adr = match.adr
    analysis.show_adr(adr.path, adr.label)
    return {
        "id": adr.label,
        "filename": adr.path.rpartition("/")[2],
        "path": adr.path,
        "title": adr.title,
        "status": adr.status,
        "content": match.text,
    }


def why(analysis: WorkTreeAnalysis, caller: Caller, target: Path) -> Json:
    """The linked and likely requirements, ADRs, decisions and learnings over a folder, a file or
    path::symbol."""
    reasons = governance.explain(analysis, target)
    for requirement in reasons.requirements:
        governance_json.show_requirement(analysis, requirement)
    for fit in reasons.likely:
        analysis.show_requirement(fit.project, fit.spec, fit.name)
    for adr in reasons.adrs:
        analysis.show_adr(adr.path, adr.label)
    for decision in reasons.decisions:
        analysis.show_decision(decision.id)
    answer = reasons_json(analysis.decision_store, reasons)
    return answer | learnings.for_why(analysis, caller, reasons.learnings)


def get_mapping(analysis: WorkTreeAnalysis, domain: Text = "", orphans_only: bool = False) -> Json:
    """Each requirement with the functions that are linked to it, and the functions with no link."""
    report = link_coverage.mapping_report(analysis, domain)
    answer: Json = {
        "generatedAt": answers.now(),
        "stats": {
            "totalRequirements": report.requirement_count,
            "mappedRequirements": report.linked_requirement_count,
            "totalExportedFunctions": report.function_count,
            "orphanCount": len(report.unlinked),
        },
        "mappings": [] if orphans_only else [_mapping(analysis, each) for each in report.mappings],
        **listed("orphanFunctions", report.unlinked, 200 if orphans_only else 20, _function),
        **_problems(analysis),
    }
    if answer["mappings"] and pages.is_long(answer):
        mappings = answer["mappings"]
        mappings.sort(key=lambda each: _LINK_STATES.index(each["state"]))
        answer["byState"] = summaries.counts(each["state"] for each in mappings)
        answer["byDomain"] = summaries.counts(each["domain"] for each in mappings)
    return answer


def _mapping(analysis: WorkTreeAnalysis, mapping: Mapping) -> Json:
    return {
        **_owner(analysis, mapping),
        "service": mapping.spec,
        "state": _link_state(mapping),
        "links": [link.target for link in mapping.links],
        **listed("functions", mapping.functions, 10, _linked_function),
    }


def _owner(analysis: WorkTreeAnalysis, mapping: Mapping) -> Json:
    return {
        "requirement": mapping.requirement or None,
        "domain": governance.spec_label(analysis, mapping.project.root, mapping.spec),
        "specFile": mapping.project.spec_paths[mapping.spec],
    }


def _link_state(mapping: Mapping) -> str:
    if mapping.broken:
        return "stale"
    return "linked" if mapping.links else "unmapped"


def _function(node: Node) -> Json:
    return answers.location(node) | {"kind": node.kind}


def _linked_function(node: Node) -> Json:
    return _function(node) | {"confidence": "linked"}


def audit_spec_coverage(
    analysis: WorkTreeAnalysis,
    max_uncovered: NonNegative = 50,
    hub_threshold: Count = 5,
    domain: Text = "",
) -> Json:
    """Code that no spec is linked to, requirements with no code, specs that lag their code, and
    names that a requirement states and the code has lost. With domain, only that spec's."""
    report = link_coverage.audit_report(analysis, hub_threshold, domain)
    max_functions = 0 if domain else max_uncovered  # Code with no link belongs to no spec.

    def function(node: Node) -> Json:
        return answers.with_metrics(node) | {
            "kind": node.kind,
            "isHub": node.fan_in >= hub_threshold,
        }

    def orphan(mapping: Mapping) -> Json:
        reason = "its links are broken" if mapping.links else "it has no link"
        return _owner(analysis, mapping) | {"reason": reason}

    def lost_name(lost: LostName) -> Json:
        statement, commit = lost.statement, lost.commit
        removed_by = None
        if commit:
            removed_by = {"commit": commit.oid, "date": commit.date, "subject": commit.subject}
        return {
            "domain": governance.spec_label(analysis, statement.project.root, statement.spec),
            "requirement": statement.requirement,
            "name": statement.name.text,
            "kind": statement.name.kind,
            "quote": statement.clause.quoted,
            "specPath": statement.source,
            "specLine": statement.clause.line,
            "file": lost.path,
            "removedBy": removed_by,
            "message": lost.message,
        }

    return {
        "generatedAt": answers.now(),
        "summary": {
            "totalFunctions": report.function_count,
            "coveredFunctions": report.linked_count,
            "coveragePct": report.percent,
            "uncoveredCount": len(report.unlinked),
            "hubGapCount": len(report.unlinked_hubs),
            "orphanRequirementCount": len(report.orphans),
            "noCodeRequirementCount": len(report.without_code),
            "staleDomainCount": len(report.stale),
            "lostNameCount": len(report.lost_names),
        },
        **listed("uncoveredFunctions", report.unlinked, max_functions, function),
        **listed("hubGaps", report.unlinked_hubs, max_functions, function),
        **listed("orphanRequirements", report.orphans, max_uncovered, orphan),
        **listed(
            "noCodeRequirements", report.without_code, max_uncovered, lambda x: _owner(analysis, x)
        ),
        "staleDomains": [
            {"name": spec, "findings": messages} for spec, messages in report.stale.items()
        ],
        **listed("lostNames", report.lost_names, max_uncovered, lost_name),
        "notes": report.notes,
    }


def check_spec_drift(
    analysis: WorkTreeAnalysis,
    caller: Caller,
    base: Text = "auto",
    files: tuple[Path, ...] = (),
    domains: tuple[Query, ...] = (),
    fail_on: Literal["", Severity] = "",
    max_files: NonNegative = 0,
    staged: bool = False,
    use_llm: bool = False,
) -> Json:
    """The pull request's verdict on this branch, or with staged the commit hook's: linked code that
    changed while its requirement did not. Answer each with answer_review. useLlm adds a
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
        verdict = with_advice(
            analysis.workspace, verdict, scope, caller.llm_options, in_ci=is_in_ci()
        )
    return drift_report.report(verdict, time.monotonic() - started)


def acknowledge_drift(
    analysis: WorkTreeAnalysis, caller: Caller, reason: str, target: Text = "", clause: str = ""
) -> Json:
    """The answer "holds" of answer_review, also for older gaps. clause quotes the requirement, and
    reason names what changed. target is a handle or SPEC[#REQUIREMENT]; with none, what blocks the
    staged change. A contradiction needs a person."""
    written = ack.acknowledge(
        analysis.workspace,
        analysis.scope,
        reason,
        target or None,
        clauses=[clause] if clause else [],
        actor=caller.actor(analysis),
    )
    message = "Acknowledged and staged."
    if not written:
        message = "Nothing to acknowledge."
        if not target:
            message += " For code that is not staged, give a target."
    elif not all(each.counts for each in written):
        message = "It is written, but the config asks for a person (ack.by), so the gap stays open."
    return {"acknowledged": [_acknowledged(each) for each in written], "message": message}


def _acknowledged(written: ack.Written) -> Json:
    return drift_report.acknowledged(
        written.file, written.finding, written.acknowledgement, written.counts
    )


def _problems(analysis: WorkTreeAnalysis) -> Json:
    faults = governance.faults(analysis)
    return {"problems": faults} if faults else {}
