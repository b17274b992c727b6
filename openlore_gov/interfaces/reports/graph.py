"""The graph as JSON, Mermaid and DOT."""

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
                "from": nodes[a].id,
                "to": nodes[b].id,
                "kind": x.kind,
                "confidence": x.confidence,
                "line": x.line,
            }
            for a, b, x in _among(nodes, edges)
        ],
    }


def _json(nodes: list[Node], edges: list[Edge]) -> str:
    """An item a line, so that two exports can be compared."""
    lists = (
        f'"{key}": [' + ",".join(f"\n  {json.dumps(each)}" for each in items) + "\n]"
        for key, items in as_data(nodes, edges).items()
    )
    return "{" + ", ".join(lists) + "}\n"


def _mermaid(nodes: list[Node], edges: list[Edge]) -> str:
    def quoted(text: str) -> str:
        return (
            '"'
            + re.sub(r"[^\w ./-]|__", lambda m: "".join(f"#{ord(c)};" for c in m[0]), safe(text))
            + '"'
        )

    lines, arrows = ["flowchart LR"], _among(nodes, edges)
    for number, (path, members) in enumerate(_by_file(nodes, arrows)):
        boxes = (
            f"    n{each}[{quoted(nodes[each].symbol or nodes[each].name)}]" for each in members
        )
        lines += [f"  subgraph f{number}[{quoted(path)}]", *boxes, "  end"]
    lines += (
        f"  n{a} {'-->' if x.kind == 'calls' else f'-. {x.kind} .->'} n{b}" for a, b, x in arrows
    )
    return "\n".join(lines) + "\n"


def _dot(nodes: list[Node], edges: list[Edge]) -> str:
    def quoted(text: str) -> str:
        return '"' + re.sub(r'["\\]', r"\\\g<0>", safe(text)).replace("&", "&amp;") + '"'

    lines, arrows = ["digraph {", "  rankdir=LR; node [shape=box];"], _among(nodes, edges)
    for number, (path, members) in enumerate(_by_file(nodes, arrows)):
        boxes = (f"    n{x} [label={quoted(nodes[x].symbol or nodes[x].name)}];" for x in members)
        lines += [f"  subgraph cluster_{number} {{", f"    label={quoted(path)};", *boxes, "  }"]
    for a, b, edge in arrows:
        lines.append(
            f"  n{a} -> n{b}" + f" [style=dashed, label={edge.kind}]" * (edge.kind != "calls") + ";"
        )
    return "\n".join([*lines, "}"]) + "\n"


def _among(nodes: list[Node], edges: list[Edge]) -> list[tuple[int, int, Edge]]:
    """The edges between these nodes, with the positions of their ends."""
    at = {node.key: position for position, node in enumerate(nodes)}
    kept = [(at[x.source], at[x.target], x) for x in edges if x.source in at and x.target in at]
    return sorted(kept, key=lambda each: (*each[:2], each[2].kind))


def _by_file(
    nodes: list[Node], arrows: list[tuple[int, int, Edge]]
) -> Iterator[tuple[str, list[int]]]:
    """A module is drawn only if an edge needs it."""
    ends = {end for a, b, _ in arrows for end in (a, b)}
    files: dict[str, list[int]] = {}
    for position, node in enumerate(nodes):
        if node.symbol or position in ends:
            files.setdefault(node.file, []).append(position)
    yield from files.items()


FORMATS: dict[str, _Render] = {"json": _json, "mermaid": _mermaid, "dot": _dot}
