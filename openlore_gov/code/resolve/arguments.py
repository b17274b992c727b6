"""Arguments against parameters: choosing an overload, and inferring type parameters."""

from typing import TYPE_CHECKING

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.records import EXPLICIT_SELF, UNLISTED, VARIADIC, YIELDING, Scope
from openlore_gov.code.resolve import values as v
from openlore_gov.code.resolve.names import nearest
from openlore_gov.code.resolve.values import Bindings, Value, Values, union

if TYPE_CHECKING:
    from openlore_gov.code.resolve.evaluator import Evaluator


def argument_for(function: Scope, position: int, arguments: list[Expr]) -> Expr:
    if function.file.language.labels:
        placed = places(function, arguments) or []
        return arguments[placed.index(position)] if position in placed else None
    name = function.parameters[position][0]
    names = (name, x.TRAILING) if position == len(function.parameters) - 1 else (name,)
    for each in arguments:
        if x.code_of(each) == x.KEYWORD and each[1] in names:
            return each
    given = arguments[position] if position < len(arguments) else None
    return None if x.code_of(given) == x.KEYWORD else given


def places(function: Scope, arguments: list[Expr]) -> list[int] | None:
    """Each labelled argument's parameter, or None if they do not fit."""
    parameters, found = function.parameters, [-1]
    needed = [n for n in range(len(parameters)) if n not in function.optional]
    for number, each in enumerate(arguments, 1):
        label = each[1] if x.code_of(each) == x.KEYWORD else ""
        rest = range(found[-1] + 1, len(parameters))
        if label == x.TRAILING:
            due = [n for n in rest if n in needed]
            closures = [n for n in rest if x.code_of(parameters[n][1]) == x.SIGNATURE]
            fitting = (
                (due if number == len(arguments) else []) or closures or due or list(rest[-1:])
            )
        else:
            fitting = [n for n in rest if parameters[n][0] == label]
        if not fitting and (label or number == 1 or not function.traits & VARIADIC):
            return None
        found.append(fitting[0] if fitting else found[-1])
    return found[1:] if set(found).issuperset(needed) else None


def accepts(function: Scope, arguments: list[Expr]) -> bool:
    if function.file.language.labels:
        return places(function, arguments) is not None
    is_within = len(arguments) <= len(function.parameters) or function.traits & VARIADIC
    return len(arguments) >= function.required and bool(is_within)


def types_of(function: Scope) -> list[str]:
    return [x.last_name(declared) for _, declared in function.parameters]


def without_receiver(callee: Value, arguments: list[Expr]) -> list[Expr]:
    return (
        arguments[1:] if isinstance(callee, Scope) and callee.traits & EXPLICIT_SELF else arguments
    )


