"""Facts as notes on source blobs, under one parentless commit. They can always be made again."""

from collections.abc import Collection, Mapping

from openlore_gov.git import refs, snapshots
from openlore_gov.git.objects import Objects
from openlore_gov.git.refs import Existing
from openlore_gov.git.remotes import Remote
from openlore_gov.git.repository import GitError
from openlore_gov.log.notes import path_of
from openlore_gov.log.sync import Tally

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


def sync(objects: Objects, remote: Remote, *, push: bool) -> Tally:
    """Ours take the place of the remote's if we have any that it lacks. We keep both."""
    tip, ours = remote.tips([REF]).get(REF), objects.commit(REF)
    if tip and not (ours and ours.oid == tip):
        remote.fetch([REF])
    if (theirs := objects.commit(tip) if tip else None) is None and tip:
        raise GitError(f"{REF} on {remote.name} is not a commit, or was just replaced")
    own, other = _notes(objects), snapshots.of_commit(objects, theirs).listing()
    tally = Tally(received=len(other.keys() - own.keys()))
    if push and ours and (unsent := own.items() - other.items()):
        if (pushed := remote.push({REF: ours.oid}, force=True)).code:
            raise GitError(f"{remote.name} refused {REF}: {' '.join(pushed.complaint.split())}")
        tally.sent = len(unsent)
    if theirs and tally.received:
        union = {path: Existing(oid) for path, oid in (other | own).items()}
        commit = refs.write_commit(objects.repo, [], union, _MESSAGE) if own else theirs.oid
        objects.repo.run("update-ref", REF, commit)
    return tally


def _notes(objects: Objects) -> dict[str, str]:
    tip = objects.commit(REF)
    return snapshots.of_commit(objects, tip).listing() if tip else {}
