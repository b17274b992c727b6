"""What a model's judgement does to a verdict. It is asked on request, and never in a hook."""

import os
from collections.abc import Iterator

from msgspec.structs import replace

from openlore_gov.drift import gaps, overruling
from openlore_gov.drift.findings import Advice, Finding, ModelUsage, Verdict, in_order
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation import llm
from openlore_gov.foundation.config import Config
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.wording import counted
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.gates import model_review
from openlore_gov.gates.model_review import Review
from openlore_gov.gates.review import packet
from openlore_gov.gates.review.records import Item
from openlore_gov.specs import projects
from openlore_gov.specs.project import Project

_MAX_NAMED = 5
_MAX_IN_A_WHOLE_SPEC = 9  # Requirements. One gap must not use up the requests.


def is_in_ci() -> bool:
    """GitHub, GitLab and most others set `CI`. Jenkins and Azure Pipelines have their own."""
    names = ("CI", "JENKINS_URL", "TF_BUILD")
    return any(os.environ.get(name, "").lower() not in ("", "0", "false") for name in names)


def with_advice(
    workspace: Workspace,
    verdict: Verdict,
    scope: Scope,
    options: llm.Options,
    *,
    in_ci: bool,
    blocks: bool | None = None,
) -> Verdict:
    """Add a model's judgements to a verdict. A finding that gets none stays as it is.

    In CI the change may be a stranger's, so its config has no say in which model is asked, and no
    gap is lowered. `blocks` overrides the base's `gate.modelBlocks`.
    """
    sides = _Sides(workspace, verdict, scope)
    settings = scope.config or (Config() if in_ci else None)
    model = llm.OptionalModel(workspace, sides.root, options, settings)
    if not model.name:
        hint = " A pull request from a fork gets no secrets." if in_ci else ""
        return replace(verdict, notes=(*verdict.notes, f"{model.failures[0]}{hint}"))

    candidates = overruling.without_a_persons_answer(verdict)
    items, unfit = _questions(candidates, sides)
    review = model_review.review(workspace, verdict, items, model)
    changed: dict[tuple[str, str], Finding] = {}
    for finding in candidates:
        if advice := _advice_on(finding, items, review):
            if advice.judgement == "contradicted" and advice.confidence != "low":
                weighed = _contradicted(finding, advice, verdict, sides, blocks)
            else:
                weighed = _advised(finding, advice, may_lower=not in_ci)
            changed[finding.project, finding.id] = weighed
    every = [changed.get((x.project, x.id), x) for x in (*verdict.findings, *verdict.cleared)]

    not_judged = [*review.over_limit, *review.misquoted, *review.unanswered, *unfit]
    usage = ModelUsage(
        model=model.name,
        requests=model.usage.calls,
        input_tokens=model.usage.input_tokens,
        output_tokens=model.usage.output_tokens,
        judged=len(review.judged),
        not_judged=tuple(item.finding.owner_name for item in not_judged),
    )
    notes = [*model.failures, usage.in_words, *_notes_on_the_rest(review, unfit)]
    if lowered := sum(1 for each in changed.values() if each.advice and each.advice.lowered_from):
        notes.append(
            f"{model.name} lowered {counted(lowered, 'gap')} to info. "
            "Hooks and CI lower none, so they still need a spec update or an ack."
        )
    return replace(
        verdict,
        findings=in_order([finding for finding in every if not finding.cleared]),
        cleared=in_order([finding for finding in every if finding.cleared]),
        notes=(*verdict.notes, *notes),
        model=model.name if review.judged or not items else "",
        model_usage=usage,
    )


class _Sides:
    """The projects of a verdict, before and after its change."""

    def __init__(self, workspace: Workspace, verdict: Verdict, scope: Scope) -> None:
        self._base = Snapshot(workspace.objects, verdict.base_tree or verdict.tree, verdict.base)
        self._head = Snapshot(workspace.objects, verdict.tree, verdict.head)
        self._cache, self._config = workspace.cache, scope.config
        self.root = projects.nearest(self._head, scope.folder, workspace.cache)

    def base(self, root: str) -> Project:
        return Project(self._base, root, self._cache, self._config if root == self.root else None)

    def head(self, root: str) -> Project:
        return Project(self._head, root, self._cache, self._config if root == self.root else None)


