"""Ranking functions and files for a query."""

import posixpath

import msgspec
import numpy as np
from msgspec import Struct

from openlore_gov.code import excerpts
from openlore_gov.foundation.cache import digest_of_sources
from openlore_gov.foundation.ranking import bm25, terms
from openlore_gov.foundation.ranking.bm25 import Postings, Scores, scaled
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.graph import workers
from openlore_gov.graph.call_graph import CallGraph
from openlore_gov.graph.gather import Progress
from openlore_gov.graph.index import Index, IndexedFile
from openlore_gov.graph.records import Node
from openlore_gov.graph.search import units

# The weights of the evidence for a file. Each kind is first scaled so that the best file scores 1.
_TEXT = 3.3
_BEST_NODE = 2.4
_PATH = 2.6
_TESTS = 1.0
_NAMES = 0.8
_SIZE = 1.0
_MEANING = 2.0
# The weights of a match in a node's name, relative to one in its text.
_NAME = 0.5
_EXACT_NAME = 0.5
_BY_KIND = {"function": 1, "method": 1, "class": 0.7, "module": 0.6}
_BY_ROLE = {"product": 1, "example": 0.6, "tooling": 0.6, "test": 0.5}


class Hit(Struct, frozen=True):
    node: Node
    score: float


class CodeSearch:
    """Searches the files inside one folder."""

    def __init__(
        self,
        workspace: Workspace,
        index: Index,
        call_graph: CallGraph,
        root: str,
        progress: Progress,
    ) -> None:
        self._call_graph = call_graph
        prefix = f"{root}/" if root else ""
        self.files = [
            file
            for file in index.files()
            if file.path in call_graph.by_file and file.path.startswith(prefix)
        ]
        self.nodes = [node for each in self.files for node in call_graph.by_file[each.path]]
        self.positions = {node.key: position for position, node in enumerate(self.nodes)}
        counts = _counts(workspace, index, call_graph, self.files, progress)
        sizes = [len(call_graph.by_file[file.path]) for file in self.files]
        ones = [1] * len(self.files)
        self.bounds = np.cumsum([0, *sizes])
        self.bodies = Postings([each.bodies for each in counts], sizes)
        self.names = Postings([each.names for each in counts], sizes, 0.5)
        self.file_bodies = Postings([each.file_body for each in counts], ones, 0.5)
        self.file_names = Postings([each.file_names for each in counts], ones, 0.3)
        paths = (terms.term_counts(posixpath.splitext(each.path)[0]) for each in self.files)
        self.paths = Postings([bm25.pack([each]) for each in paths], ones, 0.5)
        self.sizes = scaled(np.log1p([each.lines for each in self.files]))
        self._kinds = np.array([_BY_KIND[node.kind] for node in self.nodes], float)
        self._roles = np.array([_BY_ROLE[node.role] for node in self.nodes], float)
        self._is_test = np.array([node.role == "test" for node in self.nodes], bool)
        self._file_roles = np.array([_BY_ROLE[each.role] for each in self.files], float)
        self._is_test_file = np.array([each.role == "test" for each in self.files], bool)
        self._tests, self._tested, self._shares = self._test_links()

    def nodes_for(self, text: str, likeness: Scores | None = None) -> Scores:
        """A score for each of `nodes`. `likeness` has the same order."""
        scores = scaled(self._word_scores(terms.query(text), text))
        if likeness is not None:
            scores = scores + likeness
        return scaled(scores * self._kinds * self._roles)

    def files_for(self, text: str, limit: int, likeness: Scores | None = None) -> list[list[Hit]]:
        """The best files, each as its best nodes. The first of these has the file's score."""
        if not self.files:
            return []
        query = terms.query(text)
        by_words = self._word_scores(query, text)
        starts = self.bounds[:-1]
        wants_tests = not query.keys().isdisjoint(terms.of_word("test"))
        if wants_tests:
            roles, node_scores = self._file_roles, by_words
        else:
            roles = np.where(self._is_test_file, 0.0, self._file_roles)
            node_scores = np.where(self._is_test, 0.0, by_words)
        evidence = [
            (_TEXT, self.file_bodies.scores(query)),
            (_BEST_NODE, np.maximum.reduceat(node_scores, starts)),
            (_PATH, self.paths.scores(query)),
            (_NAMES, self.file_names.scores(query)),
            (_TESTS, self.votes_of_tests(by_words)),
        ]
        if likeness is not None:
            evidence.append((_MEANING, np.maximum.reduceat(likeness, starts)))
            node_scores = scaled(node_scores) + likeness
        total = np.sum([weight * scaled(scores * roles) for weight, scores in evidence], axis=0)
        # Size adds to the score of a file that matches, but is no match by itself.
        total = scaled(np.where(total > 0, total + _SIZE * self.sizes * roles, total))
        node_scores = node_scores * self._kinds
        return [self._hits(file, node_scores, total[file]) for file in bm25.best(total, limit)]

    def votes_of_tests(self, scores: Scores) -> Scores:
        """For each file, the best share that it gets of the score of a test that uses it."""
        votes = np.zeros(len(self.files))
        np.maximum.at(votes, self._tested, scores[self._tests] * self._shares)
        return votes

    def _hits(self, file: int, scores: Scores, top: float) -> list[Hit]:
        first, end = self.bounds[file : file + 2]
        in_file = scaled(scores[first:end])
        hits = [
            Hit(self.nodes[first + offset], float(top * in_file[offset]))
            for offset in bm25.best(in_file, 8)
        ]
        return hits or [Hit(self.nodes[first], float(top))]

    def _word_scores(self, query: terms.Query, text: str) -> Scores:
        scores = self.bodies.scores(query) + _NAME * self.names.scores(query)
        bonus = _EXACT_NAME * scores.max(initial=0)
        for name in terms.identifiers(text):
            for node in self._call_graph.matching(name):
                if node.key in self.positions:
                    scores[self.positions[node.key]] += bonus
        return scores

    def _test_links(self) -> tuple[bm25.Positions, bm25.Positions, Scores]:
        """Each test, the files that it uses, and each file's share of the test's score.

        The more files a test uses, the smaller each share is.
        """
        numbers = {
            file.path: position
            for position, file in enumerate(self.files)
            if file.role == "product"
        }
        tests = []
        tested = []
        shares = []
        call_graph = self._call_graph
        for position in np.flatnonzero(self._is_test).tolist():
            edges = call_graph.edges_from(self.nodes[position].key)
            used = {call_graph.nodes[edge.target].file for edge in edges} & numbers.keys()
            for path in used:
                tests.append(position)
                tested.append(numbers[path])
                shares.append(len(used) ** -0.5)
        return np.array(tests, np.intp), np.array(tested, np.intp), np.array(shares, float)


def _counts(
    workspace: Workspace,
    index: Index,
    call_graph: CallGraph,
    files: list[IndexedFile],
    progress: Progress,
) -> list[units.Counts]:
    version = index.state.version + digest_of_sources(
        "graph/search/*.py", "foundation/ranking/*.py"
    )
    oids = {file.path: file.oid for file in files}
    keys = {file.path: f"{version}{posixpath.splitext(file.path)[1]}{file.oid}" for file in files}
    cached = workspace.cache.load_many("terms", keys.values())
    unread = [path for path, key in keys.items() if key not in cached]

    def read(path: str) -> bytes:
        lines = excerpts.lines_of(workspace.objects.read(oids[path]))
        return msgspec.msgpack.encode(units.counts(lines, call_graph.by_file[path]))

    results = progress(
        "Indexing", len(unread), workers.parallel_map(read, unread, workspace.objects)
    )
    computed = dict(zip(map(keys.__getitem__, unread), results, strict=True))
    workspace.cache.store_many("terms", computed)
    cached |= computed
    return [msgspec.msgpack.decode(cached[key], type=units.Counts) for key in keys.values()]
