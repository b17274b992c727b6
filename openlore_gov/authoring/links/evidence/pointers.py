"""What every kind of evidence yields, and the ways from a test to the code that it tries."""

import math
from collections.abc import Iterable

from msgspec import Struct

from openlore_gov.code import excerpts
from openlore_gov.graph.call_graph import CallGraph
from openlore_gov.graph.records import Node


class Pointer(Struct, frozen=True, kw_only=True):
    """One reason to think that some code implements a requirement."""

    spec: str
    requirement: str = ""  # Empty for the spec as a whole.
    kind: str  # Of the pointers of one kind to one place, only the strongest counts.
    path: str
    node: int | None = None  # Its key. None for the whole file.
    weight: float  # In log odds.
    reason: str
    line: int = 0  # Where the file cites the requirement, if it does.
    is_sure: bool = False  # The code itself says so, which needs no shared words.


def node_at(nodes: list[Node], lines: list[str], line: int) -> Node | None:
    """The innermost symbol that has a line, or has it in the comment above. None at top level."""
    around = (
        node
        for node in nodes
        if node.symbol
        and line <= node.end_line
        and node.line <= len(lines)
        and (node.line <= line or excerpts.first_line(lines, node.line) <= line)
    )
    return min(around, key=lambda node: node.end_line - node.line, default=None)


def called_between(graph: CallGraph, path: str, first: int, last: int) -> list[Node]:
    """The product's code that these lines call, directly or through one helper of the tests."""
    called = (
        graph.nodes[edge.target]
        for node in graph.by_file[path]
        for edge in graph.edges_from(node.key)
        if first <= edge.line <= last
    )
    return in_product(graph, called)


def in_product(graph: CallGraph, nodes: Iterable[Node]) -> list[Node]:
    """Each helper of the tests is replaced by what it calls."""
    found: list[Node] = []
    for node in nodes:
        is_helper = node.role == "test"
        found += map(graph.nodes.__getitem__, graph.callees(node.key)) if is_helper else [node]
    return [node for node in dict.fromkeys(found) if node.role != "test" and node.symbol]


def divided(weight: float, among: int) -> float:
    """Evidence that points at several places says less of each."""
    return weight / (1 + math.log(max(among, 1)) / 2)
