"""Naming, reading and writing the acknowledgement files under `openspec/acks/`."""

import json
import os
import posixpath
import re

import msgspec

from openlore_gov.foundation import documents
from openlore_gov.foundation.cache import digest
from openlore_gov.foundation.errors import FileError
from openlore_gov.foundation.git.snapshots import Blob
from openlore_gov.specs.records import Acknowledgement

FORMAT = 1


def folder(openspec: str, spec: str) -> str:
    return posixpath.normpath(f"{openspec}/acks/{spec}")


def file_name(requirement: str, path: str, symbol: str) -> str:
    """A readable name, with a digest that keeps it unique on any file system."""
    parts = (requirement, os.path.basename(path), symbol)
    slugs = (re.sub(r"[^a-z0-9]+", "-", part.lower())[:32].strip("-") for part in parts)
    unique = digest(os.fsencode(f"{requirement}\0{path}\0{symbol}"))[:8]
    return ".".join([*filter(None, slugs), unique, "json"])


def parse(blob: Blob) -> Acknowledgement:
    try:
        fields = json.loads(documents.read_text(blob))
        if isinstance(fields, dict) and fields.get("format", FORMAT) != FORMAT:
            raise FileError(blob.path, 1, "this has a later format. Upgrade openlore-gov")
        return msgspec.convert(fields, Acknowledgement)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        problem = f"invalid acknowledgement: {error}. Delete it and run `openlore ack` again"
        raise FileError(blob.path, getattr(error, "lineno", 1), problem) from None


def serialise(ack: Acknowledgement) -> bytes:
    text = json.dumps(msgspec.to_builtins(ack), indent=2, ensure_ascii=False)
    return text.encode(errors="backslashreplace") + b"\n"
