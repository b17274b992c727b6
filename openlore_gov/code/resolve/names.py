"""Names in scopes, modules and namespaces."""

from typing import TYPE_CHECKING

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.layout import closeness
from openlore_gov.code.facts.records import STATIC, Scope
from openlore_gov.code.resolve import values as v
from openlore_gov.code.resolve.program import File, dotted, outwards
from openlore_gov.code.resolve.values import Value, Values, union

if TYPE_CHECKING:
    from openlore_gov.code.resolve.evaluator import Evaluator

_LOCAL = ("function", "block")
_AT_HAND = (x.DEFINITION, x.SELF)  # These are quicker to evaluate than to remember.


class Names:
    """Where a method may return None, that means "not declared", and `()` "declared, unknown"."""

    def __init__(self, evaluator: "Evaluator") -> None:
        self._evaluator, self._program = evaluator, evaluator.program
        self._get = evaluator.memo.get

    def look_up(self, name: str, start: Scope) -> Values:
        return self._evaluator.calls.read(self.find(name, start), start)

    def find(self, name: str, start: Scope) -> Values:
        """As `look_up`, but a getter is not read."""
        scope, is_in_function = start, False
        language = start.file.language
        while scope.kind != "module" or scope.space is not None:
            kind, found = scope.kind, None
            if scope.private and name in scope.private:
                return self._private(scope, name)
            if kind in _LOCAL:
                if name in scope.binds:
                    return self.bound(scope, name)
                if scope.wildcards:
                    found = self._through_wildcards(scope, name)
                is_in_function = is_in_function or kind == "function"
            elif scope.space is not None:
                found = self._get((scope, name, "visible"), self._in_spaces, scope, name)
            elif language.singletons:
                found = self._evaluator.classes.nested(scope, name)
            elif language.implicit_self and kind != "object" and not scope.traits & STATIC:
                found = self._evaluator.classes.visible(scope, name)
            elif language.open_class_bodies and not is_in_function and name in scope.binds:
                found = self.bound(scope, name) or None
            if found is not None:
                return found
            if scope.outer is None:
                break
            scope = scope.outer
        values: Values = self._get((scope, name, "global"), self._global, scope, name)
        return values

    def bound(self, scope: Scope, name: str) -> Values:
        exprs = scope.binds[name]
        if len(exprs) == 1 and (expr := exprs[0]).__class__ is list:
            is_untyped = expr[0] == x.PARAMETER and scope.parameters[expr[1]][1] is None
            if is_untyped or expr[0] in _AT_HAND:
                return self._evaluator.evaluate(expr, scope)
        values: Values = (
            self._get((scope, name), self._evaluator.each, exprs, scope) if exprs else ()
        )
        return values

    def builtin(self, name: str, file: File) -> Values:
        prelude = self._program.prelude(file)
        if name in prelude.private:
            return self._private(prelude, name)
        return self.bound(prelude, name) if name in prelude.binds else (v.External(name),)

    def imported(self, written: str, file: File) -> Values:
        values: Values = self._get((file, written), self._import, written, file)
        return values

    def member(self, module: Value, name: str, asker: File) -> Values:
        found = self.declared(module, name, asker)
        if found is None and isinstance(module, v.Space):
            return (v.External(dotted(module.name, name)),)
        return found or ()

    def declared(self, module: Value, name: str, asker: File) -> Values | None:
        found: Values | None
        if isinstance(module, v.Space):
            found = self._get((module, name), self._in_space, module, name)
            return found and nearest(found, asker, functions=False)
        if isinstance(module, v.Folder):
            return self._submodule(module.path, name, asker)
        if isinstance(module, Scope) and module.kind == "module":
            own: Values | None = self._get((module, name, "member"), self._in_module, module, name)
            return own
        if isinstance(module, Scope | v.Instance):
            cls = module if isinstance(module, Scope) else module.of
            if cls.is_type and self._evaluator.classes.has(cls, name):
                return self._evaluator.classes.member(module, name, cls)
        return None

    def _private(self, scope: Scope, name: str) -> Values:
        each = self._evaluator.each
        values: Values = self._get((scope, name, "private"), each, scope.private[name], scope)
        return values

    def _global(self, module: Scope, name: str) -> Values:
        if module.space is None:
            self._program.read_name(module, name)
            if name in module.private:
                return self._private(module, name)
            if name in module.binds:
                return self.bound(module, name)
            if found := self._through_wildcards(module, name):
                return found
        return self.builtin(name, module.file)

    def _in_spaces(self, scope: Scope, name: str) -> Values | None:
        file, own = scope.file, scope.space or ""
        language = file.language
        spaces = [*outwards(own), ""] if language.nested_spaces else [own]
        found = self.declared(v.Space(language.family, spaces[0]), name, file)
        if found is None or language.overloads:
            imported = self._through_wildcards(scope, name)
            if found is None or all(map(v.function_in, found + (imported or ()))):
                found = found if imported is None else (found or ()) + imported
        for space in spaces[1:] if found is None else ():
            if (found := self.declared(v.Space(language.family, space), name, file)) is not None:
                break
        return found

    def _in_module(self, module: Scope, name: str) -> Values | None:
        self._program.read_name(module, name)
        if name in module.binds:
            # A package may bind the name by importing it from itself.
            return (
                self.bound(module, name)
                or self._submodule(module.file.path, name, module.file)
                or ()
            )
        return self._submodule(module.file.path, name, module.file) or self._through_wildcards(
            module, name
        )

    def _in_space(self, space: v.Space, name: str) -> Values | None:
        scopes = self._program.declaring(space.family, space.name, name)
        found = tuple(dict.fromkeys([each for scope in scopes for each in self.bound(scope, name)]))
        if not scopes and self._program.has_space(space.family, dotted(space.name, name)):
            return (v.Space(space.family, dotted(space.name, name)),)
        return self._evaluator.classes.without_twins(found) if scopes else None

    def _through_wildcards(self, scope: Scope, name: str) -> Values | None:
        if not scope.wildcards or name == "default":
            return None
        modules: Values = self._get((scope, None), self._wildcards, scope)
        found = [self.declared(module, name, scope.file) for module in modules]
        known = [each for each in found if each is not None]
        return union(known) if known else None

    def _wildcards(self, scope: Scope) -> Values:
        return tuple(
            [each for expr in scope.wildcards for each in self._evaluator.evaluate(expr, scope)]
        )

    def _import(self, written: str, file: File) -> Values:
        located = file.language.locate(written, file.path, self._program.layout)
        return (v.External(written),) if located is None else self._module_at(located, file)

    def _submodule(self, path: str, name: str, file: File) -> Values | None:
        below = file.language.submodule
        located = below(path, name, self._program.layout) if below and path else None
        return None if located is None else self._module_at(located, file)

    def _module_at(self, path: str, asker: File) -> Values:
        language = asker.language
        if file := self._program.file(path):
            module = file.scopes[0]
            return (module if module.space is None else v.Space(language.family, module.space),)
        if not self._program.layout.has_folder(path):
            return ()
        if language.space:
            return (v.Space(language.family, language.space(f"{path}/".lstrip("/"), "")),)
        return (v.Folder(path),)


def nearest(values: Values, asker: File, *, functions: bool) -> Values:
    """Of several files' definitions of one global name, those that are most likely meant."""
    if len(values) < 2:
        return values

    def rank(scope: Scope) -> tuple[bool, ...] | tuple[int, ...]:
        file = scope.file
        return file is asker, asker.is_test or not file.is_test, closeness(file.path, asker.path)

    rivals = [each for each in values if isinstance(each, Scope)]
    rivals = [each for each in rivals if (each.kind == "function") == functions]
    best = max(map(rank, rivals), default=())
    return tuple([each for each in values if each not in rivals or rank(each) == best])
