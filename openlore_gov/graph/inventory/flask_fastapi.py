"""Detects the routes and middleware of Flask and FastAPI."""

import re
from collections.abc import Iterator

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.records import Scope
from openlore_gov.graph.inventory.origins import Origin
from openlore_gov.graph.inventory.routers import Router, Routers
from openlore_gov.graph.inventory.source import (
    Source,
    argument,
    call_of,
    id_of,
    is_from,
    receiver,
    written,
)
from openlore_gov.graph.inventory.steps import ANY, VERBS
from openlore_gov.graph.inventory.views import methods_of
from openlore_gov.graph.records import Entry

_ROUTER_CLASSES = {"flask": ("Flask", "Blueprint"), "fastapi": ("FastAPI", "APIRouter")}
_DECORATORS = (*VERBS, "route", "api_route", "websocket")
_ADDERS = ("add_url_rule", "add_api_route")
_MOUNTS = ("register_blueprint", "include_router", "mount")
_HOOKS = ("before_request", "after_request", "middleware", "add_middleware")
_APP_HOOKS = ("before_app_request", "after_app_request")
_METHODS = frozenset((*_DECORATORS, *_ADDERS, *_MOUNTS, *_HOOKS, *_APP_HOOKS))


def entries(source: Source) -> Iterator[Entry]:
    routers = _Routers(source)
    is_used = source.imports("flask", "fastapi")
    for site in source.calls(_METHODS):
        call = call_of(site)
        name = x.last_name(call.callee)
        is_route = name in _DECORATORS
        if (call.subject or not is_route) and (
            router := routers.router(receiver(call), site.scope)
        ):
            if is_route or name in _ADDERS:
                yield from routers.routes(router, site, name)
            elif name in _MOUNTS:
                yield from routers.mounts(router, site, name)
            else:
                yield routers.hook(router, site, name)
    if is_used:
        yield from routers.constructor_options()
        yield from routers.passed_routers()


class _Routers(Routers):
    def framework(self, names: list[str]) -> str:
        plain = [name.removesuffix("()") for name in names]
        return next(
            (key for key, classes in _ROUTER_CLASSES.items() if is_from(plain, key, *classes)), ""
        )

    def constructor_options(self) -> Iterator[Entry]:
        """The prefix and the dependencies that each router is constructed with."""
        for number, call in enumerate(self.source.file.calls):
            if call.arguments and x.code_of(call.arguments[-1]) == x.KEYWORD:
                site = Origin(number, self.source.file.scopes[call.scope])
                if framework := self.framework(self.source.names(number, site.scope)):
                    router = Router(site.key, framework)
                    for path in self.source.paths(call, None, "url_prefix", "prefix"):
                        yield self.step("mount", router, site, path=path, how="own")
                    listed = argument(call, None, "middleware")
                    stack = self.source.items(listed, site.scope) if listed is not None else []
                    for nth, used in enumerate([*stack, *self._dependencies(site)]):
                        yield self.use(router, site, used, nth)

    def routes(self, router: Router, site: Origin, name: str) -> Iterator[Entry]:
        source, call = self.source, call_of(site)
        methods_argument = argument(call, None, "methods")
        methods = (
            [name]
            if name in (*VERBS, "websocket")
            else source.strings(methods_argument, site.scope)
        )
        chain, view = self.labels(self._dependencies(site)), None
        if call.subject:
            function = source.file.scopes[call.subject]
            handler = function.name, id_of(function)
            chain += self._wrappers(function, site)
        else:
            view_argument = None
            if name == "add_url_rule":
                view_argument = argument(call, 2, "view_func")
            elif name == "add_api_route":
                view_argument = argument(call, 1, "endpoint")
            origin = source.origin(view_argument, site.scope)
            if origin.call and x.last_name(origin.call.callee) == "as_view":
                view = source.definition(receiver(origin.call), origin.scope)
            handler = (view.name, id_of(view)) if view else source.label(view_argument, site.scope)
        handlers = methods_of(view, source) if view else {}
        methods = methods or list(handlers) or ["get" if methods_argument is None else ANY]
        alias = source.string(argument(call, None, "name", "endpoint"), site.scope) or ""
        for path in source.paths(call, 0, "rule", "path"):
            for method in methods:
                label, node = handlers.get(method.lower(), handler)
                yield self.step(
                    "route", router, site, method=method.upper(), path=path,
                    name=label, handler_id=node, middleware=chain, alias=alias,
                )  # fmt: skip

    def mounts(self, router: Router, site: Origin, name: str) -> Iterator[Entry]:
        call, is_app = call_of(site), name == "mount"
        child = self.router(
            argument(call, 1 if is_app else 0, "blueprint", "router", "app"), site.scope
        )
        if child and child.framework:
            paths = self.source.paths(call, 0 if is_app else None, "url_prefix", "prefix", "path")
            yield self.step(
                "mount", router, site, child=child.key, path=paths[0] if paths else "",
                how="instead" if paths and name == "register_blueprint" else "under",
                middleware=self.labels(self._dependencies(site)),
            )  # fmt: skip

    def hook(self, router: Router, site: Origin, name: str) -> Entry:
        call = call_of(site)
        used = (x.DEFINITION, call.subject) if call.subject else self._registered(site, name)
        if name in _APP_HOOKS:  # They apply to the whole application, not to the blueprint.
            router = Router(f"{router.key} app", router.framework)
        # Starlette runs the last middleware first, so this offset negates the step's order.
        offset = -2 * self.source.position(site.expr) if name.endswith("middleware") else 0
        return self.use(router, site, Origin(used, site.scope), offset)

    def _registered(self, site: Origin, name: str) -> Expr:
        """The middleware that is registered by a call, and not by a decorator."""
        source, call = self.source, call_of(site)
        if name == "middleware":  # `app.middleware("http")(function)`
            outer = (c for c in source.file.calls if type(c.callee) is int)
            return next((argument(c, 0) for c in outer if c.callee == site.expr), None)
        used = argument(call, 0, "middleware_class")
        if source.calls(("cast",)):
            # Facts keep only the type of a cast, if they know it.
            text = written(source.argument_node(call, 0)) if call.arguments else ""
            if cast := re.fullmatch(r"(?s)(?:\w+\.)?cast\(.*,\s*([\w.]+),?\s*\)", text):
                used = x.attribute(*cast[1].split("."))
        dispatch = argument(call, None, "dispatch")
        is_adapter = x.last_name(used) == "BaseHTTPMiddleware" and dispatch is not None
        return dispatch if is_adapter else used

    def _dependencies(self, site: Origin) -> list[Origin]:
        items = self.source.items(argument(call_of(site), None, "dependencies"), site.scope)
        origins = [self.source.origin(each.expr, each.scope) for each in items]
        return [
            Origin(argument(origin.call, 0, "dependency"), origin.scope)
            for origin in origins
            if origin.call
        ]

    def _wrappers(self, function: Scope, site: Origin) -> tuple[str, ...]:
        """The decorators that wrap the handler, which are those below the route's decorator."""
        below = [
            each for each in self.source.decorators(function) if each.line > call_of(site).line
        ]
        names = (x.last_name(each.callee) for each in below)
        return tuple(name for name in names if name and name not in _DECORATORS)
