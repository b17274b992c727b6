"""Uses of a function that the graph may lack.

Whatever says that a function is dead or safe to change, or that it has no callers or tests, asks
here first.
"""

import itertools
import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property

from msgspec import Struct

from openlore_gov.code import excerpts, languages, roles
from openlore_gov.code.facts.records import ABSTRACT, CONSTRUCTOR
from openlore_gov.code.regions import Regions
from openlore_gov.code.symbol_names import scope_of
from openlore_gov.graph.call_graph import CallGraph, walk
from openlore_gov.graph.computed_names import ComputedName, computed_names
from openlore_gov.graph.index import Index
from openlore_gov.graph.records import Node
from openlore_gov.graph.texts import Texts
from openlore_gov.graph.visibility import is_private

Where = Callable[[str], bool]  # Whether to look in a file.

_MAX_UPSTREAM = 200  # The nearest callers, direct or not, whose unseen uses may lead to tests.
_WORD = re.compile(r"\w+")
_RECEIVER = re.compile(rb"[\w$.?!>:-]*$")
# A comment that a tool acts on, or a doctest.
_DIRECTIVE = re.compile(rb"@(?!param|return|see|link|deprecated)\w|//(go:|export )|>>> ")
_ACCESSOR = re.compile(r"(?:get|set|is)([A-Z])(\w*)")
_ITSELF = ("", "self", "this", "cls", "static", "globals", "window", "globalThis", "exports")
# A line that assigns or passes the function as it defines it. `{0}` is its name.
_STORED = r"\.{0}\s*=|\b{0}\s*:\s*(async|function|\()|([:=(,]|return)\s*(async )?function\W+{0}"
_HAS_BASE = re.compile(r"[(:<]|\b(extends|implements)\b")
_LOADED_BY_PATH = re.compile(r"(^|/)(pages|app|routes|layouts|middleware|plugins|api|functions)/")
_IMPORTED = "it is imported or exported"


class UnseenUse(Struct, frozen=True):
    reason: str
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.reason} ({self.file}:{self.line})"


