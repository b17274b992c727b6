"""The tools for decisions. Approving one is a person's act."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from openlore_gov.analysis.work_tree import ShownItem, WorkTreeAnalysis
from openlore_gov.decisions import recording, writeback
from openlore_gov.decisions.consolidation import Outcome
from openlore_gov.decisions.consolidation_runs import ConsolidationRuns
from openlore_gov.decisions.importing import import_pending
from openlore_gov.decisions.records import Decision, DecisionScope, Status
from openlore_gov.decisions.store import DecisionStore
from openlore_gov.foundation import telemetry
from openlore_gov.foundation.errors import OpenloreError, cause_of
from openlore_gov.interfaces.mcp.tools import answers
from openlore_gov.interfaces.mcp.tools.tool import Caller, Json, Path, Query, Word
from openlore_gov.interfaces.reports import decisions as shown
from openlore_gov.interfaces.reports.terminal import safe
from openlore_gov.specs import targets

_Requirement = Annotated[str, Meta(description="What the system SHALL do from now on")]
_Target = Annotated[Path, Meta(description="A path, glob or path::symbol")]


def record_decision(
    analysis: WorkTreeAnalysis,
    caller: Caller,
    title: str,
    rationale: str,
    consequences: str = "",
    affected_files: tuple[_Target, ...] = (),
    supersedes: Word = "",
    scope: Literal["", DecisionScope] = "",
    requirement: _Requirement = "",
) -> Json:
    """Record a design decision before you write its code. A person reviews it before the commit."""
    store, files = _store(analysis, caller), []
    for path, symbol in map(targets.split, affected_files):
        files.append(
            analysis.workspace.repo.path(analysis.locate(path)) + f"::{symbol}" * bool(symbol)
        )
    content = recording.compose(
        store,
        title=title,
        rationale=rationale,
        consequences=consequences,
        requirement=requirement,
        files=files,
        scope=scope or None,
        supersedes=supersedes,
    )
    decision, is_new = recording.record(store, content)
    brief = _brief(analysis, store, decision)
    step = " It needs a review before its code is committed: call approve_decision."
    message = f"{'Recorded' if is_new else 'Already recorded as'} {decision.id}."
    message += step * (brief["status"] in ("draft", "verified"))
    notes = [*recording.warnings(store, decision)]
    return brief | {"message": message, "notes": notes, **_consolidation(analysis, start=caller)}


def list_decisions(analysis: WorkTreeAnalysis, status: Literal["", Status] = "") -> Json:
    """The decisions of all branches, newest first."""
    if consolidation := _consolidation(analysis):
        analysis.refresh()  # One that has just ended may have added to the log.
    store = analysis.decision_store
    if notes := import_pending(store):
        analysis.git_state_cache.clear()
    every = list(store.ledger)
    found = [each for each in reversed(every) if not status or store.has_status(each, status)]
    times = [each.time for each in every] + [x.time for each in every for x in each.reviews]
    analysis.shown += (ShownItem("decision", "", each.id) for each in found[:50])
    return {
        "total": len(found),
        "sessionId": store.branch.clone,
        "updatedAt": max(times, default=None),
        **answers.listed("decisions", found, 50, lambda each: shown.as_json(store, each)),
        "problems": [*notes, *store.ledger.problems],
        **consolidation,
    }


def _consolidation(analysis: WorkTreeAnalysis, start: Caller | None = None) -> Json:
    """Where the config asks for it: how the last one went. `start` has the next one begin."""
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
    said = {"lastError": last.error, "notes": last.notes, "checks": msgspec.to_builtins(checks)}
    state = {"running": is_running or start is not None}
    return {"consolidation": state | {key: value for key, value in said.items() if value}}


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
    verdict: Literal["approved", "rejected"],
    note: str,
) -> Json:
    store = _store(analysis, caller)
    decision = store.ledger.require(name)
    verdicts = {each.data.verdict for each in store.ledger.reviews(decision)}
    if verdicts == {verdict}:
        return _brief(analysis, store, decision) | {"message": f"It is {verdict} already."}
    recording.require_reviewable(store, decision, verdict)
    if recording.needs_person(store, decision, verdict):
        verb = "approve" if verdict == "approved" else "reject"
        if not caller.can_ask:
            message = f"Nothing was {verdict}: that is for a person. "
            message += "Show them this decision and the command. Do not run it yourself."
            command = f"openlore decisions --{verb} {decision.id}"
            return _brief(analysis, store, decision) | {"message": message, "command": command}
        lines = [f"{verb.capitalize()} this decision?", *shown.in_full(store, decision)]
        if not caller.confirms("\n".join(map(safe, lines + [f"Note: {note}"] * bool(note)))):
            return _brief(analysis, store, decision) | {"message": f"The person did not {verb} it."}
        store = DecisionStore(
            analysis.workspace, caller.actor(analysis, is_person=True), analysis.snapshot
        )
    decision = recording.review(store, decision, verdict, note)
    _record(analysis, f"decision_{verdict}", id=decision.id, title=decision.content.title)
    step = " Write it back with sync_decisions." * (verdict == "approved")
    return _brief(analysis, store, decision) | {"message": f"{verdict.capitalize()}.{step}"}


def sync_decisions(
    analysis: WorkTreeAnalysis, caller: Caller, dry_run: bool = False, id: Word = ""
) -> Json:
    """Write this branch's approved decisions into specs and ADRs, and stage them."""
    store = _store(analysis, caller)
    outcome = writeback.write_back(store, (id,) if id else (), dry_run=dry_run)
    analysis.shown += (ShownItem("decision", "", each.id) for each, _ in outcome.written)
    _record(analysis, "decisions_synced", count=len(outcome.written), dry_run=dry_run)
    answer = shown.outcome_json(store, outcome, dry_run=dry_run)
    return answer | {"patch": "\n".join(outcome.patch)} if dry_run else answer


def _store(analysis: WorkTreeAnalysis, caller: Caller) -> DecisionStore:
    store = DecisionStore(analysis.workspace, caller.actor(analysis), analysis.snapshot)
    import_pending(store)
    return store


def _brief(analysis: WorkTreeAnalysis, store: DecisionStore, decision: Decision) -> Json:
    analysis.shown.append(ShownItem("decision", "", decision.id))
    return {"id": decision.id, "status": store.status(decision), "title": decision.content.title}


def _record(analysis: WorkTreeAnalysis, event: str, **fields: object) -> None:
    telemetry.record(
        analysis.workspace.repo.path(analysis.root), "decisions", event, **fields, transport="mcp"
    )
