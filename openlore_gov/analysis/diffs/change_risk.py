"""How risky a change to a function is. The formula is that of the npm tool openlore."""

import math
from collections.abc import Iterator

from msgspec import Struct

from openlore_gov.analysis import function_context
from openlore_gov.analysis.diffs.changes import Changed
from openlore_gov.analysis.work_tree import WorkTreeAnalysis, cached_by_files
from openlore_gov.code import alterations
from openlore_gov.graph.call_graph import walk
from openlore_gov.graph.records import Edge, Node

_MULTIPLIERS = {"signature": 1.5, "logic": 1.0, "config": 0.4}
# A change of logic counts as at least half of its function, as one token can reverse its meaning.
_LEAST_SIZE = 0.5
_MAX_REACH = 10
_ENTRY_POINT_WEIGHT = 2.0  # The world outside counts as this many callers.
_READER_WEIGHT = 0.7  # For each function that reads a changed value.
_STORES_AND_NETWORKS = frozenset({
    "requests", "httpx", "aiohttp", "urllib", "http", "https", "axios", "fetch", "net", "reqwest",
    "faraday", "sqlalchemy", "psycopg", "psycopg2", "sqlite3", "asyncpg", "pymongo", "redis", "pg",
    "mysql2", "prisma", "mongoose", "knex", "sql", "gorm", "sqlx", "jdbc",
})  # fmt: skip


class _PackageImport(Struct, frozen=True):
    package: list[str]  # The words of its name.
    names: set[str]  # What the import brings into the file.


def score(analysis: WorkTreeAnalysis, change: Changed) -> float:
    """The size of the change times its exposure, raised if few tests reach the function."""
    node = change.node
    length = max(node.end_line - node.line + 1, change.lines)
    size = 0.6 * change.lines / length + 0.4 * math.log1p(change.lines) / math.log(201)
    if change.kind != "config":
        size = max(size, _LEAST_SIZE)
    weight = min(1, min(1, size) * _MULTIPLIERS[change.kind])
    calling = [
        path.nodes[0].file for path in function_context.paths_from_tests(analysis, [node], 1)
    ]
    importing = _importing_tests(analysis).get(node.file, set()) - set(calling)
    penalty = 1 / (1 + math.log1p(len(calling) + 0.3 * len(importing)))
    exposure = (
        0.8 * math.log1p(node.fan_in) + reach(analysis, change) + _package_use(analysis, node)
    )
    return round(weight * (1 + penalty) * exposure, 2)


def reach(analysis: WorkTreeAnalysis, change: Changed) -> float:
    """A weighted count of the callers outside tests. The further away, the less one counts."""
    call_graph = analysis.call_graph

    def callers(key: int) -> Iterator[int]:
        return (each for each in call_graph.callers(key) if call_graph.nodes[each].role != "test")

    readers = [reader.key for reader in change.readers if reader.role != "test"]
    total = _READER_WEIGHT * len(readers)
    entry_point = function_context.entry_points(analysis).get(change.node.key)
    if entry_point and entry_point.kind != "api":
        total += _ENTRY_POINT_WEIGHT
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


def _package_use(analysis: WorkTreeAnalysis, node: Node) -> float:
    """From 0 to 1: a third for each use of an outside package, and 1 for a database or network."""
    words = set(alterations.words(analysis.lines(node.file)[node.line - 1 : node.end_line]))
    count = 0
    for imported in _package_imports(analysis).get(node.file, ()):
        weight = 1 if _STORES_AND_NETWORKS.isdisjoint(imported.package) else 3
        count += weight * len(words & imported.names)
    return min(1, count / 3)


@cached_by_files
def _package_imports(analysis: WorkTreeAnalysis) -> dict[str, list[_PackageImport]]:
    """Each file's imports of packages from outside the repository."""
    by_file: dict[str, list[_PackageImport]] = {}
    for each in analysis.imports:
        if each.target is None and not each.is_type_only:
            package = alterations.words([each.written])
            names = set(each.names or package[-1:])
            by_file.setdefault(each.file, []).append(_PackageImport(package, names))
    return by_file


@cached_by_files
def _importing_tests(analysis: WorkTreeAnalysis) -> dict[str, set[str]]:
    """For each file, the test files that import it."""
    tests = {file.path for file in analysis.index.files() if file.role == "test"}
    by_target: dict[str, set[str]] = {}
    for each in analysis.imports:
        if each.target and each.file in tests:
            by_target.setdefault(each.target, set()).add(each.file)
    return by_target
