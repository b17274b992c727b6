"""Writing acknowledgements, which say that a requirement still holds for code that changed."""

import contextlib
import datetime
import os
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.authoring.links import ack_selection, grounds
from openlore_gov.drift import overruling
from openlore_gov.drift.findings import Finding, Verdict, is_handle
from openlore_gov.drift.gaps import ack_command
from openlore_gov.drift.judge import open_projects
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation import documents
from openlore_gov.foundation.actors import Actor, current_actor
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import in_progress, snapshots
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.redaction import redact
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.specs import acks, required, targets
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Acknowledgement, AlsoFor

MAX_REASON = 2000
_MAX_PROBLEMS = 8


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
    clauses: Sequence[str] = (),
    debt: bool = False,
    project: str | None = None,
    actor: Actor | None = None,
    choose: Callable[[list[Finding]], list[Finding]] = list,
) -> list[Written]:
    """Write and stage an acknowledgement for each open finding.

    Without a target, this covers what blocks the staged changes. With a finding's handle, `SPEC`
    or `SPEC#REQUIREMENT`, it covers that target's staged findings, or its others if none is staged.
    With `debt`, it covers every gap in the work tree. `project` is the root of the only project
    to look at. `choose` is shown the findings before anything is written, and returns those that
    are to be acknowledged.
    """
    reason = checked_reason(reason)
    actor = actor or current_actor(workspace.repo)
    anywhere = debt or target is not None

    may_overrule = actor.via != "agent" and is_handle(target or "")

    def select(verdict: Verdict) -> list[Finding]:
        candidates = list(verdict.findings) if anywhere else verdict.blocking
        tree = Snapshot(workspace.objects, verdict.tree, verdict.head)
        if may_overrule:  # It may be a finding that a model has raised elsewhere.
            unanswered = overruling.without_a_persons_answer(verdict)
            candidates = [overruling.answerable(finding, tree) for finding in unanswered]
        meant = {
            root: with_lasting_name(Project(tree, root, workspace.cache), target)
            for root in {finding.project for finding in candidates}
        }
        named = {
            finding.question
            for finding in candidates
            if project in (None, finding.project)
            and matches_target(finding, meant[finding.project])
        }
        return [x for x in candidates if x.question in named and ack_selection.can_acknowledge(x)]

    scope = replace(scope, ranks=may_overrule)
    head, found = ack_selection.find(workspace, scope, select, anywhere=anywhere, debt=debt)
    if scope.folder and not found:  # A hook reports on every project, wherever the user is.
        scope = replace(scope, folder="")
        head, found = ack_selection.find(workspace, scope, select, anywhere=anywhere, debt=debt)
    if not found:
        require_known(open_projects(head, workspace.cache, scope), project, target)
        return []
    distinct = {(finding.project, finding.id): finding for finding in reversed(found)}
    chosen = {each.handle for each in choose(sorted(distinct.values(), key=lambda x: x.id))}
    if not chosen:
        raise OpenloreError("nothing was acknowledged")
    found = [finding for finding in found if finding.handle in chosen]
    return acknowledge_these(workspace, scope, head, found, reason, actor, clauses)


def acknowledge_these(
    workspace: Workspace,
    scope: Scope,
    head: Snapshot,
    shown: list[Finding],
    reason: str,
    actor: Actor,
    clauses: Sequence[str] = (),
) -> list[Written]:
    """Acknowledge exactly the findings of `head` that somebody was shown.

    An agent must quote a clause of each requirement and name what changed, and cannot answer for
    a contradiction. What meets that is written, and then an error is raised for the rest.
    """
    reason = checked_reason(reason)

    def is_allowed(finding: Finding) -> bool:
        return actor.via != "agent" or finding.kind != "contradiction"

    allowed = list(filter(is_allowed, shown))
    quoted, problems = {}, []
    if refused := [finding for finding in shown if not is_allowed(finding)]:
        problems.append(contradiction_refusal(refused))
    if actor.via == "agent" or clauses:
        # An agent's exception to a rule never counts, and a rule has no clause.
        for owner in dict.fromkeys(each.owner for each in allowed if not each.rule):
            own = [each for each in allowed if each.owner == owner]
            try:
                project = Project(head, owner[0], workspace.cache)
                quoted[owner] = grounds.checked_clause(project, own, clauses, reason)
            except grounds.UngroundedError as error:
                problems.append(str(error))
        allowed = [each for each in allowed if each.rule or each.owner in quoted]
    written = []
    if allowed:
        wider = ack_selection.from_other_bases(workspace, scope, head, allowed)
        findings = [*allowed, *filter(is_allowed, wider)]
        written = _write_all(workspace, scope, head, findings, reason, actor, quoted)
    if not problems:
        return written
    message = in_one_message(problems)
    if written:
        owners = dict.fromkeys(each.finding.owner_name for each in written)
        message += f". The other findings were acknowledged: {', '.join(owners)}"
    raise OpenloreError(message)


