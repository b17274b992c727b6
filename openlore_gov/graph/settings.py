"""Finds the manifests and `tsconfig.json` files that the graph needs but cannot parse."""

import json
import os
import re
import tomllib

from openlore_gov.code import roles
from openlore_gov.code.languages.typescript import paths
from openlore_gov.foundation.git.objects import Objects
from openlore_gov.graph.gather import MAX_BYTES
from openlore_gov.graph.index import Index

_NAME = re.compile(rb"([jt]sconfig[^/]*|package|composer)\.json|(pyproject|Cargo)\.toml")


def unreadable(index: Index, objects: Objects) -> list[str]:
    blobs = index.state.blobs.items()
    named = {
        os.fsdecode(path): oid
        for path, oid in blobs
        if path.endswith((b"json", b"toml")) and _NAME.fullmatch(path.rpartition(b"/")[2])
    }
    return [
        path
        for path, oid in named.items()
        if not roles.is_incidental(path)
        and not _is_readable(path, objects.read_within(oid, MAX_BYTES))
    ]


def _is_readable(path: str, content: bytes | None) -> bool:
    if content is None:
        return False
    text = content.decode("utf-8-sig", "replace")
    if "sconfig" in path.rpartition("/")[2]:  # `tsconfig` and `jsconfig` may have comments.
        return not paths.is_unreadable(text)
    parse = tomllib.loads if path.endswith(".toml") else json.loads
    try:
        parse(text)
    except (ValueError, RecursionError):
        return False
    return True
