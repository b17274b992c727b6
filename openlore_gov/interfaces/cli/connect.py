"""`openlore connect`: wiring coding agents in, and the options that related commands share."""

import os
from collections.abc import Sequence

import click
import msgspec

from openlore_gov.interfaces.cli import presets
from openlore_gov.interfaces.cli.console import (
    Console,
    F,
    complete_path,
    listed,
    pass_console,
    reporting,
)
from openlore_gov.interfaces.setup.wiring import connections, hosts
from openlore_gov.interfaces.setup.wiring.connections import Edit, Outcome


def _complete_agent(ctx: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    return [host.name for host in hosts.HOSTS if host.name.startswith(typed)]


agents_argument = click.argument(
    "named", metavar="[AGENT]...", nargs=-1, callback=listed, shell_complete=_complete_agent
)
folder_option = click.option(
    "--folder",
    metavar="DIR",
    shell_complete=complete_path,
    help="Where the agent is started.  [default: the nearest connected folder, or the root]",
)
force_option = click.option(
    "--force", is_flag=True, help="Replace a server or file named openlore that is not ours."
)


def agent_options(command: F) -> F:
    for option in (
        click.option("--dry-run", is_flag=True, help="List the files, and write nothing."),
        click.option(
            "--agent",
            "agents",
            metavar="NAME",
            multiple=True,
            callback=listed,
            shell_complete=_complete_agent,
            help=f"One or more of {hosts.NAMES}.  [default: those whose files are here]",
        ),
    ):
        command = option(command)
    return command


@click.command("connect")
@agents_argument
@agent_options
@folder_option
@force_option
@presets.options
@reporting
@pass_console
def command(
    console: Console,
    named: tuple[str, ...],
    agents: tuple[str, ...],
    dry_run: bool,
    folder: str | None,
    force: bool,
    preset: str | None,
    all_tools: bool,
) -> None:
    """Give a coding agent the hooks, the MCP server, short instructions and a skill."""
    preset, workspace = presets.chosen(preset, all_tools), console.open(folder)
    site = connections.find_site(
        workspace,
        is_exact=bool(folder),
        preset=preset,
        force=force,
        with_skills=True,
        keeps_users_skill=True,
    )
    chosen = connections.choose(site, (*named, *agents))
    if site.folder != os.getcwd():
        console.say(f"In {site.folder}:")
    report(console, connections.connect(workspace, site, chosen, dry_run=dry_run), "connect")


def report(console: Console, outcome: Outcome, verb: str) -> None:
    console.say(*described(outcome.files, outcome.dry_run))
    agents = ", ".join(outcome.agents)
    if not outcome.files:
        console.say(f"Already connected: {agents}." if verb == "connect" else "Nothing to remove.")
    elif agents:
        console.say(f"{_done(verb, outcome.dry_run)} {agents}.")
    console.say(*outcome.notes)
    console.data(msgspec.to_builtins(outcome))


def described(edits: Sequence[Edit], dry_run: bool = False) -> list[str]:
    lines = []
    for edit in edits:
        backup = f" (the old one is {edit.backup})" if edit.backup else ""
        lines.append(f"{_done(edit.action, dry_run)} {edit.path}{backup}")
    return lines


def _done(verb: str, dry_run: bool) -> str:
    return f"Would {verb}" if dry_run else f"{verb.capitalize().removesuffix('e')}ed"
