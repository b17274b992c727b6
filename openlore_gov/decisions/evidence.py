"""The change that a decision is about."""

from openlore_gov.decisions.branch import touched
from openlore_gov.decisions.records import Decision
from openlore_gov.decisions.store import DecisionStore
from openlore_gov.foundation.git import history, snapshots


def diff(store: DecisionStore, decision: Decision) -> list[str]:
    """Return the patch of a decision's files.

    For this branch's decision it is that of the work tree. For another's it is that of its own
    branch, as far as that has been fetched.
    """
    objects, base, head = store.workspace.objects, store.start, store.tree
    if not store.branch.has(decision):
        tips = [*history.published_tips(objects, decision.branch).values()]
        tip = objects.commit(f"refs/heads/{decision.branch}") or next(iter(tips), None)
        default = history.default_branch(objects)
        if not (tip and default and default != decision.branch) or history.is_shallow(objects.repo):
            return []
        start = history.merge_base(objects, tip, history.default_tips(objects, default))
        base, head = (snapshots.of_commit(objects, commit) for commit in (start, tip))
    paths = [path for change in snapshots.changes(base, head) for path in change.paths]
    return snapshots.patch(
        base, head, touched(decision, paths) if decision.content.files else paths
    )
