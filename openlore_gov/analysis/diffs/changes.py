"""Which functions differ between a commit and the work tree, judged by their syntax."""

import posixpath
import re

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.code import alterations, languages
from openlore_gov.code.alterations import Alteration, Kind
from openlore_gov.code.fingerprints.symbols import FILE, Symbol
from openlore_gov.drift.edits import Edit
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.git.snapshots import Change, Snapshot
from openlore_gov.gates.check import start_of
from openlore_gov.graph.call_graph import CallGraph
from openlore_gov.graph.delta import Delta, Side
from openlore_gov.graph.records import Node

_VALUE_KINDS = ("constant", "field", "import")
_OPERATOR = r"(?:[<>%*/]|[<>=!]=|\s[+-]\s)"


class Changed(Struct, frozen=True):
    """A changed function, or changed code of a class or a file that is in no function."""

    node: Node
    kind: Kind
    lines: int
    description: str
    readers: tuple[Node, ...] = ()  # The functions in other files that read a changed value.


class FileDifference(Struct, frozen=True):
    changed: list[Changed] = []
    removed: list[str] = []  # Symbols.
    affected: list[Node] = []  # What a change outside functions may affect.


class Difference(Struct, frozen=True):
    base: Snapshot
    files: list[Change]
    changed: list[Changed]
    removed: list[str]  # Each as `path::symbol`.
    affected: list[Node]  # What a change outside functions may affect.


class _Reader(Struct, frozen=True):
    """A function that names a value."""

    node: Node
    computes_with_it: bool  # It compares the value or calculates with it.


def since(analysis: WorkTreeAnalysis, base: str) -> Difference:
    """Compare the work tree with the commit at which HEAD branched off from `base`."""
    objects = analysis.workspace.objects
    head = objects.commit("HEAD")
    start = start_of(objects, head, base if head or base != "HEAD" else None)
    files = [
        change
        for change in snapshots.changes(start, analysis.snapshot)
        if analysis.is_in_project(change.path)
    ]
    changed: list[Changed] = []
    removed: list[str] = []
    affected: list[Node] = []
    for change in files:
        difference = in_file(analysis, change)
        changed += difference.changed
        removed += (f"{change.paths[0]}::{symbol}" for symbol in difference.removed)
        affected += difference.affected
    return Difference(start, files, changed, removed, affected)


def graph_delta(
    analysis: WorkTreeAnalysis, base: Snapshot, head: Snapshot, folders: list[str]
) -> Delta:
    """Compare the call graphs of two snapshots. The index of a commit is built if need be."""

    def side(snapshot: Snapshot) -> Side:
        if snapshot.commit is None:
            return Side(snapshot, analysis.call_graph)
        with analysis.index_of(snapshot.commit.oid) as index:
            return Side(snapshot, CallGraph(index))

    return Delta(side(base), side(head), folders)


def removal_delta(analysis: WorkTreeAnalysis, difference: Difference) -> Delta | None:
    """The graph's delta if a function was removed or moved. It is too costly to build otherwise."""
    has_moved_file = any(
        len(set(change.paths)) > 1 and languages.graph_dialect_of(change.paths[0])
        for change in difference.files
    )
    if difference.removed or has_moved_file:
        return graph_delta(analysis, difference.base, analysis.snapshot, [analysis.root])
    return None


