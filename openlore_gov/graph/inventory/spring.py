"""Detects Spring's controllers, interceptors and filters."""

from collections.abc import Iterator

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.records import Call
from openlore_gov.graph.inventory.origins import Origin
from openlore_gov.graph.inventory.routers import Router, Routers
from openlore_gov.graph.inventory.source import Source, argument, call_of, id_of
from openlore_gov.graph.inventory.steps import ANY, VERBS, Step, joined
from openlore_gov.graph.records import Entry

_MAPPINGS = {f"{verb.title()}Mapping": verb.upper() for verb in VERBS} | {"RequestMapping": ""}
_ADDERS = ("addInterceptor", "addFilter", "addFilterBefore", "addFilterAfter", "addFilterAt")


def entries(source: Source) -> Iterator[Entry]:
    if source.imports("org.springframework.web.bind.annotation"):
        for site in source.calls(_MAPPINGS):
            yield from _routes(source, call_of(site))
    if source.imports("org.springframework.web.servlet.config", "org.springframework.security"):
        # Which requests these see is decided by matchers, so they are in no route's chain.
        router = Router(source.path, "spring")
        for site in source.calls(_ADDERS):
            if arguments := call_of(site).arguments:
                yield Routers(source).use(router, site, Origin(arguments[0], site.scope), 0)


def _routes(source: Source, call: Call) -> Iterator[Entry]:
    method = source.file.scopes[call.subject]
    if method.kind != "function":
        return
    cls = method.outer.outer if method.outer.kind == "block" else method.outer
    annotations = {x.last_name(each.callee): each for each in source.decorators(cls)}
    if "FeignClient" in annotations:  # It sends these requests, and does not serve them.
        return
    outer = annotations.get("RequestMapping", Call())
    for verb in _methods(source, call) or _methods(source, outer) or [ANY]:
        for prefix in source.paths(outer, 0, "value", "path") or [""]:
            for path in source.paths(call, 0, "value", "path") or [""]:
                yield Step(
                    "spring", "spring", joined(prefix, path),
                    method=verb, name=method.name, handler_id=id_of(method),
                ).entry("route", call.line)  # fmt: skip


def _methods(source: Source, call: Call) -> list[str]:
    if verb := _MAPPINGS.get(x.last_name(call.callee)):
        return [verb]
    listed = source.items(argument(call, None, "method"), source.file.scopes[call.scope])
    return [name for each in listed if (name := x.last_name(each.expr))]
