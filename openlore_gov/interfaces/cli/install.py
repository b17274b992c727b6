"""`openlore install`: `connect`, then `analyze`."""

import click

from openlore_gov.interfaces.cli import analyze, presets
from openlore_gov.interfaces.cli.connect import agent_options, force_option, report
from openlore_gov.interfaces.cli.console import Console, pass_console, reporting
from openlore_gov.interfaces.setup.wiring import connections


@click.command("install")
@agent_options
@force_option
@click.option("--uninstall", is_flag=True, help="Disconnect, and remove the npm tool's entries.")
@click.option("--analyze/--no-analyze", "analyzes", default=True, help="Also build the index.")
@presets.options
@reporting
@pass_console
def command(
    console: Console,
    agents: tuple[str, ...],
    dry_run: bool,
    force: bool,
    uninstall: bool,
    analyzes: bool,
    preset: str | None,
    all_tools: bool,
) -> None:
    """Do what connect does, then analyze."""
    preset, workspace = presets.chosen(preset, all_tools), console.open()
    site = connections.find_site(
        workspace, preset=preset, force=force, with_skills=True, keeps_users_skill=True
    )
    if uninstall:
        if preset or force:
            raise click.UsageError("--uninstall takes no --preset, --all-tools or --force")
        gone = connections.disconnect(workspace, site, agents, dry_run=dry_run, npm_tools_too=True)
        report(console, gone, "disconnect")
        return
    chosen = connections.choose(site, agents)
    outcome = connections.connect(workspace, site, chosen, dry_run=dry_run)
    if analyzes and not dry_run:
        with console.without_json():
            click.get_current_context().invoke(analyze.command)
    report(console, outcome, "connect")