def in_file(analysis: WorkTreeAnalysis, change: Change) -> FileDifference:
    """What differs in one file. A changed constant or import counts for functions that name it."""
    nodes = analysis.call_graph.by_file.get(change.path, [])
    is_deleted_source = change.old and not change.new and languages.graph_dialect_of(change.path)
    if not (nodes or is_deleted_source):
        return FileDifference()

    edit = Edit(change, analysis.workspace.cache)
    altered = _alterations(analysis, change, edit)
    symbols = _changed_symbols(edit)
    if symbols is not None:
        altered = _confirmed(symbols, altered)

    by_symbol = {node.symbol: node for node in nodes}
    removed = [each.symbol for each in altered if each.is_removed]
    present = [each for each in altered if each.symbol in by_symbol and not each.is_removed]
    changed = {
        each.symbol: Changed(by_symbol[each.symbol], each.kind, each.lines, each.what)
        for each in present
        if each.is_function
    }
    outside_functions = [each for each in present if not each.is_function]
    if not (edit.old and outside_functions):
        return FileDifference(list(changed.values()), removed)

    is_config_only = all(each.kind == "config" for each in outside_functions)
    values = [
        symbol
        for symbol in symbols or ()
        if symbol.kind in _VALUE_KINDS and symbol.name in edit.old.symbols
    ]
    # The changes that no function of this file accounts for.
    unread = [
        symbol for symbol in symbols or () if symbol.kind not in ("function", "method", "import")
    ]
    readers_elsewhere: list[Node] = []
    for value in values:
        for reader in _readers(analysis, nodes[0], value):
            if reader.node.file != change.path:
                readers_elsewhere.append(reader.node)
                continue
            unread = [symbol for symbol in unread if symbol is not value]
            is_config = is_config_only and not reader.computes_with_it and value.kind != "import"
            kind: Kind = "config" if is_config else "logic"
            changed.setdefault(
                reader.node.symbol, Changed(reader.node, kind, 1, f"{value.name} changed")
            )
    if symbols is None or unread or readers_elsewhere:
        readers = tuple(dict.fromkeys(readers_elsewhere))
        for each in outside_functions:
            description = f"outside its functions, {each.what}"
            changed[each.symbol] = Changed(
                by_symbol[each.symbol], each.kind, each.lines, description, readers
            )
    return FileDifference(list(changed.values()), removed, nodes + readers_elsewhere)


def _alterations(analysis: WorkTreeAnalysis, change: Change, edit: Edit) -> list[Alteration]:
    """The differences between the tokens of the two versions, cached by their blobs."""
    blobs = [(blob.path, blob.oid) if blob else None for blob in (change.old, change.new)]
    return analysis.workspace.cache.remember(
        "alterations",
        repr([analysis.index.state.version, *blobs]),
        list[Alteration],
        lambda: alterations.between(change.path, edit.old, edit.new),
    )


def _changed_symbols(edit: Edit) -> list[Symbol] | None:
    """The symbols that the gate sees as changed, or None if it cannot split the file into any."""
    if not (edit.old and edit.new) or FILE in edit.new.symbols or edit.new.outline.errors:
        return None
    return [
        unit.new.symbol if unit.new else replace(unit.latest.symbol, spans=())
        for unit in map(edit.unit, edit.changed)
    ]


def _confirmed(symbols: list[Symbol], candidates: list[Alteration]) -> list[Alteration]:
    """Keep the alterations that the gate sees too. Some reformats change tokens, and no more."""
    spans = [
        span
        for symbol in symbols
        if symbol.kind not in ("class", "namespace")
        for span in symbol.spans
    ]
    changed_outside_functions = any(symbol.kind not in ("function", "method") for symbol in symbols)

    def is_confirmed(alteration: Alteration) -> bool:
        if alteration.is_removed:
            return True
        if alteration.is_function:
            return any(first <= alteration.line <= last for first, last in spans)
        return changed_outside_functions

    return [alteration for alteration in candidates if is_confirmed(alteration)]


def _readers(analysis: WorkTreeAnalysis, module: Node, value: Symbol) -> list[_Reader]:
    """The functions that can see a value of this module, and name it."""
    name = rf"(?<!\w){re.escape(value.short_name)}(?!\w)"
    mention = re.compile(name)
    computation = re.compile(rf"{name}\s*{_OPERATOR}|{_OPERATOR}\s*[\w.]*{name}")
    readers = []
    for path in _files_that_see(analysis, module, value):
        if value.short_name.encode(errors="replace") not in analysis.content(path):
            continue
        for node in analysis.call_graph.by_file.get(path, ()):
            if node.is_function:
                text = "\n".join(analysis.lines(path)[node.line - 1 : node.end_line])
                if mention.search(text):
                    readers.append(_Reader(node, bool(computation.search(text))))
    return readers


def _files_that_see(analysis: WorkTreeAnalysis, module: Node, value: Symbol) -> list[str]:
    paths = [module.file]
    if value.kind == "import":
        return paths
    folder = posixpath.dirname(module.file)
    paths += (each.file for each in analysis.imports if each.target in (module.file, folder))
    if languages.conventions_of(module.file).folder_is_scope:
        paths += (path for path in analysis.call_graph.by_file if posixpath.dirname(path) == folder)
    return list(dict.fromkeys(paths))
