"""Detects the routes and middleware of axum.

A layer wraps the router so far in a new one, so it does not apply to later routes.
"""

from collections.abc import Iterator

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.records import Scope
from openlore_gov.graph.inventory.origins import Origin
from openlore_gov.graph.inventory.routers import Router, Routers
from openlore_gov.graph.inventory.source import Source, argument, call_of, id_of, receiver
from openlore_gov.graph.inventory.steps import VERBS
from openlore_gov.graph.records import Entry

_LAYERS = ("layer", "route_layer")
_CHAINED = ("route", "nest", "merge", *_LAYERS, "with_state", "fallback", "nest_service")
_MAX_LINKS = 500


def entries(source: Source) -> Iterator[Entry]:
    if not source.imports("axum"):
        return
    routers, mounted = _Routers(source), set()
    last_calls: dict[str, Origin] = {}
    for site in source.calls(_CHAINED):
        call = call_of(site)
        router = routers.router(site.expr, site.scope)
        if router is None:
            continue
        name = x.last_name(call.callee)
        last_calls[router.key] = site
        below = receiver(call) if name in _LAYERS else argument(call, 1 if name == "nest" else 0)
        if name == "route":
            yield from routers.routes(router, site)
        elif name in ("nest", "merge", *_LAYERS) and (child := routers.router(below, site.scope)):
            mounted.add(child.key)
            path = source.paths(call, 0)[0] if name == "nest" else ""
            yield routers.step("mount", router, site, child=child.key, path=path)
        if name in _LAYERS:
            for nth, used in enumerate(routers.layers(site)):
                yield routers.use(router, site, used, nth)
    # A router that a function builds and does not mount is taken to be its result.
    for key, site in last_calls.items():
        if key not in mounted:
            function = Router(id_of(source.file.scopes[site.scope.host]), "axum")
            yield routers.step("mount", function, site, child=key)


class _Routers(Routers):
    def router(self, expr: Expr, scope: Scope) -> Router | None:
        key = ""
        for _ in range(_MAX_LINKS):
            origin = self.source.origin(expr, scope)
            if not (call := origin.call):
                break
            name, scope = x.last_name(call.callee), origin.scope
            if name in _CHAINED:
                if not key and name in _LAYERS:
                    key = origin.key
                expr = receiver(call)
            elif name == "new" and x.last_name(receiver(call)) == "Router":
                return Router(key or origin.key, "axum")
            else:
                factory = self.source.definition(call.callee, scope)
                if factory and "Router" in factory.signature:
                    return Router(key or id_of(factory), "axum")
                break
        return None

    def routes(self, router: Router, site: Origin) -> Iterator[Entry]:
        link = Origin(argument(call_of(site), 1), site.scope)
        layers = []
        while call := link.call:
            verb = x.last_name(call.callee)
            if verb in _LAYERS:
                layers += self.layers(link)
            elif verb in (*VERBS, "any"):
                handler = self.handler_fields(Origin(argument(call, 0), site.scope))
                yield self.step(
                    "route", router, site, method=verb.upper(),
                    path=self.source.paths(call_of(site), 0)[0],
                    middleware=self.labels(layers), **handler,
                )  # fmt: skip
            link = Origin(receiver(call), site.scope)

    def layers(self, site: Origin) -> list[Origin]:
        """The layers that a call adds, outermost first, as a `ServiceBuilder` lists them."""
        link = self.source.origin(argument(call_of(site), 0), site.scope)
        chained = []
        while call := link.call:
            if x.last_name(call.callee) == "layer":
                chained.append(self._layer(link))
            link = Origin(receiver(call), link.scope)
        is_builder = x.last_name(link.expr) == "ServiceBuilder"
        return chained[::-1] if is_builder else [self._layer(site)]

    def _layer(self, site: Origin) -> Origin:
        """`auth` in `from_fn(auth)`, and `CorsLayer` in `CorsLayer::new().allow_origin(...)`."""
        used = Origin(argument(call_of(site), 0), site.scope)
        while call := used.call:
            if x.last_name(call.callee).startswith("from_fn"):
                return Origin(argument(call, len(call.arguments) - 1), site.scope)
            if receiver(call) is None:
                break
            used = Origin(receiver(call), site.scope)
        return used
