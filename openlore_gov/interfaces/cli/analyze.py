"""`openlore analyze`: building the call graph."""

import os
import time

import click
import msgspec

from openlore_gov.drift.judge import open_projects
from openlore_gov.foundation.wording import counted
from openlore_gov.graph import settings, unread
from openlore_gov.graph.index_store import Request
from openlore_gov.graph.overview import overview
from openlore_gov.interfaces.cli import indexing
from openlore_gov.interfaces.cli.console import Console, pass_console, reporting
from openlore_gov.interfaces.reports import codebase


@click.command("analyze")
@click.option("--rev", metavar="REV", default="", help="This commit, in place of the work tree.")
@click.option(
    "--include",
    metavar="GLOB",
    multiple=True,
    help="Read these though they look vendored or generated.",
)
@click.option("--exclude", metavar="GLOB", multiple=True, help="Leave these out.")
@click.option(
    "--max-files", type=click.IntRange(1), help="Refuse more source files.  [default: 100000]"
)
@click.option("--output", metavar="FOLDER", help="For CODEBASE.md.  [default: .openlore/analysis]")
@click.option("--force", is_flag=True, help="Parse every file again.")
@click.option("--embed/--no-embed", help="Also make the vectors for search, if a model is set up.")
@click.option("--ai-configs", is_flag=True, help="Also write the instructions for agents.")
@reporting
@pass_console
def command(
    console: Console,
    rev: str,
    include: tuple[str, ...],
    exclude: tuple[str, ...],
    max_files: int | None,
    output: str | None,
    force: bool,
    embed: bool,
    ai_configs: bool,
) -> None:
    """Build or update the call graph, and write CODEBASE.md."""
    started = time.monotonic()
    if embed and rev:
        raise click.UsageError("--embed is for searching the work tree, so it takes no --rev")
    workspace = console.open()
    request = Request(rev, include, exclude, max_files or 0)
    index, snapshot, work = indexing.build(console, workspace, request, force=force)
    projects = open_projects(snapshot, workspace.cache, console.scope(workspace))
    seen = overview(index, projects)
    digest = codebase.write(workspace.repo.path(projects[0].root), seen, output)
    files = [each for each in index.files() if each.language]
    damaged, skipped = [each.path for each in files if each.has_errors], index.skipped()
    ((functions,),) = index.query("SELECT count(*) FROM nodes WHERE kind IN ('function', 'method')")
    edges = dict(index.query("SELECT kind, count(*) FROM edges GROUP BY kind"))
    seconds = time.monotonic() - started
    console.say(
        f"{counted(len(files), 'file')}, {counted(functions, 'function')} and "
        f"{counted(sum(edges.values()), 'edge')} in {snapshot.label} "
        f"({work.parsed:,} parsed, {work.resolved:,} resolved, {seconds:.1f} s)."
    )
    for why, paths in skipped.items():
        console.say(f"Skipped as {why}: {_listed(paths, console)}")
    if len(others := unread.sources(index)) > len(files) / 10:  # A few scripts are no news.
        console.say(f"Files in languages that the graph does not read: {unread.described(others)}")
    if damaged:
        console.say(f"Read around syntax errors: {_listed(damaged, console)}")
    if ignored := settings.unreadable(index, workspace.objects):
        console.say(f"Not valid, so edges or packages may be missing: {_listed(ignored, console)}")
    console.say(f"Wrote {os.path.relpath(digest)}")
    if ai_configs:
        from openlore_gov.interfaces.cli.connect import described
        from openlore_gov.interfaces.setup.wiring.connections import write_instructions

        console.say(*described(write_instructions(workspace)))
    if embed:
        _embed(console)
    console.data(
        {
            "snapshot": snapshot.label,
            "tree": snapshot.tree,
            "files": len(files),
            "functions": functions,
            "edges": edges,
            **msgspec.to_builtins(work),
            "skipped": skipped,
            "syntaxErrors": damaged,
            "invalidSettings": ignored,
            "languages": seen.languages,
            "hubs": len(seen.hubs),
            "entryPoints": len(seen.entry_points),
            "clusters": len(seen.clusters),
            "importCycles": len(seen.import_cycles),
            "layerViolations": len(seen.violations),
            "inventories": seen.inventories,
            "analysisPath": os.path.abspath(os.path.dirname(digest)),
            "duration": round(seconds * 1000),
        }
    )


def _embed(console: Console) -> None:
    from openlore_gov.analysis import searching
    from openlore_gov.interfaces.cli.tool_commands import open_analysis

    analysis = open_analysis(console)
    if model := searching.model_of(analysis):
        console.say(f"{counted(searching.embed(analysis, model), 'vector')} from {model.name}")
    else:
        console.notice("openlore: --embed needs EMBED_BASE_URL, or EMBED_PROVIDER=local")


def _listed(paths: list[str], console: Console) -> str:
    shown = paths if console.verbose else paths[:2]
    more = f" and {len(paths) - len(shown):,} more" if len(paths) > len(shown) else ""
    return f"{counted(len(paths), 'file')} ({', '.join(shown)}{more})"
