"""Where a new feature could attach to the code."""

from collections.abc import Iterable
from itertools import islice

from msgspec import Struct

from openlore_gov.analysis import function_context
from openlore_gov.analysis.search.code import ranked_hits
from openlore_gov.analysis.searching import Search, SearchMode
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.code.facts.records import CONSTRUCTOR
from openlore_gov.graph import risk
from openlore_gov.graph.records import Node
from openlore_gov.graph.search.code import Hit

# For each role of a function: its weight, the strategy, and the reason for that strategy.
_ROLES = {
    "entry_point": (1.0, "extend_entry_point", "Requests start here."),
    "orchestrator": (0.8, "add_orchestration_step", "It runs the steps: add one."),
    "hub": (0.6, "cross_cutting_hook", "A change here reaches all its callers."),
    "internal": (0.4, "extend_in_place", "It does this work now."),
    "utility": (0.3, "add_alongside", "It is small: add a sibling."),
}
_BOILERPLATE = frozenset({"__del__", "__repr__", "__str__", "deinit", "toString", "to_s"})
_HITS_PER_POINT = 6


class Point(Struct, frozen=True):
    node: Node
    score: float
    search_score: float
    role: str
    strategy: str
    reason: str

    @property
    def line(self) -> int:
        return self.node.end_line + 1 if self.role == "utility" else self.node.line


class InsertionPoints(Struct, frozen=True):
    mode: SearchMode
    points: list[Point]


def insertion_points(
    analysis: WorkTreeAnalysis, description: str, limit: int, language: str = ""
) -> InsertionPoints:
    search = Search(analysis, description)
    hits = islice(ranked_hits(analysis, search, language), _HITS_PER_POINT * limit)
    return InsertionPoints(search.mode, rank_points(analysis, hits)[:limit])


def rank_points(analysis: WorkTreeAnalysis, hits: Iterable[Hit]) -> list[Point]:
    """Rank functions by their search score and role. A weak match is dropped whatever its role."""
    functions = [hit for hit in hits if hit.node.is_function and hit.node.role != "test"]
    functions = [hit for hit in functions if is_substantive(hit.node)] or functions
    best_score = max((hit.score for hit in functions), default=1)
    points = []
    for hit in functions:
        if hit.score >= best_score / 3:
            role = _role_of(analysis, hit.node)
            weight, strategy, reason = _ROLES[role]
            score = 0.6 * hit.score / best_score + 0.4 * weight
            points.append(Point(hit.node, score, hit.score, role, strategy, reason))
    return sorted(points, key=lambda point: -point.score)


def is_substantive(node: Node) -> bool:
    """False for top-level code, and for methods that construct, print or destroy an object."""
    is_boilerplate = (
        node.traits & CONSTRUCTOR or node.name in _BOILERPLATE or node.name.startswith("~")
    )
    return bool(node.symbol) and not is_boilerplate


def _role_of(analysis: WorkTreeAnalysis, node: Node) -> str:
    entry_point = function_context.entry_points(analysis).get(node.key)
    if entry_point and entry_point.kind != "api":
        return "entry_point"
    if node.fan_out >= 5:
        return "orchestrator"
    if risk.is_hub(node):
        return "hub"
    return "utility" if node.fan_out == 0 and node.complexity < 4 else "internal"
