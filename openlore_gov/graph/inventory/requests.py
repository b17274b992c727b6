"""Detects the HTTP requests that tests send. `graph.requested` matches them to routes.

A test's client is usually a fixture of unknown type, so a request is known by its form: a method
such as `get`, called with something that is a URL.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from openlore_gov.code import roles
from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.records import TEST, Call, Scope
from openlore_gov.code.resolve import values as v
from openlore_gov.graph.inventory.source import Source, argument, id_of, receiver, written
from openlore_gov.graph.inventory.steps import ANY, UNKNOWN, VERBS
from openlore_gov.graph.inventory.url_values import (
    PARAMETER,
    UrlValues,
    arguments_of,
    combinations,
    keyed,
    positional,
)
from openlore_gov.graph.records import Entry

if TYPE_CHECKING:
    from tree_sitter import Node

# The functions that take a URL first, with the method that they send.
_FIXED = {
    **{name: verb.upper() for verb in VERBS for name in (verb, verb.title())},
    **dict.fromkeys(("getForEntity", "getForObject", "visit", "goto"), "GET"),
    **dict.fromkeys(("postForEntity", "postForObject", "PostForm", "multipart"), "POST"),
    **dict.fromkeys(("websocket_connect", "ws_connect"), "WEBSOCKET"),
    "del": "DELETE",
}
# Those that are told the method, with its position and the URL's.
_GENERAL: dict[str, tuple[int | None, int]] = {
    **dict.fromkeys(("request", "stream", "generic", "build_request", "NewRequest"), (0, 1)),
    **dict.fromkeys(("fetch", "$fetch", "open", "inject", "uri"), (None, 0)),
    "NewRequestWithContext": (1, 2),
    "exchange": (1, 0),
}
_URL_KEYWORDS = ("url", "path", "uri")
# Receivers whose `get` stubs a response, declares a route or looks up a key.
_NOT_A_CLIENT = re.compile(
    r"(?i)nock|respx\w*|responses|\w*mock(er|s)?|mock_?(api|server|router)|wiremock|router|routes"
    r"|paths|cache|headers|cookies|environ|os|Files|Paths"
)
_URL = re.compile(r"/|https?://|wss?://|\{[?@=]|%[sv]")
_VERB = re.compile(rf"(?i)(?:\w+(?:\.|::))*(?:Method)?({'|'.join(VERBS)})")
_CHAINED_VERB = re.compile(
    rf"(?i)\.\s*(?:method\(\s*\"?(?:\w+(?:\.|::))*({'|'.join(VERBS)})\b|({'|'.join(VERBS)})\(\s*\))"
)


class _Request(NamedTuple):
    method: str
    url: str
    line: int


def entries(source: Source) -> Iterator[Entry]:
    if not (roles.is_test(source.path) or any(each.traits & TEST for each in source.file.scopes)):
        return
    sender = _Sender(source, {})
    for host in filter(_is_test_code, sender.calls_by_host):
        # What a class body sends is in blocks, such as Rails' `test "..." do`.
        node = id_of(source.module if host.kind == "class" else host)
        lines: dict[tuple[str, str], int] = {}
        for method, url, line in sender.requests(host):
            url = PARAMETER.sub(UNKNOWN, url)
            is_url = _URL.match(url) and ("/" in url or "{=" in url)
            if is_url and not PARAMETER.search(method):
                verb = method.upper() if method.isalpha() else ANY
                lines.setdefault((verb, url.replace(UNKNOWN, "{}").partition("?")[0]), line)
        for (method, url), line in lines.items():
            yield Entry("request", line, {"node": node, "method": method, "url": url})


class _Sender:
    """Finds what the functions of one file send. `others` has the files of their helpers."""

    def __init__(self, source: Source, others: dict[str, "_Sender"]) -> None:
        self._source, self._others = source, others
        self._values = UrlValues(source)
        self._requests: dict[Scope, list[_Request]] = {}
        others[source.path] = self

    @cached_property
    def calls_by_host(self) -> dict[Scope, list[Call]]:
        scopes = self._source.file.scopes
        calls: dict[Scope, list[Call]] = {}
        for call in self._source.file.calls:
            if call.arguments and call.kind == "calls":
                calls.setdefault(scopes[scopes[call.scope].host], []).append(call)
        return calls

    def requests(self, host: Scope) -> list[_Request]:
        if host not in self._requests:
            self._requests[host] = []  # For a helper that calls itself.
            calls = self.calls_by_host.get(host, ())
            self._requests[host] = [each for call in calls for each in self._sent_by(call)]
        return self._requests[host]

    def _sent_by(self, call: Call) -> list[_Request]:
        name = x.last_name(call.callee)
        through_helpers = [
            request
            for callee in self._source.evaluator.calls.callees(self._source.file, call)
            if (helper := v.function_in(callee)) and helper.file.path and _is_test_code(helper)
            for request in self._through(helper, call)
        ]
        if through_helpers or not self._may_send(call, name):
            return through_helpers
        return [
            _Request(method, url, call.line)
            for node in self._nodes(call)
            for url in self._values.of(_url_argument(name, arguments_of(node)))
            if _URL.match(url)
            for method in self._methods(name, node)
        ]

    def _may_send(self, call: Call, name: str) -> bool:
        """What the facts can tell, so that most files need not be parsed again."""
        if name not in _FIXED and name not in _GENERAL:
            return False
        owner = receiver(call)
        if name == "open" and owner is None:
            return False
        while type(owner) is int:  # The start of a chain, as in `nock(url).get(path)`.
            callee = self._source.file.calls[owner].callee
            owner = callee[1] if x.code_of(callee) == x.ATTRIBUTE else callee
        if _NOT_A_CLIENT.fullmatch(x.last_name(owner).lstrip("$")):
            return False
        if name in _GENERAL:
            return True
        url, scope = argument(call, 0, *_URL_KEYWORDS), self._source.file.scopes[call.scope]
        if x.code_of(url) == x.TEXT and url[1] and not (_URL.match(url[1]) or "$" in url[1]):
            return False
        # A function after the URL is a handler, and a class in its place is a database's model.
        values = self._source.evaluator.evaluate
        has_handler = self._source.file.dialect.facts != "ruby" and any(
            x.code_of(each) != x.KEYWORD and any(map(v.function_in, values(each, scope)))
            for each in call.arguments[1:]
        )
        is_model = any(isinstance(each, Scope) and each.is_type for each in values(url, scope))
        return not (has_handler or is_model)

    def _methods(self, name: str, call: "Node") -> list[str]:
        if name in _FIXED:
            return [_FIXED[name]]
        if name == "uri":  # A builder, which is told the method before or after.
            while call.parent and re.search("call|field|invocation|navigation", call.parent.type):
                call = call.parent
            verb = _CHAINED_VERB.search(written(call))
            if verb:
                return [verb[1] or verb[2]]
            return [ANY if ".method(" in written(call) else "GET"]
        arguments, position = arguments_of(call), _GENERAL[name][0]
        given = keyed(arguments, "method")
        if given is None and position is not None and len(arguments) > 1:
            given = positional(arguments, position)
        if given is None:
            has_options = len(arguments) > 1 and arguments[1].type == "identifier"
            return [ANY if has_options else "GET"]
        methods = self._values_or_verb(given)
        return [each for each in methods if each != UNKNOWN] or [ANY]

    def _values_or_verb(self, node: "Node") -> list[str]:
        """A constant such as `http.MethodGet` counts as its method."""
        verb = _VERB.fullmatch(written(node))
        return [verb[1]] if verb else self._values.of(node)

    def _through(self, helper: Scope, call: Call) -> Iterator[_Request]:
        """The requests of a helper that depend on its parameters, with this call's arguments."""
        if not helper.parameters:
            return
        evaluator = self._source.evaluator
        evaluator.program.enter(helper)
        other = self._others.get(helper.file.path)
        other = other or _Sender(Source(helper.file, evaluator), self._others)
        names = [name.lstrip("$") for name, _ in helper.parameters]

        def filled(template: str, arguments: list["Node"]) -> list[str]:
            parts = []
            for nth, part in enumerate(PARAMETER.split(template)):
                if nth % 2 == 0:
                    parts.append([part])
                elif part not in names:
                    parts.append([UNKNOWN])
                elif given := keyed(arguments, part) or positional(arguments, names.index(part)):
                    parts.append(self._values_or_verb(given))
                else:
                    parts.append(other._values.default(helper, part))
            return combinations(parts)

        for method, url in dict.fromkeys(each[:2] for each in other.requests(helper)):
            if PARAMETER.search(method + url):
                for arguments in map(arguments_of, self._nodes(call)):
                    for verb in filled(method, arguments):
                        yield from (_Request(verb, u, call.line) for u in filled(url, arguments))

    def _nodes(self, call: Call) -> Iterator["Node"]:
        """The calls of this name on the call's line. Facts do not keep a column."""
        source, name = self._source, x.last_name(call.callee).encode()
        start, end = self._line_starts[call.line - 1 : call.line + 1]
        for match in re.compile(re.escape(name) + rb"\b").finditer(source.content, start, end):
            node = source.root.named_descendant_for_byte_range(*match.span())
            if node is None or node.byte_range != match.span():
                continue
            for _ in range(3):
                node = node.parent
                if node is None or (arguments := arguments_of(node)):
                    if node and arguments[0].start_byte >= match.end():
                        yield node
                    break

    @cached_property
    def _line_starts(self) -> list[int]:
        content = self._source.content
        return [0, *(match.end() for match in re.finditer(b"\n", content)), len(content)]


def _url_argument(name: str, arguments: list["Node"]) -> "Node | None":
    position = _GENERAL[name][1] if name in _GENERAL and len(arguments) > 1 else 0
    given = positional(arguments, position)
    if given is None or given.type == "object":
        return keyed(arguments, *_URL_KEYWORDS)
    return given


def _is_test_code(function: Scope) -> bool:
    scope: Scope | None = function
    while scope is not None:
        if scope.traits & TEST:
            return True
        scope = scope.outer
    return bool(function.file.is_test)
