"""What an expression stands for."""

from collections.abc import Callable
from typing import Any

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.records import Scope
from openlore_gov.code.resolve import values as v
from openlore_gov.code.resolve.calls import Calls
from openlore_gov.code.resolve.classes import Classes
from openlore_gov.code.resolve.names import Names
from openlore_gov.code.resolve.program import Program
from openlore_gov.code.resolve.values import Value, Values, union


class Evaluator:
    """Unknown is the empty answer. Nothing is ever guessed from a name alone."""

    def __init__(self, program: Program) -> None:
        self.program, self.memo = program, program.memo
        self.names, self.classes, self.calls = Names(self), Classes(self), Calls(self)
        self._rules: dict[int, Callable[[Any, Scope], Values]] = {
            x.ATTRIBUTE: lambda e, s: self.attribute(self.evaluate(e[1], s), e[2], s),
            x.DEFINITION: self._definition,
            x.INSTANCE: self._instance,
            x.PARAMETER: lambda e, s: self.calls.parameter(s, e[1]),
            x.SELF: lambda e, s: self.classes.self_in(s),
            x.SUPER: lambda e, s: self.classes.super_in(s),
            x.CLASS_OF: lambda e, s: v.classes_of(self.evaluate(e[1], s)),
            x.IMPORT: lambda e, s: self.names.imported(e[1], s.file),
            x.ROOT: lambda e, s: (v.Space(s.file.language.family, ""),),
            x.BUILTIN: lambda e, s: self.names.builtin(e[1], s.file),
            x.ANY: lambda e, s: self.each(e[1:], s),
            x.FIRST: self._first,
            x.WITHIN: self._within,
            x.INVOKE: self._invoke,
            x.UNWRAP: self._unwrap,
            x.TUPLE: lambda e, s: (v.Items(tuple([self.evaluate(each, s) for each in e[1:17]])),),
            x.NTH: self._nth,
            x.LIST: lambda e, s: self.collection(e[1], self.each(e[2:18], s), s),
            x.TEXT: self._text,
            x.KEYWORD: lambda e, s: self.evaluate(e[2], s),
            x.VARIABLE: lambda e, s: (v.Variable(e[1], s),),
            x.SIGNATURE: self._signature,
            x.EXPECTED: lambda e, s: self.calls.expected(s.file, e[1], e[2]),
            x.INPUT: lambda e, s: self.calls.input(self.evaluate(e[1], s), e[2]),
            x.RESULT: lambda e, s: self.calls.apply(self.evaluate(e[1], s), [], s),
        }

    def evaluate(self, expr: Expr, scope: Scope) -> Values:
        kind = expr.__class__
        if kind is str:
            return self.names.look_up(expr, scope)
        if kind is int:
            return self.calls.result(scope.file, expr)
        return () if expr is None else self._rules[expr[0]](expr, scope)

    def each(self, exprs: list[Expr], scope: Scope) -> Values:
        if len(exprs) == 1:
            return self.evaluate(exprs[0], scope)
        return union([self.evaluate(expr, scope) for expr in exprs])

    def attribute(self, values: Values, name: str, scope: Scope) -> Values:
        """What reading it gives, which for a getter is its result."""
        return self.calls.read(self.members(values, name, scope), scope)

    def members(self, values: Values, name: str, scope: Scope) -> Values:
        if len(values) == 1:
            return self.member(values[0], name, scope)
        return union([self.member(value, name, scope) for value in values])

    def member(self, value: Value, name: str, scope: Scope) -> Values:
        if isinstance(value, v.Space | v.Folder) or (
            isinstance(value, Scope) and value.kind == "module"
        ):
            return self.names.member(value, name, scope.file)
        return self.classes.member(value, name, scope)

    def collection(self, name: str, items: Values, scope: Scope) -> Values:
        found = self.names.builtin(name, scope.file)
        return tuple([v.Instance(each, (items,)) for each in found if isinstance(each, Scope)])

    def _definition(self, expr: Any, scope: Scope) -> Values:
        defined: Scope = scope.file.scopes[expr[1]]
        return (v.Instance(defined) if defined.kind == "object" else defined,)

    def _instance(self, expr: Any, scope: Scope) -> Values:
        arguments = tuple([self.evaluate(each, scope) for each in expr[2:]])
        found: list[Values] = []
        for value in self.evaluate(expr[1], scope):
            if isinstance(value, Scope) and value.kind == "class":
                found.append((v.Instance(value, arguments),))
            elif isinstance(value, v.ClassOf):
                found.append((value.variable,))
            elif not isinstance(value, Scope | v.Method | v.Space | v.Folder | v.Passed):
                # An alias: its arguments take the place of its type parameters.
                open_ = dict.fromkeys(v.unknowns((value,))) if arguments else {}
                found.append(v.substitute((value,), dict(zip(open_, arguments, strict=False))))
        return union(found)

    def _first(self, expr: Any, scope: Scope) -> Values:
        foreign: Values = ()
        for each in expr[1:]:
            found = self.evaluate(each, scope)
            if not all(isinstance(value, v.External) for value in found):
                return found
            foreign = foreign or found
        return foreign

    def _within(self, expr: Any, scope: Scope) -> Values:
        inner = scope.file.scopes[expr[1]]
        self.program.enter(inner)
        return self.evaluate(expr[2], inner)

    def _invoke(self, expr: Any, scope: Scope) -> Values:
        own = [each for each in self.evaluate(expr[1], scope) if not isinstance(each, v.External)]
        return self.calls.apply(self.attribute(tuple(own), expr[2], scope), [], scope)

    def _unwrap(self, expr: Any, scope: Scope) -> Values:
        def unwrapped(value: Value) -> Values:
            if isinstance(value, Scope):
                self.program.read_name(value, expr[2])
            if (isinstance(value, v.Instance) and self.classes.has(value.of, expr[2])) or (
                isinstance(value, Scope) and value.kind == "module" and expr[2] in value.binds
            ):
                return self.attribute((value,), expr[2], scope)
            return (value,)

        return union([unwrapped(value) for value in self.evaluate(expr[1], scope)])

    def _nth(self, expr: Any, scope: Scope) -> Values:
        def item(value: Value) -> Values:
            if isinstance(value, v.Items):
                return union(value.each[expr[2] : expr[2] + 1])
            is_collection = isinstance(value, v.Instance) and self.classes.has(value.of, x.ITEM)
            if is_collection:
                return self.attribute((value,), x.ITEM, scope)
            return (value,) if isinstance(value, v.External) and not expr[2] else ()

        return union([item(value) for value in self.evaluate(expr[1], scope)])

    def _text(self, expr: Any, scope: Scope) -> Values:
        name = scope.file.language.string
        return self._instance((x.INSTANCE, name), scope) if name else ()

    def _signature(self, expr: Any, scope: Scope) -> Values:
        result, *parameters = [self.evaluate(each, scope) for each in expr[1:]]
        return (v.Signature(result, tuple(parameters)),)
