"""The graph in memory, for a process that asks it many questions."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from openlore_gov.code import symbol_names
from openlore_gov.code.facts.records import ABSTRACT
from openlore_gov.code.symbol_names import without_overload_number
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.graph.index import Index
from openlore_gov.graph.records import Edge, Node

Step = Callable[[int], Iterable[int]]
_CANDIDATES = 20


class AmbiguousError(OpenloreError):
    def __init__(self, name: str, candidates: list[Node]) -> None:
        self.candidates = [each.id for each in candidates[:_CANDIDATES]]
        more = f" (the first {_CANDIDATES} are listed)" if len(candidates) > _CANDIDATES else ""
        super().__init__(
            f"{name!r} names {len(candidates):,} symbols{more}. Ask again with one of: "
            + ", ".join(self.candidates)
        )


class Trail(dict[int, tuple[int, int]]):
    """For each node that a walk has reached, its distance and the node before it."""

    def back_from(self, key: int) -> list[int]:
        """The route from a node back to where the walk started."""
        path = [key]
        while self[path[-1]][0]:
            path.append(self[path[-1]][1])
        return path

    def beyond(self) -> list[int]:
        """The nodes that were reached, the nearest first, without those where it started."""
        return [key for key, (distance, _) in self.items() if distance]


def walk(start: Iterable[int], step: Step, depth: int | None = None) -> Trail:
    """A breadth-first search. `step` gives the neighbours of a node."""
    trail = Trail((key, (0, key)) for key in start)
    level, distance = list(trail), 0
    while level and distance != depth:
        distance, reached = distance + 1, []
        for key in level:
            for other in step(key):
                if other not in trail:
                    trail[other] = (distance, key)
                    reached.append(other)
        level = reached
    return trail


class CallGraph:
    def __init__(self, index: Index) -> None:
        self.nodes = {node.key: node for node in index.nodes()}
        self.by_file: dict[str, list[Node]] = {}
        for node in self.nodes.values():
            self.by_file.setdefault(node.file, []).append(node)
        self._out: dict[int, list[Edge]] = defaultdict(list)
        self._in: dict[int, list[Edge]] = defaultdict(list)
        self._overriders: dict[int, list[int]] = defaultdict(list)
        self._overridden: dict[int, list[int]] = defaultdict(list)
        # The order of rows depends on how the index came about, and answers must not.
        rank = {key: position for position, key in enumerate(self.nodes)}
        edges = [edge for edge in index.edges() if edge.source in rank and edge.target in rank]
        edges.sort(key=lambda edge: (rank[edge.source], edge.line, rank[edge.target], edge.kind))
        for edge in edges:
            if edge.kind == "overrides":
                self._overriders[edge.target].append(edge.source)
                self._overridden[edge.source].append(edge.target)
            else:
                self._out[edge.source].append(edge)
                self._in[edge.target].append(edge)
        self._callers: dict[int, dict[int, Edge]] = {}
        self._callees: dict[int, dict[int, Edge]] = {}

    def edges_from(self, key: int) -> list[Edge]:
        return self._out.get(key, [])

    def overridden(self, key: int) -> list[int]:
        return _closure(self._overridden, key)

    def callers(self, key: int) -> dict[int, Edge]:
        """All that uses a node, or uses a method that it overrides."""
        if key not in self._callers:
            found: dict[int, Edge] = {}
            for target in (key, *self.overridden(key)):
                for edge in self._in.get(target, ()):
                    if target == key or not self._is_super_call(edge):
                        found.setdefault(edge.source, edge)
            found.pop(key, None)
            self._callers[key] = found
        return self._callers[key]

    def callees(self, key: int) -> dict[int, Edge]:
        """All that a node uses, and what overrides that."""
        if key not in self._callees:
            found: dict[int, Edge] = {}
            for edge in self.edges_from(key):
                found.setdefault(edge.target, edge)
                if not self._is_super_call(edge):
                    for overrider in _closure(self._overriders, edge.target):
                        found.setdefault(overrider, edge)
            found.pop(key, None)
            self._callees[key] = found
        return self._callees[key]

    def functions_called(self, key: int) -> Iterator[int]:
        return (each for each in self.callees(key) if self.nodes[each].is_function)

    def inside(self, path: str, symbol: str) -> list[Node]:
        """A symbol with its overloads and all that is inside it. With no symbol, a file's nodes."""
        nodes = self.by_file.get(path, [])
        return [node for node in nodes if not symbol or symbol_names.encloses(symbol, node.symbol)]

    def matching(self, name: str, path: str = "") -> list[Node]:
        """The nodes whose symbol ends with a name: as it is spelled, or else in any letter case.

        Within one file, a symbol that has just this name hides those that only end with it.
        """
        wanted = symbol_names.from_query(name)
        candidates = self._by_short_name.get(_search_key(wanted), [])
        if path:
            candidates = [node for node in candidates if node.file == path]
            if exact := [node for node in candidates if node.symbol == wanted]:
                if wanted != without_overload_number(wanted):
                    return exact  # One overload was asked for.
                return [n for n in candidates if without_overload_number(n.symbol) == wanted]
        return ending_with(wanted, candidates)

    def require(self, name: str, path: str = "") -> list[Node]:
        """One symbol, with its overloads.

        The product's own hides those of tests and examples, and a sole implementation hides the
        stubs of interfaces.
        """
        found = self.matching(name, path)
        found = [each for each in found if each.role == "product"] or found
        if _count_symbols(found) > 1:
            implemented = [x for x in found if not (x.is_function and x.traits & ABSTRACT)]
            if _count_symbols(implemented) != 1:
                raise AmbiguousError(name, found)
            return implemented
        if not found:
            raise OpenloreError(self._unknown(name, path))
        return found

    def _unknown(self, name: str, path: str) -> str:
        import difflib

        nodes = self.by_file.get(path, []) if path else self.nodes.values()
        known = {node.name for node in nodes if node.symbol}
        wanted = symbol_names.short_name(name)
        similar = difflib.get_close_matches(wanted, known, n=3, cutoff=0.75)
        containing = [other for other in known if wanted and wanted.casefold() in other.casefold()]
        close = list(dict.fromkeys([*similar, *sorted(containing, key=len)]))[:5]
        hint = f"Did you mean {', '.join(close)}?" if close else "Find its name with orient."
        return f"{path or 'the graph'} has no symbol {name!r}. {hint}"

    def _is_super_call(self, edge: Edge) -> bool:
        return edge.source in self._overridden and edge.target in self.overridden(edge.source)

    @cached_property
    def _by_short_name(self) -> dict[str, list[Node]]:
        nodes = defaultdict(list)
        for node in self.nodes.values():
            if node.symbol:
                nodes[_search_key(node.symbol)].append(node)
        return nodes


def ending_with(name: str, nodes: list[Node]) -> list[Node]:
    """The nodes whose symbol ends with a name: as it is spelled, or else in any letter case."""
    if as_spelled := [node for node in nodes if symbol_names.ends_with(node.symbol, name)]:
        return as_spelled
    return [node for node in nodes if symbol_names.ends_with(node.symbol, name, ignore_case=True)]


def _search_key(symbol: str) -> str:
    return symbol_names.short_name(without_overload_number(symbol)).casefold()


def _closure(steps: dict[int, list[int]], key: int) -> list[int]:
    return walk([key], lambda each: steps.get(each, ())).beyond() if key in steps else []


def _count_symbols(nodes: list[Node]) -> int:
    """The overloads of a function count as one."""
    return len({(each.file, without_overload_number(each.symbol)) for each in nodes})
