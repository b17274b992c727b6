"""Naming, reading and writing the files in `openspec/acks/` or `.openlore/acks/`."""

import json
import os
import posixpath
import re
from collections.abc import Iterable, Iterator

import msgspec
from msgspec.structs import replace

from openlore_gov.foundation import cjk, documents
from openlore_gov.foundation.cache import Cache, digest
from openlore_gov.foundation.errors import FileError
from openlore_gov.foundation.git.snapshots import Blob
from openlore_gov.specs.records import Acknowledgement, Rewrite

FORMAT = 2
ARCHITECTURE = ".architecture"  # In place of a spec, for those that say "no decision here".
SHARED = ".shared"  # In place of a spec, the folder of those that are for several requirements.


def folder(record_folder: str, spec: str) -> str:
    return posixpath.normpath(f"{record_folder}/acks/{spec}")


def file_name(ack: Acknowledgement) -> str:
    """A readable name, a digest to find the file by, and a digest of all that it holds.

    Files with one name are equal, so those of two branches cannot conflict.
    """
    readable = slugs("" if ack.also else ack.requirement, os.path.basename(ack.path), ack.symbol)
    return f"{readable}{_state(ack.fingerprints)}-{digest(serialise(ack))[:10]}.json"


def names_for(
    names: Iterable[str], requirement: str, paths: set[str], fingerprints: dict[str, str]
) -> Iterator[str]:
    """The names of the files that may be for a requirement, and code with these fingerprints."""
    # Files that were stored by earlier releases have only the ASCII letters in their names.
    starts = tuple(
        slug(requirement, os.path.basename(path)) for path in paths for slug in (slugs, ascii_slugs)
    )
    state = f"{_state(fingerprints)}-"
    for name in names:
        if name.startswith(starts) and name.endswith(".json"):
            digests = name.split(".")[-2]
            is_format_1 = "-" not in digests
            if is_format_1 or digests.startswith(state):
                yield name


def slugs(*parts: str) -> str:
    """Each part's words in any script, cut to 32 bytes, and a dot after each."""
    dashed = (re.sub(r"[\W_]+", "-", cjk.normalized(part).lower()) for part in parts)
    cut = (each.encode()[:32].decode(errors="ignore").strip("-") for each in dashed)
    return "".join(f"{slug}." for slug in cut if slug)


def ascii_slugs(*parts: str) -> str:
    cut = (re.sub(r"[^a-z0-9]+", "-", part.lower())[:32].strip("-") for part in parts)
    return "".join(f"{slug}." for slug in cut if slug)


def _state(fingerprints: dict[str, str]) -> str:
    return digest(json.dumps(fingerprints, sort_keys=True).encode())[:6]


def for_each_requirement(ack: Acknowledgement) -> list[Acknowledgement]:
    """A shared acknowledgement as one for each of its requirements."""
    first = replace(ack, also=())
    others = (replace(first, **msgspec.structs.asdict(each)) for each in ack.also)
    return [first, *others]


def read(blob: Blob, cache: Cache) -> Acknowledgement:
    return cache.remember("ack", blob.oid, Acknowledgement, lambda: parse(blob))


def parse(blob: Blob) -> Acknowledgement:
    try:
        fields = json.loads(documents.read_text(blob))
        if isinstance(fields, dict) and fields.get("format", FORMAT) not in (1, FORMAT):
            raise FileError(blob.path, 1, "this has a later format. Upgrade openlore-gov")
        return msgspec.convert(fields, Acknowledgement)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        problem = f"invalid acknowledgement: {error}. Delete it and run `openlore ack` again"
        raise FileError(blob.path, getattr(error, "lineno", 1), problem) from None


def serialise(record: Acknowledgement | Rewrite) -> bytes:
    text = json.dumps(msgspec.to_builtins(record), indent=2, ensure_ascii=False)
    return text.encode(errors="backslashreplace") + b"\n"
