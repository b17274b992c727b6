"""The gate on request: the staged change, a range, this branch, or all standing debt."""

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.drift.findings import Verdict
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import history, snapshots
from openlore_gov.foundation.git.objects import Commit, Objects
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.gates import hints
from openlore_gov.gates.callers import with_reach
from openlore_gov.gates.commit import judge_commit
from openlore_gov.gates.span import Span, judge_commits, with_decisions


class Selection(Struct, frozen=True, kw_only=True):
    """What to judge. By default, the work tree is compared with the start of its branch."""

    staged: bool = False
    base: str | None = None
    head: str | None = None
    debt: bool = False
    untracked: bool = True  # Whether the work tree has its untracked files.

    def __post_init__(self) -> None:
        if [self.staged, self.debt, self.base is not None].count(True) > 1:
            raise OpenloreError("choose one of --staged, --base and --all")
        if self.staged and self.head is not None:
            raise OpenloreError("--staged judges the staged changes, so it takes no --head")


def check(workspace: Workspace, selection: Selection, scope: Scope) -> Verdict:
    if selection.staged:
        verdict = judge_commit(workspace, scope)
    else:
        verdict = _check_range(workspace, selection, scope)
    verdict = with_reach(workspace, verdict)
    head = Snapshot(workspace.objects, verdict.tree, verdict.head)
    notes = [*verdict.notes, *hints.unmatched(head, scope.files)]
    if not (scope.config or selection.head):
        notes += hints.ignored_config(workspace)
        if selection.staged:
            notes += hints.unstaged(workspace, head, verdict)
    return replace(verdict, notes=tuple(notes))


def start_of(objects: Objects, tip: Commit | None, base: str | None = None) -> Snapshot:
    """The snapshot at which `tip` branched off `base`, or else off the default branch."""
    if base is None:
        start, name = history.branch_start(objects, tip) if tip else (None, "")
        return snapshots.of_commit(objects, start, name if start else "")
    named = history.require_commit(objects, base)
    start = history.merge_base(objects, tip, {base: named}) if tip else named
    if start is None:
        raise OpenloreError(f"{base} shares no history with what is being judged")
    return snapshots.of_commit(objects, start, base)


def _check_range(workspace: Workspace, selection: Selection, scope: Scope) -> Verdict:
    objects = workspace.objects
    if selection.head is None:
        tip = objects.commit("HEAD")
        head = snapshots.of_work_tree(objects, untracked=selection.untracked)
    else:
        tip = history.require_commit(objects, selection.head)
        head = snapshots.of_commit(objects, tip, selection.head)
    if selection.debt:
        from openlore_gov.drift.debt import standing_debt

        return standing_debt(head, tip, workspace.cache, scope)
    branch = None if selection.head is None else history.branch_named(objects.repo, selection.head)
    span = Span(start_of(objects, tip, selection.base), head, branch)
    if selection.base is not None:
        span = replace(span, base_tips=(history.require_commit(objects, selection.base),))
    return with_decisions(workspace, judge_commits(workspace, span, scope), span, scope)
