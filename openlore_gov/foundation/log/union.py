"""Merging two tips of a shared ref. It is a union, so nothing that either has is ever lost."""

from collections.abc import Callable

from msgspec import Struct

from openlore_gov.foundation import log
from openlore_gov.foundation.git import refs, snapshots
from openlore_gov.foundation.git.objects import Commit, Objects
from openlore_gov.foundation.git.refs import Existing
from openlore_gov.foundation.git.snapshots import Blob
from openlore_gov.foundation.log import events, notes


class _Shared(Struct, frozen=True):
    """How the files of one ref are told apart, and what becomes of two that differ."""

    key: Callable[[str], str]
    join: Callable[[Blob, Blob], bytes]


def _true_to_its_name(ours: Blob, theirs: Blob) -> bytes:
    contents = sorted(blob.read() for blob in (ours, theirs))
    return next((each for each in contents if events.path_of(each) == ours.path), contents[0])


def _all_lines(ours: Blob, theirs: Blob) -> bytes:
    texts = sorted((blob.read() for blob in (ours, theirs)), key=lambda text: (-len(text), text))
    lines = dict.fromkeys(line for text in texts for line in text.splitlines())
    return b"".join(line + b"\n" for line in lines)


REFS = {
    log.REF: _Shared(str, _true_to_its_name),
    notes.REF: _Shared(notes.commit_of, _all_lines),
}


def merge(objects: Objects, ref: str, theirs: Commit, *, into: str = "") -> int:
    """Merge their tip of a ref into ours, or into another. Returns the number of files gained."""
    shared, gained = REFS[ref], 0

    def union(ours: Commit | None) -> str | None:
        nonlocal gained
        if ours == theirs:
            gained = 0
            return None
        sides = (snapshots.of_commit(objects, commit) for commit in (ours, theirs))
        changes = snapshots.changes(*sides, renames=False)
        mine = {shared.key(each.old.path): each.old for each in changes if each.old}
        files: dict[str, bytes | Existing] = {}
        for blob in (each.new for each in changes if each.new):
            own = mine.get(key := shared.key(blob.path))
            if own is None:
                files[blob.path] = Existing(blob.oid)
            elif own.oid == blob.oid:
                del mine[key]
            elif (joined := shared.join(own, blob)) != own.read():
                files[own.path] = joined
        gained = len(files)
        if ours and not files and refs.is_ancestor(objects.repo, theirs, ours):
            return None
        if ours is None or (not mine and refs.is_ancestor(objects.repo, ours, theirs)):
            return theirs.oid
        return refs.write_commit(objects.repo, [ours, theirs], files, "Merge by union")

    refs.advance(objects, into or ref, union)
    return gained
