"""Finding the code that a text names by its path, its symbol, or a rare string in it."""

import functools
import math
import re
from collections import Counter
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.analysis.searching import code_search
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.code import symbol_names
from openlore_gov.foundation import cjk, documents
from openlore_gov.foundation.ranking import terms
from openlore_gov.graph.records import Node
from openlore_gov.graph.search import units

_QUOTED = re.compile(
    r"`([^`\n]{2,200})`|\"([^\"\n]{4,200})\"|“([^”\n]{4,200})”"
    r"|[「『«＂]`?([^」』»＂`\n]{2,200})`?[」』»＂]"
)
_BARE = re.compile(r"(?<![\w`/.-])(--[a-z][\w-]+|[\w./-]+/[\w.-]+\.\w+|\w+(?:_|[a-z][A-Z])\w+)")
_PLACEHOLDER = re.compile(r"<[^>]*>|\$?\{[^}]*\}|\[[^]]*\]|:\w+|\.\.\.|[*|\"']")
_FLAG = re.compile(r"--[a-z][\w-]+")
_SYMBOL = re.compile(r"[A-Za-z_$][\w$]*(?:(?:\.|::|#)[A-Za-z_]\w*)*")
_MAX_CONTAINING, _MAX_CANDIDATES = 12, 150


class Mention(Struct, frozen=True):
    kind: Literal["path", "symbol", "string"]
    text: str
    nodes: tuple[Node, ...]  # For a path, these are the modules that it matches.
    specs: int = 1  # How many specs have this mention.

    @property
    def weight(self) -> float:
        """Lower for a mention that matches many places, is in many specs, or is a short string."""
        length = min(1, _length(self.text) / 20) if self.kind == "string" else 1
        return length / math.sqrt(len(self.nodes) * self.specs)


def _length(text: str) -> int:
    """A CJK letter says about as much as two Latin ones."""
    return len(text) + sum(map(cjk.is_word, text))


def _phrases(text: str) -> dict[str, None]:
    """The parts of a text that are quoted or look like code, in order and without repeats."""
    quoted = ["".join(each).strip() for each in _QUOTED.findall(text)]
    return dict.fromkeys([*quoted, *map(cjk.narrowed, quoted), *_BARE.findall(cjk.blanked(text))])


class Mentions:
    def __init__(self, analysis: WorkTreeAnalysis) -> None:
        self._analysis, self._finder = analysis, code_search(analysis)
        self._modules_by_name: dict[str, list[Node]] = {}
        for node in self._finder.nodes:
            if not node.symbol and node.role != "test":
                self._modules_by_name.setdefault(node.name, []).append(node)
        self._cached_find = functools.cache(self._find)
        self._texts = functools.cache(self._node_texts)
        self._spec_counts = Counter(
            phrase
            for project in analysis.projects
            for path in project.spec_paths.values()
            for phrase in _phrases(documents.decode(analysis.content(path), path))
        )

    def in_text(self, text: str) -> list[Mention]:
        mentions = (
            replace(mention, specs=self._spec_counts[phrase] or 1)
            for phrase in _phrases(text)
            for mention in self._cached_find(phrase)
        )
        return list({(mention.kind, mention.text): mention for mention in mentions}.values())

    def symbols(self, phrase: str) -> list[Node]:
        """The definitions that a phrase names, if it is written as code.

        A plain word is ignored, because it too often matches a symbol by chance.
        """
        name, bracket, _ = phrase.partition("(")
        if not (_SYMBOL.fullmatch(name) and (bracket or re.search(r"[_.#:]|[a-z][A-Z]", name))):
            return []
        nodes = self._analysis.call_graph.matching(symbol_names.from_link(name))
        return [
            node
            for node in nodes
            if name.endswith(node.name)
            and node.role != "test"
            and self._analysis.is_in_project(node.file)
        ]

    def files(self, ending: str) -> list[Node]:
        """The modules whose paths have this ending."""
        path = ending.removeprefix("./")
        namesakes = self._modules_by_name.get(path.rpartition("/")[2], ())
        return [module for module in namesakes if f"/{module.file}".endswith(f"/{path}")]

    def _find(self, phrase: str) -> list[Mention]:
        path, _, symbol = phrase.partition("::")
        if modules := self.files(path):
            if symbol:
                matching = self._analysis.call_graph.matching
                named = [node for module in modules for node in matching(symbol, module.file)]
                if named:
                    return [Mention("symbol", phrase, tuple(named))]
            return [Mention("path", phrase, tuple(modules))]
        mentions = []
        if nodes := self.symbols(phrase):
            mentions.append(Mention("symbol", phrase, tuple(nodes)))
        pieces = (piece.strip() for piece in (*_PLACEHOLDER.split(phrase), *_FLAG.findall(phrase)))
        for piece in dict.fromkeys(piece for piece in pieces if _length(piece) >= 5):
            if containing := self._nodes_containing(piece):
                mentions.append(Mention("string", piece, containing))
        return mentions

    def _nodes_containing(self, piece: str) -> tuple[Node, ...]:
        """The nodes whose code has this string, or none if it is too common to be evidence."""
        nodes = (
            self._finder.nodes[at]
            for at in self._finder.bodies.containing_all(terms.term_counts(piece))
        )
        candidates = [node for node in nodes if node.role != "test"]
        if len(candidates) > _MAX_CANDIDATES:
            return ()
        containing = tuple(node for node in candidates if piece in self._texts(node.file)[node.key])
        return containing if len(containing) <= _MAX_CONTAINING else ()

    def _node_texts(self, path: str) -> dict[int, str]:
        nodes = self._analysis.call_graph.by_file[path]
        texts = units.texts(self._analysis.lines(path), nodes)
        return {node.key: text for node, text in zip(nodes, texts, strict=True)}
