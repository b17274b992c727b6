"""The decision gate: this branch's decisions on this change are reviewed and written back."""

import shlex
import time
from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from openlore_gov.decisions import written
from openlore_gov.decisions.branch import Branch, touched
from openlore_gov.decisions.ledger import Ledger
from openlore_gov.decisions.records import Decision, Status
from openlore_gov.drift.edits import Edit
from openlore_gov.drift.findings import CarriedDecision, Finding, Verdict, in_order
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation import globs
from openlore_gov.foundation.git import history, snapshots
from openlore_gov.foundation.git.objects import Commit
from openlore_gov.foundation.log.events import TIME_FORMAT
from openlore_gov.foundation.wording import counted
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.gates import receipts
from openlore_gov.gates.span import Span
from openlore_gov.specs import projects, targets
from openlore_gov.specs.project import Project

_MAX_SHOWN = 3


def weigh(
    workspace: Workspace, verdict: Verdict, span: Span, scope: Scope, required: list[Project]
) -> Verdict:
    """The verdict with the decisions added. The `required` projects' policies ask for some."""
    gate = _Gate(workspace, span, scope)
    findings: list[Finding] = []
    carried, elsewhere, rejected = [], [], []
    arriving = gate.arriving()
    touching = {}
    if gate.paths or scope.before_any_change:
        touching = {each.id: each for each in gate.ledger.touching(gate.paths)}
    for decision in (touching | arriving).values():
        is_own = decision.id in touching and gate.is_own(decision)
        if not (is_own or decision.id in arriving):
            if decision.content.files and not decision.reviews and not decision.successors:
                elsewhere.append(decision)
        elif not written.was_committed(gate.project("base", decision), decision):
            status = gate.status(decision)
            if status == "rejected" and is_own and _is_since(decision, span.base.commit):
                rejected += [
                    f"{decision.id} was rejected, and this change has its file "
                    f"{path}: {decision.content.title}"
                    for path in touched(decision, gate.paths)[:1]
                ]
            if status not in ("rejected", "superseded"):
                content = decision.content
                carried.append(
                    CarriedDecision(decision.id, content.title, status, content.rationale)
                )
            # A teammate's approval may not be fetched yet, but a rejection is certain.
            is_asked = decision.id in arriving if status == "rejected" else is_own
            if finding := is_asked and gate.pending(decision, status):
                findings += scope.weigh([finding], gate.project("base", decision).config)
    for project in required:
        findings += scope.weigh(gate.missing(project), project.config)
    if scope.decisions == "report":
        findings = [replace(each, severity="info", advisory=True) for each in findings]
    return replace(
        verdict,
        findings=in_order([*verdict.findings, *findings]),
        decisions=tuple(carried),
        notes=(*verdict.notes, *rejected, *_elsewhere(elsewhere, gate.paths, gate.branch.clone)),
    )


