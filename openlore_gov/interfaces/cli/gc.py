"""`openlore gc`: freeing disk space."""

import click

from openlore_gov.interfaces.cli.console import Console, pass_console, reporting
from openlore_gov.interfaces.setup import cleanup


@click.command("gc")
@click.option("--models", is_flag=True, help="Also drop models' replies and embeddings.")
@reporting
@pass_console
def command(console: Console, models: bool) -> None:
    """Free disk space: empty the cache, and drop expired captures and telemetry.

    The log, the notes and waiting proposals are never touched.
    """
    parts = cleanup.clean_up(console.open(), models=models)
    for part in parts:
        console.say(f"{part.name:<12}{part.before / 1e6:8.1f} MB to{part.after / 1e6:7.1f} MB")
    console.data({each.name: {"before": each.before, "after": each.after} for each in parts})
