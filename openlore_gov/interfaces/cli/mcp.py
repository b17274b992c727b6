"""`openlore mcp`: starting the MCP server."""

import contextlib
import gc
import sys

import click

from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.interfaces.agents import invocations
from openlore_gov.interfaces.cli import presets
from openlore_gov.interfaces.cli.console import Console, model_options, pass_console, reporting
from openlore_gov.interfaces.mcp.tools import table
from openlore_gov.interfaces.mcp.tools.session import Session
from openlore_gov.interfaces.setup.wiring import hosts


@click.command("mcp")
@presets.options
@click.option("--minimal", is_flag=True, help="The same as --preset minimal.")
@click.option(
    "--watch-auto/--no-watch-auto",
    default=True,
    help="Follow saves and branch switches.  [default: on]",
)
@click.option(
    "--watch",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False),
    help="Serve this folder.  [default: the current one]",
)
@click.option("--agent", metavar="NAME", help="The host that starts it, for doctor and status.")
@click.option("--list-tools", is_flag=True, help="Print the tools and end.")
@model_options
@reporting
@pass_console
def command(
    console: Console,
    preset: str | None,
    minimal: bool,
    watch_auto: bool,
    watch: str | None,
    agent: str | None,
    list_tools: bool,
    all_tools: bool,
) -> None:
    """Serve the tools to an agent over stdio."""
    preset = presets.chosen(preset, all_tools) or ("minimal" if minimal else "full")
    if minimal and preset != "minimal":
        console.notice(f"openlore: --minimal has no effect: the preset {preset} goes first")
    if console.as_json and not list_tools:
        raise click.UsageError("--json goes with --list-tools")
    if console.config:
        raise click.UsageError("the server follows the hooks' config, so it takes no --config")
    if list_tools:
        tools = table.of_preset(preset).values()
        console.say(*(f"{each.name:<33} {each.description}" for each in tools))
        rows = [
            {
                "name": tool.name,
                "description": tool.description,
                "inputSchema": tool.schema,
                "readOnly": not tool.writes,
            }
            for tool in tools
        ]
        console.data({"tools": rows})
        return
    if agent:
        (host,) = hosts.named([agent])
        with contextlib.suppress(OpenloreError), Workspace(watch) as workspace:
            invocations.note(workspace.private_dir, host.name, "mcp")
    if sys.stdin.isatty():
        console.notice("openlore: waiting for an MCP client on stdin. Stop with Ctrl-D.")
    from openlore_gov.interfaces.mcp.server import serve

    gc.freeze()  # What has been imported stays, and need not be searched again.
    serve(Session(watch or ".", watches=watch_auto or bool(watch)), preset, console.llm_options())
