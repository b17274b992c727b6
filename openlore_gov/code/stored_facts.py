"""Facts as bytes, for the cache and for `refs/openlore/graph`."""

import functools
import zlib
from typing import TypeVar

import msgspec

from openlore_gov.code.facts.records import Facts, Summary
from openlore_gov.code.languages import Dialect
from openlore_gov.foundation.cache import digest_of_sources

T = TypeVar("T")

CACHE_KIND = "facts"
_MAX_UNPACKED_BYTES = 64 << 20


class DamagedError(Exception):
    pass


@functools.cache
def version() -> str:
    """A digest of all the code that reads facts."""
    return digest_of_sources(
        "code/*.py", "code/facts/*.py", "code/languages/*.py", "code/languages/*/*.*"
    )


def header(dialect: Dialect) -> bytes:
    """The first line of packed facts. They are valid only for the version that made them."""
    return f"openlore-facts {version()} {dialect.name} {dialect.grammar}\n".encode()


def cache_key(dialect: Dialect, oid: str) -> str:
    return header(dialect).decode() + oid


def pack(dialect: Dialect, summary: Summary, facts: Facts) -> bytes:
    """The two parts are compressed separately, as most files need only their summary."""
    parts = [zlib.compress(msgspec.msgpack.encode(part), 1) for part in (summary, facts)]
    return header(dialect) + msgspec.msgpack.encode(parts)


def summary_in(packed: bytes) -> Summary:
    return _part(packed, 0, Summary)


def facts_in(packed: bytes) -> Facts:
    return _part(packed, 1, Facts)


def _part(packed: bytes, position: int, type_: type[T]) -> T:
    try:
        parts = msgspec.msgpack.decode(packed.partition(b"\n")[2], type=tuple[bytes, bytes])
        data = zlib.decompressobj().decompress(parts[position], _MAX_UNPACKED_BYTES)
        return msgspec.msgpack.decode(data, type=type_)
    except (msgspec.DecodeError, zlib.error, UnicodeDecodeError, RecursionError) as error:
        raise DamagedError(str(error)) from None
