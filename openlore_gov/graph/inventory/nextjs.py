"""Detects the routes and middleware of Next.js, where a file's path is its route."""

import re
from collections.abc import Iterator

from openlore_gov.code.facts.layout import above, join
from openlore_gov.graph.inventory.source import Source, id_of
from openlore_gov.graph.inventory.steps import ANY, VERBS, Step, joined
from openlore_gov.graph.records import Entry

_PLACE = re.compile(
    r"(?:src/)?(?:app/(?P<app>(?:[^_/][^/]*/)*)route|pages/(?P<pages>api/[^.]*(?:\[\.{3}[^.]*)?)"
    r"|middleware)\.[jt]sx?"
)
_NEXT = re.compile(r'"next"\s*:')


def entries(source: Source) -> Iterator[Entry]:
    path, layout = source.path, source.layout
    if not any(word in path for word in ("/route.", "pages/api/", "middleware.")):
        return
    project = next((each for each in above(path) if layout.has(join(each, "package.json"))), "")
    place = _PLACE.fullmatch(path[len(project) :].lstrip("/"))
    if not (place and _NEXT.search(layout.text(join(project, "package.json")))):
        return
    if place["app"] is not None:
        # Groups and slots are no part of the path.
        route = joined(*(each for each in place["app"].split("/") if each[:1] not in "(@"))
        exports = {verb.upper(): verb.upper() for verb in VERBS}
    elif place["pages"]:
        route = joined(place["pages"].removesuffix("/index"))
        exports = {"default": ANY}
    else:
        route, exports = "", {"middleware": "", "default": ""}
    for name, method in exports.items():
        if name not in source.module.binds:
            continue
        values = source.module.binds[name]
        handler = source.definition(values[0], source.module) if values else None
        label, node = (handler.name, id_of(handler)) if handler and handler.id else ("", "")
        line = handler.span[0] if handler and handler.file is source.file else _line(source, name)
        if route:
            # A handler that a call makes, as in `withAuth(...)`, is part of the file's top level.
            calls = () if node and handler and handler.file is source.file else (path,)
            step = Step(
                path, "nextjs", route, method=method, name=label, handler_id=node, calls=calls
            )
            yield step.entry("route", line)
        else:
            # Middleware is on a router of its own, as its matcher may leave any route out.
            step = Step(path, "nextjs", name=label or "middleware", handler_id=node)
            yield step.entry("middleware", line)


def _line(source: Source, name: str) -> int:
    export = re.search(rf"(?m)^export\b.*\b{name}\b", source.text)
    return source.text.count("\n", 0, export.start()) + 1 if export else 1
