"""The tools for decisions. Approving one is a person's act."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from openlore_gov.analysis.work_tree import ShownItem, WorkTreeAnalysis
from openlore_gov.authoring import architecture
from openlore_gov.decisions import operations, writeback
from openlore_gov.decisions.composing import Draft
from openlore_gov.decisions.consolidation import Outcome
from openlore_gov.decisions.consolidation_runs import ConsolidationRuns
from openlore_gov.decisions.records import Decision, DecisionScope, ReviewVerdict, Status
from openlore_gov.decisions.store import DecisionStore
from openlore_gov.foundation.errors import OpenloreError, cause_of
from openlore_gov.interfaces.mcp.tools import answers
from openlore_gov.interfaces.mcp.tools.tool import Caller, Json, Path, Query, Text
from openlore_gov.interfaces.reports import decisions as shown
from openlore_gov.interfaces.reports.terminal import safe
from openlore_gov.specs import targets

_MAX_LISTED = 50

_Requirement = Annotated[str, Meta(description="What the system SHALL do from now on")]
_Target = Annotated[Path, Meta(description="A path, glob or path::symbol")]


def record_decision(
    analysis: WorkTreeAnalysis,
    caller: Caller,
    title: str,
    rationale: str,
    consequences: str = "",
    affected_files: tuple[_Target, ...] = (),
    supersedes: Text = "",
    scope: Literal["", DecisionScope] = "",
    requirement: _Requirement = "",
) -> Json:
    """Record a design decision before you write its code. A person reviews it before the commit."""
    store, import_notes = _open_store(analysis, caller)
    draft = Draft(
        title=title,
        rationale=rationale,
        consequences=consequences,
        requirement=requirement,
        files=[_absolute(analysis, target) for target in affected_files],
        scope=scope or None,
        supersedes=supersedes,
    )
    result = operations.record(store, draft)
    brief = _brief(analysis, store, result.decision)
    message = f"{'Recorded' if result.is_new else 'Already recorded as'} {result.decision.id}."
    if brief["status"] in ("draft", "verified"):
        step = "call approve_decision"
        if "approve_decision" in caller.lacks:
            step = f"ask the person to run `openlore decisions --approve {result.decision.id}`"
        message += f" It needs a review before its code is committed: {step}."
    notes = [*import_notes, *result.warnings]
    return brief | {"message": message, "notes": notes, **_consolidation(analysis, start=caller)}


def _absolute(analysis: WorkTreeAnalysis, target: str) -> str:
    path, symbol = targets.split(target)
    file = analysis.workspace.repo.path(analysis.locate(path))
    return f"{file}::{symbol}" if symbol else file


def draft_adr(
    analysis: WorkTreeAnalysis,
    title: Text = "",
    context: str = "",
    decision: str = "",
    consequences: str = "",
    dry_run: bool = False,
) -> Json:
    """Answer decision-missing: write a proposed ADR in the repository's own template, with what
    this branch does to the architecture."""
    drafted = architecture.draft_adr(
        analysis.workspace,
        analysis.scope,
        title,
        context=context,
        decision=decision,
        consequences=consequences,
        dry_run=dry_run,
    )
    message = "Nothing was written." if dry_run else "Finish it and stage it. A person accepts it."
    return shown.drafted_json(drafted.adr, drafted.signs) | {"message": message}


def list_decisions(analysis: WorkTreeAnalysis, status: Literal["", Status] = "") -> Json:
    """The decisions of all branches, newest first."""
    consolidation = _consolidation(analysis)
    store, import_notes = operations.open_store(analysis.workspace, tree=analysis.snapshot)
    if consolidation or import_notes:
        analysis.refresh()  # Either may have added to the log.
    listed = operations.list_decisions(store, status or None)[::-1]
    analysis.shown += (ShownItem("decision", "", each.id) for each in listed[:_MAX_LISTED])
    times = [review.time for decision in store.ledger for review in decision.reviews]
    times += [decision.time for decision in store.ledger]
    return {
        "total": len(listed),
        "sessionId": store.branch.clone,
        "updatedAt": max(times, default=None),
        **answers.listed("decisions", listed, _MAX_LISTED, lambda each: shown.as_json(store, each)),
        "problems": [*import_notes, *store.ledger.problems],
        **consolidation,
    }


def _consolidation(analysis: WorkTreeAnalysis, start: Caller | None = None) -> Json:
    """Return how the last consolidation went, if the config turns them on.

    With `start`, the next one begins in the background, with that caller's model.
    """
    try:
        if not analysis.settings.decisions.consolidate:
            return {}
        runs = ConsolidationRuns(analysis.workspace)
        is_running, last = runs.last()
        if start:
            runs.start(start.llm_options)
    except (OpenloreError, OSError) as error:  # The decision is recorded all the same.
        is_running, last, start = False, Outcome(error=cause_of(error)), None
    last = last or Outcome()
    checks = last.checks if last.tree == analysis.snapshot.tree else ()
    details = {"lastError": last.error, "notes": last.notes, "checks": msgspec.to_builtins(checks)}
    state = {"running": is_running or start is not None}
    return {"consolidation": state | {key: value for key, value in details.items() if value}}


def approve_decision(analysis: WorkTreeAnalysis, caller: Caller, id: Query, note: str = "") -> Json:
    """Ask the person to approve a decision. You cannot approve it for them."""
    return _review(analysis, caller, id, "approved", note)


def reject_decision(analysis: WorkTreeAnalysis, caller: Caller, id: Query, note: str = "") -> Json:
    """Reject a decision. If it was approved, the person is asked."""
    return _review(analysis, caller, id, "rejected", note)


def _review(
    analysis: WorkTreeAnalysis,
    caller: Caller,
    name: str,
    verdict: ReviewVerdict,
    note: str,
) -> Json:
    store, _ = _open_store(analysis, caller)
    decision = store.ledger.require(name)
    verdicts = {review.data.verdict for review in store.ledger.reviews(decision)}
    if verdicts == {verdict}:
        return _brief(analysis, store, decision) | {"message": f"It is {verdict} already."}
    operations.require_reviewable(store, decision, verdict)
    if operations.needs_person(store, decision, verdict):
        if not caller.can_ask:
            message = f"Nothing was {verdict}: that is for a person. "
            message += "Show them this decision and the command. Do not run it yourself."
            command = operations.review_command(decision, verdict)
            return _brief(analysis, store, decision) | {"message": message, "command": command}
        verb = "approve" if verdict == "approved" else "reject"
        question = [f"{verb.capitalize()} this decision?", *shown.in_full(store, decision)]
        if note:
            question.append(f"Note: {note}")
        if not caller.confirms("\n".join(map(safe, question))):
            return _brief(analysis, store, decision) | {"message": f"The person did not {verb} it."}
        person = caller.actor(analysis, is_person=True)
        store = DecisionStore(analysis.workspace, person, analysis.snapshot)
    result = operations.review(store, decision, verdict, note, transport="mcp")
    message = f"{verdict.capitalize()}."
    if verdict == "approved":
        message += " Write it back with sync_decisions."
    elif result.stale_files:
        message += f" It was written to {', '.join(result.stale_files)}. Take it out by hand."
    return _brief(analysis, store, result.decision) | {"message": message}


def sync_decisions(
    analysis: WorkTreeAnalysis, caller: Caller, dry_run: bool = False, id: Text = ""
) -> Json:
    """Write this branch's approved decisions into specs and ADRs, and stage them."""
    store, import_notes = _open_store(analysis, caller, dry_run=dry_run)
    outcome = writeback.write_back(
        store, (id,) if id else (), transport="mcp", from_any_branch=True, dry_run=dry_run
    )
    analysis.shown += (ShownItem("decision", "", decision.id) for decision, _ in outcome.written)
    answer = shown.outcome_json(store, outcome, dry_run=dry_run)
    answer["notes"] = [*import_notes, *outcome.notes]
    if dry_run:
        answer["patch"] = "\n".join(outcome.patch)
    return answer


def _open_store(
    analysis: WorkTreeAnalysis, caller: Caller, *, dry_run: bool = False
) -> tuple[DecisionStore, list[str]]:
    actor = caller.actor(analysis)
    return operations.open_store(analysis.workspace, actor, analysis.snapshot, dry_run=dry_run)


def _brief(analysis: WorkTreeAnalysis, store: DecisionStore, decision: Decision) -> Json:
    analysis.shown.append(ShownItem("decision", "", decision.id))
    return {"id": decision.id, "status": store.status(decision), "title": decision.content.title}
