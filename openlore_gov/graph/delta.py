"""What differs between two graphs."""

import os
import re
from collections.abc import Callable

from msgspec import Struct

from openlore_gov.code import alterations, excerpts, languages
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.graph.call_graph import CallGraph
from openlore_gov.graph.records import Node
from openlore_gov.specs.projects import is_inside

_STRING = re.compile(r"""(["'])(?:\\.|[^\\])*?\1""")
_BRACKETED = re.compile(r"[(\[{][^()\[\]{}]*[)\]}]")
# A parameter with a default, TypeScript's `name?`, or one that takes all further arguments.
_OPTIONAL = re.compile(r"=(?!>)|^\w+\?(:|$)|^\*|\.\.\.")


class Side(Struct, frozen=True):
    snapshot: Snapshot
    call_graph: CallGraph

    def lines(self, path: str) -> list[str]:
        blob = self.snapshot.blob(path)
        return [line.strip() for line in excerpts.lines_of(blob.read() if blob else b"")]


class Delta:
    """The functions and calls that were added, removed or renamed inside `folders`."""

    def __init__(self, base: Side, head: Side, folders: list[str]) -> None:
        self._base, self._head = base, head
        old, new = base.call_graph, head.call_graph
        self.old = old
        self.files = [
            change
            for change in snapshots.changes(base.snapshot, head.snapshot, renames=False)
            if languages.graph_dialect_of(change.path)
            and any(is_inside(change.path, folder) for folder in folders)
        ]
        edited = [change.path for change in self.files]
        before, after = _functions(old, edited), _functions(new, edited)
        self.added = [node for key, node in after.items() if key not in before]
        self.removed = [node for key, node in before.items() if key not in after]
        self.signature_changed = [  # Those whose signature changed.
            node
            for key, node in after.items()
            if key in before and _shape(node) != _shape(before[key])
        ]
        old_calls, new_calls = _calls(old, folders), _calls(new, folders)
        self.added_calls = [pair for keys, pair in new_calls.items() if keys not in old_calls]
        self.removed_calls = [pair for keys, pair in old_calls.items() if keys not in new_calls]
        moved, renamed = self._pairs(_without_file), self._pairs(_without_name)
        self.renames = list(dict.fromkeys(moved + renamed))

    def former_callers(self, node: Node) -> list[Node]:
        """The callers that a function had before, as far as they still exist."""
        nodes = self._head.call_graph.nodes
        return [nodes[key] for key in self.old.callers(node.key) if key in nodes]

    def stale_callers(self, node: Node) -> list[Node]:
        """The callers of a removed or altered function whose call has not been edited.

        New optional parameters at the end leave no caller behind.
        """
        new, stale = self._head.call_graph, []
        if node.key in new.nodes:
            before, after = self.old.nodes[node.key], new.nodes[node.key]
            if _only_adds_optional(before.whole_signature, after.whole_signature):
                return []
        for caller in self.former_callers(node):
            callee_names = {new.nodes[key].name for key in new.callees(caller.key)}
            if node.key not in new.nodes and node.name in callee_names:
                continue  # The function has moved, and the call still reaches it.
            line = self.old.callers(node.key)[caller.key].line
            old_call = _call_at(self._base.lines(caller.file), line)
            new_body = self._head.lines(caller.file)[caller.line - 1 : caller.end_line]
            if old_call and "\n".join(["", *old_call, ""]) in "\n".join(["", *new_body, ""]):
                stale.append(caller)
        return stale

    def _pairs(self, key_of: Callable[[Node], object]) -> list[tuple[Node, Node]]:
        """Pair a removed function with an added one, where only those two have the same key."""
        groups: dict[object, tuple[list[Node], list[Node]]] = {}
        for side, nodes in enumerate((self.removed, self.added)):
            for node in nodes:
                groups.setdefault(key_of(node), ([], []))[side].append(node)
        return [(old[0], new[0]) for old, new in groups.values() if len(old) == len(new) == 1]


def _only_adds_optional(before: str, after: str) -> bool:
    """Whether two signatures differ only by optional parameters after the last old one."""
    old, new = (re.sub(r"\s", "", each).replace(",)", ")") for each in (before, after))
    start = os.path.commonprefix([old, new])  # noqa: RUF071 (these are no paths)
    end = old[len(start) :]
    is_at_last_parameter = end.startswith(")") and start.count("(") - start.count(")") == 1
    if not (is_at_last_parameter and new.endswith(end)):
        return False
    added = _STRING.sub("", new[len(start) : -len(end)])
    if not (added.startswith(",") or start.endswith("(")):
        return False
    while _BRACKETED.search(added):
        added = _BRACKETED.sub("", added)
    return all(_OPTIONAL.search(each) for each in added.removeprefix(",").split(","))


def _call_at(lines: list[str], line: int) -> list[str]:
    """A call's lines, up to the one that closes its arguments."""
    depth = 0
    for end in range(line, len(lines) + 1):
        code = _STRING.sub("", lines[end - 1])
        code = code.lstrip(")") if end == line else code  # These close an earlier call of a chain.
        depth += code.count("(") - code.count(")")
        if depth <= 0:
            return lines[line - 1 : end]
    return lines[line - 1 : line]


def _functions(call_graph: CallGraph, paths: list[str]) -> dict[int, Node]:
    nodes = (node for path in paths for node in call_graph.by_file.get(path, ()))
    return {node.key: node for node in nodes if node.is_function}


def _without_file(node: Node) -> object:
    """What a function keeps when it is moved."""
    return node.name, _shape(node)


def _without_name(node: Node) -> object:
    """What a function keeps when it is renamed."""
    signature = _shape(node).replace(node.name, "", 1)
    return node.file, signature, node.complexity, node.end_line - node.line


def _shape(node: Node) -> str:
    return alterations.shape_of(node.whole_signature)


def _calls(call_graph: CallGraph, folders: list[str]) -> dict[tuple[int, int], tuple[Node, Node]]:
    return {
        (key, edge.target): (node, call_graph.nodes[edge.target])
        for key, node in call_graph.nodes.items()
        if any(is_inside(node.file, folder) for folder in folders)
        for edge in call_graph.edges_from(key)
        if edge.kind == "calls"
    }
