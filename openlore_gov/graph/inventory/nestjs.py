"""NestJS."""

from collections.abc import Iterator

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.records import Call, Scope
from openlore_gov.graph.inventory.origins import Origin
from openlore_gov.graph.inventory.routers import Router, Routers
from openlore_gov.graph.inventory.source import Source, argument, call_of, id_of, is_from, receiver
from openlore_gov.graph.inventory.steps import ANY, VERBS, Step, joined
from openlore_gov.graph.records import Entry

_METHODS = {verb.title(): verb.upper() for verb in VERBS} | {"All": ANY, "Sse": "GET"}
_WRAPPERS = ("UseGuards", "UseInterceptors", "UsePipes")  # In the order in which they run.
_GLOBAL = ("use", "useGlobalGuards", "useGlobalInterceptors", "useGlobalPipes")


def entries(source: Source) -> Iterator[Entry]:
    if not source.imports("@nestjs/"):
        return
    # Modules are wired when the program runs. By custom, an application has one `src` folder.
    routers = Routers(source)
    app = Router("nestjs " + f"/{source.path}".rpartition("/src/")[0], "nestjs")
    for at in source.calls(_METHODS):
        if call_of(at).subject and _is_nests(source, call_of(at)):
            yield from _routes(routers, app, at)
    for at in source.calls(("setGlobalPrefix", *_GLOBAL)):
        call = call_of(at)
        if not any(name.startswith("@nestjs/") for name in source.names(receiver(call), at.scope)):
            continue
        if x.last_name(call.callee) == "setGlobalPrefix":
            for path in source.paths(call, 0):
                yield routers.step("mount", app, at, path=path, how="own")
        else:
            paths = source.strings(argument(call, 0), at.scope)[:1]
            for nth, used in enumerate(call.arguments[len(paths) :]):
                yield routers.use(app, at, Origin(used, at.scope), nth, "".join(paths))
    for at in source.calls(("forRoutes",)):
        yield from _applied(routers, app, at)


def _routes(routers: Routers, app: Router, at: Origin) -> Iterator[Entry]:
    source, call = routers.source, call_of(at)
    method = source.file.scopes[call.subject]
    marks = [*source.decorators(method.outer), *source.decorators(method)]
    chain = routers.labels([
        Origin(used, at.scope)
        for name in _WRAPPERS
        for mark in marks
        if x.last_name(mark.callee) == name
        for used in mark.arguments
    ])  # fmt: skip
    for mark in marks:
        if x.last_name(mark.callee) == "Controller":
            for prefix in _paths(source, mark, at.scope):
                for path in _paths(source, call, at.scope):
                    yield Step(
                        app.key, app.framework, joined(prefix, path),
                        method=_METHODS[x.last_name(call.callee)],
                        name=method.name, handler_id=id_of(method), middleware=chain,
                    ).entry("route", call.line)  # fmt: skip


def _paths(source: Source, call: Call, scope: Scope) -> list[str]:
    given = argument(call, 0)
    if x.code_of(given) == x.DEFINITION:
        return source.strings(x.attribute(given, "path"), scope) or [""]
    return source.paths(call, 0) or [""]


def _applied(routers: Routers, app: Router, at: Origin) -> Iterator[Entry]:
    """`consumer.apply(...).forRoutes(...)` is listed, but is in no route's chain."""
    source, link = routers.source, at
    while link.call and x.last_name(link.call.callee) != "apply":
        link = Origin(receiver(link.call), at.scope)
    paths = [
        source.string(each, at.scope) or source.string(x.attribute(each, "path"), at.scope) or ""
        for each in call_of(at).arguments
    ]
    module = Router(f"{app.key} {source.path}", app.framework)
    yield routers.step("mount", app, at, child=module.key)
    for nth, used in enumerate(link.call.arguments if link.call else ()):
        for path in dict.fromkeys(paths):
            yield routers.use(module, at, Origin(used, at.scope), nth, path)


def _is_nests(source: Source, call: Call) -> bool:
    names = source.names(call.callee, source.file.scopes[call.scope])
    return is_from(names, "@nestjs", *_METHODS)
