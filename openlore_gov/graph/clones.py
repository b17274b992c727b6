"""Copied functions. Their tokens are read only when clones are asked for."""

import array
import bisect
import zlib
from collections import Counter, defaultdict
from typing import Literal

import msgspec
from msgspec import Struct

from openlore_gov.code import languages
from openlore_gov.code.extraction import extract, syntax
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.graph import workers
from openlore_gov.graph.index import Index
from openlore_gov.graph.records import Node
from openlore_gov.graph.rows import key_of

MIN_TOKENS = 50
NEAR = 0.75  # The share of runs of five tokens that two functions have in common.
_RUN = 5


class _Print(Struct, array_like=True):
    symbol: str
    exact: int
    shape: int  # Of the tokens' types, which leaves out names and literals.
    runs: bytes


class CloneGroup(Struct, frozen=True):
    type: Literal["exact", "structural", "near"]
    similarity: float
    instances: list[Node]

    @property
    def lines(self) -> int:
        return sum(each.end_line - each.line + 1 for each in self.instances)


def clones(workspace: Workspace, index: Index) -> list[CloneGroup]:
    """In the product's code, the group with the most lines first."""
    by_shape: dict[int, list[tuple[int, _Print]]] = defaultdict(list)
    for path, prints in _prints(workspace, index).items():
        for each in prints:
            by_shape[each.shape].append((key_of(path, each.symbol), each))
    groups = []
    for members, similarity in _join_near(list(by_shape.values())):
        nodes = [x for x in index.by_keys(key for key, _ in members) if x.role == "product"]
        if len(nodes) > 1:
            is_exact = len({each.exact for _, each in members}) == 1
            groups.append(
                CloneGroup(
                    "exact" if is_exact else "structural" if similarity == 1 else "near",
                    similarity,
                    nodes,
                )
            )
    return sorted(groups, key=lambda group: (-group.lines, group.instances[0].id))


def _join_near(
    shapes: list[list[tuple[int, _Print]]],
) -> list[tuple[list[tuple[int, _Print]], float]]:
    """Two sets that are alike enough must share one of their rarest runs."""
    runs = [set(array.array("I", members[0][1].runs)) for members in shapes]
    counts = Counter(run for each in runs for run in each)
    leaders: dict[int, list[int]] = defaultdict(list)
    groups: dict[int, tuple[list[tuple[int, _Print]], float]] = {}
    for number, own in enumerate(runs):
        rarest = sorted(own, key=lambda run: (counts[run], run))[: int(len(own) * (1 - NEAR)) + 1]
        others = sorted({other for run in rarest for other in leaders[run]})
        scores = [(len(own & runs[x]) / len(own | runs[x]), x) for x in others]
        score, leader = max(scores, default=(0, 0))
        if score >= NEAR:
            members, lowest = groups[leader]
            groups[leader] = members + shapes[number], min(lowest, round(score, 2), 0.99)
        else:
            groups[number] = shapes[number], 1
            for run in rarest:
                leaders[run].append(number)
    return [group for group in groups.values() if len(group[0]) > 1]


def _prints(workspace: Workspace, index: Index) -> dict[str, list[_Print]]:
    files = {each.path: each for each in index.files() if each.language and each.role == "product"}
    keys = {path: f"{index.state.version}{each.language}{each.oid}" for path, each in files.items()}
    known = workspace.cache.load_many("clones", keys.values())
    unread = [path for path in files if keys[path] not in known]

    def read(path: str) -> bytes:
        return msgspec.msgpack.encode(_read(path, workspace.objects.read(files[path].oid)))

    made = dict(
        zip(
            map(keys.__getitem__, unread),
            workers.parallel_map(read, unread, workspace.objects),
            strict=True,
        )
    )
    workspace.cache.store_many("clones", made)
    known |= made
    return {
        path: msgspec.msgpack.decode(known[key], type=list[_Print]) for path, key in keys.items()
    }


def _read(path: str, content: bytes) -> list[_Print]:
    dialect = languages.graph_dialect_of(path)
    assert dialect
    source, root = syntax(dialect, content)
    starts, kinds, texts = [], [], []
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.child_count and not node.type.endswith(("string", "string_literal")):
            is_docstring = node.type == "expression_statement" and node.children[0].type == "string"
            waiting += reversed(node.children) if not (node.is_extra or is_docstring) else ()
        elif not node.is_extra:
            starts.append(node.start_byte)
            kinds.append(node.type.encode())
            texts.append(source[node.start_byte : node.end_byte])
    found = []
    for number, scope in enumerate(extract(dialect, content)[1].scopes):
        first, last = (bisect.bisect_left(starts, byte) for byte in scope.span[2:])
        if number and scope.unit == number and last - first >= MIN_TOKENS:
            own = [b"" if each == scope.name.encode() else each for each in texts[first:last]]
            runs = {_hash(own[at : at + _RUN]) for at in range(len(own) - _RUN + 1)}
            found.append(
                _Print(
                    scope.id,
                    _hash(own),
                    _hash(kinds[first:last]) << 24 | len(own),
                    array.array("I", runs).tobytes(),
                )
            )
    return found


def _hash(tokens: list[bytes]) -> int:
    return zlib.crc32(b"\0".join(tokens))
