"""Working out which symbols of a changed file differ in more than layout and comments."""

import posixpath
from functools import cached_property

from msgspec import Struct

from openlore_gov.code.fingerprints.symbols import (
    FILE,
    FINGERPRINT_VERSION,
    MODE,
    Origin,
    Shape,
    Symbol,
)
from openlore_gov.code.source import SourceFile
from openlore_gov.foundation.cache import Cache
from openlore_gov.foundation.git.snapshots import Blob, Change

REMOVED = "removed"


class Version(Struct, frozen=True):
    """A symbol in one version of a file."""

    file: SourceFile
    name: str

    @property
    def symbol(self) -> Symbol:
        whole = Symbol(FILE, "module", ((1, len(self.file.lines)),), "")
        return self.file.symbols.get(self.name, whole)

    @property
    def shape(self) -> Shape:
        return self.file.shape(self.name)

    @property
    def origins(self) -> set[Origin]:
        """Where an import comes from, with relative modules placed in the repository."""
        folder = posixpath.dirname(self.file.path)
        origins = set()
        for origin in self.symbol.origins:
            module = origin.module
            if module.startswith("."):
                module = posixpath.normpath(posixpath.join("/", folder, module))
            origins.add(Origin(module, origin.member))
        return origins


class Mode(Version, frozen=True):
    """A file's mode, which is compared and acknowledged like a symbol that has no lines."""

    value: str

    @property
    def symbol(self) -> Symbol:
        return Symbol(MODE, "module", ((1, 0),), self.value)

    @property
    def shape(self) -> Shape:
        return Shape(self.value)


class Unit(Struct, frozen=True):
    """A symbol before and after. One side is missing if it was added or removed."""

    old: Version | None
    new: Version | None

    @property
    def latest(self) -> Version:
        latest = self.new or self.old
        assert latest
        return latest

    @property
    def name(self) -> str:
        return self.latest.name

    @property
    def fingerprint(self) -> str:
        return f"v{FINGERPRINT_VERSION}:{self.new.shape.fingerprint}" if self.new else REMOVED

    @property
    def differs(self) -> bool:
        old, new = self.old, self.new
        if not old or not new:
            return True
        if old.symbol.text == new.symbol.text != "":
            return False
        if old.symbol.short_name != new.symbol.short_name:
            return old.shape.nameless != new.shape.nameless
        if old.file.path != new.file.path and old.origins and old.origins == new.origins:
            return False  # The file moved, and its relative import followed.
        return old.shape.fingerprint != new.shape.fingerprint

    @property
    def signature_differs(self) -> bool:
        signatures = {side.shape.signature if side else "" for side in (self.old, self.new)}
        return len(signatures) == 2 and "" not in signatures


class Edit:
    """A changed file. Its two versions are read and parsed lazily."""

    def __init__(self, change: Change, cache: Cache) -> None:
        self.change = change
        self._cache = cache

    @property
    def old(self) -> SourceFile | None:
        return self._files[0]

    @property
    def new(self) -> SourceFile | None:
        return self._files[1]

    def unit(self, name: str) -> Unit:
        if name == MODE:
            return Unit(_mode(self.old, self.change.old), _mode(self.new, self.change.new))
        old, new = (
            Version(file, name) if file and (name == FILE or name in file.symbols) else None
            for file in self._files
        )
        return Unit(old, new)

    @cached_property
    def changed(self) -> list[str]:
        """The names of the symbols that were added, removed or changed."""
        names = dict.fromkeys(name for file in self._files if file for name in file.symbols)
        return [name for name in names if self.unit(name).differs]

    @property
    def mode_differs(self) -> bool:
        old, new = self.change.old, self.change.new
        if not (old and new):
            return False
        if old.mode != new.mode:  # Where the text differs too, that is the change.
            return not self.changed
        return old.is_executable != new.is_executable

    @cached_property
    def _files(self) -> tuple[SourceFile | None, SourceFile | None]:
        old, new = (
            SourceFile(blob, self._cache) if blob else None
            for blob in (self.change.old, self.change.new)
        )
        if not (old and new):
            return old, new
        # If either version can only be compared as text, both are.
        reason = new.outline.as_text or old.outline.as_text
        if not reason and (FILE in old.symbols) != (FILE in new.symbols):
            reason = "its language changed"
        return (old.as_text(reason), new.as_text(reason)) if reason else (old, new)


def _mode(file: SourceFile | None, blob: Blob | None) -> Mode | None:
    if file is None or blob is None:
        return None
    if blob.is_symlink:
        return Mode(file, MODE, "a symbolic link")
    return Mode(file, MODE, "executable" if blob.is_executable else "a plain file")
