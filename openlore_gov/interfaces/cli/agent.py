"""`openlore agent`: the entry point of coding agents' hooks."""

import click

from openlore_gov.interfaces.agents import entry_point, hosts


@click.command("agent", hidden=True)
@click.argument("host", type=click.Choice(hosts.NAMES))
def command(host: str) -> None:
    """Answer a coding agent's hook, whose JSON is on stdin. `connect` sets this up."""
    entry_point.serve(host)
