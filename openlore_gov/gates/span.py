"""The two ends of a change, and adding the decision gate's findings to its verdict."""

from msgspec import Struct

from openlore_gov.drift.findings import Verdict
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.log import kept_ref
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.specs import projects
from openlore_gov.specs.project import Project


class Span(Struct, frozen=True):
    base: Snapshot
    head: Snapshot
    branch: str | None = None  # None for the one that is checked out.
    default: str | None = None  # The default branch, where the clone has no ref that tells.


def with_decisions(workspace: Workspace, verdict: Verdict, span: Span, scope: Scope) -> Verdict:
    """Add the decision gate's findings. It is imported only if it may have some."""
    if scope.decisions == "ignore":
        return verdict
    paths = [path for change in snapshots.changes(span.base, span.head) for path in change.paths]
    roots = projects.around([span.base], paths, "", workspace.cache)
    policies = (
        Project(span.base, root, workspace.cache, None if root else scope.config) for root in roots
    )
    required = [project for project in policies if project.config.decisions.require_for]
    if not required and kept_ref.tip(workspace.objects) is None:
        return verdict
    from openlore_gov.gates import decisions

    gate = decisions.DecisionGate(workspace, scope, span.base, span.head, span.branch, span.default)
    return decisions.weigh(gate, verdict, required)
