"""How risky a change to a function is. The formula is that of the npm tool openlore."""

import math
from collections.abc import Iterator

from openlore_gov.analysis import function_context
from openlore_gov.analysis.changes import Changed
from openlore_gov.analysis.work_tree import WorkTreeAnalysis, cached_by_files
from openlore_gov.code import alterations
from openlore_gov.graph.call_graph import walk
from openlore_gov.graph.records import Edge, Node

_MULTIPLIERS = {"signature": 1.5, "logic": 1.0, "config": 0.4}
_LEAST_SIZE = 0.5  # One token of logic can turn a function round, however long that is.
_MAX_REACH = 10
_ENTRY_POINT, _READER = 2.0, 0.7  # As callers: the world outside, and what reads a changed value.
_STORES_AND_NETWORKS = frozenset({
    "requests", "httpx", "aiohttp", "urllib", "http", "https", "axios", "fetch", "net", "reqwest",
    "faraday", "sqlalchemy", "psycopg", "psycopg2", "sqlite3", "asyncpg", "pymongo", "redis", "pg",
    "mysql2", "prisma", "mongoose", "knex", "sql", "gorm", "sqlx", "jdbc",
})  # fmt: skip


def score(analysis: WorkTreeAnalysis, change: Changed) -> float:
    node = change.node
    length = max(node.end_line - node.line + 1, change.lines)
    size = 0.6 * change.lines / length + 0.4 * math.log1p(change.lines) / math.log(201)
    size = min(1, max(size, _LEAST_SIZE * (change.kind != "config")))
    weight = min(1, size * _MULTIPLIERS[change.kind])
    calling = [path[0].file for path in function_context.paths_from_tests(analysis, [node], 1)]
    importing = _importing_tests(analysis).get(node.file, set()) - {*calling}
    penalty = 1 / (1 + math.log1p(len(calling) + 0.3 * len(importing)))
    exposure = (
        0.8 * math.log1p(node.fan_in) + reach(analysis, change) + _outside_calls(analysis, node)
    )
    return round(weight * (1 + penalty) * exposure, 2)


def reach(analysis: WorkTreeAnalysis, change: Changed) -> float:
    """Its callers outside tests, each the less the further away."""
    call_graph, start = (
        analysis.call_graph,
        function_context.entry_points(analysis).get(change.node.key),
    )

    def callers(key: int) -> Iterator[int]:
        return (each for each in call_graph.callers(key) if call_graph.nodes[each].role != "test")

    readers = [each.key for each in change.readers if each.role != "test"]
    total = _READER * len(readers) + _ENTRY_POINT * bool(start and start.kind != "api")
    trail = walk([change.node.key, *readers], callers, function_context.TEST_DEPTH)
    for key, (distance, callee) in trail.items():
        if distance and total < _MAX_REACH:
            total += _edge_weight(analysis, call_graph.callers(callee)[key]) / distance**2
    return min(total, _MAX_REACH)


def _edge_weight(analysis: WorkTreeAnalysis, edge: Edge) -> float:
    nodes = analysis.call_graph.nodes
    if edge.kind != "calls":
        return 0.4 if edge.kind == "references" else 0.5
    if "await" in "".join(analysis.lines(nodes[edge.source].file)[edge.line - 1 : edge.line]):
        return 1.0
    return 0.6 if nodes[edge.target].kind == "method" else 0.7


def _outside_calls(analysis: WorkTreeAnalysis, node: Node) -> float:
    """Uses of imported packages, up to three. One of a database or the network counts as three."""
    words = set(alterations.words(analysis.lines(node.file)[node.line - 1 : node.end_line]))
    count = 0
    for package, names in _outside_imports(analysis).get(node.file, ()):
        if used := len(words & names):
            count += used * (1 if _STORES_AND_NETWORKS.isdisjoint(package) else 3)
    return min(1, count / 3)


@cached_by_files
def _outside_imports(analysis: WorkTreeAnalysis) -> dict[str, list[tuple[list[str], set[str]]]]:
    found: dict[str, list[tuple[list[str], set[str]]]] = {}
    for each in analysis.imports:
        if each.target is None and not each.is_type_only:
            package = alterations.words([each.written])
            found.setdefault(each.file, []).append((package, {*(each.names or package[-1:])}))
    return found


@cached_by_files
def _importing_tests(analysis: WorkTreeAnalysis) -> dict[str, set[str]]:
    tests = {each.path for each in analysis.index.files() if each.role == "test"}
    found: dict[str, set[str]] = {}
    for each in analysis.imports:
        if each.target and each.file in tests:
            found.setdefault(each.target, set()).add(each.file)
    return found
