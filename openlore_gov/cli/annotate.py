import os

import click

from openlore_gov.cli.asking import ask
from openlore_gov.cli.console import Console, pass_console, reporting


@click.command("annotate")
@click.argument("story")
@click.argument("description")
@reporting
@pass_console
def command(console: Console, story: str, description: str) -> None:
    """Write or renew the Risk Context section of a story's Markdown file."""
    found = ask(
        console, "annotate_story", storyFilePath=os.path.abspath(story), description=description
    )
    console.say(f"Annotated {found['storyFile']}. Highest risk: {found['riskLevel']}.")
