"""The map of the code's areas, and the inside of one area."""

from collections import Counter

from msgspec import Struct

from openlore_gov.analysis import function_context
from openlore_gov.analysis.top import Top, top
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.graph.clusters import Cluster
from openlore_gov.graph.records import Node


class Region(Struct, frozen=True):
    area: Cluster
    landmark: Node  # Its most connected function.


class Connection(Struct, frozen=True):
    source: str
    target: str
    call_count: int


class AreaMap(Struct, frozen=True):
    regions: Top[Region]
    connections: Top[Connection]  # The busiest first.


class AreaDetail(Struct, frozen=True):
    area: Cluster
    functions: list[Node]  # The most connected first.
    calls: list[tuple[Node, Node]]  # Each caller and callee that are both in the area.


def area_map(analysis: WorkTreeAnalysis, max_regions: int, max_connections: int) -> AreaMap:
    call_graph = analysis.call_graph
    area_of = function_context.area_by_file(analysis)
    calls: Counter[tuple[str, str]] = Counter()
    for node in analysis.functions:
        for edge in call_graph.edges_from(node.key):
            source, target = area_of.get(node.file), area_of.get(call_graph.nodes[edge.target].file)
            if source and target and source is not target:
                calls[source.name, target.name] += 1
    areas = function_context.areas(analysis)
    busiest = [names for names, _ in calls.most_common()]
    return AreaMap(
        regions=top(areas, max_regions, lambda area: Region(area, _functions(analysis, area)[0])),
        connections=top(busiest, max_connections, lambda names: Connection(*names, calls[names])),
    )


def area_named(analysis: WorkTreeAnalysis, name: str) -> AreaDetail:
    areas = function_context.areas(analysis)
    for area in areas:
        if area.name.casefold() == name.casefold():
            return _detail(analysis, area)
    names = ", ".join(area.name for area in areas)
    raise OpenloreError(f"there is no area {name!r}. The areas: {names}")


def area_of_function(analysis: WorkTreeAnalysis, name: str) -> AreaDetail:
    node = analysis.symbol(name)[0]
    if area := function_context.area_by_file(analysis).get(node.file):
        return _detail(analysis, area)
    raise OpenloreError(f"{node.id} is in no area: those are made of the product's functions")


def _detail(analysis: WorkTreeAnalysis, area: Cluster) -> AreaDetail:
    functions = _functions(analysis, area)
    by_key = {node.key: node for node in functions}
    calls = [
        (caller, by_key[key])
        for caller in functions
        for key in analysis.call_graph.callees(caller.key)
        if key in by_key
    ]
    return AreaDetail(area, functions, calls)


def _functions(analysis: WorkTreeAnalysis, area: Cluster) -> list[Node]:
    by_file = analysis.call_graph.by_file
    nodes = [node for path in area.files for node in by_file[path] if node.is_function]
    return sorted(nodes, key=lambda node: -node.fan_in - node.fan_out)
