"""The files of a snapshot with their facts, each decoded when it is first needed."""

import functools
from collections.abc import Callable, Iterator, Mapping

from msgspec import Struct

from openlore_gov.code import languages, roles, stored_facts
from openlore_gov.code.facts.layout import Layout
from openlore_gov.code.facts.records import OUTLINE, Call, Facts, Import, Scope, Summary, space_of
from openlore_gov.code.facts.semantics import Semantics
from openlore_gov.code.languages import Dialect

# Paths, by what the files declare. The keys have these forms:
#   "family space name"   the files that bind a name in a namespace
#   "family space"        no files: the namespace exists
#   "family+Type"         the files that add members to a type of that name
#   "family!method"       the files with an interface that requires a method of that name
#   "family<Type"         the files with a class that has a base of that name
Directory = dict[str, list[str]]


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
    """Each question records a token in the memo, by which an update finds stale answers.

    `packed_facts` gives the stored facts of a path, or None if it has none. `directory` gives a
    directory that covers a family of languages. Both are called only when the answer is needed.
    """

    def __init__(
        self,
        packed_facts: Callable[[str], bytes | None],
        directory: Callable[[str], Directory],
        layout: Layout,
    ) -> None:
        self._packed_facts, self._directory = packed_facts, directory
        self.layout, self.memo = layout, layout.memo
        self._files: dict[str, File] = {}
        self._preludes: dict[str, Scope] = {}

    def file(self, path: str) -> File | None:
        self.memo.reads.append(path)
        if path not in self._files and (packed := self._packed_facts(path)):
            dialect = languages.graph_dialect_of(path)
            assert dialect
            has_spaces = languages.load_facts(dialect).space is not None
            package = stored_facts.summary_in(packed).package if has_spaces else ""
            self._files[path] = _place(path, dialect, stored_facts.facts_in(packed), package)
        return self._files.get(path)

    def prelude(self, file: File) -> Scope:
        """The module that declares the built-in types of a file's language."""
        name = file.dialect.facts
        if name not in self._preludes:
            from openlore_gov.code.extraction import extract

            grammar = file.language.prelude_grammar or file.dialect.grammar
            dialect = Dialect(name, grammar, facts=name)
            facts = extract(dialect, file.language.prelude.encode())[1]
            self._preludes[name] = _place("", dialect, facts, "").scopes[0]
        return self._preludes[name]

    def enter(self, scope: Scope) -> None:
        """Note that an answer depends on the text of the function that a scope lies in."""
        if scope.unit:
            self.memo.reads.append(f"{scope.file.path}::{scope.file.scopes[scope.unit].id}")

    def read_name(self, module: Scope, name: str) -> None:
        """Note that an answer depends on a top-level name, even if the module lacks it."""
        self.memo.reads.append(f"{module.file.path}::.{name}")

    def read_outline(self, file: File) -> None:
        """Note that an answer depends on all of a file that lies outside its functions."""
        self.memo.reads.append(f"{file.path}::{OUTLINE}")

    def read_whole(self, file: File) -> None:
        """Note that an answer depends on every byte of a file."""
        self.memo.reads.append(f"={file.path}")

    def declaring(self, family: str, space: str, name: str) -> list[Scope]:
        files = self._listed(family, f"{family} {space} {name}")
        return [scope for file in files for scope in file.spaces[space] if name in scope.binds]

    def has_space(self, family: str, space: str) -> bool:
        self.memo.reads.append(key := f"{family} {space}")
        return key in self._directory(family)

    def extending(self, family: str, name: str, home: File | None = None) -> list[File]:
        """`home` declares the type. It tells a program that has no directory where to look."""
        return self._listed(family, f"{family}+{name}")

    def demanding(self, family: str, method: str) -> list[File]:
        return self._listed(family, f"{family}!{method}")

    def inheriting(self, cls: Scope) -> list[File]:
        """The files that may derive a class from this one. Tests count only for tests."""
        family = cls.file.language.family
        self.memo.reads.append(key := f"{family}<{cls.name}")
        paths = self._directory(family).get(key, ())
        wanted = (path for path in paths if cls.file.is_test or not roles.is_test(path))
        return [file for path in wanted if (file := self.file(path))]

    def _listed(self, family: str, key: str) -> list[File]:
        self.memo.reads.append(key)
        paths = self._directory(family).get(key, ())
        return [file for path in paths if (file := self.file(path))]


def keys_of(path: str, dialect: Dialect, summary: Summary) -> list[str]:
    """A file's entries in the directory. One that only says that a namespace exists ends in NUL."""
    if not (summary.declares or summary.extends or summary.demands or summary.inherits):
        return []
    language = languages.load_facts(dialect)
    family = language.family
    keys = [f"{family}+{name}" for name in summary.extends]
    keys += [f"{family}!{name}" for name in summary.demands]
    keys += [f"{family}<{name}" for name in summary.inherits]
    if language.space:
        for inner, names in summary.declares.items():
            space = dotted(language.space(path, summary.package), inner)
            keys += [f"{family} {space} {name}" for name in names]
            keys += [f"{family} {enclosing}\0" for enclosing in outwards(space)]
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
    """The tokens that an edit makes stale, from the file's digests before and after it."""
    for unit in before.keys() | after.keys():
        if before.get(unit) != after.get(unit):
            yield f"{path}::{unit}" if unit else path


def dotted(*names: str) -> str:
    """Join the names that are not empty."""
    return ".".join([name for name in names if name])


def outwards(space: str) -> Iterator[str]:
    """`a.b.c`, then `a.b`, then `a`."""
    while space:
        yield space
        space = space.rpartition(".")[0]


def _place(path: str, dialect: Dialect, facts: Facts, package: str) -> File:
    """Give facts their path, and link each scope to its file, its parent and its namespace."""
    language, scopes = languages.load_facts(dialect), facts.scopes
    file = File(path, dialect, language, scopes, facts.calls, facts.imports)
    for scope in scopes:
        scope.file, scope.outer = file, scopes[scope.parent]
    scopes[0].outer = None
    if language.space and path:
        top = language.space(path, package)
        for scope in scopes:
            if scope.kind in ("module", "space"):
                scope.space = dotted(top, space_of(scope, scopes))
    return file
