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
from openlore_gov.graph.index import Index, SourceFile
from openlore_gov.graph.records import Node
from openlore_gov.graph.search import units

# What speaks for a file. Each is first scaled, so that the best file has one.
_TEXT, _BEST_NODE, _PATH, _TESTS, _NAMES, _SIZE, _MEANING = 3.3, 2.4, 2.6, 1.0, 0.8, 1.0, 2.0
_NAME, _EXACT_NAME = 0.5, 0.5  # For a node, beside its text.
_BY_KIND = {"function": 1, "method": 1, "class": 0.7, "module": 0.6}
_BY_ROLE = {"product": 1, "example": 0.6, "tooling": 0.6, "test": 0.5}


class Hit(Struct, frozen=True):
    node: Node
    score: float


class CodeSearch:
    """Over the files inside one folder."""

    def __init__(
        self,
        workspace: Workspace,
        index: Index,
        call_graph: CallGraph,
        root: str,
        progress: Progress,
    ) -> None:
        self._call_graph = call_graph
        prefix = f"{root}/" * bool(root)
        self.files = [
            x for x in index.files() if x.path in call_graph.by_file and x.path.startswith(prefix)
        ]
        self.nodes = [node for each in self.files for node in call_graph.by_file[each.path]]
        self.positions = {node.key: at for at, node in enumerate(self.nodes)}
        counts = _counts(workspace, index, call_graph, self.files, progress)
        sizes, ones = [len(call_graph.by_file[x.path]) for x in self.files], [1] * len(self.files)
        self.bounds = np.cumsum([0, *sizes])
        self.bodies = Postings([each.bodies for each in counts], sizes)
        self.names = Postings([each.names for each in counts], sizes, 0.5)
        self.file_bodies = Postings([each.file_body for each in counts], ones, 0.5)
        self.file_names = Postings([each.file_names for each in counts], ones, 0.3)
        paths = (terms.counted(posixpath.splitext(each.path)[0]) for each in self.files)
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
        scores = scaled(self._plain(terms.query(text), text))
        if likeness is not None:
            scores = scores + likeness
        return scaled(scores * self._kinds * self._roles)

    def files_for(self, text: str, limit: int, likeness: Scores | None = None) -> list[list[Hit]]:
        """The best files, each as its best nodes. The first of these has the file's score."""
        if not self.files:
            return []
        query = terms.query(text)
        plain, starts = self._plain(query, text), self.bounds[:-1]
        wants_tests = not query.keys().isdisjoint(terms.of_word("test"))
        counting = ~self._is_test_file | wants_tests
        own = plain * (~self._is_test | wants_tests)
        evidence = [
            (_TEXT, self.file_bodies.scores(query)),
            (_BEST_NODE, np.maximum.reduceat(own, starts)),
            (_PATH, self.paths.scores(query)),
            (_NAMES, self.file_names.scores(query)),
            (_TESTS, self.votes_of_tests(plain)),
        ]
        if likeness is not None:
            evidence.append((_MEANING, np.maximum.reduceat(likeness, starts)))
            own = scaled(own) + likeness
        roles = self._file_roles * counting
        total = np.sum([weight * scaled(scores * roles) for weight, scores in evidence], axis=0)
        total = scaled(total + _SIZE * self.sizes * roles * (total > 0))
        own = own * self._kinds
        return [self._hits(at, own, total[at]) for at in bm25.best(total, limit)]

    def votes_of_tests(self, scores: Scores) -> Scores:
        """For each file, from the scores of nodes."""
        votes = np.zeros(len(self.files))
        np.maximum.at(votes, self._tested, scores[self._tests] * self._shares)
        return votes

    def _hits(self, file: int, scores: Scores, top: float) -> list[Hit]:
        first, end = self.bounds[file : file + 2]
        own = scaled(scores[first:end])
        hits = [Hit(self.nodes[first + at], float(top * own[at])) for at in bm25.best(own, 8)]
        return hits or [Hit(self.nodes[first], float(top))]

    def _plain(self, query: terms.Query, text: str) -> Scores:
        scores = self.bodies.scores(query) + _NAME * self.names.scores(query)
        bonus = _EXACT_NAME * scores.max(initial=0)
        for name in terms.identifiers(text):
            for node in self._call_graph.matching(name):
                if node.key in self.positions:
                    scores[self.positions[node.key]] += bonus
        return scores

    def _test_links(self) -> tuple[bm25.Positions, bm25.Positions, Scores]:
        """A test that fits the words speaks for the files that it uses, and less if many."""
        numbers = {x.path: at for at, x in enumerate(self.files) if x.role == "product"}
        tests, tested, shares, call_graph = [], [], [], self._call_graph
        for at in np.flatnonzero(self._is_test).tolist():
            edges = call_graph.edges_from(self.nodes[at].key)
            used = {call_graph.nodes[edge.target].file for edge in edges} & numbers.keys()
            for path in used:
                tests.append(at)
                tested.append(numbers[path])
                shares.append(len(used) ** -0.5)
        return np.array(tests, np.intp), np.array(tested, np.intp), np.array(shares, float)


def _counts(
    workspace: Workspace,
    index: Index,
    call_graph: CallGraph,
    files: list[SourceFile],
    progress: Progress,
) -> list[units.Counts]:
    version = index.state.version + digest_of_sources(
        "graph/search/*.py", "foundation/ranking/*.py"
    )
    oids = {each.path: each.oid for each in files}
    keys = {each.path: f"{version}{posixpath.splitext(each.path)[1]}{each.oid}" for each in files}
    known = workspace.cache.load_many("terms", keys.values())
    unread = [path for path, key in keys.items() if key not in known]

    def read(path: str) -> bytes:
        lines = excerpts.lines_of(workspace.objects.read(oids[path]))
        return msgspec.msgpack.encode(units.counts(lines, call_graph.by_file[path]))

    results = progress(
        "Indexing", len(unread), workers.parallel_map(read, unread, workspace.objects)
    )
    made = dict(zip(map(keys.__getitem__, unread), results, strict=True))
    workspace.cache.store_many("terms", made)
    known |= made
    return [msgspec.msgpack.decode(known[key], type=units.Counts) for key in keys.values()]
