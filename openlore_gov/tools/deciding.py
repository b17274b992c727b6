"""The tools for decisions. Approving one is a person's act."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from openlore_gov import telemetry
from openlore_gov.decisions import recording, writeback
from openlore_gov.decisions.consolidation import Outcome
from openlore_gov.decisions.desk import Desk
from openlore_gov.decisions.importing import import_pending
from openlore_gov.decisions.records import Decision, Reach, Status
from openlore_gov.decisions.runs import Runs
from openlore_gov.errors import OpenloreError, cause_of
from openlore_gov.orient.study import Shown, Study
from openlore_gov.reports import decisions as shown
from openlore_gov.reports.terminal import safe
from openlore_gov.specs import targets
from openlore_gov.tools import shapes
from openlore_gov.tools.tool import Caller, Json, Path, Query, Word

_Requirement = Annotated[str, Meta(description="What the system SHALL do from now on")]
_Target = Annotated[Path, Meta(description="A path, glob or path::symbol")]


def record_decision(
    study: Study,
    caller: Caller,
    title: str,
    rationale: str,
    consequences: str = "",
    affected_files: tuple[_Target, ...] = (),
    supersedes: Word = "",
    scope: Literal["", Reach] = "",
    requirement: _Requirement = "",
) -> Json:
    """Record a design decision before you write its code. A person reviews it before the commit."""
    desk, files = _desk(study, caller), []
    for path, symbol in map(targets.split, affected_files):
        files.append(study.workspace.repo.path(study.locate(path)) + f"::{symbol}" * bool(symbol))
    content = recording.compose(
        desk,
        title=title,
        rationale=rationale,
        consequences=consequences,
        requirement=requirement,
        files=files,
        scope=scope or None,
        supersedes=supersedes,
    )
    decision, is_new = recording.record(desk, content)
    brief = _brief(study, desk, decision)
    step = " It needs a review before its code is committed: call approve_decision."
    message = f"{'Recorded' if is_new else 'Already recorded as'} {decision.id}."
    message += step * (brief["status"] in ("draft", "verified"))
    notes = [*recording.warnings(desk, decision)]
    return brief | {"message": message, "notes": notes, **_consolidation(study, start=caller)}


def list_decisions(study: Study, status: Literal["", Status] = "") -> Json:
    """The decisions of all branches, newest first."""
    if consolidation := _consolidation(study):
        study.look_again()  # One that has just ended may have added to the log.
    desk = study.desk
    if notes := import_pending(desk):
        study.passing.clear()
    every = list(desk.ledger)
    found = [each for each in reversed(every) if not status or desk.has_status(each, status)]
    times = [each.time for each in every] + [x.time for each in every for x in each.reviews]
    study.shown += (Shown("decision", "", each.id) for each in found[:50])
    return {
        "total": len(found),
        "sessionId": desk.branch.clone,
        "updatedAt": max(times, default=None),
        **shapes.listed("decisions", found, 50, lambda each: shown.as_json(desk, each)),
        "problems": [*notes, *desk.ledger.problems],
        **consolidation,
    }


def _consolidation(study: Study, start: Caller | None = None) -> Json:
    """Where the config asks for it: how the last one went. `start` has the next one begin."""
    try:
        if not study.settings.decisions.consolidate:
            return {}
        runs = Runs(study.workspace)
        is_running, last = runs.last()
        if start:
            runs.start(start.llm_options)
    except (OpenloreError, OSError) as error:  # The decision is recorded all the same.
        is_running, last, start = False, Outcome(error=cause_of(error)), None
    last = last or Outcome()
    checks = last.checks if last.tree == study.snapshot.tree else ()
    said = {"lastError": last.error, "notes": last.notes, "checks": msgspec.to_builtins(checks)}
    state = {"running": is_running or start is not None}
    return {"consolidation": state | {key: value for key, value in said.items() if value}}


def approve_decision(study: Study, caller: Caller, id: Query, note: str = "") -> Json:
    """Ask the person to approve a decision. You cannot approve it for them."""
    return _review(study, caller, id, "approved", note)


def reject_decision(study: Study, caller: Caller, id: Query, note: str = "") -> Json:
    """Reject a decision. If it was approved, the person is asked."""
    return _review(study, caller, id, "rejected", note)


def _review(
    study: Study, caller: Caller, name: str, verdict: Literal["approved", "rejected"], note: str
) -> Json:
    desk = _desk(study, caller)
    decision = desk.ledger.require(name)
    verdicts = {each.data.verdict for each in desk.ledger.reviews(decision)}
    if verdicts == {verdict}:
        return _brief(study, desk, decision) | {"message": f"It is {verdict} already."}
    recording.require_reviewable(desk, decision, verdict)
    if recording.needs_person(desk, decision, verdict):
        verb = "approve" if verdict == "approved" else "reject"
        if not caller.can_ask:
            message = f"Nothing was {verdict}: that is for a person. "
            message += "Show them this decision and the command. Do not run it yourself."
            command = f"openlore decisions --{verb} {decision.id}"
            return _brief(study, desk, decision) | {"message": message, "command": command}
        lines = [f"{verb.capitalize()} this decision?", *shown.in_full(desk, decision)]
        if not caller.confirms("\n".join(map(safe, lines + [f"Note: {note}"] * bool(note)))):
            return _brief(study, desk, decision) | {"message": f"The person did not {verb} it."}
        desk = Desk(study.workspace, caller.actor(study, is_person=True), study.snapshot)
    decision = recording.review(desk, decision, verdict, note)
    _record(study, f"decision_{verdict}", id=decision.id, title=decision.content.title)
    step = " Write it back with sync_decisions." * (verdict == "approved")
    return _brief(study, desk, decision) | {"message": f"{verdict.capitalize()}.{step}"}


def sync_decisions(study: Study, caller: Caller, dry_run: bool = False, id: Word = "") -> Json:
    """Write this branch's approved decisions into specs and ADRs, and stage them."""
    desk = _desk(study, caller)
    outcome = writeback.write_back(desk, (id,) if id else (), dry_run=dry_run)
    study.shown += (Shown("decision", "", each.id) for each, _ in outcome.written)
    _record(study, "decisions_synced", count=len(outcome.written), dry_run=dry_run)
    answer = shown.outcome_json(desk, outcome, dry_run=dry_run)
    return answer | {"patch": "\n".join(outcome.patch)} if dry_run else answer


def _desk(study: Study, caller: Caller) -> Desk:
    desk = Desk(study.workspace, caller.actor(study), study.snapshot)
    import_pending(desk)
    return desk


def _brief(study: Study, desk: Desk, decision: Decision) -> Json:
    study.shown.append(Shown("decision", "", decision.id))
    return {"id": decision.id, "status": desk.status(decision), "title": decision.content.title}


def _record(study: Study, event: str, **fields: object) -> None:
    telemetry.record(
        study.workspace.repo.path(study.root), "decisions", event, **fields, transport="mcp"
    )
