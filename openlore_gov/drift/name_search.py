"""Which symbols of other files may use a symbol, going by the names in their text."""

import functools
import posixpath
import re
from collections.abc import Iterator

from openlore_gov.code import languages, roles
from openlore_gov.drift import names_in_text
from openlore_gov.drift.names_in_text import DEFAULT_EXPORT
from openlore_gov.drift.symbol_uses import Node, SymbolUses

MAX_FILES = 5000  # Of one group of languages. With more, there is no search.


class NameSearch:
    """Searches the files of one group of languages. Tests are among them only `with_tests`."""

    def __init__(self, uses: SymbolUses, group: str, *, with_tests: bool) -> None:
        self._snapshot, self._source = uses.snapshot, uses.existing
        self._group, self._with_tests = group, with_tests
        self._names = functools.cache(self._find_names)
        self._aliases = functools.cache(self._find_aliases)
        self._files_with = functools.cache(self._find_files)
        self._symbols_with = functools.cache(self._find_symbols)

    @property
    def is_possible(self) -> bool:
        return len(self._paths) <= MAX_FILES

    def can_search_for(self, node: Node) -> bool:
        """An operator has no name to search for."""
        return bool(names_in_text.words_of([node[1]]))

    def possible_users(self, node: Node, among: set[str] | None = None) -> Iterator[Node]:
        """The symbols of other files that have one of its names. `among` limits the files."""
        for name in sorted(self._names(node)):
            for path in self._files_with(name):
                if path != node[0] and (among is None or path in among):
                    yield from ((path, user) for user in self._symbols_with(path, name))

    def would_miss(self, user: Node, node: Node) -> bool:
        """Whether `possible_users` would leave out this user. Most are told without a search."""
        path, name = user
        if not self.can_search_for(node):
            return False
        own = names_in_text.own_names(self._source(node[0]), node[1]) - {DEFAULT_EXPORT}
        if self._is_searched(path) and any(name in self._symbols_with(path, x) for x in own):
            return False
        return self.is_possible and user not in self.possible_users(node, {path})

    def _find_names(self, node: Node) -> set[str]:
        """Its own names, and those that imports, exports, constants and subclasses give to it."""
        path, name = node
        file = self._source(path)
        names = names_in_text.own_names(file, name)
        if name.partition(".")[0] == DEFAULT_EXPORT:
            names |= self._with_default_imports({DEFAULT_EXPORT}, path)
            names.discard(DEFAULT_EXPORT)
        classes = names_in_text.words_of(names_in_text.classes_of(file, name))
        waiting = [(each, each in classes) for each in sorted(names) if not each.startswith(".")]
        while waiting:
            word, is_class = waiting.pop()
            new = self._aliases(word, is_class) - names
            names |= new
            waiting += [(each, is_class) for each in sorted(new)]
        return names

    def _find_aliases(self, word: str, is_class: bool) -> set[str]:
        found: set[str] = set()
        for path in self._files_with(word):
            aliases = set(names_in_text.aliases(self._source(path), word, is_class=is_class))
            found |= self._with_default_imports(aliases, path)
        return found

    def _with_default_imports(self, names: set[str], module: str) -> set[str]:
        """Replace `DEFAULT_EXPORT` with the names under which other files import this module."""
        if DEFAULT_EXPORT not in names:
            return names
        folder, file_name = posixpath.split(module)
        stem = file_name.partition(".")[0]
        words = re.findall(r"\w+", posixpath.basename(folder) if stem == "index" else stem)
        word = max(words, key=len, default=stem)
        imports = (
            symbol.name
            for path in self._files_with(word)
            for symbol in self._source(path).symbols.values()
            for origin in symbol.origins
            if origin.member in ("", DEFAULT_EXPORT) and word in re.findall(r"\w+", origin.module)
        )
        return (names | names_in_text.words_of(imports)) - {DEFAULT_EXPORT}

    def _find_files(self, word: str) -> list[str]:
        has_word = names_in_text.pattern_of(word).search
        return [path for path in self._paths if has_word(self._source(path).content or b"")]

    def _find_symbols(self, path: str, word: str) -> list[str]:
        return names_in_text.symbols_with(self._source(path), word)

    def _is_searched(self, path: str) -> bool:
        if languages.group_of(path) != self._group or roles.why_foreign(path):
            return False
        return self._with_tests or not roles.is_test(path)

    @functools.cached_property
    def _paths(self) -> list[str]:
        return list(filter(self._is_searched, self._snapshot.listing()))
