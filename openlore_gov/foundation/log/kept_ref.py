"""Reading the log's tip, with a backup ref from which a deleted or rewound log is restored."""

from openlore_gov.foundation.git import refs
from openlore_gov.foundation.git.objects import Commit, Objects
from openlore_gov.foundation.git.repository import GitError
from openlore_gov.foundation.log import REF

# Outside refs/openlore/, where a forced or pruning fetch of that namespace cannot touch it.
PRIVATE = "refs/openlore-kept/"
KEPT = f"{PRIVATE}log"


def tip(objects: Objects) -> Commit | None:
    """Return the log's tip, after merging in whatever only the backup ref has.

    The result is None only if there is no log. A damaged log is never taken for an empty one.
    """
    kept, current = objects.commit(KEPT), objects.commit(REF)
    if current and kept in (None, current):
        return current
    is_damaged = current is None and refs.is_damaged(objects, REF)
    if kept is None:
        if is_damaged:
            raise GitError(
                f"{REF} is damaged, and so is its copy. To go on with what the remote has, run: "
                "openlore sync --restore"
            )
        return None

    # Imported here to keep start-up fast, as a log seldom needs restoring.
    from openlore_gov.foundation.log import union

    if is_damaged:
        refs.discard(objects.repo, REF)
    union.merge(objects, REF, kept)
    return remember(objects)


def remember(objects: Objects) -> Commit | None:
    """Point the backup ref at the log's tip, and return that tip.

    Call this after the log has moved. A failure is ignored, because the next reader tries again.
    """
    current = objects.commit(REF)
    if current and current != objects.commit(KEPT):
        objects.repo.attempt("-c", "core.filesRefLockTimeout=0", "update-ref", KEPT, current.oid)
    return current


def discard_if_damaged(objects: Objects) -> None:
    for ref in (REF, KEPT):
        if refs.is_damaged(objects, ref):
            refs.discard(objects.repo, ref)
