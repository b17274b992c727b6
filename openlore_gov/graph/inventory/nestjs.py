"""Detects the routes and middleware of NestJS."""

from collections.abc import Iterator

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.records import Call, Scope
from openlore_gov.graph.inventory.origins import Origin
from openlore_gov.graph.inventory.routers import Router, Routers
from openlore_gov.graph.inventory.source import Source, argument, call_of, id_of, is_from, receiver
from openlore_gov.graph.inventory.steps import ANY, UNKNOWN, VERBS, Step, joined
from openlore_gov.graph.records import Entry

_METHODS = {verb.title(): verb.upper() for verb in VERBS} | {"All": ANY, "Sse": "GET"}
_WRAPPERS = ("UseGuards", "UseInterceptors", "UsePipes")  # In the order in which they run.
_GLOBAL = ("use", "useGlobalGuards", "useGlobalInterceptors", "useGlobalPipes")


def entries(source: Source) -> Iterator[Entry]:
    if not source.imports("@nestjs/"):
        return
    # Modules are wired when the program runs. By convention, an application has one `src` folder.
    routers = Routers(source)
    app = Router("nestjs " + f"/{source.path}".rpartition("/src/")[0], "nestjs")
    for site in source.calls(_METHODS):
        if call_of(site).subject and _is_route_decorator(source, call_of(site)):
            yield from _routes(routers, app, site)
    for site in source.calls(("setGlobalPrefix", *_GLOBAL)):
        call = call_of(site)
        if not any(
            name.startswith("@nestjs/") for name in source.names(receiver(call), site.scope)
        ):
            continue
        if x.last_name(call.callee) == "setGlobalPrefix":
            for path in source.paths(call, 0):
                yield routers.step("mount", app, site, path=path, how="own")
        else:
            paths = source.strings(argument(call, 0), site.scope)[:1]
            for nth, used in enumerate(call.arguments[len(paths) :]):
                yield routers.use(app, site, Origin(used, site.scope), nth, "".join(paths))
    for site in source.calls(("forRoutes",)):
        yield from _module_middleware(routers, app, site)


def _routes(routers: Routers, app: Router, site: Origin) -> Iterator[Entry]:
    source, call = routers.source, call_of(site)
    method = source.file.scopes[call.subject]
    decorators = [*source.decorators(method.outer), *source.decorators(method)]
    chain = routers.labels([
        Origin(used, site.scope)
        for name in _WRAPPERS
        for decorator in decorators
        if x.last_name(decorator.callee) == name
        for used in decorator.arguments
    ])  # fmt: skip
    for prefix in _prefixes(source, method.outer):
        for path in _paths(source, call, site.scope):
            yield Step(
                app.key, app.framework, joined(prefix, path),
                method=_METHODS[x.last_name(call.callee)],
                name=method.name, handler_id=id_of(method), middleware=chain,
            ).entry("route", call.line)  # fmt: skip


def _prefixes(source: Source, controller: Scope) -> list[str]:
    """Those of a class's `@Controller`, or of a decorator of the project's that applies one.

    They are unknown for a base class, and under a decorator that cannot be followed.
    """
    decorators = source.decorators(controller)
    for decorator in decorators:
        if _is_controller(source, decorator):
            return _paths(source, decorator, source.file.scopes[decorator.scope])
    for decorator in decorators:
        if wrapper := source.definition(decorator.callee, source.file.scopes[decorator.scope]):
            body = _WrapperBody(wrapper, source, decorator)
            for site in body.calls(("Controller",)):
                if body.holds(site.scope):
                    return _paths(body, call_of(site), site.scope)
    return [UNKNOWN]


def _is_controller(source: Source, decorator: Call) -> bool:
    if x.last_name(decorator.callee) == "Controller":
        return True
    names = source.names(decorator.callee, source.file.scopes[decorator.scope])
    return is_from(names, "@nestjs", "Controller")


class _WrapperBody(Source):
    """The file of a custom decorator, whose parameters have the strings of one use of it."""

    def __init__(self, wrapper: Scope, user: Source, use: Call) -> None:
        super().__init__(wrapper.file, user.evaluator)
        self._wrapper = wrapper
        self._given = {
            name: user.string(argument(use, position), user.file.scopes[use.scope])
            for position, (name, _) in enumerate(wrapper.parameters)
        }

    def holds(self, scope: Scope | None) -> bool:
        while scope is not None and scope is not self._wrapper:
            scope = scope.outer
        return scope is not None

    def string(self, expr: Expr, scope: Scope) -> str | None:
        if isinstance(expr, str) and expr in self._given and self.holds(scope):
            return self._given[expr]
        return super().string(expr, scope)


def _paths(source: Source, call: Call, scope: Scope) -> list[str]:
    given = argument(call, 0)
    if x.code_of(given) == x.DEFINITION:
        if paths := source.strings(x.attribute(given, "path"), scope):
            return paths
        written = scope.file.scopes[given[1]].binds.get("path", ())
        return [source.string(each, scope) or UNKNOWN for each in written] or [""]
    return source.paths(call, 0) or [""]


def _module_middleware(routers: Routers, app: Router, site: Origin) -> Iterator[Entry]:
    """`consumer.apply(...).forRoutes(...)` is listed, but is in no route's chain."""
    source, link = routers.source, site
    while link.call and x.last_name(link.call.callee) != "apply":
        link = Origin(receiver(link.call), site.scope)
    paths = [
        source.string(each, site.scope)
        or source.string(x.attribute(each, "path"), site.scope)
        or ""
        for each in call_of(site).arguments
    ]
    module = Router(f"{app.key} {source.path}", app.framework)
    yield routers.step("mount", app, site, child=module.key)
    if link.call is None:
        return
    for nth, used in enumerate(link.call.arguments):
        for path in dict.fromkeys(paths):
            yield routers.use(module, site, Origin(used, site.scope), nth, path)


def _is_route_decorator(source: Source, call: Call) -> bool:
    names = source.names(call.callee, source.file.scopes[call.scope])
    return is_from(names, "@nestjs", *_METHODS)
