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
    nodes = sorted((each for each in scopes if each.id), key=lambda each: each.span[2])
    starts = [each.span[2] for each in nodes]
    crossings = [position for position, _ in reader.crossings]

    def outline(start: int, end: int) -> int:
        """Of the text around the functions, and of what they are to those outside."""

        def within(positions: Sequence[int]) -> slice:
            return slice(bisect.bisect_left(positions, start), bisect.bisect_left(positions, end))

        inside = [each for each in nodes[within(starts)] if not each.unit or is_unit(each)]
        heads = [(each.id, each.traits, scopes[each.parent].owner) for each in inside]
        bound = [crossing for _, crossing in reader.crossings[within(crossings)]]
        digest = zlib.crc32(repr((heads, bound)).encode())
        for unit in filter(is_unit, inside):
            digest, start = zlib.crc32(source[start : unit.span[2]], digest), unit.span[3]
        return zlib.crc32(source[start:end], digest)

    def is_unit(scope: Scope) -> bool:
        return scopes[scope.unit] is scope

    found = {x.id: zlib.crc32(source[x.span[2] : x.span[3]]) for x in filter(is_unit, nodes)}
    found[OUTLINE] = outline(0, len(source))
    found[""] = 0 if by_name else found[OUTLINE]
    statements = root.children if by_name else []
    beginnings, known = [each.start_byte for each in statements], {}
    for position, name in reader.globals if by_name else ():
        number = bisect.bisect_right(beginnings, position) - 1
        if number not in known:
            known[number] = outline(*statements[number].byte_range)
        key = f".{name}" if name else ""
        found[key] = zlib.crc32(known[number].to_bytes(4), found.get(key, 0))
    return found
