"""The facts of a snapshot's files: from the cache, from the graph's ref, or by parsing."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from msgspec import Struct

from openlore_gov.code import languages, roles, stored_facts
from openlore_gov.code.facts.records import MAX_SOURCE_BYTES
from openlore_gov.foundation import globs
from openlore_gov.foundation.config import Analysis
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.graph import facts_ref, workers

MAX_BYTES = MAX_SOURCE_BYTES  # Of any file that the graph reads, manifests included.
_NOT_UTF8 = re.compile("[\ud800-\udfff]")

# Shows progress. It is given a label, a number of steps and their results, and passes those on.
Progress = Callable[[str, int, Iterator[Any]], Iterable[Any]]


def no_progress(label: str, total: int, steps: Iterator[Any]) -> Iterator[Any]:
    return steps


class Gathered(Struct):
    packed: dict[str, bytes]  # By path.
    parsed: int
    fetched: int


def reason_to_skip(path: str, settings: Analysis, roots: list[str]) -> str:
    """Why a file's path keeps it out of the graph. Empty if it does not."""
    if _NOT_UTF8.search(path):
        return "misnamed"
    if any(globs.matches_anywhere(pattern, path) for pattern in settings.include_patterns):
        return ""
    if any(globs.matches_anywhere(pattern, path) for pattern in settings.exclude_patterns):
        return "excluded"
    return roles.why_foreign(roles.inside_project(path, roots))


def gather(
    workspace: Workspace, blobs: Mapping[str, str], progress: Progress, *, afresh: bool
) -> Gathered:
    """`blobs` has the object id of each path. With `afresh`, every file is parsed."""
    objects, cache = workspace.objects, workspace.cache
    dialects = {path: dialect for path in blobs if (dialect := languages.graph_dialect_of(path))}
    keys = {path: stored_facts.cache_key(dialects[path], blobs[path]) for path in dialects}
    cached = {} if afresh else cache.load_many(stored_facts.CACHE_KIND, keys.values())
    # Files with the same content share a key, so one path stands for them all.
    missing = {key: path for path, key in keys.items() if key not in cached}
    fetched = {}
    if not afresh:
        notes = facts_ref.read(objects, {blobs[path] for path in missing.values()})
        for key, path in missing.items():
            note = notes.get(blobs[path], b"")
            if note.startswith(stored_facts.header(dialects[path])):
                fetched[key] = note
    unread = [path for key, path in missing.items() if key not in fetched]

    def parse(path: str) -> bytes:
        from openlore_gov.code.extraction import packed_facts

        return packed_facts(dialects[path], objects.read_within(blobs[path], MAX_BYTES))

    results = progress("Parsing", len(unread), workers.parallel_map(parse, unread, objects))
    parsed = {keys[path]: packed for path, packed in zip(unread, results, strict=True)}
    cache.store_many(stored_facts.CACHE_KIND, parsed)
    known = cached | fetched | parsed
    return Gathered({path: known[key] for path, key in keys.items()}, len(parsed), len(fetched))
