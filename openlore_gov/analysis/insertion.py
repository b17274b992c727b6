"""Where a new feature could attach."""

from collections.abc import Iterable

from msgspec import Struct

from openlore_gov.analysis import function_context
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.code.facts.records import CONSTRUCTOR
from openlore_gov.graph import risk
from openlore_gov.graph.records import Node
from openlore_gov.graph.search.code import Hit

# By role: its weight, the strategy, and the reason for it.
_ROLES = {
    "entry_point": (1.0, "extend_entry_point", "Requests start here."),
    "orchestrator": (0.8, "add_orchestration_step", "It runs the steps: add one."),
    "hub": (0.6, "cross_cutting_hook", "A change here reaches all its callers."),
    "internal": (0.4, "extend_in_place", "It does this work now."),
    "utility": (0.3, "add_alongside", "It is small: add a sibling."),
}
_UPKEEP = frozenset({"__del__", "__repr__", "__str__", "deinit", "toString", "to_s"})


class Point(Struct, frozen=True):
    node: Node
    score: float
    fit: float  # Its score in the search.
    role: str
    strategy: str
    reason: str

    @property
    def line(self) -> int:
        return self.node.end_line + 1 if self.role == "utility" else self.node.line


def points(analysis: WorkTreeAnalysis, hits: Iterable[Hit]) -> list[Point]:
    """The best first. A weak match is not lifted by its role."""
    functions = [each for each in hits if each.node.is_function and each.node.role != "test"]
    functions = [x for x in functions if does_work(x.node)] or functions
    top = max((each.score for each in functions), default=1)
    found = []
    for each in (each for each in functions if each.score >= top / 3):
        role = role_of(analysis, each.node)
        weight, strategy, reason = _ROLES[role]
        score = 0.6 * each.score / top + 0.4 * weight
        found.append(Point(each.node, score, each.score, role, strategy, reason))
    return sorted(found, key=lambda point: -point.score)


def does_work(node: Node) -> bool:
    """Unlike top-level code, and the methods that set an object up, print it or tear it down."""
    is_upkeep = node.traits & CONSTRUCTOR or node.name in _UPKEEP or node.name.startswith("~")
    return bool(node.symbol) and not is_upkeep


def role_of(analysis: WorkTreeAnalysis, node: Node) -> str:
    start = function_context.entry_points(analysis).get(node.key)
    if start and start.kind != "api":
        return "entry_point"
    if node.fan_out >= 5:
        return "orchestrator"
    if risk.is_hub(node):
        return "hub"
    return "utility" if node.fan_out == 0 and node.complexity < 4 else "internal"
