"""Looks names up in scopes, modules and namespaces."""

from openlore_gov.code.facts.layout import closeness
from openlore_gov.code.facts.records import STATIC, Scope
from openlore_gov.code.facts.semantics import AutoImports
from openlore_gov.code.resolve import values as v
from openlore_gov.code.resolve.classes import Classes
from openlore_gov.code.resolve.evaluation import Evaluation
from openlore_gov.code.resolve.program import File, dotted, outwards
from openlore_gov.code.resolve.values import Value, Values, union

_LOCAL = ("function", "block")


class Names:
    """A result of None means that a name is not declared, and `()` that its value is unknown."""

    def __init__(self, evaluator: Evaluation, classes: Classes) -> None:
        self._evaluator, self._program = evaluator, evaluator.program
        self._classes = classes
        self._get, self._bound = evaluator.memo.get, evaluator.bound

    def find(self, name: str, start: Scope) -> Values:
        """What a bare name means in a scope. For a getter that is the function, not its result."""
        scope, is_in_function = start, False
        language = start.file.language
        while scope.kind != "module" or scope.space is not None:
            kind, found = scope.kind, None
            if scope.private and name in scope.private:
                return self._private(scope, name)
            if kind in _LOCAL:
                if name in scope.binds:
                    return self._bound(scope, name)
                if scope.wildcards:
                    found = self._through_wildcards(scope, name)
                is_in_function = is_in_function or kind == "function"
            elif scope.space is not None:
                found = self._get((scope, name, "visible"), self._in_spaces, scope, name)
            elif language.singletons:
                found = self._classes.nested(scope, name)
            elif language.implicit_self and kind != "object" and not scope.traits & STATIC:
                found = self._classes.visible(scope, name)
            elif language.open_class_bodies and not is_in_function and name in scope.binds:
                found = self._bound(scope, name) or None
            if found is not None:
                return found
            if scope.outer is None:
                break
            scope = scope.outer
        values: Values = self._get((scope, name, "global"), self._global, scope, name)
        return values

    def builtin(self, name: str, file: File) -> Values:
        prelude = self._program.prelude(file)
        if name in prelude.private:
            return self._private(prelude, name)
        return self._bound(prelude, name) if name in prelude.binds else (v.External(name),)

    def imported(self, written: str, file: File) -> Values:
        values: Values = self._get((file, written), self._import, written, file)
        return values

    def member(self, module: Value, name: str, from_file: File) -> Values:
        found = self.declared(module, name, from_file)
        if found is None and isinstance(module, v.Space):
            return (v.External(dotted(module.name, name)),)
        return found or ()

    def declared(self, module: Value, name: str, from_file: File) -> Values | None:
        found: Values | None
        if isinstance(module, v.Space):
            found = self._get((module, name), self._in_space, module, name)
            return found and nearest(found, from_file, functions=False)
        if isinstance(module, v.Folder):
            return self._submodule(module.path, name, from_file)
        if isinstance(module, Scope) and module.kind == "module":
            member: Values | None = self._get(
                (module, name, "member"), self._in_module, module, name
            )
            return member
        if isinstance(module, Scope | v.Instance):
            cls = module if isinstance(module, Scope) else module.of
            if cls.is_type and self._classes.has(cls, name):
                return self._classes.member(module, name, cls)
        return None

    def _private(self, scope: Scope, name: str) -> Values:
        evaluate, exprs = self._evaluator.evaluate_all, scope.private[name]
        values: Values = self._get((scope, name, "private"), evaluate, exprs, scope)
        return values

    def _global(self, module: Scope, name: str) -> Values:
        if module.space is None:
            self._program.read_name(module, name)
            if name in module.private:
                return self._private(module, name)
            if name in module.binds:
                return self._bound(module, name)
            if found := self._through_wildcards(module, name):
                return found
            if found := self._auto_imported(name, module.file):
                return found
        return self.builtin(name, module.file)

    def _auto_imported(self, name: str, file: File) -> Values:
        find = file.language.auto_imports
        for table in find(file.path, self._program.layout) if find and file.path else ():
            found: Values = self._get((table, name), self._in_auto_imports, table, name)
            if found:
                return found
        return ()

    def _in_auto_imports(self, table: AutoImports, name: str) -> Values:
        is_tag = name.startswith("<")
        places = [] if is_tag else [(path, name) for path in table.modules]
        if name in table.named:
            places.append(table.named[name])
        for path, exported in places:
            if file := self._program.file(path):
                if is_tag and file.dialect.is_embedded:
                    return (file.scopes[0],)
                if (found := self.declared(file.scopes[0], exported, file)) is not None:
                    return found
        return ()

    def _in_spaces(self, scope: Scope, name: str) -> Values | None:
        file, innermost = scope.file, scope.space or ""
        language = file.language
        spaces = [*outwards(innermost), ""] if language.nested_spaces else [innermost]
        found = self.declared(v.Space(language.family, spaces[0]), name, file)
        if found is None or language.overloads:
            imported = self._through_wildcards(scope, name)
            if found is None or all(map(v.function_in, found + (imported or ()))):
                found = found if imported is None else (found or ()) + imported
        if found is not None:
            return found
        for space in spaces[1:]:
            if (found := self.declared(v.Space(language.family, space), name, file)) is not None:
                return found
        return None

    def _in_module(self, module: Scope, name: str) -> Values | None:
        self._program.read_name(module, name)
        file = module.file
        if name in module.binds:
            # A package may bind the name by importing it from itself.
            return self._bound(module, name) or self._submodule(file.path, name, file) or ()
        return self._submodule(file.path, name, file) or self._through_wildcards(module, name)

    def _in_space(self, space: v.Space, name: str) -> Values | None:
        scopes = self._program.declaring(space.family, space.name, name)
        found = tuple(
            dict.fromkeys([each for scope in scopes for each in self._bound(scope, name)])
        )
        if not scopes and self._program.has_space(space.family, dotted(space.name, name)):
            return (v.Space(space.family, dotted(space.name, name)),)
        return self._classes.merge_reopened(found) if scopes else None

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
        if not (path and file.language.submodule):
            return None
        located = file.language.submodule(path, name, self._program.layout)
        return None if located is None else self._module_at(located, file)

    def _module_at(self, path: str, from_file: File) -> Values:
        language = from_file.language
        if file := self._program.file(path):
            module = file.scopes[0]
            return (module if module.space is None else v.Space(language.family, module.space),)
        if not self._program.layout.has_folder(path):
            return ()
        if language.space:
            return (v.Space(language.family, language.space(f"{path}/".lstrip("/"), "")),)
        return (v.Folder(path),)


def nearest(values: Values, from_file: File, *, functions: bool) -> Values:
    """Where several files define one global name, keep the definitions closest to `from_file`.

    With `functions` only functions compete, and without it only other definitions.
    """
    if len(values) < 2:
        return values

    def rank(scope: Scope) -> tuple[bool, bool, int]:
        file = scope.file
        is_usable = from_file.is_test or not file.is_test
        return file is from_file, is_usable, closeness(file.path, from_file.path)

    rivals = [each for each in values if isinstance(each, Scope)]
    rivals = [each for each in rivals if (each.kind == "function") == functions]
    best = max(map(rank, rivals), default=())
    return tuple([each for each in values if each not in rivals or rank(each) == best])
