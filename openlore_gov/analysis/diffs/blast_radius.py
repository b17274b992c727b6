"""Everything that a change touches: callers, tests, requirements and decisions."""

from msgspec import Struct

from openlore_gov.analysis import function_context, governance
from openlore_gov.analysis.diffs import affected_tests, changes
from openlore_gov.analysis.diffs.affected_tests import AffectedTests
from openlore_gov.analysis.governance import Governance
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.drift.findings import Finding
from openlore_gov.gates.check import Selection, check
from openlore_gov.graph import risk
from openlore_gov.graph.records import Node
from openlore_gov.graph.risk import Risk
from openlore_gov.graph.unseen import UnseenUse

_FINDING_KINDS = ("contradiction", "gap", "stale", "adr-violation")


class BlastRadius(Struct, frozen=True, kw_only=True):
    file_count: int
    changed: list[Node]
    removed: list[str]  # Each as `path::symbol`.
    stale_callers: list[Node]  # They still call a function that was removed.
    possible_callers: list[UnseenUse]  # Of what was removed, and then of what was changed.
    caller_count: int
    risks: list[Risk]  # Of the changed code and the readers of changed values, highest first.
    tests: AffectedTests
    findings: list[Finding]
    governance: Governance

    @property
    def risk_level(self) -> str:
        if self.stale_callers:
            return "critical"
        if self.risks:
            return self.risks[0].level
        return "low" if self.removed else "none"

    @property
    def max_affected_callers(self) -> int:
        return max((len(each.upstream) for each in self.risks), default=0)

    @property
    def hubs(self) -> list[Node]:
        return [node for node in self.changed if risk.is_hub(node)]


def blast_radius(analysis: WorkTreeAnalysis, base: str, depth: int) -> BlastRadius:
    """Assess the work tree's changes since `base`, following callers to `depth`."""
    difference = changes.since(analysis, base)
    delta = changes.removal_delta(analysis, difference)
    changed = [change.node for change in difference.changed]

    stale_callers: list[Node] = []
    possible_callers: list[UnseenUse] = []
    if delta:
        for removed in delta.removed:
            stale_callers += delta.stale_callers(removed)
        for uses in function_context.possible_callers_of_removed(analysis, delta.removed).values():
            possible_callers += uses
    possible_callers += function_context.possible_callers(analysis, changed)

    readers = [
        reader
        for change in difference.changed
        for reader in change.readers
        if reader.role != "test"
    ]
    risks = [
        risk.assess(analysis.call_graph, node, depth)
        for node in dict.fromkeys(changed + readers)
        if node.role != "test"
    ]
    risks.sort(key=lambda each: -each.score)
    callers = {key for each in risks for key in each.upstream}
    callers.update(node.key for node in stale_callers + readers)

    selection = Selection(base=base if difference.base.commit else None)
    verdict = check(analysis.workspace, selection, analysis.scope)
    return BlastRadius(
        file_count=len(difference.files),
        changed=changed,
        removed=difference.removed,
        stale_callers=list(dict.fromkeys(stale_callers)),
        possible_callers=possible_callers[: function_context.UNSEEN_LIMIT],
        caller_count=len(callers),
        risks=risks,
        tests=affected_tests.reaching(analysis, affected_tests.seeds_of(difference, delta)),
        findings=[finding for finding in verdict.findings if finding.kind in _FINDING_KINDS],
        governance=governance.governing(analysis, changed),
    )
