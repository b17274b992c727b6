"""The decisions together with the work tree and its branch, and appending events about them."""

from functools import cache, cached_property
from typing import Literal

from openlore_gov.decisions import records, written
from openlore_gov.decisions.branch import Branch, touched
from openlore_gov.decisions.ledger import Ledger
from openlore_gov.decisions.records import Decision, Status
from openlore_gov.foundation import telemetry
from openlore_gov.foundation.actors import Actor, current_actor
from openlore_gov.foundation.git import history, snapshots
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.log import event_store
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.specs import projects
from openlore_gov.specs.project import Project
from openlore_gov.specs.trust import Trust

Transport = Literal["cli", "mcp", "page"]  # The interface that was used, as telemetry names it.


class DecisionStore:
    def __init__(
        self, workspace: Workspace, actor: Actor | None = None, tree: Snapshot | None = None
    ) -> None:
        """`tree` is the work tree's snapshot, where the caller has it already."""
        self.workspace = workspace
        self.branch = Branch(workspace.objects)
        self._actor = actor
        self._projects: dict[tuple[str, str], Project] = {}
        if tree:
            self.tree = tree

    @cached_property
    def actor(self) -> Actor:
        return self._actor or current_actor(self.workspace.repo)

    @cached_property
    def tree(self) -> Snapshot:
        return snapshots.of_work_tree(self.workspace.objects)

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self.workspace, self.tree)

    @cached_property
    def start(self) -> Snapshot:
        """The commit at which this branch began."""
        objects = self.workspace.objects
        head = objects.commit("HEAD")
        return snapshots.of_commit(objects, head and history.known_start(objects, head))

    @cached_property
    def changed_paths(self) -> list[str]:
        return [path for each in snapshots.changes(self.start, self.tree) for path in each.paths]

    def project(self, root: str) -> Project:
        if (key := (self.tree.tree, root)) not in self._projects:
            self._projects[key] = Project(self.tree, root, self.workspace.cache)
        return self._projects[key]

    def open_decisions(self) -> list[Decision]:
        """Return this branch's decisions, without those that were written back before it began."""
        at_start = cache(lambda root: Project(self.start, root, self.workspace.cache))
        return [
            decision
            for decision in self.ledger
            if self.branch.has(decision)
            and not written.was_committed(at_start(decision.content.project), decision)
        ]

    def status(self, decision: Decision) -> Status:
        """The ledger's status, corrected by the work tree for a decision of this branch.

        A draft is `verified` once its files change, and a lost write-back is `approved` again.
        """
        status = self.ledger.status(decision)
        if status == "synced" and self.is_write_back_lost(decision):
            return "approved"
        is_own_draft = status == "draft" and self.branch.has(decision)
        return "verified" if is_own_draft and touched(decision, self.changed_paths) else status

    def is_write_back_lost(self, decision: Decision) -> bool:
        """Whether it was written back here, but stashed or discarded before any commit."""
        if not (decision.written_to and self.branch.has(decision)):
            return False
        root, objects = decision.content.project, self.workspace.objects
        if written.is_in(self.project(root), decision):
            return False
        head = snapshots.of_commit(objects, objects.commit("HEAD"))
        return not written.was_committed(Project(head, root, self.workspace.cache), decision)

    def files_holding(self, decision: Decision) -> tuple[str, ...]:
        return () if self.is_write_back_lost(decision) else decision.written_to

    def has_status(self, decision: Decision, wanted: Status) -> bool:
        """An unreviewed decision is also `consolidated`, and `phantom` until its files change."""
        status = self.status(decision)
        if wanted == "phantom":
            return status == "draft" and bool(decision.content.files) and self.branch.has(decision)
        return status in (("draft", "verified") if wanted == "consolidated" else (wanted,))

    def append(self, *data: records.Data, trust: Trust | None = None) -> None:
        sign = trust.sign if trust and trust.needs_signatures else None
        event_store.append(self.workspace, map(records.entry, data), self.actor, sign)
        self.__dict__.pop("ledger", None)
        self.branch = Branch(self.workspace.objects)

    def record_telemetry(self, event: str, transport: Transport, **fields: object) -> None:
        if telemetry.is_on():
            repo = self.workspace.repo
            root = projects.nearest(self.tree, repo.prefix, self.workspace.cache)
            telemetry.record(repo.path(root), "decisions", event, **fields, transport=transport)

    def forget_tree(self) -> None:
        """Drop the snapshot of the work tree. Call this after writing to it."""
        for name in ("tree", "changed_paths"):
            self.__dict__.pop(name, None)
