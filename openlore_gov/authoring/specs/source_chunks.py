"""Sorting a project's code by the stage that reads it, and cutting it to the size of a request."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal, TypeVar, get_args

from msgspec import Struct

from openlore_gov.analysis import function_context
from openlore_gov.analysis.work_tree import WorkTreeAnalysis, cached_by_files
from openlore_gov.authoring.links import editing
from openlore_gov.code import excerpts
from openlore_gov.foundation import llm
from openlore_gov.graph.inventory import listing
from openlore_gov.graph.records import Node

T = TypeVar("T")
Kind = Literal["entities", "services", "APIs"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_SHARED_CHARACTERS = 2000  # Imports and constants up to this size go with each stage's code.


class Chunk(Struct, frozen=True):
    kind: Kind
    path: str
    symbols: tuple[str, ...]
    code: str  # It has no line numbers, so an edit above it does not change the cache key.

    @property
    def text(self) -> str:
        listed = f"Symbols: {', '.join(self.symbols)}\n" if self.symbols else ""
        return f"=== {self.path} ===\n{listed}{self.code}"


@cached_by_files
def files(analysis: WorkTreeAnalysis) -> list[str]:
    """The paths of the product's source files, without those of nested projects."""
    inner = tuple(f"{project.root}/" for project in analysis.projects[1:])
    nodes = (
        node
        for node in analysis.call_graph.nodes.values()
        if node.symbol and node.role == "product"
    )
    paths = {node.file for node in nodes} | _models(analysis).keys() | _handlers(analysis).keys()
    return sorted(
        path for path in paths if analysis.is_in_project(path) and not path.startswith(inner)
    )


def chunks(analysis: WorkTreeAnalysis, path: str, room: int) -> Iterator[Chunk]:
    """Cut a file into chunks of at most `room` characters, which together hold all its code."""
    # Redact before cutting, because half of a secret would not be recognised.
    lines = llm.redact("\n".join(analysis.lines(path))).split("\n")
    nodes = [node for node in analysis.call_graph.by_file.get(path, []) if node.symbol]
    kinds = _kinds(analysis, path, nodes)
    line_kinds: dict[int, Kind] = {}
    starts = {}
    for node in sorted(nodes, key=lambda node: node.line - node.end_line):  # The outermost first.
        starts[node] = excerpts.first_line(lines, node.line) - 1
        for at in range(starts[node], node.end_line):
            line_kinds.setdefault(at, kinds[node.symbol.partition(".")[0]])
    top_level = [at for at, line in enumerate(lines) if at not in line_kinds and line.strip()]
    is_shared = sum(len(lines[at]) for at in top_level) <= min(_SHARED_CHARACTERS, room // 4)
    present = set(line_kinds.values())
    main = _main_kind(analysis, path, present)
    for kind in KINDS:
        if kind not in present and kind != main:
            continue
        chosen = [at for at in range(len(lines)) if line_kinds.get(at) == kind]
        if is_shared or kind == main:
            chosen = sorted(chosen + top_level)
        for part in _parts(lines, chosen, set(starts.values()), room):
            taken = set(part)
            inside = (
                node for node in nodes if not taken.isdisjoint(range(node.line - 1, node.end_line))
            )
            symbols = tuple(
                dict.fromkeys(editing.linkable_symbol(analysis.call_graph, node) for node in inside)
            )
            code = "\n".join(lines[at] for at in part)
            for start in range(0, len(code), room):  # One line can be longer than a request.
                yield Chunk(kind, path, symbols, code[start : start + room])


def _main_kind(analysis: WorkTreeAnalysis, path: str, present: set[Kind]) -> Kind:
    """The stage that always gets the lines of a file that are outside any definition."""
    if "" in _handlers(analysis).get(path, ()):
        return "APIs"
    if "services" in present:
        return "services"
    return "APIs" if "APIs" in present else "entities"


def packed(items: Iterable[T], size_of: Callable[[T], int], room: int) -> list[list[T]]:
    """Group items in order, so that each group fits `room`. A larger item gets its own group."""
    groups: list[list[T]] = []
    used = 0
    for item in items:
        size = size_of(item)
        if not groups or used + size > room:
            groups.append([])
            used = 0
        groups[-1].append(item)
        used += size
    return groups


def _parts(lines: list[str], chosen: list[int], starts: set[int], room: int) -> Iterator[list[int]]:
    """Split the chosen lines into parts that fit, at the start of a definition if possible."""
    part: list[int] = []
    size = 0
    for at in chosen:
        while part and size + len(lines[at]) > room:
            extended = [*part, at]
            breaks = (n for n in range(len(part), 0, -1) if extended[n] in starts)
            cut = next(breaks, len(part))
            yield part[:cut]
            part = part[cut:]
            size = sum(len(lines[each]) + 1 for each in part)
        part.append(at)
        size += len(lines[at]) + 1
    yield part


def _kinds(analysis: WorkTreeAnalysis, path: str, nodes: list[Node]) -> dict[str, Kind]:
    """The stage for each top-level name, so that a class stays together with its methods."""
    with_functions = {node.symbol.partition(".")[0] for node in nodes if node.is_function}
    handlers = {symbol.partition(".")[0] for symbol in _handlers(analysis).get(path, ())}
    models = _models(analysis).get(path, set())

    def kind_of(name: str) -> Kind:
        if name in handlers:
            return "APIs"
        if name in with_functions and name not in models:
            return "services"
        return "entities"

    return {name: kind_of(name) for name in {node.symbol.partition(".")[0] for node in nodes}}


@cached_by_files
def _models(analysis: WorkTreeAnalysis) -> dict[str, set[str]]:
    """The names of the data models, by file."""
    by_file: dict[str, set[str]] = {}
    for schema in listing.schemas(analysis.index):
        if schema.role == "product":
            by_file.setdefault(schema.file, set()).add(schema.name)
    return by_file


@cached_by_files
def _handlers(analysis: WorkTreeAnalysis) -> dict[str, set[str]]:
    """The handlers of routes and commands, by file. An anonymous handler has an empty name."""
    by_file: dict[str, set[str]] = {}
    for entry in function_context.entry_points(analysis).values():
        if entry.kind in ("route", "command"):
            by_file.setdefault(entry.node.file, set()).add(entry.node.symbol)
    return by_file
