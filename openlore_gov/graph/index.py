"""Reads nodes, edges, imports and inventory entries from the index."""

import collections
import os
import sqlite3
from collections.abc import Iterable, Iterator
from typing import Any, Self

import msgspec
from msgspec import Struct

from openlore_gov.graph.index_store import State
from openlore_gov.graph.records import Edge, EntryKind, Node, Role

# Tests that call a function do not make it a hub.
_NODES = """
SELECT n.key, f.path, n.symbol, n.name, n.kind, n.line, n.end_line, n.complexity, n.signature,
    n.traits, n.role, f.language,
    (SELECT count(*) FROM edges e JOIN nodes s ON s.key = e.source
        WHERE e.target = n.key AND e.source != n.key AND e.kind = 'calls' AND s.role = n.role),
    (SELECT count(*) FROM edges e WHERE e.source = n.key AND e.target != n.key AND e.kind = 'calls')
FROM nodes n JOIN files f ON f.key = n.file
"""
_EDGES = "SELECT source, target, kind, confidence, line FROM edges"


class IndexedFile(Struct, frozen=True):
    key: int
    path: str
    oid: str
    language: str  # Empty for a manifest or a schema.
    role: Role
    lines: int
    has_errors: bool


class FileImport(Struct, frozen=True):
    file: str
    written: str
    target: str | None  # A file or a folder. None if it is from outside the repository.
    line: int
    names: list[str]
    is_type_only: bool


class Index:
    """One version of the graph. It does not change while it is open."""

    def __init__(self, database: sqlite3.Connection, state: State) -> None:
        self._database, self.state = database, state

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def query(self, sql: str, *values: object) -> Iterator[Any]:
        return self._database.execute(sql, values)

    def nodes(self, where: str = "1", *values: object) -> list[Node]:
        """`where` is a condition on `n`, the node, and `f`, its file."""
        rows = self.query(f"{_NODES} WHERE {where} ORDER BY f.path, n.line, n.symbol", *values)
        return [Node(*row) for row in rows]

    def by_keys(self, keys: Iterable[int]) -> list[Node]:
        return self.nodes("n.key IN (SELECT value FROM json_each(?))", str(list(keys)))

    def edges(self) -> list[Edge]:
        return [Edge(*row) for row in self.query(_EDGES)]

    def edges_from(self, key: int) -> list[Edge]:
        return [Edge(*row) for row in self.query(f"{_EDGES} WHERE source = ?", key)]

    def files(self) -> list[IndexedFile]:
        rows = self.query(
            "SELECT key, path, oid, language, role, lines, has_errors FROM files ORDER BY path"
        )
        return [IndexedFile(*row[:-1], bool(row[-1])) for row in rows]  # type: ignore[call-arg]

    def imports(self) -> list[FileImport]:
        rows = self.query(
            "SELECT path, written, target, line, names, is_type_only "
            "FROM imports JOIN files ON key = file ORDER BY path, line, written, target"
        )
        return [
            FileImport(path, written, target, line, msgspec.json.decode(names), bool(for_types))
            for path, written, target, line, names, for_types in rows
        ]

    def entries(self, kind: EntryKind) -> list[dict[str, Any]]:
        """The fields of each inventory entry of a kind, with its `file`, `line` and `role`."""
        rows = self.query(
            "SELECT path, line, role, fields FROM entries JOIN files ON key = file "
            "WHERE kind = ? ORDER BY path, line, fields",
            kind,
        )
        return [
            {"file": path, "line": line, "role": role, **msgspec.json.decode(fields)}
            for path, line, role, fields in rows
        ]

    def skipped(self) -> dict[str, list[str]]:
        """Paths, by the reason why they have no nodes."""
        found = collections.defaultdict(list)
        for path, why in sorted(self.state.skipped.items()):
            found[why].append(os.fsdecode(path))
        return dict(sorted(found.items()))
