"""The call graph as JSON, Mermaid and DOT."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from openlore_gov.foundation.redaction import redact
from openlore_gov.graph.records import Edge, Node
from openlore_gov.interfaces.reports.terminal import safe

_Render = Callable[[list[Node], list[Edge]], str]


def node_json(node: Node) -> dict[str, Any]:
    return {
        "id": node.id,
        "name": node.name,
        "file": node.file,
        "kind": node.kind,
        "line": node.line,
        "endLine": node.end_line,
        "language": node.language,
        "role": node.role,
        "signature": redact(node.signature) if "=" in node.signature else node.signature,
        "complexity": node.complexity,
        "fanIn": node.fan_in,
        "fanOut": node.fan_out,
    }


def as_data(nodes: list[Node], edges: list[Edge]) -> dict[str, list[dict[str, Any]]]:
    return {
        "nodes": [node_json(node) for node in nodes],
        "edges": [
            {
                "from": nodes[source].id,
                "to": nodes[target].id,
                "kind": edge.kind,
                "confidence": edge.confidence,
                "line": edge.line,
            }
            for source, target, edge in _edges_among(nodes, edges)
        ],
    }


def _json(nodes: list[Node], edges: list[Edge]) -> str:
    """One item on each line, so that two exports can be compared with diff."""
    lists = (
        f'"{key}": [' + ",".join(f"\n  {json.dumps(each)}" for each in items) + "\n]"
        for key, items in as_data(nodes, edges).items()
    )
    return "{" + ", ".join(lists) + "}\n"


def _mermaid(nodes: list[Node], edges: list[Edge]) -> str:
    def entities(match: re.Match[str]) -> str:
        return "".join(f"#{ord(character)};" for character in match[0])

    def quoted(text: str) -> str:
        return '"' + re.sub(r"[^\w ./-]|__", entities, safe(text)) + '"'

    lines, arrows = ["flowchart LR"], _edges_among(nodes, edges)
    for number, (path, members) in enumerate(_by_file(nodes, arrows)):
        boxes = (f"    n{at}[{quoted(nodes[at].symbol or nodes[at].name)}]" for at in members)
        lines += [f"  subgraph f{number}[{quoted(path)}]", *boxes, "  end"]
    for source, target, edge in arrows:
        arrow = "-->" if edge.kind == "calls" else f"-. {edge.kind} .->"
        lines.append(f"  n{source} {arrow} n{target}")
    return "\n".join(lines) + "\n"


def _dot(nodes: list[Node], edges: list[Edge]) -> str:
    def quoted(text: str) -> str:
        return '"' + re.sub(r'["\\]', r"\\\g<0>", safe(text)).replace("&", "&amp;") + '"'

    lines, arrows = ["digraph {", "  rankdir=LR; node [shape=box];"], _edges_among(nodes, edges)
    for number, (path, members) in enumerate(_by_file(nodes, arrows)):
        boxes = (
            f"    n{at} [label={quoted(nodes[at].symbol or nodes[at].name)}];" for at in members
        )
        lines += [f"  subgraph cluster_{number} {{", f"    label={quoted(path)};", *boxes, "  }"]
    for source, target, edge in arrows:
        style = "" if edge.kind == "calls" else f" [style=dashed, label={edge.kind}]"
        lines.append(f"  n{source} -> n{target}{style};")
    return "\n".join([*lines, "}"]) + "\n"


def _edges_among(nodes: list[Node], edges: list[Edge]) -> list[tuple[int, int, Edge]]:
    """The edges between these nodes, with the positions of their ends."""
    at = {node.key: position for position, node in enumerate(nodes)}
    kept = [
        (at[edge.source], at[edge.target], edge)
        for edge in edges
        if edge.source in at and edge.target in at
    ]
    return sorted(kept, key=lambda each: (*each[:2], each[2].kind))


def _by_file(
    nodes: list[Node], arrows: list[tuple[int, int, Edge]]
) -> Iterator[tuple[str, list[int]]]:
    """The positions of the nodes to draw, by file. A module is drawn only if an edge needs it."""
    ends = {end for source, target, _ in arrows for end in (source, target)}
    files: dict[str, list[int]] = {}
    for position, node in enumerate(nodes):
        if node.symbol or position in ends:
            files.setdefault(node.file, []).append(position)
    yield from files.items()


FORMATS: dict[str, _Render] = {"json": _json, "mermaid": _mermaid, "dot": _dot}
