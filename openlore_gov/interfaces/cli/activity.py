"""`openlore activity`: what agents were told and stopped from."""

import click
import msgspec

from openlore_gov.interfaces.cli.console import Console, pass_console, reporting
from openlore_gov.interfaces.reports import learnings as shown
from openlore_gov.learnings import activity
from openlore_gov.learnings.guard.controls import history
from openlore_gov.learnings.store import LearningStore


@click.command("activity")
@click.option("--kind", type=click.Choice(activity.KINDS, case_sensitive=False), help="Only these.")
@click.option("--limit", type=click.IntRange(1), default=50, help="Show this many.  [default: 50]")
@reporting
@pass_console
def command(console: Console, kind: str | None, limit: int) -> None:
    """Show which learnings agents were given, and what the guard did. The newest is first."""
    found = [each for each in history(LearningStore(console.open())) if kind in (None, each.kind)]
    console.say(*map(shown.entry, found[:limit]))
    if len(found) > limit:
        console.say(f"... and {len(found) - limit:,} more. Raise --limit.")
    elif not found:
        console.say("Nothing yet. To see whether an agent is connected, run: openlore status")
    console.data({"total": len(found), "activity": msgspec.to_builtins(found[:limit])})
