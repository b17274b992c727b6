"""Merging two tips of a shared ref. It is a union, so nothing that either has is ever lost."""

from collections.abc import Callable

from msgspec import Struct

from openlore_gov.foundation import log
from openlore_gov.foundation.git import refs, snapshots
from openlore_gov.foundation.git.objects import Commit, Objects
from openlore_gov.foundation.git.refs import ExistingBlob
from openlore_gov.foundation.git.snapshots import Blob
from openlore_gov.foundation.log import events, notes


class _MergeRule(Struct, frozen=True):
    """How the files of one ref are merged."""

    key: Callable[[str], str]  # Maps a path to a key. Paths with one key are the same file.
    join: Callable[[Blob, Blob], bytes]  # Gives the content for two versions that differ.


def _untampered_event(ours: Blob, theirs: Blob) -> bytes:
    """Return the version whose digest matches its path.

    If neither does, the first in byte order is returned, so that every clone chooses the same.
    """
    contents = sorted(blob.read() for blob in (ours, theirs))
    return next(
        (content for content in contents if events.path_of(content) == ours.path), contents[0]
    )


def _all_lines(ours: Blob, theirs: Blob) -> bytes:
    """Return each line of two notes once, in an order that is the same in every clone."""
    texts = sorted((blob.read() for blob in (ours, theirs)), key=lambda text: (-len(text), text))
    lines = dict.fromkeys(line for text in texts for line in text.splitlines())
    return b"".join(line + b"\n" for line in lines)


REFS = {
    log.REF: _MergeRule(str, _untampered_event),
    notes.REF: _MergeRule(notes.commit_of, _all_lines),
}


def merge(objects: Objects, ref: str, theirs: Commit, *, into: str = "") -> int:
    """Merge their tip of `ref` into ours, and return the number of files added or changed.

    With `into`, that ref is moved instead, and `ref` only selects the rule for merging.
    """
    rule = REFS[ref]
    gained = 0

    def union(ours: Commit | None) -> str | None:
        nonlocal gained
        if ours == theirs:
            gained = 0
            return None
        changes = snapshots.changes(
            snapshots.of_commit(objects, ours), snapshots.of_commit(objects, theirs), renames=False
        )
        only_ours = {rule.key(change.old.path): change.old for change in changes if change.old}
        only_theirs = [change.new for change in changes if change.new]
        files: dict[str, bytes | ExistingBlob] = {}
        for their_blob in only_theirs:
            key = rule.key(their_blob.path)
            our_blob = only_ours.get(key)
            if our_blob is None:
                files[their_blob.path] = ExistingBlob(their_blob.oid)
            elif our_blob.oid == their_blob.oid:  # The same file, at another path.
                del only_ours[key]
            elif (joined := rule.join(our_blob, their_blob)) != our_blob.read():
                files[our_blob.path] = joined
        gained = len(files)
        if ours and not files and refs.is_ancestor(objects.repo, theirs, ours):
            return None  # We are up to date.
        if ours is None or (not only_ours and refs.is_ancestor(objects.repo, ours, theirs)):
            return theirs.oid  # A fast-forward loses nothing.
        return refs.write_commit(objects.repo, [ours, theirs], files, "Merge by union")

    refs.advance(objects, into or ref, union)
    return gained
