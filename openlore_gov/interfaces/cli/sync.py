import contextlib

import click
import msgspec

from openlore_gov.decisions.store import DecisionStore
from openlore_gov.foundation import log
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.log import home, kept_ref, notes
from openlore_gov.foundation.log.sync import sync
from openlore_gov.foundation.wording import counted
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.interfaces.cli.console import Console, pass_console, reporting
from openlore_gov.interfaces.cli.prompts import agrees
from openlore_gov.learnings import shared
from openlore_gov.learnings.conflicts import among
from openlore_gov.learnings.policy import Policy
from openlore_gov.learnings.records import Learning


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
    if restore:
        kept_ref.discard_if_damaged(workspace.objects)
    other = home.remote_to_sync(workspace.objects, remote, confirm)
    known = _learnings(workspace)
    counts = sync(workspace.objects, other, push=not no_push)
    events, noted = counts[log.REF], counts[notes.REF]
    console.say(
        f"Synced with {other.name}: sent {counted(events.sent, 'event')} and "
        f"{counted(noted.sent, 'note')}, received {events.received:,} and {noted.received:,}."
    )
    facts = None
    if graph:
        from openlore_gov.graph import facts_ref

        facts = facts_ref.sync(workspace.objects, other, push=not no_push)
        console.say(
            f"Facts for the graph: sent {counted(facts.sent, 'file')}, received {facts.received:,}."
        )
    ledger = DecisionStore(workspace).ledger
    conflicts = [each for each in ledger if ledger.status(each) == "conflict"]
    console.notice(*ledger.problems)
    for each in conflicts:
        console.say(
            f"Conflict: {each.id} was both approved and rejected: {each.content.title}. "
            "Settle it with: openlore decisions review"
        )
    active = _learnings(workspace) if events.received else known
    new = [each for name, each in active.items() if name not in known]
    torn = [each for each in new if among(each, active.values())]
    console.say(*[f"Agents here now know {counted(len(new), 'more learning')}."] * bool(new))
    for learning in torn:
        console.say(
            f"Conflict: {learning.id} contradicts another learning: {learning.content.statement} "
            "Settle it with: openlore learnings review"
        )
    console.data(
        {
            "remote": other.name,
            "events": msgspec.to_builtins(events),
            "notes": msgspec.to_builtins(noted),
            "graph": msgspec.to_builtins(facts),
            "conflicts": [each.id for each in conflicts],
            "learnings": {"new": [x.id for x in new], "conflicts": [x.id for x in torn]},
            "problems": ledger.problems,
        }
    )


def _learnings(workspace: Workspace) -> dict[str, Learning]:
    """A config that cannot be read is no reason not to sync."""
    with contextlib.suppress(OpenloreError):
        return {each.id: each for each in shared.read(Policy(workspace)).active}
    return {}