class UnseenUses:
    def __init__(self, call_graph: CallGraph, index: Index, texts: Texts) -> None:
        self._call_graph, self._index, self._texts = call_graph, index, texts
        self._skipped = {os.fsdecode(path): why for path, why in index.state.skipped.items()}
        self._files_using = cache(self._find_files_using)
        self._is_test = cache(roles.is_test)

    def of(self, node: Node) -> Iterator[UnseenUse]:
        """All that hints at a use with no edge, the most definite first. It is found lazily."""
        yield from self.written(node)
        yield from self._unsearched
        yield from self._computed(node)
        if reason := self._implied(node):
            yield UnseenUse(reason, node.file, node.line)

    def callers(self, nodes: Iterable[Node], limit: int) -> list[UnseenUse]:
        """Where to look for callers besides those in the graph. Tests count only if unread.

        For a function with known callers, only the places that have its very name are given.
        """

        def of(node: Node) -> Iterator[UnseenUse]:
            callers = (self._call_graph.nodes[key] for key in self._call_graph.callers(node.key))
            has_callers = any(caller.role != "test" for caller in callers)
            for use in self.written(node, lambda path: not self._is_read_test(path, node)):
                if not (has_callers and use.reason == _IMPORTED):
                    yield use
            yield from self._unsearched
            if not has_callers:
                computed = self._computed(node)
                yield from (use for use in computed if not self._is_read_test(use.file, node))
                if reason := self._implied(node):
                    yield UnseenUse(reason, node.file, node.line)

        return _first((use for node in nodes if node.symbol for use in of(node)), limit)

    def of_removed(self, nodes: Sequence[Node], limit: int) -> dict[int, list[UnseenUse]]:
        """By the key of each function that is gone, the places that still have its name."""
        files = self._texts.files_by_word(map(_word_of, nodes))

        def of(node: Node) -> Iterator[UnseenUse]:
            word = _word_of(node)
            if word == "default" or node.traits & CONSTRUCTOR:
                return
            for path in sorted(files.get(word, ()), key=lambda path: self._likelihood(node, path)):
                if path in self._call_graph.by_file:
                    yield from self._in_source(node, word, path)
                else:
                    yield self._in_unread(word, path)
            yield from self._unsearched

        return {node.key: _first(of(node), limit) for node in nodes}

    def tests(self, nodes: Iterable[Node], limit: int) -> list[UnseenUse]:
        """Where to look for tests that may reach these nodes, if the graph has none."""
        trail = walk((node.key for node in nodes), self._call_graph.callers)
        upstream = [self._call_graph.nodes[key] for key in itertools.islice(trail, _MAX_UPSTREAM)]
        named = [node for node in upstream if node.symbol]
        in_tests = ((node, use) for node in named for use in self.written(node, self._is_test))
        anywhere = ((node, use) for node in named for use in self.callers([node], 1))
        found = (
            UnseenUse(f"{node.symbol}: {use.reason}", use.file, use.line)
            for node, use in itertools.chain(in_tests, anywhere)
        )
        return _first(found, limit)

    def written(self, node: Node, where: Where = lambda path: True) -> Iterator[UnseenUse]:
        """The places that have a node's name, and that no edge or definition accounts for."""
        word = _word_of(node)
        if not node.symbol or word == "default" or node.traits & CONSTRUCTOR:
            return
        paths = filter(where, self._files_using(word))
        for path in sorted(paths, key=lambda path: self._likelihood(node, path)):
            if path in self._call_graph.by_file:
                yield from self._in_source(node, word, path)
            else:
                yield self._in_unread(word, path)
        if field := _field_of(node):
            for path in filter(where, self._files_by_word.get(field, ())):
                if not languages.graph_dialect_of(path):
                    yield self._in_unread(field, path)

    def _find_files_using(self, word: str) -> list[str]:
        """The files that have a word, but for those that only define it."""

        def only_defines(path: str) -> bool:
            nodes = self._call_graph.by_file.get(path, ())
            defined = sum(_word_of(each) == word for each in nodes if each.symbol)
            places = _occurrences(word, self._texts.read(path) or b"") if defined else None
            return places is not None and len(list(places)) <= defined

        return [path for path in self._files_by_word.get(word, ()) if not only_defines(path)]

    def _likelihood(self, node: Node, path: str) -> tuple[bool, bool, int]:
        """Sorts first the files that are most likely to use a node."""
        is_same_kind = path.rpartition(".")[2] == node.file.rpartition(".")[2]
        shared = len(posixpath.commonprefix([path, node.file]))
        return self._is_test(path), not is_same_kind, -shared

    def _is_read_test(self, path: str, node: Node) -> bool:
        nodes = self._call_graph.by_file.get(path)
        return node.role != "test" and nodes is not None and nodes[0].role == "test"

    def _in_unread(self, word: str, path: str) -> UnseenUse:
        why = self._skipped.get(path)
        file = f"a file that was skipped as {why}" if why else "a file that the graph does not read"
        line = next((line for line, _ in _occurrences(word, self._texts.read(path) or b"")), 1)
        return UnseenUse(f"{word} is written in {file}", path, line)

    def _in_source(self, node: Node, word: str, path: str) -> Iterator[UnseenUse]:
        nodes = self._call_graph.by_file[path]
        places = list(_occurrences(word, self._texts.read(path) or b""))
        undefined = [each for each in nodes if each.symbol and _word_of(each) == word]
        resolved = self._resolved(node, word, nodes, places)
        is_present = node.key in self._call_graph.nodes
        for line, before in places:
            if defined := next((x for x in undefined if x.line <= line <= x.end_line), None):
                undefined.remove(defined)  # The first place in a definition is its own name.
                continue
            if is_present and path == node.file and node.line < line < node.end_line:
                continue
            covering = (each for each in nodes if each.line <= line <= each.end_line)
            user = min(covering, key=lambda each: each.end_line - each.line, default=nodes[0])
            if is_present and user.key in self._call_graph.callers(node.key):
                continue
            if (user.key, _receiver(line, before)) in resolved:
                continue
            region = self._texts.derived(path, _regions).at((line - 1, len(before)))
            if region == "code":
                yield UnseenUse(f"a use of {word} is not resolved", path, line)
            elif region == "string":
                yield UnseenUse(f"{word} is written in a string", path, line)
            elif region == "comment" and _DIRECTIVE.search(before):
                yield UnseenUse(f"{word} is written in a directive", path, line)
            elif region == "import" and not self._has_edge_to(word, nodes):
                yield UnseenUse(_IMPORTED, path, line)

    def _resolved(
        self, node: Node, word: str, sources: list[Node], places: list[tuple[int, bytes]]
    ) -> set[tuple[int, object]]:
        """Each source's key, with the receivers on which the word is known to be another node.

        A stub of an interface does not count, as the node may be what runs in its place.
        """
        receivers: dict[int, set[object]] = {}
        for line, before in places:
            receivers.setdefault(line, set()).add(_receiver(line, before))
        found: set[tuple[int, object]] = set()
        for source in sources:
            for edge in self._call_graph.edges_from(source.key):
                if len(on_line := receivers.get(edge.line, set())) == 1:
                    target = self._call_graph.nodes[edge.target]
                    is_sure = edge.confidence >= 0.9 and not target.traits & ABSTRACT
                    if _word_of(target) == word and (is_sure or target.key == node.key):
                        found.update((source.key, receiver) for receiver in on_line)
        return found

    def _has_edge_to(self, word: str, sources: list[Node]) -> bool:
        edges = (edge for source in sources for edge in self._call_graph.edges_from(source.key))
        return any(_word_of(self._call_graph.nodes[edge.target]) == word for edge in edges)

    def _computed(self, node: Node) -> Iterator[UnseenUse]:
        word, names = _word_of(node), self._computed_names
        if self._is_local(node):
            return
        for size in range(2, len(word) + 1):
            for key in (("start", word[:size]), ("end", word[-size:])):
                for name in names.get(key, ()):
                    yield UnseenUse("its name may be put together at run time", *_place(name))
        for name in (*names.get(("call", ""), ()), *names.get(("member", ""), ())):
            if self._may_be_member(node, name):
                yield UnseenUse("a member is looked up by a computed name", *_place(name))
        if node.kind != "method" and not self._is_private(node):
            for name in names.get(("import", ""), ()):
                if f"/{name.text}" in f"/{node.file}" and node.file != name.file:
                    yield UnseenUse("its file may be imported by a computed path", *_place(name))

    def _may_be_member(self, node: Node, name: ComputedName) -> bool:
        is_own = name.text in _ITSELF or name.text.startswith("sys.modules")
        is_of_class = name.text in ("", "self", "this", "cls", "static")
        if name.file == node.file:
            return node.kind == "method" if is_of_class or not is_own else node.kind != "method"
        if is_own:  # A base class may look up the methods of those derived from it.
            is_derived = (node.file, name.file) in self._imports and self._may_be_inherited(node)
            return is_of_class and is_derived
        if (name.file, node.file) not in self._imports or self._is_private(node):
            return False
        if name.kind == "call" and node.kind == "method":
            return True
        # What is only read is mostly data, so the object has to be named after the node's owner.
        module = posixpath.splitext(node.file)[0].removesuffix("/__init__").removesuffix("/index")
        owner = node.class_name or posixpath.basename(module)
        return _plain(owner).endswith(_plain(name.text.rpartition(".")[2]))

    def _implied(self, node: Node) -> str:
        """Why the way in which a node is defined may give it uses. Empty if it does not."""
        word, lines = _word_of(node), self._texts.lines(node.file)
        if not node.symbol:
            return ""
        if not _WORD.fullmatch(word):
            return "its name cannot be searched for"
        line = lines[node.line - 1]
        if re.search(_STORED.format(re.escape(word)), line):
            return "it is stored or passed on where it is written"
        if excerpts.is_decorated(lines, node.line):
            return "its decorator may register it"
        if self._may_override_a_library(node, line):
            return "a library may call it through a base class or an interface"
        if word == "default" or ("export default" in line and _LOADED_BY_PATH.search(node.file)):
            return "it is the default export of a file that a framework may load"
        return ""

    def _may_override_a_library(self, node: Node, line: str) -> bool:
        if not self._is_private(node):
            return self._may_be_inherited(node)
        # An underscore hides nothing from a base class, which may call such a method as a hook.
        owner = self._owner(node)
        if not (owner and node.kind == "method" and node.name[0] == "_") or "private" in line:
            return False
        for key in walk([owner.key], self._bases):
            signature = self._call_graph.nodes[key].signature
            if _HAS_BASE.search(signature) and len(self._bases(key)) <= signature.count(","):
                return True  # It names more bases than the graph has.
        return False

    def _bases(self, key: int) -> list[int]:
        return [edge.target for edge in self._call_graph.edges_from(key) if edge.kind == "inherits"]

    def _may_be_inherited(self, node: Node) -> bool:
        if node.kind != "method":
            return False
        if languages.conventions_of(node.file).undeclared_interfaces:
            return True
        owner = self._owner(node)
        # Without an owner, its class is declared elsewhere.
        return owner is None or _HAS_BASE.search(owner.signature) is not None

    def _is_local(self, node: Node) -> bool:
        owner = self._owner(node)
        return node.kind == "function" and owner is not None and owner.is_function

    def _owner(self, node: Node) -> Node | None:
        scope, others = scope_of(node.symbol), self._call_graph.by_file[node.file]
        return next((other for other in others if other.symbol == scope), None) if scope else None

    def _is_private(self, node: Node) -> bool:
        return is_private(node, self._texts.lines(node.file)[node.line - 1])

    @cached_property
    def _files_by_word(self) -> dict[str, list[str]]:
        nodes = self._call_graph.nodes.values()
        return self._texts.files_by_word({*map(_word_of, nodes), *map(_field_of, nodes)})

    @cached_property
    def _unsearched(self) -> list[UnseenUse]:
        oversized = (path for path, why in self._skipped.items() if why == "oversized")
        reason = "a source file is too large to be searched"
        return [UnseenUse(reason, path, 1) for path in self._texts.too_large(oversized)]

    @cached_property
    def _computed_names(self) -> dict[tuple[str, str], list[ComputedName]]:
        """By their kind and, for the parts of names, their text."""
        found: dict[tuple[str, str], list[ComputedName]] = {}
        for path in self._texts.blobs:
            for name in self._texts.derived(path, computed_names):
                text = name.text if name.kind in ("start", "end") else ""
                found.setdefault((name.kind, text), []).append(name)
        return found

    @cached_property
    def _imports(self) -> set[tuple[str, str | None]]:
        return {(each.file, each.target) for each in self._index.imports()}


