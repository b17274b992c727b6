"""Ranking a project's requirements by how well their words describe a change."""

import heapq
from array import array
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.code import roles
from openlore_gov.drift import changed_text
from openlore_gov.drift.changed_text import ChangedText
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.edits import Edit
from openlore_gov.foundation.git.hunks import Hunk
from openlore_gov.foundation.ranking import terms
from openlore_gov.specs import formats, requirement_index, targets
from openlore_gov.specs.requirement_index import IndexedRequirement, RequirementIndex
from openlore_gov.specs.requirement_ranking import (
    FLOOR,
    LINK_FACTOR,
    Match,
    Passage,
    Ranker,
    relevances,
)

_FILES_CHECKED = 5
_ONLY_ADDS = 0.75  # New lines break a requirement less often than altered ones.


class FileMatch(Match, frozen=True):
    text: ChangedText
    is_test: bool


class Ranked(Struct, frozen=True):
    requirement: IndexedRequirement
    relevance: float  # To the whole change.
    file: FileMatch  # The closest one that is no test.
    closeness: float  # To that file alone.


class Ranking:
    """All of it is computed lazily."""

    def __init__(
        self,
        comparison: Comparison,
        edits: list[Edit],
        linked: set[tuple[str, str]],
        index: RequirementIndex | None = None,
    ) -> None:
        """`linked` has the spec and name of each requirement whose linked code changed.

        `index` takes the place of the head's own.
        """
        self._other_index = index
        self._comparison = comparison
        self._edits = edits
        self._linked = linked

    @cached_property
    def index(self) -> RequirementIndex | None:
        """None if there are no specs, or if no code but tests has changed."""
        if all(roles.is_test(self._path(edit)) for edit in self._code):
            return None
        return self._other_index or requirement_index.load(self._comparison.head)

    @property
    def texts(self) -> list[ChangedText]:
        """Empty if there is no requirement to compare them with."""
        return self.all_texts if self.index else []

    @cached_property
    def all_texts(self) -> list[ChangedText]:
        """The changes to code, configuration and tests."""
        base, head = self._comparison.base, self._comparison.head
        return changed_text.of_edits(base.snapshot, head.snapshot, self._code, head.cache)

    def knows(self, text: str) -> bool:
        """Whether any requirement could be quoting a text: one has a phrase of it."""
        assert self.index
        words = terms.stems(text)
        phrases = terms.with_phrases([text]).keys() - words
        return any(map(self.index.by_requirement.has, phrases or words))

    def closest_to(
        self, text: ChangedText, hunk: Hunk, count: int
    ) -> list[tuple[IndexedRequirement, float]]:
        """The requirements that describe one place best, each with its share of the best score.

        OpenSpec's compete only with each other, so that specs which merely inform cannot hide one.
        """
        assert self.index
        scores = self._match(text.narrowed_to(hunk)).scores
        shares: dict[int, float] = {}
        for rivals in (range(len(scores)), self._in_openspec):
            best = heapq.nlargest(count, rivals, key=scores.__getitem__)
            shares |= {n: scores[n] / scores[best[0]] for n in best if scores[n] > 0}
        return [(self.index.requirements[n], share) for n, share in shares.items()]

    def relevance(self, spec: str, requirement: str) -> float:
        """0 for a spec as a whole, and for a requirement that the change removes."""
        return self._relevance.get((spec, requirement), 0)

    def best(self, count: int) -> list[Ranked]:
        """The most relevant first, of those that fit some changed code which is no test."""
        by_relevance = sorted(enumerate(self._relevance.values()), key=lambda each: -each[1])
        ranked: list[Ranked] = []
        for number, relevance in by_relevance:
            if len(ranked) == count or relevance < FLOOR:
                break
            if found := self._ranked(number, relevance):
                ranked.append(found)
        return ranked

    def of(self, spec: str, requirement: str) -> Ranked | None:
        """None if it fits no changed code which is no test."""
        key = spec, requirement
        if key not in self._relevance:
            return None
        return self._ranked(list(self._relevance).index(key), self._relevance[key])

    def _ranked(self, number: int, relevance: float) -> Ranked | None:
        assert self.index
        files = (file for file in self._files if not file.is_test)
        file = max(files, key=lambda each: each.scores[number], default=None)
        if file is None or file.scores[number] < FLOOR:
            return None
        return Ranked(self.index.requirements[number], relevance, file, file.scores[number])

    @cached_property
    def _relevance(self) -> dict[tuple[str, str], float]:
        """In the order of the index."""
        if not (self.index and self._files):
            return {}
        by_key = {}
        for each, relevance in zip(self.index.requirements, relevances(self._files), strict=True):
            key = each.spec, each.name
            by_key[key] = relevance * LINK_FACTOR if key in self._linked else relevance
        return by_key

    @cached_property
    def _in_openspec(self) -> list[int]:
        """The numbers of the requirements of OpenSpec's specs and deltas."""
        assert self.index
        names = (formats.OPENSPEC.name, formats.DELTA.name)
        sources = (self.index.sources[each.sources[0]] for each in self.index.requirements)
        return [number for number, source in enumerate(sources) if source.format in names]

    @cached_property
    def _code(self) -> list[Edit]:
        return [edit for edit in self._edits if self._is_behaviour(edit)]

    @cached_property
    def _files(self) -> list[FileMatch]:
        if self.index is None:
            return []
        matches = []
        for text in self.texts:
            code, tests = text.split_off_tests()
            if code.hunks:
                matches.append(self._match(code))
            if tests.hunks:
                matches.append(replace(self._match(tests), is_test=True))
        matches.sort(key=lambda match: -max(match.scores, default=0))
        # A change of comments or layout affects nothing. Telling needs a parser, so only the
        # closest files are checked, until enough of them have really changed.
        kept: list[FileMatch] = []
        for match in matches:
            if len(kept) >= _FILES_CHECKED or match.text.edit.changed:
                kept.append(match)
        return kept

    def _match(self, text: ChangedText) -> FileMatch:
        path = self._path(text.edit)
        passage = Passage(
            path=path,
            lines=text.added,
            replaced=text.removed,
            surroundings=text.surroundings,
            headers=text.headers,
            introductions=text.introductions,
            uses=text.uses,
        )
        match = self._ranker.match(passage)
        scores = match.scores
        if not passage.replaced:
            scores = array("f", (score * _ONLY_ADDS for score in scores))
        return FileMatch(match.query, scores, text, roles.is_test(path))

    @cached_property
    def _ranker(self) -> Ranker:
        assert self.index
        return Ranker(self.index)

    def _is_behaviour(self, edit: Edit) -> bool:
        """Whether a file is the product's own code or configuration, or a test of it."""
        if any(blob and blob.is_submodule for blob in (edit.change.old, edit.change.new)):
            return False
        return self._comparison.may_have_behaviour(edit.change.path)

    def _path(self, edit: Edit) -> str:
        return targets.relative(self._comparison.head.root, edit.change.path)
