"""The steps that both the flags of `decisions` and `decisions review` take. Each returns JSON."""

from typing import Any

from openlore_gov.decisions import operations
from openlore_gov.decisions.records import Decision, ReviewVerdict
from openlore_gov.decisions.store import DecisionStore
from openlore_gov.interfaces.cli.console import Console
from openlore_gov.interfaces.reports import decisions as shown


def give_review(
    console: Console,
    store: DecisionStore,
    decision: Decision,
    verdict: ReviewVerdict,
    note: str,
    *,
    show_next_step: bool = True,
) -> dict[str, Any]:
    result = operations.review(store, decision, verdict, note, transport="cli")
    decision = result.decision
    console.say(f"{verdict.capitalize()} {decision.id}: {decision.content.title}")
    if result.stale_files:
        console.say(f"It was written to {', '.join(result.stale_files)}. Take it out by hand.")
    elif verdict == "approved" and show_next_step and store.status(decision) == "approved":
        step = "decisions --sync" if store.branch.has(decision) else "sync"
        console.say(f"Next: openlore {step}")
    return shown.as_json(store, decision)


def write_back(
    console: Console, store: DecisionStore, ids: tuple[str, ...], *, dry_run: bool = False
) -> dict[str, Any]:
    from openlore_gov.decisions import writeback

    outcome = writeback.write_back(
        store, ids, transport="cli", from_any_branch=True, dry_run=dry_run
    )
    for decision, files in outcome.written:
        console.say(f"{'Would write' if dry_run else 'Wrote'} {decision.id} to {', '.join(files)}")
    if dry_run:
        console.say(*outcome.patch)
    else:
        console.say(*outcome.staging_messages)
    if not outcome.written:
        console.say("No approved decision waits on this branch.")
    console.say(*outcome.notes)
    return shown.outcome_json(store, outcome, dry_run=dry_run)
