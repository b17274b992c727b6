"""What differs between two graphs."""

import re
from collections.abc import Callable

from openlore_gov.drift.projects import is_inside
from openlore_gov.graph.network import Network
from openlore_gov.graph.records import Node


class Delta:
    """`edited` has the files whose content differs. Only what lies in `folders` counts."""

    def __init__(self, old: Network, new: Network, edited: set[str], folders: list[str]) -> None:
        self._old, self._new, self._edited = old, new, edited
        before, after = (
            {
                x.key: x
                for path in sorted(edited)
                for x in side.by_file.get(path, ())
                if x.is_function
            }
            for side in (old, new)
        )
        self.added = [node for key, node in after.items() if key not in before]
        self.removed = [node for key, node in before.items() if key not in after]
        self.resigned = [
            x for key, x in after.items() if key in before and _shape(x) != _shape(before[key])
        ]
        was, now = (_calls(side, folders) for side in (old, new))
        self.added_calls = [pair for keys, pair in now.items() if keys not in was]
        self.removed_calls = [pair for keys, pair in was.items() if keys not in now]
        moved = self._pairs(lambda x: (x.name, _shape(x)))
        renamed = self._pairs(
            lambda x: (x.file, _shape(x).replace(x.name, "", 1), x.complexity, x.end_line - x.line)
        )
        self.renames = list(dict.fromkeys(moved + renamed))

    def stale_callers(self, node: Node) -> list[Node]:
        """Those that used it as it was, in files that were not edited."""
        callers = (self._new.nodes.get(key) for key in self._old.callers(node.key))
        return [each for each in callers if each and each.file not in self._edited]

    def _pairs(self, likeness: Callable[[Node], object]) -> list[tuple[Node, Node]]:
        """A removed function and an added one that are alike, and like no other."""
        groups: dict[object, tuple[list[Node], list[Node]]] = {}
        for side, nodes in enumerate((self.removed, self.added)):
            for node in nodes:
                groups.setdefault(likeness(node), ([], []))[side].append(node)
        return [(old[0], new[0]) for old, new in groups.values() if len(old) == len(new) == 1]


def _shape(node: Node) -> str:
    return re.sub(r"""[\s,'"()]""", "", node.signature)


def _calls(network: Network, folders: list[str]) -> dict[tuple[int, int], tuple[Node, Node]]:
    return {
        (key, edge.target): (node, network.nodes[edge.target])
        for key, node in network.nodes.items()
        if any(is_inside(node.file, folder) for folder in folders)
        for edge in network.edges_from(key)
        if edge.kind == "calls"
    }
