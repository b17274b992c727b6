"""Adding callers and tests to findings, if there is an index. They never change a verdict."""

import os

from msgspec.structs import replace

from openlore_gov.drift.findings import Finding, Verdict
from openlore_gov.foundation.workspace import Workspace

MAX_FINDINGS = 50


def with_reach(workspace: Workspace, verdict: Verdict) -> Verdict:
    about_code = [
        finding
        for finding in verdict.findings
        if finding.kind in ("contradiction", "gap", "stale") and finding.symbol
    ]
    if not (about_code and os.path.exists(workspace.index_file)):
        return verdict
    from openlore_gov.graph import index_store, reach
    from openlore_gov.graph.index import Index
    from openlore_gov.graph.requested import requested

    if not (current := index_store.open_current(workspace.index_file)):
        return verdict
    chosen = {finding.id for finding in about_code[:MAX_FINDINGS]}
    with Index(*current) as index:
        requests = requested(index)

        def completed(finding: Finding) -> Finding:
            nodes = reach.named(index, finding.path, finding.symbol) if finding.id in chosen else []
            callers = tuple(node.id for node in reach.callers(index, nodes) if node.role != "test")
            return replace(
                finding,
                callers=callers,
                tests=tuple(test.node.id for test in reach.tests_reaching(index, nodes, requests)),
            )

        findings = tuple(map(completed, verdict.findings))
    notes = verdict.notes
    if len(about_code) > MAX_FINDINGS:
        notes += (f"Only the first {MAX_FINDINGS} findings list callers and tests.",)
    return replace(verdict, findings=findings, notes=notes)
