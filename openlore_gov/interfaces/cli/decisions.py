"""`openlore decisions`: recording, reviewing and writing back decisions."""

import json
import sys
from collections import Counter
from typing import Any

import click
import msgspec

from openlore_gov.decisions import operations
from openlore_gov.decisions.composing import Draft
from openlore_gov.decisions.records import SCOPES, STATUSES, Status
from openlore_gov.decisions.store import DecisionStore
from openlore_gov.drift.findings import DECISION_KINDS
from openlore_gov.foundation.log import event_store
from openlore_gov.interfaces import reports
from openlore_gov.interfaces.cli.console import (
    Console,
    complete_path,
    listed,
    model_options,
    pass_console,
    reporting,
    require_alone,
    shared_options,
)
from openlore_gov.interfaces.cli.decision_steps import give_review, write_back
from openlore_gov.interfaces.reports import decisions as shown


def open_store(console: Console, *, dry_run: bool = False) -> DecisionStore:
    if console.config:
        raise click.UsageError("decisions follow the tracked config, so they take no --config")
    store, import_notes = operations.open_store(console.open(), dry_run=dry_run)
    console.notice(*import_notes, *store.ledger.problems)
    return store


class _Decisions(click.Group):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if (
            any(f"--{cmd_name}" in each.opts for each in self.params)
            and cmd_name not in self.commands
        ):
            raise click.UsageError(f"that is a flag: openlore decisions --{cmd_name}", ctx)
        return super().get_command(ctx, cmd_name)


@click.group("decisions", cls=_Decisions, invoke_without_command=True)
@click.option("--list", "list_", is_flag=True, help="List the decisions of all branches (default).")
@click.option(
    "--status", type=click.Choice(STATUSES, case_sensitive=False), help="List only these."
)
@click.option(
    "--consolidate", is_flag=True, help="Show which drafts this branch's change bears out."
)
@click.option(
    "--use-llm", is_flag=True, help="With --consolidate: have a model merge and add drafts."
)
@click.option("--gate", is_flag=True, help="Run the decision gate on the staged change.")
@click.option("--approve", metavar="ID", multiple=True, callback=listed, help="Approve a decision.")
@click.option("--reject", metavar="ID", multiple=True, callback=listed, help="Reject a decision.")
@click.option("--note", "--reason", default="", help="Why it is approved or rejected.")
@click.option("--sync", is_flag=True, help="Write this branch's approved decisions back.")
@click.option("--id", "ids", multiple=True, callback=listed, help="With --sync: write this one.")
@click.option("--dry-run", is_flag=True, help="With --sync or --consolidate: write nothing.")
@click.option("--uninstall-hook", is_flag=True, help="The same as `hooks uninstall`.")
@model_options
@reporting
@pass_console
def command(
    console: Console,
    list_: bool,
    status: Status | None,
    consolidate: bool,
    use_llm: bool,
    gate: bool,
    approve: tuple[str, ...],
    reject: tuple[str, ...],
    note: str,
    sync: bool,
    ids: tuple[str, ...],
    dry_run: bool,
    uninstall_hook: bool,
) -> None:
    """Record, review and write back decisions. Several flags act in the order of the work."""
    context = click.get_current_context()
    has_action = consolidate or gate or approve or reject or sync
    if use_llm and not consolidate:
        raise click.UsageError("--use-llm goes with --consolidate")
    if context.invoked_subcommand:
        if has_action or list_ or status or note or ids or dry_run or uninstall_hook:
            raise click.UsageError(f"{context.invoked_subcommand} goes without those flags")
        return
    if uninstall_hook:
        from openlore_gov.interfaces.cli import hooks

        require_alone("--uninstall-hook")
        context.invoke(hooks.uninstall)
        return
    if (ids and not sync) or (dry_run and (approve or reject or not (sync or consolidate))):
        raise click.UsageError("--id and --dry-run go with --sync, and a review has no dry run")
    if note and not (approve or reject):
        raise click.UsageError("--note and --reason go with --approve or --reject")
    store = open_store(console, dry_run=dry_run)
    approved = {store.ledger.require(name).id for name in approve}
    rejected = {store.ledger.require(name).id for name in reject}
    if both := approved & rejected:
        raise click.UsageError(f"{min(both)} cannot be both approved and rejected")
    result: dict[str, Any] = {}
    if consolidate:
        from openlore_gov.interfaces.cli import consolidation

        if use_llm:
            result |= consolidation.with_model(console, store, dry_run=dry_run)
            store = DecisionStore(store.workspace)
        else:
            result |= consolidation.evidence(console, store)
    for name in approve:
        result |= give_review(
            console, store, store.ledger.require(name), "approved", note, show_next_step=not sync
        )
    for name in reject:
        result |= give_review(console, store, store.ledger.require(name), "rejected", note)
    if sync:
        result |= write_back(console, store, ids, dry_run=dry_run)
    if gate:
        result |= _gate(console, store)
    if list_ or status or not has_action:
        result |= _list(console, store, status)
    console.data(result)
    sys.exit(1 if result.get("gated") else 0)


