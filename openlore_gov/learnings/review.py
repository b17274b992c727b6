"""What a person does with a learning. An approval is the only way into the shared log."""

import os
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.foundation import config, documents
from openlore_gov.foundation.actors import Actor, require_person
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.log import event_store
from openlore_gov.foundation.redaction import MARK
from openlore_gov.learnings import complaints, composing, conflicts, origins, records
from openlore_gov.learnings.composing import Changes
from openlore_gov.learnings.outbox import timestamp
from openlore_gov.learnings.policy import is_owner, needs_owner
from openlore_gov.learnings.records import Approved, Content, Edited, Forgotten, Learning, Source
from openlore_gov.learnings.store import LearningStore
from openlore_gov.specs import rule_matching, targets
from openlore_gov.specs.rule_matching import Rule


class Settlement(Struct, frozen=True, kw_only=True):
    """What becomes of the active learnings that one conflicts with."""

    replace: bool = False
    keep_both: bool = False  # Their scopes have to differ.
    compatible: bool = False  # They do not conflict after all.
    others: Sequence[str] = ()  # Ids to count as conflicts, besides those that were found.


class ConflictError(OpenloreError):
    def __init__(self, learning: Learning, others: list[Learning]) -> None:
        listed = "; ".join(
            f'{each.id} "{each.content.statement}" ({each.content.scope})' for each in others
        )
        super().__init__(
            f"{learning.id} conflicts with {listed}. Add --replace; or --keep-both with a scope of "
            f"its own; or --compatible if both hold; or keep the old one: "
            f"openlore learnings decline {learning.id}"
        )
        self.others = others


class Reviewer:
    def __init__(self, store: LearningStore, actor: Actor) -> None:
        if actor.via == "agent":
            require_person("reviewing a learning")
        self._store, self._actor = store, actor
        self.staged: list[str] = []  # The rules files that were written.

    @property
    def needs_hooks(self) -> bool:
        """Whether a rules file was written in a clone that has no hooks to enforce it."""
        return bool(self.staged) and "openlore.python" not in self._store.workspace.repo.settings

    def approve(
        self, learning: Learning, settlement: Settlement | None = None, *, automatic: bool = False
    ) -> Learning:
        """`learning` may have new content. For one that is active already, this is an edit."""
        store, settlement = self._store, settlement or Settlement()
        old = store.shared.learnings.get(learning.id)
        old = old if old and old.status == "active" else None
        is_settling = settlement.replace or settlement.keep_both or settlement.compatible
        if old and old.content == learning.content and not (is_settling or settlement.others):
            return self._finish_earlier(learning)
        others = conflicts.among(learning, store.shared.active)
        others += (
            other for other in map(self._active, settlement.others) if other.id != learning.id
        )
        if others and not is_settling:
            raise ConflictError(learning, others)
        if settlement.replace and not (others or learning.replaces):
            raise OpenloreError(
                f"no conflict is known. Name what {learning.id} replaces: --with ID"
            )
        if settlement.keep_both:
            _require_other_scope(learning, others)
        names = tuple(dict.fromkeys(each.id for each in others))
        retired = (*learning.replaces, *(names if settlement.replace else ()))
        gone = [each for each in store.shared.active if each.id in retired]
        data = (Edited if old else Approved)(
            id=learning.id,
            content=learning.content,
            supersedes=tuple(each.id for each in gone),
            beside=() if settlement.replace else names,
            automatic=automatic,
        )
        return self._publish(data, [(old, learning), *((each, None) for each in gone)])

    def edit(self, learning: Learning, settlement: Settlement | None = None) -> Learning:
        if learning.status == "active":
            return self.approve(learning, settlement)
        if learning.status != "pending":
            raise OpenloreError(f"{learning.id} is {learning.status}. To bring it back, approve it")
        return self._store.keep(learning)

    def decline(self, learning: Learning) -> Learning:
        if learning.status not in ("pending", "declined"):
            problem = f"{learning.id} is {learning.status}, not a proposal"
            if learning.status == "active":
                problem += f". Run: openlore learnings forget {learning.id}"
            raise OpenloreError(problem)
        return self._store.keep(replace(learning, status="declined"))

    def forget(self, learning: Learning) -> Learning:
        if learning.status in ("pending", "declined"):
            return self.decline(learning)
        if learning.status != "active":
            return self._finish_earlier(learning)
        return self._publish(Forgotten(id=learning.id), [(learning, None)])

    def _finish_earlier(self, learning: Learning) -> Learning:
        """Finish a review that is in the log already, in case it never reached the rules file."""
        known = self._store.shared.learnings.values()
        concerned = [
            each for each in known if each.rule and learning.id in (each.id, each.successor)
        ]
        self.staged += write_rules(self._store, concerned)
        return learning

    def _active(self, name: str) -> Learning:
        if (found := self._store.require(name)).status != "active":
            raise OpenloreError(f"{found.id} is {found.status}, so nothing conflicts with it")
        return found

    def _publish(
        self, data: records.Data, changes: list[tuple[Learning | None, Learning | None]]
    ) -> Learning:
        """Append the event and write the rules files. Every check comes before the first write.

        `changes` has each learning that is concerned, before and after.
        """
        store, rules = self._store, dict[str, dict[str, Rule | None]]()
        guarded: set[str] = set()
        for old, new in changes:
            involved = [each for each in (old, new) if each]
            if needs_owner(old.content if old else None, new.content if new else None):
                guarded.update(each.content.project for each in involved)
            for each in involved:
                if each.rule and each.rule.is_on_files:
                    project_rules = rules.setdefault(each.content.project, {})
                    project_rules[each.id] = each.rule if each is new else None
        for root in guarded:
            self._require_owner(root, self._actor.name)
        files = _rules_files(store, rules)
        roots = [each.content.project for pair in changes for each in pair if each]
        signed = [root for root in roots if store.policy.trust(root).needs_signatures]

        def sign(event: str) -> str:
            signature = store.policy.trust(signed[0]).sign(event)
            for root in guarded.intersection(signed):
                self._require_owner(root, store.policy.trust(root).signer(event, signature))
            return signature

        event_store.append(
            store.workspace, [records.entry(data)], self._actor, sign if signed else None
        )
        self.staged += _write(store, files)
        store.refresh()
        return store.require(data.id)

    def _require_owner(self, root: str, identity: str) -> None:
        workspace = self._store.workspace
        uncommitted = config.on_disk(workspace.repo, root, workspace.cache).learnings.owners
        for owners in (self._store.policy.owners(root), uncommitted):
            if not is_owner(identity, owners):
                raise OpenloreError(
                    "this needs an owner, as it concerns a repository-wide or required learning, "
                    f"or widens a scope. Send it to one of {', '.join(owners)}: a proposal stays "
                    "in this clone. Anyone may approve one that only advises on a folder"
                )


