"""`decisions --consolidate`, without a model and with one."""

from collections.abc import Iterable
from typing import Any

import msgspec

from openlore_gov.decisions.consolidation import Check
from openlore_gov.decisions.consolidation_runs import ConsolidationRuns
from openlore_gov.decisions.records import Status
from openlore_gov.decisions.store import DecisionStore
from openlore_gov.interfaces.cli.console import Console
from openlore_gov.interfaces.reports import decisions as shown

_STATUSES: tuple[Status, ...] = ("verified", "phantom", "consolidated")


def evidence(
    console: Console, store: DecisionStore, checks: Iterable[Check] = ()
) -> dict[str, Any]:
    """Show which drafts the change supports. Repeats and `supersedes` need no step of their own."""
    result: dict[str, list[Any]] = {name: [] for name in (*_STATUSES, "missing")}
    by_id = {each.id: each for each in checks}
    for decision in filter(store.branch.has, store.ledger):
        if status := next((each for each in _STATUSES if store.has_status(decision, each)), None):
            check = by_id.get(decision.id)
            status = "phantom" if check and not check.is_borne_out else status
            console.say(f"{decision.id}  {status:<12}  {shown.titled(decision)}")
            row = shown.as_json(store, decision) | {"status": status}
            if check:
                console.say(f"  The model says: {check.reason}")
                row["check"] = msgspec.to_builtins(check)
            result[status].append(row)
    if not any(result.values()):
        console.say("No decision on this branch awaits review.")
    return result


def with_model(console: Console, store: DecisionStore, *, dry_run: bool) -> dict[str, Any]:
    runs = ConsolidationRuns(store.workspace)
    if not dry_run and runs.last()[0]:
        console.notice("openlore: waiting for another consolidation to end")
    outcome = runs.run(console.llm_options(), dry_run=dry_run)
    made: dict[str, list[Any]] = {"merged": [], "missing": []}
    for draft in outcome.drafts:
        verb = f"merges {', '.join(draft.merges)} into" if draft.merges else "proposes"
        lead = "Not recorded: " if dry_run else ""
        console.say(f"{lead}{outcome.model} {verb} {draft.id}: {draft.content.title}")
        made["merged" if draft.merges else "missing"].append(
            {
                "id": draft.id,
                "title": draft.content.title,
                "rationale": draft.content.rationale,
                "affectedFiles": draft.content.files,
                "merges": list(draft.merges),
            }
        )
    if not (outcome.drafts or outcome.error):
        console.say("The model has no draft to add.")
    console.notice(*(f"openlore: {each}" for each in (outcome.error, *outcome.notes) if each))
    return (
        evidence(console, DecisionStore(store.workspace), outcome.checks)
        | made
        | {"modelError": outcome.error or None, "notes": outcome.notes}
    )