@command.command()
@click.option("--title", required=True)
@click.option("--rationale", required=True, help="Why this, and not something else.")
@click.option("--consequences", default="")
@click.option("--requirement", default="", help="What the system SHALL do from now on.")
@click.option(
    "--file",
    "files",
    multiple=True,
    shell_complete=complete_path,
    help="A file, folder, glob or path::symbol.",
)
@click.option("--spec", "specs", multiple=True, help="The owning spec.  [default: by its links]")
@click.option(
    "--scope", type=click.Choice(SCOPES, case_sensitive=False), help="The last two get an ADR."
)
@click.option("--supersedes", metavar="ID", default="", help="A decision's id, or an ADR's label.")
@reporting
@pass_console
def record(console: Console, /, **fields: Any) -> None:
    """Record a decision, before or while its code is written."""
    store = open_store(console)
    result = operations.record(store, Draft(**fields))
    decision = result.decision
    state = "Recorded" if result.is_new else f"Already recorded ({store.status(decision)}) as"
    message = f"{state} {decision.id}: {decision.content.title}"
    console.say(message)
    console.notice(*result.warnings)
    if store.ledger.status(decision) == "draft":
        console.say("It needs a review before its code is committed: openlore decisions review")
    console.data(shown.as_json(store, decision) | {"message": message})


@command.command()
@click.argument("name", metavar="ID")
@reporting
@pass_console
def take(console: Console, name: str) -> None:
    """Have a decision that was recorded on another branch count on this one too."""
    store = open_store(console)
    decision = operations.take(store, store.ledger.require(name))
    console.say(f"{decision.id} counts on {store.branch.name or 'a detached HEAD'}.")
    console.data(shown.as_json(store, decision))


@command.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--all", "everywhere", is_flag=True, help="Those of other branches too.")
@shared_options
@pass_console
def review(console: Console, ids: tuple[str, ...], everywhere: bool) -> None:
    """Go through the waiting decisions with their diffs: approve, edit, reject or skip."""
    from openlore_gov.interfaces.cli import decision_review

    decision_review.go_through(console, open_store(console), ids, everywhere=everywhere)


@command.command()
@click.argument("name", metavar="[ID]", required=False)
@reporting
@pass_console
def log(console: Console, name: str | None) -> None:
    """Show the events, oldest first, with who made each and how."""
    store = open_store(console)
    wanted = store.ledger.require(name).ids if name else None
    rows = []
    for event in event_store.read(store.workspace, event_store.snapshot(store.workspace)).events:
        data = json.loads(event.data)
        if event.kind.startswith("decision.") and (not wanted or data.get("id") in wanted):
            signed = ", with a signature" if event.signature else ""
            what = data.get("verdict") or event.kind.removeprefix("decision.")
            console.say(
                f"{event.time}  {data.get('id')}  {what!s:<8}  {shown.who(event.actor)}{signed}"
            )
            row = {"id": event.id, "kind": event.kind, "clock": event.clock, "time": event.time}
            actor = msgspec.to_builtins(event.actor)
            rows.append(row | {"actor": actor, "signed": bool(event.signature), "data": data})
    console.data({"events": rows})


@command.command("status")
@click.argument("name", metavar="[ID]", required=False)
@reporting
@pass_console
def count(console: Console, name: str | None) -> None:
    """Count the decisions by status, or show one."""
    store = open_store(console)
    if name:
        decision = store.ledger.require(name)
        console.say(*shown.in_full(store, decision))
        console.data(shown.as_json(store, decision))
        return
    counts = Counter(map(store.status, store.ledger))
    console.say(", ".join(f"{n} {status}" for status, n in counts.items()) or "No decisions yet.")
    console.data({"total": counts.total(), "byStatus": counts})


def _list(console: Console, store: DecisionStore, status: Status | None) -> dict[str, Any]:
    decisions = operations.list_decisions(store, status)
    for decision in decisions:
        if console.verbose:
            console.say(*shown.in_full(store, decision))
        else:
            console.say(shown.row(store, decision))
    if not decisions:
        console.say(
            f"No {status or 'recorded'} decisions. Fetch your teammates' with: openlore sync"
        )
    rows = [shown.as_json(store, decision) for decision in decisions] if console.as_json else []
    return {"total": len(decisions), "decisions": rows, "problems": store.ledger.problems}


def _gate(console: Console, store: DecisionStore) -> dict[str, Any]:
    from openlore_gov.gates.commit import judge_commit

    scope = console.scope(
        store.workspace, kinds=DECISION_KINDS, decisions="block", before_any_change=True
    )
    verdict = judge_commit(store.workspace, scope)
    if not console.as_json:
        click.echo(reports.render(verdict, "text", console.options()), nl=False)
    waiting = {finding.decision for finding in verdict.blocking}
    statuses = {each.id: each.status for each in verdict.decisions if each.id in waiting}
    if not waiting:
        reason = None
    elif "approved" in statuses.values():
        reason = "approved_not_synced"
    elif statuses:
        reason = "verified"
    else:
        reason = "no_decisions_recorded"
    return {
        "gated": bool(waiting),
        "reason": reason,
        "decisions": [
            shown.as_json(store, store.ledger.require(name)) | {"status": status}
            for name, status in statuses.items()
        ],
        "actions": [finding.suggestion for finding in verdict.blocking],
        "notes": list(verdict.notes),
    }
