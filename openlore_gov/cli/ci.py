import json
import os
import sys
import time
import traceback
from typing import Any

import click

from openlore_gov import reports
from openlore_gov.cli.console import Console, cause_of, pass_console, reporting
from openlore_gov.findings import SEVERITIES
from openlore_gov.github import runner
from openlore_gov.github.job import Inputs, Job


@click.command("ci")
@click.option(
    "--fail-on",
    type=click.Choice(SEVERITIES, case_sensitive=False),
    help="The lowest severity that gives exit code 1.  [default: the base branch's config]",
)
@click.option("--comment", type=click.BOOL, default=True, help="Comment on a pull request.")
@click.option("--working-directory", metavar="PATH", default=".", help="The project to judge.")
@click.option("--junit", metavar="FILE", default="", help="Write a JUnit report.")
@click.option("--sarif", metavar="FILE", default="", help="Write a SARIF report.")
@reporting
@pass_console
def command(console: Console, /, **inputs: Any) -> None:
    """Judge a pull request, push or merge group in GitHub Actions, and report on it."""
    if console.config:
        raise click.UsageError("ci follows the base branch's config, so it takes no --config")
    started = time.monotonic()
    job = Job(os.environ, Inputs(**inputs), lambda line: click.echo(line, err=console.as_json))
    try:
        verdict = job.run()
    except Exception as error:
        job.fail(cause_of(error))
        if console.verbose:
            click.echo(runner.inert(traceback.format_exc()), err=True)
        if console.as_json:
            click.echo(runner.inert(json.dumps({"error": cause_of(error)})))
        sys.exit(2)
    if console.as_json:
        options = console.options(time.monotonic() - started)
        click.echo(runner.inert(reports.render(verdict, "json", options)), nl=False)
    sys.exit(1 if verdict.blocking else 0)
