"""axum. A layer makes a new router around the one so far, so later routes are outside it."""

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
_LINKS = ("route", "nest", "merge", *_LAYERS, "with_state", "fallback", "nest_service")
_MAX_LINKS = 500


def entries(source: Source) -> Iterator[Entry]:
    if not source.imports("axum"):
        return
    routers, inner = _Routers(source), set()
    tips: dict[str, Origin] = {}
    for at in source.calls(_LINKS):
        call, router = call_of(at), routers.router(at.expr, at.scope)
        if router is None:
            continue
        name, tips[router.key] = x.last_name(call.callee), at
        below = receiver(call) if name in _LAYERS else argument(call, int(name == "nest"))
        if name == "route":
            yield from routers.routes(router, at)
        elif name in ("nest", "merge", *_LAYERS) and (child := routers.router(below, at.scope)):
            inner.add(child.key)
            path = source.paths(call, 0)[0] if name == "nest" else ""
            yield routers.step("mount", router, at, child=child.key, path=path)
        if name in _LAYERS:
            for nth, used in enumerate(routers.layers(at)):
                yield routers.use(router, at, used, nth)
    # What a function builds and puts nowhere else is what it returns.
    for key, at in tips.items():
        if key not in inner:
            function = Router(id_of(source.file.scopes[at.scope.host]), "axum")
            yield routers.step("mount", function, at, child=key)


class _Routers(Routers):
    def router(self, expr: Expr, scope: Scope) -> Router | None:
        key = ""
        for _ in range(_MAX_LINKS):
            found = self.source.origin(expr, scope)
            if not (call := found.call):
                break
            name, scope = x.last_name(call.callee), found.scope
            if name in _LINKS:
                key, expr = key or found.key * (name in _LAYERS), receiver(call)
            elif name == "new" and x.last_name(receiver(call)) == "Router":
                return Router(key or found.key, "axum")
            elif (
                made := self.source.definition(call.callee, scope)
            ) and "Router" in made.signature:
                return Router(key or id_of(made), "axum")
            else:
                break
        return None

    def routes(self, router: Router, at: Origin) -> Iterator[Entry]:
        link, layers = Origin(argument(call_of(at), 1), at.scope), []
        while call := link.call:
            verb = x.last_name(call.callee)
            if verb in _LAYERS:
                layers += self.layers(link)
            elif verb in (*VERBS, "any"):
                name, node = self.source.label(argument(call, 0), at.scope)
                yield self.step(
                    "route", router, at, method=verb.upper(),
                    path=self.source.paths(call_of(at), 0)[0],
                    name=name, handler_id=node, middleware=self.labels(layers),
                )  # fmt: skip
            link = Origin(receiver(call), at.scope)

    def layers(self, at: Origin) -> list[Origin]:
        """Outermost first, as a `ServiceBuilder` has them."""
        link, found = self.source.origin(argument(call_of(at), 0), at.scope), []
        while call := link.call:
            found += [self._layer(link)] if x.last_name(call.callee) == "layer" else []
            link = Origin(receiver(call), link.scope)
        is_builder = x.last_name(link.expr) == "ServiceBuilder"
        return found[::-1] if is_builder else [self._layer(at)]

    def _layer(self, at: Origin) -> Origin:
        """`auth` in `from_fn(auth)`, and `CorsLayer` in `CorsLayer::new().allow_origin(...)`."""
        used = Origin(argument(call_of(at), 0), at.scope)
        while call := used.call:
            if x.last_name(call.callee).startswith("from_fn"):
                return Origin(argument(call, len(call.arguments) - 1), at.scope)
            if receiver(call) is None:
                break
            used = Origin(receiver(call), at.scope)
        return used
