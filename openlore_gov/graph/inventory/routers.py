"""The base for frameworks in which routes are added by calling a router's methods."""

import re
from collections.abc import Iterator
from typing import Any, ClassVar

from msgspec import Struct

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.records import Scope
from openlore_gov.code.resolve import values as v
from openlore_gov.graph.inventory.origins import Origin
from openlore_gov.graph.inventory.source import Source, argument, call_of, id_of, receiver
from openlore_gov.graph.inventory.steps import Step
from openlore_gov.graph.records import Entry, EntryKind

_MAX_LINKS = 500
# Calls that only adapt the middleware that they are given first.
_ADAPTER = re.compile(
    r"partial|Middleware|(?i:(express)?async(Handler|Middleware|Wrap\w*)|catch(Async|Errors?))"
    r"|wrap(Async|Middleware)?|Wrap[FH]|HandlerFunc|MiddlewareFunc"
)


class Router(Struct, frozen=True):
    key: str
    framework: str  # Empty for a parameter without a type.


class Routers:
    FLUENT: ClassVar[tuple[str, ...]] = ()  # Methods that return their router.
    BRANCHING: ClassVar[tuple[str, ...]] = ()  # Methods that make a router below theirs.

    def __init__(self, source: Source) -> None:
        self.source = source

    def framework(self, names: list[str]) -> str:
        """The framework whose router has one of these library names. Empty if there is none."""
        raise NotImplementedError

    def router(self, expr: Expr, scope: Scope) -> Router | None:
        """The router that an expression stands for, through variables, chains and factories."""
        key = ""
        for _ in range(_MAX_LINKS):
            origin = self.source.origin(expr, scope)
            call, scope = origin.call, origin.scope
            name = x.last_name(call.callee) if call and receiver(call) is not None else ""
            if call and name in (*self.FLUENT, *self.BRANCHING):
                if not key and name in self.BRANCHING:
                    key = origin.key
                expr = receiver(call)
            elif call and (returned := self._returned(call.callee, scope)):
                expr, scope = returned.expr, returned.scope
            elif framework := self.framework(self.source.names(origin.expr, scope)):
                return Router(key or origin.key, framework)
            elif x.code_of(origin.expr) == x.PARAMETER and _is_untyped(scope, origin.expr[1]):
                return Router(key or origin.key, "")
            else:
                break
        return None

    def step(
        self, kind: EntryKind, router: Router, site: Origin, nth: int = 0, **fields: Any
    ) -> Entry:
        order = self.source.position(site.expr) + nth
        step = Step(router.key, router.framework, order=order, **fields)
        return step.entry(kind, call_of(site).line)

    def use(self, router: Router, site: Origin, used: Origin, nth: int, path: str = "") -> Entry:
        used = self._adapted(used)
        name, node = self.source.label(used.expr, used.scope)
        name = name or "(anonymous)"
        return self.step("middleware", router, site, nth, path=path, name=name, handler_id=node)

    def labels(self, used: list[Origin]) -> tuple[str, ...]:
        return self.wrapper_labels([self._adapted(each) for each in used])

    def wrapper_labels(self, used: list[Origin]) -> tuple[str, ...]:
        return tuple(self.source.label(each.expr, each.scope)[0] or "(anonymous)" for each in used)

    def _adapted(self, used: Origin) -> Origin:
        """The middleware itself: `Auth` in `cast(Any, Auth)`, `partial(Auth)` or `Auth.bind(a)`."""
        for _ in range(_MAX_LINKS):
            origin = self.source.origin(used.expr, used.scope)
            if not (call := origin.call):
                break
            name = x.last_name(call.callee)
            if name == "cast":
                inner = argument(call, 1, "val")
            elif name == "bind":
                inner = receiver(call)
            else:
                inner = argument(call, 0) if _ADAPTER.fullmatch(name) else None
            is_options = (
                x.code_of(inner) == x.DEFINITION and origin.scope.file.scopes[inner[1]].is_type
            )
            if inner is None or is_options or x.code_of(inner) == x.TEXT:
                break
            used = Origin(inner, origin.scope)
        return used

    def handler_fields(self, handler: Origin) -> dict[str, Any]:
        """The fields of a `Step` that say what a route runs."""
        source, file = self.source, self.source.file
        name, node = source.label(handler.expr, handler.scope)
        inner = handler
        while (call := inner.call) and call.arguments:
            inner = Origin(call.arguments[-1], inner.scope)
        function = source.definition(inner.expr, inner.scope)
        if function is None or function.id or function.file is not file:
            return {"name": name, "handler_id": node}
        start, end = function.span[2:]
        called = {
            id_of(target)
            for call in file.calls
            if _is_within(file.scopes[call.scope], start, end)
            for callee in source.evaluator.calls.callees(file, call)
            if (target := v.function_in(callee)) and target.id and target.file.path
        }
        host = id_of(file.scopes[function.host])
        return {"name": name, "handler_id": node, "host": host, "calls": tuple(sorted(called))}

    def unwrapped(self, handler: Origin) -> tuple[list[Origin], Origin]:
        """A handler's wrappers and the handler itself, such as `show` in `logged(admin(show))`."""
        wrappers, inner = [], handler
        while (call := inner.call) and call.arguments:
            wrappers.append(inner)
            inner = Origin(call.arguments[-1], inner.scope)
            values = self.source.evaluator.evaluate(inner.expr, inner.scope)
            if not inner.call and any(map(v.function_in, values)):
                return wrappers, inner
        return [], handler

    def passed_routers(self) -> Iterator[Entry]:
        """A mount for each router that is passed to a function of this repository."""
        file, evaluator = self.source.file, self.source.evaluator
        for number, call in enumerate(file.calls):
            if not call.arguments:
                continue
            for callee in evaluator.calls.callees(file, call):
                if function := v.function_in(callee):
                    evaluator.program.enter(function)
                    if function.file.path:
                        yield from self._passed_to(
                            function, Origin(number, file.scopes[call.scope])
                        )

    def _passed_to(self, function: Scope, site: Origin) -> Iterator[Entry]:
        arguments = call_of(site).arguments
        names = [name for name, _ in function.parameters]
        for position, given in enumerate(arguments):
            if x.code_of(given) == x.KEYWORD:
                if given[1] not in names:
                    continue
                position = names.index(given[1])
            router = self.router(given, site.scope) if position < len(names) else None
            if router and (router.framework or len(arguments) == 1):
                parameter = Origin((x.PARAMETER, position), function, names[position])
                yield self.step("mount", router, site, child=parameter.key, how="same")

    def _returned(self, callee: Expr, scope: Scope) -> Origin | None:
        """The origin of what a function of this repository returns."""
        function = self.source.definition(callee, scope)
        if function is None or function.kind != "function":
            return None
        if function.returns:
            return Origin((x.ANY, *function.returns), function)
        if not self.framework(self.source.names(function.result, function.outer)):
            return None
        # Facts keep only the type of a declared result, so look for the call that creates it.
        file = function.file
        created = []
        for number, call in enumerate(file.calls):
            inner = file.scopes[call.scope]
            is_inside = id_of(file.scopes[inner.host]) == id_of(function)
            if is_inside and self.framework(self.source.names(number, inner)):
                created.append(Origin(number, inner))
        return created[0] if len(created) == 1 else None


def _is_untyped(function: Scope, position: int) -> bool:
    declared = function.parameters[position][1]
    return declared is None or x.code_of(declared) == x.INPUT


def _is_within(scope: Scope, start: int, end: int) -> bool:
    while scope.kind == "block" and scope.outer:
        scope = scope.outer
    return start <= scope.span[2] and scope.span[3] <= end and scope.kind != "module"
