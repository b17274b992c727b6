"""Functions that nothing reaches, or that nothing would reach after a deletion."""

from msgspec import Struct

from openlore_gov.analysis import function_context
from openlore_gov.analysis.file_patterns import functions_matching
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph.dead import Dead
from openlore_gov.graph.records import Node


class DeadCode(Struct, frozen=True):
    dead: list[Dead]  # The surest first.
    function_count: int  # How many were examined.


class Deletion(Struct, frozen=True):
    deleted: Node
    orphans: list[Node]  # What only the deleted code leads to.
    doubtful: list[Dead]  # The same in the graph, but each may have a use that it lacks.


def dead_code(analysis: WorkTreeAnalysis, pattern: str) -> DeadCode:
    keys = {node.key for node in functions_matching(analysis, pattern)}
    dead = [each for each in function_context.dead(analysis) if each.node.key in keys]
    return DeadCode(dead, len(keys))


def if_deleted(analysis: WorkTreeAnalysis, name: str) -> Deletion:
    nodes = analysis.nodes_in(name)
    liveness = function_context.liveness(analysis)
    orphans = liveness.orphaned_by(nodes)
    doubts = liveness.doubts(orphans)
    return Deletion(
        nodes[0],
        [node for node in orphans if node.key not in doubts],
        [Dead(node, "low", doubts[node.key]) for node in orphans if node.key in doubts],
    )
