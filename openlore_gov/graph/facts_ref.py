"""Facts as notes on source blobs, under one parentless commit. They can always be made again."""

from collections.abc import Collection, Mapping

from openlore_gov.foundation.git import history, refs, snapshots
from openlore_gov.foundation.git.objects import Commit, Objects
from openlore_gov.foundation.git.refs import Existing
from openlore_gov.foundation.git.remotes import Remote
from openlore_gov.foundation.git.repository import GitError
from openlore_gov.foundation.log.notes import path_of
from openlore_gov.foundation.log.sync import SyncCounts

REF = "refs/openlore/graph"
_MESSAGE = "Facts for the graph"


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
    commit = refs.write_commit(objects.repo, [], files, _MESSAGE, compress=False)
    before, after = objects.commit(REF), objects.commit(commit)
    if not (before and after and before.tree == after.tree):
        objects.repo.attempt("update-ref", REF, commit)  # If it is locked, another run is at it.


def sync(objects: Objects, remote: Remote, *, push: bool) -> SyncCounts:
    """Keep the remote's facts beside ours, and send those of ours that are about its own code."""
    own, theirs = _notes(objects), _fetched(objects, remote)
    other = snapshots.of_commit(objects, theirs).listing()
    tally = SyncCounts(received=len(other.keys() - own.keys()))
    if push and own:
        for target in remote.push_targets():
            there = theirs if target is remote else _fetched(objects, target)
            tally.sent = max(tally.sent, _send(objects, target, own, there))
    if theirs and tally.received:
        union = _commit_of(objects, other | own) if own else theirs.oid
        objects.repo.run("update-ref", REF, union)
    return tally


def _fetched(objects: Objects, remote: Remote) -> Commit | None:
    tip = remote.tips([REF]).get(REF)
    if not tip:
        return None
    ours = objects.commit(REF)
    if not (ours and ours.oid == tip):
        remote.fetch([REF])
    if theirs := objects.commit(tip):
        return theirs
    raise GitError(f"{REF} on {remote.name} is not a commit, or was just replaced")


def _send(objects: Objects, remote: Remote, own: dict[str, str], theirs: Commit | None) -> int:
    """Facts hold names and strings, so those of code that was not pushed stay here."""
    other, published = snapshots.of_commit(objects, theirs).listing(), _published(objects, remote)
    outgoing = {path: oid for path, oid in (other | own).items() if path in published}
    unsent = outgoing.items() - other.items()
    if unsent:
        pushed = remote.push({REF: _commit_of(objects, outgoing)}, force=True)
        if pushed.code:
            raise GitError(f"{remote.name} refused {REF}: {' '.join(pushed.error_text.split())}")
    return len(unsent)


def _published(objects: Objects, remote: Remote) -> set[str]:
    """The notes' paths for the files of the remote's default branch, and of its copy of ours."""
    branches = (history.default_branch(objects), history.current_branch(objects.repo))
    paths: set[str] = set()
    for ref, tip in remote.tips(["HEAD", *(f"refs/heads/{x}" for x in branches if x)]).items():
        if not objects.commit(tip):
            remote.fetch([ref])
        blobs = snapshots.of_commit(objects, objects.commit(tip)).listing().values()
        paths.update(map(path_of, blobs))
    return paths


def _commit_of(objects: Objects, notes: Mapping[str, str]) -> str:
    files = {path: Existing(oid) for path, oid in notes.items()}
    return refs.write_commit(objects.repo, [], files, _MESSAGE)


def _notes(objects: Objects) -> dict[str, str]:
    tip = objects.commit(REF)
    return snapshots.of_commit(objects, tip).listing() if tip else {}
