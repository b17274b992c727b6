"""Members of classes and instances: inheritance, extensions and type arguments."""

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.records import ABSTRACT, EXPLICIT_SELF, GETTER, OPEN, Scope
from openlore_gov.code.resolve import values as v
from openlore_gov.code.resolve.evaluation import Evaluation
from openlore_gov.code.resolve.program import dotted
from openlore_gov.code.resolve.values import Bindings, Value, Values, union

Type = v.Instance | v.External  # A class with its type arguments, or a type from outside.

_MAX_HOPS = 4  # Through pointers, wrappers, bounds and untyped parameters, to reach a member.
# These tell apart what is remembered of one scope. A string would clash with a name that it binds.
_OWNERS, _VARIABLES, _LINEAGE, _BASES, _PARTS, _DECLARATIONS, _DERIVED = range(7)


class Classes:
    def __init__(self, evaluator: Evaluation) -> None:
        self._evaluator, self._program = evaluator, evaluator.program
        self._get = evaluator.memo.get

    def member(self, value: Value, name: str, scope: Scope, depth: int = 0) -> Values:
        """A member of a class or an instance. For a getter that is the function, not its result."""
        if isinstance(value, v.Instance):
            found = self.find(value.of, name)
            if found:
                return v.substitute(found, self.bindings(value, value))
            if (
                found is None
                and depth < _MAX_HOPS
                and name != x.TARGET
                and self.find(value.of, x.TARGET)
            ):
                inner = self._evaluator.attribute((value,), x.TARGET, scope)
                return union([self.member(each, name, scope, depth + 1) for each in inner])
            return ()
        if isinstance(value, v.Variable):
            if value.name == v.SELF:
                return (
                    self.find(value.scope, name)
                    or self._through_target(value, name, scope)
                    or self._from_hosts(value.scope, name)
                )
            return union(
                [self._of_bound(bound, value, name, scope, depth) for bound in self.bounds(value)]
            )
        if isinstance(value, v.External):
            return self._from_extension(value, name, scope) or v.extended(value, f".{name}")
        if isinstance(value, Scope):
            return self._static(value, v.Instance(value), name) if value.is_type else ()
        if isinstance(value, v.ClassOf):
            bounds = [each for each in self.bounds(value.variable) if isinstance(each, v.Instance)]
            return union([self._static(each.of, value.variable, name) for each in bounds])
        if isinstance(value, v.Ancestors):
            return self._search(value.of, name, 1) or ()
        if isinstance(value, v.Passed) and depth < _MAX_HOPS:
            given = self._evaluator.passed(value)
            return union([self.member(each, name, scope, depth + 1) for each in given])
        if isinstance(value, v.Items):
            listed = self._evaluator.collection(scope.file.language.list, union(value.each), scope)
            return union([self.member(each, name, scope) for each in listed])
        return ()

    def find(self, cls: Scope, name: str) -> Values | None:
        """A member in terms of the class's own type parameters. None if it is not declared."""
        found: Values | None = self._get((cls, name, "found"), self._search, cls, name, 0)
        return found

    def may_define(self, value: Value, name: str) -> bool:
        """Whether a member may be a function or a class. It saves evaluating mere fields."""
        if isinstance(value, v.Instance):
            cls = value.of
        elif isinstance(value, v.Variable) and value.name == v.SELF:
            cls = value.scope
        else:
            return not isinstance(value, v.Passed)
        has_extensions = bool(cls.file.language.family)
        return has_extensions or name in self._get((cls, None, "defined"), self._defined, cls)

    def _defined(self, cls: Scope) -> set[str]:
        return {
            name
            for type_ in self.lineage(cls)
            if isinstance(type_, v.Instance)
            for name, exprs in type_.of.binds.items()
            if type_.of.kind == "object" or any(x.code_of(each) == x.DEFINITION for each in exprs)
        }

    def has(self, cls: Scope, name: str) -> bool:
        return self.find(cls, name) is not None

    def visible(self, scope: Scope, name: str) -> Values | None:
        """What a bare name means inside a class or an extension."""
        for value in self.self_in(scope):
            if isinstance(value, v.Variable) and value.name == v.SELF:
                if (found := self.find(value.scope, name)) is not None:
                    return found
            else:
                found = self.member(value, name, scope)
                if found and not isinstance(found[0], v.External):
                    return found
        return self._evaluator.bound(scope, name) if name in scope.binds else None

    def nested(self, cls: Scope, name: str) -> Values | None:
        """What a class itself declares. Its bases are not evaluated, so they may use this."""
        first = self._first_declaration(cls)
        type_, receiver = v.Instance(first), v.Variable(v.SELF, first)
        family = cls.file.language.family
        found: Values | None = self._get(
            (first, name, "nested"), self._declared_by, type_, receiver, name, family
        )
        return found

    def self_in(self, scope: Scope) -> Values:
        """What `self` or `this` stands for in a scope."""
        # An object literal is the receiver only of those functions that are marked `OPEN`.
        may_be_object = False
        while not scope.is_type or (scope.kind == "object" and not may_be_object):
            if scope.outer is None:
                return ()
            if scope.kind != "block":
                may_be_object = bool(scope.traits & OPEN)
            scope = scope.outer
        if scope.kind != "extension":
            return (v.Variable(v.SELF, self._first_declaration(scope)),)
        return tuple([
            v.Variable(v.SELF, owner.of) if isinstance(owner, v.Instance) else owner
            for owner in self.owners(scope)
        ])  # fmt: skip

    def super_in(self, scope: Scope) -> Values:
        selves = [each for each in self.self_in(scope) if isinstance(each, v.Variable)]
        return tuple([v.Ancestors(each.scope) for each in selves])

    def owners(self, extension: Scope) -> Values:
        """The types that an extension adds members to."""
        owners: Values = self._get(
            (extension, _OWNERS), self._evaluator.evaluate, extension.owner, extension.outer
        )
        return owners

    def bounds(self, variable: v.Variable) -> Values:
        """The upper bounds of a type parameter."""
        if variable.name == v.SELF:
            return (self.generic(variable.scope),)
        key = f"<{variable.name}"
        return self._evaluator.bound(variable.scope, key) if key in variable.scope.binds else ()

    def generic(self, cls: Scope) -> v.Instance:
        """A class with its own type parameters as arguments."""
        return v.Instance(cls, tuple([(each,) for each in self.variables(cls)]))

    def variables(self, cls: Scope) -> Values:
        """The type parameters of a class."""
        if not (cls.generics or (cls.bases and cls.file.language.untyped)):
            return ()
        variables: Values = self._get((cls, _VARIABLES), self._variables, cls)
        return variables

    def bindings(self, instance: v.Instance, receiver: Value) -> Bindings:
        """What `SELF` and the type parameters stand for in the members of an instance."""
        bindings: Bindings = {v.Variable(v.SELF, instance.of): (receiver,)}
        if instance.arguments:
            bindings.update(zip(self.variables(instance.of), instance.arguments, strict=False))
        return bindings

    def lineage(self, cls: Scope) -> tuple[Type, ...]:
        """The class and its ancestors, in the order in which members are looked for."""
        lineage: tuple[Type, ...] = self._get((cls, _LINEAGE), self._lineage, cls)
        return lineage or (v.Instance(cls),)

    def bases(self, cls: Scope) -> Values:
        bases: Values = self._get((cls, _BASES), self._bases, cls)
        return bases

    def parts(self, type_: Type, family: str) -> tuple[Scope, ...]:
        """A type's declaration, with the extensions and reopened classes that add to it."""
        key = type_.of if isinstance(type_, v.Instance) else type_
        if not family:
            return (key,) if isinstance(key, Scope) else ()
        parts: tuple[Scope, ...] = self._get((key, family, _PARTS), self._parts, key, family)
        return parts or ((key,) if isinstance(key, Scope) else ())

    def merge_reopened(self, values: Values) -> Values:
        """Replace each declaration of a reopened or partial class with the first."""
        merged = [
            self._first_declaration(each) if isinstance(each, Scope) else each for each in values
        ]
        return tuple(dict.fromkeys(merged))

    def _first_declaration(self, cls: Scope) -> Scope:
        if cls.kind != "class" or not cls.traits & OPEN:
            return cls
        declarations: tuple[Scope, ...] = self._get((cls, _DECLARATIONS), self._declarations, cls)
        return declarations[0] if declarations else cls

    def _declarations(self, cls: Scope) -> tuple[Scope, ...]:
        name = _full_name(cls)
        files = self._program.extending(cls.file.language.family, cls.name, cls.file)
        scopes = [each for file in files for each in file.scopes if each.name == cls.name]
        declarations = [each for each in scopes if each.traits & OPEN and _full_name(each) == name]
        return tuple(sorted(declarations, key=lambda each: each.file.is_test))

    def _parts(self, key: Scope | v.External, family: str) -> tuple[Scope, ...]:
        name = key.name.rpartition(".")[2]
        found = [key] if isinstance(key, Scope) else []
        if isinstance(key, Scope) and key.traits & OPEN and key.kind == "class":
            found += self._get((key, _DECLARATIONS), self._declarations, key)
        home = key.file if isinstance(key, Scope) else None
        for file in self._program.extending(family, name, home):
            for scope in file.scopes:
                if scope.kind == "extension" and x.last_name(scope.owner) == name:
                    self._program.enter(scope)
                    owners = self.owners(scope)
                    if isinstance(key, v.External):
                        if any(isinstance(owner, v.External) for owner in owners):
                            found.append(scope)
                    elif any(isinstance(each, v.Instance) and each.of is key for each in owners):
                        found.append(scope)
        return tuple(dict.fromkeys(found))

    def _variables(self, cls: Scope) -> Values:
        if cls.generics:
            found = [self._evaluator.evaluate(name, cls.outer) for name in cls.generics]
            return tuple([each[0] if each else v.External("") for each in found])
        return tuple(dict.fromkeys(v.unknowns(self.bases(cls))))

    def _bases(self, cls: Scope) -> Values:
        found: Values = ()
        for part in self.parts(v.Instance(cls), cls.file.language.family):
            for base in part.bases:
                found += self._evaluator.evaluate(base, part.outer)
        return found

    def _lineage(self, cls: Scope) -> tuple[Type, ...]:
        ancestors: list[Type] = []
        for base in self.bases(cls):
            if isinstance(base, v.External):
                ancestors.append(base)
            elif isinstance(base, v.Instance):
                inherited = self.lineage(base.of)
                if base.arguments:
                    inherited = v.substitute(inherited, self.bindings(base, base))  # type: ignore[assignment]
                ancestors += inherited
        # A shared ancestor comes after all that inherit from it.
        last = {v.class_or_value(ancestor): ancestor for ancestor in reversed(ancestors)}
        last.pop(cls, None)
        return (self.generic(cls), *reversed(last.values()))

    def _search(self, cls: Scope, name: str, skip: int) -> Values | None:
        """Look for a member along the lineage, leaving out the first `skip` classes."""
        language, receiver = cls.file.language, v.Variable(v.SELF, cls)
        found: Values | None = None
        for type_ in self.lineage(cls)[skip:]:
            members = self._declared_by(type_, receiver, name, language.family)
            if members is not None:
                found = (found or ()) + members
                if members and not (language.overloads and _may_be_overloaded(members[0])):
                    break
        return found

    def _declared_by(self, type_: Type, receiver: Value, name: str, family: str) -> Values | None:
        """What one type declares, without its ancestors."""
        found: Values | None = None
        for part in self.parts(type_, family):
            if name in part.binds:
                values = self.merge_reopened(self._evaluator.bound(part, name))
                functions = [
                    each for each in values if isinstance(each, Scope) and _is_method(each, part)
                ]
                fields = tuple([each for each in values if each not in functions])
                if fields and isinstance(type_, v.Instance):
                    fields = v.substitute(fields, self.bindings(type_, receiver))
                methods = [v.Method(each, receiver, type_) for each in functions]
                found = (*(found or ()), *methods, *fields)
        return found

    def _static(self, cls: Scope, instance: Value, name: str) -> Values:
        """A member that is reached through the class, and not through an instance."""
        if not cls.file.language.singletons:
            found = self.find(cls, name)
        elif name[:1].isupper():
            found = self.nested(cls, name) or self.find(cls, name)
        else:
            found = self._get((cls, name, "singleton"), self._singleton, cls, name)
        found = v.substitute(found or (), {v.Variable(v.SELF, cls): (instance,)})
        return tuple([_unbound(each) for each in found])

    def _singleton(self, cls: Scope, name: str) -> Values:
        """A method of the class object itself, as in Ruby, which a mixin may supply."""
        receiver, family = v.Variable(v.SELF, cls), cls.file.language.family
        for type_ in self.lineage(cls):
            is_mixin = (
                isinstance(type_, v.Instance) and type_.of is not cls and type_.of.traits & ABSTRACT
            )
            if not is_mixin and (
                members := self._declared_by(type_, receiver, x.SINGLETON + name, family)
            ):
                return members
            added = self._declared_by(
                type_, receiver, x.EXTENDING if is_mixin else x.EXTENDED, family
            )
            for each in reversed(added or ()):
                if not isinstance(each, v.External) and (found := self.member(each, name, cls)):
                    return found
        return (v.ClassOf(receiver),) if name == "new" else ()

    def _of_bound(
        self, bound: Value, receiver: Value, name: str, scope: Scope, depth: int
    ) -> Values:
        if isinstance(bound, v.Instance):
            return v.substitute(self.find(bound.of, name) or (), self.bindings(bound, receiver))
        return self.member(bound, name, scope, depth + 1) if depth < _MAX_HOPS else ()

    def _through_target(self, receiver: v.Variable, name: str, scope: Scope) -> Values:
        has_target = scope.file.language.family and self.find(receiver.scope, x.TARGET)
        return self.member(self.generic(receiver.scope), name, scope) if has_target else ()

    def _from_hosts(self, mixin: Scope, name: str) -> Values:
        """A member that a class uses and lacks, from the classes that are derived from it."""
        if not (mixin.file.language.mixins and mixin.kind == "class"):
            return ()
        found: Values = self._get((mixin, name, "hosted"), self._search_hosts, mixin, name)
        return found

    def _search_hosts(self, mixin: Scope, name: str) -> Values:
        hosts: tuple[Scope, ...] = self._get((mixin, _DERIVED), self._derived, mixin)
        found: list[Values] = []
        for host in hosts:
            members = self.find(host, name) or ()
            is_stub = all((f := v.function_in(each)) and f.traits & ABSTRACT for each in members)
            found.append((self._from_hosts(host, name) or members) if is_stub else members)
        return union(found)

    def _derived(self, cls: Scope) -> tuple[Scope, ...]:
        """The classes outside functions that have this one as a direct base."""
        found = []
        for file in self._program.inheriting(cls):
            self._program.read_outline(file)
            for scope in file.scopes:
                is_candidate = scope.kind == "class" and not scope.unit
                if is_candidate and cls.name in map(x.base_name, scope.bases):
                    host = self._first_declaration(scope)
                    if cls in map(v.class_or_value, self.bases(host)):
                        found.append(host)
        return tuple(found)

    def _from_extension(self, value: v.External, name: str, scope: Scope) -> Values | None:
        family = scope.file.language.family
        if not family or value.name.endswith(")"):  # The type of a call's result is not known.
            return None
        return self._declared_by(value, value, name, family)


def _is_method(value: Scope, cls: Scope) -> bool:
    if value.kind != "function":
        return False
    outer = value.outer
    return outer is cls or outer.outer is cls or bool(value.traits & EXPLICIT_SELF)


def _may_be_overloaded(value: Value) -> bool:
    return isinstance(value, v.Method) and not value.function.traits & GETTER


def _unbound(value: Value) -> Value:
    """A method that takes its instance as an argument is a plain function on its class."""
    if isinstance(value, v.Method):
        traits = value.function.traits
        if traits & EXPLICIT_SELF and not traits & GETTER:
            return value.function
    return value


def _full_name(scope: Scope) -> str:
    names = []
    while scope.space is None and scope.outer is not None:
        names.append(scope.name)
        scope = scope.outer
    return dotted(scope.space or "", *reversed(names))
