"""What one file puts into the index."""

import array
import hashlib
import zlib
from collections.abc import Iterable

import msgspec
from msgspec import Struct

from openlore_gov.code import roles
from openlore_gov.code.facts.records import TEST, Scope
from openlore_gov.code.resolve.edges import Edges
from openlore_gov.code.resolve.evaluator import Evaluator
from openlore_gov.code.symbol_names import with_path, without_arity
from openlore_gov.graph import entry_points, inventory
from openlore_gov.graph.records import Entry, NodeKind, Role

Row = tuple[object, ...]


class Rows(Struct, array_like=True):
    """In the order of the tables' columns."""

    path: str
    reads: bytes  # The hashes of the tokens that these depend on.
    nodes: list[Row] = []
    edges: list[Row] = []
    imports: list[Row] = []
    entries: list[Row] = []


def key_of(path: str, symbol: str = "") -> int:
    """A node's key follows from its name, so other files' edges to it outlast an update."""
    name = with_path(path, symbol).encode()
    return int.from_bytes(hashlib.blake2b(name, digest_size=8).digest(), signed=True)


def hashes(tokens: Iterable[str]) -> "array.array[int]":
    """Two tokens with one hash only cost some needless work."""
    return array.array("I", sorted({zlib.crc32(each.encode(errors="replace")) for each in tokens}))


def role_of(path: str, roots: Iterable[str] = ()) -> Role:
    path = roles.inside_project(path, roots)
    if roles.is_test(path):
        return "test"
    return (
        "example" if roles.is_example(path) else "tooling" if roles.is_tooling(path) else "product"
    )


class RowMaker:
    def __init__(self, evaluator: Evaluator, roots: list[str]) -> None:
        self._roots = roots
        self._evaluator, self._program = evaluator, evaluator.program
        self._keys: dict[Scope, int] = {}

    def rows(self, path: str) -> Rows:
        file, own, key = self._program.file(path), key_of(path), self._key
        rows = Rows(path, b"")
        if file is None:
            entries = inventory.of_document(path, self._program.layout.text(path))
            entries += entry_points.of_document(path, self._evaluator)
        else:
            role = role_of(path, self._roots)
            rows.nodes = [
                self._node(each, own, role) for each in file.scopes if each.id or each.outer is None
            ]
            rows.edges = [
                (own, key(source), key(target), kind, *details, key(target.file.scopes[0]))
                for (source, target, kind), details in Edges(self._evaluator, file).found.items()
            ]
            for each in file.imports:
                names = msgspec.json.encode(each.names).decode()
                targets = list(file.language.targets(each, path, self._program.layout))
                rows.imports += [
                    (own, each.written, target, each.line, names, each.is_type_only)
                    for target in targets or [None]  # type: ignore[list-item]
                ]
            entries = [*inventory.of_code(file, self._evaluator), *entry_points.of_code(file)]
        rows.entries = [_entry(own, each) for each in entries]
        rows.reads = hashes(self._program.memo.finish()).tobytes()
        return rows

    def _key(self, scope: Scope) -> int:
        if scope not in self._keys:
            self._keys[scope] = key_of(scope.file.path, scope.id)
        return self._keys[scope]

    def _node(self, scope: Scope, file: int, role: Role) -> Row:
        kind: NodeKind = "class" if scope.kind == "class" else "module"
        outer = scope.outer
        if scope.kind == "function":
            while outer.kind == "block":
                outer = outer.outer
            kind = "method" if outer.is_type else "function"
        outer = scope
        while outer and not outer.traits & TEST:
            outer = outer.outer
        # C# tells generic types apart by their arity, which is no part of the name.
        name = without_arity(scope.name) or scope.file.path.rpartition("/")[2]
        described = (scope.branches + 1, scope.signature, scope.traits, "test" if outer else role)
        return (self._key(scope), file, scope.id, name, kind, *scope.span[:2], *described)


def _entry(file: int, entry: Entry) -> Row:
    return file, entry.kind, entry.line, msgspec.json.encode(entry.fields).decode()
