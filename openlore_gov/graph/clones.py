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
_RUN = 5  # Tokens.


class _Digests(Struct, array_like=True):
    symbol: str
    exact: int  # Of the tokens, without the function's name.
    shape: int  # Of the tokens' types, which leaves out names and literals.
    runs: bytes  # The hash of each run of tokens, as an array.


_Members = list[tuple[int, _Digests]]  # Functions, each with the key of its node.


class CloneGroup(Struct, frozen=True):
    type: Literal["exact", "structural", "near"]
    similarity: float
    instances: list[Node]

    @property
    def lines(self) -> int:
        return sum(each.end_line - each.line + 1 for each in self.instances)


def clones(workspace: Workspace, index: Index) -> list[CloneGroup]:
    """In the product's code, the group with the most lines first."""
    by_shape: dict[int, _Members] = defaultdict(list)
    for path, functions in _digests_by_path(workspace, index).items():
        for function in functions:
            by_shape[function.shape].append((key_of(path, function.symbol), function))
    groups = []
    for members, similarity in _join_near(list(by_shape.values())):
        nodes = [
            node for node in index.by_keys(key for key, _ in members) if node.role == "product"
        ]
        if len(nodes) < 2:
            continue
        if len({function.exact for _, function in members}) == 1:
            groups.append(CloneGroup("exact", similarity, nodes))
        else:
            groups.append(
                CloneGroup("structural" if similarity == 1 else "near", similarity, nodes)
            )
    return sorted(groups, key=lambda group: (-group.lines, group.instances[0].id))


def _join_near(shapes: list[_Members]) -> list[tuple[_Members, float]]:
    """Merge groups that are nearly alike, and give each its lowest similarity.

    Two sets of runs that are alike enough must share one of their rarest runs, so a group is
    compared only with those that do.
    """
    runs = [set(array.array("I", members[0][1].runs)) for members in shapes]
    counts = Counter(run for each in runs for run in each)
    leaders: dict[int, list[int]] = defaultdict(list)
    groups: dict[int, tuple[_Members, float]] = {}
    for number, own in enumerate(runs):
        rarest = sorted(own, key=lambda run: (counts[run], run))[: int(len(own) * (1 - NEAR)) + 1]
        others = sorted({other for run in rarest for other in leaders[run]})
        scores = [(len(own & runs[other]) / len(own | runs[other]), other) for other in others]
        score, leader = max(scores, default=(0, 0))
        if score >= NEAR:
            members, lowest = groups[leader]
            groups[leader] = members + shapes[number], min(lowest, round(score, 2), 0.99)
        else:
            groups[number] = shapes[number], 1
            for run in rarest:
                leaders[run].append(number)
    return [group for group in groups.values() if len(group[0]) > 1]


def _digests_by_path(workspace: Workspace, index: Index) -> dict[str, list[_Digests]]:
    files = {each.path: each for each in index.files() if each.language and each.role == "product"}
    keys = {path: f"{index.state.version}{each.language}{each.oid}" for path, each in files.items()}
    known = workspace.cache.load_many("clones", keys.values())
    unread = [path for path in files if keys[path] not in known]

    def read(path: str) -> bytes:
        return msgspec.msgpack.encode(_read(path, workspace.objects.read(files[path].oid)))

    results = workers.parallel_map(read, unread, workspace.objects)
    made = {keys[path]: packed for path, packed in zip(unread, results, strict=True)}
    workspace.cache.store_many("clones", made)
    known |= made
    return {
        path: msgspec.msgpack.decode(known[key], type=list[_Digests]) for path, key in keys.items()
    }


def _read(path: str, content: bytes) -> list[_Digests]:
    dialect = languages.graph_dialect_of(path)
    assert dialect
    source, root = syntax(dialect, content)
    starts, kinds, texts = [], [], []
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.child_count and not node.type.endswith(("string", "string_literal")):
            is_docstring = node.type == "expression_statement" and node.children[0].type == "string"
            if not (node.is_extra or is_docstring):
                waiting += reversed(node.children)
        elif not node.is_extra:
            starts.append(node.start_byte)
            kinds.append(node.type.encode())
            texts.append(source[node.start_byte : node.end_byte])
    functions = []
    for number, scope in enumerate(extract(dialect, content)[1].scopes):
        first, last = (bisect.bisect_left(starts, byte) for byte in scope.span[2:])
        is_outermost_function = number and scope.unit == number
        if is_outermost_function and last - first >= MIN_TOKENS:
            tokens = [b"" if text == scope.name.encode() else text for text in texts[first:last]]
            runs = {_hash(tokens[at : at + _RUN]) for at in range(len(tokens) - _RUN + 1)}
            shape = _hash(kinds[first:last]) << 24 | len(tokens)
            functions.append(
                _Digests(scope.id, _hash(tokens), shape, array.array("I", runs).tobytes())
            )
    return functions


def _hash(tokens: list[bytes]) -> int:
    return zlib.crc32(b"\0".join(tokens))
