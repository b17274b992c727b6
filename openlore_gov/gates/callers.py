"""Callers and tests for findings, from the index as it stands. They never change a verdict."""

import os

from msgspec.structs import replace

from openlore_gov.drift.findings import Finding, Verdict
from openlore_gov.foundation.workspace import Workspace

MAX_FINDINGS = 50


def with_reach(workspace: Workspace, verdict: Verdict) -> Verdict:
    about_code = [
        each for each in verdict.findings if each.kind in ("gap", "stale") and each.symbol
    ]
    if not (about_code and os.path.exists(workspace.index_file)):
        return verdict
    from openlore_gov.graph import index_store, reach
    from openlore_gov.graph.index import Index

    if not (current := index_store.open_current(workspace.index_file)):
        return verdict
    chosen = {each.id for each in about_code[:MAX_FINDINGS]}
    with Index(*current) as index:

        def completed(finding: Finding) -> Finding:
            nodes = reach.named(index, finding.path, finding.symbol) if finding.id in chosen else []
            callers = tuple(each.id for each in reach.callers(index, nodes) if each.role != "test")
            return replace(
                finding,
                callers=callers,
                tests=tuple(x.id for x in reach.tests_reaching(index, nodes)),
            )

        findings = tuple(map(completed, verdict.findings))
    note = f"Only the first {MAX_FINDINGS} findings list callers and tests."
    notes = (*verdict.notes, *[note] * (len(about_code) > MAX_FINDINGS))
    return replace(verdict, findings=findings, notes=notes)
