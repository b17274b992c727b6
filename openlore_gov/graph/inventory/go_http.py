"""Detects the routes and middleware of Go's `net/http` and of gin."""

import re
from collections.abc import Iterator

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.graph.inventory.origins import Origin
from openlore_gov.graph.inventory.routers import Router, Routers
from openlore_gov.graph.inventory.source import Source, argument, call_of, receiver
from openlore_gov.graph.inventory.steps import ANY, VERBS
from openlore_gov.graph.records import Entry

_ROUTERS = {
    "gin": r"github\.com/gin-gonic/gin\.((New|Default)\(\)|Engine|RouterGroup|IRouter|IRoutes)",
    "net/http": r"net/http\.(NewServeMux\(\)|ServeMux)",
}
_VERBS = (*map(str.upper, VERBS), "Any")
_DEFAULT = Router("net/http", "net/http")


def entries(source: Source) -> Iterator[Entry]:
    routers = _Routers(source)
    is_used = source.imports("github.com/gin-gonic/gin")
    for site in source.calls((*_VERBS, "Handle", "HandleFunc", "Group", "Use", "NewServeMux")):
        call = call_of(site)
        name, target = x.last_name(call.callee), receiver(call)
        is_default = {"net/http", "net/http.DefaultServeMux"} & set(
            source.names(target, site.scope)
        )
        router = _DEFAULT if is_default else routers.router(target, site.scope)
        is_used = is_used or bool(router)
        if router and router.framework == "gin":
            yield from routers.gin(router, site, name)
        elif router and router.framework and name.startswith("Handle") and len(call.arguments) == 2:
            yield from routers.handle(router, site)
    if is_used:
        yield from routers.passed_routers()


class _Routers(Routers):
    FLUENT = (*_VERBS, "Use")
    BRANCHING = ("Group",)

    def framework(self, names: list[str]) -> str:
        for framework, pattern in _ROUTERS.items():
            if any(re.fullmatch(pattern, name) for name in names):
                return framework
        return ""

    def gin(self, router: Router, site: Origin, name: str) -> Iterator[Entry]:
        call = call_of(site)
        start = {"Use": 0, "Handle": 2}.get(name, 1)
        handlers = [Origin(each, site.scope) for each in call.arguments[start:]]
        path = "".join(self.source.paths(call, start - 1)[:1])
        if name == "Group":
            yield self.step("mount", router, site, child=site.key, path=path)
            router = Router(site.key, router.framework)
        if name in ("Group", "Use"):
            yield from (self.use(router, site, used, nth) for nth, used in enumerate(handlers))
        elif handlers:
            method = self._method(call.arguments[0], site) if name == "Handle" else name.upper()
            yield self._route(router, site, method, path, handlers)

    def handle(self, router: Router, site: Origin) -> Iterator[Entry]:
        call = call_of(site)
        *method, path = self.source.paths(call, 0)[0].split(None, 1) or [""]
        inner = Origin(call.arguments[1], site.scope)
        prefix = ""
        wrappers = []
        while not (child := self.router(inner.expr, site.scope)) and inner.call:
            if x.last_name(inner.call.callee) == "StripPrefix":
                prefix += "".join(self.source.paths(inner.call, 0))
            else:
                wrappers.append(inner)
            inner = Origin(argument(inner.call, len(inner.call.arguments) - 1), site.scope)
        if child:
            chain = self.wrapper_labels(wrappers)
            yield self.step("mount", router, site, child=child.key, path=prefix, middleware=chain)
        else:
            handlers = [Origin(call.arguments[1], site.scope)]
            yield self._route(router, site, "".join(method) or ANY, path, handlers)

    def _route(
        self, router: Router, site: Origin, method: str, path: str, handlers: list[Origin]
    ) -> Entry:
        wrappers, handler = self.unwrapped(handlers[-1])
        names = (*self.labels(handlers[:-1]), *self.wrapper_labels(wrappers))
        chain = [name for name in names if name not in ("HandlerFunc", "WrapF", "WrapH")]
        return self.step(
            "route", router, site, method=method, path=path,
            middleware=tuple(chain), **self.handler_fields(handler),
        )  # fmt: skip

    def _method(self, expr: Expr, site: Origin) -> str:
        named = x.last_name(expr).removeprefix("Method").upper()  # As in `http.MethodGet`.
        return self.source.string(expr, site.scope) or (named if named in _VERBS else ANY)
