"""What an agent has been shown, and which of it is no longer so."""

from collections.abc import Iterable

from openlore_gov.analysis import changes
from openlore_gov.analysis.work_tree import ShownItem, WorkTreeAnalysis, cached_by_files
from openlore_gov.code.symbol_names import encloses
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git.snapshots import Blob, Change

_GONE = ""


class Served:
    def __init__(self) -> None:
        self._stamps: dict[ShownItem, str] = {}
        self._contents: dict[str, bytes] = {}  # Git may not keep what was never committed.
        self._judged: tuple[object, list[str]] = (None, [])

    def add(self, analysis: WorkTreeAnalysis, shown: Iterable[ShownItem]) -> None:
        for each in shown:
            stamp = self._stamps[each] = _stamp(analysis, each)
            if each.kind == "symbol" and stamp not in self._contents:
                self._contents[stamp] = analysis.content(each.place)
            if self._judged[1]:
                self._judged = None, []

    def changed(self, analysis: WorkTreeAnalysis) -> list[str]:
        """In words. A reformat is no change, and nor is an edit elsewhere in the file."""
        if self._judged[0] is not analysis.decision_store:
            found = (self._news(analysis, each, stamp) for each, stamp in self._stamps.items())
            self._judged = analysis.decision_store, sorted(filter(None, found))
        return self._judged[1]

    def _news(self, analysis: WorkTreeAnalysis, shown: ShownItem, before: str) -> str:
        if (now := _stamp(analysis, shown)) == before:
            return ""
        if shown.kind == "symbol":
            analysis.workspace.objects.hold(before, self._contents[before])
            how = (
                _fate(_difference(analysis, shown.place, before), shown.name) if now else "removed"
            )
            return how and f"{shown.place}::{shown.name} ({how})"
        if shown.kind == "decision":
            status = now.partition(" ")[0]
            return f"decision {shown.name} ({'edited' if before.startswith(status) else status})"
        if shown.kind == "ADR":
            return f"{shown.place} ({'edited' if now else 'removed'})"
        name = " › ".join(filter(None, [shown.spec, shown.name]))
        return f"requirement {name} ({'reworded' if now else 'removed'})"


@cached_by_files
def _difference(analysis: WorkTreeAnalysis, path: str, old: str) -> changes.Difference:
    found = changes.Difference(analysis.snapshot)
    before = Blob(analysis.workspace.objects, path, old, "")
    changes.add(analysis, Change(before, analysis.snapshot.blob(path)), found)
    return found


def _fate(difference: changes.Difference, symbol: str) -> str:
    gone = [name for _, name in difference.removed]
    if symbol in gone:
        return "removed"
    for each in difference.changed:
        if each.node.symbol == symbol:
            return each.what
    inner = [*gone, *(each.node.symbol for each in difference.changed)]
    return "a part of it changed" * any(encloses(symbol, name) for name in inner)


def _stamp(analysis: WorkTreeAnalysis, shown: ShownItem) -> str:
    if shown.kind == "requirement":
        return analysis.decision_store.project(shown.place).words(shown.spec, shown.name) or _GONE
    if shown.kind != "decision":
        return analysis.snapshot.oid(shown.place)
    try:
        decision = analysis.decision_store.ledger.require(shown.name)
    except OpenloreError:
        return "removed"
    return f"{analysis.decision_store.ledger.status(decision)} {decision.content.digest}"
