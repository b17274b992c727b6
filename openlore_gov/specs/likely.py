"""The requirements that are likely to describe some code or a task, by the gate's own ranking."""

import functools
from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct

from openlore_gov.code import excerpts
from openlore_gov.foundation.ranking import terms
from openlore_gov.foundation.ranking.tfidf import Vector
from openlore_gov.specs import clause_fit, requirement_index, targets
from openlore_gov.specs.project import Project
from openlore_gov.specs.requirement_index import RequirementIndex
from openlore_gov.specs.requirement_ranking import FLOOR, Match, Passage, Ranker

MAX_LIKELY = 5
# A whole function has more words in common with any requirement than a few changed lines have.
_FLOOR_FOR_CODE = 3 * FLOOR
_SHARE_OF_BEST = 0.6
_MIN_SHARED_WORDS = 2

Key = tuple[str, str]  # A spec, and the name of one of its requirements.


class Fit(Struct, frozen=True, kw_only=True):
    """A requirement, with the clause of it that fits best."""

    project: str
    spec: str
    name: str
    relevance: float
    clause: str
    path: str  # The clause's file: the spec, or a delta in an open change.
    line: int
    is_only_proposed: bool = False  # So far it is only in an open change.
    is_history: bool = False


class TextMatch(Match, frozen=True):
    words: frozenset[int]  # The terms of the text that was matched.


class Matcher:
    """Compares code and tasks with one project's requirements, which it knows by number."""

    def __init__(self, project: Project, index: RequirementIndex) -> None:
        self.project, self.index = project, index
        self.keys: list[Key] = [(each.spec, each.name) for each in index.requirements]
        self.numbers = {key: number for number, key in enumerate(self.keys)}
        self._ranker = Ranker(index)
        self._words = functools.cache(self._words_of)
        self._rejected = functools.cache(project.rejected)

    @classmethod
    def of(cls, project: Project) -> "Matcher | None":
        """None if the project has no requirement."""
        index = requirement_index.load(project)
        return cls(project, index) if index and index.requirements else None

    def match_code(
        self, path: str, file: list[str], symbol: str = "", spans: Iterable[tuple[int, int]] = ()
    ) -> TextMatch:
        """Match a whole file, or a symbol in it, with the comments above that symbol.

        `spans` has the first and last line of each piece of the symbol, counted from 1.
        """
        lines = file
        if symbol:
            positions: set[int] = set()
            for first, last in spans:
                if first <= len(file):
                    positions.update(range(excerpts.first_line(file, first) - 1, last))
            lines = [file[at] for at in sorted(positions) if at < len(file)]
        passage = Passage(
            path=targets.relative(self.project.root, path),
            lines=lines,
            surroundings=lines,
            headers=[symbol],
        )
        return _with_words(self._ranker.match(passage), lines)

    def match_task(self, task: str) -> TextMatch:
        lines = task.splitlines()
        passage = Passage(path="", lines=lines, surroundings=lines)
        return _with_words(self._ranker.match(passage), lines)

    def likely_for_code(
        self, match: TextMatch, path: str, symbol: str, linked: Collection[Key]
    ) -> list[Fit]:
        """The best first. Those that are `linked`, or whose link was rejected, are left out."""
        return [
            self.fit(number, match.query, match.scores[number])
            for number in self.fitting(match)
            if self.keys[number] not in linked and not self.is_rejected(number, path, symbol)
        ]

    def fitting(self, match: TextMatch) -> list[int]:
        """The requirements that fit some code well, the best first."""
        numbers = leading(match.scores, _FLOOR_FOR_CODE)
        return [number for number in numbers if self.shares_words(number, match.words)]

    def shares_words(self, number: int, words: frozenset[int]) -> bool:
        """Whether a requirement has two of these words, or the only one.

        Among a few short requirements, one stray word is enough for a high score.
        """
        shared = len(words & self._words(number))
        return shared >= _MIN_SHARED_WORDS or shared == len(words) == 1

    def is_rejected(self, number: int, path: str, symbol: str) -> bool:
        spec, name = self.keys[number]
        is_readable = not self.project.faults
        return is_readable and (name, path, symbol) in self._rejected(spec)

    def fit(self, number: int, query: Vector, relevance: float) -> Fit:
        requirement = self.index.requirements[number]
        path, text, line = self.index.sources[requirement.sources[0]].path, "", 1
        if stated := self.index.clauses_of(self.project, requirement):
            path, clause = clause_fit.best_clause(stated, query)
            text, line = clause.in_context, clause.line
        return Fit(
            project=self.project.root,
            spec=requirement.spec,
            name=requirement.name,
            relevance=relevance,
            clause=text,
            path=path,
            line=line,
            is_only_proposed=self.index.is_only_proposed(requirement),
            is_history=self.project.is_history(requirement.spec),
        )

    def _words_of(self, number: int) -> frozenset[int]:
        requirement = self.index.requirements[number]
        stated = self.index.clauses_of(self.project, requirement)
        texts = [requirement.name, *(clause.in_context for _, clause in stated)]
        return terms.without_phrases("\n".join(texts))


def leading(scores: Sequence[float], floor: float) -> list[int]:
    """The positions of the few highest scores that reach the floor and are near the best."""
    least = max(floor, _SHARE_OF_BEST * max(scores, default=0))
    positions = [at for at, score in enumerate(scores) if score >= least]
    return sorted(positions, key=lambda at: -scores[at])[:MAX_LIKELY]


def _with_words(match: Match, lines: list[str]) -> TextMatch:
    return TextMatch(match.query, match.scores, terms.without_phrases("\n".join(lines)))
