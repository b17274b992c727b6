"""The drift report as JSON. It has every key that the npm tool openlore gives."""

import datetime
import json
from collections import Counter
from typing import Any

import msgspec

from openlore_gov.drift.findings import Finding, RequirementChange, Verdict
from openlore_gov.foundation.git.snapshots import STAGED_LABEL
from openlore_gov.interfaces.reports import Options
from openlore_gov.specs.records import Acknowledgement, Rewrite

_TOTALS = {
    "gaps": "gap",
    "stale": "stale",
    "contradictions": "contradiction",
    "affected": "affected",
    "uncovered": "uncovered",
    "orphanedSpecs": "orphaned-spec",
    "adrGaps": "adr-gap",
    "adrOrphaned": "adr-orphaned",
    "adrViolations": "adr-violation",
    "adrDuplicates": "adr-duplicate",
    "decisionsPending": "decision-pending",
    "decisionsMissing": "decision-missing",
    "learningViolations": "learning-violation",
    "memoryDrifted": "memory-drifted",
    "memoryOrphaned": "memory-orphaned",
    "memoryOutOfScope": "memory-out-of-scope",
}
_COVERAGE = ("linked", "linkedThroughSpec", "requirements")


def render(verdict: Verdict, options: Options) -> str:
    return json.dumps(report(verdict, options.seconds), indent=2) + "\n"


def report(verdict: Verdict, seconds: float) -> dict[str, Any]:
    kinds: Counter[str] = Counter(finding.kind for finding in verdict.findings)
    survey = verdict.survey
    now = datetime.datetime.now(datetime.UTC).isoformat(timespec="milliseconds")
    return {
        "timestamp": now.replace("+00:00", "Z"),
        "baseRef": verdict.base,
        "headRef": "the index" if verdict.head == STAGED_LABEL else verdict.head,
        "totalChangedFiles": verdict.changed_files,
        "specRelevantFiles": verdict.linked_files,
        "issues": [issue(finding) for finding in verdict.findings],
        "cleared": [issue(finding) | {"clearedBy": finding.cleared} for finding in verdict.cleared],
        "rewrites": [rewrite(each) for each in verdict.rewrites],
        "decisions": msgspec.to_builtins(verdict.decisions),
        "summary": {key: kinds[kind] for key, kind in _TOTALS.items()} | {"total": kinds.total()},
        "hasDrift": bool(verdict.blocking),
        "failOn": verdict.fail_on,
        "specs": verdict.specs,
        "links": verdict.links,
        "guarded": bool(verdict.links or verdict.rules or verdict.has_only_adrs),
        "coverage": dict(zip(_COVERAGE, survey.coverage, strict=True)) if survey else None,
        "ruleChanges": msgspec.to_builtins(survey.rule_changes) if survey else [],
        "requirementChanges": [_edited(x) for x in survey.requirement_changes] if survey else [],
        "notes": list(verdict.notes),
        "duration": round(seconds * 1000),
        "mode": "llm-enhanced" if verdict.model else "static",
        "modelUsage": msgspec.to_builtins(verdict.model_usage),
    }


def issue(finding: Finding) -> dict[str, Any]:
    signs = Counter(line[0] for line in finding.diff)
    # The npm tool openlore places a finding about an ADR in the ADR's file.
    is_adr = finding.kind == "adr-gap"
    return {
        "id": finding.id,
        "handle": finding.handle,
        "kind": finding.kind,
        "severity": finding.severity,
        "message": finding.message,
        "filePath": finding.source if is_adr else finding.path,
        "domain": finding.spec or None,
        "specPath": finding.source or None,
        "changedLines": {"added": signs["+"], "removed": signs["-"]},
        "suggestion": finding.suggestion,
        "rule": finding.rule or None,
        "requirement": finding.requirement or None,
        "decision": finding.decision or None,
        "symbol": finding.symbol or None,
        "cause": finding.cause or None,
        "linked": finding.linked or None,
        "line": finding.source_line if is_adr else finding.line,
        "location": dict(zip(("path", "line"), finding.place, strict=True)),
        "specLine": finding.source_line if finding.source else None,
        "project": finding.project,
        "quote": finding.quote or None,
        "diff": list(finding.diff),
        "signs": msgspec.to_builtins(list(finding.signs)),
        "note": finding.note or None,
        "history": finding.standing == "history",
        "advice": msgspec.to_builtins(finding.advice),
        "callers": list(finding.callers),
        "tests": list(finding.tests),
        "newTarget": finding.new_target or None,
        "acknowledgements": [acknowledgement(each) for each in finding.acknowledgements],
        "rewrite": rewrite(finding.rewrite) if finding.rewrite else None,
    }


def rewrite(record: Rewrite) -> dict[str, Any]:
    return {
        "project": record.project,
        "domain": record.spec,
        "requirement": record.requirement,
        "request": record.request,
        "old": record.old or None,
        "new": record.new or None,
        "by": "agent",
        "agent": record.agent or None,
        "author": record.author,
        "date": record.date,
    }


def _edited(change: RequirementChange) -> dict[str, Any]:
    former = {"domain": change.former_spec, "requirement": change.former_name}
    return {
        "kind": change.kind,
        "project": change.project,
        "domain": change.spec,
        "requirement": change.requirement or None,
        "specPath": change.path,
        "specLine": change.line or None,
        "change": change.change or None,
        "wasProposed": change.was_proposed,
        "formerly": former if change.former_name else None,
        "edits": [{"before": each.before, "after": each.after} for each in change.edits],
        "codeStatus": change.code_status,
        "code": [
            {"id": each.id, "filePath": each.path, "line": each.line, "diff": list(each.diff)}
            for each in change.code
        ],
    }


def acknowledgement(ack: Acknowledgement) -> dict[str, Any]:
    return {
        "reason": ack.reason,
        "clause": ack.clause or None,
        "author": ack.author,
        "by": ack.by,
        "agent": ack.agent or None,
        "date": ack.date,
    }


def acknowledged(file: str, finding: Finding, ack: Acknowledgement, counts: bool) -> dict[str, Any]:
    return {
        "file": file,
        "handle": finding.handle,
        "spec": finding.spec,
        "requirement": finding.requirement or None,
        "path": finding.path,
        "symbol": finding.symbol or None,
        "counts": counts,
        **acknowledgement(ack),
    }
