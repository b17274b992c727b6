"""Where this clone's log belongs, and whether another remote holds the same project."""

from collections.abc import Callable

from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import history, refs, snapshots
from openlore_gov.foundation.git.objects import Objects
from openlore_gov.foundation.git.remotes import Remote
from openlore_gov.foundation.log import REF, kept_ref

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
    if remote.name != own and _has_unrelated_log(objects, remote):
        warning = (
            f"{remote.name} seems to be another project: it shares no history with this one. "
            "Its decisions and rules would apply here, and a merged log cannot be taken apart"
        )
        if not confirm(warning):
            raise OpenloreError(f"{warning}. Nothing was synced. To merge it anyway, add --yes")
    return remote


def _has_unrelated_log(objects: Objects, remote: Remote) -> bool:
    """Whether the remote has a log, and nothing shows that it is this project's."""
    default = history.default_branch(objects, log_remote(objects))
    own_tip = objects.commit(f"refs/heads/{default}") or objects.commit("HEAD")
    branches = ["HEAD", f"refs/heads/{default}"]
    tips = remote.tips([REF, *branches])
    if REF not in tips or own_tip is None:
        return False
    remote.fetch([REF])
    ours, theirs = (
        snapshots.of_commit(objects, tip).listing()
        for tip in (kept_ref.tip(objects), objects.commit(tips[REF]))
    )
    if ours.keys() & theirs.keys():
        return False
    # Only its default branch counts: we may have pushed a branch of ours to another project.
    branch = next((name for name in branches if name in tips), None)
    if branch is None:
        return True
    remote.fetch([branch])
    their_tip = history.require_commit(objects, tips[branch])
    return not refs.share_mainline(objects.repo, own_tip, their_tip)
