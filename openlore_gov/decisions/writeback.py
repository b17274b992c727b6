"""Writing approved decisions into tracked files. Doing it twice changes nothing."""

import datetime
import posixpath
from collections.abc import Callable
from functools import partial

from msgspec import Struct

from openlore_gov.decisions import adr_numbers, adr_text, recording, spec_text
from openlore_gov.decisions.records import Decision, Written
from openlore_gov.decisions.store import DecisionStore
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
    def staging(self) -> list[str]:
        """In words."""
        leads = {
            "Staged": self.staged,
            "Stage these yourself, as they had unstaged edits:": self.unstaged,
        }
        return [f"{lead} {', '.join(paths)}" for lead, paths in leads.items() if paths]


def write_back(
    store: DecisionStore, names: tuple[str, ...] = (), *, dry_run: bool = False
) -> Outcome:
    """Those named, or else this branch's. A file is written whole, and the event comes last."""
    outcome, drafts = Outcome(), FileEdits(store.tree)
    due = [_approved(store, name) for name in names] or _due(store, outcome.notes)
    projects = {root: store.project(root) for root in {each.content.project for each in due}}
    for decision in due:
        writer = _Writer(store, projects[decision.content.project], drafts, decision)
        outcome.written.append((decision, writer.write()))
        outcome.notes += writer.notes
    outcome.changed, outcome.patch = drafts.paths, list(drafts.patch())
    if dry_run:
        return outcome
    outcome.unstaged = drafts.unstageable()
    drafts.write(stage=False)
    if outcome.staged:
        store.workspace.repo.stage(outcome.staged)
    store.forget_tree()
    if fresh := [(each, files) for each, files in outcome.written if {*files} - {*each.written_to}]:
        store.append(*(Written(id=decision.id, files=(*files,)) for decision, files in fresh))
    return outcome


def _approved(store: DecisionStore, name: str) -> Decision:
    decision = store.ledger.require(name)
    if (status := store.ledger.status(decision)) not in ("approved", "synced"):
        raise OpenloreError(f"{decision.id} is not approved: its status is {status}")
    return decision


def _due(store: DecisionStore, notes: list[str]) -> list[Decision]:
    """Until its write-back is committed a decision stays due, so lost files are written again."""
    objects, ledger, due = store.workspace.objects, store.ledger, []
    head = snapshots.of_commit(objects, objects.commit("HEAD"))
    for decision in ledger:
        status = ledger.status(decision)
        is_approved_here = decision.branch == store.branch.name and any(
            review.clone == store.branch.clone for review in decision.reviews
        )
        if status == "approved" and not (store.branch.has(decision) or is_approved_here):
            notes.append(
                f"{decision.id} is approved, but was recorded elsewhere ({decision.branch}). "
                f"To write it here, add: --id {decision.id}"
            )
        elif status == "approved" or (
            status == "synced"
            and store.branch.has(decision)
            and not was_committed(
                Project(head, decision.content.project, store.workspace.cache), decision
            )
        ):
            due.append(decision)
    return due


class _Writer:
    def __init__(
        self, store: DecisionStore, project: Project, drafts: FileEdits, decision: Decision
    ) -> None:
        require_readable(project)
        self._store, self._project, self._drafts, self._decision = store, project, drafts, decision
        self._date = datetime.date.today().isoformat()
        self._predecessor = store.ledger.get(decision.content.supersedes)
        self.notes: list[str] = []

    def write(self) -> list[str]:
        """The files that hold the decision."""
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
        specs = specs or recording.domains_of(project, decision.content.files)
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
        named, ids = (
            self._decision.content.supersedes,
            self._predecessor.ids if self._predecessor else [],
        )
        found = (
            a.path
            for a in self._project.adrs
            if named in (a.label, a.path) or {*ids} & {*a.decisions}
        )
        return next(found, None)

    def _to_adr(self, old: str | None) -> str:
        decision, drafts = self._decision, self._drafts
        path = next((a.path for a in self._project.adrs if {*decision.ids} & {*a.decisions}), None)
        if path is None:
            title = decision.content.title
            style, path = adr_numbers.place(self._project, drafts, title, self._date, old)
            if drafts.read(path) or adrs.is_template(posixpath.basename(path)):
                path = f"{path.removesuffix('.md')}-{decision.id}.md"
            link = adr_text.link(path, old) if old else ""
            text = adr_text.render(style, path, decision.content, self._date, link)
            text += f"\n> Decision ID: {decision.id}\n"
            drafts.edit(path, lambda _: text)
        if old:
            successor = adr_text.link(old, path)
            self._add(old, partial(adr_text.superseded, path=old, successor=successor))
        return path
