"""The flags that choose which tools a server offers."""

import click

from openlore_gov.interfaces.cli.console import F
from openlore_gov.interfaces.mcp.tools.presets import PRESETS


def options(command: F) -> F:
    names = click.Choice(PRESETS, case_sensitive=False)
    for option in (
        click.option("--all-tools", is_flag=True, help="The same as --preset full."),
        click.option("--preset", type=names, help="Offer fewer tools."),
    ):
        command = option(command)
    return command


def chosen(preset: str | None, all_tools: bool) -> str | None:
    if all_tools and preset not in (None, "full"):
        raise click.UsageError(f"--all-tools and --preset {preset} contradict each other")
    return "full" if all_tools else preset
