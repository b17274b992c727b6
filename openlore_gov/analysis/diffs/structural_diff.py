"""Which functions, signatures and calls differ between two versions of the code."""

from collections.abc import Sequence

from msgspec import Struct

from openlore_gov.analysis import function_context
from openlore_gov.analysis.diffs import changes
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import history, snapshots
from openlore_gov.foundation.git.snapshots import Change
from openlore_gov.graph.records import Node
from openlore_gov.graph.unseen import UnseenUse


class RemovedFunction(Struct, frozen=True):
    node: Node
    stale_callers: list[Node]  # Their call of it is written as it was.


class SignatureChange(Struct, frozen=True):
    node: Node
    old_signature: str
    stale_callers: list[Node]


class StructuralDiff(Struct, frozen=True, kw_only=True):
    files: list[Change]
    added: list[Node]
    removed: list[RemovedFunction]
    signature_changes: list[SignatureChange]
    renames: list[tuple[Node, Node]]  # A removed function, and the added one that resembles it.
    added_calls: list[tuple[Node, Node]]  # A caller and a callee.
    removed_calls: list[tuple[Node, Node]]

    @property
    def stale_caller_count(self) -> int:
        of_removed = sum(len(each.stale_callers) for each in self.removed)
        return of_removed + sum(len(each.stale_callers) for each in self.signature_changes)


def structural_diff(
    analysis: WorkTreeAnalysis, base: str, head: str = "", paths: Sequence[str] = ()
) -> StructuralDiff:
    """Compare two commits, or with no `head` a commit and the work tree."""
    objects = analysis.workspace.objects
    if not objects.commit("HEAD"):
        raise OpenloreError("there is no commit yet to compare with")
    before = snapshots.of_commit(objects, history.require_commit(objects, base))
    after = analysis.snapshot
    if head:
        after = snapshots.of_commit(objects, history.require_commit(objects, head))
    folders = [analysis.locate(path) for path in paths] or [analysis.root]
    delta = changes.graph_delta(analysis, before, after, folders)
    return StructuralDiff(
        files=delta.files,
        added=delta.added,
        removed=[RemovedFunction(node, delta.stale_callers(node)) for node in delta.removed],
        signature_changes=[
            SignatureChange(
                node, delta.old.nodes[node.key].whole_signature, delta.stale_callers(node)
            )
            for node in delta.signature_changed
        ],
        renames=delta.renames,
        added_calls=delta.added_calls,
        removed_calls=delta.removed_calls,
    )


def possible_callers(
    analysis: WorkTreeAnalysis, changed: Sequence[RemovedFunction | SignatureChange]
) -> dict[int, list[UnseenUse]]:
    """By each function's key, where the work tree may use it besides the callers in the graph."""
    removed = [each.node for each in changed if isinstance(each, RemovedFunction)]
    of_removed = function_context.possible_callers_of_removed(analysis, removed)
    found = {}
    for each in changed:
        key = each.node.key
        if key in of_removed:
            found[key] = [use for use in of_removed[key] if not _lies_in(use, each.stale_callers)]
        else:
            found[key] = function_context.possible_callers(analysis, [each.node])
    return found


def _lies_in(use: UnseenUse, nodes: list[Node]) -> bool:
    return any(use.file == node.file and node.line <= use.line <= node.end_line for node in nodes)
