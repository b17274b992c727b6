"""The facts of a snapshot's files: from the cache, from the graph's ref, or by parsing."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from msgspec import Struct

from openlore_gov.code import languages, roles, stored_facts
from openlore_gov.code.languages import Dialect
from openlore_gov.foundation import globs
from openlore_gov.foundation.config import Analysis
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.graph import facts_ref, workers

MAX_BYTES = 1024 * 1024
_NOT_UTF8 = re.compile("[\ud800-\udfff]")

# It is given a label, a number of steps and their results, and passes the results on.
Progress = Callable[[str, int, Iterator[Any]], Iterable[Any]]


def no_progress(label: str, total: int, steps: Iterator[Any]) -> Iterator[Any]:
    return steps


class Gathered(Struct):
    packed: dict[str, bytes]  # By path.
    parsed: int
    fetched: int


def reason_to_skip(path: str, settings: Analysis, roots: list[str]) -> str:
    """As far as a file's path tells."""
    if _NOT_UTF8.search(path):
        return "misnamed"
    if any(globs.matches_anywhere(each, path) for each in settings.include_patterns):
        return ""
    if any(globs.matches_anywhere(each, path) for each in settings.exclude_patterns):
        return "excluded"
    return roles.why_foreign(roles.inside_project(path, roots))


def gather(
    workspace: Workspace, blobs: Mapping[str, str], progress: Progress, *, afresh: bool
) -> Gathered:
    """`blobs` has the object id of each path."""
    dialects = {path: found for path in blobs if (found := languages.graph_dialect_of(path))}
    headers = {dialect: stored_facts.header(dialect) for dialect in set(dialects.values())}
    keys = {path: headers[dialects[path]].decode() + blobs[path] for path in dialects}
    known = {} if afresh else workspace.cache.load_many("facts", keys.values())
    missing = {key: path for path, key in keys.items() if key not in known}
    noted = (
        {}
        if afresh
        else facts_ref.read(workspace.objects, {blobs[path] for path in missing.values()})
    )
    fetched = {
        key: note
        for key, path in missing.items()
        if (note := noted.get(blobs[path], b"")).startswith(headers[dialects[path]])
    }
    unread = {path: key for key, path in missing.items() if key not in fetched}

    def parse(path: str) -> bytes:
        return _parse(workspace, dialects[path], blobs[path])

    results = progress(
        "Parsing", len(unread), workers.parallel_map(parse, list(unread), workspace.objects)
    )
    parsed = dict(zip(unread.values(), results, strict=True))
    workspace.cache.store_many("facts", parsed)
    known |= fetched | parsed
    return Gathered({path: known[key] for path, key in keys.items()}, len(parsed), len(fetched))


def _parse(workspace: Workspace, dialect: Dialect, oid: str) -> bytes:
    from openlore_gov.code.extraction import extract, skipped

    content = workspace.objects.read_within(oid, MAX_BYTES)
    if content is None:
        return stored_facts.pack(dialect, *skipped("oversized"))
    try:
        return stored_facts.pack(dialect, *extract(dialect, content))
    except Exception:  # One odd file must not cost the rest their graph. The summary names it.
        return stored_facts.pack(dialect, *skipped("unreadable"))
