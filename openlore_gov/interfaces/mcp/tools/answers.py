"""What many answers have in common, and keeping an answer within its size."""

import datetime
import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from openlore_gov.analysis import function_context
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.code.facts.records import CONSTRUCTOR
from openlore_gov.foundation import globs
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.graph import risk
from openlore_gov.graph.records import Node
from openlore_gov.interfaces.mcp.tools.tool import Json

T = TypeVar("T")

UNSEEN_CALLS = "Calls on a receiver of unknown type, by reflection or over HTTP are not seen."
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def now() -> str:
    return datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def place(node: Node) -> Json:
    return {"name": node.name, "file": node.file, "className": node.class_name, "line": node.line}


def measured(node: Node) -> Json:
    return place(node) | {"language": node.language, "fanIn": node.fan_in, "fanOut": node.fan_out}


def found(analysis: WorkTreeAnalysis, node: Node) -> Json:
    """A function as searches give it."""
    analysis.show_symbol(node)
    return {
        "name": node.name,
        "filePath": node.file,
        "line": node.line,
        "expand": f"{node.symbol}::{node.file}" if node.symbol else node.file,
        "signature": clipped(node.signature, 110),
        "docstring": clipped(function_context.summary(analysis, node), 90),
        "language": node.language,
        "fanIn": node.fan_in,
        "fanOut": node.fan_out,
        "isHub": risk.is_hub(node),
        "isEntryPoint": node.key in function_context.entry_points(analysis),
    }


def neighbours(analysis: WorkTreeAnalysis, node: Node, limit: int) -> Json:
    """Callers and callees outside tests."""
    call_graph = analysis.call_graph
    sides = {
        "callers": call_graph.callers(node.key),
        "callees": call_graph.functions_called(node.key),
    }
    shown: Json = {}
    for side, keys in sides.items():
        nodes = [
            x for key in keys if (x := call_graph.nodes[key]).role != "test" or node.role == "test"
        ]
        shown |= listed(side, nodes, limit, lambda x: {"name": _telling(x), "filePath": x.file})
    return shown


def _telling(node: Node) -> str:
    return node.symbol if node.traits & CONSTRUCTOR else node.name


def label(node: Node) -> str:
    return node.symbol or node.file


def clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def listed(key: str, items: Sequence[T], limit: int, show: Callable[[T], Any]) -> Json:
    """The first items, and under `<key>Omitted` the number of the rest."""
    shown = {key: [show(each) for each in items[:limit]]}
    return shown | {f"{key}Omitted": len(items) - limit} if len(items) > limit else shown


def fits(pattern: str, path: str) -> bool:
    return pattern.casefold() in path.casefold() or globs.matches_anywhere(pattern, path)


def functions(analysis: WorkTreeAnalysis, pattern: str) -> list[Node]:
    """The product's, in the files that fit."""
    paths = {path for path in analysis.call_graph.by_file if fits(pattern, path)}
    if pattern and not paths:
        raise OpenloreError(f"no source file fits {pattern!r}")
    return [node for node in analysis.functions if node.file in paths]


def encode(answer: Json | str) -> str:
    text = answer if isinstance(answer, str) else _ENCODER.encode(answer)
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def within(answer: Json | str, limit: int, advice: str) -> str:
    """The answer's text in at most `limit` bytes. What is cut is named, and JSON stays JSON."""
    text = encode(answer)
    if len(text.encode()) <= limit:
        return text
    if isinstance(answer, str):
        note = f"\n[truncated: the rest is over the limit of {limit:,} bytes. {advice}]"
        return text.encode()[: max(0, limit - len(note))].decode(errors="ignore") + note
    whole, sizes = json.loads(text), dict[str, int]()
    while (size := len(text.encode())) > limit:
        cuttable = [*_cuttable(whole, "", 1)] or _cuttable(whole, "", 0)
        parts = [(len(encode({"": x[0][x[1]]})), x) for x in cuttable]
        if not parts:
            break
        weight, (holder, key, name) = max(parts, key=lambda each: each[0])
        length = len(holder[key])
        sizes.setdefault(name, length)
        share = min(max(1 - (size - limit) / weight, 0.5), 0.99)
        holder[key] = holder[key][: min(int(length * share), length - 1)]
        whole["truncated"] = (
            f"Cut to fit: {', '.join(f'{a} (of {b:,})' for a, b in sizes.items())}. {advice}"
        )
        text = encode(whole)
    return text


def _cuttable(holder: Any, name: str, items: int) -> Iterator[tuple[Any, Any, str]]:
    """Lists of more than so many items, and long texts."""
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        own = key if isinstance(key, str) else name
        if isinstance(value, list | str) and len(value) > (
            items if isinstance(value, list) else 400
        ):
            if own != "truncated":
                yield holder, key, own
        elif isinstance(value, list | dict):
            yield from _cuttable(value, own, items)
