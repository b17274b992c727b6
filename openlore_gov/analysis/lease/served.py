"""What an agent has been shown, and which of it has changed since."""

from collections.abc import Iterable

from openlore_gov.analysis.diffs import changes
from openlore_gov.analysis.diffs.changes import FileDifference
from openlore_gov.analysis.work_tree import ShownItem, WorkTreeAnalysis, cached_by_files
from openlore_gov.code.symbol_names import encloses
from openlore_gov.decisions.store import DecisionStore
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git.snapshots import Blob, Change


class Served:
    def __init__(self) -> None:
        self._versions: dict[ShownItem, str] = {}
        self._contents: dict[str, bytes] = {}  # By blob id. Git may drop what was never committed.
        # The last result of `changed`. It holds as long as the analysis has the same decision
        # store, because every edit and every refresh makes a new store.
        self._changes: list[str] = []
        self._changes_hold_for: DecisionStore | None = None

    def add(self, analysis: WorkTreeAnalysis, shown: Iterable[ShownItem]) -> None:
        for item in shown:
            version = self._versions[item] = _version_of(analysis, item)
            if item.kind == "symbol" and version not in self._contents:
                self._contents[version] = analysis.content(item.place)
            if self._changes:  # The agent may just have seen the new version of one.
                self._changes, self._changes_hold_for = [], None

    def changed(self, analysis: WorkTreeAnalysis) -> list[str]:
        """Describe each change. A reformat is none, and nor is an edit elsewhere in the file."""
        if self._changes_hold_for is not analysis.decision_store:
            descriptions = [
                self._describe_change(analysis, item, version)
                for item, version in self._versions.items()
            ]
            self._changes = sorted(text for text in descriptions if text)
            self._changes_hold_for = analysis.decision_store
        return self._changes

    def _describe_change(self, analysis: WorkTreeAnalysis, item: ShownItem, before: str) -> str:
        """Empty if the item has not changed."""
        now = _version_of(analysis, item)
        if now == before:
            return ""
        if item.kind == "symbol":
            how = "removed"
            if now:
                analysis.workspace.objects.keep_in_memory(before, self._contents[before])
                how = _change_to_symbol(_difference(analysis, item.place, before), item.name)
            return f"{item.place}::{item.name} ({how})" if how else ""
        if item.kind == "decision":
            status = now.partition(" ")[0]
            return f"decision {item.name} ({'edited' if before.startswith(status) else status})"
        if item.kind == "ADR":
            return f"{item.place} ({'edited' if now else 'removed'})"
        name = " › ".join(part for part in (item.spec, item.name) if part)
        return f"requirement {name} ({'reworded' if now else 'removed'})"


@cached_by_files
def _difference(analysis: WorkTreeAnalysis, path: str, old_oid: str) -> FileDifference:
    before = Blob(analysis.workspace.objects, path, old_oid, "")
    return changes.in_file(analysis, Change(before, analysis.snapshot.blob(path)))


def _change_to_symbol(difference: FileDifference, symbol: str) -> str:
    if symbol in difference.removed:
        return "removed"
    for change in difference.changed:
        if change.node.symbol == symbol:
            return change.description
    touched = [*difference.removed, *(change.node.symbol for change in difference.changed)]
    return "a part of it changed" if any(encloses(symbol, name) for name in touched) else ""


def _version_of(analysis: WorkTreeAnalysis, item: ShownItem) -> str:
    """A text that changes whenever the item may have. Empty for a file or requirement that went."""
    store = analysis.decision_store
    if item.kind == "requirement":
        return store.project(item.place).words(item.spec, item.name) or ""
    if item.kind != "decision":
        return analysis.snapshot.oid(item.place)
    try:
        decision = store.ledger.require(item.name)
    except OpenloreError:
        return "removed"
    return f"{store.ledger.status(decision)} {decision.content.digest}"