def contradiction_refusal(contradictions: list[Finding]) -> str:
    commands = dict.fromkeys(f"{ack_command(each)} ({each.message})" for each in contradictions)
    return (
        "only a person can acknowledge a contradiction. Restore the code or update the "
        "requirement. If both are right, ask a person to run in their own terminal: "
        + "; ".join(commands)
    )


def in_one_message(problems: list[str]) -> str:
    shown, more = problems[:_MAX_PROBLEMS], len(problems) - _MAX_PROBLEMS
    if more > 0:
        shown.append(f"{more:,} more, which `openlore review` lists")
    return ". And ".join(shown)


def checked_reason(reason: str) -> str:
    if not reason.strip(". \t\n\u2026"):
        raise OpenloreError("the reason must say why the requirement still holds")
    if len(reason) > MAX_REASON:
        raise OpenloreError(f"the reason is over the limit of {MAX_REASON:,} characters")
    return redact(reason.strip())[:MAX_REASON]


def with_lasting_name(project: Project, target: str | None) -> str | None:
    """`SPEC#REQUIREMENT` for a target that has another name of the requirement, such as `2.1`."""
    spec, _, name = (target or "").partition("#")
    if not name:
        return target
    spec = targets.as_spelled(spec, project.spec_paths)
    return f"{spec}#{project.named(spec, name)}" if project.ids(spec) else target


def matches_target(finding: Finding, target: str | None) -> bool:
    if target and target.strip().lower() == finding.handle:
        return True
    if finding.rule:  # An exception to a rule is only made when the rule is named.
        return targets.same_name(target or "", f"rule#{finding.rule}")
    names = (finding.spec, f"{finding.spec}#{finding.requirement}")
    return target is None or any(targets.same_name(target, name) for name in names)


def require_known(projects: list[Project], root: str | None, target: str | None) -> None:
    """Raise an error unless `root` names a project, and `target` a spec, requirement or rule."""
    roots = [each.root for each in projects]
    if root is not None and root not in roots:
        known = ", ".join(each or "." for each in roots)
        raise OpenloreError(f"there is no project {root!r}. The projects: {known}")
    names = [
        f"{spec}#{name}" if name else spec
        for project in projects
        for spec in project.spec_paths
        for name in ("", *project.requirement_names(spec))
    ] + [f"rule#{rule.id}" for project in projects for rule in project.rules]
    meant = {target, *(with_lasting_name(project, target) for project in projects)}
    if target is None or any(targets.same_name(x or "", name) for x in meant for name in names):
        return
    if is_handle(target):
        raise OpenloreError(
            f"no open finding has the handle {target}. It may have been dealt with, or be on "
            "another branch. To list the open ones, run: openlore drift"
        )
    import difflib

    close = difflib.get_close_matches(target, names, n=1)
    hint = "Write it as SPEC or SPEC#REQUIREMENT, or give a finding's handle."
    if close:
        hint = f"Did you mean {close[0]!r}?"
    raise OpenloreError(f"there is no spec or requirement {target!r}. {hint}")


def _write_all(
    workspace: Workspace,
    scope: Scope,
    head: Snapshot,
    findings: list[Finding],
    reason: str,
    actor: Actor,
    quoted: dict[tuple[str, str, str], str],
) -> list[Written]:
    by_root = {each.project: Project(head, each.project, workspace.cache) for each in findings}
    by_root.update((each.root, each) for each in open_projects(head, workspace.cache, scope))
    by_file: dict[str, Written] = {}  # Two bases often show the same change.
    for finding in sorted(findings, key=lambda each: each.id):
        clause = quoted.get(finding.owner, "")
        written = _prepare(by_root[finding.project], finding, reason, clause, actor)
        by_file.setdefault(written.file, written)
    every = _with_shared_files(list(by_file.values()), by_root)
    by_file = {written.file: written for written in every}
    superseded = set(_superseded(workspace, head, list(by_file.values()))) - by_file.keys()
    for file, written in by_file.items():
        content = acks.serialise(written.acknowledgement)
        documents.write_atomically(workspace.repo.path(file), content)
    workspace.repo.stage(list(by_file))
    if superseded:
        for file in superseded:
            with contextlib.suppress(FileNotFoundError):
                os.unlink(workspace.repo.path(file))
        workspace.repo.stage(sorted(superseded))
    return every


