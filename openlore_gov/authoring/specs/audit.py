"""Where code and specs fail to meet."""

from openlore_gov.analysis import governance
from openlore_gov.analysis.governance import Mapping
from openlore_gov.analysis.work_tree import WorkTreeAnalysis, cached_by_git_state
from openlore_gov.gates.check import Selection, check
from openlore_gov.graph.records import Node


def unlinked(analysis: WorkTreeAnalysis) -> list[Node]:
    """The most called first."""
    linked = {node.key for each in governance.mappings(analysis) for node in each.functions}
    return sorted((x for x in analysis.functions if x.key not in linked), key=lambda x: -x.fan_in)


def orphans(analysis: WorkTreeAnalysis) -> list[Mapping]:
    """Requirements with no link that leads anywhere. One with none may rest on its spec's."""
    every = governance.mappings(analysis)
    sound = {(x.project, x.spec, x.requirement) for x in every if len(x.links) > len(x.broken)}
    return [
        each
        for each in every
        if each.requirement
        and (each.project, each.spec, each.requirement if each.links else "") not in sound
    ]


@cached_by_git_state
def stale(analysis: WorkTreeAnalysis) -> dict[str, list[str]]:
    """By spec, what `drift --all` says of code that has changed or gone since its requirement."""
    found: dict[str, list[str]] = {}
    for each in check(analysis.workspace, Selection(debt=True), analysis.scope).findings:
        if each.spec and each.kind in ("gap", "stale", "orphaned-spec"):
            found.setdefault(governance.spec_label(analysis, each.project, each.spec), []).append(
                each.message
            )
    return found
