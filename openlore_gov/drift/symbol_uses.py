"""What the symbols of one snapshot use in other files."""

import functools
from collections.abc import Iterator
from typing import TYPE_CHECKING

from openlore_gov.code import languages
from openlore_gov.code.lookup import construction
from openlore_gov.code.source import SourceFile
from openlore_gov.code.symbol_names import ends_with, scope_of
from openlore_gov.foundation.cache import Cache
from openlore_gov.foundation.git.snapshots import Snapshot

if TYPE_CHECKING:
    from openlore_gov.code.references import References

# In a repository with no more files than this, any file may add to a namespace.
SMALL_REPOSITORY = 1000

Node = tuple[str, str]  # A path and a symbol.


class SymbolUses:
    """Each file is opened once, and the resolver is loaded only when it is needed."""

    def __init__(self, snapshot: Snapshot, cache: Cache) -> None:
        self.snapshot, self.cache = snapshot, cache
        self.source = functools.cache(self._open)

    def existing(self, path: str) -> SourceFile:
        file = self.source(path)
        assert file, "symbols use only files that exist"
        return file

    def elsewhere(self, file: SourceFile, name: str) -> tuple[list[Node], set[str]]:
        """The names that a symbol uses from other files, and the tokens of all that was read.

        `meant_by` gives the symbols behind each name.
        """
        found, tokens = self._references.of(file, name)
        group = languages.group_of(file.path)
        return sorted(each for each in found if languages.group_of(each[0]) == group), tokens

    @functools.cached_property
    def is_small(self) -> bool:
        return len(self.snapshot.listing()) <= SMALL_REPOSITORY

    def _open(self, path: str) -> SourceFile | None:
        blob = self.snapshot.blob(path)
        return SourceFile(blob, self.cache) if blob else None

    @functools.cached_property
    def _references(self) -> "References":
        from openlore_gov.code.references import References

        return References(self.snapshot, self.cache, is_small=self.is_small)


def meant_by(file: SourceFile, name: str) -> Iterator[str]:
    """The symbols behind a name that another file uses.

    A member that is no symbol, such as a field of a Go struct, is a part of its type.
    """
    symbols = file.symbols
    while name:
        found = [name] if name in symbols else [x for x in symbols if ends_with(x, name)]
        for symbol in found:
            yield symbol
            if symbols[symbol].kind == "class":
                yield from construction(file, symbol)
            elif symbols[symbol].kind == "type":
                members = (each for each in symbols.values() if each.scope == symbol)
                yield from (each.name for each in members if each.kind in ("field", "constant"))
            if symbols[symbol].kind in ("class", "type"):
                yield from file.fragments.needed_by.get(symbol, ())
        if found:
            return
        name = scope_of(name)
