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
    """By id, each decision that was never seen on the remote, with the paths of its events."""
    paths: dict[str, list[str]] = {}
    recorded = set()
    for blob in sync.unpublished(objects, remote):
        # What cannot be read is passed on, like an event of an unknown kind.
        with contextlib.suppress(ValueError, events.LaterFormatError):
            event = events.parse(blob.read())
            if name := decision_id(event):
                paths.setdefault(name, []).append(blob.path)
                if event.kind == "decision.recorded":
                    recorded.add(name)
    return {name: paths[name] for name in recorded}


def of_other_private_branches(store: DecisionStore) -> set[str]:
    """The ids of the decisions that neither the work tree nor any remote has a part in."""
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

    private = {name for each in store.ledger if not is_shown(each) for name in each.ids}
    if remote := home.log_remote(objects):
        private &= unpublished(objects, Remote(objects.repo, remote)).keys()
    return private
