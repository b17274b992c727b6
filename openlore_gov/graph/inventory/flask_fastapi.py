"""Flask's blueprints and FastAPI's routers."""

from collections.abc import Iterator

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.records import Scope
from openlore_gov.graph.inventory.origins import Origin
from openlore_gov.graph.inventory.routers import Router, Routers
from openlore_gov.graph.inventory.source import Source, argument, call_of, id_of, is_from, receiver
from openlore_gov.graph.inventory.steps import ANY, VERBS
from openlore_gov.graph.inventory.views import methods_of
from openlore_gov.graph.records import Entry

_MAKERS = {"flask": ("Flask", "Blueprint"), "fastapi": ("FastAPI", "APIRouter")}
_DECORATORS = (*VERBS, "route", "api_route", "websocket")
_ADDERS = ("add_url_rule", "add_api_route")
_MOUNTS = ("register_blueprint", "include_router", "mount")
_HOOKS = ("before_request", "after_request", "middleware", "add_middleware")
_APP_HOOKS = ("before_app_request", "after_app_request")
_METHODS = frozenset((*_DECORATORS, *_ADDERS, *_MOUNTS, *_HOOKS, *_APP_HOOKS))


def entries(source: Source) -> Iterator[Entry]:
    routers, is_used = _Routers(source), source.imports("flask", "fastapi")
    for at in source.calls(_METHODS):
        call = call_of(at)
        name = x.last_name(call.callee)
        is_route = name in _DECORATORS
        if (call.subject or not is_route) and (router := routers.router(receiver(call), at.scope)):
            if is_route or name in _ADDERS:
                yield from routers.routes(router, at, name)
            elif name in _MOUNTS:
                yield from routers.mounts(router, at, name)
            else:
                yield routers.hook(router, at, name)
    if is_used:
        yield from routers.made()
        yield from routers.handed_over()


class _Routers(Routers):
    def framework(self, names: list[str]) -> str:
        plain = [name.removesuffix("()") for name in names]
        return next((key for key, made in _MAKERS.items() if is_from(plain, key, *made)), "")

    def made(self) -> Iterator[Entry]:
        for number, call in enumerate(self.source.file.calls):
            if call.arguments and x.code_of(call.arguments[-1]) == x.KEYWORD:
                at = Origin(number, self.source.file.scopes[call.scope])
                if framework := self.framework(self.source.names(number, at.scope)):
                    router = Router(at.key, framework)
                    for path in self.source.paths(call, None, "url_prefix", "prefix"):
                        yield self.step("mount", router, at, path=path, how="own")
                    for nth, used in enumerate(self._dependencies(at)):
                        yield self.use(router, at, used, nth)

    def routes(self, router: Router, at: Origin, name: str) -> Iterator[Entry]:
        source, call = self.source, call_of(at)
        listed = argument(call, None, "methods")
        methods = [name] if name in (*VERBS, "websocket") else source.strings(listed, at.scope)
        chain, view = self.labels(self._dependencies(at)), None
        if call.subject:
            function = source.file.scopes[call.subject]
            handler = function.name, id_of(function)
            chain += self._wrappers(function, at)
        else:
            given = argument(call, 2, "view_func") if name == "add_url_rule" else None
            given = argument(call, 1, "endpoint") if name == "add_api_route" else given
            made = source.origin(given, at.scope)
            if made.call and x.last_name(made.call.callee) == "as_view":
                view = source.definition(receiver(made.call), made.scope)
            handler = (view.name, id_of(view)) if view else source.label(given, at.scope)
        handlers = methods_of(view, source) if view else {}
        methods = methods or list(handlers) or ["get" if listed is None else ANY]
        for path in source.paths(call, 0, "rule", "path"):
            for method in methods:
                label, node = handlers.get(method.lower(), handler)
                yield self.step(
                    "route", router, at, method=method.upper(), path=path,
                    name=label, handler_id=node, middleware=chain,
                )  # fmt: skip

    def mounts(self, router: Router, at: Origin, name: str) -> Iterator[Entry]:
        call, is_app = call_of(at), name == "mount"
        child = self.router(argument(call, int(is_app), "blueprint", "router", "app"), at.scope)
        if child and child.framework:
            paths = self.source.paths(call, 0 if is_app else None, "url_prefix", "prefix", "path")
            yield self.step(
                "mount", router, at, child=child.key, path="".join(paths[:1]),
                how="instead" if paths and name == "register_blueprint" else "under",
                middleware=self.labels(self._dependencies(at)),
            )  # fmt: skip

    def hook(self, router: Router, at: Origin, name: str) -> Entry:
        call = call_of(at)
        used = (x.DEFINITION, call.subject) if call.subject else argument(call, 0)
        if name in _APP_HOOKS:  # They are not the blueprint's alone.
            router = Router(f"{router.key} app", router.framework)
        # Starlette puts each around those that were added before it.
        back = -2 * self.source.position(at.expr) if name.endswith("middleware") else 0
        return self.use(router, at, Origin(used, at.scope), back)

    def _dependencies(self, at: Origin) -> list[Origin]:
        listed = self.source.items(argument(call_of(at), None, "dependencies"), at.scope)
        made = [self.source.origin(each.expr, each.scope) for each in listed]
        return [Origin(argument(one.call, 0, "dependency"), one.scope) for one in made if one.call]

    def _wrappers(self, function: Scope, at: Origin) -> tuple[str, ...]:
        """Only the decorators below a route are around the function that it is given."""
        below = [each for each in self.source.decorators(function) if each.line > call_of(at).line]
        names = (x.last_name(each.callee) for each in below)
        return tuple(name for name in names if name and name not in _DECORATORS)
