"""Go's own HTTP package, and gin."""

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
    routers, is_used = _Routers(source), source.imports("github.com/gin-gonic/gin")
    for at in source.calls((*_VERBS, "Handle", "HandleFunc", "Group", "Use", "NewServeMux")):
        call = call_of(at)
        name, on = x.last_name(call.callee), receiver(call)
        is_default = {"net/http", "net/http.DefaultServeMux"} & set(source.names(on, at.scope))
        router = _DEFAULT if is_default else routers.router(on, at.scope)
        is_used = is_used or bool(router)
        if router and router.framework == "gin":
            yield from routers.gin(router, at, name)
        elif router and router.framework and name.startswith("Handle") and len(call.arguments) == 2:
            yield from routers.handle(router, at)
    if is_used:
        yield from routers.handed_over()


class _Routers(Routers):
    FLUENT = (*_VERBS, "Use")
    BRANCHING = ("Group",)

    def framework(self, names: list[str]) -> str:
        fits = (key for key, form in _ROUTERS.items() for x in names if re.fullmatch(form, x))
        return next(fits, "")

    def gin(self, router: Router, at: Origin, name: str) -> Iterator[Entry]:
        call = call_of(at)
        start = {"Use": 0, "Handle": 2}.get(name, 1)
        given = [Origin(each, at.scope) for each in call.arguments[start:]]
        path = "".join(self.source.paths(call, start - 1)[:1])
        if name == "Group":
            yield self.step("mount", router, at, child=at.key, path=path)
            router = Router(at.key, router.framework)
        if name in ("Group", "Use"):
            yield from (self.use(router, at, used, nth) for nth, used in enumerate(given))
        elif given:
            method = self._method(call.arguments[0], at) if name == "Handle" else name.upper()
            yield self._route(router, at, method, path, given)

    def handle(self, router: Router, at: Origin) -> Iterator[Entry]:
        call = call_of(at)
        *method, path = self.source.paths(call, 0)[0].split(None, 1) or [""]
        inner, prefix, wrappers = Origin(call.arguments[1], at.scope), "", []
        while not (child := self.router(inner.expr, at.scope)) and inner.call:
            if x.last_name(inner.call.callee) == "StripPrefix":
                prefix += "".join(self.source.paths(inner.call, 0))
            else:
                wrappers.append(inner)
            inner = Origin(argument(inner.call, len(inner.call.arguments) - 1), at.scope)
        if child:
            chain = self.labels(wrappers)
            yield self.step("mount", router, at, child=child.key, path=prefix, middleware=chain)
        else:
            given = [Origin(call.arguments[1], at.scope)]
            yield self._route(router, at, "".join(method) or ANY, path, given)

    def _route(
        self, router: Router, at: Origin, method: str, path: str, given: list[Origin]
    ) -> Entry:
        wrappers, handler = self.unwrapped(given[-1])
        chain = [each for each in self.labels(given[:-1] + wrappers) if each != "HandlerFunc"]
        name, node = self.source.label(handler.expr, handler.scope)
        return self.step(
            "route", router, at, method=method, path=path,
            name=name, handler_id=node, middleware=tuple(chain),
        )  # fmt: skip

    def _method(self, expr: Expr, at: Origin) -> str:
        named = x.last_name(expr).removeprefix("Method").upper()  # As in `http.MethodGet`.
        return self.source.string(expr, at.scope) or (named if named in _VERBS else ANY)