def _with_shared_files(prepared: list[Written], by_root: dict[str, Project]) -> list[Written]:
    """Give one file to all the requirements that depend on one change."""
    groups: dict[object, list[Written]] = {}
    for each in prepared:
        finding = each.finding
        change = (finding.project, finding.cause, *finding.fingerprints_before.values())
        groups.setdefault(change if finding.cause else each.file, []).append(each)
    written = []
    for first, *others in groups.values():
        if not others:
            written.append(first)
            continue
        theirs = (each.acknowledgement for each in others)
        also = tuple(AlsoFor(ack.spec, ack.requirement, ack.words, ack.clause) for ack in theirs)
        shared = replace(first.acknowledgement, also=also)
        folder = acks.folder(by_root[first.finding.project].record_folder, acks.SHARED)
        file = f"{folder}/{acks.file_name(shared)}"
        written += [replace(each, file=file, acknowledgement=shared) for each in (first, *others)]
    return written


def _prepare(project: Project, finding: Finding, reason: str, clause: str, actor: Actor) -> Written:
    ack = Acknowledgement(
        format=acks.FORMAT,
        spec=finding.spec or required.ACKS,
        requirement=finding.requirement or finding.rule,
        path=targets.relative(project.root, finding.path),
        # A contradiction also stands for its requirement's gaps in all the symbols of its file.
        symbol="" if finding.kind == "contradiction" else finding.symbol,
        reason=reason,
        clause=clause,
        author=actor.name,
        by="agent" if actor.via == "agent" else "person",
        agent=actor.agent,
        date=datetime.datetime.now(datetime.UTC).date().isoformat(),
        words=project.words(finding.spec, finding.requirement) or "",
        fingerprints=dict(sorted(finding.fingerprints.items())),
        before=dict(sorted(finding.fingerprints_before.items())),
        lines=dict(sorted(finding.line_edits.items())),
    )
    file = f"{acks.folder(project.record_folder, ack.spec)}/{acks.file_name(ack)}"
    is_for_anyone = project.config.ack.by == "anyone" and not finding.rule
    return Written(file, finding, ack, ack.by == "person" or is_for_anyone)


def _superseded(workspace: Workspace, head: Snapshot, written: list[Written]) -> Iterator[str]:
    """The files of earlier attempts at the same changes, which no commit has."""
    objects = workspace.objects
    last_commit = snapshots.of_commit(objects, objects.commit("HEAD"))
    if in_progress.merge_heads(objects):  # The other branch's files are committed too.
        return
    by_folder: dict[str, list[Acknowledgement]] = {}
    for each in written:
        by_folder.setdefault(each.file.rpartition("/")[0], []).append(each.acknowledgement)
    for change in snapshots.changes(last_commit, head, within=(*by_folder,), renames=False):
        if change.new and not change.old and change.path.endswith(".json"):
            earlier = acks.read(change.new, workspace.cache)
            later = by_folder.get(change.path.rpartition("/")[0], [])
            if any(_supersedes(ack, earlier) for ack in later):
                yield change.path


def _supersedes(later: Acknowledgement, earlier: Acknowledgement) -> bool:
    """Whether both start from the same code, and the later counts wherever the earlier would."""
    later_owners, earlier_owners = (
        {(each.spec, each.requirement) for each in acks.for_each_requirement(ack)}
        for ack in (later, earlier)
    )
    is_same_code = (later.path, later.symbol) == (earlier.path, earlier.symbol)
    if not (is_same_code and later_owners >= earlier_owners):
        return False
    shared = later.before.keys() & earlier.before.keys()
    is_same_start = bool(shared) and all(later.before[x] == earlier.before[x] for x in shared)
    return is_same_start and later.by in ("person", earlier.by)
