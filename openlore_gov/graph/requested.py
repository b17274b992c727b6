"""Which handlers the requests of tests reach. These are matches of text, and never edges."""

import posixpath
import re
from collections import defaultdict
from functools import cache
from pathlib import PurePosixPath

from msgspec import Struct

from openlore_gov.graph.index import Index
from openlore_gov.graph.inventory.mounts import Mounts, steps_of
from openlore_gov.graph.inventory.route_patterns import (
    ANY_VALUE,
    literal_parts,
    pattern_of,
    without_parameters,
)
from openlore_gov.graph.inventory.steps import ANY, Step, joined
from openlore_gov.graph.records import Node
from openlore_gov.graph.rows import key_of

_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%(?:\(\w+\))?[sdv]")
_ORIGIN = re.compile(rf"(?:https?|wss?)://([^/]*)|{ANY_VALUE}[^/]*")
_OWN_HOST = re.compile(
    rf"(?:[\w{ANY_VALUE}-]*|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|(?:www\.)?example\.\w+"
    r"|.*\.(?:test|local|localhost))(?::.*)?"
)
_NAMED = re.compile(r"\{=([^{}]+)\}")
_FAMILIES = {
    ".kt": ".java",
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs", ".tsx", ".mts"), ".ts"),
}


class Request(Struct, frozen=True):
    """A test or its helper, and the route that it asks for."""

    sender: int
    route: str  # Such as `GET /books/{id}`.
    line: int


class Requested(Struct, frozen=True):
    """Requests, by the key of a node."""

    by_handler: dict[int, list[Request]]
    # By the node around an anonymous handler. The rest of that node does not run for them.
    by_host: dict[int, list[Request]]

    def to(self, key: int, *, is_start: bool) -> list[Request]:
        """The requests that run a node. `is_start` if the question is about that very node."""
        return [*self.by_handler.get(key, ()), *(self.by_host.get(key, ()) if is_start else ())]


class _Route(Struct, frozen=True):
    step: Step
    framework: str
    path: str
    tail: str  # The end of the path that is compared: all of it, or less its first segments.
    lacks_only_mounts: bool = True  # What `tail` leaves out is the prefix of a mount.


def requested(index: Index) -> Requested:
    result = Requested({}, {})
    entries = index.entries("request")
    if not entries:
        return result
    table = _RouteTable(index)
    matching, runs = cache(table.matching), cache(table.runs)
    for entry in entries:
        for route in matching(entry["method"], entry["url"], entry["file"]):
            step = route.step
            method = entry["method"] if step.method == ANY else step.method
            request = Request(_key(entry["node"]), f"{method} {route.path}", entry["line"])
            for key in runs(step):
                result.by_handler.setdefault(key, []).append(request)
            if step.host:
                result.by_host.setdefault(_key(step.host), []).append(request)
    return result


