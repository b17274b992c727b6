"""What a text names in so many words: paths, symbols, and strings that few functions hold."""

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
from openlore_gov.foundation import documents
from openlore_gov.foundation.ranking import terms
from openlore_gov.graph.records import Node
from openlore_gov.graph.search import units

_QUOTED = re.compile(r"`([^`\n]{2,200})`|\"([^\"\n]{4,200})\"|“([^”\n]{4,200})”")
_BARE = re.compile(r"(?<![\w`/.-])(--[a-z][\w-]+|[\w./-]+/[\w.-]+\.\w+|\w+(?:_|[a-z][A-Z])\w+)")
_PLACEHOLDER = re.compile(r"<[^>]*>|\$?\{[^}]*\}|\[[^]]*\]|:\w+|\.\.\.|[*|\"']")
_FLAG = re.compile(r"--[a-z][\w-]+")
_SYMBOL = re.compile(r"[A-Za-z_$][\w$]*(?:(?:\.|::|#)[A-Za-z_]\w*)*")
_MAX_HOLDERS, _MAX_TRIED = 12, 150


class Mention(Struct, frozen=True):
    kind: Literal["path", "symbol", "string"]
    text: str
    nodes: tuple[Node, ...]  # For a path, its module.
    specs: int = 1  # How many make it.

    @property
    def weight(self) -> float:
        """Less the more places it fits and specs make it, and for a string the shorter it is."""
        length = min(1, len(self.text) / 20) if self.kind == "string" else 1
        return length / math.sqrt(len(self.nodes) * self.specs)


def _phrases(text: str) -> dict[str, None]:
    quoted = ("".join(each).strip() for each in _QUOTED.findall(text))
    return dict.fromkeys([*quoted, *_BARE.findall(text)])


class Mentions:
    def __init__(self, analysis: WorkTreeAnalysis) -> None:
        self._analysis, self._finder = analysis, code_search(analysis)
        self._by_name: dict[str, list[Node]] = {}
        for node in self._finder.nodes:
            if not node.symbol and node.role != "test":
                self._by_name.setdefault(node.name, []).append(node)
        self._found = functools.cache(self._find)
        self._texts = functools.cache(self._read)
        self._specs = Counter(
            phrase
            for project in analysis.projects
            for path in project.spec_paths.values()
            for phrase in _phrases(documents.decode(analysis.content(path), path))
        )

    def in_text(self, text: str) -> list[Mention]:
        found = (
            replace(each, specs=self._specs[phrase] or 1)
            for phrase in _phrases(text)
            for each in self._found(phrase)
        )
        return list({(each.kind, each.text): each for each in found}.values())

    def symbols(self, phrase: str) -> list[Node]:
        """What a phrase that is written as code defines. A plain word is too often only a word."""
        name, bracket, _ = phrase.partition("(")
        if not (_SYMBOL.fullmatch(name) and (bracket or re.search(r"[_.#:]|[a-z][A-Z]", name))):
            return []
        found = self._analysis.call_graph.matching(symbol_names.from_link(name))
        return [
            x
            for x in found
            if name.endswith(x.name) and x.role != "test" and self._analysis.holds(x.file)
        ]

    def files(self, ending: str) -> list[Node]:
        """The modules whose paths end so."""
        path = ending.removeprefix("./")
        namesakes = self._by_name.get(path.rpartition("/")[2], ())
        return [each for each in namesakes if f"/{each.file}".endswith(f"/{path}")]

    def _find(self, phrase: str) -> list[Mention]:
        path, _, symbol = phrase.partition("::")
        if files := self.files(path):
            named = [
                x
                for each in files
                if symbol
                for x in self._analysis.call_graph.matching(symbol, each.file)
            ]
            return [Mention("symbol" if named else "path", phrase, tuple(named or files))]
        found = [Mention("symbol", phrase, tuple(nodes))] if (nodes := self.symbols(phrase)) else []
        pieces = (each.strip() for each in (*_PLACEHOLDER.split(phrase), *_FLAG.findall(phrase)))
        for piece in dict.fromkeys(each for each in pieces if len(each) >= 5):
            if holders := self._holders(piece):
                found.append(Mention("string", piece, holders))
        return found

    def _holders(self, piece: str) -> tuple[Node, ...]:
        nodes = (self._finder.nodes[at] for at in self._finder.bodies.holding(terms.counted(piece)))
        likely = [node for node in nodes if node.role != "test"]
        if len(likely) > _MAX_TRIED:
            return ()
        found = tuple(node for node in likely if piece in self._texts(node.file)[node.key])
        return found if len(found) <= _MAX_HOLDERS else ()

    def _read(self, path: str) -> dict[int, str]:
        nodes = self._analysis.call_graph.by_file[path]
        texts = units.texts(self._analysis.lines(path), nodes)
        return {node.key: text for node, text in zip(nodes, texts, strict=True)}
