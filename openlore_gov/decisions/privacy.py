"""Which decisions have never left this clone."""

import contextlib

from openlore_gov.decisions import written
from openlore_gov.decisions.fold import decision_id
from openlore_gov.decisions.records import Decision
from openlore_gov.decisions.store import DecisionStore
from openlore_gov.foundation.git import history
from openlore_gov.foundation.git.objects import Objects
from openlore_gov.foundation.git.remotes import Remote
from openlore_gov.foundation.log import events, home, sync


def unpublished(objects: Objects, remote: Remote) -> dict[str, list[str]]:
    """Return the paths of the events of each decision that was never seen on the remote, by id."""
    paths: dict[str, list[str]] = {}
    recorded = set()
    for blob in sync.unpublished(objects, remote):
        # An unreadable event is not held back, just as one of an unknown kind is not.
        with contextlib.suppress(ValueError, events.LaterFormatError):
            event = events.parse(blob.read())
            if name := decision_id(event):
                paths.setdefault(name, []).append(blob.path)
                if event.kind == "decision.recorded":
                    recorded.add(name)
    return {name: paths[name] for name in recorded}


def of_other_private_branches(store: DecisionStore) -> set[str]:
    """Return the ids of the decisions that belong only to other, unpushed branches.

    A decision is not private if it is on the current branch or a pushed one, is written in the work
    tree, or has been seen on the log remote.
    """
    objects = store.workspace.objects

    def is_pushed(branch: str) -> bool:
        if branch == history.default_branch(objects):
            return True
        remotes = history.remotes(objects.repo)
        return any(history.is_shared_with(objects.repo, branch, name) for name in remotes)

    def is_shown(decision: Decision) -> bool:
        return (
            store.branch.has(decision)
            or any(is_pushed(branch) for branch, _ in decision.places)
            or written.is_in(store.project(decision.content.project), decision)
        )

    private: set[str] = set()
    for decision in store.ledger:
        if not is_shown(decision):
            private.update(decision.ids)
    if remote := home.log_remote(objects):
        private &= unpublished(objects, Remote(objects.repo, remote)).keys()
    return private
