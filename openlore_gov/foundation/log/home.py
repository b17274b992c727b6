"""Where this clone's log belongs, and whether another remote holds the same project."""

from collections.abc import Callable

from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import history, refs, snapshots
from openlore_gov.foundation.git.objects import Objects
from openlore_gov.foundation.git.remotes import Remote
from openlore_gov.foundation.log import REF, kept_ref, sync

SETTING = "openlore.logRemote"


def log_remote(objects: Objects) -> str | None:
    """The remote that the user chose, else the default branch's upstream, else `origin`."""
    repo = objects.repo
    if chosen := repo.settings.get(SETTING.lower()):
        return chosen
    known = history.remotes(repo)
    branch = history.default_branch(objects) or history.current_branch(repo)
    for name in (repo.settings.get(f"branch.{branch}.remote"), "origin"):
        if name in known:
            return name
    return None


def remote_to_sync(objects: Objects, name: str | None, confirm: Callable[[str], bool]) -> Remote:
    """The named remote, or else the log's own. `confirm` is asked about an unrelated one."""
    own = log_remote(objects)
    known = history.remotes(objects.repo)
    if not (name or own) and len(known) > 1:
        raise OpenloreError(
            f"the log could belong to any of {', '.join(known)}. Name one, or choose for good: "
            f"git config {SETTING} NAME"
        )
    remote = Remote(objects.repo, name or own)
    if has_unrelated_log(objects, remote):
        warning = (
            f"{remote.name} seems to be another project: it shares no history with this one. "
            "Its decisions and rules would apply here, and a merged log cannot be taken apart"
        )
        if not confirm(warning):
            raise OpenloreError(f"{warning}. Nothing was synced. To merge it anyway, add --yes")
    return remote


def has_unrelated_log(objects: Objects, remote: Remote) -> bool:
    """Whether the remote's log seems to be another project's. Once merged, it is not asked again.

    The log remote has the benefit of the doubt. Any other has to show that it is this project.
    """
    if sync.has_seen_log(objects, remote):
        return False
    own = log_remote(objects)
    default = history.default_branch(objects, own)
    own_tip = objects.commit(f"refs/heads/{default}") or objects.commit("HEAD")
    if own_tip is None or (remote.name == own and history.is_shallow(objects.repo)):
        return False
    branches = ["HEAD", f"refs/heads/{default}"]
    tips = remote.tips([REF, *branches])
    if REF not in tips:
        return False
    # Only its default branch counts: we may have pushed a branch of ours to another project.
    branch = next((name for name in branches if name in tips), None)
    if branch is None and remote.name == own:
        return False
    if branch is not None:
        if tips[branch] != own_tip.oid:
            remote.fetch([branch])
        if refs.share_mainline(
            objects.repo, own_tip, history.require_commit(objects, tips[branch])
        ):
            return False
    remote.fetch([REF])
    ours = snapshots.of_commit(objects, kept_ref.tip(objects)).listing()
    theirs = snapshots.of_commit(objects, objects.commit(tips[REF])).listing()
    return ours.keys().isdisjoint(theirs)
