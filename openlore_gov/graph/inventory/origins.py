"""Traces a value back to the place where it was created.

The evaluator can tell that two values are routers, but not whether they are the same router.
"""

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
        """An identity that all files agree on, and that edits to other functions do not change."""
        file = self.scope.file
        if call := self.call:
            name = x.last_name(call.callee)
            unit = file.scopes[call.scope].unit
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
    """Follow variables and attributes to their value. Of several, the first known one is used."""
    pending = [Origin(expr, scope)]
    dead_end = Origin(None, scope)
    for _ in range(_MAX_STEPS):
        if not pending:
            break
        here = pending.pop()
        evaluator.program.enter(here.scope)
        evaluator.program.read_outline(here.scope.file)
        following = _follow(here, evaluator)
        if following is None:
            return here
        if not following and dead_end.expr is None:
            dead_end = here
        pending += reversed(following)
    return dead_end


def _follow(here: Origin, evaluator: Evaluator) -> list[Origin] | None:
    """What an expression refers to, one step away. None if it is an origin itself."""
    expr = here.expr
    scope = here.scope
    code = x.code_of(here.expr)
    if expr is None:
        return []
    if isinstance(expr, str):
        return _follow_name(expr, scope, evaluator)
    if code == x.WITHIN:
        return [Origin(expr[2], scope.file.scopes[expr[1]], here.name)]
    if code == x.KEYWORD:
        return [Origin(expr[2], scope, here.name)]
    if code in (x.ANY, x.FIRST):
        return [Origin(each, scope, here.name) for each in expr[1:]]
    if code in (x.ATTRIBUTE, x.UNWRAP):
        owners = evaluator.evaluate(expr[1], scope)
        members = [each for owner in owners for each in _members(owner, expr[2], evaluator)]
        if not members and code == x.UNWRAP:
            return [Origin(expr[1], scope, here.name)]
        return members
    return None


def _follow_name(name: str, start: Scope, evaluator: Evaluator) -> list[Origin]:
    scope, language = start, start.file.language
    while True:
        if name in scope.private:
            return [Origin(each, scope, name) for each in scope.private[name]]
        sees_members = language.implicit_self or (language.open_class_bodies and scope is start)
        if name in scope.binds and (sees_members or not scope.is_type):
            return _bindings(scope, name)
        if scope.outer is None:
            break
        scope = scope.outer
    owners = [each for expr in scope.wildcards for each in evaluator.evaluate(expr, scope)]
    if scope.space is not None:
        owners.append(v.Space(language.family, scope.space))
    return [each for owner in owners for each in _members(owner, name, evaluator)]


def _members(owner: v.Value, name: str, evaluator: Evaluator, depth: int = 0) -> list[Origin]:
    if isinstance(owner, v.Space):
        scopes = evaluator.program.declaring(owner.family, owner.name, name)
        return [each for scope in scopes for each in _bindings(scope, name)]
    holder = owner
    if isinstance(owner, v.Instance):
        holder = owner.of
    elif isinstance(owner, v.Variable):
        holder = owner.scope
    if not isinstance(holder, Scope) or holder.kind == "function":
        return []
    evaluator.program.enter(holder)
    evaluator.program.read_outline(holder.file)
    if name in holder.binds:
        return _bindings(holder, name)
    if holder.is_type:
        ancestors = [
            each for each in evaluator.classes.lineage(holder) if isinstance(each, v.Instance)
        ]
        return next((_bindings(each.of, name) for each in ancestors if name in each.of.binds), [])
    if depth >= 3 or name == "default":
        return []
    others = [each for expr in holder.wildcards for each in evaluator.evaluate(expr, holder)]
    return [each for other in others for each in _members(other, name, evaluator, depth + 1)]


def _bindings(scope: Scope, name: str) -> list[Origin]:
    return [Origin(each, scope, name) for each in scope.binds[name]]
