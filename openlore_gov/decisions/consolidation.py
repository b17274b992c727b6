"""A model merges this branch's drafts, checks them against its diff, and proposes missing ones.

The model can only record drafts. `fold` decides whether a merge takes effect, so all clones agree.
"""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.decisions import composing
from openlore_gov.decisions.branch import touched
from openlore_gov.decisions.consolidation_prompt import (
    MAX_PROPOSALS,
    ConsolidationPrompt,
    Findings,
    Merge,
    Proposal,
)
from openlore_gov.decisions.records import SCOPES, Content, Decision, Recorded
from openlore_gov.decisions.store import DecisionStore
from openlore_gov.foundation import llm
from openlore_gov.foundation.actors import current_actor
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.specs import projects


class Check(Struct, frozen=True, rename="camel"):
    """The model's opinion on whether the diff supports a draft. No gate reads it."""

    id: str
    is_borne_out: bool
    reason: str


class Outcome(Struct, frozen=True, kw_only=True):
    model: str = ""
    tree: str = ""  # The work tree that the checks are about.
    drafts: tuple[Recorded, ...] = ()
    checks: tuple[Check, ...] = ()
    notes: tuple[str, ...] = ()
    error: str = ""


def consolidate(folder: str, options: llm.Options, *, dry_run: bool = False) -> Outcome:
    """Run one consolidation. The repository is read again once the model has answered."""
    with Workspace(folder) as workspace:
        store = DecisionStore(workspace)
        root = projects.nearest(store.tree, workspace.repo.prefix, workspace.cache)
        optional_model = llm.OptionalModel(workspace, root, options)
        prompt = ConsolidationPrompt(store, root, optional_model.max_characters)
    if (findings := prompt.send_to(optional_model)) is None or optional_model.failures:
        return Outcome(model=optional_model.name, error=" ".join(optional_model.failures))
    with Workspace(folder) as workspace:
        actor = replace(current_actor(workspace.repo), via="agent", agent=optional_model.name)
        drafter = _Drafter(DecisionStore(workspace, actor), prompt, optional_model.name)
        drafter.take(findings)
        if drafter.drafts and not dry_run:
            drafter.decision_store.append(*drafter.drafts)
        return Outcome(
            model=optional_model.name,
            tree=prompt.tree,
            drafts=tuple(drafter.drafts),
            checks=tuple(_checks(drafter.decision_store, prompt, findings)),
            notes=(*prompt.notes, *drafter.notes),
        )


class _Drafter:
    def __init__(self, store: DecisionStore, prompt: ConsolidationPrompt, model: str) -> None:
        self.decision_store, self._prompt, self._model = store, prompt, model
        self._known = store.open_decisions()
        self.drafts: list[Recorded] = []
        self.notes: list[str] = []

    def take(self, findings: Findings) -> None:
        offered: list[Merge | Proposal] = [*findings.merges, *findings.missing[:MAX_PROPOSALS]]
        for each in offered:
            try:
                if isinstance(each, Merge):
                    self._merge(each)
                else:
                    self._propose(each)
            except OpenloreError as error:
                self.notes.append(f"The model's draft {each.title[:80]!r} was dropped: {error}.")
        if more := findings.missing[MAX_PROPOSALS:]:
            self.notes.append(
                f"Proposals past the first {MAX_PROPOSALS} were dropped: {len(more)}."
            )

    def _merge(self, merge: Merge) -> None:
        ledger, names = self.decision_store.ledger, set(merge.ids)
        if any(len(names & {each.id, *each.merges}) > 1 for each in self._known):
            return  # This merge exists already, or a person has rejected it.
        group = [each for name, each in self._prompt.drafts.items() if name in names]
        taken = {name for each in self.drafts for name in each.merges}
        now = [ledger.require(each.id) for each in group]
        if len(names) < 2 or names & taken or len(group) < len(names):
            raise OpenloreError("it does not name two or more drafts that are free to merge")
        if any(
            later.reviews or later.content != each.content or ledger.successor(later)
            for each, later in zip(group, now, strict=True)
        ):
            raise OpenloreError("one of its drafts has since been reviewed, edited or superseded")
        self._add(_merged(merge, [each.content for each in group]), group)

    def _propose(self, proposal: Proposal) -> None:
        if not (proposal.files and set(proposal.files) <= self._prompt.patches.keys()):
            raise OpenloreError("it must name files of the change, and no others")
        # A model rewords the same idea on every run, so it may propose only once for each file.
        by_model = (each for each in self._known if each.model and not each.merges)
        covered = {path for each in by_model for path in touched(each, proposal.files)}
        contents = [each.content for each in self._known] + [each.content for each in self.drafts]
        titles = {each.title.casefold() for each in contents}
        draft = composing.Draft(
            title=proposal.title,
            rationale=proposal.rationale,
            consequences=proposal.consequences,
            requirement=proposal.requirement,
            files=[self.decision_store.workspace.repo.path(path) for path in proposal.files],
        )
        content = composing.compose(self.decision_store, draft)
        if not (covered >= set(proposal.files) or content.title.casefold() in titles):
            self._add(content, [])

    def _add(self, content: Content, group: Iterable[Decision]) -> None:
        """Add a draft, unless it repeats another decision exactly and would share its reviews."""
        name, known = composing.identify(self.decision_store, content)
        merges = {each.id: each.content.digest for each in group}
        if known is None or known.id in merges:
            self.drafts.append(
                Recorded(
                    id=name,
                    content=content,
                    branch=self.decision_store.branch.name,
                    model=self._model,
                    merges=merges,
                )
            )


def _merged(merge: Merge, contents: list[Content]) -> Content:
    """Return the model's wording, with the files, specs and scope of the original drafts."""
    older = {each.supersedes for each in contents} - {""}
    if len(older) > 1 or len({each.project for each in contents}) > 1:
        raise OpenloreError("its drafts supersede different decisions, or lie in two projects")
    return composing.validated(
        Content(
            title=merge.title,
            rationale=merge.rationale,
            consequences=merge.consequences.strip()
            or _joined(each.consequences for each in contents),
            requirement=merge.requirement.strip() or _joined(each.requirement for each in contents),
            files=tuple(dict.fromkeys(path for each in contents for path in each.files)),
            domains=tuple(dict.fromkeys(spec for each in contents for spec in each.domains)),
            scope=max((each.scope for each in contents), key=SCOPES.index),
            supersedes=min(older, default=""),
            project=contents[0].project,
        )
    )


def _joined(texts: Iterable[str]) -> str:
    return " ".join(dict.fromkeys(filter(None, texts)))


def _checks(
    store: DecisionStore, prompt: ConsolidationPrompt, findings: Findings
) -> Iterator[Check]:
    """A merged draft is borne out if one of its originals is."""
    by_id = {check.id: check for check in findings.checks}
    for decision in store.ledger:
        checks = [by_id[name] for name in (decision.id, *decision.merges) if name in by_id]
        if checks and store.ledger.status(decision) == "draft" and store.branch.has(decision):
            best = max(checks, key=lambda each: each.borne_out)
            if best.borne_out or prompt.shows_all_of(decision):
                yield Check(decision.id, best.borne_out, " ".join(best.reason.split()))
