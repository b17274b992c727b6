"""What an agent has been shown, and which of it is no longer so."""

from collections.abc import Iterable

from openlore_gov.code.symbols import encloses
from openlore_gov.errors import OpenloreError
from openlore_gov.git.snapshots import Blob, Change
from openlore_gov.orient import changes
from openlore_gov.orient.study import Shown, Study, kept

_GONE = ""


class Served:
    def __init__(self) -> None:
        self._stamps: dict[Shown, str] = {}
        self._contents: dict[str, bytes] = {}  # Git may not keep what was never committed.
        self._judged: tuple[object, list[str]] = (None, [])

    def add(self, study: Study, shown: Iterable[Shown]) -> None:
        for each in shown:
            stamp = self._stamps[each] = _stamp(study, each)
            if each.kind == "symbol" and stamp not in self._contents:
                self._contents[stamp] = study.content(each.place)
            if self._judged[1]:
                self._judged = None, []

    def changed(self, study: Study) -> list[str]:
        """In words. A reformat is no change, and nor is an edit elsewhere in the file."""
        if self._judged[0] is not study.desk:
            found = (self._news(study, each, stamp) for each, stamp in self._stamps.items())
            self._judged = study.desk, sorted(filter(None, found))
        return self._judged[1]

    def _news(self, study: Study, shown: Shown, before: str) -> str:
        if (now := _stamp(study, shown)) == before:
            return ""
        if shown.kind == "symbol":
            study.workspace.objects.hold(before, self._contents[before])
            how = _fate(_difference(study, shown.place, before), shown.name) if now else "removed"
            return how and f"{shown.place}::{shown.name} ({how})"
        if shown.kind == "decision":
            status = now.partition(" ")[0]
            return f"decision {shown.name} ({'edited' if before.startswith(status) else status})"
        if shown.kind == "ADR":
            return f"{shown.place} ({'edited' if now else 'removed'})"
        name = " › ".join(filter(None, [shown.spec, shown.name]))
        return f"requirement {name} ({'reworded' if now else 'removed'})"


@kept
def _difference(study: Study, path: str, old: str) -> changes.Difference:
    found = changes.Difference(study.snapshot)
    before = Blob(study.workspace.objects, path, old, "")
    changes.add(study, Change(before, study.snapshot.blob(path)), found)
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


def _stamp(study: Study, shown: Shown) -> str:
    if shown.kind == "requirement":
        return study.desk.project(shown.place).words(shown.spec, shown.name) or _GONE
    if shown.kind != "decision":
        return study.snapshot.oid(shown.place)
    try:
        decision = study.desk.ledger.require(shown.name)
    except OpenloreError:
        return "removed"
    return f"{study.desk.ledger.status(decision)} {decision.content.digest}"
