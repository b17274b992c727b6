"""The commit gate: a commit is judged on what it brings itself."""

import posixpath

from msgspec.structs import replace

from openlore_gov.code.fingerprints.symbols import FILE, MODULE
from openlore_gov.drift.findings import Finding, Verdict, in_order
from openlore_gov.drift.judge import judge
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation.errors import FileError
from openlore_gov.foundation.git import history, in_progress, snapshots
from openlore_gov.foundation.git.objects import Commit
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.gates.span import Span, with_decisions
from openlore_gov.specs import projects
from openlore_gov.specs.project import Project


def judge_commit(workspace: Workspace, scope: Scope) -> Verdict:
    """The commit that git is about to make."""
    objects = workspace.objects
    head, index = objects.commit("HEAD"), snapshots.of_index(objects)
    if head and len(head.parents) < 2 and in_progress.is_amend(head):
        # The first commit brings its requirements with it, which would clear any later edit.
        base = snapshots.of_commit(objects, objects.commit(f"{head.oid}^") or head)
        return _complete(workspace, _amend(workspace, base, head, index, scope), base, index, scope)
    return _judge(
        workspace, [head, *in_progress.merge_heads(objects)] if head else [], index, scope
    )


def judge_made(workspace: Workspace, commit: Commit, scope: Scope) -> Verdict:
    """What the gate would have said of a commit that has just been made."""
    objects = workspace.objects
    parents = [history.require_commit(objects, oid) for oid in commit.parents]
    return _judge(workspace, parents, Snapshot(objects, commit.tree, commit.oid[:10]), scope)


def _judge(workspace: Workspace, parents: list[Commit], index: Snapshot, scope: Scope) -> Verdict:
    if len(parents) > 1:
        return _merge(workspace, parents, index, scope)
    base = snapshots.of_commit(
        workspace.objects, next(iter(parents), None), "HEAD" if parents else ""
    )
    return _complete(workspace, judge(base, index, workspace.cache, scope), base, index, scope)


def _complete(
    workspace: Workspace, verdict: Verdict, base: Snapshot, index: Snapshot, scope: Scope
) -> Verdict:
    if base.commit:
        verdict = _in_view_of_branch(workspace, verdict, base.commit, index, scope)
    return with_decisions(workspace, verdict, Span(base, index), scope)


def _amend(
    workspace: Workspace, base: Snapshot, head: Commit, index: Snapshot, scope: Scope
) -> Verdict:
    """The commit as it will stand, less what it was let through with before."""
    objects, cache = workspace.objects, workspace.cache
    verdict = judge(base, index, cache, scope)
    if not verdict.findings:
        return verdict
    try:
        earlier = judge(base, snapshots.of_commit(objects, head), cache, scope).findings
    except FileError:  # This amend mends a file that could not be read.
        return verdict
    known = {finding.id: finding.fingerprints for finding in earlier}
    fresh = (each for each in verdict.findings if known.get(each.id) != each.fingerprints)
    return replace(verdict, findings=tuple(fresh))


def _merge(workspace: Workspace, parents: list[Commit], index: Snapshot, scope: Scope) -> Verdict:
    """A merge answers for what differs from every parent: each branch was judged on its own."""
    objects, cache = workspace.objects, workspace.cache
    ours = snapshots.of_commit(objects, parents[0], "HEAD")
    verdict = judge(ours, index, cache, scope)
    if not (verdict.findings or verdict.cleared):
        return verdict
    policy = Project(ours, projects.nearest(ours, scope.folder, cache), cache, scope.config).config
    scope = replace(scope, config=policy)
    others = [judge(snapshots.of_commit(objects, p), index, cache, scope) for p in parents[1:]]
    views = [verdict, *others]
    everywhere = set.intersection(*({*map(_key, v.findings + v.cleared)} for v in views))
    found: dict[str, Finding] = {}
    for finding in (each for view in views for each in view.findings if _key(each) in everywhere):
        first = found.get(_key(finding), finding)
        fingerprints = finding.fingerprints | first.fingerprints
        found[_key(finding)] = replace(first, fingerprints=fingerprints)
    by_hand: tuple[Finding, ...] = ()
    if found and len(parents) == 2:  # Git allows no edits in a merge of more.
        by_hand = judge(snapshots.of_merge(objects, *parents), index, cache, scope).findings
    kept = [
        finding
        for finding in found.values()
        if finding.kind not in ("gap", "adr-gap") or any(_is_same(finding, f) for f in by_hand)
    ]
    cleared = tuple(each for each in verdict.cleared if _key(each) in everywhere - found.keys())
    return replace(verdict, findings=in_order(kept), cleared=cleared)


def _key(finding: Finding) -> str:
    """Of two ADRs with one number, each parent finds fault with the other's."""
    is_duplicate = finding.kind == "adr-duplicate"
    return finding.id.replace(posixpath.basename(finding.path), "") if is_duplicate else finding.id


def _is_same(finding: Finding, edit: Finding) -> bool:
    """Conflict markers can keep a file from parsing, so an edit to it may name no symbol."""
    is_near = (finding.kind, finding.owner, finding.path) == (edit.kind, edit.owner, edit.path)
    return finding.id == edit.id or (is_near and edit.symbol in ("", MODULE, FILE))


def _in_view_of_branch(
    workspace: Workspace, verdict: Verdict, head: Commit, index: Snapshot, scope: Scope
) -> Verdict:
    """Lower a gap whose requirement the branch has dealt with: its pull request will pass."""
    gaps = [finding for finding in verdict.blocking if finding.kind == "gap"]
    start = history.known_start(workspace.objects, head) if gaps else head
    if start == head:
        return verdict
    scope = replace(scope, files=tuple(gap.path for gap in gaps), max_files=None)
    branch = judge(snapshots.of_commit(workspace.objects, start), index, workspace.cache, scope)
    # An acknowledgement is for one state of the code, so an earlier one lowers nothing.
    why = {f.owner: f.cleared for f in branch.cleared if f.kind == "gap" and not f.acknowledgements}

    def lowered(gap: Finding) -> Finding:
        if reason := gap in gaps and why.get(gap.owner):
            return replace(gap, severity="info", note=f"Earlier on this branch, {reason}.")
        return gap

    return replace(verdict, findings=in_order([lowered(each) for each in verdict.findings]))
