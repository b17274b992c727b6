"""A cache of results, keyed by object id.

No entry ever needs to be invalidated, and losing one only costs time.
"""

import contextlib
import functools
import glob
import hashlib
import os
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

import msgspec

T = TypeVar("T")

FILE_NAME, LASTING_FILE_NAME, INDEX_FILE_NAME = "cache.sqlite", "models.sqlite", "index.sqlite"
MAX_BYTES = 64 * 1024 * 1024
_PACKAGE = os.path.dirname(os.path.dirname(__file__))
# The code that computes the values stored here. Any edit to it starts a fresh set of keys. Every
# gate reads these files, so the code for facts and for the graph is not among them: keys of those
# values have a version of their own. `tests/code/test_cache_versions.py` checks all three lists.
_PRODUCERS = (
    "code/fingerprints/*.py",
    "code/fragments/*.py",
    "code/grammars.py",
    "code/languages/__init__.py",
    "code/languages/*/docblocks.py",
    "code/languages/*/docstrings.py",
    "code/languages/*/fingerprints.py",
    "code/languages/*/literals.py",
    "code/languages/*/respellings.py",
    "code/languages/*/scopes.py",
    "code/languages/*/symbols.py",
    "code/own_code.py",
    "code/phrase_search.py",
    "code/roles.py",
    "code/source.py",
    "code/symbol_names.py",
    "decisions/fold.py",
    "decisions/ledger.py",
    "decisions/records.py",
    "decisions/written.py",
    "drift/import_rules.py",
    "foundation/*.py",
    "foundation/git/*.py",
    "foundation/log/*.py",
    "foundation/ranking/terms.py",
    "foundation/ranking/tfidf.py",
    "learnings/keywords.py",
    "learnings/policy.py",
    "learnings/records.py",
    "learnings/shared.py",
    "schemas/*.json",
    "specs/*.py",
    "specs/formats/*.py",
)


def digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=16).hexdigest()


def digest_of_sources(*patterns: str) -> str:
    """Return a digest of this package's own files that match these globs."""
    sources = []
    for pattern in patterns:
        for path in sorted(glob.glob(pattern, root_dir=_PACKAGE)):
            with open(os.path.join(_PACKAGE, path), "rb", buffering=0) as source:
                sources.append(source.read())
    return digest(b"".join(sources))


@functools.cache
def code_version() -> str:
    return digest_of_sources(*_PRODUCERS)


def _hashed_key(kind: str, key: str, from_model: bool = False) -> bytes:
    version = "" if from_model else code_version()
    return hashlib.blake2b(os.fsencode(f"{kind}\0{version}\0{key}"), digest_size=16).digest()


class Cache:
    """Maps (kind, code version, key) to a typed value.

    A cache that is locked, damaged or on a read-only disk behaves like an empty one: it can
    never change or prevent an answer.
    """

    def __init__(self, folder: str | None = None) -> None:
        self._values: dict[bytes, object] = {}
        self._derived = _CacheFile(folder, FILE_NAME, size_factor=1)
        self._lasting = _CacheFile(folder, LASTING_FILE_NAME, size_factor=8)

    def remember(
        self,
        kind: str,
        key: str,
        type_: type[T],
        compute: Callable[[], T],
        *,
        latest_only: bool = False,
    ) -> T:
        """Return the cached value, or compute and cache it.

        With `latest_only`, only the latest value of this kind is stored, which suits large values.
        """
        hashed_key = _hashed_key(kind, key)
        if hashed_key not in self._values:
            row_key = _hashed_key(kind, "") if latest_only else hashed_key
            stored = self._derived.load(row_key, hashed_key, type_)
            if stored is None:
                stored = compute()
                with contextlib.suppress(UnicodeEncodeError):  # A path that is not UTF-8.
                    self._derived.put(row_key, hashed_key, stored)
            self._values[hashed_key] = stored
        return self._values[hashed_key]  # type: ignore[return-value]

    def load_many(
        self, kind: str, keys: Iterable[str], *, from_model: bool = False
    ) -> dict[str, bytes]:
        """Return the stored bytes for each of these keys that has any.

        This is for values that are many and large, so they are not kept in memory. Those that
        are `from_model` have a file of their own, so that they survive
        upgrades and are never evicted by values that are cheap to compute again.
        """
        file = self._lasting if from_model else self._derived
        hashed_keys = {key: _hashed_key(kind, key, from_model) for key in keys}
        loaded = (
            (key, file.load(hashed_key, hashed_key, bytes))
            for key, hashed_key in hashed_keys.items()
        )
        return {key: value for key, value in loaded if value is not None}

    def store_many(
        self, kind: str, values: Mapping[str, bytes], *, from_model: bool = False
    ) -> None:
        file = self._lasting if from_model else self._derived
        for key, value in values.items():
            hashed_key = _hashed_key(kind, key, from_model)
            file.put(hashed_key, hashed_key, value)
        if values:
            file.close()

    def close(self) -> None:
        """Write what was computed."""
        self._derived.close()
        self._lasting.close()


