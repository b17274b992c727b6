"""What an expression may stand for. A module, class or plain function is just its `Scope`."""

from collections.abc import Iterable

from msgspec import Struct

from openlore_gov.code.facts.records import Scope

MAX_ALTERNATIVES = 12
_MAX_EXTERNAL_NAME = 120


class Instance(Struct, frozen=True, cache_hash=True):
    of: Scope
    arguments: tuple["Values", ...] = ()  # Type arguments.


class Method(Struct, frozen=True):
    """A function that is bound to a receiver."""

    function: Scope
    receiver: "Value"
    owner: "Value"  # The receiver, as an instance of the class that has the function.


class Variable(Struct, frozen=True):
    """A type parameter. One named `SELF` is the receiver: its class, or any subclass."""

    name: str
    scope: Scope


class ClassOf(Struct, frozen=True):
    """The class of whatever a type parameter turns out to be."""

    variable: Variable


class Ancestors(Struct, frozen=True):
    """What `super` stands for inside a class."""

    of: Scope


class Passed(Struct, frozen=True):
    """Whatever is passed for a parameter that has no type."""

    function: Scope
    position: int


class Items(Struct, frozen=True):
    """A tuple, with the values at each position."""

    each: tuple["Values", ...]


class Signature(Struct, frozen=True):
    """The type of a function."""

    result: "Values"
    parameters: tuple["Values", ...] = ()


class Space(Struct, frozen=True):
    """A namespace, to which many files may add."""

    family: str
    name: str


class Folder(Struct, frozen=True):
    """A package without a file of its own."""

    path: str


class External(Struct, frozen=True):
    """Something outside the repository, named by how it is reached: `flask.Flask().route`."""

    name: str


Value = (
    Scope | Instance | Method | Variable | ClassOf | Ancestors | Passed | Items | Signature
    | Space | Folder | External
)  # fmt: skip
Values = tuple[Value, ...]
Bindings = dict[Value, Values]  # By `Variable` or `Passed`.

SELF = "<self>"


def union(groups: Iterable[Values]) -> Values:
    """The distinct values in order, up to `MAX_ALTERNATIVES`."""
    found: Values = ()
    for group in groups:
        found += group
    return tuple(dict.fromkeys(found))[:MAX_ALTERNATIVES] if len(found) > 1 else found


def extended(value: External, step: str) -> Values:
    """An external value after one more step, such as `.name` or `()`."""
    return (External(value.name + step),) if len(value.name) < _MAX_EXTERNAL_NAME else ()


def function_in(value: Value) -> Scope | None:
    if isinstance(value, Method):
        return value.function
    return value if isinstance(value, Scope) and value.kind == "function" else None


def is_component(value: Value) -> bool:
    """Whether this is the module of a Vue or Svelte file."""
    return isinstance(value, Scope) and value.kind == "module" and value.file.dialect.is_embedded


def class_or_value(value: Value) -> Value:
    """The class of an instance, without its type arguments. Any other value is unchanged."""
    return value.of if isinstance(value, Instance) else value


def classes_of(values: Values) -> Values:
    classes: list[Value] = []
    for value in values:
        if isinstance(value, Instance):
            classes.append(value.of)
        elif isinstance(value, Variable):
            classes.append(ClassOf(value))
        elif isinstance(value, External):
            classes.append(value)
    return tuple(classes)


def substitute(values: Values, bindings: Bindings) -> Values:
    """The values, with each bound type parameter replaced, however deep it lies."""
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
    """The type parameters and untyped parameters in values, which a call may yet bind."""
    if not depth:
        return []
    found: list[Variable | Passed] = []
    for value in values:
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
