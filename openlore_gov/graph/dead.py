"""Functions that nothing is seen to reach."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Literal

from msgspec import Struct

from openlore_gov.code import excerpts, languages
from openlore_gov.code.conventions import Definition
from openlore_gov.code.facts.records import ABSTRACT, CONSTRUCTOR
from openlore_gov.code.symbol_names import scope_of
from openlore_gov.graph.call_graph import CallGraph, walk
from openlore_gov.graph.records import Node

_WORD = re.compile(r"\w+")
_OPERATOR = re.compile(r"~|operator\b")
# A line that assigns or passes the function as it defines it. `{0}` is its name.
_STORED = r"\.{0}\s*=|\b{0}\s*:\s*(async|function|\()|([:=(,]|return)\s*(async )?function\W+{0}"
# The fixed part of a name that is put together at run time.
_FRAGMENT = re.compile(r"""["'`](\w{2,})(?:["']\s*[+.]\s|[$#]?\{|%s)|(?:\}|\+\s*["'])(_\w+)""")
_HAS_BASE = re.compile(r"[(:<]|\b(extends|implements)\b")
_PRIVATE = re.compile(r"\b(private|fileprivate)\b")


class Dead(Struct, frozen=True):
    node: Node
    confidence: Literal["high", "medium", "low"]
    reason: str


class Liveness:
    """Entry points, top-level code, and all that is not the product's own count as running."""

    def __init__(
        self,
        call_graph: CallGraph,
        entry_points: Iterable[int],
        lines: Callable[[str], list[str]],
        texts: Iterable[str],
    ) -> None:
        """`texts` are those of all files that could name a function."""
        self._call_graph, self._lines = call_graph, lines
        self.roots = {*entry_points} | {
            key
            for key, node in call_graph.nodes.items()
            if node.role != "product" or not node.is_function or _is_implicit(node)
        }
        self.alive = walk(self.roots, call_graph.callees)
        self._defined = Counter(node.name for node in call_graph.nodes.values())
        self._written: Counter[str] = Counter()
        starts, ends = set[str](), set[str]()
        for text in texts:
            self._written.update(_WORD.findall(text))
            for start, end in _FRAGMENT.findall(text):
                if start:
                    starts.add(start)
                else:
                    ends.add(end)
        self._starts, self._ends = tuple(starts), tuple(ends)

    def dead(self) -> list[Dead]:
        """The functions that nothing reaches, those that are most surely dead first."""
        unreached = [node for key, node in self._call_graph.nodes.items() if key not in self.alive]
        doubts = {node.key: self._doubt(node) for node in unreached}
        maybe_used = walk((key for key, why in doubts.items() if why), self._call_graph.callees)
        found = []
        for node in unreached:
            callers = self._call_graph.callers(node.key)
            reason = "only dead code uses it" if callers else "nothing uses it"
            if node.key in maybe_used:
                why = doubts[node.key] or "what uses it may be used in a way that is not seen"
                found.append(Dead(node, "low", f"no call reaches it, but {why}"))
            elif self._is_private(node):
                found.append(Dead(node, "high", reason))
            else:
                found.append(Dead(node, "medium", f"{reason} here, but other projects could"))
        return sorted(found, key=lambda each: ("high", "medium", "low").index(each.confidence))

    def orphaned_by(self, deleted: list[Node]) -> list[Node]:
        """The nodes that would be dead if these were deleted."""
        gone, callees = {node.key for node in deleted}, self._call_graph.callees
        below = walk(gone, callees)
        others = (self.roots | (self._call_graph.nodes.keys() - below.keys())) - gone
        kept = walk(others, lambda key: callees(key).keys() - gone)
        return [self._call_graph.nodes[key] for key in below.beyond() if key not in kept]

    def _doubt(self, node: Node) -> str:
        """Why a function may be used although no edge leads to it. Empty if nothing says so."""
        name = node.name.strip("#?!=$")
        if not _WORD.fullmatch(name) or self._written[name] > self._known_uses(node):
            return "its name is written elsewhere"
        if name.startswith(self._starts) or name.endswith(self._ends):
            return "its name may be put together at run time"
        if re.search(_STORED.format(re.escape(name)), self._lines(node.file)[node.line - 1]):
            return "it is stored or passed on where it is written"
        if excerpts.is_decorated(self._lines(node.file), node.line):
            return "its decorator may register it"
        if node.kind == "method" and not self._is_private(node) and self._may_be_inherited(node):
            return "a library may call it through a base class or an interface"
        return ""

    def _known_uses(self, node: Node) -> int:
        """How often the graph can account for a function's name: definitions and known calls."""
        uses = self._defined[node.name] + len(self._call_graph.callers(node.key))
        is_recursive = any(
            edge.target == node.key for edge in self._call_graph.edges_from(node.key)
        )
        return uses + 1 if is_recursive else uses

    def _may_be_inherited(self, node: Node) -> bool:
        if languages.conventions_of(node.file).undeclared_interfaces:
            return True
        scope = scope_of(node.symbol)
        owners = [other for other in self._call_graph.by_file[node.file] if other.symbol == scope]
        if not (scope and owners):  # Its class is declared elsewhere.
            return True
        return _HAS_BASE.search(owners[0].signature) is not None

    def _is_private(self, node: Node) -> bool:
        line = self._lines(node.file)[node.line - 1]
        if node.name.startswith(("_", "#")) or _PRIVATE.search(line):
            return True
        dialect = languages.graph_dialect_of(node.file)
        assert dialect
        is_private = languages.load_conventions(dialect).is_private
        if is_private is None:
            return False
        return is_private(Definition(node.name, line, node.kind == "method", dialect.is_embedded))


def _is_implicit(node: Node) -> bool:
    is_hook = re.fullmatch(languages.conventions_of(node.file).called_implicitly, node.name)
    return bool(node.traits & (CONSTRUCTOR | ABSTRACT) or is_hook or _OPERATOR.match(node.name))
