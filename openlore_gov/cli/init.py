import click

from openlore_gov.cli.console import Console, pass_console, reporting
from openlore_gov.setup.init import initialise


@click.command("init")
@click.option("--openspec-path", metavar="PATH", help="The OpenSpec folder.  [default: ./openspec]")
@click.option("--force", is_flag=True, help="Start the config afresh. The old one is kept beside.")
@reporting
@pass_console
def command(console: Console, openspec_path: str | None, force: bool) -> None:
    """Write a config and make sure that git tracks it. The gates work without one, too."""
    if console.config:
        raise click.UsageError("init writes the project's own config, so it takes no --config")
    outcome = initialise(console.open(), openspec_path, force=force)
    console.say(*outcome.done or ["The config is in place, and git does not ignore it."])
    console.say(*(f"Next: {step}" for step in outcome.next_steps))
    console.data({"config": outcome.config, "done": outcome.done, "nextSteps": outcome.next_steps})
