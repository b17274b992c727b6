"""Works out what an expression stands for: which modules, classes, functions or instances."""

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

_MAX_ITEMS = 16  # Later items of a tuple or a list are not evaluated.
_CHEAP = (x.DEFINITION, x.SELF)  # These are quicker to evaluate than to remember.


class Evaluator:
    """An empty answer means that the value is unknown. Nothing is guessed from a name alone.

    The methods that the parts call back are described in `Evaluation`.
    """

    def __init__(self, program: Program) -> None:
        self.program, self.memo = program, program.memo
        self.classes = Classes(self)
        self.names = Names(self, self.classes)
        self.calls = Calls(self, self.classes)
        # By the code of an expression. Each rule takes the expression and its scope.
        self._rules: dict[int, Callable[[Any, Scope], Values]] = {
            x.ATTRIBUTE: lambda e, s: self.attribute(self.evaluate(e[1], s), e[2], s),
            x.DEFINITION: self._definition,
            x.INSTANCE: self._instance,
            x.PARAMETER: lambda e, s: self.parameter(s, e[1]),
            x.SELF: lambda e, s: self.classes.self_in(s),
            x.SUPER: lambda e, s: self.classes.super_in(s),
            x.CLASS_OF: lambda e, s: v.classes_of(self.evaluate(e[1], s)),
            x.IMPORT: lambda e, s: self.names.imported(e[1], s.file),
            x.ROOT: lambda e, s: (v.Space(s.file.language.family, ""),),
            x.BUILTIN: lambda e, s: self.names.builtin(e[1], s.file),
            x.ANY: lambda e, s: self.evaluate_all(e[1:], s),
            x.FIRST: self._first,
            x.WITHIN: self._within,
            x.INVOKE: self._invoke,
            x.UNWRAP: self._unwrap,
            x.TUPLE: self._tuple,
            x.NTH: self._nth,
            x.LIST: self._list,
            x.TEXT: self._text,
            x.KEYWORD: lambda e, s: self.evaluate(e[2], s),
            x.VARIABLE: lambda e, s: (v.Variable(e[1], s),),
            x.SIGNATURE: self._signature,
            x.EXPECTED: lambda e, s: self.calls.expected(s.file, e[1], e[2]),
            x.INPUT: lambda e, s: self.calls.input(self.evaluate(e[1], s), e[2]),
            x.RESULT: lambda e, s: self.result_of(self.evaluate(e[1], s), s),
        }

    def evaluate(self, expr: Expr, scope: Scope) -> Values:
        kind = expr.__class__
        if kind is str:
            return self.calls.read(self.names.find(expr, scope), scope)
        if kind is int:
            return self.calls.result(scope.file, expr)
        return () if expr is None else self._rules[expr[0]](expr, scope)

    def evaluate_all(self, exprs: list[Expr], scope: Scope) -> Values:
        if len(exprs) == 1:
            return self.evaluate(exprs[0], scope)
        return union([self.evaluate(expr, scope) for expr in exprs])

    def bound(self, scope: Scope, name: str) -> Values:
        exprs = scope.binds[name]
        if not exprs:
            return ()
        if len(exprs) == 1 and (expr := exprs[0]).__class__ is list:
            is_untyped = expr[0] == x.PARAMETER and scope.parameters[expr[1]][1] is None
            if is_untyped or expr[0] in _CHEAP:
                return self.evaluate(expr, scope)
        values: Values = self.memo.get((scope, name), self.evaluate_all, exprs, scope)
        return values

    def parameter(self, function: Scope, position: int) -> Values:
        self.program.enter(function)
        declared = function.parameters[position][1]
        if declared is not None:
            return self.evaluate(declared, function.outer)
        return (v.Passed(function, position),) if function.file.language.untyped else ()

    def passed(self, parameter: v.Passed) -> Values:
        return self.calls.passed(parameter)

    def result_of(self, callees: Values, scope: Scope) -> Values:
        return self.calls.apply(callees, [], scope)

    def attribute(self, values: Values, name: str, scope: Scope) -> Values:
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
        classes = self.names.builtin(name, scope.file)
        return tuple([v.Instance(cls, (items,)) for cls in classes if isinstance(cls, Scope)])

    def _tuple(self, expr: Any, scope: Scope) -> Values:
        items = [self.evaluate(item, scope) for item in expr[1 : 1 + _MAX_ITEMS]]
        return (v.Items(tuple(items)),)

    def _list(self, expr: Any, scope: Scope) -> Values:
        return self.collection(expr[1], self.evaluate_all(expr[2 : 2 + _MAX_ITEMS], scope), scope)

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
            elif v.is_component(value):
                found.append((value,))
            elif not isinstance(value, Scope | v.Method | v.Space | v.Folder | v.Passed):
                # An alias: its arguments take the place of its type parameters.
                variables = dict.fromkeys(v.unknowns((value,))) if arguments else {}
                found.append(v.substitute((value,), dict(zip(variables, arguments, strict=False))))
        return union(found)

    def _first(self, expr: Any, scope: Scope) -> Values:
        external: Values = ()
        for each in expr[1:]:
            found = self.evaluate(each, scope)
            if not all(isinstance(value, v.External) for value in found):
                return found
            external = external or found
        return external

    def _within(self, expr: Any, scope: Scope) -> Values:
        inner = scope.file.scopes[expr[1]]
        self.program.enter(inner)
        return self.evaluate(expr[2], inner)

    def _invoke(self, expr: Any, scope: Scope) -> Values:
        receivers = self.evaluate(expr[1], scope)
        internal = tuple([value for value in receivers if not isinstance(value, v.External)])
        return self.result_of(self.attribute(internal, expr[2], scope), scope)

    def _unwrap(self, expr: Any, scope: Scope) -> Values:
        name = expr[2]

        def unwrapped(value: Value) -> Values:
            if isinstance(value, Scope):
                self.program.read_name(value, name)
                has_member = value.kind == "module" and name in value.binds
            else:
                has_member = isinstance(value, v.Instance) and self.classes.has(value.of, name)
            return self.attribute((value,), name, scope) if has_member else (value,)

        return union([unwrapped(value) for value in self.evaluate(expr[1], scope)])

    def _nth(self, expr: Any, scope: Scope) -> Values:
        position = expr[2]

        def item(value: Value) -> Values:
            if isinstance(value, v.Items):
                return union(value.each[position : position + 1])
            is_collection = isinstance(value, v.Instance) and self.classes.has(value.of, x.ITEM)
            if is_collection:
                return self.attribute((value,), x.ITEM, scope)
            return (value,) if isinstance(value, v.External) and position == 0 else ()

        return union([item(value) for value in self.evaluate(expr[1], scope)])

    def _text(self, expr: Any, scope: Scope) -> Values:
        name = scope.file.language.string
        return self._instance((x.INSTANCE, name), scope) if name else ()

    def _signature(self, expr: Any, scope: Scope) -> Values:
        result, *parameters = [self.evaluate(each, scope) for each in expr[1:]]
        return (v.Signature(result, tuple(parameters)),)
