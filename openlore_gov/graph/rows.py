"""What one file puts into the index."""

import array
import hashlib
import posixpath
import zlib
from collections.abc import Iterable

import msgspec
from msgspec import Struct

from openlore_gov.code import roles
from openlore_gov.code.facts.records import TEST, Scope
from openlore_gov.code.resolve.edges import Edges
from openlore_gov.code.resolve.evaluator import Evaluator
from openlore_gov.code.resolve.program import File
from openlore_gov.code.symbol_names import with_path, without_arity
from openlore_gov.graph import entry_points, inventory
from openlore_gov.graph.records import Entry, NodeKind, Role

Row = tuple[object, ...]


class Rows(Struct, array_like=True):
    """A file's rows for each table. A row has its values in the order of the columns."""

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
    if roles.is_example(path):
        return "example"
    if roles.is_tooling(path):
        return "tooling"
    return "product"


class RowMaker:
    def __init__(self, evaluator: Evaluator, roots: list[str]) -> None:
        self._roots = roots
        self._evaluator, self._program = evaluator, evaluator.program
        self._keys: dict[Scope, int] = {}

    def rows(self, path: str) -> Rows:
        file, file_key = self._program.file(path), key_of(path)
        rows = Rows(path, b"")
        if file is None:  # A manifest, a schema or the like.
            entries = inventory.of_document(path, self._program.layout.text(path))
            entries += entry_points.of_document(path, self._evaluator)
        else:
            role = role_of(path, self._roots)
            scopes = [scope for scope in file.scopes if scope.id or scope.outer is None]
            rows.nodes = [self._node(scope, file_key, role) for scope in scopes]
            rows.edges = self._edges(file, file_key)
            rows.imports = self._imports(file, file_key)
            entries = [*inventory.of_code(file, self._evaluator), *entry_points.of_code(file)]
        rows.entries = [_entry(file_key, entry) for entry in entries]
        rows.reads = hashes(self._program.memo.finish()).tobytes()
        return rows

    def _key(self, scope: Scope) -> int:
        if scope not in self._keys:
            self._keys[scope] = key_of(scope.file.path, scope.id)
        return self._keys[scope]

    def _node(self, scope: Scope, file_key: int, role: Role) -> Row:
        name = without_arity(scope.name) or posixpath.basename(scope.file.path)
        line, end_line = scope.span[:2]
        return (
            self._key(scope),
            file_key,
            scope.id,
            name,
            _kind_of(scope),
            line,
            end_line,
            scope.branches + 1,
            scope.signature,
            scope.traits,
            "test" if _is_in_test(scope) else role,
        )

    def _edges(self, file: File, file_key: int) -> list[Row]:
        key, edges = self._key, Edges(self._evaluator, file).found
        return [
            (file_key, key(source), key(target), kind, confidence, line, key(target.file.scopes[0]))
            for (source, target, kind), (confidence, line) in edges.items()
        ]

    def _imports(self, file: File, file_key: int) -> list[Row]:
        """A row for each target. An import from outside the repository has one with no target."""
        rows: list[Row] = []
        for imported in file.imports:
            names = msgspec.json.encode(imported.names).decode()
            targets: list[str | None] = [
                *file.language.targets(imported, file.path, self._program.layout)
            ]
            rows += [
                (file_key, imported.written, target, imported.line, names, imported.is_type_only)
                for target in targets or [None]
            ]
        return rows


def _kind_of(scope: Scope) -> NodeKind:
    if scope.kind != "function":
        return "class" if scope.kind == "class" else "module"
    outer = scope.outer
    while outer.kind == "block":
        outer = outer.outer
    return "method" if outer.is_type else "function"


def _is_in_test(scope: Scope | None) -> bool:
    while scope is not None:
        if scope.traits & TEST:
            return True
        scope = scope.outer
    return False


def _entry(file: int, entry: Entry) -> Row:
    return file, entry.kind, entry.line, msgspec.json.encode(entry.fields).decode()
