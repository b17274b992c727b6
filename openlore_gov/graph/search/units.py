"""A source file as documents: each line belongs to the innermost node around it."""

from collections import Counter

from msgspec import Struct

from openlore_gov.code import excerpts
from openlore_gov.foundation.ranking import bm25, terms
from openlore_gov.graph.records import Node


class Counts(Struct, array_like=True):
    """Packed postings: of each node, and of the file as one document."""

    bodies: bytes
    names: bytes
    file_body: bytes
    file_names: bytes


def texts(lines: list[str], nodes: list[Node]) -> list[str]:
    owners = [next(at for at, node in enumerate(nodes) if not node.symbol)] * len(lines)
    for at, node in sorted(enumerate(nodes), key=lambda each: each[1].line - each[1].end_line):
        if node.symbol and node.line <= len(lines):
            first, last = excerpts.first_line(lines, node.line), min(node.end_line, len(lines))
            owners[first - 1 : last] = [at] * (last - first + 1)
    own: list[list[str]] = [[] for _ in nodes]
    for at, line in zip(owners, lines, strict=True):
        own[at].append(line)
    return ["\n".join(each) for each in own]


def counts(lines: list[str], nodes: list[Node]) -> Counts:
    bodies = [terms.counted(text) for text in texts(lines, nodes)]
    whole: Counter[int] = Counter()
    for each in bodies:
        whole.update(each)
    return Counts(
        bm25.pack(bodies),
        bm25.pack(terms.counted(f"{x.symbol} {x.name}" if x.symbol else "") for x in nodes),
        bm25.pack([whole]),
        bm25.pack([terms.counted(" ".join(x.name for x in nodes if x.symbol))]),
    )
