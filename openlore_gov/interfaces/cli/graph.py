"""`openlore graph`: questions about the call graph, one subcommand each."""

import os
from collections.abc import Callable, Sequence
from typing import Any

import click
import msgspec
from msgspec import Struct

from openlore_gov.drift.judge import open_projects, require_readable
from openlore_gov.foundation.errors import FileError
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.wording import counted
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.graph import reach, structure
from openlore_gov.graph.call_graph import CallGraph
from openlore_gov.graph.clones import clones
from openlore_gov.graph.clusters import clusters
from openlore_gov.graph.index import Index
from openlore_gov.graph.inventory import listing
from openlore_gov.graph.records import Node
from openlore_gov.graph.requested import requested
from openlore_gov.graph.texts import Texts
from openlore_gov.graph.unseen import UnseenUse, UnseenUses
from openlore_gov.interfaces.cli import indexing
from openlore_gov.interfaces.cli.console import Console, pass_console, reporting
from openlore_gov.interfaces.reports.graph import node_json

_MAX_PLACES = 5


class _Query(Struct, frozen=True):
    """What a subcommand has to work with."""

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

    @property
    def unseen(self) -> UnseenUses:
        texts = Texts(self.workspace.objects, self.index, {})
        return UnseenUses(CallGraph(self.index), self.index, texts)


class _View(Struct, frozen=True):
    """A subcommand: how to find its items, and how to show one as text and as JSON."""

    help: str
    items: Callable[[_Query], Sequence[Any]]
    row: Callable[[Any], str]
    data: Callable[[Any], object] = msgspec.to_builtins
    takes_name: bool = False
    unseen: Callable[[_Query], list[UnseenUse]] | None = None  # Where to look if it finds nothing.


def _place(node: Node) -> str:
    return f"{node.file}:{node.line}  {node.symbol}".rstrip()


def _listed_at(entry: Any) -> str:
    role = "" if entry.role == "product" else f" ({entry.role})"
    return f"{entry.file}:{entry.line}{role}"


def _violations(query: _Query) -> list[structure.Violation]:
    scope = query.console.scope(query.workspace)
    projects = open_projects(query.snapshot, query.workspace.cache, scope)
    for project in projects:
        require_readable(project)
    for adr in (adr for project in projects for adr in project.adrs):
        if adr.rule_fault and adr.is_in_force:
            raise FileError(adr.path, 1, f"its rules cannot be read. {adr.rule_fault}")
    return structure.violations(query.index, projects)


_VIEWS = {
    "callers": _View(
        "What calls or uses NAME.",
        lambda query: reach.callers(query.index, query.nodes),
        _place,
        node_json,
        takes_name=True,
        unseen=lambda query: query.unseen.callers(query.nodes, _MAX_PLACES),
    ),
    "tests": _View(
        "The tests that reach NAME by calls, nearest first, and then those that request its route.",
        lambda query: reach.tests_reaching(query.index, query.nodes, requested(query.index)),
        lambda item: _place(item.node) + (f"  (by route {item.route})" if item.route else ""),
        lambda item: node_json(item.node) | ({"viaRoute": item.route} if item.route else {}),
        takes_name=True,
        unseen=lambda query: query.unseen.tests(query.nodes, _MAX_PLACES),
    ),
    "hubs": _View(
        "Functions with five or more callers.",
        lambda query: structure.hubs(query.index),
        lambda item: f"{_place(item)}  {item.fan_in:,} in, {item.fan_out:,} out",
        node_json,
    ),
    "complexity": _View(
        "Functions by McCabe complexity.",
        lambda query: structure.functions(query.index),
        lambda item: f"{_place(item)}  {item.complexity}",
        node_json,
    ),
    "entry-points": _View(
        "Scripts, main functions, routes, commands, tasks, and a library's API.",
        lambda query: structure.entry_points(query.index),
        lambda item: f"{_place(item.node)}  {item.detail or item.kind}",
        lambda item: node_json(item.node) | {"entry": item.kind, "detail": item.detail or None},
    ),
    "cycles": _View(
        "Functions that call each other in a ring.",
        lambda query: structure.call_cycles(query.index),
        ", ".join,
    ),
    "import-cycles": _View(
        "Files that import each other in a ring.",
        lambda query: structure.import_cycles(query.index),
        ", ".join,
    ),
    "clusters": _View(
        "Groups of files that mostly use each other.",
        lambda query: clusters(query.index),
        lambda item: (
            f"{item.name}  {counted(len(item.files), 'file')}, "
            f"{counted(item.functions, 'function')}"
        ),
    ),
    "clones": _View(
        "Copied functions.",
        lambda query: clones(query.workspace, query.index),
        lambda item: (
            f"{item.type}, {item.lines:,} lines: {', '.join(each.id for each in item.instances)}"
        ),
        lambda item: {
            "type": item.type,
            "similarity": item.similarity,
            "lineCount": item.lines,
            "instances": [*map(node_json, item.instances)],
        },
    ),
    "violations": _View(
        "Imports that break an ADR's rule, old ones too.",
        _violations,
        lambda item: (
            f"{item.file}:{item.line}  imports {item.target}, but by {item.adr} {item.rule}"
        ),
    ),
    "routes": _View(
        "HTTP routes.",
        lambda query: listing.routes(query.index),
        lambda item: (
            f"{_listed_at(item)}  {item.method} {item.path}  {item.handler_id or item.handler}"
        ),
    ),
    "middleware": _View(
        "Middleware, in its order.",
        lambda query: listing.middleware(query.index),
        lambda item: f"{_listed_at(item)}  {item.name}  {item.path}",
    ),
    "schemas": _View(
        "Database models and tables.",
        lambda query: listing.schemas(query.index),
        lambda item: (
            f"{_listed_at(item)}  {item.name}({', '.join(each.name for each in item.fields)})"
        ),
    ),
    "components": _View(
        "UI components.",
        lambda query: listing.components(query.index),
        lambda item: f"{_listed_at(item)}  {item.name}  {item.framework}",
    ),
    "env": _View(
        "Environment variables.",
        lambda query: listing.env_vars(query.index),
        lambda item: (
            f"{item.name}{' (required)' if item.required else ''}  {', '.join(item.files)}"
        ),
    ),
    "packages": _View(
        "External packages.",
        lambda query: listing.packages(query.index),
        lambda item: f"{item.file}  {item.name} {item.version}{' (dev)' if item.is_dev else ''}",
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
        query = _Query(console, workspace, *indexing.current(console, workspace), name)
        items = view.items(query)
        places = view.unseen(query) if view.unseen and not items else []
        shown = items[: limit or (None if console.as_json else 50)]
        console.say(*(view.row(each).rstrip() for each in shown))
        if places:
            console.say("None is in the graph, but it may lack some. Look at:")
            console.say(*(f"{use.file}:{use.line}  {use.reason}" for use in places))
        elif not items:
            console.say("None found.")
        if len(shown) < len(items):
            console.say(f"... and {len(items) - len(shown):,} more. To see them, raise --limit.")
        data = {"total": len(items), "items": [view.data(each) for each in shown]}
        console.data(data | {"possible": msgspec.to_builtins(places)} if places else data)


for _title, _view in _VIEWS.items():
    _add(_title, _view)
