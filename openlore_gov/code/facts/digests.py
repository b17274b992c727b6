"""Digests of a file's parts, by which an update tells whose edges an edit may change."""

import bisect
import zlib
from collections.abc import Sequence

from tree_sitter import Node

from openlore_gov.code.facts.reader import Reader
from openlore_gov.code.facts.records import OUTLINE, Scope


def digests(reader: Reader, root: Node, *, by_name: bool) -> dict[str, int]:
    """See `Summary.digests`."""
    scopes, source = reader.facts.scopes, reader.source
    nodes = sorted((scope for scope in scopes if scope.id), key=lambda scope: scope.span[2])
    node_starts = [scope.span[2] for scope in nodes]
    crossing_starts = [position for position, _ in reader.crossings]

    def is_unit(scope: Scope) -> bool:
        return scopes[scope.unit] is scope

    def outline(start: int, end: int) -> int:
        """A digest of the text between functions, with their names and what they bind outside."""

        def within(positions: Sequence[int]) -> slice:
            return slice(bisect.bisect_left(positions, start), bisect.bisect_left(positions, end))

        visible = [node for node in nodes[within(node_starts)] if not node.unit or is_unit(node)]
        heads = [(node.id, node.traits, scopes[node.parent].owner) for node in visible]
        bound = [crossing for _, crossing in reader.crossings[within(crossing_starts)]]
        digest = zlib.crc32(repr((heads, bound)).encode())
        for unit in filter(is_unit, visible):
            digest = zlib.crc32(source[start : unit.span[2]], digest)
            start = unit.span[3]
        return zlib.crc32(source[start:end], digest)

    units = filter(is_unit, nodes)
    result = {unit.id: zlib.crc32(source[unit.span[2] : unit.span[3]]) for unit in units}
    result[OUTLINE] = outline(0, len(source))
    if not by_name:
        result[""] = result[OUTLINE]
        return result
    result[""] = 0
    statements = root.children
    statement_starts = [statement.start_byte for statement in statements]
    outlines: dict[int, int] = {}  # By the number of a statement.
    for position, name in reader.globals:
        number = bisect.bisect_right(statement_starts, position) - 1
        if number not in outlines:
            outlines[number] = outline(*statements[number].byte_range)
        key = f".{name}" if name else ""
        result[key] = zlib.crc32(outlines[number].to_bytes(4), result.get(key, 0))
    return result