class Arguments:
    def __init__(self, evaluator: "Evaluator") -> None:
        self._evaluator = evaluator

    def choose(self, callees: Values, arguments: list[Expr], scope: Scope) -> Values:
        """Those of the functions that fit best, and all that is not a function."""
        language = scope.file.language
        if len(callees) < 2 and not language.strict_arguments:
            return callees
        functions = {each: found for each in callees if (found := v.function_in(each))}
        declared = functions
        if language.strict_arguments:
            for function in functions.values():
                self._evaluator.program.enter(function)
            functions = {each: one for each, one in functions.items() if accepts(one, arguments)}
        firm = {each: found for each, found in functions.items() if not found.traits & YIELDING}
        functions = firm or functions
        if (language.overloads or not firm) and len(functions) > 1:
            fits = {
                each: self._fit(function, without_receiver(each, arguments), scope)
                for each, function in functions.items()
            }
            best = max(fits.values())
            chosen = [each for each, fit in fits.items() if fit == best]
            # A member comes before an extension that fits no better.
            chosen = [e for e in chosen if not functions[e].traits & EXPLICIT_SELF] or chosen
            if isinstance(first := chosen[0], v.Method):  # It hides those that it overrides.
                chosen = [each for each in chosen if getattr(each, "owner", None) == first.owner]
            if not firm and len({repr(functions[each].parameters) for each in chosen}) > 1:
                chosen = []  # One trait's implementations for several types, and none fits best.
            functions = {each: functions[each] for each in chosen}
        if language.strict_arguments:  # Default arguments are on the prototype alone.
            shapes = [_shape(each, one) for each, one in functions.items() if one.traits & UNLISTED]
            functions |= {
                each: one
                for each, one in declared.items()
                if _shape(each, one) in shapes or (shapes and not one.file.language.overloads)
            }
        listed = [each for each, function in functions.items() if not function.traits & UNLISTED]
        kept = tuple(
            [each for each in callees if each in (listed or functions) or not v.function_in(each)]
        )
        return nearest(kept, scope.file, functions=True) if language.space else kept

    def infer(
        self,
        function: Scope,
        arguments: list[Expr],
        scope: Scope,
        wanted: list[v.Variable | v.Passed],
    ) -> Bindings:
        bindings: Bindings = {}
        for position in range(len(function.parameters)) if wanted else ():
            declared = self._evaluator.calls.parameter(function, position)
            if any(each in wanted for each in v.unknowns(declared)):
                given = self._evaluator.evaluate(argument_for(function, position, arguments), scope)
                self.unify(declared, given, bindings, scope)
        return bindings

    def unify(
        self, declared: Values, given: Values, bindings: Bindings, scope: Scope, depth: int = 4
    ) -> None:
        """Bind the type parameters in `declared` to what stands in their place in `given`."""

        def pairwise(patterns: tuple[Values, ...], actual: tuple[Values, ...]) -> None:
            for pattern, each in zip(patterns, actual, strict=False) if depth else ():
                self.unify(pattern, each, bindings, scope, depth - 1)

        for pattern in declared:
            if isinstance(pattern, v.Passed) or (isinstance(pattern, v.Variable) and given):
                bindings[pattern] = union([bindings.get(pattern, ()), given])
            elif isinstance(pattern, v.ClassOf):
                classes = [each for each in given if isinstance(each, Scope) and each.is_type]
                pairwise(((pattern.variable,),), (tuple(map(v.Instance, classes)),))
            elif isinstance(pattern, v.Signature) and v.unknowns(pattern.result):
                pairwise((pattern.result,), (self._evaluator.calls.apply(given, [], scope),))
            elif isinstance(pattern, v.Items | v.Instance):
                for each in given:
                    pairwise(v.groups_in(pattern), self._seen_as(pattern, each, scope))

    def _seen_as(
        self, pattern: v.Items | v.Instance, value: Value, scope: Scope
    ) -> tuple[Values, ...]:
        if isinstance(pattern, v.Items):
            return value.each if isinstance(value, v.Items) else ()
        classes = self._evaluator.classes
        if isinstance(value, v.Instance):
            for kind in classes.lineage(value.of):
                if isinstance(kind, v.Instance) and kind.of is pattern.of:
                    bindings = classes.bindings(value, value)
                    return tuple([v.substitute(each, bindings) for each in kind.arguments])
        is_collection = not pattern.of.file.path and x.ITEM in pattern.of.binds
        if is_collection and not isinstance(value, v.External):
            return (self._evaluator.attribute((value,), x.ITEM, scope),)
        return ()

    def _fit(self, function: Scope, arguments: list[Expr], scope: Scope) -> tuple[bool, int, bool]:
        self._evaluator.program.enter(function)
        count, is_variadic = len(function.parameters), bool(function.traits & VARIADIC)
        names = {name for name, _ in function.parameters}
        labels = [each[1] for each in arguments if x.code_of(each) == x.KEYWORD]
        names.add(x.TRAILING)
        if not accepts(function, arguments):
            return False, 0, False
        score = 0
        for position in range(count):
            expr = argument_for(function, position, arguments)
            expr = expr[2] if x.code_of(expr) == x.KEYWORD else expr
            # A lambda's or a literal's own type may depend on the choice, so only its shape counts.
            if x.code_of(expr) == x.DEFINITION:
                inputs = len(scope.file.scopes[expr[1]].parameters)
                for each in self._evaluator.calls.parameter(function, position):
                    if isinstance(each, v.Signature):
                        score += 10 if len(each.parameters) == inputs else 1
            elif expr is not None:
                declared = self._evaluator.calls.parameter(function, position)
                given = self._evaluator.evaluate(expr, scope)
                score += max([self._match(a, b) for a in declared for b in given], default=0)
        return names.issuperset(labels), score, not is_variadic

    def _match(self, declared: Value, given: Value) -> int:
        classes = self._evaluator.classes
        if isinstance(given, v.Variable):
            given = next(iter(classes.bounds(given)), given)
        if isinstance(declared, v.Signature) and v.function_in(given):
            return 20
        if isinstance(declared, v.External) and isinstance(given, v.External):
            return 20 * (
                declared.name.rpartition(".")[2] == given.name.rpartition(".")[2].removesuffix("()")
            )
        if isinstance(given, v.Instance):
            wanted = declared.of if isinstance(declared, v.Instance) else declared
            line = [
                each.of if isinstance(each, v.Instance) else each
                for each in classes.lineage(given.of)
            ]
            if wanted in line:
                return max(1, 20 - line.index(wanted))
            return -20 if isinstance(declared, v.Instance) else 0
        is_own = isinstance(declared, v.Instance) and declared.of.file.path
        return -20 if is_own and isinstance(given, v.External) and given.name[-1:] != ")" else 0


def _shape(callee: Value, function: Scope) -> tuple[object, list[str]]:
    return getattr(callee, "owner", None), types_of(function)
