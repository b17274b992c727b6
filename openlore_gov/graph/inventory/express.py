"""Detects the routes and middleware of Express."""

import re
from collections.abc import Iterator

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.records import Call
from openlore_gov.graph.inventory.origins import Origin
from openlore_gov.graph.inventory.routers import Router, Routers
from openlore_gov.graph.inventory.source import Source, call_of, receiver, written
from openlore_gov.graph.inventory.steps import ANY, VERBS
from openlore_gov.graph.records import Entry

_ROUTER = re.compile(r"express(\(\)|\.Router(\(\))?|\.(Application|Express|IRouter))")
_STRINGS = ("template_string", "binary_expression", "regex")


def entries(source: Source) -> Iterator[Entry]:
    routers = _Routers(source)
    is_used = source.imports("express")
    for site in source.calls(("route", *_Routers.FLUENT)):
        call = call_of(site)
        name, count = x.last_name(call.callee), len(call.arguments)
        # Most calls of `get` have nothing to do with routes, and this tells without resolving.
        is_likely = name in ("use", "route") or count > 1 or type(receiver(call)) is int
        if count and is_likely and (router := routers.router(receiver(call), site.scope)):
            if name == "route":
                path = source.paths(call, 0)[0]
                yield routers.step("mount", router, site, child=site.key, path=path)
            elif name == "use":
                yield from routers.uses(router, site)
            else:
                yield from routers.routes(router, site, name)
            is_used = is_used or bool(router.framework)
    if is_used:
        yield from routers.passed_routers()


class _Routers(Routers):
    FLUENT = (*VERBS, "all", "use")
    BRANCHING = ("route",)

    def framework(self, names: list[str]) -> str:
        return "express" if any(map(_ROUTER.fullmatch, names)) else ""

    def routes(self, router: Router, site: Origin, verb: str) -> Iterator[Entry]:
        is_on_route = " route#" in router.key
        handlers = self._handlers(site, 0 if is_on_route else 1)
        if not handlers:  # `app.get(name)` reads a setting.
            return
        paths = [""] if is_on_route else self.source.paths(call_of(site), 0)
        handler = self.handler_fields(self.unwrapped(handlers[-1])[1])
        for path in paths:
            if router.framework or is_on_route or path.startswith(("/", "*")):
                yield self.step(
                    "route", router, site, method=ANY if verb == "all" else verb.upper(), path=path,
                    middleware=self.labels(handlers[:-1]), **handler,
                )  # fmt: skip

    def uses(self, router: Router, site: Origin) -> Iterator[Entry]:
        has_path = self._starts_with_path(site)
        paths = self.source.paths(call_of(site), 0) if has_path else [""]
        for path in paths:
            for nth, used in enumerate(self._handlers(site, 1 if has_path else 0)):
                child = self.router(used.expr, used.scope)
                if child and child.framework:
                    yield self.step("mount", router, site, nth, child=child.key, path=path)
                else:
                    yield self.use(router, site, used, nth, path)

    def _starts_with_path(self, site: Origin) -> bool:
        call = call_of(site)
        if len(call.arguments) < 2:
            return False
        if call.arguments[0] is None:
            node = self.source.argument_node(call, 0)
            return bool(node and node.type in _STRINGS)
        if self.source.strings(call.arguments[0], site.scope):
            return True
        # Middleware is a function or a call's result. Anything else before a router is a path.
        origin = self.source.origin(call.arguments[0], site.scope)
        is_mount = self.router(call.arguments[-1], site.scope) and len(call.arguments) == 2
        return bool(
            is_mount and not origin.call and not self.source.definition(origin.expr, origin.scope)
        )

    def _handlers(self, site: Origin, start: int) -> list[Origin]:
        count = len(call_of(site).arguments)
        arguments = [self._uncast(call_of(site), position) for position in range(start, count)]
        return [each for expr in arguments for each in self.source.items(expr, site.scope)]

    def _uncast(self, call: Call, position: int) -> Expr:
        """`auth` in `auth as Handler`, of which facts keep only the type."""
        given = call.arguments[position]
        if given is None or x.code_of(given) in (x.INSTANCE, x.FIRST):
            node = self.source.argument_node(call, position)
            is_cast = node and node.type in ("as_expression", "satisfies_expression")
            if is_cast and (name := re.match(r"(?!async\b|function\b)[\w$.]+", written(node))):
                return x.attribute(*name[0].split("."))
        return given
