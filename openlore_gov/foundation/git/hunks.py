"""Which lines of a file a change replaces."""

import re

from msgspec import Struct

from openlore_gov.foundation.git.snapshots import Change, Snapshot

_HEADER = rb"(?m)^(?:index (\w+)\.\.(\w+)|@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@)"
_FILES_PER_CALL = 250  # A command line has a limit.


class Hunk(Struct, frozen=True):
    """Positions in each version's list of lines, from 0. An empty range is a place between two."""

    old: range
    new: range


def between(base: Snapshot, head: Snapshot, changes: list[Change]) -> dict[Change, list[Hunk]]:
    """The hunks of files that both snapshots have. A change of white space alone makes none."""
    options = ("-r", "-U0", "-M", "--full-index", "--ignore-all-space", "--text")
    by_blobs: dict[tuple[str, str], list[Hunk]] = {}
    for start in range(0, len(changes), _FILES_PER_CALL):
        paths = {path for change in changes[start:][:_FILES_PER_CALL] for path in change.paths}
        patch = head.objects.run("diff-tree", *options, base.tree, head.tree, "--", *sorted(paths))
        current: list[Hunk] = []
        for old_oid, new_oid, *numbers in re.findall(_HEADER, patch.stdout):
            if old_oid:
                current = by_blobs[old_oid.decode(), new_oid.decode()] = []
            else:
                current.append(Hunk(_lines(*numbers[:2]), _lines(*numbers[2:])))
    return {
        change: by_blobs.get((change.old.oid, change.new.oid), [])
        for change in changes
        if change.old and change.new
    }


def _lines(first: bytes, count: bytes) -> range:
    """Git counts from 1, leaves out a count of 1, and names the line before an empty range."""
    length = int(count or 1)
    start = int(first) - 1 if length else int(first)
    return range(start, start + length)
