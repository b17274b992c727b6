"""Building or updating the graph's index for a command, with a progress bar."""

import gc
import sys
import time
from collections.abc import Iterator
from typing import Any

import click
from msgspec.structs import replace

from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.graph import building
from openlore_gov.graph.gather import Progress
from openlore_gov.graph.index import Index
from openlore_gov.graph.index_store import Request
from openlore_gov.graph.update import Work
from openlore_gov.interfaces.cli.console import Console

_SECONDS_BETWEEN_LINES = 5


def progress_bar(console: Console) -> Progress:
    def progress(label: str, total: int, steps: Iterator[Any]) -> Iterator[Any]:
        hidden = console.quiet or total < 20 or not sys.stderr.isatty()
        with click.progressbar(
            steps, total, f"{label:<9}", hidden, show_pos=True, file=sys.stderr
        ) as bar:
            yield from bar

    return progress


def progress_lines(console: Console) -> Progress:
    """Progress for a log or an agent, where a bar cannot be redrawn: a line every few seconds."""

    def progress(label: str, total: int, steps: Iterator[Any]) -> Iterator[Any]:
        last_line = time.monotonic()
        for number, step in enumerate(steps, 1):
            if time.monotonic() - last_line >= _SECONDS_BETWEEN_LINES:
                console.progress(f"  {label} {number:,} of {total:,}")
                last_line = time.monotonic()
            yield step

    return progress


def build(
    console: Console, workspace: Workspace, request: Request, *, force: bool = False
) -> tuple[Index, Snapshot, Work]:
    gc.disable()  # The command ends soon, and would spend a tenth of its time looking for cycles.
    settings, progress = console.scope(workspace).config, progress_bar(console)
    built = building.build(workspace, request, settings=settings, force=force, progress=progress)
    click.get_current_context().with_resource(built[0])
    return built


def current(
    console: Console, workspace: Workspace, revision: str | None = None
) -> tuple[Index, Snapshot]:
    """Return the index of the work tree, or of the commit that `analyze` was last given."""
    request = building.last_request(workspace)
    if request.commit and not workspace.objects.commit(request.commit):
        request = replace(request, commit="")
    if request.commit and not revision and not console.quiet:
        console.notice(
            f"openlore: this is the graph of {request.commit[:10]}. "
            "For the work tree's, run: openlore analyze"
        )
    return build(console, workspace, replace(request, commit=revision or request.commit))[:2]