class _CacheFile:
    """One SQLite file of the cache. When it is full, the older half of its rows is deleted.

    A row's value is the entry's hashed key, a CRC-32 and the encoded data. The hashed key tells
    apart entries that share a row. The checksum is there because SQLite does not notice a damaged
    value.
    """

    def __init__(self, folder: str | None, name: str, size_factor: int) -> None:
        self._path = os.path.join(folder, name) if folder else ""
        self._size_factor = size_factor
        self._unsaved: dict[bytes, bytes] = {}
        self._is_damaged = False

    def load(self, row_key: bytes, hashed_key: bytes, type_: type[T]) -> T | None:
        if self._database is None:
            return None
        try:
            query = "SELECT CAST(value AS BLOB) FROM results WHERE key = ?"
            row = self._database.execute(query, (row_key,)).fetchone()
            stored = memoryview((row and row[0]) or b"")
            head, body = stored[: len(hashed_key) + 4], stored[len(hashed_key) + 4 :]
            if head[:-4] != hashed_key or head[-4:] != zlib.crc32(body).to_bytes(4):
                return None
            return msgspec.msgpack.decode(body, type=type_)
        except (sqlite3.Error, msgspec.DecodeError, UnicodeDecodeError) as error:
            self._is_damaged |= _is_corruption(error)
            return None

    def put(self, row_key: bytes, hashed_key: bytes, value: object) -> None:
        body = msgspec.msgpack.encode(value)
        self._unsaved[row_key] = hashed_key + zlib.crc32(body).to_bytes(4) + body

    def close(self) -> None:
        if not (self._unsaved or "_database" in self.__dict__) or self._database is None:
            return
        try:
            with self._database as database:
                database.executemany("REPLACE INTO results VALUES (?, ?)", self._unsaved.items())
                if self._unsaved and self._is_full(database):
                    database.execute(
                        "DELETE FROM results WHERE rowid < "
                        "(SELECT (min(rowid) + max(rowid)) / 2 FROM results)"
                    )
        except (sqlite3.Error, UnicodeDecodeError) as error:
            self._is_damaged |= _is_corruption(error)
        self._release(self._database)
        self._unsaved.clear()
        del self._database

    def _is_full(self, database: sqlite3.Connection) -> bool:
        """Whether the file is over its size limit.

        The limit grows with the graph's index, or what a large project needs at once would not fit.
        """
        pages, free, size = (
            database.execute(f"PRAGMA {pragma}").fetchone()[0]
            for pragma in ("page_count", "freelist_count", "page_size")
        )
        limit = MAX_BYTES
        with contextlib.suppress(OSError):
            index = os.path.join(os.path.dirname(self._path), INDEX_FILE_NAME)
            limit = max(limit, 8 * os.path.getsize(index))
        return bool((pages - free) * size > limit * self._size_factor)

    @functools.cached_property
    def _database(self) -> sqlite3.Connection | None:
        if not self._path:
            return None
        try:
            os.makedirs(os.path.dirname(self._path), exist_ok=True)
            database = sqlite3.connect(self._path, timeout=0.2)
        except (OSError, sqlite3.Error):
            return None
        try:
            database.execute("PRAGMA synchronous = OFF")
            database.execute(
                "CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value BLOB)"
            )
        except (sqlite3.Error, UnicodeDecodeError) as error:
            self._is_damaged = _is_corruption(error)
            self._release(database)
            return None
        return database

    def _release(self, database: sqlite3.Connection) -> None:
        """Close the database, and then delete it if damaged. Windows cannot delete an open file."""
        database.close()
        if self._is_damaged:
            self._is_damaged = False
            with contextlib.suppress(OSError):
                os.unlink(self._path)


def _is_corruption(error: Exception) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    is_damaged = code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
    # A UnicodeDecodeError means that SQLite's own message quoted the damaged bytes.
    return is_damaged or isinstance(error, UnicodeDecodeError)
