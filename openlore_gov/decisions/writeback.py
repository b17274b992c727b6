"""Writing approved decisions into tracked files. Doing it twice changes nothing."""

import datetime
import posixpath
from collections.abc import Callable
from functools import partial

from msgspec import Struct

from openlore_gov.decisions import adr_numbers, adr_text, composing, spec_text
from openlore_gov.decisions.records import Decision, Written
from openlore_gov.decisions.store import DecisionStore, Transport
from openlore_gov.decisions.written import was_committed
from openlore_gov.drift.anchors import target_exists
from openlore_gov.drift.judge import require_readable
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.file_edits import FileEdits
from openlore_gov.foundation.git import snapshots
from openlore_gov.specs import adrs, link_edits, targets
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Link


class Outcome(Struct):
    written: list[tuple[Decision, list[str]]] = []
    changed: list[str] = []
    patch: list[str] = []
    unstaged: list[str] = []  # Of those changed: they hold the user's own edits too.
    notes: list[str] = []

    @property
    def staged(self) -> list[str]:
        return [path for path in self.changed if path not in self.unstaged]

    @property
    def staging_messages(self) -> list[str]:
        messages = []
        if self.staged:
            messages.append(f"Staged {', '.join(self.staged)}")
        if self.unstaged:
            paths = ", ".join(self.unstaged)
            messages.append(f"Stage these yourself, as they had unstaged edits: {paths}")
        return messages


def write_back(
    store: DecisionStore,
    names: tuple[str, ...] = (),
    *,
    transport: Transport,
    from_any_branch: bool = False,
    dry_run: bool = False,
) -> Outcome:
    """Write the named decisions, or else this branch's approved ones, and stage the files.

    A named decision of another branch is refused, unless `from_any_branch` is set.
    """
    outcome, drafts = Outcome(), FileEdits(store.tree)
    if names:
        due = [_require_writable(store, name, from_any_branch) for name in names]
    else:
        due = _due(store, outcome.notes)
    projects = {root: store.project(root) for root in {each.content.project for each in due}}
    for decision in due:
        writer = _Writer(store, projects[decision.content.project], drafts, decision)
        outcome.written.append((decision, writer.write()))
        outcome.notes += writer.notes
    outcome.changed, outcome.patch = drafts.paths, list(drafts.patch())
    if not dry_run:
        _save(store, drafts, outcome)
    store.record_telemetry(
        "decisions_synced", transport, count=len(outcome.written), dry_run=dry_run
    )
    return outcome


def belongs_here(store: DecisionStore, decision: Decision) -> bool:
    """Whether a decision is this branch's to write back.

    That includes one from a teammate's branch of the same name, once this clone has reviewed it.
    """
    is_reviewed_here = any(review.clone == store.branch.clone for review in decision.reviews)
    return store.branch.has(decision) or (decision.branch == store.branch.name and is_reviewed_here)


def _save(store: DecisionStore, drafts: FileEdits, outcome: Outcome) -> None:
    """Write each file whole, and the events last, so that the next run finishes a killed one."""
    outcome.unstaged = drafts.unstageable()
    drafts.write(stage=False)
    if outcome.staged:
        store.workspace.repo.stage(outcome.staged)
    store.forget_tree()
    events = [
        Written(id=decision.id, files=tuple(files))
        for decision, files in outcome.written
        if not set(files) <= set(decision.written_to)
    ]
    if events:
        store.append(*events)


def _require_writable(store: DecisionStore, name: str, from_any_branch: bool) -> Decision:
    decision = store.ledger.require(name)
    if (status := store.ledger.status(decision)) not in ("approved", "synced"):
        raise OpenloreError(f"{decision.id} is not approved: its status is {status}")
    if not (from_any_branch or belongs_here(store, decision)):
        raise OpenloreError(
            f"{_recorded_elsewhere(decision)}. "
            f"To write it here, run: openlore decisions --sync --id {decision.id}"
        )
    return decision


def _due(store: DecisionStore, notes: list[str]) -> list[Decision]:
    """Return this branch's decisions that wait to be written, and add a note for each other one.

    A decision stays due until its write-back is committed, so lost files are written again.
    """
    objects, due = store.workspace.objects, []
    head = snapshots.of_commit(objects, objects.commit("HEAD"))
    for decision in store.ledger:
        status = store.ledger.status(decision)
        if status == "approved" and belongs_here(store, decision):
            due.append(decision)
        elif status == "approved":
            notes.append(
                f"{_recorded_elsewhere(decision)}. To write it here, add: --id {decision.id}"
            )
        elif status == "synced" and store.branch.has(decision):
            committed = Project(head, decision.content.project, store.workspace.cache)
            if not was_committed(committed, decision):
                due.append(decision)
    return due


def _recorded_elsewhere(decision: Decision) -> str:
    return f"{decision.id} is approved, but was recorded elsewhere ({decision.branch})"