def _require_other_scope(learning: Learning, others: list[Learning]) -> None:
    for other in others:
        if conflicts.same_scope(learning.content, other.content):
            raise OpenloreError(
                f"to keep both, give {learning.id} a scope other than {other.id}'s "
                f"({other.content.scope}): other paths or topics"
            )


def add(
    store: LearningStore, changes: Changes, actor: Actor, older: Learning | None = None
) -> tuple[Learning, bool]:
    """Propose a learning that a person or an agent typed, and return it and whether it is new.

    If it supersedes `older`, it starts from that one's scope.
    """
    is_agent = actor.via == "agent"
    if is_agent and store.policy.learning_mode == "off":
        raise OpenloreError("learning is switched off here, so nothing was proposed")
    if older and older.status != "active":
        raise OpenloreError(f"{older.id} is {older.status}, so it cannot be superseded")
    start = older.content if older else Content(statement="", project=store.policy.root)
    content = composing.changed(store.workspace.repo, start, changes)
    replaces = (older.id,) if older else ()
    if not is_agent:
        return submit(store, content, Source(kind="manual", time=timestamp()), actor, replaces)
    content = replace(content, statement=complaints.dropped(content.statement))
    prompt = origins.prompt_behind(store, content.statement)
    capture = prompt.id if prompt else 0
    source = Source(kind="agent", time=timestamp(), host=actor.agent, capture=capture)
    learning, is_new = submit(store, content, source, actor, replaces)
    if prompt and is_new:
        origins.withdraw_reworded(store, prompt, learning)
    return learning, is_new


def submit(
    store: LearningStore,
    content: Content,
    source: Source,
    actor: Actor,
    replaces: tuple[str, ...] = (),
) -> tuple[Learning, bool]:
    """Store a proposal, and return it and whether it is new.

    In automatic mode a person's proposal is approved at once, unless it concerns a rule or had
    a secret in it.
    """
    learning, is_new = store.propose(content, source, replaces)
    # Making or retiring a rule writes to a tracked file, which must not happen unasked.
    is_plain = not (content.required or any(store.require(each).rule for each in replaces))
    is_plain &= MARK not in content.statement
    if is_new and is_plain and source.kind != "agent" and store.policy.learning_mode == "automatic":
        try:
            return Reviewer(store, actor).approve(learning, automatic=True), True
        except OpenloreError as error:
            return replace(learning, note=f"It waits for a review: {error}."), True
    return learning, is_new


def write_rules(store: LearningStore, learnings: Iterable[Learning], *projects: str) -> list[str]:
    """Bring the rules files in line with these learnings, and return the staged paths."""
    wanted: dict[str, dict[str, Rule | None]] = {each: {} for each in projects}
    for each in learnings:
        rule = each.rule if each.status == "active" else None
        if each.status != "pending":
            project_rules = wanted.setdefault(each.content.project, {})
            project_rules[each.id] = rule if rule and rule.is_on_files else None
    return _write(store, _rules_files(store, wanted))


def _rules_files(
    store: LearningStore, wanted: dict[str, dict[str, Rule | None]]
) -> dict[str, bytes]:
    """The new content of each project's rules file that these rules, by id, change."""
    files = {}
    for project, rules in wanted.items():
        from openlore_gov.specs import rules_file

        path = targets.place(project, rule_matching.FILE)
        file, root = store.workspace.repo.path(path), store.workspace.repo.root
        if not os.path.realpath(file).startswith(os.path.join(os.path.realpath(root), "")):
            raise OpenloreError(f"{path} leads out of the work tree")
        before = documents.read_if_there(file)
        if (after := rules_file.edited(before, project, rules)) != before:
            files[path] = after
    return files


def _write(store: LearningStore, files: dict[str, bytes]) -> list[str]:
    repo = store.workspace.repo
    for path, data in files.items():
        documents.write_atomically(repo.path(path), data)
    if files:
        repo.stage(list(files))
    return list(files)
