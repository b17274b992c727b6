"""The log's tip. A second ref remembers it, so that a deleted or rewound log comes back."""

from openlore_gov.foundation.git import refs
from openlore_gov.foundation.git.objects import Commit, Objects
from openlore_gov.foundation.git.repository import GitError
from openlore_gov.foundation.log import REF

# Outside refs/openlore/, where a forced or pruning fetch of that namespace cannot touch it.
PRIVATE = "refs/openlore-kept/"
KEPT = f"{PRIVATE}log"


def tip(objects: Objects) -> Commit | None:
    """None only if there is no log. A damaged one never passes for an empty one."""
    kept, now = objects.commit(KEPT), objects.commit(REF)
    if now and kept in (None, now):
        return now
    is_damaged = now is None and refs.is_damaged(objects, REF)
    if kept is None:
        if is_damaged:
            raise GitError(
                f"{REF} is damaged, and so is its copy. To go on with what the remote has, run: "
                "openlore sync --restore"
            )
        return None
    from openlore_gov.foundation.log.union import merge

    if is_damaged:
        refs.discard(objects.repo, REF)
    merge(objects, REF, kept)
    return remember(objects)


def remember(objects: Objects) -> Commit | None:
    """After the log has moved. If this fails, the next reader tries again."""
    if (now := objects.commit(REF)) and now != objects.commit(KEPT):
        objects.repo.attempt("-c", "core.filesRefLockTimeout=0", "update-ref", KEPT, now.oid)
    return now


def discard_if_damaged(objects: Objects) -> None:
    for ref in (REF, KEPT):
        if refs.is_damaged(objects, ref):
            refs.discard(objects.repo, ref)
