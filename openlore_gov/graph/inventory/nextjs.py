"""Next.js, where a file's path is its route."""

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
    home = next((each for each in above(path) if layout.has(join(each, "package.json"))), "")
    place = _PLACE.fullmatch(path[len(home) :].lstrip("/"))
    if not (place and _NEXT.search(layout.text(join(home, "package.json")))):
        return
    if place["app"] is not None:
        # Groups and slots are no part of the path.
        route = joined(*(each for each in place["app"].split("/") if each[:1] not in "(@"))
        exports = {verb.upper(): verb.upper() for verb in VERBS}
    elif place["pages"]:
        route, exports = joined(place["pages"].removesuffix("/index")), {"default": ANY}
    else:
        route, exports = "", {"middleware": "", "default": ""}
    for name in (name for name in exports if name in source.module.binds):
        found = (
            source.definition(source.module.binds[name][0], source.module)
            if source.module.binds[name]
            else None
        )
        label, node = (found.name, id_of(found)) if found and found.id else ("", "")
        line = found.span[0] if found and found.file is source.file else _line(source, name)
        # Middleware has a key of its own, as its matcher may leave any route out.
        step = Step(path, "nextjs", route, method=exports[name], name=label, handler_id=node)
        if route:
            yield step.entry("route", line)
        else:
            yield Step(path, "nextjs", name=label or "middleware", handler_id=node).entry(
                "middleware", line
            )


def _line(source: Source, name: str) -> int:
    found = re.search(rf"(?m)^export\b.*\b{name}\b", source.text)
    return source.text.count("\n", 0, found.start()) + 1 if found else 1
