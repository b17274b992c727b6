"""How much speaks for each file as a spec's code, and for each function as a requirement's."""

import re
from collections.abc import Iterable

import numpy as np
from msgspec import Struct

from openlore_gov.analysis.searching import code_search
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links.mentions import Mention, Mentions
from openlore_gov.foundation.ranking import bm25, terms
from openlore_gov.foundation.ranking.bm25 import Scores, scaled
from openlore_gov.specs.parts import Part
from openlore_gov.specs.projects import is_inside

# Each kind of evidence is scaled to at most one. Weights add up to log odds.
_FOR_FILE = {"words": 1.8, "votes": 1.6, "mentions": 2.0, "path": 2.0, "names": 2.3, "history": 2.0}
_FOR_NODE = {
    "words": 7, "name": 2.5, "mentions": 4, "file": 4, "spec": 4, "tests": 3, "history": 1.5,
}  # fmt: skip
_NEIGHBOUR = 0.5
_SUBJECT = 3  # In "`a` SHALL call `b`", the requirement is a's.
_MODAL = re.compile(r"\b(?:SHALL|MUST)\b")
_BY_ROLE = {"product": 0, "tooling": -2, "example": -3, "test": -np.inf}


class Clues(Struct, frozen=True):
    """What is known of a requirement beside its words."""

    tested: dict[int, str] = {}  # A tagged test, by the key of each node that it calls.
    commits: dict[str, list[str]] = {}  # Those that changed it together with a file, by path.


class LogOdds(Struct, frozen=True):
    """Over the finder's files or nodes. The shares add up to one."""

    shares: Scores
    fit: Scores  # How much of the text's vocabulary each has, whatever the others have.
    query: terms.Query
    mentions: list[Mention]


class Scorer:
    def __init__(self, analysis: WorkTreeAnalysis) -> None:
        self._analysis, self.finder, self.mentions = (
            analysis,
            code_search(analysis),
            Mentions(analysis),
        )
        files = self.finder.files
        self.numbers = {each.path: at for at, each in enumerate(files)}
        self.file_of = np.repeat(np.arange(len(files)), np.diff(self.finder.bounds))

    def keep_to(self, root: str, inner: list[str]) -> None:
        """Call it before weighing: links lead to a project's code, not to that of inner ones."""
        self._root, self._inner = root, inner
        files, nodes = self.finder.files, self.finder.nodes
        outside = np.array([0 if self.is_own(each.path) else -np.inf for each in files], float)
        self._file_roles = outside + [_BY_ROLE[each.role] for each in files]
        self._node_roles = outside[self.file_of] + [_BY_ROLE[each.role] for each in nodes]

    def is_own(self, path: str) -> bool:
        return is_inside(path, self._root) and not any(is_inside(path, x) for x in self._inner)

    def of_spec(self, name: str, parts: list[Part], commits: dict[str, list[str]]) -> LogOdds:
        found, text = self.finder, "\n".join(f"{each.title}\n{each.text}" for each in parts)
        query, mentions = terms.passage_query(text, name), self.mentions.in_text(text)
        idfs = found.file_bodies.idfs(query)
        votes, is_code = np.zeros(len(found.files)), np.isfinite(self._node_roles)
        for part in (each for each in parts if each.requirement):
            scores = found.bodies.scores(terms.passage_query(part.text, part.requirement)) * is_code
            votes += scaled(np.maximum.reduceat(scores, found.bounds[:-1])) ** 2
        named = self._by_file(
            (x.file, each.weight)
            for each in mentions
            for x in {y.file: y for y in each.nodes}.values()
        )
        evidence = {
            "words": found.file_bodies.scores({t: query[t] * n for t, n in idfs.items()}),
            "votes": votes,
            "mentions": named,
            "path": found.paths.scores(terms.passage_query("", name)),
            "names": found.file_names.scores(query),
            "history": self._by_file((path, len(each)) for path, each in commits.items()),
        }
        shares = _shares(evidence, _FOR_FILE, self._file_roles)
        return LogOdds(shares, _fit(found.file_bodies, query), query, mentions)

    def of_requirement(self, part: Part, spec: LogOdds, clues: Clues) -> LogOdds:
        found = self.finder
        query = terms.passage_query(part.text, part.requirement)
        mentions = self.mentions.in_text(f"{part.requirement}\n{part.text}")
        named, tested = np.zeros(len(found.nodes)), np.zeros(len(found.nodes))
        subject = _MODAL.split(part.text, 1)[0] if _MODAL.search(part.text) else ""
        for each in mentions:
            is_subject = each.kind == "symbol" and each.text in subject
            weight = each.weight * (_SUBJECT if is_subject else 1)
            named[[found.positions[node.key] for node in each.nodes]] += weight
        tested[[found.positions[key] for key in clues.tested if key in found.positions]] = 2
        changed = self._by_file((path, len(each)) for path, each in clues.commits.items())
        evidence = {
            "words": found.bodies.scores(query),
            "name": found.names.scores(query),
            "mentions": named,
            "file": found.file_bodies.scores(query)[self.file_of],
            "spec": np.sqrt(spec.shares)[self.file_of],
            "tests": tested,
            "history": changed[self.file_of],
        }
        shares = _shares(evidence, _FOR_NODE, self._node_roles)
        lifted = shares.copy()
        for at in bm25.best(shares, 8):
            lifted[at] += _NEIGHBOUR * min(shares[at], sum(shares[x] for x in self._called(at)))
        return LogOdds(lifted / (lifted.sum() or 1), _fit(found.bodies, query), query, mentions)

    def _called(self, at: int) -> list[int]:
        """What a function calls is part of what it does."""
        keys = self._analysis.call_graph.callees(self.finder.nodes[at].key)
        return [self.finder.positions[key] for key in keys if key in self.finder.positions]

    def _by_file(self, amounts: Iterable[tuple[str, float]]) -> Scores:
        found = np.zeros(len(self.numbers))
        for path, amount in amounts:
            if path in self.numbers:
                found[self.numbers[path]] += amount
        return found


def _shares(evidence: dict[str, Scores], weights: dict[str, float], roles: Scores) -> Scores:
    """One faint mention or commit must not count in full for being the only one."""
    total, is_code = roles.copy(), np.isfinite(roles)
    if not is_code.any():
        return np.zeros(len(roles))
    for name, scores in evidence.items():
        least = 2 if name in ("mentions", "history") else 1e-9
        total += weights[name] * scores / max(least, scores.max(initial=0, where=is_code))
    odds: Scores = np.exp(total - total.max())
    return odds / float(odds.sum())


def _fit(postings: bm25.Postings, query: terms.Query) -> Scores:
    """A word that no code has counts as a rare one that is missing."""
    idfs = postings.idfs(query)
    usual = sum(idfs.values()) / (len(idfs) or 1)
    whole = sum(weight * idfs.get(term, usual) for term, weight in query.items())
    return postings.scores(query) / (whole or 1)
