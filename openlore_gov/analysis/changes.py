"""The functions that differ from a commit's, by their syntax."""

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

_VALUES = ("constant", "field", "import")
_OPERATOR = r"(?:[<>%*/]|[<>=!]=|\s[+-]\s)"


class Changed(Struct, frozen=True):
    """A function, or the code of a class or a file that is in no function."""

    node: Node
    kind: Kind
    lines: int
    what: str
    readers: tuple[Node, ...] = ()  # In other files, of the values that changed.


class Difference(Struct):
    base: Snapshot
    files: list[Change] = []
    changed: list[Changed] = []
    removed: list[tuple[str, str]] = []  # A path and a symbol.
    affected: list[Node] = []  # By a change outside functions.


def since(analysis: WorkTreeAnalysis, base: str) -> Difference:
    """The work tree against the commit where HEAD left `base`."""
    objects = analysis.workspace.objects
    head = objects.commit("HEAD")
    start = start_of(objects, head, base if head or base != "HEAD" else None)
    found = Difference(start)
    for change in snapshots.changes(start, analysis.snapshot):
        if analysis.holds(change.path):
            found.files.append(change)
            add(analysis, change, found)
    return found


def delta(analysis: WorkTreeAnalysis, base: Snapshot, head: Snapshot, folders: list[str]) -> Delta:
    def side(snapshot: Snapshot) -> Side:
        if snapshot.commit is None:
            return Side(snapshot, analysis.call_graph)
        with analysis.index_of(snapshot.commit.oid) as index:
            return Side(snapshot, CallGraph(index))

    return Delta(side(base), side(head), folders)


def add(analysis: WorkTreeAnalysis, change: Change, found: Difference) -> None:
    nodes = analysis.call_graph.by_file.get(change.path, [])
    if not (nodes or (change.old and not change.new and languages.graph_dialect_of(change.path))):
        return
    edit = Edit(change, analysis.workspace.cache)
    key = repr(
        [analysis.index.state.version, *(x and (x.path, x.oid) for x in (change.old, change.new))]
    )
    real = analysis.workspace.cache.remember(
        "alterations",
        key,
        list[Alteration],
        lambda: alterations.between(change.path, edit.old, edit.new),
    )
    by_symbol = {node.symbol: node for node in nodes}
    symbols = _changed_symbols(edit)
    if symbols is not None:
        real = _confirmed(symbols, real)
    found.removed += ((change.paths[0], x.symbol) for x in real if x.is_removed)
    present = [each for each in real if each.symbol in by_symbol and not each.is_removed]
    changed = {x.symbol: _changed(by_symbol[x.symbol], x) for x in present if x.is_function}
    if edit.old and (outside := [each for each in present if not each.is_function]):
        values = [x for x in symbols or () if x.kind in _VALUES and x.name in edit.old.symbols]
        unread = [x for x in symbols or () if x.kind not in ("function", "method", "import")]
        far: list[Node] = []
        for value in values:
            for reader, is_tested in _readers(analysis, nodes[0], value):
                if reader.file != change.path:
                    far.append(reader)
                    continue
                unread = [each for each in unread if each is not value]
                is_plain = not is_tested and all(each.kind == "config" for each in outside)
                kind: Kind = "config" if is_plain and value.kind != "import" else "logic"
                changed.setdefault(reader.symbol, Changed(reader, kind, 1, f"{value.name} changed"))
        if symbols is None or unread or far:
            changed |= {x.symbol: _changed(by_symbol[x.symbol], x, *far) for x in outside}
        found.affected += nodes + far
    found.changed += changed.values()


def _changed(node: Node, how: Alteration, *readers: Node) -> Changed:
    what = how.what if how.is_function else f"outside its functions, {how.what}"
    return Changed(node, how.kind, how.lines, what, tuple(dict.fromkeys(readers)))


def _changed_symbols(edit: Edit) -> list[Symbol] | None:
    """As the gate sees them. None where it cannot tell a file's parts apart."""
    if not (edit.old and edit.new) or FILE in edit.new.symbols or edit.new.outline.errors:
        return None
    units = map(edit.unit, edit.changed)
    return [x.new.symbol if x.new else replace(x.latest.symbol, spans=()) for x in units]


def _confirmed(symbols: list[Symbol], candidates: list[Alteration]) -> list[Alteration]:
    """Tokens differ after some reformats, which the gate's fingerprints see through."""
    spans = [span for x in symbols if x.kind not in ("class", "namespace") for span in x.spans]
    outside = any(each.kind not in ("function", "method") for each in symbols)
    return [
        each
        for each in candidates
        if each.is_removed
        or (any(a <= each.line <= b for a, b in spans) if each.is_function else outside)
    ]


def _readers(analysis: WorkTreeAnalysis, home: Node, value: Symbol) -> list[tuple[Node, bool]]:
    """The functions that can see a value and name it, and whether they compare or calculate."""
    folder, paths = posixpath.dirname(home.file), [home.file]
    if value.kind != "import":
        paths += (each.file for each in analysis.imports if each.target in (home.file, folder))
        if languages.conventions_of(home.file).folder_is_scope:
            paths += (x for x in analysis.call_graph.by_file if posixpath.dirname(x) == folder)
    name = rf"(?<!\w){re.escape(value.short_name)}(?!\w)"
    named, tested = (
        re.compile(name),
        re.compile(rf"{name}\s*{_OPERATOR}|{_OPERATOR}\s*[\w.]*{name}"),
    )
    found = []
    for path in dict.fromkeys(paths):
        if value.short_name.encode(errors="replace") in analysis.content(path):
            for node in (
                each for each in analysis.call_graph.by_file.get(path, ()) if each.is_function
            ):
                text = "\n".join(analysis.lines(path)[node.line - 1 : node.end_line])
                if named.search(text):
                    found.append((node, bool(tested.search(text))))
    return found
