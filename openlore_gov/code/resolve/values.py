"""What an expression may stand for. A module, a class and a plain function are their scope."""

from collections.abc import Iterable

from msgspec import Struct

from openlore_gov.code.facts.records import Scope

MAX_ALTERNATIVES = 12


class Instance(Struct, frozen=True, cache_hash=True):
    of: Scope
    arguments: tuple["Values", ...] = ()


class Method(Struct, frozen=True):
    function: Scope
    receiver: "Value"
    owner: "Value"  # The receiver, as an instance of the class that has the function.


class Variable(Struct, frozen=True):
    """A type parameter. With the name `SELF`, whichever subclass of its scope is at hand."""

    name: str
    scope: Scope


class ClassOf(Struct, frozen=True):
    variable: Variable


class Ancestors(Struct, frozen=True):
    of: Scope


class Passed(Struct, frozen=True):
    """Whatever is passed for a parameter that has no type."""

    function: Scope
    position: int


class Items(Struct, frozen=True):
    each: tuple["Values", ...]


class Signature(Struct, frozen=True):
    result: "Values"
    parameters: tuple["Values", ...] = ()


class Space(Struct, frozen=True):
    family: str
    name: str


class Folder(Struct, frozen=True):
    """A package without a file of its own."""

    path: str


class External(Struct, frozen=True):
    """Something from outside the repository, by the way to it: `flask.Flask().route`."""

    name: str


Value = (
    Scope | Instance | Method | Variable | ClassOf | Ancestors | Passed | Items | Signature
    | Space | Folder | External
)  # fmt: skip
Values = tuple[Value, ...]
Bindings = dict[Value, Values]  # By `Variable` or `Passed`.

SELF = "<self>"


def union(groups: Iterable[Values]) -> Values:
    found: Values = ()
    for group in groups:
        found += group
    return tuple(dict.fromkeys(found))[:MAX_ALTERNATIVES] if len(found) > 1 else found


def further(value: External, step: str) -> Values:
    return (External(value.name + step),) if len(value.name) < 120 else ()


def function_in(value: Value) -> Scope | None:
    if isinstance(value, Method):
        return value.function
    return value if isinstance(value, Scope) and value.kind == "function" else None


def classes_of(values: Values) -> Values:
    return tuple([
        value.of if isinstance(value, Instance)
        else ClassOf(value) if isinstance(value, Variable)
        else value
        for value in values
        if isinstance(value, Instance | Variable | External)
    ])  # fmt: skip


def substitute(values: Values, bindings: Bindings) -> Values:
    return union([_substitute(value, bindings) for value in values])


def _substitute(value: Value, bindings: Bindings) -> Values:
    def inner(groups: tuple[Values, ...]) -> tuple[Values, ...]:
        return tuple([substitute(group, bindings) for group in groups])

    if isinstance(value, Variable | Passed):
        return bindings.get(value, (value,))
    if isinstance(value, Instance) and value.arguments:
        return (Instance(value.of, inner(value.arguments)),)
    if isinstance(value, Method):
        receiver = next(iter(_substitute(value.receiver, bindings)), value.receiver)
        owner = next(iter(_substitute(value.owner, bindings)), value.owner)
        return (Method(value.function, receiver, owner),)
    if isinstance(value, ClassOf) and value.variable in bindings:
        return classes_of(bindings[value.variable])
    if isinstance(value, Items):
        return (Items(inner(value.each)),)
    if isinstance(value, Signature):
        return (Signature(substitute(value.result, bindings), inner(value.parameters)),)
    return (value,)


def unknowns(values: Values, depth: int = 6) -> list[Variable | Passed]:
    """What a call's arguments may yet settle."""
    found: list[Variable | Passed] = []
    for value in values if depth else ():
        if isinstance(value, Variable | Passed):
            found.append(value)
        elif isinstance(value, ClassOf):
            found.append(value.variable)
        elif isinstance(value, Instance | Items | Signature):
            for group in groups_in(value):
                found += unknowns(group, depth - 1)
    return found


def groups_in(value: Instance | Items | Signature) -> tuple[Values, ...]:
    if isinstance(value, Signature):
        return (value.result, *value.parameters)
    return value.arguments if isinstance(value, Instance) else value.each
