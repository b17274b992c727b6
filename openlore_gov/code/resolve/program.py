"""The files of a snapshot with their facts, each decoded when it is first needed."""

import functools
from collections.abc import Iterator, Mapping

from msgspec import Struct

from openlore_gov.code import languages, roles, stored_facts
from openlore_gov.code.facts.layout import Layout
from openlore_gov.code.facts.records import OUTLINE, Call, Facts, Import, Scope, Summary, space_of
from openlore_gov.code.facts.semantics import Semantics
from openlore_gov.code.languages import Dialect

Directory = dict[str, list[str]]  # Paths, by the key of something that they declare.


class File(Struct, eq=False, dict=True):
    path: str  # Empty for a prelude.
    dialect: Dialect
    language: Semantics
    scopes: list[Scope]
    calls: list[Call]
    imports: list[Import]

    @functools.cached_property
    def is_test(self) -> bool:
        return roles.is_test(self.path)

    @functools.cached_property
    def spaces(self) -> dict[str, list[Scope]]:
        found: dict[str, list[Scope]] = {}
        for scope in self.scopes:
            if scope.space is not None:
                found.setdefault(scope.space, []).append(scope)
        return found


class Program:
    """Whatever is asked of it leaves a token in the memo. See `changed_tokens`."""

    def __init__(self, packed: Mapping[str, bytes], directory: Directory, layout: Layout) -> None:
        self._packed, self._directory = packed, directory
        self.layout, self.memo = layout, layout.memo
        self._files: dict[str, File] = {}
        self._preludes: dict[str, Scope] = {}

    def file(self, path: str) -> File | None:
        self.memo.reads.append(path)
        if path not in self._files and path in self._packed:
            dialect, packed = languages.graph_dialect_of(path), self._packed[path]
            assert dialect
            package = (
                stored_facts.summary_in(packed).package
                if languages.load_facts(dialect).space
                else ""
            )
            self._files[path] = _place(path, dialect, stored_facts.facts_in(packed), package)
        return self._files.get(path)

    def prelude(self, file: File) -> Scope:
        name = file.dialect.facts
        if name not in self._preludes:
            from openlore_gov.code.extraction import extract

            dialect = Dialect(
                name, file.language.prelude_grammar or file.dialect.grammar, facts=name
            )
            read = extract(dialect, file.language.prelude.encode())[1]
            self._preludes[name] = _place("", dialect, read, "").scopes[0]
        return self._preludes[name]

    def enter(self, scope: Scope) -> None:
        """Note that an answer depends on the text of the function that a scope lies in."""
        if scope.unit:
            self.memo.reads.append(f"{scope.file.path}::{scope.file.scopes[scope.unit].id}")

    def read_name(self, module: Scope, name: str) -> None:
        """Whether or not the module has it."""
        self.memo.reads.append(f"{module.file.path}::.{name}")

    def read_outline(self, file: File) -> None:
        self.memo.reads.append(f"{file.path}::{OUTLINE}")

    def read_whole(self, file: File) -> None:
        self.memo.reads.append(f"={file.path}")

    def declaring(self, family: str, space: str, name: str) -> list[Scope]:
        files = self._listed(f"{family} {space} {name}")
        return [scope for file in files for scope in file.spaces[space] if name in scope.binds]

    def has_space(self, family: str, space: str) -> bool:
        self.memo.reads.append(key := f"{family} {space}")
        return key in self._directory

    def extending(self, family: str, name: str) -> list[File]:
        return self._listed(f"{family}+{name}")

    def demanding(self, family: str, method: str) -> list[File]:
        return self._listed(f"{family}!{method}")

    def _listed(self, key: str) -> list[File]:
        self.memo.reads.append(key)
        return [file for path in self._directory.get(key, ()) if (file := self.file(path))]


def keys_of(path: str, dialect: Dialect, summary: Summary) -> list[str]:
    """A file's entries in the directory. One that only says that a namespace exists ends in NUL."""
    if not (summary.declares or summary.extends or summary.demands):
        return []
    language = languages.load_facts(dialect)
    family = language.family
    keys = [f"{family}+{name}" for name in summary.extends]
    keys += [f"{family}!{name}" for name in summary.demands]
    for inner, names in summary.declares.items() if language.space else ():
        assert language.space
        space = dotted(language.space(path, summary.package), inner)
        keys += [f"{family} {space} {name}" for name in names]
        keys += [f"{family} {each}\0" for each in outwards(space)]
    return sorted(set(keys))


def directory_of(keys: Mapping[str, list[str]]) -> Directory:
    directory: Directory = {}
    for path in sorted(keys):
        for key in keys[path]:
            if key.endswith("\0"):
                directory[key[:-1]] = []
            else:
                directory.setdefault(key, []).append(path)
    return directory


def changed_tokens(path: str, before: Mapping[str, int], after: Mapping[str, int]) -> Iterator[str]:
    """From a file's digests in two snapshots. An edit in a function concerns only its readers."""
    for unit in before.keys() | after.keys():
        if before.get(unit) != after.get(unit):
            yield f"{path}::{unit}" if unit else path


def dotted(*names: str) -> str:
    return ".".join(filter(None, names))


def outwards(space: str) -> Iterator[str]:
    while space:
        yield space
        space = space.rpartition(".")[0]


def _place(path: str, dialect: Dialect, read: Facts, package: str) -> File:
    language, scopes = languages.load_facts(dialect), read.scopes
    file = File(path, dialect, language, scopes, read.calls, read.imports)
    for scope in scopes:
        scope.file, scope.outer = file, scopes[scope.parent]
    scopes[0].outer = None
    if language.space and path:
        top = language.space(path, package)
        for scope in scopes:
            if scope.kind in ("module", "space"):
                scope.space = dotted(top, space_of(scope, scopes))
    return file
