"""The functions that differ from a commit's, by their syntax, and the risk of each change."""

import math
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from openlore_gov.code import alterations, facts
from openlore_gov.code.alterations import Alteration
from openlore_gov.code.reach import uses
from openlore_gov.code.source import SourceFile
from openlore_gov.code.symbols import FILE
from openlore_gov.drift.edits import Edit
from openlore_gov.gates.check import start_of
from openlore_gov.git import snapshots
from openlore_gov.git.snapshots import Change, Snapshot
from openlore_gov.graph.network import walk
from openlore_gov.graph.records import Edge, Node
from openlore_gov.orient import bearings
from openlore_gov.orient.study import Study, kept

_MULTIPLIERS = {"signature": 1.5, "logic": 1.0, "config": 0.4}
_LEAST_SIZE = 0.5  # One token of logic can turn a function round, however long that is.
_MAX_REACH = 10
_STORES_AND_NETWORKS = frozenset(
    [
        "requests",
        "httpx",
        "aiohttp",
        "urllib",
        "http",
        "https",
        "axios",
        "fetch",
        "net",
        "reqwest",
        "faraday",
        "sqlalchemy",
        "psycopg",
        "psycopg2",
        "sqlite3",
        "asyncpg",
        "pymongo",
        "redis",
        "pg",
        "mysql2",
        "prisma",
        "mongoose",
        "knex",
        "sql",
        "gorm",
        "sqlx",
        "jdbc",
    ]
)


class Changed(Struct, frozen=True):
    node: Node
    kind: Literal["signature", "logic", "config"]
    lines: int
    what: str


class Difference(Struct):
    base: Snapshot
    files: list[Change] = []
    changed: list[Changed] = []
    removed: list[tuple[str, str]] = []  # A path and a symbol.
    top_level: list[str] = []  # Files that changed outside their functions.


def since(study: Study, base: str) -> Difference:
    """The work tree against the commit where HEAD left `base`."""
    objects = study.workspace.objects
    head = objects.commit("HEAD")
    start = start_of(objects, head, base if head or base != "HEAD" else None)
    found = Difference(start)
    for change in snapshots.changes(start, study.snapshot):
        if study.holds(change.path):
            found.files.append(change)
            add(study, change, found)
    return found


def add(study: Study, change: Change, found: Difference) -> None:
    nodes = study.network.by_file.get(change.path, [])
    if not (nodes or (change.old and not change.new and facts.dialect_of(change.path))):
        return
    edit = Edit(change, study.workspace.cache)
    real = alterations.between(change.path, edit.old, edit.new)
    by_symbol = {node.symbol: node for node in nodes}
    file = edit.new or edit.old
    assert file
    if change.old and change.new and FILE not in file.symbols and not file.outline.errors:
        real = _confirmed(edit, real)
    found.removed += ((change.paths[0], x.symbol) for x in real if x.is_removed)
    changed = {
        x.symbol: Changed(by_symbol[x.symbol], x.kind, x.lines, x.what)
        for x in real
        if x.symbol in by_symbol and x.is_function and not x.is_removed
    }
    if edit.old and edit.new and (outside := [x for x in real if not x.is_function]):
        found.top_level.append(change.path)
        kind = max((x.kind for x in outside), key=_MULTIPLIERS.__getitem__)
        for name, user in _users(edit, edit.new):
            if user in by_symbol:
                changed.setdefault(user, Changed(by_symbol[user], kind, 1, f"{name} changed"))
    found.changed += changed.values()


def _confirmed(edit: Edit, candidates: list[Alteration]) -> list[Alteration]:
    """Tokens differ after some reformats, which the gate's fingerprints see through."""
    assert edit.new
    symbols, names = edit.new.symbols, set(edit.changed)
    kinds = {name: edit.unit(name).latest.symbol.kind for name in names}
    own = [name for name in names & symbols.keys() if kinds[name] not in ("class", "namespace")]
    spans = [span for name in own for span in symbols[name].spans]
    outside = any(kind not in ("function", "method") for kind in kinds.values())
    return [
        each
        for each in candidates
        if each.is_removed
        or (any(a <= each.line <= b for a, b in spans) if each.is_function else outside)
    ]


def _users(edit: Edit, file: SourceFile) -> Iterator[tuple[str, str]]:
    """Each changed constant or field, with each function of its file that uses it."""
    values = {x for x in edit.changed if edit.unit(x).latest.symbol.kind in ("constant", "field")}
    for name, symbol in file.symbols.items() if values else ():
        if symbol.kind in ("function", "method"):
            yield from ((used, name) for used in sorted(uses(file, name) & values))


def score(study: Study, change: Changed) -> float:
    node = change.node
    length = max(node.end_line - node.line + 1, change.lines)
    size = 0.6 * change.lines / length + 0.4 * math.log1p(change.lines) / math.log(201)
    size = min(1, max(size, _LEAST_SIZE * (change.kind != "config")))
    weight = min(1, size * _MULTIPLIERS[change.kind])
    direct = {path[0].file for path in bearings.paths_from_tests(study, [node], 1)}
    tests = len(bearings.paths_from_tests(study, [node], 1))
    tests_in_all = tests + 0.3 * len(_importing_tests(study).get(node.file, set()) - direct)
    penalty = 1 / (1 + math.log1p(tests_in_all))
    exposure = 0.8 * math.log1p(node.fan_in) + reach(study, node) + _outside_calls(study, node)
    return round(weight * (1 + penalty) * exposure, 2)


@kept
def reach(study: Study, node: Node) -> float:
    """Its callers outside tests, each the less the further away."""
    network = study.network

    def callers(key: int) -> Iterator[int]:
        return (each for each in network.callers(key) if network.nodes[each].role != "test")

    total = 0.0
    for key, (distance, callee) in walk([node.key], callers, bearings.TEST_DEPTH).items():
        if distance and total < _MAX_REACH:
            total += _edge_weight(study, network.callers(callee)[key]) / distance**2
    return min(total, _MAX_REACH)


def _edge_weight(study: Study, edge: Edge) -> float:
    nodes = study.network.nodes
    if edge.kind != "calls":
        return 0.4 if edge.kind == "references" else 0.5
    if "await" in "".join(study.lines(nodes[edge.source].file)[edge.line - 1 : edge.line]):
        return 1.0
    return 0.6 if nodes[edge.target].kind == "method" else 0.7


def _outside_calls(study: Study, node: Node) -> float:
    """Uses of imported packages, up to three. One of a database or the network counts as three."""
    words = set(alterations.words(study.lines(node.file)[node.line - 1 : node.end_line]))
    count = 0
    for package, names in _outside_imports(study).get(node.file, ()):
        if used := len(words & names):
            count += used * (1 if _STORES_AND_NETWORKS.isdisjoint(package) else 3)
    return min(1, count / 3)


@kept
def _outside_imports(study: Study) -> dict[str, list[tuple[list[str], set[str]]]]:
    found: dict[str, list[tuple[list[str], set[str]]]] = {}
    for each in study.index.imports():
        if each.target is None and not each.is_type_only:
            package = alterations.words([each.written])
            found.setdefault(each.file, []).append((package, {*(each.names or package[-1:])}))
    return found


@kept
def _importing_tests(study: Study) -> dict[str, set[str]]:
    tests = {each.path for each in study.index.files() if each.role == "test"}
    found: dict[str, set[str]] = {}
    for each in study.index.imports():
        if each.target and each.file in tests:
            found.setdefault(each.target, set()).add(each.file)
    return found
