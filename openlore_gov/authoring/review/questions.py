"""What there is to review in the work tree, and finding the question that an answer is for."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.authoring.links import ack
from openlore_gov.drift import changed_text
from openlore_gov.drift.changed_text import ChangedText
from openlore_gov.drift.edits import Edit
from openlore_gov.drift.findings import Finding, Verdict
from openlore_gov.drift.judge import open_projects
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import history, snapshots
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.gates.check import start_of
from openlore_gov.gates.commit import judge_commit
from openlore_gov.gates.review import answer_log, packet
from openlore_gov.gates.review.records import Item, Packet
from openlore_gov.gates.span import Span, judge_commits

_RECENT_COMMITS = 3  # An agent may have committed on the default branch before it is asked.


class Review(Struct, frozen=True):
    packet: Packet
    blocking: tuple[Finding, ...]  # What blocks and is not in the packet, answered or not.


class Asked(Struct, frozen=True):
    """The requirements that a target names, and the change that they were found in."""

    items: list[Item]
    base: Snapshot
    head: Snapshot


def review(workspace: Workspace, scope: Scope, base: str | None = None) -> Review:
    """What has no answer in the uncommitted changes or, if they have nothing, in the branch."""
    objects = workspace.objects
    tip, head = objects.commit("HEAD"), snapshots.of_work_tree(objects)
    starts = [start_of(objects, tip, base)] if base else _bases(workspace, 0)
    for start in starts:
        verdict = judge_commits(workspace, Span(start, head), scope)
        asked = answer_log.unanswered(workspace, packet.questions(verdict.findings))
        if asked or verdict.blocking:
            break
    shown = [finding for item in asked for finding in item.findings]
    blocking = tuple(each for each in verdict.blocking if each not in shown)
    return Review(packet.build(workspace, verdict, asked), blocking)


def find(workspace: Workspace, scope: Scope, target: str) -> Asked:
    """Look in the uncommitted changes, the staged ones, the branch and the last few commits."""
    scope = replace(scope, folder="")  # A hook reports on every project, wherever the agent is.
    work_tree = snapshots.of_work_tree(workspace.objects)
    bases = _bases(workspace, _RECENT_COMMITS)
    if "#" in target:
        for project in open_projects(work_tree, workspace.cache, scope):
            target = ack.with_lasting_name(project, target) or target

    def verdicts() -> Iterator[tuple[Snapshot, Snapshot, Verdict]]:
        for base in bases:
            yield base, work_tree, judge_commits(workspace, Span(base, work_tree), scope)
            if base is bases[0]:
                yield base, snapshots.of_index(workspace.objects), judge_commit(workspace, scope)

    for base, head, verdict in verdicts():
        about_specs = [each for each in verdict.findings if each.spec and not each.rule]
        owners = [each.owner for each in about_specs if ack.matches_target(each, target)]
        items = [
            Item(findings=tuple(each for each in about_specs if each.owner == owner))
            for owner in dict.fromkeys(owners)
        ]
        if items:
            return Asked(items, base, head)
    # A hook ranks the changes of one turn, and so may name a requirement that no base here does.
    unranked = [x for x in _every_requirement(work_tree, workspace, scope) if _is_named(x, target)]
    for base in bases:
        if unranked and (changes := snapshots.changes(base, work_tree)):
            finding = replace(unranked[0], path=changes[0].path)
            return Asked([Item(findings=(finding,))], base, work_tree)
    ack.require_known(open_projects(work_tree, workspace.cache, scope), None, target)
    raise OpenloreError(f"{target} has no open question. To list them, run: openlore review")


def changed_texts(workspace: Workspace, asked: Asked) -> list[ChangedText]:
    edits = [
        Edit(change, workspace.cache)
        for change in snapshots.changes(asked.base, asked.head)
        if not any(blob and blob.is_submodule for blob in (change.old, change.new))
    ]
    return list(changed_text.of_edits(asked.base, asked.head, edits, workspace.cache))


def _bases(workspace: Workspace, ancestors: int) -> list[Snapshot]:
    objects = workspace.objects
    tip = objects.commit("HEAD")
    commits = [tip]
    if tip:
        older = (objects.commit(f"HEAD~{n + 1}") for n in range(ancestors))
        commits += [history.known_start(objects, tip), *filter(None, older)]
    by_id = {commit and commit.oid: commit for commit in commits}
    return [snapshots.of_commit(objects, commit) for commit in by_id.values()]


def _is_named(finding: Finding, target: str) -> bool:
    return ack.matches_target(finding, target) and target.strip() != finding.spec


def _every_requirement(head: Snapshot, workspace: Workspace, scope: Scope) -> Iterator[Finding]:
    """Each as the `affected` finding that it would be."""
    for project in open_projects(head, workspace.cache, scope):
        for spec, source in project.spec_paths.items():
            for name in project.requirement_names(spec):
                yield Finding(
                    id=f"affected:{spec}:{name}",
                    kind="affected",
                    severity="info",
                    advisory=True,
                    message="",
                    suggestion="",
                    path="",
                    project=project.root,
                    spec=spec,
                    requirement=name,
                    source=source,
                )
