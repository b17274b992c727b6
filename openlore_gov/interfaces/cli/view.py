"""`openlore view`: serving or exporting the viewer."""

import contextlib
import os
import sys
import threading
import webbrowser

import click

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.decisions import operations
from openlore_gov.foundation import documents
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.interfaces.cli import indexing
from openlore_gov.interfaces.cli.console import Console, file_option, pass_console, reporting
from openlore_gov.interfaces.cli.tool_commands import open_analysis


@click.command("view")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=5173,
    help="With 0, any free one.  [default: 5173]",
)
@click.option("--host", default="127.0.0.1", help="A loopback address.  [default: 127.0.0.1]")
@click.option("--no-open", is_flag=True, help="Only print the address.")
@file_option("--export", "Write a read-only copy to one HTML file, and end.")
@click.option("--spec", metavar="PATH", hidden=True)
@reporting
@pass_console
def command(
    console: Console,
    port: int,
    host: str,
    no_open: bool,
    export: str | None,
    spec: str | None,
) -> None:
    """See the architecture, the drift and what waits for review, in a browser."""
    if console.config:
        raise click.UsageError("the viewer follows the hooks' config, so it takes no --config")
    if export is None:
        _serve(console, host, port, spec, opens=not no_open)
        return
    source = click.get_current_context().get_parameter_source
    if click.core.ParameterSource.COMMANDLINE in (source("host"), source("port")):
        raise click.UsageError("--export starts no server, so it takes no --host or --port")
    from openlore_gov.interfaces.web.export import export as exported

    analysis = open_analysis(console, untracked=False)
    _require_own_specs(analysis, spec)
    text, problems = exported(analysis)
    documents.write_atomically(export, text.encode())
    console.notice(*(f"openlore: {each}" for each in problems))
    console.say(f"Wrote {export} ({len(text) / 1e6:.1f} MB). It holds the source of the product.")
    console.data({"file": export, "bytes": len(text), "problems": problems})
    sys.exit(2 if problems else 0)


def _serve(console: Console, host: str, port: int, spec: str | None, *, opens: bool) -> None:
    from openlore_gov.interfaces.web.access import Access, listen
    from openlore_gov.interfaces.web.server import Viewer, why_read_only

    listening, access = listen(host, port), Access()
    with Workspace() as workspace:
        analysis = WorkTreeAnalysis(workspace, indexing.progress_bar(console))
        _require_own_specs(analysis, spec)
        # The index is built on all cores only while there is one thread. The page tells of faults.
        with contextlib.suppress(OpenloreError):
            analysis.index.close()
            _, import_notes = operations.open_store(workspace, tree=analysis.snapshot)
            console.notice(*import_notes)
    address = access.address(listening)

    def announce() -> None:
        console.line_of_data({"url": address})
        if not console.as_json:
            click.echo(address)
        if cause := why_read_only():
            console.notice(f"The page is read-only, as {cause}.")
        if not console.quiet:
            console.notice("Stop with Ctrl-C.")
        if opens:  # Some browsers return only when they are closed.
            once = access.address_for_one_visit(listening)
            threading.Thread(target=webbrowser.open, args=[once], daemon=True).start()

    Viewer(os.getcwd(), access).serve(listening, announce)


def _require_own_specs(analysis: WorkTreeAnalysis, given: str | None) -> None:
    """The page has to show the specs that the gate judges by."""
    if given and analysis.locate(given) != (specs := analysis.projects[0].in_openspec("specs")):
        raise OpenloreError(
            f"the specs are in {specs}. To use {given}, set openspecPath in .openlore/config.json"
        )
