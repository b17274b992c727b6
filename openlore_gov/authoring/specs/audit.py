"""Finding code without a requirement, requirements without code, and specs that lag their code."""

from msgspec.structs import replace

from openlore_gov.analysis import governance
from openlore_gov.analysis.governance import Mapping
from openlore_gov.analysis.work_tree import WorkTreeAnalysis, cached_by_git_state
from openlore_gov.drift import lost_names
from openlore_gov.gates.check import Selection, check
from openlore_gov.graph.records import Node


def unlinked(analysis: WorkTreeAnalysis) -> list[Node]:
    """The functions that no link leads to, the most called first."""
    linked = {node.key for mapping in governance.mappings(analysis) for node in mapping.functions}
    return sorted(
        (node for node in analysis.functions if node.key not in linked),
        key=lambda node: -node.fan_in,
    )


def orphans(analysis: WorkTreeAnalysis) -> list[Mapping]:
    """The requirements with no working link. One without any links can rely on its spec's."""
    mappings = governance.mappings(analysis)
    working = {
        (mapping.project, mapping.spec, mapping.requirement)
        for mapping in mappings
        if len(mapping.links) > len(mapping.broken)
    }

    def is_orphan(mapping: Mapping) -> bool:
        if _has_no_code(mapping):
            return False
        owner = mapping.requirement if mapping.links else ""
        return (mapping.project, mapping.spec, owner) not in working

    return [mapping for mapping in mappings if mapping.requirement and is_orphan(mapping)]


def without_code(analysis: WorkTreeAnalysis) -> list[Mapping]:
    """The requirements of which somebody has said that no code implements them."""
    return list(filter(_has_no_code, governance.mappings(analysis)))


def _has_no_code(mapping: Mapping) -> bool:
    project = mapping.project
    if mapping.links or project.faults:
        return False
    return mapping.requirement in project.without_code(mapping.spec)


@cached_by_git_state
def stale(analysis: WorkTreeAnalysis) -> dict[str, list[str]]:
    """By spec, the messages of `drift --all` about linked code that has changed or gone."""
    messages: dict[str, list[str]] = {}
    scope = replace(analysis.scope, kinds=("gap", "stale", "orphaned-spec"))
    for finding in check(analysis.workspace, Selection(debt=True), scope).findings:
        if finding.spec:
            label = governance.spec_label(analysis, finding.project, finding.spec)
            messages.setdefault(label, []).append(finding.message)
    return messages


@cached_by_git_state
def lost(analysis: WorkTreeAnalysis) -> lost_names.Report:
    """The names that requirements state and the code has lost."""
    tip = analysis.workspace.objects.commit("HEAD")
    return lost_names.find(analysis.projects, tip, analysis.scope)
