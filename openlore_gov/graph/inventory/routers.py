"""What frameworks share in which routes are added by calling a router's methods."""

from collections.abc import Iterator
from typing import Any, ClassVar

from msgspec import Struct

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.records import Scope
from openlore_gov.code.resolve import values as v
from openlore_gov.graph.inventory.origins import Origin
from openlore_gov.graph.inventory.source import Source, call_of, id_of, receiver
from openlore_gov.graph.inventory.steps import Step
from openlore_gov.graph.records import Entry, EntryKind

_MAX_LINKS = 500


class Router(Struct, frozen=True):
    key: str
    framework: str  # Empty for a parameter without a type.


class Routers:
    FLUENT: ClassVar[tuple[str, ...]] = ()  # Methods that return their router.
    BRANCHING: ClassVar[tuple[str, ...]] = ()  # Methods that make a router below theirs.

    def __init__(self, source: Source) -> None:
        self.source = source

    def framework(self, names: list[str]) -> str:
        """That of which one of these library names is a router, if any."""
        raise NotImplementedError

    def router(self, expr: Expr, scope: Scope) -> Router | None:
        key = ""
        for _ in range(_MAX_LINKS):
            found = self.source.origin(expr, scope)
            call, scope = found.call, found.scope
            name = x.last_name(call.callee) if call and receiver(call) is not None else ""
            if call and name in (*self.FLUENT, *self.BRANCHING):
                key = key or (found.key if name in self.BRANCHING else "")
                expr = receiver(call)
            elif call and (made := self._returned(call.callee, scope)):
                expr, scope = made.expr, made.scope
            elif framework := self.framework(self.source.names(found.expr, scope)):
                return Router(key or found.key, framework)
            elif x.code_of(found.expr) == x.PARAMETER and _is_untyped(scope, found.expr[1]):
                return Router(key or found.key, "")
            else:
                break
        return None

    def step(self, kind: EntryKind, router: Router, at: Origin, nth: int = 0, **more: Any) -> Entry:
        order = self.source.position(at.expr) + nth
        step = Step(router.key, router.framework, order=order, **more)
        return step.entry(kind, call_of(at).line)

    def use(self, router: Router, at: Origin, used: Origin, nth: int, path: str = "") -> Entry:
        name, node = self.source.label(used.expr, used.scope)
        name = name or "(anonymous)"
        return self.step("middleware", router, at, nth, path=path, name=name, handler_id=node)

    def labels(self, used: list[Origin]) -> tuple[str, ...]:
        return tuple(self.source.label(each.expr, each.scope)[0] or "(anonymous)" for each in used)

    def unwrapped(self, handler: Origin) -> tuple[list[Origin], Origin]:
        """`logged(admin(show))` is `show` behind two wrappers."""
        wrappers, inner = [], handler
        while (call := inner.call) and call.arguments:
            wrappers.append(inner)
            inner = Origin(call.arguments[-1], inner.scope)
            found = self.source.evaluator.evaluate(inner.expr, inner.scope)
            if not inner.call and any(map(v.function_in, found)):
                return wrappers, inner
        return [], handler

    def handed_over(self) -> Iterator[Entry]:
        """Routers that are passed to functions of this repository."""
        file = self.source.file
        for number, call in enumerate(file.calls):
            scope = file.scopes[call.scope]
            callees = self.source.evaluator.calls.callees(file, call) if call.arguments else ()
            for function in filter(None, map(v.function_in, callees)):
                self.source.evaluator.program.enter(function)
                names = [name for name, _ in function.parameters]
                for at, given in enumerate(call.arguments if function.file.path else ()):
                    if x.code_of(given) == x.KEYWORD:
                        at = names.index(given[1]) if given[1] in names else len(names)
                    router = self.router(given, scope) if at < len(names) else None
                    if router and (router.framework or len(call.arguments) == 1):
                        child = Origin((x.PARAMETER, at), function, names[at]).key
                        made = Origin(number, scope)
                        yield self.step("mount", router, made, child=child, how="same")

    def _returned(self, callee: Expr, scope: Scope) -> Origin | None:
        function = self.source.definition(callee, scope)
        if function is None or function.kind != "function":
            return None
        if function.returns:
            return Origin((x.ANY, *function.returns), function)
        if not self.framework(self.source.names(function.result, function.outer)):
            return None
        # Facts keep no more than the type of a result that declares one.
        file = function.file
        made = [
            Origin(number, inner)
            for number, call in enumerate(file.calls)
            if id_of(file.scopes[(inner := file.scopes[call.scope]).host]) == id_of(function)
            and self.framework(self.source.names(number, inner))
        ]
        return made[0] if len(made) == 1 else None


def _is_untyped(function: Scope, position: int) -> bool:
    declared = function.parameters[position][1]
    return declared is None or x.code_of(declared) == x.INPUT
