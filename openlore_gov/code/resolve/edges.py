"""The edges that start in one file."""

import contextlib
from collections.abc import Iterator

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.memo import TooDeepError
from openlore_gov.code.facts.records import ABSTRACT, CONSTRUCTOR, GETTER, Call, Scope
from openlore_gov.code.resolve import values as v
from openlore_gov.code.resolve.arguments import types_of
from openlore_gov.code.resolve.edge_kinds import EdgeKind
from openlore_gov.code.resolve.evaluator import Evaluator
from openlore_gov.code.resolve.program import File
from openlore_gov.code.resolve.values import Value, Values

# How sure an edge is, by how its target was found.
BY_NAME = 1.0  # Through scopes and imports, or on `self` or a class.
BY_TYPE = 0.9  # On a receiver whose type is declared or inferred.
BY_SHAPE = 0.8  # A type has all the methods of an interface that it does not name.
BY_CALLERS = 0.7  # On a parameter without a type, from what the file's own calls pass.
AMONG_SEVERAL = 0.7  # A factor, where the target may be any of several.
_FEW = 6


class Edges:
    def __init__(self, evaluator: Evaluator, file: File) -> None:
        self._evaluator, self._file = evaluator, file
        # The confidence and first line, by source, target and kind.
        self.found: dict[tuple[Scope, Scope, EdgeKind], tuple[float, int]] = {}
        for call in file.calls:
            with contextlib.suppress(TooDeepError):
                self._call(call)
        for scope in file.scopes:
            with contextlib.suppress(TooDeepError):
                for expr, line in scope.mentions:
                    self._mention(expr, scope, line)
                if scope.is_type:
                    self._inheritance(scope)

    def _add(
        self, scope: Scope, target: Scope, kind: EdgeKind, confidence: float, line: int
    ) -> None:
        if target.id and target.file.path:
            key = (self._file.scopes[scope.host], target, kind)
            sure, first = self.found.get(key, (0, line))
            self.found[key] = max(sure, round(confidence, 2)), min(first, line)

    def _call(self, call: Call) -> None:
        scope, calls = self._file.scopes[call.scope], self._evaluator.calls
        source = self._file.scopes[call.subject] if call.subject else scope
        targets: dict[Scope, EdgeKind] = {}
        callees, name = calls.callees(self._file, call), x.last_name(call.callee)
        # A variable that may hold other things too, such as a table's entry or a default.
        is_open = len(callees) > _FEW or not all(map(v.function_in, callees))
        for callee in callees:
            if cls := calls.class_in(callee):
                targets[cls] = "instantiates" if call.kind == "calls" else call.kind
            for each in calls.functions(callee, call.arguments, scope):
                if (function := v.function_in(each)) and function.id:
                    is_named = (
                        function.name == name.removesuffix("()") or function.traits & CONSTRUCTOR
                    )
                    is_indirect = is_open and not cls and not is_named
                    targets[function] = (
                        "invokes" if is_indirect and call.kind == "calls" else call.kind
                    )
        if targets:
            several = sum([target.kind == "function" for target in targets]) > 1
            confidence = self._confidence(call.callee, scope) * (AMONG_SEVERAL if several else 1)
            for target, kind in targets.items():
                self._add(source, target, kind, confidence, call.line)
        for argument in call.arguments:
            self._handed_over(argument, scope, call.line)

    def _confidence(self, expr: Expr, scope: Scope) -> float:
        if x.code_of(expr) != x.ATTRIBUTE:
            return BY_NAME
        receivers = self._evaluator.evaluate(expr[1], scope)
        if any(isinstance(each, v.Passed) for each in receivers):
            return BY_CALLERS
        return BY_TYPE if any(map(_is_known_by_type, receivers)) else BY_NAME

    def _handed_over(self, expr: Expr, scope: Scope, line: int) -> None:
        code = x.code_of(expr)
        if code == x.KEYWORD:
            self._handed_over(expr[2], scope, line)
        elif isinstance(expr, str) or code in (x.ATTRIBUTE, x.DEFINITION, x.FIRST):
            self._mention(expr, scope, line)

    def _mention(self, expr: Expr, scope: Scope, line: int) -> None:
        """What a variable or a field holds was mentioned where it was put there."""
        evaluator = self._evaluator
        if isinstance(expr, str):
            found = () if _is_variable(expr, scope) else evaluator.names.find(expr, scope)
        elif x.code_of(expr) == x.ATTRIBUTE:
            name, defines = expr[2], evaluator.classes.may_define
            owners = [each for each in evaluator.evaluate(expr[1], scope) if defines(each, name)]
            found = evaluator.members(tuple(owners), name, scope) if owners else ()
        else:
            found = evaluator.evaluate(expr, scope)
        for value in found:
            if function := v.function_in(value):
                kind: EdgeKind = "reads" if function.traits & GETTER else "references"
                self._add(scope, function, kind, self._confidence(expr, scope), line)
            elif isinstance(value, Scope) and value.kind == "class":
                self._add(scope, value, "references", BY_NAME, line)

    def _inheritance(self, part: Scope) -> None:
        classes = self._evaluator.classes
        for base in part.bases if part.id else ():
            for each in self._evaluator.evaluate(base, part.outer):
                if isinstance(each, v.Instance):
                    self._add(part, each.of, "inherits", BY_NAME, part.span[0])
        selves = classes.self_in(part) if part.kind != "object" else (v.Variable(v.SELF, part),)
        for cls in (each.scope for each in selves if isinstance(each, v.Variable)):
            if len(classes.lineage(cls)) > 1 or self._file.language.structural:
                for name, method in self._methods(part):
                    for target, confidence in self._overridden(cls, name, method):
                        self._add(method, target, "overrides", confidence, method.span[0])

    def _methods(self, part: Scope) -> Iterator[tuple[str, Scope]]:
        for name, exprs in part.binds.items():
            for expr in exprs:
                if x.code_of(expr) == x.DEFINITION:
                    method = self._file.scopes[expr[1]]
                    if method.kind == "function" and method.id and not method.traits & CONSTRUCTOR:
                        yield name, method

    def _overridden(self, cls: Scope, name: str, method: Scope) -> Iterator[tuple[Scope, float]]:
        classes, language = self._evaluator.classes, self._file.language
        for base in classes.bases(cls):
            rivals = (
                _functions(classes.find(base.of, name) or ())
                if isinstance(base, v.Instance)
                else []
            )
            if language.overloads:
                for each in rivals:
                    self._evaluator.program.enter(each)
                rivals = [each for each in rivals if len(each.parameters) == len(method.parameters)]
                rivals.sort(key=lambda each: not each.id)  # A definition before its prototype.
                rivals = (
                    [each for each in rivals if types_of(each) == types_of(method)] or rivals
                )[:1]
            yield from ((each, BY_NAME) for each in rivals if each is not method)
        if language.structural and not cls.traits & ABSTRACT:
            for file in self._evaluator.program.demanding(language.family, name):
                for each in file.scopes:
                    if each.kind == "class" and each.traits & ABSTRACT and name in each.binds:
                        demanded = _functions(classes.find(each, name) or ())
                        yield from ((one, BY_SHAPE) for one in demanded if self._fits(cls, each))

    def _fits(self, cls: Scope, interface: Scope) -> bool:
        classes = self._evaluator.classes

        def shapes(owner: Scope, name: str) -> list[list[str]]:
            functions = _functions(classes.find(owner, name) or ())
            for each in functions:
                self._evaluator.program.enter(each)
            return [types_of(each) for each in functions[:1]]

        kinds = [each for each in classes.lineage(interface) if isinstance(each, v.Instance)]
        return all(
            shapes(cls, name) == shapes(interface, name) for kind in kinds for name in kind.of.binds
        )


def _is_variable(name: str, scope: Scope) -> bool:
    """Whether a name is local, and stands for no definition and nothing that is imported."""
    while scope.kind in ("function", "block"):
        if name in scope.binds:
            return not any(map(_is_named_thing, scope.binds[name]))
        scope = scope.outer
    return False


def _is_named_thing(expr: Expr) -> bool:
    while (code := x.code_of(expr)) in (x.ATTRIBUTE, x.WITHIN, x.UNWRAP):
        expr = expr[2 if code == x.WITHIN else 1]
    return code in (x.DEFINITION, x.IMPORT)


def _is_known_by_type(receiver: Value) -> bool:
    if isinstance(receiver, v.Variable):
        return receiver.name != v.SELF
    return isinstance(receiver, v.Instance | v.External)


def _functions(values: Values) -> list[Scope]:
    found: list[Value | None] = [v.function_in(each) for each in values]
    return [each for each in found if isinstance(each, Scope)]
