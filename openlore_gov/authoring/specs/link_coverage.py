"""How much of the code is linked to specs, and how many of the requirements to code."""

from msgspec import Struct

from openlore_gov.analysis import governance
from openlore_gov.analysis.governance import Mapping
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.specs import audit
from openlore_gov.drift.lost_names import LostName
from openlore_gov.drift.notes import on_pending_links
from openlore_gov.graph.records import Node


class MappingReport(Struct, frozen=True, kw_only=True):
    mappings: list[Mapping]
    requirement_count: int
    linked_requirement_count: int
    function_count: int
    unlinked: list[Node]  # In the whole project, the most called first.


class AuditReport(Struct, frozen=True, kw_only=True):
    function_count: int
    unlinked: list[Node]  # The most called first.
    unlinked_hubs: list[Node]
    orphans: list[Mapping]  # The requirements with no link that leads to code.
    without_code: list[Mapping]  # Those that are marked as needing none.
    stale: dict[str, list[str]]  # By spec, the messages of its findings.
    lost_names: list[LostName]
    notes: list[str]  # On what could not be checked.

    @property
    def linked_count(self) -> int:
        return self.function_count - len(self.unlinked)

    @property
    def percent(self) -> int:
        return round(100 * self.linked_count / (self.function_count or 1))


def mapping_report(analysis: WorkTreeAnalysis, domain: str = "") -> MappingReport:
    """The links of one spec, or of all."""
    mappings = governance.mappings(analysis)
    if domain:
        chosen = governance.require_spec(analysis, domain)
        mappings = [mapping for mapping in mappings if (mapping.project, mapping.spec) == chosen]
    requirements = [mapping for mapping in mappings if mapping.requirement]
    return MappingReport(
        mappings=mappings,
        requirement_count=len(requirements),
        linked_requirement_count=sum(bool(mapping.links) for mapping in requirements),
        function_count=len(analysis.functions),
        unlinked=audit.unlinked(analysis),
    )


def audit_report(analysis: WorkTreeAnalysis, hub_fan_in: int, domain: str = "") -> AuditReport:
    """With a domain, the findings about specs are only those about that one."""
    unlinked = audit.unlinked(analysis)
    search = audit.lost(analysis)
    orphans, stale, lost = audit.orphans(analysis), audit.stale(analysis), search.lost
    without_code = audit.without_code(analysis)
    if domain:
        project, spec = governance.require_spec(analysis, domain)
        label = governance.spec_label(analysis, project.root, spec)
        orphans = [each for each in orphans if (each.project, each.spec) == (project, spec)]
        without_code = [x for x in without_code if (x.project, x.spec) == (project, spec)]
        stale = {label: stale[label]} if label in stale else {}
        lost = [
            each
            for each in lost
            if (each.statement.project.root, each.statement.spec) == (project.root, spec)
        ]
    return AuditReport(
        function_count=len(analysis.functions),
        unlinked=unlinked,
        unlinked_hubs=[node for node in unlinked if node.fan_in >= hub_fan_in],
        orphans=orphans,
        without_code=without_code,
        stale=stale,
        lost_names=lost,
        notes=[*search.notes, *(x for each in analysis.projects for x in on_pending_links(each))],
    )
