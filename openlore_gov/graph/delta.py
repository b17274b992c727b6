"""What differs between two graphs."""

from collections.abc import Callable

from msgspec import Struct

from openlore_gov.code import alterations, excerpts, languages
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.graph.call_graph import CallGraph
from openlore_gov.graph.records import Node
from openlore_gov.specs.projects import is_inside


class Side(Struct, frozen=True):
    snapshot: Snapshot
    call_graph: CallGraph

    def lines(self, path: str) -> list[str]:
        blob = self.snapshot.blob(path)
        return [line.strip() for line in excerpts.lines_of(blob.read() if blob else b"")]


class Delta:
    """Only what lies in `folders` counts."""

    def __init__(self, base: Side, head: Side, folders: list[str]) -> None:
        self._base, self._head = base, head
        old, new = base.call_graph, head.call_graph
        self.old = old
        self.files = [
            each
            for each in snapshots.changes(base.snapshot, head.snapshot, renames=False)
            if languages.graph_dialect_of(each.path)
            and any(is_inside(each.path, x) for x in folders)
        ]
        edited = [each.path for each in self.files]
        before, after = (
            {x.key: x for path in edited for x in side.by_file.get(path, ()) if x.is_function}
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

    def former_callers(self, node: Node) -> list[Node]:
        """Those that are still there."""
        return list(filter(None, map(self._head.call_graph.nodes.get, self.old.callers(node.key))))

    def stale_callers(self, node: Node) -> list[Node]:
        """Those whose call of a removed or altered function is written as it was."""
        new, found = self._head.call_graph, []
        for caller in self.former_callers(node):
            others = (new.nodes[key] for key in new.callees(caller.key) if key != node.key)
            if node.key in new.nodes or all(each.name != node.name for each in others):
                line = self.old.callers(node.key)[caller.key].line
                call = self._base.lines(caller.file)[line - 1 : line]
                now = self._head.lines(caller.file)[caller.line - 1 : caller.end_line]
                found += [caller] * bool(call and call[0] in now)
        return found

    def _pairs(self, likeness: Callable[[Node], object]) -> list[tuple[Node, Node]]:
        """A removed function and an added one that are alike, and like no other."""
        groups: dict[object, tuple[list[Node], list[Node]]] = {}
        for side, nodes in enumerate((self.removed, self.added)):
            for node in nodes:
                groups.setdefault(likeness(node), ([], []))[side].append(node)
        return [(old[0], new[0]) for old, new in groups.values() if len(old) == len(new) == 1]


def _shape(node: Node) -> str:
    return alterations.shape_of(node.signature)


def _calls(call_graph: CallGraph, folders: list[str]) -> dict[tuple[int, int], tuple[Node, Node]]:
    return {
        (key, edge.target): (node, call_graph.nodes[edge.target])
        for key, node in call_graph.nodes.items()
        if any(is_inside(node.file, folder) for folder in folders)
        for edge in call_graph.edges_from(key)
        if edge.kind == "calls"
    }
