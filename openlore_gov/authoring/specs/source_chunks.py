"""A project's code, sorted by the stage that reads it and cut to the size of a request."""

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
    code: str  # With no line numbers, so that an edit above it leaves it the same.

    @property
    def text(self) -> str:
        listed = f"Symbols: {', '.join(self.symbols)}\n" * bool(self.symbols)
        return f"=== {self.path} ===\n{listed}{self.code}"


@cached_by_files
def files(analysis: WorkTreeAnalysis) -> list[str]:
    """The product's, without those of projects inside this one."""
    inner = tuple(f"{each.root}/" for each in analysis.projects[1:])
    nodes = (x for x in analysis.call_graph.nodes.values() if x.symbol and x.role == "product")
    found = {x.file for x in nodes} | _models(analysis).keys() | _served(analysis).keys()
    return sorted(path for path in found if analysis.holds(path) and not path.startswith(inner))


def chunks(analysis: WorkTreeAnalysis, path: str, room: int) -> Iterator[Chunk]:
    """Every line is in one of them."""
    # Secrets go first, as half of one would not be known for one.
    lines = llm.redact("\n".join(analysis.lines(path))).split("\n")
    nodes = [each for each in analysis.call_graph.by_file.get(path, []) if each.symbol]
    kinds = _kinds(analysis, path, nodes)
    owners: dict[int, Kind] = {}
    starts = {}
    for node in sorted(nodes, key=lambda each: each.line - each.end_line):  # The outermost first.
        starts[node] = excerpts.first_line(lines, node.line) - 1
        for at in range(starts[node], node.end_line):
            owners.setdefault(at, kinds[node.symbol.partition(".")[0]])
    rest = [at for at, line in enumerate(lines) if at not in owners and line.strip()]
    is_shared = sum(len(lines[at]) for at in rest) <= min(_SHARED_CHARACTERS, room // 4)
    present = set(owners.values())
    main: Kind = (
        "services" if "services" in present else "APIs" if "APIs" in present else "entities"
    )
    main = "APIs" if "" in _served(analysis).get(path, ()) else main
    for kind in (each for each in KINDS if each in {*present, main}):
        own = [at for at in range(len(lines)) if owners.get(at) == kind]
        chosen = sorted(own + rest * (is_shared or kind == main))
        for part in _parts(lines, chosen, set(starts.values()), room):
            taken = set(part)
            inside = (x for x in nodes if not taken.isdisjoint(range(x.line - 1, x.end_line)))
            symbols = tuple(dict.fromkeys(editing.linkable(analysis.call_graph, x) for x in inside))
            code = "\n".join(lines[at] for at in part)
            for start in range(0, len(code), room):  # One line can be longer than a request.
                yield Chunk(kind, path, symbols, code[start : start + room])


def packed(items: Iterable[T], size_of: Callable[[T], int], room: int) -> list[list[T]]:
    """In their order, in groups that fit the room. One that is larger stands alone."""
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
    """Where it must be cut, at the start of a definition if there is one."""
    part: list[int] = []
    size = 0
    for at in chosen:
        while part and size + len(lines[at]) > room:
            breaks = (n for n in range(len(part), 0, -1) if [*part[n : n + 1], at][0] in starts)
            cut = next(breaks, len(part))
            yield part[:cut]
            part = part[cut:]
            size = sum(len(lines[each]) + 1 for each in part)
        part.append(at)
        size += len(lines[at]) + 1
    yield part


def _kinds(analysis: WorkTreeAnalysis, path: str, nodes: list[Node]) -> dict[str, Kind]:
    """By outermost name: a class stays together."""
    acting = {each.symbol.partition(".")[0] for each in nodes if each.is_function}
    served = {symbol.partition(".")[0] for symbol in _served(analysis).get(path, ())}
    stored = _models(analysis).get(path, set())
    return {
        name: "APIs" if name in served else "services" if name in acting - stored else "entities"
        for name in {each.symbol.partition(".")[0] for each in nodes}
    }


@cached_by_files
def _models(analysis: WorkTreeAnalysis) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for each in listing.schemas(analysis.index):
        if each.role == "product":
            found.setdefault(each.file, set()).add(each.name)
    return found


@cached_by_files
def _served(analysis: WorkTreeAnalysis) -> dict[str, set[str]]:
    """The handlers of routes and commands, by file. One with no name is its file."""
    found: dict[str, set[str]] = {}
    for each in function_context.entry_points(analysis).values():
        if each.kind in ("route", "command"):
            found.setdefault(each.node.file, set()).add(each.node.symbol)
    return found