class _Gate:
    def __init__(self, workspace: Workspace, span: Span, scope: Scope) -> None:
        self._workspace, self._span = workspace, span
        self.branch = Branch(workspace.objects, span.branch, span.default)
        self._changes = [
            c for c in snapshots.changes(span.base, span.head) if scope.has_path(c.path)
        ]
        self._projects: dict[tuple[str, str], Project] = {}
        self.paths = [path for change in self._changes for path in change.paths]
        self.ledger = Ledger(workspace, span.base, span.head)

    def project(self, side: str, decision: Decision) -> Project:
        key = side, decision.content.project
        if key not in self._projects:
            self._projects[key] = Project(getattr(self._span, side), key[1], self._workspace.cache)
        return self._projects[key]

    def arriving(self) -> dict[str, Decision]:
        """The decisions that this change writes into specs or ADRs."""
        span, cache = self._span, self._workspace.cache
        texts = [path for path in self.paths if path.lower().endswith(".md")]
        names: set[str] = set()
        for root in projects.around([span.head], texts, "", cache) if texts else ():
            before, after = (
                Project(side, root, cache).decisions for side in (span.base, span.head)
            )
            names |= after.keys() - before.keys()
        return {each.id: each for each in filter(None, map(self.ledger.get, sorted(names)))}

    def is_own(self, decision: Decision) -> bool:
        return not self._noted.isdisjoint(decision.ids) or self.branch.has(decision)

    def status(self, decision: Decision) -> Status:
        status, head = self.ledger.status(decision), self.project("head", decision)
        if status == "synced" and (
            not written.was_committed(head, decision) or self._left_behind(decision)
        ):
            return "approved"
        if status == "draft":
            return "verified" if decision.content.files else "consolidated"
        return status

    def pending(self, decision: Decision, status: Status) -> Finding | None:
        name = decision.id
        answer = f"openlore decisions --approve {name} --sync, or --reject {name}"
        if status == "conflict":
            state, step = "was both approved and rejected", f"Have a person settle it: {answer}"
        elif status == "rejected":
            files = ", ".join(self.project("head", decision).decisions.get(name, ()))
            state = "was rejected, but this change writes it back"
            step = (
                f"Take it out of {files}, or have a person run: openlore decisions --approve {name}"
            )
        elif status in ("verified", "consolidated"):
            state = "awaits review" + ", and a model drafted it" * bool(decision.model)
            step = f"Have a person run: openlore decisions review, or {answer}"
        elif status != "approved":
            return None
        elif decision.written_at:
            state = "is written back, but that is not in this change"
            step = (
                f"Add {', '.join(self._left_behind(decision) or decision.written_to)}, or run: "
                f"openlore decisions --sync --id {name}"
            )
        else:
            state, step = (
                "is approved, but not written back",
                f"Run: openlore decisions --sync --id {name}",
            )
        is_void = status in ("verified", "consolidated") and decision.reviews
        return Finding(
            id=f"decision-pending:{name}",
            kind="decision-pending",
            severity="error",
            message=f"decision {name} {state}: {decision.content.title}",
            suggestion=step,
            path=next(iter(touched(decision, self.paths) or self.paths), "."),
            project=decision.content.project,
            quote=" ".join(decision.content.rationale.split()),
            note=(
                "Its review does not count: no allowed signer signed it, "
                "or the decision has been edited since."
            )
            * bool(is_void),
            decision=name,
        )

    def missing(self, project: Project) -> Iterator[Finding]:
        patterns = [
            targets.place(project.root, glob) for glob in project.config.decisions.require_for
        ]
        paths = [
            change.path
            for change in self._changes
            if any(globs.matches(pattern, path) for pattern in patterns for path in change.paths)
            and not self._is_decided(change.paths)
            and Edit(change, project.cache).changed
        ]
        if paths:
            others = f" and {counted(len(paths) - 1, 'other file')}" * (len(paths) > 1)
            files = " ".join(f"--file {shlex.quote(path)}" for path in paths[:10])
            yield Finding(
                id=f"decision-missing:{paths[0]}",
                kind="decision-missing",
                severity="error",
                message=(
                    f"{paths[0]}{others} changed, which needs a decision (decisions.requireFor)"
                ),
                suggestion=(
                    f"Run: openlore decisions record --title '...' --rationale '...' {files}"
                ),
                path=paths[0],
                project=project.root,
            )

    def _left_behind(self, decision: Decision) -> list[str]:
        """Written, and not staged. What a person has taken out again is not asked for."""

        def holds(snapshot: snapshots.Snapshot, path: str) -> bool:
            blob = snapshot.blob(snapshot.follow(path))
            return bool(blob and decision.id.encode() in blob.read())

        head = self._span.head
        paths = () if head.commit else decision.written_to
        return [x for x in paths if not holds(head, x) and holds(self._work_tree, x)]

    @cached_property
    def _work_tree(self) -> snapshots.Snapshot:
        return snapshots.of_work_tree(self._workspace.objects)

    def _is_decided(self, paths: list[str]) -> bool:
        """By a decision of this branch. One that an earlier branch wrote back does not serve."""
        return any(
            self.is_own(decision)
            and self.ledger.status(decision) not in ("rejected", "superseded")
            and not written.was_committed(
                Project(self._start, decision.content.project, self._workspace.cache), decision
            )
            for decision in self.ledger.touching(paths)
        )

    @cached_property
    def _start(self) -> snapshots.Snapshot:
        objects, span = self._workspace.objects, self._span
        if span.head.commit or not span.base.commit:
            return span.base
        return snapshots.of_commit(objects, history.known_start(objects, span.base.commit))

    @cached_property
    def _noted(self) -> set[str]:
        """The decisions that the range's commits carry, from whichever branch."""
        base, head = self._span.base.commit, self._span.head.commit
        objects = self._workspace.objects
        return (
            receipts.carried_by(objects, history.commits_between(objects, base, head))
            if head
            else set()
        )


def _is_since(decision: Decision, base: Commit | None) -> bool:
    """Whether its last review is no older than the base. The files change on for years."""
    made = time.gmtime(int(base.author_time.split()[0]) if base else 0)
    return any(each.time >= time.strftime(TIME_FORMAT, made) for each in decision.reviews)


def _elsewhere(decisions: list[Decision], paths: list[str], clone: str) -> Iterator[str]:
    for decision in decisions[-_MAX_SHOWN:]:
        is_yours = any(place[1] == clone for place in decision.places)
        yield (
            f"{decision.actor.name} has a draft on {decision.branch or 'a detached HEAD'} about "
            f"{touched(decision, paths)[0]}: {decision.content.title} "
            f"({decision.id}). It does not block."
        ) + f" If it belongs here: openlore decisions take {decision.id}" * is_yours
    if more := len(decisions[:-_MAX_SHOWN]):
        yield f"{counted(more, 'earlier draft')} from elsewhere too. See: openlore decisions --list"
