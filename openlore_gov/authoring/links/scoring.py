"""Scoring how likely each file is to implement a spec, and each function a requirement."""

import re
from collections.abc import Iterable

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.analysis.searching import Search, code_search
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links.evidence.pointers import Pointer
from openlore_gov.authoring.links.mentions import Mention, Mentions
from openlore_gov.foundation import cjk
from openlore_gov.foundation.ranking import bm25, terms
from openlore_gov.foundation.ranking.bm25 import Scores, scaled
from openlore_gov.specs.outline import Part
from openlore_gov.specs.projects import is_inside

# Each kind of evidence is scaled to at most one. The weighted sum is taken as log odds.
_FILE_WEIGHTS = {
    "words": 1.8,
    "votes": 1.6,
    "mentions": 2.0,
    "path": 2.0,
    "names": 2.3,
    "history": 2.0,
}
_NODE_WEIGHTS = {
    "words": 7, "name": 2.5, "mentions": 4, "file": 4, "spec": 4, "tests": 3, "history": 1.5,
}  # fmt: skip
_SPEC_POINTERS = 0.5  # How much a pointer from the whole spec counts for each requirement.
_CALLEE_WEIGHT = 0.5  # How much of its callees' probability a function gains.
_SUBJECT_WEIGHT = 3  # In "`a` SHALL call `b`", the requirement is about `a`.
_MISSING_BIGRAM = 0.5
_MEANING_WEIGHT = 4  # Of an embedding model, in log odds.
_MODAL = re.compile(r"\b(?:SHALL|MUST|shall)\b|必[须須]|[应應][当當该該]", re.ASCII)
_ROLE_PRIORS = {"product": 0, "tooling": -2, "example": -3, "test": -np.inf}


class Clues(Struct, frozen=True):
    """The evidence for a requirement that does not come from its text."""

    tested: dict[int, str] = {}  # For the key of each node, a tagged test that calls it.
    commits: dict[str, list[str]] = {}  # For each path, the commits that changed both.
    pointers: list[Pointer] = []  # What the spec's own format tells.


class Ranking(Struct, frozen=True):
    """How well a text matches each of the code search's files, or each of its nodes."""

    shares: Scores  # Probabilities, which add up to one.
    fit: Scores  # How much of the text's vocabulary each has, regardless of the others.
    query: terms.Query
    mentions: list[Mention]
    pointed: Scores  # The weight of the pointers to each.
    model_note: str = ""  # That an embedding model took part, or why it could not.


