"""Choosing the remote that the log is synced with, and detecting another project's log."""

from collections.abc import Callable

from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import history, refs, snapshots
from openlore_gov.foundation.git.objects import Objects
from openlore_gov.foundation.git.remotes import Remote
from openlore_gov.foundation.log import REF, kept_ref, sync

SETTING = "openlore.logRemote"


def log_remote(objects: Objects) -> str | None:
    """Return the remote that the user chose, else the default branch's upstream, else `origin`."""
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
    """Return the named remote, or else the log remote.

    If it seems to hold another project's log, `confirm` is called with a warning and must agree.
    """
    usual_remote = log_remote(objects)
    known = history.remotes(objects.repo)
    if not (name or usual_remote) and len(known) > 1:
        raise OpenloreError(
            f"the log could belong to any of {', '.join(known)}. Name one, or choose for good: "
            f"git config {SETTING} NAME"
        )
    remote = Remote(objects.repo, name or usual_remote)
    if has_unrelated_log(objects, remote):
        warning = (
            f"{remote.name} seems to be another project: it shares no history with this one. "
            "Its decisions and rules would apply here, and a merged log cannot be taken apart"
        )
        if not confirm(warning):
            raise OpenloreError(f"{warning}. Nothing was synced. To merge it anyway, add --yes")
    return remote


def has_unrelated_log(objects: Objects, remote: Remote) -> bool:
    """Whether the remote's log seems to be another project's.

    A log that has been merged before never counts as unrelated. Where there is no history to
    compare, the log remote is assumed to be this project. Any other remote must share history or an
    event with this clone.
    """
    if sync.has_seen_log(objects, remote):
        return False
    usual_remote = log_remote(objects)
    default = history.default_branch(objects, usual_remote)
    our_tip = objects.commit(f"refs/heads/{default}") or objects.commit("HEAD")
    if our_tip is None or (remote.name == usual_remote and history.is_shallow(objects.repo)):
        return False
    branches = ["HEAD", f"refs/heads/{default}"]
    tips = remote.tips([REF, *branches])
    if REF not in tips:
        return False
    # Only its default branch counts: we may have pushed a branch of ours to another project.
    branch = next((name for name in branches if name in tips), None)
    if branch is None and remote.name == usual_remote:
        return False
    if branch is not None:
        if tips[branch] != our_tip.oid:
            remote.fetch([branch])
        their_tip = history.require_commit(objects, tips[branch])
        if refs.share_mainline(objects.repo, our_tip, their_tip):
            return False
    remote.fetch([REF])
    ours = snapshots.of_commit(objects, kept_ref.tip(objects)).listing()
    theirs = snapshots.of_commit(objects, objects.commit(tips[REF])).listing()
    return ours.keys().isdisjoint(theirs)
