"""`openlore export`: printing the call graph."""

import click

from openlore_gov.foundation import documents
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.interfaces.cli import indexing
from openlore_gov.interfaces.cli.console import (
    Console,
    file_option,
    listed,
    pass_console,
    reporting,
)
from openlore_gov.interfaces.reports import graph
from openlore_gov.specs.projects import is_inside


@click.command("export")
@click.option(
    "--format",
    "format_",
    type=click.Choice(list(graph.FORMATS), case_sensitive=False),
    default="json",
    help="[default: json]",
)
@click.option("--files", multiple=True, callback=listed, help="Only these files and folders.")
@click.option("--rev", metavar="REV", help="The graph of this commit.")
@file_option("--output", "Write it here.")
@reporting
@pass_console
def command(
    console: Console, format_: str, files: tuple[str, ...], rev: str | None, output: str | None
) -> None:
    """Print the call graph."""
    if console.as_json and format_ != "json":
        raise click.UsageError(f"--json and --format {format_} ask for different things")
    workspace = console.open()
    index, _ = indexing.current(console, workspace, rev)
    nodes, places = index.nodes(), {workspace.repo.locate(each): each for each in files}
    for place, given in places.items():
        if not any(is_inside(node.file, place) for node in nodes):
            raise OpenloreError(f"the graph has no file in {given}")
    chosen = [
        node for node in nodes if not places or any(is_inside(node.file, each) for each in places)
    ]
    text = graph.FORMATS[format_](chosen, index.edges())
    if output:
        documents.write_atomically(output, text.encode())
    else:
        click.echo(text, nl=False)
