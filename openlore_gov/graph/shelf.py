"""Facts as notes on source blobs, under one parentless commit. They can always be made again."""

from collections.abc import Collection, Mapping

from openlore_gov.git import refs, snapshots
from openlore_gov.git.objects import Objects
from openlore_gov.git.refs import Existing
from openlore_gov.git.remotes import Remote
from openlore_gov.git.repository import GitError
from openlore_gov.log.notes import path_of

REF = "refs/openlore/graph"


def read(objects: Objects, blobs: Collection[str]) -> dict[str, bytes]:
    """By source blob. They may come from anyone who can push, so no gate uses them."""
    try:
        notes = _notes(objects) if blobs else {}
        return {oid: objects.read(notes[path_of(oid)]) for oid in blobs if path_of(oid) in notes}
    except GitError:
        return {}


def write(objects: Objects, facts: Mapping[str, bytes]) -> None:
    """Replace all. The commit before is left for git to collect."""
    files: dict[str, bytes | Existing] = {path_of(oid): packed for oid, packed in facts.items()}
    commit = refs.write_commit(objects.repo, [], files, "Facts for the graph", compress=False)
    before, after = objects.commit(REF), objects.commit(commit)
    if not (before and after and before.tree == after.tree):
        objects.repo.attempt("update-ref", REF, commit)  # If it is locked, another run is at it.


def fetch(objects: Objects, remote: Remote) -> int:
    """Add the remote's facts to ours. The result is the number of blobs that are new here."""
    theirs = remote.tips([REF]).get(REF)
    ours = objects.commit(REF)
    if theirs is None or (ours and ours.oid == theirs):
        return 0
    remote.fetch([REF])
    if (fetched := objects.commit(theirs)) is None:
        raise GitError(f"{REF} on {remote.name} is not a commit, or was just replaced")
    own, other = _notes(objects), snapshots.of_commit(objects, fetched).listing()
    if new := other.keys() - own.keys():
        union = {path: Existing(oid) for path, oid in (other | own).items()}
        commit = (
            refs.write_commit(objects.repo, [], union, "Facts for the graph") if own else theirs
        )
        objects.repo.run("update-ref", REF, commit)
    return len(new)


def push(objects: Objects, remote: Remote) -> bool:
    """Put ours in the place of the remote's, unless they are the same."""
    ours, theirs = objects.commit(REF), remote.tips([REF]).get(REF)
    known = objects.commit(theirs) if theirs else None
    if ours is None or (known and known.tree == ours.tree):
        return False
    if (pushed := remote.push({REF: ours.oid}, force=True)).code:
        raise GitError(f"{remote.name} refused {REF}: {' '.join(pushed.complaint.split())}")
    return True


def _notes(objects: Objects) -> dict[str, str]:
    tip = objects.commit(REF)
    return snapshots.of_commit(objects, tip).listing() if tip else {}
