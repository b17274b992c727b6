"""What it costs to change a function. The formulas are those of the npm tool openlore."""

from msgspec import Struct

from openlore_gov.graph.call_graph import CallGraph, Step, walk
from openlore_gov.graph.records import Node
from openlore_gov.graph.structure import HUB_FAN_IN

HIGH_FAN_OUT = 8
HIGH_COMPLEXITY = 10


class Risk(Struct, frozen=True):
    node: Node
    upstream: dict[int, int]  # The distance of each node, by key.
    downstream: dict[int, int]

    @property
    def score(self) -> int:
        node, reached = self.node, len(self.upstream) + len(self.downstream)
        score = 4 * node.fan_in + 2 * node.fan_out + 1.5 * reached
        if is_hub(node):
            score += 20
        return min(100, round(score))

    @property
    def level(self) -> str:
        return level_of(self.score)

    @property
    def strategy(self) -> tuple[str, str]:
        """An approach, and the reason for it."""
        node = self.node
        if self.level == "low":
            return "refactor freely", "Little depends on it."
        if self.level == "medium":
            return "refactor with tests", "Pin down what its callers expect first."
        if is_hub(node) and node.fan_out > 5:
            return "split responsibility (SRP)", "It has many callers and does many things."
        if is_hub(node):
            return "introduce façade", "Keep its signature, and change what is behind it."
        if node.fan_out > HIGH_FAN_OUT:
            return "decompose fan-out", "Group its calls into steps."
        return "incremental extraction", "Much is within reach, so move one piece at a time."


def level_of(score: int) -> str:
    if score <= 20:
        return "low"
    if score <= 45:
        return "medium"
    if score <= 70:
        return "high"
    return "critical"


def is_hub(node: Node) -> bool:
    return node.fan_in >= HUB_FAN_IN


def assess(call_graph: CallGraph, node: Node, depth: int = 2) -> Risk:
    """A class stands for its members too. Tests add no risk to the code that they test."""
    nodes = call_graph.nodes
    start = [node] if node.is_function else call_graph.inside(node.file, node.symbol)

    def callers(key: int) -> list[int]:
        if node.role == "test":
            return list(call_graph.callers(key))
        return [caller for caller in call_graph.callers(key) if nodes[caller].role != "test"]

    def distances(step: Step) -> dict[int, int]:
        trail = walk([member.key for member in start], step, depth)
        return {key: distance for key, (distance, _) in trail.items() if distance}

    return Risk(node, distances(callers), distances(call_graph.functions_called))