def _first(uses: Iterator[UnseenUse], limit: int) -> list[UnseenUse]:
    """The first uses that are on different lines."""
    found: dict[tuple[str, int], UnseenUse] = {}
    for use in uses:
        found.setdefault((use.file, use.line), use)
        if len(found) == limit:
            break
    return list(found.values())


def _word_of(node: Node) -> str:
    return node.name.strip("#?!=$")


def _field_of(node: Node) -> str:
    """`total` for the method `getTotal`, which is what a template calls it. Otherwise empty."""
    match = _ACCESSOR.fullmatch(node.name) if node.kind == "method" else None
    is_bean = node.file.endswith((".java", ".kt", ".php"))
    return match[1].lower() + match[2] if match and is_bean else ""


def _occurrences(word: str, text: bytes) -> Iterator[tuple[int, bytes]]:
    """The line of each occurrence of a word, and what comes before it on that line."""
    line, counted = 1, 0
    for match in re.finditer(re.escape(word.encode()) + rb"(?!\w)", text):
        start = match.start()
        if not re.match(rb"\w", text[max(start - 1, 0) : start]):
            line, counted = line + text.count(b"\n", counted, start), start
            yield line, text[text.rfind(b"\n", 0, start) + 1 : start]


def _receiver(line: int, before: bytes) -> object:
    """What a name is looked up on, such as `self.cart.`. The result of a call equals no other."""
    match = _RECEIVER.search(before[-200:])
    written = match[0] if match else b""
    return (line, len(before)) if written.startswith((b".", b"?.", b"->")) else written


def _regions(path: str, text: bytes) -> Regions:
    dialect = languages.graph_dialect_of(path)
    assert dialect
    return Regions(dialect, text)


def _place(name: ComputedName) -> tuple[str, int]:
    return name.file, name.line


def _plain(name: str) -> str:
    return name.replace("_", "").lower()
