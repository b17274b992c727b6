"""One version of one source file. It is read and parsed only when the cache cannot answer."""

import codecs
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from openlore_gov.cache import Cache, digest
from openlore_gov.code import languages
from openlore_gov.code.symbols import FILE, Outline, Shape, Symbol

if TYPE_CHECKING:
    from openlore_gov.code.parsed import ParsedFile
    from openlore_gov.code.syntax import Language

MAX_BYTES = 2 * 1024 * 1024
NO_GRAMMAR = "there is no grammar for it"


class SourceFile:
    def __init__(
        self, path: str, oid: str, read: Callable[[], bytes], cache: Cache, *, link: bool = False
    ) -> None:
        self.path = path
        self.oid = oid
        self._read = read
        self._cache = cache
        self._dialect = None if link else languages.dialect_of(path)

    @cached_property
    def content(self) -> bytes:
        """The bytes, with a text file's byte order mark and line endings evened out."""
        data = self._read()
        return (
            data if is_binary(data) else data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
        )

    @cached_property
    def lines(self) -> list[str]:
        text = "" if is_binary(self.content) else self.content.decode(errors="replace")
        return text.removesuffix("\n").split("\n") if text else []

    @cached_property
    def outline(self) -> Outline:
        return self._cache.remember("outline", f"{self._dialect}{self.oid}", Outline, self._outline)

    @property
    def symbols(self) -> dict[str, Symbol]:
        return self.outline.symbols

    @cached_property
    def language(self) -> "Language":
        assert self._dialect, "only a parsed file has a language"
        return languages.load(self._dialect)

    @cached_property
    def whole(self) -> Symbol:
        """The file as one symbol of text."""
        last_line = self.content.count(b"\n") + 1
        return Symbol(FILE, "module", ((1, last_line),), digest(self.content))

    def shape(self, name: str) -> Shape:
        if self.outline.as_text or name not in self.symbols:
            text = self.symbols[FILE].text if self.outline.as_text else self.whole.text
            return Shape(text, nameless=text, as_text=self.outline.as_text or "it does not parse")
        key = f"{self._dialect}{name}{self.symbols[name].text}"
        return self._cache.remember("shape", key, Shape, lambda: self._parsed.shape(name))

    @cached_property
    def _parsed(self) -> "ParsedFile":
        from openlore_gov.code.parsed import ParsedFile

        assert self._dialect
        return ParsedFile(self.content, self._dialect.grammar, self.language)

    def _outline(self) -> Outline:
        if self._dialect is None:
            as_text = NO_GRAMMAR
        elif len(self.content) > MAX_BYTES:
            as_text = f"it is larger than {MAX_BYTES >> 20} MiB"
        elif is_binary(self.content):
            as_text = "it is binary"
        else:
            outline = self._parsed.outline()
            if not outline.as_text:
                return outline
            as_text = outline.as_text
        return Outline({FILE: self.whole}, as_text=as_text)


def is_binary(data: bytes) -> bool:
    return b"\0" in data[:8000]  # As git decides it.
