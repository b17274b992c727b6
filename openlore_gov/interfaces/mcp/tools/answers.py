"""The pieces of JSON that many answers share, and the encoding of an answer."""

import datetime
import json
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from openlore_gov.analysis import function_context
from openlore_gov.analysis.function_context import Neighbours
from openlore_gov.analysis.searching import SearchMode
from openlore_gov.analysis.top import Top
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.code.facts.records import CONSTRUCTOR
from openlore_gov.graph import risk
from openlore_gov.graph.records import Node
from openlore_gov.graph.unseen import UnseenUse
from openlore_gov.interfaces.mcp.tools.tool import Json

T = TypeVar("T")

UNSEEN_CALLS = "Calls on a receiver of unknown type, by reflection or over HTTP are not seen."
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def encode(answer: Json | str) -> str:
    """The answer as text. Bytes of a file name that are not UTF-8 are written as escapes."""
    text = answer if isinstance(answer, str) else _ENCODER.encode(answer)
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def now() -> str:
    return datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def listed(key: str, items: Sequence[T], limit: int, to_json: Callable[[T], Any]) -> Json:
    """The first items under `key`, and the number of the rest under `<key>Omitted`."""
    answer: Json = {key: [to_json(item) for item in items[:limit]]}
    if len(items) > limit:
        answer[f"{key}Omitted"] = len(items) - limit
    return answer


def listed_top(key: str, top: Top[T], to_json: Callable[[T], Any]) -> Json:
    """As `listed`, for items that an operation has already cut to a limit."""
    answer: Json = {key: [to_json(item) for item in top.items]}
    if top.total > len(top.items):
        answer[f"{key}Omitted"] = top.total - len(top.items)
    return answer


def location(node: Node) -> Json:
    return {"name": node.name, "file": node.file, "className": node.class_name, "line": node.line}


def via_route(route: str) -> Json:
    """Marks a test that was matched by the route that it requests, and not by a call."""
    return {"viaRoute": route} if route else {}


def with_metrics(node: Node) -> Json:
    metrics = {"language": node.language, "fanIn": node.fan_in, "fanOut": node.fan_out}
    return location(node) | metrics


def search_result(analysis: WorkTreeAnalysis, node: Node) -> Json:
    """A function as searches list it. The lease notes that it was shown."""
    expand = f"{node.symbol}::{node.file}" if node.symbol else node.file
    analysis.show_symbol(node, expand)
    return {
        "name": node.name,
        "filePath": node.file,
        "line": node.line,
        "expand": expand,
        "signature": clipped(node.signature, 110),
        "docstring": clipped(function_context.summary(analysis, node), 90),
        "language": node.language,
        "fanIn": node.fan_in,
        "fanOut": node.fan_out,
        "isHub": risk.is_hub(node),
        "isEntryPoint": node.key in function_context.entry_points(analysis),
    }


def search_mode(mode: SearchMode, more_notes: Sequence[str] = ()) -> Json:
    notes = [mode.note, *more_notes] if mode.note else more_notes
    return {"searchMode": "hybrid" if mode.is_hybrid else "bm25_fallback", "note": " ".join(notes)}


def strategy(assessed: risk.Risk) -> Json:
    approach, rationale = assessed.strategy
    return {"approach": approach, "rationale": rationale}


def callers_and_callees(neighbours: Neighbours, limit: int) -> Json:
    return {
        **listed("callers", neighbours.callers, limit, _neighbour),
        # A search for unseen uses reads every file, which these quick answers cannot wait for.
        **({} if neighbours.callers else {"callersNote": "None seen; some may exist"}),
        **listed("callees", neighbours.callees, limit, _neighbour),
    }


def _neighbour(node: Node) -> Json:
    # A constructor's own name, such as __init__, would not say which class it belongs to.
    name = node.symbol if node.traits & CONSTRUCTOR else node.name
    return {"name": name, "filePath": node.file}


def places_to_look(key: str, uses: Sequence[UnseenUse]) -> Json:
    """The uses that the graph may lack, under `key`. Empty if there are none."""
    places = [{"file": use.file, "line": use.line, "reason": use.reason} for use in uses]
    return {key: places} if places else {}


def possible_callers(analysis: WorkTreeAnalysis, nodes: Sequence[Node]) -> Json:
    return places_to_look("possibleCallers", function_context.possible_callers(analysis, nodes))


def possible_tests(analysis: WorkTreeAnalysis, nodes: Sequence[Node]) -> Json:
    return places_to_look("possibleTests", function_context.possible_tests(analysis, nodes))
