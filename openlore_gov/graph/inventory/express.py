"""Express."""

import re
from collections.abc import Iterator

from openlore_gov.code.facts import expressions as x
from openlore_gov.graph.inventory.origins import Origin
from openlore_gov.graph.inventory.routers import Router, Routers
from openlore_gov.graph.inventory.source import Source, call_of, receiver
from openlore_gov.graph.inventory.steps import ANY, VERBS
from openlore_gov.graph.records import Entry

_ROUTER = re.compile(r"express(\(\)|\.Router(\(\))?|\.(Application|Express|IRouter))")
_STRINGS = ("template_string", "binary_expression", "regex")


def entries(source: Source) -> Iterator[Entry]:
    routers, is_used = _Routers(source), source.imports("express")
    for at in source.calls(("route", *_Routers.FLUENT)):
        call = call_of(at)
        name, count = x.last_name(call.callee), len(call.arguments)
        # Most calls of `get` have nothing to do with routes, and this tells without resolving.
        is_likely = name in ("use", "route") or count > 1 or type(receiver(call)) is int
        if count and is_likely and (router := routers.router(receiver(call), at.scope)):
            if name == "route":
                path = source.paths(call, 0)[0]
                yield routers.step("mount", router, at, child=at.key, path=path)
            elif name == "use":
                yield from routers.uses(router, at)
            else:
                yield from routers.routes(router, at, name)
            is_used = is_used or bool(router.framework)
    if is_used:
        yield from routers.handed_over()


class _Routers(Routers):
    FLUENT = (*VERBS, "all", "use")
    BRANCHING = ("route",)

    def framework(self, names: list[str]) -> str:
        return "express" * any(map(_ROUTER.fullmatch, names))

    def routes(self, router: Router, at: Origin, verb: str) -> Iterator[Entry]:
        is_on_route = " route#" in router.key
        given = self._given(at, int(not is_on_route))
        if not given:  # `app.get(name)` reads a setting.
            return
        paths = [""] if is_on_route else self.source.paths(call_of(at), 0)
        handler = self.unwrapped(given[-1])[1]
        name, node = self.source.label(handler.expr, handler.scope)
        for path in paths:
            if router.framework or is_on_route or path.startswith(("/", "*")):
                yield self.step(
                    "route", router, at, method=ANY if verb == "all" else verb.upper(), path=path,
                    name=name, handler_id=node, middleware=self.labels(given[:-1]),
                )  # fmt: skip

    def uses(self, router: Router, at: Origin) -> Iterator[Entry]:
        has_path = self._starts_with_path(at)
        for path in self.source.paths(call_of(at), 0) if has_path else [""]:
            for nth, used in enumerate(self._given(at, int(has_path))):
                child = self.router(used.expr, used.scope)
                if child and child.framework:
                    yield self.step("mount", router, at, nth, child=child.key, path=path)
                else:
                    yield self.use(router, at, used, nth, path)

    def _starts_with_path(self, at: Origin) -> bool:
        call = call_of(at)
        if len(call.arguments) < 2:
            return False
        if call.arguments[0] is None:
            node = self.source.argument_node(call, 0)
            return bool(node and node.type in _STRINGS)
        if self.source.strings(call.arguments[0], at.scope):
            return True
        # A setting, where middleware would be a function or the result of a call.
        found = self.source.origin(call.arguments[0], at.scope)
        is_mount = self.router(call.arguments[-1], at.scope) and len(call.arguments) == 2
        return bool(
            is_mount and not found.call and not self.source.definition(found.expr, found.scope)
        )

    def _given(self, at: Origin, start: int) -> list[Origin]:
        given = call_of(at).arguments[start:]
        return [each for expr in given for each in self.source.items(expr, at.scope)]
