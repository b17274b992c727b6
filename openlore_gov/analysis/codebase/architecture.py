"""The areas of the code, the role of each, and how they depend on each other."""

from typing import Literal

from msgspec import Struct

from openlore_gov.analysis import function_context
from openlore_gov.analysis.codebase import call_graph_summary
from openlore_gov.analysis.top import Top, top
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph import structure
from openlore_gov.graph.clusters import Cluster
from openlore_gov.graph.records import Node
from openlore_gov.graph.structure import EntryPoint


class AreaProfile(Struct, frozen=True):
    area: Cluster
    entry_point_count: int  # Without a library's API.
    hub_count: int
    is_depended_on: bool

    @property
    def role(self) -> Literal["entry_layer", "core_utilities", "internal"]:
        if self.entry_point_count:
            return "entry_layer"
        if self.is_depended_on and not self.area.depends_on:
            return "core_utilities"
        return "internal"


class Architecture(Struct, frozen=True, kw_only=True):
    areas: Top[AreaProfile]
    file_count: int
    dependency_count: int  # Between areas.
    import_cycle_count: int
    violation_count: int
    entry_points: list[EntryPoint]
    hubs: list[Node]


def architecture(analysis: WorkTreeAnalysis, limit: int) -> Architecture:
    areas = function_context.areas(analysis)
    entry_points = call_graph_summary.project_entry_points(analysis)
    hubs = call_graph_summary.hubs(analysis)
    depended_on = {name for area in areas for name in area.depends_on}

    def profile(area: Cluster) -> AreaProfile:
        files = set(area.files)
        return AreaProfile(
            area=area,
            entry_point_count=sum(
                entry.node.file in files and entry.kind != "api" for entry in entry_points
            ),
            hub_count=sum(hub.file in files for hub in hubs),
            is_depended_on=area.name in depended_on,
        )

    cycles = structure.import_cycles(analysis.index)
    return Architecture(
        areas=top(areas, limit, profile),
        file_count=sum(len(area.files) for area in areas),
        dependency_count=sum(len(area.depends_on) for area in areas),
        import_cycle_count=sum(analysis.is_in_project(cycle[0]) for cycle in cycles),
        violation_count=len(function_context.violations(analysis)),
        entry_points=entry_points,
        hubs=hubs,
    )
