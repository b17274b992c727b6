import os
from collections.abc import Callable, Sequence
from typing import Any

import click
import msgspec
from msgspec import Struct

from openlore_gov.drift.judge import open_projects
from openlore_gov.foundation.errors import FileError
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.wording import counted
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.graph import reach, structure
from openlore_gov.graph.clones import clones
from openlore_gov.graph.clusters import clusters
from openlore_gov.graph.index import Index
from openlore_gov.graph.inventory import listing
from openlore_gov.graph.records import Node
from openlore_gov.interfaces.cli import indexing
from openlore_gov.interfaces.cli.console import Console, pass_console, reporting
from openlore_gov.interfaces.reports.graph import node_json


class _Asked(Struct, frozen=True):
    console: Console
    workspace: Workspace
    index: Index
    snapshot: Snapshot
    name: str

    @property
    def nodes(self) -> list[Node]:
        path, mark, symbol = self.name.partition("::")
        path = self.workspace.repo.locate(path) if os.path.isfile(path) else path
        return reach.find(self.index, path + mark + symbol)


class _View(Struct, frozen=True):
    help: str
    items: Callable[[_Asked], Sequence[Any]]
    row: Callable[[Any], str]
    data: Callable[[Any], object] = msgspec.to_builtins
    takes_name: bool = False


def _place(node: Node) -> str:
    return f"{node.file}:{node.line}  {node.symbol}".rstrip()


def _listed_at(entry: Any) -> str:
    role = "" if entry.role == "product" else f" ({entry.role})"
    return f"{entry.file}:{entry.line}{role}"


def _violations(asked: _Asked) -> list[structure.Violation]:
    scope = asked.console.scope(asked.workspace)
    projects = open_projects(asked.snapshot, asked.workspace.cache, scope)
    for adr in (adr for project in projects for adr in project.adrs):
        if adr.rule_fault and adr.is_in_force:
            raise FileError(adr.path, 1, f"its rules cannot be read. {adr.rule_fault}")
    return structure.violations(asked.index, projects)


_VIEWS = {
    "callers": _View(
        "What calls or uses NAME.",
        lambda a: reach.callers(a.index, a.nodes),
        _place,
        node_json,
        True,
    ),
    "tests": _View(
        "The tests whose calls reach NAME, nearest first. A request over HTTP is no call.",
        lambda a: reach.tests_reaching(a.index, a.nodes),
        _place,
        node_json,
        True,
    ),
    "hubs": _View(
        "Functions with five or more callers.",
        lambda a: structure.hubs(a.index),
        lambda x: f"{_place(x)}  {x.fan_in:,} in, {x.fan_out:,} out",
        node_json,
    ),
    "complexity": _View(
        "Functions by McCabe complexity.",
        lambda a: structure.functions(a.index),
        lambda x: f"{_place(x)}  {x.complexity}",
        node_json,
    ),
    "entry-points": _View(
        "Scripts, main functions, routes, commands, tasks, and a library's API.",
        lambda a: structure.entry_points(a.index),
        lambda x: f"{_place(x.node)}  {x.detail or x.kind}",
        lambda x: node_json(x.node) | {"entry": x.kind, "detail": x.detail or None},
    ),
    "cycles": _View(
        "Functions that call each other in a ring.",
        lambda a: structure.call_cycles(a.index),
        ", ".join,
    ),
    "import-cycles": _View(
        "Files that import each other in a ring.",
        lambda a: structure.import_cycles(a.index),
        ", ".join,
    ),
    "clusters": _View(
        "Groups of files that mostly use each other.",
        lambda a: clusters(a.index),
        lambda x: f"{x.name}  {counted(len(x.files), 'file')}, {counted(x.functions, 'function')}",
    ),
    "clones": _View(
        "Copied functions.",
        lambda a: clones(a.workspace, a.index),
        lambda x: f"{x.type}, {x.lines:,} lines: {', '.join(each.id for each in x.instances)}",
        lambda x: {
            "type": x.type,
            "similarity": x.similarity,
            "lineCount": x.lines,
            "instances": [*map(node_json, x.instances)],
        },
    ),
    "violations": _View(
        "Imports that break an ADR's rule, old ones too.",
        _violations,
        lambda x: f"{x.file}:{x.line}  imports {x.target}, but by {x.adr} {x.rule}",
    ),
    "routes": _View(
        "HTTP routes.",
        lambda a: listing.routes(a.index),
        lambda x: f"{_listed_at(x)}  {x.method} {x.path}  {x.handler_id or x.handler}",
    ),
    "middleware": _View(
        "Middleware, in its order.",
        lambda a: listing.middleware(a.index),
        lambda x: f"{_listed_at(x)}  {x.name}  {x.path}",
    ),
    "schemas": _View(
        "Database models and tables.",
        lambda a: listing.schemas(a.index),
        lambda x: f"{_listed_at(x)}  {x.name}({', '.join(each.name for each in x.fields)})",
    ),
    "components": _View(
        "UI components.",
        lambda a: listing.components(a.index),
        lambda x: f"{_listed_at(x)}  {x.name}  {x.framework}",
    ),
    "env": _View(
        "Environment variables.",
        lambda a: listing.env_vars(a.index),
        lambda x: f"{x.name}{' (required)' * x.required}  {', '.join(x.files)}",
    ),
    "packages": _View(
        "External packages.",
        lambda a: listing.packages(a.index),
        lambda x: f"{x.file}  {x.name} {x.version}{' (dev)' * x.is_dev}",
    ),
}


@click.group("graph")
def command() -> None:
    """Ask the call graph. It is brought up to date first."""


def _add(title: str, view: _View) -> None:
    @command.command(
        title, help=view.help, params=[click.Argument(["name"])] if view.takes_name else []
    )
    @click.option("--limit", type=click.IntRange(1), help="[default: 50, and all in JSON]")
    @reporting
    @pass_console
    def show(console: Console, limit: int | None, name: str = "") -> None:
        workspace = console.open()
        items = view.items(_Asked(console, workspace, *indexing.current(console, workspace), name))
        shown = items[: limit or (None if console.as_json else 50)]
        console.say(*(view.row(each).rstrip() for each in shown), *["None found."] * (not items))
        if len(shown) < len(items):
            console.say(f"... and {len(items) - len(shown):,} more. To see them, raise --limit.")
        console.data({"total": len(items), "items": [view.data(each) for each in shown]})


for _title, _view in _VIEWS.items():
    _add(_title, _view)
