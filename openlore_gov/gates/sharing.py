"""Syncing the log during `git push`.

Only the decisions and notes that belong to code that the remote has are sent.
"""

import contextlib
from collections.abc import Iterator
from functools import cached_property

from openlore_gov.decisions import privacy, written
from openlore_gov.decisions.ledger import Ledger
from openlore_gov.decisions.records import Decision
from openlore_gov.foundation import config, log
from openlore_gov.foundation.config import Config
from openlore_gov.foundation.errors import OpenloreError, cause_of
from openlore_gov.foundation.git import history, in_progress, snapshots
from openlore_gov.foundation.git.remotes import Remote
from openlore_gov.foundation.git.snapshots import Blob
from openlore_gov.foundation.log import home, notes
from openlore_gov.foundation.log.sync import Exchange
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.gates import receipts
from openlore_gov.gates.push import Update
from openlore_gov.specs import projects
from openlore_gov.specs.project import Project

_TIMEOUT_SECONDS = 30


class PushSync:
    """The sync for one push.

    It does nothing unless `sync.onPush` applies to this push. A failure is reported, and never
    stops the push.
    """

    def __init__(self, workspace: Workspace, remote: str, updates: list[Update]) -> None:
        self._workspace, self._objects = workspace, workspace.objects
        self._remote = Remote(workspace.repo, remote, _TIMEOUT_SECONDS)
        self._updates = updates
        self._pushed = [
            tip
            for update in updates
            if not update.is_deletion and (tip := self._objects.commit(update.new))
        ]
        self._head = snapshots.of_commit(self._objects, self._objects.commit("HEAD"))
        self._exchange = Exchange(self._objects, self._remote, self._held_back)
        self._failure = ""

    def receive(self, given: Config | None) -> bool:
        """Merge in the remote's log, and return whether it had new events.

        `given` is a config to use instead of the one on disk.
        """
        with self._noting_failure():
            if self._is_due(given):
                if home.has_unrelated_log(self._objects, self._remote):
                    raise OpenloreError(
                        f"{self._remote.name} seems to be another project. To merge its log "
                        "anyway, run: openlore sync"
                    )
                self._exchange.receive()
        return self._exchange.counts[log.REF].received > 0

    def send(self) -> None:
        """Send our events and notes. This does nothing unless `receive` reached the remote."""
        with self._noting_failure():
            self._exchange.send()

    def report(self) -> Iterator[str]:
        events = self._exchange.counts[log.REF]
        if self._failure:
            yield f"the log was not synced, and the push goes on: {self._failure}"
        elif events.sent or events.received:
            counts = f"{events.sent} sent, {events.received} received"
            yield f"synced the log with {self._remote.name}: {counts}."

    @contextlib.contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except (OpenloreError, OSError) as error:
            self._failure = cause_of(error)

    def _is_due(self, given: Config | None) -> bool:
        """Whether this push should sync the log."""
        repo, cache = self._workspace.repo, self._workspace.cache
        if self._remote.name != home.log_remote(self._objects):
            return False
        # A push that names our refs itself would be refused once we had moved them.
        if any(update.ref.startswith("refs/openlore/") for update in self._updates):
            return False
        roots = sorted({"", *projects.every(self._head, "", cache)})
        settings = (given or config.on_disk(repo, root, cache) for root in roots)
        return (
            any(project_config.sync.on_push for project_config in settings)
            and not in_progress.is_dry_run()
        )

    def _held_back(self, target: Remote, unsent: dict[str, list[Blob]]) -> set[str]:
        """Return the paths of the events and notes that must not be sent yet.

        A decision is held back until the remote has its code. A note names its commit's decisions,
        so it is held back until the remote has that commit.
        """
        note_paths = {notes.commit_of(blob.path): blob.path for blob in unsent[notes.REF]}
        fetched = [f"refs/remotes/{self._remote.name}/{name}" for name in target.branches]
        tips = [*fetched, *(tip.oid for tip in self._pushed)]
        unpushed_commits = history.unreachable_from(self._objects, note_paths, tips)
        held = {note_paths[oid] for oid in unpushed_commits}
        if unpublished := privacy.unpublished(self._objects, self._remote):
            carried = receipts.carried_by(self._objects, note_paths.keys() - unpushed_commits)
            ledger = Ledger(self._workspace, self._head)
            for name, paths in unpublished.items():
                decision = ledger.get(name)
                if not (decision and self._is_public(decision, target, carried)):
                    held.update(paths)
        return held

    def _is_public(self, decision: Decision, target: Remote, carried: set[str]) -> bool:
        """Whether the remote has the decision's branch, or a branch that it was merged into.

        After a merge, a note on a commit names the decision, or a pushed tree has it written down.
        """
        if any(self._has_branch(target, branch) for branch, _ in decision.places):
            return True
        if carried.intersection(decision.ids):
            return True
        root, cache = decision.content.project, self._workspace.cache
        trees = (snapshots.of_commit(self._objects, tip) for tip in self._pushed)
        return any(written.is_in(Project(tree, root, cache), decision) for tree in trees)

    def _has_branch(self, target: Remote, branch: str) -> bool:
        if branch in self._pushed_branches:
            return True
        if branch not in target.branches:
            return False
        if branch == history.default_branch(self._objects, self._remote.name):
            return True
        return history.is_shared_with(self._workspace.repo, branch, self._remote.name)

    @cached_property
    def _pushed_branches(self) -> set[str]:
        """The local names of the branches being pushed, with any names they had before."""
        repo, names = self._workspace.repo, set()
        for update in self._updates:
            if branch := history.branch_named(repo, update.source):
                names |= {branch, *history.former_names(repo, branch)}
        return names
