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
_MAX_DIRECT_TARGETS = 6


class Edges:
    """Resolves every call, mention and base class in a file. The result is `found`."""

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
        if (target.id or target.kind == "module") and target.file.path:
            key = (self._file.scopes[scope.host], target, kind)
            best, first = self.found.get(key, (0, line))
            self.found[key] = max(best, round(confidence, 2)), min(first, line)

    def _call(self, call: Call) -> None:
        scope, calls = self._file.scopes[call.scope], self._evaluator.calls
        source = self._file.scopes[call.subject] if call.subject else scope
        targets: dict[Scope, EdgeKind] = {}
        callees = calls.callees(self._file, call)
        name = x.last_name(call.callee).removesuffix("()")
        # A variable that may hold other things too, such as a table's entry or a default.
        is_variable = len(callees) > _MAX_DIRECT_TARGETS or not all(map(v.function_in, callees))
        for callee in callees:
            if call.kind == "renders" and (component := _component_file(callee)):
                targets[component] = "renders"
            if cls := calls.class_in(callee):
                targets[cls] = "instantiates" if call.kind == "calls" else call.kind
            for each in calls.functions(callee, call.arguments, scope):
                if (function := v.function_in(each)) and function.id:
                    is_direct = cls or function.name == name or function.traits & CONSTRUCTOR
                    if is_variable and not is_direct and call.kind == "calls":
                        targets[function] = "invokes"
                    else:
                        targets[function] = call.kind
        if targets:
            confidence = self._confidence(call.callee, scope)
            if len([target for target in targets if target.kind == "function"]) > 1:
                confidence *= AMONG_SEVERAL
            for target, kind in targets.items():
                self._add(source, target, kind, confidence, call.line)
        for argument in call.arguments:
            self._argument(argument, scope, call.line)

    def _confidence(self, expr: Expr, scope: Scope) -> float:
        if x.code_of(expr) != x.ATTRIBUTE:
            return BY_NAME
        receivers = self._evaluator.evaluate(expr[1], scope)
        if any(isinstance(each, v.Passed) for each in receivers):
            return BY_CALLERS
        return BY_TYPE if any(map(_is_known_by_type, receivers)) else BY_NAME

    def _argument(self, expr: Expr, scope: Scope, line: int) -> None:
        code = x.code_of(expr)
        if code == x.KEYWORD:
            self._argument(expr[2], scope, line)
        elif isinstance(expr, str) or code in (x.ATTRIBUTE, x.DEFINITION, x.FIRST):
            self._mention(expr, scope, line)

    def _mention(self, expr: Expr, scope: Scope, line: int) -> None:
        """Add the edge for a function or class that is named without being called.

        Variables and fields are skipped: their values got an edge where they were assigned.
        """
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
        if part.id:
            for base in part.bases:
                for value in self._evaluator.evaluate(base, part.outer):
                    if isinstance(value, v.Instance):
                        self._add(part, value.of, "inherits", BY_NAME, part.span[0])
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
            if isinstance(base, v.Instance):
                inherited = _functions(classes.find(base.of, name) or ())
                if language.overloads:
                    inherited = self._matching_overload(method, inherited)
                yield from ((target, BY_NAME) for target in inherited if target is not method)
        if language.structural and not cls.traits & ABSTRACT:
            for file in self._evaluator.program.demanding(language.family, name):
                for scope in file.scopes:
                    if scope.kind == "class" and scope.traits & ABSTRACT and name in scope.binds:
                        required = _functions(classes.find(scope, name) or ())
                        if required and self._fits(cls, scope):
                            yield from ((target, BY_SHAPE) for target in required)

    def _matching_overload(self, method: Scope, overloads: list[Scope]) -> list[Scope]:
        """At most one: that with the method's parameter types, or else with as many parameters."""
        for overload in overloads:
            self._evaluator.program.enter(overload)
        same_count = [each for each in overloads if len(each.parameters) == len(method.parameters)]
        same_count.sort(key=lambda each: not each.id)  # A definition before its prototype.
        same_types = [each for each in same_count if types_of(each) == types_of(method)]
        return (same_types or same_count)[:1]

    def _fits(self, cls: Scope, interface: Scope) -> bool:
        """Whether a type has every method of an interface, with the same parameter types."""
        classes = self._evaluator.classes

        def parameter_types(owner: Scope, name: str) -> list[list[str]]:
            functions = _functions(classes.find(owner, name) or ())
            for each in functions:
                self._evaluator.program.enter(each)
            return [types_of(each) for each in functions[:1]]

        lineage = [each for each in classes.lineage(interface) if isinstance(each, v.Instance)]
        return all(
            parameter_types(cls, name) == parameter_types(interface, name)
            for ancestor in lineage
            for name in ancestor.of.binds
        )


def _component_file(value: Value) -> Scope | None:
    """The module of a single-file component, given that or the options which it exports."""
    scope = v.class_or_value(value)
    if isinstance(scope, Scope) and scope.kind in ("module", "object"):
        return scope.file.scopes[0] if scope.file.dialect.is_embedded else None
    return None


def _is_variable(name: str, scope: Scope) -> bool:
    """Whether a name is local, and stands for no definition and nothing that is imported."""
    while scope.kind in ("function", "block"):
        if name in scope.binds:
            return not any(map(_is_defined_or_imported, scope.binds[name]))
        scope = scope.outer
    return False


def _is_defined_or_imported(expr: Expr) -> bool:
    while (code := x.code_of(expr)) in (x.ATTRIBUTE, x.WITHIN, x.UNWRAP):
        expr = expr[2 if code == x.WITHIN else 1]
    return code in (x.DEFINITION, x.IMPORT)


def _is_known_by_type(receiver: Value) -> bool:
    if isinstance(receiver, v.Variable):
        return receiver.name != v.SELF
    return isinstance(receiver, v.Instance | v.External)


def _functions(values: Values) -> list[Scope]:
    return [function for value in values if (function := v.function_in(value))]