class Scorer:
    def __init__(self, analysis: WorkTreeAnalysis) -> None:
        self._analysis = analysis
        self.finder = code_search(analysis)
        self.mentions = Mentions(analysis)
        files = self.finder.files
        self.file_positions = {each.path: at for at, each in enumerate(files)}
        # For each node, the position of its file.
        self.file_of = np.repeat(np.arange(len(files)), np.diff(self.finder.bounds))

    def restrict_to(self, root: str, inner: list[str]) -> None:
        """Call this before scoring. Only a project's own code counts, not that of `inner` ones."""
        self._root, self._inner = root, inner
        files, nodes = self.finder.files, self.finder.nodes
        outside = np.array(
            [0 if self.is_in_project(each.path) else -np.inf for each in files], float
        )
        self._file_priors = outside + [_ROLE_PRIORS[each.role] for each in files]
        self._node_priors = outside[self.file_of] + [_ROLE_PRIORS[each.role] for each in nodes]

    def is_in_project(self, path: str) -> bool:
        return is_inside(path, self._root) and not any(
            is_inside(path, root) for root in self._inner
        )

    def of_spec(self, name: str, parts: list[Part], clues: Clues) -> Ranking:
        finder, text = self.finder, "\n".join(f"{each.title}\n{each.text}" for each in parts)
        query, mentions = terms.passage_query(text, name), self.mentions.in_text(text)
        idfs = finder.file_bodies.idfs(query)
        votes, is_code = np.zeros(len(finder.files)), np.isfinite(self._node_priors)
        # Each requirement votes for the files that have its best matching functions.
        for part in parts:
            if not part.requirement:
                continue
            scores = finder.bodies.scores(terms.passage_query(part.text, part.name_in_words))
            scores = np.where(is_code, scores, 0)
            votes += scaled(np.maximum.reduceat(scores, finder.bounds[:-1])) ** 2
        named = self._by_file(
            (path, mention.weight)
            for mention in mentions
            for path in {node.file for node in mention.nodes}
        )
        evidence = {
            "words": finder.file_bodies.scores(
                {term: query[term] * idf for term, idf in idfs.items()}
            ),
            "votes": votes,
            "mentions": named,
            "path": finder.paths.scores(terms.passage_query("", name)),
            "names": finder.file_names.scores(query),
            "history": self._by_file((path, len(each)) for path, each in clues.commits.items()),
        }
        pointed = self._by_file((each.path, each.weight) for each in clues.pointers)
        shares = _shares(evidence, _FILE_WEIGHTS, self._file_priors + pointed)
        fit = finder.file_bodies.scores(query) / _total_weight(finder.file_bodies, query, text)
        return Ranking(shares, fit, query, mentions, pointed)

    def of_requirement(self, part: Part, spec: Ranking, clues: Clues) -> Ranking:
        finder = self.finder
        query = terms.passage_query(part.text, part.name_in_words)
        mentions = self.mentions.in_text(f"{part.name_in_words}\n{part.text}")
        named, tested = np.zeros(len(finder.nodes)), np.zeros(len(finder.nodes))
        subject = _MODAL.split(part.text, 1)[0] if _MODAL.search(part.text) else ""
        for mention in mentions:
            weight = mention.weight
            if mention.kind == "symbol" and mention.text in subject:
                weight *= _SUBJECT_WEIGHT
            named[[finder.positions[node.key] for node in mention.nodes]] += weight
        tested[[finder.positions[key] for key in clues.tested if key in finder.positions]] = 2
        changed = self._by_file((path, len(each)) for path, each in clues.commits.items())
        evidence = {
            "words": finder.bodies.scores(query),
            "name": finder.names.scores(query),
            "mentions": named,
            "file": finder.file_bodies.scores(query)[self.file_of],
            "spec": np.sqrt(spec.shares)[self.file_of],
            "tests": tested,
            "history": changed[self.file_of],
        }
        pointed = self._pointed(clues.pointers)
        priors = self._node_priors + pointed + _SPEC_POINTERS * spec.pointed[self.file_of]
        shares = _shares(evidence, _NODE_WEIGHTS, priors)
        # What a function calls is part of what it does, so likely callees make it likelier.
        lifted = shares.copy()
        for at in bm25.best(shares, 8):
            lifted[at] += _CALLEE_WEIGHT * min(
                shares[at], sum(shares[callee] for callee in self._callees(at))
            )
        fit = evidence["words"] / _total_weight(finder.bodies, query, part.text)
        return Ranking(lifted / (lifted.sum() or 1), fit, query, mentions, pointed)

    def with_meaning(self, part: Part, ranking: Ranking) -> Ranking:
        """Reorder the nodes for a CJK requirement by the embedding model, if one is set up.

        The best share never grows, as a model is no reason to be sure of a link.
        """
        if not any(map(cjk.is_word, part.text)) or not ranking.shares.any():
            return ranking
        search = Search(self._analysis, f"{part.title}\n{part.text}")
        likeness = search.likeness()
        if likeness is None:
            return replace(ranking, model_note=search.mode.note)
        odds = ranking.shares * np.exp(_MEANING_WEIGHT * likeness)
        shares = odds * min(1 / odds.sum(), ranking.shares.max() / odds.max())
        return replace(ranking, shares=shares, model_note="ranked with the embedding model")

    def _pointed(self, pointers: list[Pointer]) -> Scores:
        """For each node, the weight of the pointers to it and to its file."""
        to_files = ((each.path, each.weight) for each in pointers if each.node is None)
        pointed = self._by_file(to_files)[self.file_of]
        for each in pointers:
            if each.node is not None and each.node in self.finder.positions:
                pointed[self.finder.positions[each.node]] += each.weight
        return pointed

    def _callees(self, at: int) -> list[int]:
        """The positions of the nodes that the node at this position calls."""
        keys = self._analysis.call_graph.callees(self.finder.nodes[at].key)
        return [self.finder.positions[key] for key in keys if key in self.finder.positions]

    def _by_file(self, amounts: Iterable[tuple[str, float]]) -> Scores:
        totals = np.zeros(len(self.file_positions))
        for path, amount in amounts:
            if path in self.file_positions:
                totals[self.file_positions[path]] += amount
        return totals


def _shares(evidence: dict[str, Scores], weights: dict[str, float], priors: Scores) -> Scores:
    """Combine the evidence into probabilities, by a softmax over its weighted sum."""
    total, is_code = priors.copy(), np.isfinite(priors)
    if not is_code.any():
        return np.zeros(len(priors))
    for name, scores in evidence.items():
        # One faint mention or commit must not count in full just because it is the only one.
        least = 2 if name in ("mentions", "history") else 1e-9
        total += weights[name] * scores / max(least, scores.max(initial=0, where=is_code))
    odds: Scores = np.exp(total - total.max())
    return odds / float(odds.sum())


def _total_weight(postings: bm25.Postings, query: terms.Query, text: str) -> float:
    """The score that a document would approach if it had all the words of a query.

    A word that is nowhere in the code counts as missing, with the mean IDF of the other words.
    A CJK bigram counts less, as about half of them lie across two words.
    """
    idfs = postings.idfs(query)
    mean_idf = sum(idfs.values()) / (len(idfs) or 1)
    expected = dict.fromkeys(terms.of_cjk(text), _MISSING_BIGRAM * mean_idf) | idfs
    total = sum(weight * expected.get(term, mean_idf) for term, weight in query.items())
    return total or 1
