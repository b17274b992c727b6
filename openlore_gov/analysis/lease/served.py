"""What an agent has been shown, and which of it somebody else has changed since."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from openlore_gov.analysis import function_context
from openlore_gov.analysis.diffs import changes
from openlore_gov.analysis.diffs.changes import FileDifference
from openlore_gov.analysis.lease.authorship import Authorship, FileState
from openlore_gov.analysis.work_tree import ShownItem, WorkTreeAnalysis, cached_by_files
from openlore_gov.code.symbol_names import encloses
from openlore_gov.decisions.store import DecisionStore
from openlore_gov.foundation.cache import digest
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git.snapshots import Blob, Change


class _Seen(NamedTuple):
    version: str
    path: str  # The file that holds the item. Empty for a decision.
    oid: str
    file: FileState


class Served:
    def __init__(self, authorship: Authorship) -> None:
        self._authorship = authorship
        self._seen: dict[ShownItem, _Seen] = {}
        self._changes: dict[ShownItem, str] = {}
        self._untold: set[ShownItem] = set()
        # Nothing has changed as long as the analysis has the same decision store, because every
        # edit and every refresh makes a new store.
        self._compared_with: DecisionStore | None = None

    @property
    def changes(self) -> list[str]:
        """Describe each change. A reformat is none, and nor is an edit elsewhere in the file."""
        return sorted(self._changes.values())

    def take_untold(self) -> list[str]:
        """The changes since this was last called."""
        untold, self._untold = self._untold, set()
        return sorted(self._changes[item] for item in untold)

    def add(self, analysis: WorkTreeAnalysis, shown: Iterable[ShownItem]) -> None:
        if not self._seen:  # There is nothing older to compare.
            self._compared_with = analysis.decision_store
        for item in set(shown):
            self._seen[item] = _as_it_is(analysis, item)
            self._changes.pop(item, None)
            self._untold.discard(item)

    def adopt(self, earlier: "Served", shown: Iterable[ShownItem]) -> None:
        """Add items as they were when `earlier` got them, and look for changes since."""
        for item in shown:
            if seen := earlier._seen.get(item):
                self._seen[item] = seen
                self._changes.pop(item, None)
                self._untold.discard(item)
                self._compared_with = None

    def compare(self, analysis: WorkTreeAnalysis, *, is_own: bool = False) -> None:
        """Look for changes since the last look. With `is_own`, a tool has just made them."""
        if self._compared_with is analysis.decision_store:
            return
        edits: dict[tuple[str, str], list[tuple[bytes, bytes]]] = {}  # Others', by old version.
        for item, before in list(self._seen.items()):
            is_same_file = not before.path or analysis.snapshot.oid(before.path) == before.oid
            if is_same_file and _version_of(analysis, item) == before.version:
                continue
            now = self._seen[item] = _as_it_is(analysis, item)
            if is_own and item.kind != "symbol":  # No tool edits code.
                self._authorship.written.add(before.path)
                continue
            if now.version == before.version:
                continue
            key = before.path, before.oid
            if before.path and key not in edits:
                edits[key] = self._authorship.others_edits(analysis, before.path, before.file)
            if before.path and not edits[key]:
                continue
            if description := _describe(analysis, item, before, now, edits.get(key, [])):
                self._changes[item] = description
                self._untold.add(item)
        self._compared_with = analysis.decision_store


def _as_it_is(analysis: WorkTreeAnalysis, item: ShownItem) -> _Seen:
    path = item.place
    if item.kind == "requirement":
        path = analysis.decision_store.project(item.place).spec_paths.get(item.spec, "")
    oid, content = (analysis.snapshot.oid(path), analysis.content(path)) if path else ("", b"")
    file = FileState(content, time.time_ns(), function_context.head(analysis))
    return _Seen(_version_of(analysis, item), path, oid, file)


def _describe(
    analysis: WorkTreeAnalysis,
    item: ShownItem,
    before: _Seen,
    now: _Seen,
    others_edits: list[tuple[bytes, bytes]],
) -> str:
    """Empty if the item is as it was, or if others have only edited other symbols of its file."""
    if item.kind == "symbol":
        how = "removed"
        if now.version:
            how = _change_to_symbol(analysis, item, before.file.content, now.file.content)
            if not any(_change_to_symbol(analysis, item, *edit) for edit in others_edits):
                return ""
        return f"{item.place}::{item.name} ({how})" if how else ""
    if item.kind == "decision":
        status = now.version.partition(" ")[0]
        return f"decision {item.name} ({'edited' if before.version.startswith(status) else status})"
    if item.kind == "ADR":
        return f"{item.place} ({'edited' if now.version else 'removed'})"
    name = " › ".join(part for part in (item.spec, item.name) if part)
    return f"requirement {name} ({'reworded' if now.version else 'removed'})"


@cached_by_files
def _difference(analysis: WorkTreeAnalysis, path: str, old: bytes, new: bytes) -> FileDifference:
    """Both contents are kept in memory, as git does not have what was never committed."""
    objects = analysis.workspace.objects
    blobs = []
    for content in (old, new):
        objects.keep_in_memory(digest(content), content)
        blobs.append(Blob(objects, path, digest(content), ""))
    return changes.in_file(analysis, Change(*blobs))


def _change_to_symbol(analysis: WorkTreeAnalysis, item: ShownItem, old: bytes, new: bytes) -> str:
    difference, symbol = _difference(analysis, item.place, old, new), item.name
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
