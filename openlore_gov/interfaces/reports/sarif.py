"""The drift report as SARIF 2.1.0, for code scanning."""

import json
import os
import re
from typing import Any
from urllib.parse import quote

from openlore_gov import __version__
from openlore_gov.drift.findings import KINDS, MEANINGS, Finding, Verdict
from openlore_gov.foundation.cache import digest
from openlore_gov.interfaces.reports import Options
from openlore_gov.interfaces.reports.terminal import safe

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)


def render(verdict: Verdict, options: Options) -> str:
    rules = [{"id": kind, "shortDescription": {"text": MEANINGS[kind]}} for kind in KINDS]
    notes = [{"level": "note", "message": _message(note)} for note in verdict.notes]
    run = {
        "tool": {"driver": {"name": "openlore-gov", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "results": [_result(finding) for finding in verdict.findings],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _result(finding: Finding) -> dict[str, Any]:
    sentences = [f"{finding.message}."]
    if finding.quote:
        sentences.append(f'"{finding.quote}"')
    if finding.advice and finding.note:
        sentences.append(finding.note)
    if finding.suggestion:
        sentences.append(finding.suggestion)
    result = {
        "ruleId": finding.kind,
        "ruleIndex": KINDS.index(finding.kind),
        "level": "note" if finding.severity == "info" else finding.severity,
        "message": _message(" ".join(sentences)),
        "locations": [_location(*finding.place)],
        "partialFingerprints": {"finding/v1": digest(os.fsencode(finding.id))},
    }
    if finding.source and finding.source != finding.place[0]:
        result["relatedLocations"] = [{"id": 1, **_location(finding.source, finding.source_line)}]
    return result


def _location(path: str, line: int) -> dict[str, Any]:
    artifact = {"uri": quote(os.fsencode(path)), "uriBaseId": "%SRCROOT%"}
    return {
        "physicalLocation": {"artifactLocation": artifact, "region": {"startLine": max(line, 1)}}
    }


def _message(words: str) -> dict[str, str]:
    """Escape braces and square brackets, which SARIF reads as placeholders and links."""
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[][]", r"\\\g<0>", safe(words)))}
