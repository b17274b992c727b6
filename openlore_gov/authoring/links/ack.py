"""Writing acknowledgements, which say that a requirement still holds for code that changed."""

import datetime
from collections.abc import Callable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.drift.debt import standing_debt
from openlore_gov.drift.findings import Finding, Verdict
from openlore_gov.drift.judge import judge, open_projects
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation import documents
from openlore_gov.foundation.actors import Actor, current_actor
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import history, snapshots
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.redaction import redact
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.gates.commit import judge_commit
from openlore_gov.specs import acks, required, targets
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Acknowledgement

MAX_REASON = 2000

_GapSelector = Callable[[Verdict], list[Finding]]


class Written(Struct, frozen=True):
    """An acknowledgement, the file that it was written to, and the finding that it answers."""

    file: str
    finding: Finding
    acknowledgement: Acknowledgement
    counts: bool  # False if an agent made it and the config asks for a person.


def acknowledge(
    workspace: Workspace,
    scope: Scope,
    reason: str,
    target: str | None = None,
    *,
    debt: bool = False,
    project: str | None = None,
    actor: Actor | None = None,
    agrees: Callable[[list[Finding]], bool] = bool,
) -> list[Written]:
    """Write and stage an acknowledgement for each open gap.

    Without a target, this covers the gaps of the staged changes. With `SPEC` or
    `SPEC#REQUIREMENT`, it covers that target's staged gaps, or its other gaps if none is staged.
    With `debt`, it covers every gap in the work tree. `project` is the root of the only project
    to look at. `agrees` is shown the gaps before anything is written, and may refuse.
    """
    reason = _checked_reason(reason)
    actor = actor or current_actor(workspace.repo)

    def select_gaps(verdict: Verdict) -> list[Finding]:
        return [
            finding
            for finding in verdict.findings
            if project in (None, finding.project)
            and can_acknowledge(finding)
            and _matches_target(finding, target)
        ]

    anywhere = debt or target is not None
    scope = replace(scope, ranks=False)
    head, gaps = _find_gaps(workspace, scope, select_gaps, anywhere=anywhere, debt=debt)
    if scope.folder and not gaps:  # A hook reports on every project, wherever the user is.
        everywhere = replace(scope, folder="")
        return acknowledge(
            workspace,
            everywhere,
            reason,
            target,
            debt=debt,
            project=project,
            actor=actor,
            agrees=agrees,
        )
    projects = open_projects(head, workspace.cache, scope)
    roots = [each.root for each in projects]
    if not gaps and project is not None and project not in roots:
        known = ", ".join(root or "." for root in roots)
        raise OpenloreError(f"there is no project {project!r}. The projects: {known}")
    if target is not None and not gaps:
        _require_owner(projects, target)
    if gaps and not agrees(gaps):
        raise OpenloreError("nothing was acknowledged")
    return _write_all(workspace, scope, head, gaps, reason, actor)


def acknowledge_these(
    workspace: Workspace,
    scope: Scope,
    head: Snapshot,
    shown: list[Finding],
    reason: str,
    actor: Actor,
) -> list[Written]:
    """Acknowledge exactly the findings of `head` that somebody was shown."""
    reason = _checked_reason(reason)
    verdicts = (judge(base, head, workspace.cache, scope) for base in _bases(workspace))
    gaps = _widened(shown, [finding for verdict in verdicts for finding in verdict.findings])
    return _write_all(workspace, scope, head, gaps, reason, actor)


def unstaged_gaps(workspace: Workspace, scope: Scope) -> list[Finding]:
    """The gaps of the work tree and of this branch's commits, without older debt."""
    tree = snapshots.of_work_tree(workspace.objects)
    last_commit, branch_start, _ = _bases(workspace)
    return [
        finding
        for base in (last_commit, branch_start)
        for finding in judge(base, tree, workspace.cache, scope).findings
        if can_acknowledge(finding) and not finding.rule
    ]


def can_acknowledge(finding: Finding) -> bool:
    """Code that has moved needs its link repaired instead, and an advisory rule needs nothing."""
    if finding.new_target or (finding.rule and finding.advisory):
        return False
    return bool(finding.fingerprints)


def _write_all(
    workspace: Workspace,
    scope: Scope,
    head: Snapshot,
    gaps: list[Finding],
    reason: str,
    actor: Actor,
) -> list[Written]:
    by_root = {each.project: Project(head, each.project, workspace.cache) for each in gaps}
    by_root.update((each.root, each) for each in open_projects(head, workspace.cache, scope))
    written = [_write(workspace, by_root[each.project], each, reason, actor) for each in gaps]
    if written:
        workspace.repo.stage([each.file for each in written])
    return written


