"""What depends on a function, however indirectly."""

import re
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.code import symbol_names
from openlore_gov.code.facts.records import TEST
from openlore_gov.code.symbol_names import without_overload_number
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.graph.call_graph import ending_with
from openlore_gov.graph.index import Index
from openlore_gov.graph.records import Node
from openlore_gov.graph.requested import Requested

# A call of a method may run any that overrides it, so that edge is followed forwards.
_UPSTREAM = """
WITH here AS (SELECT value FROM json_each(?))
SELECT source FROM edges WHERE target IN here AND kind NOT IN ('overrides', 'inherits')
"""
_OVERRIDDEN = """
WITH RECURSIVE up(key) AS (
    SELECT value FROM json_each(?)
    UNION SELECT target FROM edges JOIN up ON source = key WHERE kind = 'overrides'
) SELECT key FROM up
"""
_MAX_LISTED = 10
_TEST_NAME = re.compile(r"(?i:test)|Benchmark|Fuzz|Example")
_TEST_FILE = re.compile(r"[._](test|spec)\.[^/]+$|(^|/)(__tests__|tests?)/.*\.[cm]?[jt]sx?$")


class ReachingTest(Struct, frozen=True):
    node: Node
    route: str = ""  # The route by which it was matched, if no chain of calls leads from it.


def named(index: Index, path: str, symbol: str) -> list[Node]:
    """A symbol with its overloads and all that is inside it. With no symbol, a file's nodes."""
    nodes = index.nodes("f.path = ?", path)
    return [node for node in nodes if not symbol or symbol_names.encloses(symbol, node.symbol)]


def find(index: Index, name: str) -> list[Node]:
    """The nodes for `PATH`, `PATH::SYMBOL` or the end of a symbol, which must be unambiguous."""
    path, _, symbol = name.partition("::")
    if nodes := named(index, path, symbol):
        return nodes
    wanted = symbol or name
    candidates = index.nodes("n.name = ? COLLATE NOCASE", symbol_names.short_name(wanted))
    if symbol:
        candidates = [node for node in candidates if node.file == path]
    matching = ending_with(without_overload_number(wanted), candidates)
    places = sorted({(node.file, without_overload_number(node.symbol)) for node in matching})
    if not places:
        raise OpenloreError(f"the graph has no file or symbol {name!r}")
    if len(places) > 1:
        listed = ", ".join(symbol_names.with_path(*place) for place in places[:_MAX_LISTED])
        if len(places) > _MAX_LISTED:
            listed += f" and {len(places) - _MAX_LISTED:,} more"
        raise OpenloreError(f"{name} may be any of {listed}. Name one")
    return named(index, *places[0])


def upstream(index: Index, start: Iterable[Node], depth: int = 12) -> dict[int, int]:
    """The distance of each node that may lead to these, by key."""
    level = [node.key for node in start]
    seen, distances = set(level), {}
    for distance in range(1, depth + 1):
        with_overridden = [key for (key,) in index.query(_OVERRIDDEN, str(level))]
        level = list({key for (key,) in index.query(_UPSTREAM, str(with_overridden))} - seen)
        if not level:
            break
        seen.update(level)
        distances.update(dict.fromkeys(level, distance))
    return distances


def callers(index: Index, start: list[Node]) -> list[Node]:
    keys = [node.key for node in start]
    return [_at_use(index, node, keys) for node in index.by_keys(upstream(index, start, 1))]


def tests_reaching(index: Index, start: list[Node], requests: Requested) -> list[ReachingTest]:
    """The tests that lead to these nodes, by calls and then by routes, the nearest first.

    A file stands for anonymous tests.
    """
    distances = upstream(index, start)
    keys = [*(node.key for node in start), *distances]
    tests = {
        node.key: ReachingTest(_at_use(index, node, keys))
        for node in _tests_among(index, distances)
    }
    by_route: dict[str, dict[int, int]] = {}  # The first line of each sender.
    for key in keys:
        for request in requests.to(key, is_start=key not in distances):
            by_route.setdefault(request.route, {}).setdefault(request.sender, request.line)
    for route, lines in by_route.items():
        senders = upstream(index, index.by_keys(lines)) | dict.fromkeys(lines, 0)
        for node in _tests_among(index, senders):
            if node.key in lines and not node.symbol:
                node = replace(node, line=lines[node.key])
            tests.setdefault(node.key, ReachingTest(node, route))
    return list(tests.values())


def _tests_among(index: Index, distances: dict[int, int]) -> list[Node]:
    nodes = index.nodes(
        "n.role = 'test' AND n.key IN (SELECT value FROM json_each(?))", str([*distances])
    )
    return sorted(filter(is_test, nodes), key=lambda node: distances[node.key])


def _at_use(index: Index, node: Node, used: list[int]) -> Node:
    """Give a module's node the first line that leads to a `used` node. Others are unchanged."""
    if node.symbol:
        return node
    wanted = set(used)
    lines = [edge.line for edge in index.edges_from(node.key) if edge.target in wanted]
    return replace(node, line=min(lines, default=node.line))


def is_test(node: Node) -> bool:
    if node.kind == "module":
        return _TEST_FILE.search(node.file) is not None
    return node.kind != "class" and bool(node.traits & TEST or _TEST_NAME.match(node.name))
