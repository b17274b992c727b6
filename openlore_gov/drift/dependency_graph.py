"""What linked code uses, up to `MAX_STEPS` away, in any file of its group of languages.

The cache keeps the graph of the last snapshot that was asked for. The next one starts from that,
and resolves again only the files whose answers the difference between the two trees may alter.
"""

import array
import contextlib
import functools
import zlib
from collections.abc import Iterable
from weakref import WeakKeyDictionary

import msgspec
from msgspec import Struct

from openlore_gov.code import languages, roles
from openlore_gov.code.reach import uses
from openlore_gov.drift.ownership import Ownership
from openlore_gov.drift.symbol_uses import SMALL_REPOSITORY, Node, SymbolUses, meant_by
from openlore_gov.foundation.cache import Cache, digest_of_sources
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.git.repository import GitError
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.specs.records import Link

# How far dependencies are followed. The first step leaves the linked file, and each further helper
# or constant is one more. Imports and re-exports on the way are free.
MAX_STEPS = 3

_CACHE_KIND = "dependency graph"
# Before a name as other files use it. Such a node leads to the symbols that the name stands for,
# so that the users of a file need not be resolved again when it gains or loses a symbol.
_EXPORTED = "="
# The graphs that this process stored last. The workers of a replay share the cache's file, and
# each has to go on from its own commit, and not from the distant one of another worker.
_LATEST: WeakKeyDictionary[Cache, dict[str, bytes]] = WeakKeyDictionary()


class _File(Struct, array_like=True):
    steps_left: dict[str, int] = {}  # For each symbol that was reached.
    uses: dict[str, list[Node]] = {}  # Of those that have steps left.


class _Stored(Struct):
    tree: str = ""
    is_small: bool = True
    anchors: dict[str, list[tuple[str, bool]]] = {}  # Each linked file's symbols, and if advisory.
    files: dict[str, bytes] = {}  # Each is a `_File`, which is decoded only when it is needed.
    tokens: dict[str, bytes] = {}  # Checksums of the tokens that resolving a file read.
    read_paths: set[str] = set()  # The files whose facts were read.
    # For each file, the others that use it. It may have some that did only in an earlier tree.
    users: dict[str, set[str]] = {}


