"""Functions that nothing is seen to reach."""

import re
from collections.abc import Callable, Iterable
from typing import Literal

from msgspec import Struct

from openlore_gov.code import languages
from openlore_gov.code.facts.records import ABSTRACT, CONSTRUCTOR
from openlore_gov.graph.call_graph import CallGraph, walk
from openlore_gov.graph.records import Node
from openlore_gov.graph.unseen import UnseenUses
from openlore_gov.graph.visibility import is_private

_OPERATOR = re.compile(r"~|operator\b")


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
        unseen: UnseenUses,
    ) -> None:
        self._call_graph, self._lines, self._unseen = call_graph, lines, unseen
        self.roots = {*entry_points} | {
            key
            for key, node in call_graph.nodes.items()
            if node.role != "product" or not node.is_function or is_implicit(node)
        }
        self.alive = walk(self.roots, call_graph.callees)

    def dead(self) -> list[Dead]:
        """The functions that nothing reaches, those that are most surely dead first."""
        unreached = [node for key, node in self._call_graph.nodes.items() if key not in self.alive]
        doubts = self.doubts(unreached)
        found = []
        for node in unreached:
            callers = self._call_graph.callers(node.key)
            reason = "only dead code uses it" if callers else "nothing uses it"
            if why := doubts.get(node.key):
                found.append(Dead(node, "low", f"no call reaches it, but {why}"))
            elif is_private(node, self._lines(node.file)[node.line - 1]):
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

    def doubts(self, unreached: list[Node]) -> dict[int, str]:
        """Why each of these may be used all the same, by its key. The surely dead are left out."""
        uses = {node.key: use for node in unreached if (use := next(self._unseen.of(node), None))}
        trail, doubts = walk(uses, self._call_graph.callees), {}
        for key in trail:
            start = trail.back_from(key)[-1]
            user = self._call_graph.nodes[start].symbol
            doubts[key] = str(uses[key]) if key == start else f"{user} does, and {uses[start]}"
        return doubts


def is_implicit(node: Node) -> bool:
    """Whether the language runs a function without a call that names it."""
    is_hook = re.fullmatch(languages.conventions_of(node.file).called_implicitly, node.name)
    return bool(node.traits & (CONSTRUCTOR | ABSTRACT) or is_hook or _OPERATOR.match(node.name))
