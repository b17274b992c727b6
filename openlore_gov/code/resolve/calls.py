"""Works out which functions a call runs, and what it returns."""

from collections.abc import Iterator

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.records import ABSTRACT, GETTER, Call, Scope
from openlore_gov.code.resolve import containers
from openlore_gov.code.resolve import values as v
from openlore_gov.code.resolve.arguments import Arguments, argument_for, places, without_receiver
from openlore_gov.code.resolve.classes import Classes
from openlore_gov.code.resolve.evaluation import Evaluation
from openlore_gov.code.resolve.program import File
from openlore_gov.code.resolve.values import Bindings, Value, Values, union

_MAX_CALLERS = 8  # The calls that are looked at to learn what an untyped parameter holds.


class Calls:
    def __init__(self, evaluator: Evaluation, classes: Classes) -> None:
        self._evaluator, self._program = evaluator, evaluator.program
        self._get = evaluator.memo.get
        self._classes = classes
        self._arguments = Arguments(evaluator, classes)
        self._by_name: dict[File, dict[str, list[Call]]] = {}

    def callees(self, file: File, call: Call) -> Values:
        found: Values = self._get(call, self._callees, call, file.scopes[call.scope])
        return found

    def result(self, file: File, number: int) -> Values:
        found: Values = self._get((file, number), self._result, file, file.calls[number])
        return found

    def apply(self, callees: Values, arguments: list[Expr], scope: Scope) -> Values:
        """What calling any of these with the arguments returns."""
        return union([self._apply(callee, arguments, scope) for callee in callees])

    def read(self, values: Values, scope: Scope) -> Values:
        """The values, with each getter replaced by its result."""
        for value in values:
            if isinstance(value, v.Method) and value.function.traits & GETTER:
                return union([self._read(each, scope) for each in values])
        return values

    def _read(self, value: Value, scope: Scope) -> Values:
        if isinstance(value, v.Method) and value.function.traits & GETTER:
            return self._apply(value, [], scope)
        return (value,)

    def constructors(self, cls: Scope, arguments: list[Expr], scope: Scope) -> Values:
        for name in cls.file.language.constructors:
            found = self._classes.find(cls, name) or ()
            if methods := [each for each in found if isinstance(each, v.Method)]:
                nearest = [each for each in methods if each.owner == methods[0].owner]
                return self._arguments.choose(tuple(nearest), arguments, scope)
        return ()

    def functions(self, callee: Value, arguments: list[Expr], scope: Scope) -> Values:
        """The functions that calling something runs."""
        if cls := self.class_in(callee):
            return self.constructors(cls, arguments, scope)
        if isinstance(callee, v.Instance | v.Variable):
            found = () if arguments else self._classes.member(callee, x.BARE_CALL, scope)
            found = found or self._classes.member(callee, x.CALL, scope)
            return self._arguments.choose(tuple(filter(v.function_in, found)), arguments, scope)
        return (callee,) if v.function_in(callee) else ()

    def class_in(self, callee: Value) -> Scope | None:
        if isinstance(callee, v.ClassOf):
            bounds = self._classes.bounds(callee.variable)
            return next((each.of for each in bounds if isinstance(each, v.Instance)), None)
        return callee if isinstance(callee, Scope) and callee.kind == "class" else None

    def passed(self, parameter: v.Passed) -> Values:
        found: Values = self._get(parameter, self._passed, parameter.function, parameter.position)
        return found

    def expected(self, file: File, number: int, position: int) -> Values:
        """The type that a call expects of an argument, which gives a lambda or literal its own."""
        found: Values = self._get(
            (file, number, position), self._expected, file, file.calls[number], position
        )
        return found

    def input(self, functions: Values, position: int) -> Values:
        """The type of a parameter of a function, a function type or a functional interface."""
        found: list[Values] = []
        for value in functions:
            if isinstance(value, v.Signature):
                found += value.parameters[position : position + 1]
            elif isinstance(value, v.Instance):
                found.append(self.input(self._sole_method(value), position))
            elif (function := v.function_in(value)) and position < len(function.parameters):
                declared = self._get(
                    (function, position, "input"), self._evaluator.parameter, function, position
                )
                found.append(v.substitute(declared, self._receiver_bindings(value)))
        return union(found)

    def _callees(self, call: Call, scope: Scope) -> Values:
        found = self._evaluator.evaluate(call.callee, scope)
        return self._arguments.choose(found, call.arguments, scope)

    def _result(self, file: File, call: Call) -> Values:
        scope, callees = file.scopes[call.scope], self.callees(file, call)
        found = self.apply(callees, call.arguments, scope)
        if call.types:
            found = v.substitute(found, self._type_arguments(callees, call, scope))
        is_unknown = all(isinstance(each, v.External | v.Variable | v.Passed) for each in found)
        if is_unknown and containers.is_lookup(call, file.calls):
            return self._service(call, scope) or found
        return found

    def _service(self, call: Call, scope: Scope) -> Values:
        """What a container gives for a type argument, a class, or a token that has a type."""
        if call.types:
            return self._evaluator.evaluate(call.types[0], scope)
        services: list[Values] = []
        for key in self._evaluator.evaluate(call.arguments[0], scope):
            if isinstance(key, Scope) and key.kind == "class" and key.file.path:
                services.append((v.Instance(key),))
            elif isinstance(key, v.Instance) and not key.of.file.path:
                services.append(self._classes.member(key, x.PROVIDED, scope))
        return union(services)

    def _type_arguments(self, callees: Values, call: Call, scope: Scope) -> Bindings:
        """The type parameters that a call binds explicitly, as in `make<Cart>()`."""
        return {
            variable: self._evaluator.evaluate(written, scope)
            for function in filter(None, map(v.function_in, callees))
            for name, written in zip(function.generics, call.types, strict=False)
            for variable in self._evaluator.evaluate(name, function.outer)
        }

    def _apply(self, callee: Value, arguments: list[Expr], scope: Scope) -> Values:
        if function := v.function_in(callee):
            given = without_receiver(callee, arguments)
            returned: Values = self._get(function, self._returned, function)
            if not (unknowns := v.unknowns(returned)):
                return returned
            bindings = self._receiver_bindings(callee)
            if any(each not in bindings for each in unknowns):
                bindings = self._arguments.infer(function, given, scope, unknowns) | bindings
            return v.substitute(returned, bindings)
        if isinstance(callee, v.External):
            return v.extended(callee, "()")
        if v.is_component(callee):  # An instance has the members that its file exports.
            return (callee,)
        if isinstance(callee, Scope):
            return self._construct(callee, arguments, scope) if callee.kind == "class" else ()
        if isinstance(callee, v.ClassOf):
            return (callee.variable,)
        if isinstance(callee, v.Signature):
            return callee.result
        if isinstance(callee, v.Passed):
            passed = [each for each in self.passed(callee) if not isinstance(each, v.Passed)]
            return self.apply(tuple(passed), arguments, scope)
        return self.apply(self.functions(callee, arguments, scope), arguments, scope)

    def _returned(self, function: Scope) -> Values:
        self._program.enter(function)
        if function.result is not None:
            return self._evaluator.evaluate(function.result, function.outer)
        return self._evaluator.evaluate_all(function.returns, function)

    def _construct(self, cls: Scope, arguments: list[Expr], scope: Scope) -> Values:
        """An instance, with the type arguments that its constructor's arguments imply."""
        variables = self._classes.variables(cls) if arguments else ()
        if not variables:
            return (v.Instance(cls),)
        bindings: Bindings = {}
        for constructor in self.constructors(cls, arguments, scope):
            if function := v.function_in(constructor):
                bindings |= self._arguments.infer(function, arguments, scope, v.unknowns(variables))
        if not bindings:
            return (v.Instance(cls),)
        return (v.Instance(cls, tuple([bindings.get(variable, ()) for variable in variables])),)

    def _receiver_bindings(self, callee: Value) -> Bindings:
        if not isinstance(callee, v.Method):
            return {}
        owner, classes = callee.owner, self._classes
        bindings = classes.bindings(owner, callee.receiver) if isinstance(owner, v.Instance) else {}
        part = callee.function.outer
        part = part.outer if part.kind == "block" else part
        if part.kind == "extension":  # It has type parameters of its own.
            self._arguments.unify(classes.owners(part), (owner,), bindings, part)
        return bindings

    def _sole_method(self, instance: v.Instance) -> Values:
        """The abstract method that a lambda implements when it is passed as an interface."""
        cls = instance.of
        if not cls.traits & ABSTRACT:
            return ()
        for ancestor in self._classes.lineage(cls):
            if isinstance(ancestor, v.Instance):
                for name in ancestor.of.binds:
                    members = self._classes.member(instance, name, cls)
                    if any(map(_is_abstract, members)):
                        return members
        return ()

    def _expected(self, file: File, call: Call, position: int) -> Values:
        scope, types = file.scopes[call.scope], []
        earlier = call.arguments[:position]
        given = call.arguments[position] if position < len(call.arguments) else None
        label = given[1] if given and x.code_of(given) == x.KEYWORD else None
        for callee, function in self._targets(file, call):
            if not function.parameters:
                continue
            skipped = len(call.arguments) - len(without_receiver(callee, call.arguments))
            if file.language.labels and (placed := places(function, call.arguments)):
                place, earlier = placed[position], _before(position, call.arguments)
            else:
                place = _parameter_for(function, label, position - skipped)
            declared = self._evaluator.parameter(function, place)
            bindings = self._type_arguments((callee,), call, scope)
            bindings |= self._receiver_bindings(callee)
            unbound = [unknown for unknown in v.unknowns(declared) if unknown not in bindings]
            inferred = self._arguments.infer(function, earlier[skipped:], scope, unbound)
            types.append(v.substitute(declared, inferred | bindings))
        return tuple([value for value in union(types) if not isinstance(value, v.Passed)])

    def _passed(self, function: Scope, position: int) -> Values:
        file, values = function.file, []
        self._program.read_whole(file)
        names = [function.name]
        if function.name in file.language.constructors:
            names.append("new" if file.language.singletons else function.outer.name)
        calls = [call for name in names if name for call in self._calls_of(file, name)]
        for call in calls[:_MAX_CALLERS]:
            for callee, target in self._targets(file, call):
                if target is function:
                    arguments = without_receiver(callee, call.arguments)
                    given = argument_for(function, position, arguments)
                    values.append(self._evaluator.evaluate(given, file.scopes[call.scope]))
        return union(values)

    def _targets(self, file: File, call: Call) -> Iterator[tuple[Value, Scope]]:
        """Each function that a call may run, as it is called and as it is defined."""
        for callee in self.callees(file, call):
            for called in self.functions(callee, call.arguments, file.scopes[call.scope]):
                if function := v.function_in(called):
                    yield called, function

    def _calls_of(self, file: File, name: str) -> list[Call]:
        if file not in self._by_name:
            by_name = self._by_name[file] = {}
            for call in file.calls:
                if call.arguments:
                    by_name.setdefault(x.last_name(call.callee), []).append(call)
        return self._by_name[file].get(name, [])


def _is_abstract(value: Value) -> bool:
    function = v.function_in(value)
    return function is not None and bool(function.traits & ABSTRACT)


def _parameter_for(function: Scope, label: str | None, position: int) -> int:
    """The position of the parameter that takes an argument. The last takes any surplus."""
    names = [name for name, _ in function.parameters]
    if label and label in names:
        return names.index(label)
    if label == x.TRAILING:
        return len(names) - 1
    return max(0, min(position, len(names) - 1))


def _before(position: int, arguments: list[Expr]) -> list[Expr]:
    """The arguments with all their labels, but no values from this position on."""
    later = arguments[position:]
    blank = [(*each[:2], None) if x.code_of(each) == x.KEYWORD else None for each in later]
    return [*arguments[:position], *blank]
