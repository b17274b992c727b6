"""What a call runs, and what it gives."""

from typing import TYPE_CHECKING

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.records import ABSTRACT, GETTER, Call, Scope
from openlore_gov.code.resolve import values as v
from openlore_gov.code.resolve.arguments import Arguments, argument_for, places, without_receiver
from openlore_gov.code.resolve.program import File
from openlore_gov.code.resolve.values import Bindings, Value, Values, union

if TYPE_CHECKING:
    from openlore_gov.code.resolve.evaluator import Evaluator


class Calls:
    def __init__(self, evaluator: "Evaluator") -> None:
        self._evaluator, self._program = evaluator, evaluator.program
        self._get = evaluator.memo.get
        self._arguments = Arguments(evaluator)
        self._by_name: dict[File, dict[str, list[Call]]] = {}

    def callees(self, file: File, call: Call) -> Values:
        found: Values = self._get(call, self._callees, call, file.scopes[call.scope])
        return found

    def result(self, file: File, number: int) -> Values:
        found: Values = self._get((file, number), self._result, file, file.calls[number])
        return found

    def apply(self, callees: Values, arguments: list[Expr], scope: Scope) -> Values:
        return union([self._apply(callee, arguments, scope) for callee in callees])

    def read(self, values: Values, scope: Scope) -> Values:
        """Getters give way to their results."""
        for value in values:
            if isinstance(value, v.Method) and value.function.traits & GETTER:
                return union([
                    self._apply(each, [], scope)
                    if isinstance(each, v.Method) and each.function.traits & GETTER
                    else (each,)
                    for each in values
                ])  # fmt: skip
        return values

    def constructors(self, cls: Scope, arguments: list[Expr], scope: Scope) -> Values:
        for name in cls.file.language.constructors:
            found = self._evaluator.classes.find(cls, name) or ()
            if methods := [each for each in found if isinstance(each, v.Method)]:
                own = [each for each in methods if each.owner == methods[0].owner]
                return self._arguments.choose(tuple(own), arguments, scope)
        return ()

    def functions(self, callee: Value, arguments: list[Expr], scope: Scope) -> Values:
        """The functions that calling something runs."""
        if cls := self.class_in(callee):
            return self.constructors(cls, arguments, scope)
        if isinstance(callee, v.Instance | v.Variable):
            found = self._evaluator.classes.member(callee, x.CALL, scope)
            return self._arguments.choose(tuple(filter(v.function_in, found)), arguments, scope)
        return (callee,) if v.function_in(callee) else ()

    def class_in(self, callee: Value) -> Scope | None:
        if isinstance(callee, v.ClassOf):
            bounds = self._evaluator.classes.bounds(callee.variable)
            return next((each.of for each in bounds if isinstance(each, v.Instance)), None)
        return callee if isinstance(callee, Scope) and callee.kind == "class" else None

    def parameter(self, function: Scope, position: int) -> Values:
        self._program.enter(function)
        declared = function.parameters[position][1]
        if declared is not None:
            return self._evaluator.evaluate(declared, function.outer)
        return (v.Passed(function, position),) if function.file.language.untyped else ()

    def passed(self, parameter: v.Passed) -> Values:
        found: Values = self._get(parameter, self._passed, parameter.function, parameter.position)
        return found

    def expected(self, file: File, number: int, position: int) -> Values:
        """The type of a parameter, for the sake of the lambda or literal that is passed for it."""
        found: Values = self._get(
            (file, number, position), self._expected, file, file.calls[number], position
        )
        return found

    def input(self, functions: Values, position: int) -> Values:
        found: list[Values] = []
        for value in functions:
            if isinstance(value, v.Signature):
                found += value.parameters[position : position + 1]
            elif isinstance(value, v.Instance):
                found.append(self.input(self._sole_method(value), position))
            elif (function := v.function_in(value)) and position < len(function.parameters):
                declared = self._get(
                    (function, position, "input"), self.parameter, function, position
                )
                found.append(v.substitute(declared, self._receiver_bindings(value)))
        return union(found)

    def _callees(self, call: Call, scope: Scope) -> Values:
        found = self._evaluator.evaluate(call.callee, scope)
        return self._arguments.choose(found, call.arguments, scope)

    def _result(self, file: File, call: Call) -> Values:
        scope, callees = file.scopes[call.scope], self.callees(file, call)
        found = self.apply(callees, call.arguments, scope)
        return v.substitute(found, self._written(callees, call, scope)) if call.types else found

    def _written(self, callees: Values, call: Call, scope: Scope) -> Bindings:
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
            if not (open_ := v.unknowns(returned)):
                return returned
            bindings = self._receiver_bindings(callee)
            if any(each not in bindings for each in open_):
                bindings = self._arguments.infer(function, given, scope, open_) | bindings
            return v.substitute(returned, bindings)
        if isinstance(callee, v.External):
            return v.further(callee, "()")
        if isinstance(callee, Scope):
            return self._construct(callee, arguments, scope) if callee.kind == "class" else ()
        if isinstance(callee, v.ClassOf):
            return (callee.variable,)
        if isinstance(callee, v.Signature):
            return callee.result
        if isinstance(callee, v.Passed):
            given_ = [each for each in self.passed(callee) if not isinstance(each, v.Passed)]
            return self.apply(tuple(given_), arguments, scope)
        return self.apply(self.functions(callee, arguments, scope), arguments, scope)

    def _returned(self, function: Scope) -> Values:
        self._program.enter(function)
        if function.result is not None:
            return self._evaluator.evaluate(function.result, function.outer)
        return self._evaluator.each(function.returns, function)

    def _construct(self, cls: Scope, arguments: list[Expr], scope: Scope) -> Values:
        variables = self._evaluator.classes.variables(cls) if arguments else ()
        bindings: Bindings = {}
        for each in self.constructors(cls, arguments, scope) if variables else ():
            if function := v.function_in(each):
                bindings |= self._arguments.infer(function, arguments, scope, v.unknowns(variables))
        return (v.Instance(cls, tuple([bindings.get(each, ()) for each in variables if bindings])),)

    def _receiver_bindings(self, callee: Value) -> Bindings:
        if not isinstance(callee, v.Method):
            return {}
        owner, classes = callee.owner, self._evaluator.classes
        bindings = classes.bindings(owner, callee.receiver) if isinstance(owner, v.Instance) else {}
        part = callee.function.outer
        part = part.outer if part.kind == "block" else part
        if part.kind == "extension":  # It has type parameters of its own.
            self._arguments.unify(classes.owners(part), (owner,), bindings, part)
        return bindings

    def _sole_method(self, instance: v.Instance) -> Values:
        """What a lambda stands for where an interface is asked for."""
        classes, cls = self._evaluator.classes, instance.of
        for kind in classes.lineage(cls) if cls.traits & ABSTRACT else ():
            for name in kind.of.binds if isinstance(kind, v.Instance) else ():
                found = classes.member(instance, name, cls)
                if any((each := v.function_in(one)) and each.traits & ABSTRACT for one in found):
                    return found
        return ()

    def _expected(self, file: File, call: Call, position: int) -> Values:
        scope, found = file.scopes[call.scope], []
        earlier = call.arguments[:position]
        given = call.arguments[position] if position < len(call.arguments) else None
        label = given[1] if given and x.code_of(given) == x.KEYWORD else None
        for callee in self.callees(file, call):
            for each in self.functions(callee, call.arguments, scope):
                function = v.function_in(each)
                if function and function.parameters:
                    shift = len(call.arguments) - len(without_receiver(each, call.arguments))
                    names = [name for name, _ in function.parameters]
                    place = len(names) if label == x.TRAILING else position - shift
                    place = names.index(label) if label and label in names else place
                    place = max(0, min(place, len(names) - 1))
                    if file.language.labels and (placed := places(function, call.arguments)):
                        place, earlier = placed[position], _before(position, call.arguments)
                    declared = self.parameter(function, place)
                    bindings = self._written((each,), call, scope) | self._receiver_bindings(each)
                    open_ = [one for one in v.unknowns(declared) if one not in bindings]
                    inferred = self._arguments.infer(function, earlier[shift:], scope, open_)
                    found.append(v.substitute(declared, inferred | bindings))
        return tuple([each for each in union(found) if not isinstance(each, v.Passed)])

    def _passed(self, function: Scope, position: int) -> Values:
        file, found = function.file, []
        self._program.read_whole(file)
        names = [function.name]
        if function.name in file.language.constructors:
            names.append("new" if file.language.singletons else function.outer.name)
        for call in [call for name in names if name for call in self._calls_of(file, name)][:8]:
            scope = file.scopes[call.scope]
            for callee in self.callees(file, call):
                for each in self.functions(callee, call.arguments, scope):
                    if v.function_in(each) is function:
                        given = argument_for(
                            function, position, without_receiver(each, call.arguments)
                        )
                        found.append(self._evaluator.evaluate(given, scope))
        return union(found)

    def _calls_of(self, file: File, name: str) -> list[Call]:
        if file not in self._by_name:
            by_name = self._by_name[file] = {}
            for call in file.calls:
                if call.arguments:
                    by_name.setdefault(x.last_name(call.callee), []).append(call)
        return self._by_name[file].get(name, [])


def _before(position: int, arguments: list[Expr]) -> list[Expr]:
    """The arguments with all their labels, but no values from this position on."""
    later = arguments[position:]
    blank = [(*each[:2], None) if x.code_of(each) == x.KEYWORD else None for each in later]
    return [*arguments[:position], *blank]