def _questions(findings: list[Finding], sides: _Sides) -> tuple[list[Item], list[Item]]:
    """The items to ask about, and those that no packet can show.

    The gap of a spec that is linked as a whole is put to each of its requirements. Those come last.
    """
    own, of_specs, unfit = [], [], []
    for finding in findings:
        if finding.kind == "gap" and not finding.requirement:
            names = list(sides.head(finding.project).requirement_names(finding.spec))
            if finding.diff and 0 < len(names) <= _MAX_IN_A_WHOLE_SPEC:
                of_specs += [replace(finding, requirement=name) for name in names]
            else:
                unfit.append(finding)
        elif finding.diff:
            own.append(finding)
        elif packet.questions([finding]):
            unfit.append(finding)
    by_owner = {finding.owner: Item(findings=(finding,)) for finding in unfit}
    return packet.questions([*own, *of_specs]), list(by_owner.values())


def _advice_on(finding: Finding, items: list[Item], review: Review) -> Advice | None:
    """The gap of a whole spec is in several items. Any other finding is in one at most."""

    def is_in(item: Item) -> bool:
        return any((x.project, x.id) == (finding.project, finding.id) for x in item.findings)

    given = [advice for item, advice in review.judged if is_in(item)]
    if not given:
        return None
    saw_all = len(given) == sum(map(is_in, items)) and all(each.saw_all for each in given)
    return replace(model_review.gravest(given), saw_all=saw_all)


def _advised(finding: Finding, advice: Advice, *, may_lower: bool) -> Finding:
    is_dismissed = not advice.relevant and advice.confidence == "high" and advice.saw_all
    is_open_gap = finding.kind == "gap" and finding.severity != "info" and not finding.cleared
    if may_lower and is_dismissed and is_open_gap:
        advice = replace(advice, lowered_from=finding.severity)
        finding = replace(finding, severity="info")
    return _with(finding, advice)


def _contradicted(
    finding: Finding, advice: Advice, verdict: Verdict, sides: _Sides, blocks: bool | None
) -> Finding:
    """One that does not block becomes a contradiction. It keeps its id, and so its handle."""
    if not finding.cleared and finding.reaches(verdict.fail_on):
        return _with(finding, advice)
    base = sides.base(finding.project)
    settled = overruling.settled_by_a_person(finding, base, sides.head(finding.project))
    if settled.cleared:
        return _with(settled, advice)
    if blocks is None:
        blocks = base.config.gate.model_blocks
    blocks = blocks and finding.spec_may_block
    severity = "info" if finding.cleared else finding.severity
    if blocks:
        advice, severity = replace(advice, raised_from=severity), "error"
    by_agent = "An agent's acknowledgement does not answer this." if finding.cleared else ""
    contradiction = replace(
        settled,
        kind="contradiction",
        severity=severity,
        advisory=not blocks,
        message=f"a model finds that this change contradicts {finding.owner_name}",
        note=f"{finding.note} {by_agent}".strip(),
        suggestion=(
            "Restore the code or update the requirement. If the model is wrong, a person can say "
            "so on this branch, once it is up to date with its base. That needs no model: "
            f"{gaps.ack_command(finding)}"
        ),
    )
    return _with(contradiction, advice)


def _with(finding: Finding, advice: Advice) -> Finding:
    return replace(finding, advice=advice, note=f"{finding.note} {advice.in_words}".strip())


def _notes_on_the_rest(review: Review, unfit: list[Item]) -> Iterator[str]:
    limit = counted(model_review.MAX_REQUESTS, "request")
    causes = {
        f"over the limit of {limit}": review.over_limit,
        "as the answer was dropped for a quotation that is not in the requirement": (
            review.misquoted
        ),
        "as no answer came": review.unanswered,
        "as there are no lines to show, or a large spec is linked as a whole": unfit,
    }
    for cause, items in causes.items():
        if items:
            names = "; ".join(item.finding.owner_name for item in items[:_MAX_NAMED])
            more = f"; and {len(items) - _MAX_NAMED:,} more" if items[_MAX_NAMED:] else ""
            yield f"Not judged by the model, {cause}: {names}{more}."
    if review.unknown_names:
        dropped = counted(review.unknown_names, "answer")
        yield f"Dropped {dropped} about a requirement that the model was not asked about."
