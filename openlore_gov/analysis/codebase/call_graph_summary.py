"""The call graph in figures, with its hubs and entry points."""

from msgspec import Struct

from openlore_gov.analysis import function_context
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph import risk
from openlore_gov.graph.records import Node
from openlore_gov.graph.structure import EntryPoint, Violation


class CallGraphSummary(Struct, frozen=True, kw_only=True):
    function_count: int
    call_count: int
    mean_fan_in: float
    mean_fan_out: float
    hubs: list[Node]
    entry_points: list[EntryPoint]
    violations: list[Violation]


def call_graph_summary(analysis: WorkTreeAnalysis) -> CallGraphSummary:
    functions = analysis.functions
    call_count = sum(node.fan_out for node in functions)
    divisor = len(functions) or 1
    return CallGraphSummary(
        function_count=len(functions),
        call_count=call_count,
        mean_fan_in=sum(node.fan_in for node in functions) / divisor,
        mean_fan_out=call_count / divisor,
        hubs=hubs(analysis),
        entry_points=project_entry_points(analysis),
        violations=function_context.violations(analysis),
    )


def hubs(analysis: WorkTreeAnalysis) -> list[Node]:
    """The project's hubs, the most called first."""
    return sorted(filter(risk.is_hub, analysis.functions), key=lambda node: -node.fan_in)


def project_entry_points(analysis: WorkTreeAnalysis) -> list[EntryPoint]:
    entry_points = function_context.entry_points(analysis).values()
    return [entry for entry in entry_points if analysis.is_in_project(entry.node.file)]
