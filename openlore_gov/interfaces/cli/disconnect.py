"""`openlore disconnect`: undoing `connect`."""

import click

from openlore_gov.interfaces.cli.connect import (
    agent_options,
    agents_argument,
    folder_option,
    report,
)
from openlore_gov.interfaces.cli.console import Console, pass_console, reporting
from openlore_gov.interfaces.setup.wiring import connections


@click.command("disconnect")
@agents_argument
@agent_options
@folder_option
@reporting
@pass_console
def command(
    console: Console,
    named: tuple[str, ...],
    agents: tuple[str, ...],
    dry_run: bool,
    folder: str | None,
) -> None:
    """Take out what connect put in. Captures, learnings and history stay."""
    workspace = console.open(folder)
    site = connections.find_site(workspace, is_exact=bool(folder))
    outcome = connections.disconnect(workspace, site, (*named, *agents), dry_run=dry_run)
    report(console, outcome, "disconnect")
