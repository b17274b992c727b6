"""`openlore sync`: exchanging the log with a remote."""

import click

from openlore_gov.authoring.syncing import sync
from openlore_gov.foundation.wording import counted
from openlore_gov.interfaces.cli.console import Console, pass_console, reporting
from openlore_gov.interfaces.cli.prompts import agrees
from openlore_gov.interfaces.reports.sync import as_json


@click.command("sync")
@click.argument("remote", required=False)
@click.option("--no-push", is_flag=True, help="Only fetch and merge.")
@click.option("--graph", is_flag=True, help="Exchange the graph's facts too.")
@click.option("--restore", is_flag=True, help="First drop a log that is damaged beyond repair.")
@click.option("--yes", "-y", is_flag=True, help="Merge the log of an unrelated repository too.")
@reporting
@pass_console
def command(
    console: Console, remote: str | None, no_push: bool, graph: bool, restore: bool, yes: bool
) -> None:
    """Exchange the log and the notes with a remote: fetch, merge, push.

    With no REMOTE, it is this clone's log remote. All drafts are sent, those of unpushed branches
    too.
    """

    def confirm(warning: str) -> bool:
        return yes or (console.can_ask and agrees(f"{warning}. Go on?", by_default=False))

    workspace = console.open()
    result = sync(workspace, remote, confirm, push=not no_push, restore=restore)
    events, notes = result.events, result.notes
    console.say(
        f"Synced with {result.remote.name}: sent {counted(events.sent, 'event')} and "
        f"{counted(notes.sent, 'note')}, received {events.received:,} and {notes.received:,}."
    )
    facts = None
    if graph:
        from openlore_gov.graph import facts_ref

        facts = facts_ref.sync(workspace.objects, result.remote, push=not no_push)
        console.say(
            f"Facts for the graph: sent {counted(facts.sent, 'file')}, received {facts.received:,}."
        )
    console.notice(*result.problems)
    for decision in result.conflicting_decisions:
        console.say(
            f"Conflict: {decision.id} was both approved and rejected: {decision.content.title}. "
            "Settle it with: openlore decisions review"
        )
    if result.new_learnings:
        console.say(f"Agents here now know {counted(len(result.new_learnings), 'more learning')}.")
    for learning in result.conflicting_learnings:
        console.say(
            f"Conflict: {learning.id} contradicts another learning: {learning.content.statement} "
            "Settle it with: openlore learnings review"
        )
    console.data(as_json(result, facts))
