"""`openlore propose`: starting an OpenSpec change."""

from typing import BinaryIO

import click

from openlore_gov.foundation import documents
from openlore_gov.interfaces.cli.console import Console, pass_console, reporting
from openlore_gov.interfaces.cli.tool_commands import run_tool


@click.command("propose")
@click.argument("slug")
@click.argument("description")
@click.option("--story", type=click.File("rb"), help="A story to include.")
@reporting
@pass_console
def command(console: Console, slug: str, description: str, story: BinaryIO | None) -> None:
    """Start an OpenSpec change, with the code, risk and requirements at stake."""
    text = story and documents.decode(story.read(), story.name)
    found = run_tool(
        console, "generate_change_proposal", slug=slug, description=description, storyContent=text
    )
    console.say(
        f"Wrote {found['proposalPath']}. Highest risk: {found['riskLevel']}.", found["nextStep"]
    )
