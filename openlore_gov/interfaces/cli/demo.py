"""`openlore demo`: the gate on a small example."""

import tempfile

import click

from openlore_gov.interfaces import reports
from openlore_gov.interfaces.cli.console import Console, pass_console, shared_options
from openlore_gov.interfaces.setup import demo


@click.command("demo")
@click.argument("folder", required=False)
@shared_options
@pass_console
def command(console: Console, folder: str | None) -> None:
    """Run the gate on a small example. Name a new FOLDER to keep it and try things there."""
    with tempfile.TemporaryDirectory(prefix="openlore-demo-") as temporary:
        for step, verdict in demo.run_demo(folder or temporary):
            console.say(f"# {step}", "$ openlore drift --staged")
            click.echo(reports.render(verdict, "text", console.options()))
    if folder:
        console.say(f"The example is in {folder}, with that last change staged.")
    else:
        console.say("To gate your own repository, run there: openlore init")
