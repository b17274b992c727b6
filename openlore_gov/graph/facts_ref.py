"""Shares facts through a git ref, as notes on source blobs under one parentless commit.

Facts can always be made again, so the ref keeps no history.
"""

from collections.abc import Collection, Mapping

from openlore_gov.foundation.git import history, refs, snapshots
from openlore_gov.foundation.git.objects import Commit, Objects
from openlore_gov.foundation.git.refs import ExistingBlob
from openlore_gov.foundation.git.remotes import Remote
from openlore_gov.foundation.git.repository import GitError
from openlore_gov.foundation.log.notes import path_of
from openlore_gov.foundation.log.sync import SyncCounts

REF = "refs/openlore/graph"
_MESSAGE = "Facts for the graph"


def read(objects: Objects, blobs: Collection[str]) -> dict[str, bytes]:
    """Packed facts, by source blob. Anyone who can push may have made them: no gate uses them."""
    try:
        notes = _notes(objects) if blobs else {}
        return {oid: objects.read(notes[path_of(oid)]) for oid in blobs if path_of(oid) in notes}
    except GitError:
        return {}


def write(objects: Objects, facts: Mapping[str, bytes]) -> None:
    """Replace all the facts in the ref. The previous commit is left for git to collect."""
    files: dict[str, bytes | ExistingBlob] = {path_of(oid): packed for oid, packed in facts.items()}
    commit = refs.write_commit(objects.repo, [], files, _MESSAGE, compress=False)
    before, after = objects.commit(REF), objects.commit(commit)
    if not (before and after and before.tree == after.tree):
        objects.repo.attempt("update-ref", REF, commit)  # If it is locked, another run is writing.


def sync(objects: Objects, remote: Remote, *, push: bool) -> SyncCounts:
    """Add the remote's facts to ours, and send those of ours that describe code that it has."""
    local, theirs = _notes(objects), _fetch(objects, remote)
    remote_notes = snapshots.of_commit(objects, theirs).listing()
    counts = SyncCounts(received=len(remote_notes.keys() - local.keys()))
    if push and local:
        for target in remote.push_targets():
            at_target = theirs if target is remote else _fetch(objects, target)
            counts.sent = max(counts.sent, _send(objects, target, local, at_target))
    if theirs and counts.received:
        union = _commit_of(objects, remote_notes | local) if local else theirs.oid
        objects.repo.run("update-ref", REF, union)
    return counts


def _fetch(objects: Objects, remote: Remote) -> Commit | None:
    tip = remote.tips([REF]).get(REF)
    if not tip:
        return None
    ours = objects.commit(REF)
    if not (ours and ours.oid == tip):
        remote.fetch([REF])
    if theirs := objects.commit(tip):
        return theirs
    raise GitError(f"{REF} on {remote.name} is not a commit, or was just replaced")


def _send(objects: Objects, remote: Remote, local: dict[str, str], theirs: Commit | None) -> int:
    """Facts hold names and strings, so those of code that was not pushed stay here."""
    remote_notes = snapshots.of_commit(objects, theirs).listing()
    published = _published(objects, remote)
    outgoing = {path: oid for path, oid in (remote_notes | local).items() if path in published}
    unsent = outgoing.items() - remote_notes.items()
    if unsent:
        pushed = remote.push({REF: _commit_of(objects, outgoing)}, force=True)
        if pushed.code:
            raise GitError(f"{remote.name} refused {REF}: {' '.join(pushed.error_text.split())}")
    return len(unsent)


def _published(objects: Objects, remote: Remote) -> set[str]:
    """The notes' paths for the files of the remote's default branch, and of its copy of ours."""
    branches = (history.default_branch(objects), history.current_branch(objects.repo))
    paths: set[str] = set()
    names = ["HEAD", *(f"refs/heads/{branch}" for branch in branches if branch)]
    for ref, tip in remote.tips(names).items():
        if not objects.commit(tip):
            remote.fetch([ref])
        blobs = snapshots.of_commit(objects, objects.commit(tip)).listing().values()
        paths.update(map(path_of, blobs))
    return paths


def _commit_of(objects: Objects, notes: Mapping[str, str]) -> str:
    files = {path: ExistingBlob(oid) for path, oid in notes.items()}
    return refs.write_commit(objects.repo, [], files, _MESSAGE)


def _notes(objects: Objects) -> dict[str, str]:
    tip = objects.commit(REF)
    return snapshots.of_commit(objects, tip).listing() if tip else {}
