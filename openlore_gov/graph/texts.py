"""The text of all files that could name a function, whether or not the graph reads them."""

import codecs
import functools
import os
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from openlore_gov.code import excerpts, languages, roles
from openlore_gov.foundation.git.objects import Objects
from openlore_gov.graph.index import Index

T = TypeVar("T")

MAX_BYTES = 32 * 1024 * 1024  # A larger file is not searched.
_PROSE = re.compile(r"(?i)\.(md|markdown|rst|txt|adoc|po|lock)$|-lock\.(json|yaml)$")
# Links, acknowledgements, rules and ADRs' sidecars name functions without using them.
_OWN_RECORDS = re.compile(
    r"(^|/)(\.openlore/.+|openspec/(links|acks|rewrites)/.+|openlore/[^/]+)\.(ya?ml|json)$"
)
_TEMPLATES = re.compile(r"(?i)(^|/)_?(templates?|layouts|views)/")
# For `bytes.translate`: what cannot be part of a word becomes a space.
_WORDS_ONLY = bytes(
    byte if byte > 127 or chr(byte).isalnum() or byte == ord("_") else ord(" ")
    for byte in range(256)
)


class Texts:
    def __init__(self, objects: Objects, index: Index, kept: dict[Hashable, Any]) -> None:
        """`kept` holds what was worked out from each blob, and may outlive this version."""
        self._objects, self._kept = objects, kept
        blobs = ((os.fsdecode(path), oid) for path, oid in sorted(index.state.blobs.items()))
        self.blobs = {
            path: oid for path, oid in blobs if not (_is_prose(path) or _OWN_RECORDS.search(path))
        }
        present = set(self.blobs.values())
        for gone in kept.keys() - present:
            del kept[gone]
        self.read = functools.lru_cache(64)(self._read)
        self.lines = functools.lru_cache(64)(lambda path: excerpts.lines_of(self.read(path) or b""))

    def derived(self, path: str, derive: Callable[[str, bytes], T]) -> T:
        """`derive(path, text)`, which is computed once for each version of a file."""
        known = self._kept.setdefault(self.blobs[path], {})
        if (derive, path) not in known:
            known[derive, path] = derive(path, self.read(path) or b"")
        result: T = known[derive, path]
        return result

    def files_by_word(self, words: Iterable[str]) -> dict[str, list[str]]:
        """For each of these words, the files that have it."""
        wanted = {word.encode(errors="replace") for word in words}
        found = defaultdict(list)
        for path in self.blobs:
            for word in wanted.intersection(self.derived(path, _vocabulary).split()):
                found[word.decode()].append(path)
        return dict(found)

    def too_large(self, paths: Iterable[str]) -> list[str]:
        """Those of these source files that cannot be searched, or are in no snapshot."""
        sources = filter(languages.graph_dialect_of, paths)
        return [path for path in sources if path not in self.blobs or self.read(path) is None]

    def _read(self, path: str) -> bytes | None:
        """The text with plain line ends. Empty for a binary file, and None for one too large."""
        content = self._objects.read_within(self.blobs[path], MAX_BYTES)
        if content is None:
            return None
        if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            content = content.decode("utf-16", errors="replace").encode()
        if b"\0" in content[:8000] and not languages.graph_dialect_of(path):
            return b""
        return content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _is_prose(path: str) -> bool:
    return bool(_PROSE.search(path)) and not (_TEMPLATES.search(path) or roles.is_manifest(path))


def _vocabulary(path: str, text: bytes) -> bytes:
    """The distinct words, joined by spaces, which takes far less memory than a set."""
    return b" ".join(set(text.translate(_WORDS_ONLY).split()))
