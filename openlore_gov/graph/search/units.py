"""Splits a source file into search documents. Each line belongs to its innermost node."""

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
    """The text of each node, without the lines of the nodes inside it."""
    owners = [next(position for position, node in enumerate(nodes) if not node.symbol)] * len(lines)
    for position, node in sorted(
        enumerate(nodes), key=lambda each: each[1].line - each[1].end_line
    ):
        if node.symbol and node.line <= len(lines):
            first = excerpts.first_line(lines, node.line)
            last = min(node.end_line, len(lines))
            owners[first - 1 : last] = [position] * (last - first + 1)
    lines_by_node: list[list[str]] = [[] for _ in nodes]
    for position, line in zip(owners, lines, strict=True):
        lines_by_node[position].append(line)
    return ["\n".join(each) for each in lines_by_node]


def counts(lines: list[str], nodes: list[Node]) -> Counts:
    bodies = [terms.term_counts(text) for text in texts(lines, nodes)]
    whole: Counter[int] = Counter()
    for body in bodies:
        whole.update(body)
    return Counts(
        bm25.pack(bodies),
        bm25.pack(
            terms.term_counts(f"{node.symbol} {node.name}" if node.symbol else "") for node in nodes
        ),
        bm25.pack([whole]),
        bm25.pack([terms.term_counts(" ".join(node.name for node in nodes if node.symbol))]),
    )
