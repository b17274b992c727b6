"""Where a value was written. The evaluator knows that two things are routers, but not which."""

from msgspec import Struct

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.records import Call, Scope
from openlore_gov.code.resolve import values as v
from openlore_gov.code.resolve.evaluator import Evaluator
from openlore_gov.code.symbol_names import with_path

_MAX_STEPS = 40


class Origin(Struct, frozen=True):
    """A call, a literal, a definition, a parameter or a declared type."""

    expr: Expr
    scope: Scope
    name: str = ""  # The last variable on the way here.

    @property
    def call(self) -> Call | None:
        call: Call | None = self.scope.file.calls[self.expr] if type(self.expr) is int else None
        return call

    @property
    def key(self) -> str:
        """It holds no line or number that an edit in another function would change."""
        file = self.scope.file
        if call := self.call:
            name, unit = x.last_name(call.callee), file.scopes[call.scope].unit
            earlier = sum(
                file.scopes[each.scope].unit == unit and x.last_name(each.callee) == name
                for each in file.calls[: self.expr]
            )
            return f"{with_path(file.path, file.scopes[unit].id)} {name}#{earlier}"
        host = with_path(file.path, file.scopes[self.scope.host].id)
        if x.code_of(self.expr) == x.PARAMETER:
            return f"{host} @{self.expr[1]}" if self.scope.id else f"{host} @{self.name}"
        return f"{host} {self.name}"


def origin_of(expr: Expr, scope: Scope, evaluator: Evaluator) -> Origin:
    """Of several values that a variable is given, the first that is known counts."""
    waiting, last = [Origin(expr, scope)], Origin(None, scope)
    for _ in range(_MAX_STEPS):
        if not waiting:
            break
        here = waiting.pop()
        evaluator.program.enter(here.scope)
        evaluator.program.read_outline(here.scope.file)
        further = _further(here, evaluator)
        if further is None:
            return here
        last = here if not further and last.expr is None else last
        waiting += reversed(further)
    return last


def _further(here: Origin, evaluator: Evaluator) -> list[Origin] | None:
    expr, scope, code = here.expr, here.scope, x.code_of(here.expr)
    if expr is None:
        return []
    if isinstance(expr, str):
        return _named(expr, scope, evaluator)
    if code == x.WITHIN:
        return [Origin(expr[2], scope.file.scopes[expr[1]], here.name)]
    if code == x.KEYWORD:
        return [Origin(expr[2], scope, here.name)]
    if code in (x.ANY, x.FIRST):
        return [Origin(each, scope, here.name) for each in expr[1:]]
    if code in (x.ATTRIBUTE, x.UNWRAP):
        owners = evaluator.evaluate(expr[1], scope)
        found = [each for owner in owners for each in _members(owner, expr[2], evaluator)]
        return found or [Origin(expr[1], scope, here.name)] * (code == x.UNWRAP)
    return None


def _named(name: str, start: Scope, evaluator: Evaluator) -> list[Origin]:
    scope, language = start, start.file.language
    while True:
        if name in scope.private:
            return [Origin(each, scope, name) for each in scope.private[name]]
        is_open = language.implicit_self or (language.open_class_bodies and scope is start)
        if name in scope.binds and (is_open or not scope.is_type):
            return _bound(scope, name)
        if scope.outer is None:
            break
        scope = scope.outer
    around = [each for expr in scope.wildcards for each in evaluator.evaluate(expr, scope)]
    around += [] if scope.space is None else [v.Space(language.family, scope.space)]
    return [each for owner in around for each in _members(owner, name, evaluator)]


def _members(owner: v.Value, name: str, evaluator: Evaluator, depth: int = 0) -> list[Origin]:
    if isinstance(owner, v.Space):
        scopes = evaluator.program.declaring(owner.family, owner.name, name)
        return [each for scope in scopes for each in _bound(scope, name)]
    holder = (
        owner.of if isinstance(owner, v.Instance)
        else owner.scope if isinstance(owner, v.Variable)
        else owner
    )  # fmt: skip
    if not isinstance(holder, Scope) or holder.kind == "function":
        return []
    evaluator.program.enter(holder)
    evaluator.program.read_outline(holder.file)
    if name in holder.binds:
        return _bound(holder, name)
    if holder.is_type:
        kinds = [each for each in evaluator.classes.lineage(holder) if isinstance(each, v.Instance)]
        return next((_bound(each.of, name) for each in kinds if name in each.of.binds), [])
    wildcards = holder.wildcards if depth < 3 and name != "default" else []
    others = [each for expr in wildcards for each in evaluator.evaluate(expr, holder)]
    return [each for other in others for each in _members(other, name, evaluator, depth + 1)]


def _bound(scope: Scope, name: str) -> list[Origin]:
    return [Origin(each, scope, name) for each in scope.binds[name]]
