"""`openlore run`: `init`, `analyze` and `generate` in one go."""

import sys

import click

from openlore_gov.interfaces.cli import analyze
from openlore_gov.interfaces.cli.console import Console, model_options, pass_console, reporting
from openlore_gov.interfaces.cli.generate import generate
from openlore_gov.interfaces.setup.init import initialise


@click.command("run")
@click.option("--model", default="", help="The model, in place of the provider's default.")
@click.option("--adr", is_flag=True, help="Also write the decisions that the code shows, as ADRs.")
@click.option("--dry-run", is_flag=True, help="Estimate the tokens. Send and write nothing.")
@click.option("--force", is_flag=True, help="Use no cached parse or reply.")
@click.option("--reanalyze", is_flag=True, help="Parse every file again.")
@click.option(
    "--max-files", type=click.IntRange(1), help="Refuse more source files.  [default: 100000]"
)
@click.option("-y", "--yes", is_flag=True, help="Start without showing the estimate first.")
@model_options
@reporting
@pass_console
def command(
    console: Console,
    model: str,
    adr: bool,
    dry_run: bool,
    force: bool,
    reanalyze: bool,
    max_files: int | None,
    yes: bool,
) -> None:
    """Write init's config, then run analyze and generate."""
    if not dry_run:
        if not console.config:
            console.say(*initialise(console.open(), None, force=False).done)
        with console.without_json():
            context = click.get_current_context()
            context.invoke(analyze.command, force=force or reanalyze, max_files=max_files)
    result = generate(console, model=model, dry_run=dry_run, yes=yes, adr=adr, force=force)
    console.data(result)
    sys.exit(2 if result["failures"] else 0)
