"""`openlore annotate`: adding risk context to a story."""

import os

import click

from openlore_gov.interfaces.cli.console import Console, pass_console, reporting
from openlore_gov.interfaces.cli.tool_commands import run_tool


@click.command("annotate")
@click.argument("story")
@click.argument("description")
@reporting
@pass_console
def command(console: Console, story: str, description: str) -> None:
    """Write or renew the Risk Context section of a story's Markdown file."""
    found = run_tool(
        console, "annotate_story", storyFilePath=os.path.abspath(story), description=description
    )
    console.say(f"Annotated {found['storyFile']}. Highest risk: {found['riskLevel']}.")
