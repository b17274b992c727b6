"""What a person does with the guard: the mode, an approval for one call, an emergency override."""

import contextlib
import os
from collections.abc import Iterator

import msgspec

from openlore_gov.foundation.actors import current_actor, require_person
from openlore_gov.foundation.config import GuardMode
from openlore_gov.foundation.errors import OpenloreError, cause_of
from openlore_gov.foundation.git import folders
from openlore_gov.foundation.log import event_store
from openlore_gov.foundation.redaction import redact
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.learnings import activity, policy, review
from openlore_gov.learnings.guard import ruling
from openlore_gov.learnings.guard.saved_state import Override, SavedState
from openlore_gov.learnings.outbox import Outbox, timestamp
from openlore_gov.learnings.store import LearningStore

GRANT_MINUTES = 15
_MAX_REASON = 500
_EVENT = "guard.overridden"


def set_mode(workspace: Workspace, mode: GuardMode | None) -> GuardMode:
    """Set this clone's mode, and return the mode in force. None goes back to the config's."""
    require_person("changing the guard")
    workspace.repo.configure(policy.GUARD, mode)
    store = LearningStore(workspace)
    in_force = ruling.live_mode(store)
    with contextlib.suppress(OpenloreError, OSError):  # Switching it off must always work.
        who = current_actor(workspace.repo).name
        activity.record(
            store.outbox, activity.Entry(kind="mode", detail=f"guard {in_force}", actor=who)
        )
    return in_force


def allow(private: Outbox, action: str | None) -> activity.Entry:
    """Let a blocked call through once: the one with this id, or else the latest."""
    require_person("approving a blocked call")
    blocks = (each for each in activity.select(private, "kind = 'block'") if each.action)
    if not (block := next((each for each in blocks if action in (None, each.action)), None)):
        what = f"no call {action}" if action else "nothing"
        raise OpenloreError(f"{what} was blocked here. See: openlore activity")
    with private.writing() as database:
        until = timestamp(60 * GRANT_MINUTES)
        database.execute("REPLACE INTO grants VALUES (?, ?, NULL)", (block.action, until))
    return block


def granted(private: Outbox) -> set[str]:
    """The calls that were allowed once, and have not been made again yet."""
    query = "SELECT action FROM grants WHERE call IS NULL AND until > ?"
    return {action for (action,) in private.rows(query, timestamp())}


def override(folder: str, reason: str, minutes: int) -> tuple[Override, list[str]]:
    """Have the guard only warn for some minutes. Zero minutes ends an override.

    It takes effect even if git is broken. The list that is returned then has a notice of that.
    """
    require_person("overriding the guard")
    reason = " ".join(reason.split())
    if not 0 < len(reason) <= _MAX_REASON:
        raise OpenloreError(f"--reason must say why, in at most {_MAX_REASON} characters")
    reason = redact(reason)
    if (git_dir := folders.common_dir(folder)) is None:
        raise OpenloreError("this is not in a git repository")
    private_dir = os.path.join(git_dir, "openlore")
    made = Override(timestamp(60 * minutes), reason)
    if not (minutes or SavedState(private_dir).override):
        raise OpenloreError("no override is in force")
    SavedState(private_dir).set_override(made)
    try:
        with Workspace(folder) as workspace:
            event_store.append(workspace, [(_EVENT, made)], current_actor(workspace.repo))
    except (OpenloreError, OSError) as error:
        entry = activity.Entry(kind="override", detail=_detail(made))
        activity.record(Outbox(private_dir), entry)
        return made, [f"It is recorded in this clone only, as the log failed: {cause_of(error)}"]
    return made, []


def write_rules(store: LearningStore) -> list[str]:
    """Bring the rules files in line with the log, and return the files that were staged.

    This is needed after a review on another branch, or a merge conflict.
    """
    return review.write_rules(store, store.shared.learnings.values(), store.policy.root)


def history(store: LearningStore) -> list[activity.Entry]:
    """This clone's activity and everyone's overrides, the newest first."""
    store.expire()
    entries = [*activity.select(store.outbox), *reversed([*overrides(store.workspace)])]
    return sorted(entries, key=lambda entry: entry.time, reverse=True)


def overrides(workspace: Workspace) -> Iterator[activity.Entry]:
    """Everyone's overrides, from the log. Each applied only in the clone where it was made."""
    for event in event_store.read(workspace, event_store.snapshot(workspace)).events:
        with contextlib.suppress(msgspec.ValidationError):
            if event.kind == _EVENT:
                data = msgspec.json.decode(event.data, type=Override)
                detail, who = _detail(data), event.actor.name
                yield activity.Entry(kind="override", time=event.time, detail=detail, actor=who)


def _detail(made: Override) -> str:
    return f"until {made.until}: {made.reason}"