class _Writer:
    """Works out the edits for one decision."""

    def __init__(
        self, store: DecisionStore, project: Project, drafts: FileEdits, decision: Decision
    ) -> None:
        require_readable(project)
        self._store, self._project, self._drafts, self._decision = store, project, drafts, decision
        self._date = datetime.date.today().isoformat()
        self._predecessor = store.ledger.get(decision.content.supersedes)
        self.notes: list[str] = []

    def write(self) -> list[str]:
        """Edit the drafts, and return the files that hold the decision."""
        project, content = self._project, self._decision.content
        files = self._to_specs()
        if old_adr := self._old_adr():
            files.append(self._to_adr(old_adr))
        elif content.scope in ("cross-domain", "system"):
            files.append(self._to_adr(None))
        if not files:
            files.append(project.loose_decisions)
            self._add(
                files[0], partial(spec_text.with_entry, decision=self._decision, date=self._date)
            )
        if self._predecessor:
            self._retire(self._predecessor)
        return files

    def _add(self, path: str, change: Callable[[str], str]) -> None:
        spec_text.require_closed_fences(self._drafts.read(path), path)
        self._drafts.edit(path, change)

    def _to_specs(self) -> list[str]:
        project, decision = self._project, self._decision
        specs = [spec for spec in decision.content.domains if spec in project.spec_paths]
        specs = specs or composing.domains_of(project, decision.content.files)
        if specs and decision.content.requirement and (where := project.where_to_edit(specs[0])):
            self.notes.append(f"The requirement of {decision.id} is not in {specs[0]}. {where}.")
        specs = [spec for spec in specs if project.format_of(spec).is_writable]
        specs = [x for x in specs if not project.is_mounted(project.spec_paths.get(x, ""))]
        if not specs:
            return []
        owner, *others = specs
        path = project.spec_paths[owner]
        self._add(path, partial(spec_text.with_requirement, decision=decision, date=self._date))
        pointer = partial(spec_text.with_pointer, decision=decision, owner=owner)
        for spec in others:
            self._add(project.spec_paths[spec], pointer)
        if name := spec_text.requirement_of(self._drafts.read(path), decision):
            self._link(owner, name)
        return [project.spec_paths[spec] for spec in specs]

    def _link(self, spec: str, requirement: str) -> None:
        project, source = self._project, self._project.links_path(spec)
        additions: list[link_edits.Addition] = []
        for target in self._decision.content.files:
            link = Link(spec, requirement, *targets.split(target), False, source, 1, target)
            written = targets.relative(project.root, target)
            if written.startswith("../") or not target_exists(project, link):
                self.notes.append(
                    f"{target} is not in the project yet, so it is not linked. Run this again "
                    f"before you commit, or link it in {source}."
                )
            else:
                additions.append(("linked", requirement, written))
        self._drafts.edit(source, partial(link_edits.add, path=source, additions=additions))

    def _retire(self, old: Decision) -> None:
        project = self._project
        specs = {path: spec for spec, path in project.spec_paths.items()}
        held = {path for name in old.ids for path in project.decisions.get(name, ())}
        for path in sorted(held & {*specs, project.loose_decisions}):
            name = spec_text.requirement_of(self._drafts.read(path), old)
            self._drafts.edit(
                path, partial(spec_text.superseded, old=old, successor=self._decision.id)
            )
            if name and spec_text.requirement_of(self._drafts.read(path), old):
                self.notes.append(
                    f"{path} has no other requirement than the superseded "
                    f"{name!r}. Remove it by hand."
                )
            elif name:
                source = project.links_path(specs[path])
                self._drafts.edit(
                    source, partial(link_edits.remove_requirement, path=source, requirement=name)
                )

    def _old_adr(self) -> str | None:
        """Return the path of the ADR that the decision supersedes, if there is one."""
        name = self._decision.content.supersedes
        old_ids = set(self._predecessor.ids) if self._predecessor else set()
        for adr in self._project.adrs:
            if name in (adr.label, adr.path) or old_ids.intersection(adr.decisions):
                return adr.path
        return None

    def _to_adr(self, old: str | None) -> str:
        decision, drafts = self._decision, self._drafts
        ids = set(decision.ids)
        path = next((adr.path for adr in self._project.adrs if ids & set(adr.decisions)), None)
        if path is None:
            title = decision.content.title
            style, path = adr_numbers.place(self._project, drafts, title, self._date, old)
            if drafts.read(path) or adrs.is_template(posixpath.basename(path)):
                stem, extension = posixpath.splitext(path)
                path = f"{stem}-{decision.id}{extension}"
            link = adr_text.link(path, old) if old else ""
            text = adr_text.render(style, path, decision.content, self._date, link)
            text += f"\n> Decision ID: {decision.id}\n"
            drafts.edit(path, lambda _: text)
        if old:
            successor = adr_text.link(old, path)
            self._add(old, partial(adr_text.superseded, path=old, successor=successor))
        return path