class _RouteTable:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._pattern = cache(pattern_of)
        self._by_word: dict[str, list[_Route]] = defaultdict(list)
        self._by_name: dict[str, list[_Route]] = defaultdict(list)
        self._fitting = cache(self._routes_fitting)
        mounts, steps = Mounts(index), steps_of(index, "route")
        self._handlers = {step.handler_id for step in steps}
        for step in steps:
            for place in mounts.places(step):
                path = place.path(step.path)
                whole = _Route(step, place.framework, path, path)
                self._by_name[_name_key(step.alias or step.name, step.file)].append(whole)
                self._by_word[_word_of(path)].append(whole)
                for slash in re.finditer(r"(?<=.)/(?=\w)", path):
                    tail = path[slash.start() :]
                    is_mount = slash.start() <= len(joined(place.prefix))
                    route = _Route(step, place.framework, path, tail, is_mount)
                    self._by_word[_word_of(tail)].append(route)

    def matching(self, method: str, url: str, file: str) -> list[_Route]:
        """The routes that a request from this file goes to."""
        if named := _NAMED.search(url):
            bases, rest = self._named(named[1], file), url[named.end() :]
            if not _PLACEHOLDER.sub("", rest):  # At most a query string follows.
                return _nearest(_with_method(bases, method), file)
            urls = dict.fromkeys(without_parameters(each.path, "{}") + rest for each in bases)
            return [route for each in urls for route in self.matching(method, each, file)]
        path = _PLACEHOLDER.sub(ANY_VALUE, url).partition("#")[0]
        origin = _ORIGIN.match(path)
        if origin and not _OWN_HOST.fullmatch(origin[1] or ""):
            return []
        path = path[origin.end() :] if origin else path
        # Only a test of a running server can be written in another language than the server.
        is_remote = bool(origin) or "e2e" in file
        has_unknown_prefix = bool(origin and origin[1] is None)
        routes = [
            route
            for route in _with_method(self._fitting(path), method)
            if (route.step.role != "test" or route.step.file == file)
            and (is_remote or _family(route.step.file) == _family(file))
            and (route.lacks_only_mounts or has_unknown_prefix)
        ]
        ranks = [_rank(route, path) for route in routes]
        best = max(ranks, default=None)
        routes = [route for route, rank in zip(routes, ranks, strict=True) if rank == best]
        own = [route for route in routes if route.step.role == "test"]
        return own + _nearest([route for route in routes if route not in own], file)

    def runs(self, step: Step) -> list[int]:
        """The nodes that a request runs. Of a class-based view, also the methods that it calls."""
        keys = [_key(node) for node in (step.handler_id, *step.calls) if node]
        if step.framework == "django" and step.handler_id:
            path, _, symbol = step.handler_id.partition("::")
            cls = symbol.rpartition(".")[0] or symbol
            inside = self._index.nodes("n.file = ? AND n.symbol GLOB ?", key_of(path), f"{cls}.*")
            keys += [node.key for node in inside if self._is_hook(node)]
        return keys

    def _is_hook(self, node: Node) -> bool:
        return node.kind == "method" and node.id not in self._handlers

    def _routes_fitting(self, path: str) -> list[_Route]:
        # What is computed at the very end, with no slash before it, may be a query string.
        forms = {path.rstrip("/"), re.sub(f"(?<!/){ANY_VALUE}+$", "", path).rstrip("/")}
        return [
            route
            for word in dict.fromkeys(["", *re.findall(r"\w+", path)])
            for route in self._by_word.get(word, ())
            if any(map(self._pattern(route.tail, route.framework).fullmatch, forms))
        ]

    def _named(self, name: str, file: str) -> list[_Route]:
        routes = self._by_name.get(_name_key(name, file), [])
        routes = [route for route in routes if _family(route.step.file) == _family(file)]
        namespaces = re.split("[:.]", name)[-2:-1]
        exact = [route for route in routes if route.step.alias == name]
        similar = [
            route
            for route in routes
            if any(
                each in f"{route.step.alias} {route.step.file} {route.path}" for each in namespaces
            )
        ]
        return exact or similar or routes


def _key(node_id: str) -> int:
    path, _, symbol = node_id.partition("::")
    return key_of(path, symbol)


def _name_key(name: str, file: str) -> str:
    """A route's name without its namespace. Rails puts an action first, and a path has it last."""
    if file.endswith(".rb"):
        return " ".join(sorted(name.split("_")))
    return re.split("[:.]", name)[-1]


def _word_of(path: str) -> str:
    """A word that every path of the route has. Empty if there is none."""
    words = re.findall(r"(?<=/)\w+(?=/)", "*".join(literal_parts(path)).replace("*/", "/") + "/")
    return max(reversed(words), key=len, default="")


def _family(path: str) -> str:
    extension = posixpath.splitext(path)[1]
    return _FAMILIES.get(extension, extension)


def _with_method(routes: list[_Route], method: str) -> list[_Route]:
    accepted = (method, ANY, "GET") if method == "HEAD" else (method, ANY)
    return [route for route in routes if method == ANY or route.step.method in accepted]


def _rank(route: _Route, path: str) -> tuple[bool, bool, int, bool]:
    """A whole path beats its end, unless it is a catch-all. Then the more literal route wins."""
    literal = len("".join(literal_parts(route.tail)).replace("/", ""))
    is_catch_all = not literal and route.tail != path
    has_same_end = route.tail.endswith("/") == path.endswith("/")
    return not is_catch_all, route.tail == route.path, literal, has_same_end


def _nearest(routes: list[_Route], file: str) -> list[_Route]:
    """Where several services have a route, a test means the one that shares most of its folders."""

    def shared(route: _Route) -> int:
        return len(PurePosixPath(posixpath.commonpath([route.step.file, file])).parts)

    most = max(map(shared, routes), default=0)
    return [route for route in routes if shared(route) == most]
