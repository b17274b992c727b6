"""Stopping a push that would destroy the remote's log or notes, or publish our private refs."""

import shlex

from openlore_gov.foundation import log
from openlore_gov.foundation.git import in_progress, refs
from openlore_gov.foundation.git.objects import Objects
from openlore_gov.foundation.git.remotes import Remote
from openlore_gov.foundation.log import kept_ref, notes
from openlore_gov.gates.push import Update

_NAMES = {log.REF: "log", notes.REF: "notes"}


def refusal(objects: Objects, remote: str | None, updates: list[Update]) -> list[str]:
    """Return lines that say why a push is refused and what to run instead, or [] to allow it."""
    is_mirror = in_progress.is_mirror_push(objects.repo, remote)
    if remote and is_mirror:
        updates = [*updates, *_mirror_updates(objects, Remote(objects.repo, remote))]
    harms = []
    for update in updates:
        harm = _harm(objects, update)
        if harm and harm not in harms:
            harms.append(harm)
    if not harms:
        return []
    name = shlex.quote(remote or "REMOTE")
    git = "git"
    if f"remote.{remote}.mirror" in objects.repo.settings:
        git += " -c " + shlex.quote(f"remote.{remote}.mirror=false")
    return [
        f"this push is refused, because it would {' and '.join(harms)}.",
        f"To push all branches and tags: {git} push {name} 'refs/heads/*' 'refs/tags/*'",
        f"To share the log and the notes: openlore sync {name}",
    ]


def _mirror_updates(objects: Objects, remote: Remote) -> list[Update]:
    """Return what a mirror push would do to our refs. Git does not tell the hook of deletions."""
    updates = []
    if kept := objects.commit(kept_ref.KEPT):
        updates.append(Update(kept_ref.KEPT, kept.oid, "", kept_ref.KEPT))
    for target in remote.push_targets():
        for ref, old in target.tips(_NAMES).items():
            ours = objects.commit(ref)
            updates.append(Update(ref, ours.oid if ours else "", old, ref))
    return updates


def _harm(objects: Objects, update: Update) -> str:
    """Describe the damage that one ref update would do, or return "" if it is harmless."""
    if any(name.startswith(kept_ref.PRIVATE) for name in (update.ref, update.source)):
        return "" if update.is_deletion else "publish this clone's private copy of the log"
    if update.ref not in _NAMES or not update.old.strip("0"):
        return ""
    if update.is_deletion:
        return f"delete the remote's {_NAMES[update.ref]}"
    old, new = objects.commit(update.old), objects.commit(update.new)
    if old and new and refs.is_ancestor(objects.repo, old, new):
        return ""
    return f"rewind the remote's {_NAMES[update.ref]}"
