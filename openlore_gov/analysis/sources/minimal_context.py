"""Enough to edit one function: its body, callers, callees, tests and what governs it."""

from msgspec import Struct

from openlore_gov.analysis import function_context, governance
from openlore_gov.analysis.calls.call_types import call_type
from openlore_gov.analysis.governance import Governance
from openlore_gov.analysis.sources.bodies import Body, body_of
from openlore_gov.analysis.top import Top, top
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph import risk
from openlore_gov.graph.clusters import Cluster
from openlore_gov.graph.records import Edge, Node

_LONG_CLASS_LINES = 150


class Neighbour(Struct, frozen=True):
    """A caller or a callee."""

    node: Node
    call_line: int
    call_type: str


class MinimalContext(Struct, frozen=True, kw_only=True):
    body: Body
    outline: list[Node]  # For a class that is too long to show, itself and its members.
    overloads: list[Body]
    area: Cluster | None
    risk_level: str
    callers: Top[Neighbour]  # Tests count as callers only of other tests.
    callees: Top[Neighbour]
    test_paths: list[function_context.PathFromTest]
    governance: Governance


def minimal_context(analysis: WorkTreeAnalysis, name: str, file: str, limit: int) -> MinimalContext:
    nodes = analysis.symbol(name, file)
    node, *overloads = nodes
    call_graph = analysis.call_graph
    callers: dict[int, Edge] = {}
    callees: dict[int, Edge] = {}
    for overload in nodes:
        callers |= call_graph.callers(overload.key)
        callees |= call_graph.callees(overload.key)

    def caller(key: int) -> Neighbour:
        edge = callers[key]
        return Neighbour(call_graph.nodes[key], edge.line, call_type(call_graph, edge, node.key))

    def callee(key: int) -> Neighbour:
        edge = callees[key]
        return Neighbour(call_graph.nodes[key], edge.line, call_type(call_graph, edge, key))

    caller_keys = [
        key for key in callers if call_graph.nodes[key].role != "test" or node.role == "test"
    ]
    is_long_class = not node.is_function and node.end_line - node.line > _LONG_CLASS_LINES
    return MinimalContext(
        body=body_of(analysis, node),
        outline=call_graph.inside(node.file, node.symbol) if is_long_class else [],
        overloads=[body_of(analysis, overload) for overload in overloads],
        area=function_context.area_by_file(analysis).get(node.file),
        risk_level=risk.level_of(function_context.risk_of(analysis, node)),
        callers=top(caller_keys, limit, caller),
        callees=top(list(callees), limit, callee),
        test_paths=function_context.paths_from_tests(analysis, nodes),
        governance=governance.governing(analysis, [node]),
    )
