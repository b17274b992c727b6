"""Matches arguments to parameters, to choose an overload and to infer type parameters."""

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.records import EXPLICIT_SELF, UNLISTED, VARIADIC, YIELDING, Scope
from openlore_gov.code.resolve import values as v
from openlore_gov.code.resolve.classes import Classes
from openlore_gov.code.resolve.evaluation import Evaluation
from openlore_gov.code.resolve.names import nearest
from openlore_gov.code.resolve.values import Bindings, Value, Values, union
from openlore_gov.code.symbol_names import short_name

# How well an argument fits a parameter. A base class scores one less for each step up.
_SAME_TYPE = 20
_WRONG_TYPE = -20
_SAME_ARITY = 10  # A lambda takes as many parameters as the declared function type.

_Candidates = dict[Value, Scope]  # The function of each callee.


def argument_for(function: Scope, position: int, arguments: list[Expr]) -> Expr:
    """The argument that a call passes for a parameter, or None if it passes none."""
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
    """The position of each argument's parameter, in a language with labels. None if they clash."""
    parameters = function.parameters
    required = [place for place in range(len(parameters)) if place not in function.optional]
    placed: list[int] = []
    for number, argument in enumerate(arguments, 1):
        label = argument[1] if x.code_of(argument) == x.KEYWORD else ""
        remaining = range(placed[-1] + 1 if placed else 0, len(parameters))
        if label == x.TRAILING:
            missing = [place for place in remaining if place in required]
            if missing and number == len(arguments):
                fitting = missing
            else:
                closures = [at for at in remaining if x.code_of(parameters[at][1]) == x.SIGNATURE]
                fitting = closures or missing or list(remaining[-1:])
        else:
            fitting = [place for place in remaining if parameters[place][0] == label]
        if fitting:
            placed.append(fitting[0])
        elif placed and not label and function.traits & VARIADIC:
            placed.append(placed[-1])
        else:
            return None
    return placed if set(placed).issuperset(required) else None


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
    def __init__(self, evaluator: Evaluation, classes: Classes) -> None:
        self._evaluator, self._classes = evaluator, classes

    def choose(self, callees: Values, arguments: list[Expr], scope: Scope) -> Values:
        """Keep the functions that fit the arguments best, and every callee that is no function."""
        language = scope.file.language
        if len(callees) < 2 and not language.strict_arguments:
            return callees
        declared = {callee: function for callee in callees if (function := v.function_in(callee))}
        chosen = declared
        if language.strict_arguments:
            for function in declared.values():
                self._evaluator.program.enter(function)
            chosen = {
                callee: function
                for callee, function in declared.items()
                if accepts(function, arguments)
            }
        preferred = _without_trait(chosen, YIELDING)
        chosen = preferred or chosen
        if len(chosen) > 1 and (language.overloads or not preferred):
            chosen = self._best_fitting(chosen, arguments, scope)
            if not preferred and len({repr(each.parameters) for each in chosen.values()}) > 1:
                chosen = {}  # One trait's implementations for several types, and none fits best.
        if language.strict_arguments:
            chosen = chosen | _definitions_of_prototypes(chosen, declared)
        chosen = _without_trait(chosen, UNLISTED) or chosen
        kept = tuple([callee for callee in callees if callee in chosen or callee not in declared])
        return nearest(kept, scope.file, functions=True) if language.space else kept

    def _best_fitting(
        self, candidates: _Candidates, arguments: list[Expr], scope: Scope
    ) -> _Candidates:
        fits = {
            callee: self._fit(function, without_receiver(callee, arguments), scope)
            for callee, function in candidates.items()
        }
        best = max(fits.values())
        chosen = {callee: candidates[callee] for callee, fit in fits.items() if fit == best}
        # A member comes before an extension that fits no better.
        chosen = _without_trait(chosen, EXPLICIT_SELF) or chosen
        first = next(iter(chosen))
        if isinstance(first, v.Method):  # It hides the methods that it overrides.
            return {callee: chosen[callee] for callee in chosen if _owner(callee) == first.owner}
        return chosen

    def infer(
        self,
        function: Scope,
        arguments: list[Expr],
        scope: Scope,
        wanted: list[v.Variable | v.Passed],
    ) -> Bindings:
        """Bind the `wanted` type parameters of a function from the arguments of a call."""
        if not wanted:
            return {}
        bindings: Bindings = {}
        for position in range(len(function.parameters)):
            declared = self._evaluator.parameter(function, position)
            if any(each in wanted for each in v.unknowns(declared)):
                given = self._evaluator.evaluate(argument_for(function, position, arguments), scope)
                self.unify(declared, given, bindings, scope)
        return bindings

    def unify(
        self, declared: Values, given: Values, bindings: Bindings, scope: Scope, depth: int = 4
    ) -> None:
        """Bind the type parameters in `declared` to what stands in their place in `given`."""

        def pairwise(patterns: tuple[Values, ...], actual: tuple[Values, ...]) -> None:
            if depth:
                for pattern, values in zip(patterns, actual, strict=False):
                    self.unify(pattern, values, bindings, scope, depth - 1)

        for pattern in declared:
            if isinstance(pattern, v.Passed) or (isinstance(pattern, v.Variable) and given):
                bindings[pattern] = union([bindings.get(pattern, ()), given])
            elif isinstance(pattern, v.ClassOf):
                classes = [each for each in given if isinstance(each, Scope) and each.is_type]
                pairwise(((pattern.variable,),), (tuple(map(v.Instance, classes)),))
            elif isinstance(pattern, v.Signature) and v.unknowns(pattern.result):
                pairwise((pattern.result,), (self._evaluator.result_of(given, scope),))
            elif isinstance(pattern, v.Items | v.Instance):
                for each in given:
                    pairwise(v.groups_in(pattern), self._seen_as(pattern, each, scope))

    def _seen_as(
        self, pattern: v.Items | v.Instance, value: Value, scope: Scope
    ) -> tuple[Values, ...]:
        """The type arguments that a value has when it is taken for the pattern's type."""
        if isinstance(pattern, v.Items):
            return value.each if isinstance(value, v.Items) else ()
        classes = self._classes
        if isinstance(value, v.Instance):
            for ancestor in classes.lineage(value.of):
                if isinstance(ancestor, v.Instance) and ancestor.of is pattern.of:
                    bindings = classes.bindings(value, value)
                    return tuple([v.substitute(each, bindings) for each in ancestor.arguments])
        is_collection = not pattern.of.file.path and x.ITEM in pattern.of.binds
        if is_collection and not isinstance(value, v.External):
            return (self._evaluator.attribute((value,), x.ITEM, scope),)
        return ()

    def _fit(self, function: Scope, arguments: list[Expr], scope: Scope) -> tuple[bool, int, bool]:
        """A rank, highest for the best: known keywords, then types, then not being variadic."""
        self._evaluator.program.enter(function)
        if not accepts(function, arguments):
            return False, 0, False
        score = 0
        for position in range(len(function.parameters)):
            expr = argument_for(function, position, arguments)
            expr = expr[2] if x.code_of(expr) == x.KEYWORD else expr
            # A lambda's or a literal's own type may depend on the choice, so only its shape counts.
            if x.code_of(expr) == x.DEFINITION:
                inputs = len(scope.file.scopes[expr[1]].parameters)
                for each in self._evaluator.parameter(function, position):
                    if isinstance(each, v.Signature):
                        score += _SAME_ARITY if len(each.parameters) == inputs else 1
            elif expr is not None:
                declared = self._evaluator.parameter(function, position)
                given = self._evaluator.evaluate(expr, scope)
                scores = [self._match(wanted, value) for wanted in declared for value in given]
                score += max(scores, default=0)
        names = {x.TRAILING, *[name for name, _ in function.parameters]}
        keywords = [argument[1] for argument in arguments if x.code_of(argument) == x.KEYWORD]
        return names.issuperset(keywords), score, not function.traits & VARIADIC

    def _match(self, declared: Value, given: Value) -> int:
        classes = self._classes
        if isinstance(given, v.Variable):
            given = next(iter(classes.bounds(given)), given)
        if isinstance(declared, v.Signature) and v.function_in(given):
            return _SAME_TYPE
        if isinstance(declared, v.External) and isinstance(given, v.External):
            is_same = short_name(declared.name) == short_name(given.name).removesuffix("()")
            return _SAME_TYPE if is_same else 0
        if isinstance(given, v.Instance):
            wanted = v.class_or_value(declared)
            lineage = [v.class_or_value(ancestor) for ancestor in classes.lineage(given.of)]
            if wanted in lineage:
                return max(1, _SAME_TYPE - lineage.index(wanted))
            return _WRONG_TYPE if isinstance(declared, v.Instance) else 0
        wants_own_class = isinstance(declared, v.Instance) and declared.of.file.path
        is_external_type = isinstance(given, v.External) and not given.name.endswith(")")
        return _WRONG_TYPE if wants_own_class and is_external_type else 0


def _without_trait(candidates: _Candidates, trait: int) -> _Candidates:
    return {
        callee: function for callee, function in candidates.items() if not function.traits & trait
    }


def _definitions_of_prototypes(chosen: _Candidates, declared: _Candidates) -> _Candidates:
    """Default arguments are written on the prototype alone, so its definition may not have fit."""
    prototypes = [
        (_owner(callee), types_of(function))
        for callee, function in chosen.items()
        if function.traits & UNLISTED
    ]
    if not prototypes:
        return {}
    return {
        callee: function
        for callee, function in declared.items()
        if not function.file.language.overloads
        or (_owner(callee), types_of(function)) in prototypes
    }


def _owner(callee: Value) -> Value | None:
    return callee.owner if isinstance(callee, v.Method) else None
