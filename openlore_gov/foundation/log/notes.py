"""Notes on commits, in git's own notes format."""

from collections.abc import Iterable, Iterator, Mapping

from openlore_gov.foundation.git import refs, snapshots
from openlore_gov.foundation.git.objects import Commit, Objects
from openlore_gov.foundation.git.snapshots import Snapshot

REF = "refs/openlore/notes"
# Git shows notes only from below refs/notes/.
ALIAS = "refs/notes/openlore"


def read(objects: Objects, commits: Iterable[str]) -> dict[str, str]:
    tip = objects.commit(REF)
    if tip is None:
        return {}
    notes = snapshots.of_commit(objects, tip)
    blobs = ((oid, notes.blob(path)) for oid in commits for path in _paths(notes, oid))
    return {oid: blob.read().decode(errors="replace") for oid, blob in blobs if blob}


def write(objects: Objects, texts: Mapping[str, str]) -> None:
    def extend(tip: Commit | None) -> str:
        notes = snapshots.of_commit(objects, tip)
        files: dict[str, bytes | None] = {p: None for oid in texts for p in _paths(notes, oid)}
        files |= {path_of(oid): text.encode(errors="replace") for oid, text in texts.items()}
        return refs.write_commit(
            objects.repo, filter(None, [tip]), files, "Note the gate's verdict"
        )

    if texts:
        refs.advance(objects, REF, extend)
        expose(objects)


def expose(objects: Objects) -> None:
    """Only once there are notes: `git fsck` fails on a symbolic ref that leads nowhere."""
    if objects.commit(REF) and not objects.commit(ALIAS):
        objects.repo.attempt("symbolic-ref", ALIAS, REF)


def path_of(oid: str) -> str:
    return f"{oid[:2]}/{oid[2:]}"


def commit_of(path: str) -> str:
    return path.replace("/", "")


def _paths(notes: Snapshot, oid: str) -> Iterator[str]:
    """Git itself spreads notes over as many levels of folders as their number calls for."""
    for depth in range(3):
        path = "/".join([*(oid[n : n + 2] for n in range(0, 2 * depth, 2)), oid[2 * depth :]])
        if notes.entry(path):
            yield path
