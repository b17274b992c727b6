"""Saying that a requirement is still true for code that changed."""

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

_Open = Callable[[Verdict], list[Finding]]


class Written(Struct, frozen=True):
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

    With no target, those of the staged change. With `SPEC` or `SPEC#REQUIREMENT`, that one's,
    staged or else wherever they are. With `debt`, all that the work tree has. `project` is
    the root of the only project to look at. `agrees` sees them before any is written.
    """
    reason = _checked(reason)
    actor = actor or current_actor(workspace.repo)

    def open_in(verdict: Verdict) -> list[Finding]:
        own = [each for each in verdict.findings if project in (None, each.project)]
        return [each for each in own if can_acknowledge(each) and _is_meant(each, target)]

    head, found = _find(workspace, scope, open_in, anywhere=debt or target is not None, debt=debt)
    if scope.folder and not found:  # A hook reports on every project, wherever the user is.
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
    if not found and project not in (None, *(roots := [each.root for each in projects])):
        known = ", ".join(root or "." for root in roots)
        raise OpenloreError(f"there is no project {project!r}. The projects: {known}")
    if target is not None and not found:
        _require_owner(projects, target)
    if found and not agrees(found):
        raise OpenloreError("nothing was acknowledged")
    return _write_all(workspace, scope, head, found, reason, actor)


def acknowledge_these(
    workspace: Workspace,
    scope: Scope,
    head: Snapshot,
    shown: list[Finding],
    reason: str,
    actor: Actor,
) -> list[Written]:
    """Only these findings of `head`, which somebody has read."""
    reason = _checked(reason)
    verdicts = (judge(base, head, workspace.cache, scope) for base in _bases(workspace))
    found = _widened(shown, [each for verdict in verdicts for each in verdict.findings])
    return _write_all(workspace, scope, head, found, reason, actor)


def unstaged_gaps(workspace: Workspace, scope: Scope) -> list[Finding]:
    """Those of the work tree and of this branch's commits, without older debt."""
    tree = snapshots.of_work_tree(workspace.objects)
    last, start, _ = _bases(workspace)
    found = (
        x for base in (last, start) for x in judge(base, tree, workspace.cache, scope).findings
    )
    return [each for each in found if can_acknowledge(each) and not each.rule]


def can_acknowledge(finding: Finding) -> bool:
    """What has moved is to be linked again."""
    return bool(finding.fingerprints) and not (
        finding.new_target or (finding.rule and finding.advisory)
    )


def _write_all(
    workspace: Workspace,
    scope: Scope,
    head: Snapshot,
    found: list[Finding],
    reason: str,
    actor: Actor,
) -> list[Written]:
    by_root = {each.project: Project(head, each.project, workspace.cache) for each in found}
    by_root.update((each.root, each) for each in open_projects(head, workspace.cache, scope))
    written = [_write(workspace, by_root[each.project], each, reason, actor) for each in found]
    if written:
        workspace.repo.stage([each.file for each in written])
    return written


def _checked(reason: str) -> str:
    if not reason.strip(". \t\n\u2026"):
        raise OpenloreError("the reason must say why the requirement still holds")
    if len(reason) > MAX_REASON:
        raise OpenloreError(f"the reason is over the limit of {MAX_REASON:,} characters")
    return redact(reason.strip())[:MAX_REASON]


def _is_meant(finding: Finding, target: str | None) -> bool:
    if finding.rule:  # An exception to a rule is made by name.
        return targets.same_name(target or "", f"rule#{finding.rule}")
    names = (finding.spec, f"{finding.spec}#{finding.requirement}")
    return target is None or any(targets.same_name(target, name) for name in names)


def _find(
    workspace: Workspace, scope: Scope, open_in: _Open, *, anywhere: bool, debt: bool
) -> tuple[Snapshot, list[Finding]]:
    objects, cache = workspace.objects, workspace.cache
    found = [] if debt else open_in(judge_commit(workspace, scope))
    is_staged = bool(found) or not anywhere
    head = snapshots.of_index(objects) if is_staged else snapshots.of_work_tree(objects)
    last, start, parent = (open_in(judge(base, head, cache, scope)) for base in _bases(workspace))
    if anywhere:
        found = found or last
        found = found + start or parent
    if debt or (anywhere and not found):
        found += open_in(standing_debt(head, objects.commit("HEAD"), cache, scope))
    return head, _widened(found, [*last, *start, *parent])


def _widened(found: list[Finding], others: list[Finding]) -> list[Finding]:
    """The same gap is wider as seen by an amend or the pull request. One word must serve all."""
    merged = {finding.id: finding for finding in reversed(found)}
    for finding in (*found, *others):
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
    # The file it replaces may vouch for a helper that this change leaves alone.
    for blob, earlier in project.acknowledgements(spec):
        if blob.path == file and earlier.words == ack.words and earlier.by in ("person", ack.by):
            ack = replace(ack, fingerprints=earlier.fingerprints | ack.fingerprints)
    ack = replace(ack, fingerprints=dict(sorted(ack.fingerprints.items())))
    documents.write_atomically(workspace.repo.path(file), acks.serialise(ack))
    is_for_anyone = project.config.ack.by == "anyone" and not finding.rule
    return Written(file, finding, ack, ack.by == "person" or is_for_anyone)