def _checked_reason(reason: str) -> str:
    if not reason.strip(". \t\n\u2026"):
        raise OpenloreError("the reason must say why the requirement still holds")
    if len(reason) > MAX_REASON:
        raise OpenloreError(f"the reason is over the limit of {MAX_REASON:,} characters")
    return redact(reason.strip())[:MAX_REASON]


def _matches_target(finding: Finding, target: str | None) -> bool:
    if finding.rule:  # An exception to a rule is only made when the rule is named.
        return targets.same_name(target or "", f"rule#{finding.rule}")
    names = (finding.spec, f"{finding.spec}#{finding.requirement}")
    return target is None or any(targets.same_name(target, name) for name in names)


def _find_gaps(
    workspace: Workspace, scope: Scope, select: _GapSelector, *, anywhere: bool, debt: bool
) -> tuple[Snapshot, list[Finding]]:
    """The gaps to acknowledge, and the snapshot that has them.

    Staged gaps come first. With `anywhere`, the search goes on to the work tree and the branch,
    then to the last commit, and finally to older debt.
    """
    objects, cache = workspace.objects, workspace.cache
    gaps = [] if debt else select(judge_commit(workspace, scope))
    is_staged = bool(gaps) or not anywhere
    head = snapshots.of_index(objects) if is_staged else snapshots.of_work_tree(objects)
    since_commit, since_branch, since_parent = (
        select(judge(base, head, cache, scope)) for base in _bases(workspace)
    )
    if anywhere:
        gaps = (gaps or since_commit) + since_branch
        if not gaps:
            gaps = since_parent
    if debt or (anywhere and not gaps):
        gaps += select(standing_debt(head, objects.commit("HEAD"), cache, scope))
    return head, _widened(gaps, [*since_commit, *since_branch, *since_parent])


def _widened(gaps: list[Finding], others: list[Finding]) -> list[Finding]:
    """Add to each gap the fingerprints that it has when it is judged from other bases.

    An amend or a pull request compares with an older commit, so it can see more changed code in
    the same gap. One acknowledgement must cover all of these views.
    """
    merged = {finding.id: finding for finding in reversed(gaps)}
    for finding in (*gaps, *others):
        if known := merged.get(finding.id):
            merged[finding.id] = replace(
                known, fingerprints=finding.fingerprints | known.fingerprints
            )
    return sorted(merged.values(), key=lambda finding: finding.id)


def _bases(workspace: Workspace) -> Iterator[Snapshot]:
    """The last commit, the start of the branch, and what an amend would build on."""
    objects = workspace.objects
    tip = objects.commit("HEAD")
    start = history.known_start(objects, tip) if tip else None
    for commit in (tip, start, objects.commit("HEAD^")):
        yield snapshots.of_commit(objects, commit or tip)


def _require_owner(projects: list[Project], target: str) -> None:
    """Raise an error unless `target` names a spec, a requirement or a rule."""
    names = [
        f"{spec}#{name}" if name else spec
        for project in projects
        for spec in project.spec_paths
        for name in ("", *project.requirement_names(spec))
    ] + [f"rule#{rule.id}" for project in projects for rule in project.rules]
    if not any(targets.same_name(target, name) for name in names):
        import difflib

        close = difflib.get_close_matches(target, names, n=1)
        hint = f"Did you mean {close[0]!r}?" if close else "Write it as SPEC or SPEC#REQUIREMENT."
        raise OpenloreError(f"there is no spec or requirement {target!r}. {hint}")


def _write(
    workspace: Workspace, project: Project, finding: Finding, reason: str, actor: Actor
) -> Written:
    path = targets.relative(project.root, finding.path)
    spec, requirement = finding.spec or required.ACKS, finding.requirement or finding.rule
    name = acks.file_name(requirement, path, finding.symbol)
    file = f"{acks.folder(project.openspec, spec)}/{name}"
    ack = Acknowledgement(
        format=acks.FORMAT,
        spec=spec,
        requirement=requirement,
        path=path,
        symbol=finding.symbol,
        reason=reason,
        author=actor.name,
        by="agent" if actor.via == "agent" else "person",
        agent=actor.agent,
        date=datetime.datetime.now(datetime.UTC).date().isoformat(),
        words=project.words(finding.spec, finding.requirement) or "",
        fingerprints=finding.fingerprints,
    )
    # The file that this one replaces may cover a helper function that this change leaves alone.
    for blob, earlier in project.acknowledgements(spec):
        if blob.path == file and earlier.words == ack.words and earlier.by in ("person", ack.by):
            ack = replace(ack, fingerprints=earlier.fingerprints | ack.fingerprints)
    ack = replace(ack, fingerprints=dict(sorted(ack.fingerprints.items())))
    documents.write_atomically(workspace.repo.path(file), acks.serialise(ack))
    is_for_anyone = project.config.ack.by == "anyone" and not finding.rule
    return Written(file, finding, ack, ack.by == "person" or is_for_anyone)