class DependencyGraph:
    """`links` has the links to each file that is to be walked from. `name` is its cache key."""

    def __init__(self, uses: SymbolUses, name: str, links: dict[str, list[Link]]) -> None:
        snapshot, cache = uses.snapshot, uses.cache
        self._snapshot, self._cache, self._uses = snapshot, cache, uses
        self._files: dict[str, _File] = {}
        self._edited: set[str] = set()
        self._tokens: dict[str, set[str]] = {}
        self._reverse = functools.cache(self._reverse_edges)
        key = f"{_version()}{name}"
        latest = _LATEST.setdefault(cache, {})
        packed = latest.get(key) or cache.load_many(_CACHE_KIND, [key]).get(key)
        self._stored = msgspec.msgpack.decode(packed, type=_Stored) if packed else _Stored()
        # Only a commit's tree lasts, so that a later graph can start from it.
        if self._update(links) and snapshot.commit:
            with contextlib.suppress(UnicodeEncodeError):  # A path that is not UTF-8.
                latest[key] = self._pack()
                cache.store_many(_CACHE_KIND, {key: latest[key]})

    def has_file(self, path: str) -> bool:
        return path in self._stored.files or path in self._files

    def users(self, node: Node) -> list[Node]:
        """The symbols that use a symbol directly, in its own file and in others."""
        path, name = node
        found = set()
        for user in self._reverse(path).get(node, ()):
            if not user.startswith(_EXPORTED):
                found.add((path, user))
                continue
            for other in self._stored.users.get(path, ()):
                found.update((other, each) for each in self._reverse(other).get((path, user), ()))
        return sorted(found - {(path, name)})

    def files_used_by(self, paths: Iterable[str]) -> set[str]:
        """The files that these use, and those that they use in turn, for `MAX_STEPS`."""
        found = set(paths)
        for _ in range(MAX_STEPS):
            edges = [edge for path in found for edge in self._file(path).uses.values()]
            found |= {path for targets in edges for path, _ in targets}
        return found

    def _update(self, links: dict[str, list[Link]]) -> bool:
        """Bring the graph to this snapshot and these links. Return whether anything was to do."""
        is_same_tree = self._stored.tree == self._snapshot.tree
        if is_same_tree:
            self._uses.is_small = self._stored.is_small
        stale = set() if is_same_tree else self._move_to_snapshot()
        waiting: list[tuple[Node, int]] = []
        for path in sorted(stale):
            waiting += [((path, name), left) for name, left in self._file(path).steps_left.items()]
            self._files[path] = _File()
            self._stored.tokens.pop(path, None)
            self._stored.anchors.pop(path, None)
            self._edited.add(path)
        for path, to_file in links.items():
            anchors = sorted({(link.symbol, link.advisory) for link in to_file})
            if self._stored.anchors.get(path) != anchors:
                self._stored.anchors[path] = anchors
                self._file(path)
                self._edited.add(path)
                waiting += [((path, name), MAX_STEPS) for name in self._roots(path, to_file)]
        self._walk(waiting)
        return bool(self._edited) or not is_same_tree

    def _move_to_snapshot(self) -> set[str]:
        """Return the files that have to be resolved again."""
        stored, snapshot = self._stored, self._snapshot
        earlier = Snapshot(snapshot.objects, stored.tree, "")
        changes = None
        if stored.tree:
            try:
                changes = snapshots.changes(earlier, snapshot, renames=False)
            except GitError:  # Git has pruned that tree.
                changes = None
        if changes is not None and all(change.old and change.new for change in changes):
            self._uses.is_small = stored.is_small  # This spares a listing of the tree.
        is_small = self._uses.is_small
        # Where more has changed than the graph holds, starting afresh is less work.
        if changes is None or is_small != stored.is_small or len(changes) > _limit(stored):
            self._stored = _Stored(snapshot.tree, is_small)
            return set()
        stored.tree = snapshot.tree
        stale = {change.path for change in changes if change.path in stored.files}
        changes = [change for change in changes if not roles.is_prose(change.path)]
        if changes and stored.tokens:
            from openlore_gov.code import staleness

            found = staleness.after(changes, (earlier, snapshot), stored.read_paths, self._cache)
            tokens, files, names = (
                set(map(_checksum, each)) for each in (found.tokens, found.files, found.names)
            )
            for path, packed in stored.tokens.items():
                read = array.array("I", packed)
                if tokens.intersection(read) or (
                    files.intersection(read) and names.intersection(read)
                ):
                    stale.add(path)
        return stale

    def _roots(self, path: str, links: list[Link]) -> list[str]:
        """The symbols of a linked file that its blocking links cover."""
        file = self._uses.source(path)
        if file is None:
            return []
        if any(not (link.symbol or link.advisory) for link in links):
            return list(file.symbols)
        ownership = Ownership(links, path, file)
        return [
            name
            for anchor, to_anchor in ownership.by_anchor.items()
            if not all(link.advisory for link in to_anchor)
            for name in sorted(ownership.covered_by(anchor))
        ]

    def _walk(self, waiting: list[tuple[Node, int]]) -> None:
        while waiting:
            (path, name), left = waiting.pop()
            file = self._file(path)
            if file.steps_left.get(name, -1) >= left:
                continue
            file.steps_left[name] = left
            self._edited.add(path)
            if not left:
                continue
            is_exported = name.startswith(_EXPORTED)
            if name not in file.uses:
                file.uses[name] = self._resolve(path, name)
            for target in file.uses[name]:
                waiting.append((target, left if is_exported else left - 1))
                if target[0] != path:
                    self._stored.users.setdefault(target[0], set()).add(path)

    def _resolve(self, path: str, name: str) -> list[Node]:
        file = self._uses.source(path)
        if file is None:
            return []
        if name.startswith(_EXPORTED):
            return [(path, each) for each in meant_by(file, name.removeprefix(_EXPORTED))]
        if not file.has(name):
            return []
        elsewhere, tokens = self._uses.elsewhere(file, name)
        self._tokens.setdefault(path, set()).update(tokens)
        return [
            *((path, used) for used in sorted(uses(file, name))),
            *((other, _EXPORTED + used) for other, used in elsewhere),
        ]

    def _pack(self) -> bytes:
        stored = self._stored
        for path in self._edited:
            stored.files[path] = msgspec.msgpack.encode(self._files[path])
        for path, tokens in self._tokens.items():
            checksums = {*array.array("I", stored.tokens.get(path, b"")), *map(_checksum, tokens)}
            stored.tokens[path] = array.array("I", checksums).tobytes()
            stored.read_paths.update(filter(_is_source_path, tokens))
        return msgspec.msgpack.encode(stored)

    def _file(self, path: str) -> _File:
        if path not in self._files:
            packed = self._stored.files.get(path)
            self._files[path] = msgspec.msgpack.decode(packed, type=_File) if packed else _File()
        return self._files[path]

    def _reverse_edges(self, path: str) -> dict[Node, list[str]]:
        """For each node that a file's symbols use, those symbols."""
        file = self._file(path)
        # The walk does not open a file that only its last step reaches.
        last = (x for x, left in file.steps_left.items() if x.startswith(_EXPORTED) and not left)
        edges = file.uses | {name: self._resolve(path, name) for name in last}
        reverse: dict[Node, list[str]] = {}
        for name, targets in edges.items():
            for target in targets:
                reverse.setdefault(target, []).append(name)
        return reverse


def _limit(stored: _Stored) -> int:
    return max(len(stored.read_paths), SMALL_REPOSITORY)


def _is_source_path(token: str) -> bool:
    return "::" not in token and languages.graph_dialect_of(token) is not None


def _checksum(token: str) -> int:
    return zlib.crc32(token.encode(errors="replace"))


@functools.cache
def _version() -> str:
    """A digest of all the code that decides what the graph holds."""
    return digest_of_sources(
        "code/*.py",
        "code/facts/*.py",
        "code/languages/*/*.*",
        "code/resolve/*.py",
        "drift/anchors.py",
        "drift/dependency_graph.py",
        "drift/ownership.py",
        "drift/symbol_uses.py",
    )
