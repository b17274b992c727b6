"""`openlore digest`: the specs as one page."""

import os

import click

from openlore_gov.analysis import governance
from openlore_gov.drift.judge import require_readable
from openlore_gov.foundation import documents
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.interfaces.cli.console import (
    Console,
    file_option,
    listed,
    pass_console,
    reporting,
)
from openlore_gov.interfaces.cli.tool_commands import open_analysis
from openlore_gov.interfaces.reports import digest


@click.command("digest")
@click.option("--domains", multiple=True, callback=listed, help="Only these specs.")
@file_option("--output", "Write it here.")
@click.option("--save", is_flag=True, help="Write it to digest.md in the OpenSpec folder.")
@reporting
@pass_console
def command(console: Console, domains: tuple[str, ...], output: str | None, save: bool) -> None:
    """Sum the specs up as one page of Markdown. It needs no model."""
    analysis = open_analysis(console)
    for project in analysis.projects:
        require_readable(project)
    every = [(project, spec) for project in analysis.projects for spec in project.spec_paths]
    chosen = [governance.require_spec(analysis, name) for name in domains] or every
    if not chosen:
        raise OpenloreError("there are no specs. Write one, or run: openlore generate")
    specs = [
        digest.of_spec(project, spec, governance.spec_label(analysis, project.root, spec))
        for project, spec in chosen
    ]
    lines = list(digest.markdown(specs))
    saved = analysis.workspace.repo.path(f"{analysis.projects[0].openspec}/digest.md")
    files = [output] if output else []
    if save:
        files.append(os.path.relpath(saved))
    for path in files:
        documents.write_atomically(path, "\n".join([*lines, ""]).encode())
    console.say(*[f"Wrote {path}" for path in files] or lines)
    console.data({"specs": specs, "files": files})
