"""Ranking the ADRs in force by how well their words describe a change."""

import math
import posixpath
from collections.abc import Mapping
from functools import cached_property

from msgspec import Struct

from openlore_gov.code import roles
from openlore_gov.drift.changed_text import ChangedText
from openlore_gov.foundation.ranking import terms
from openlore_gov.foundation.ranking.tfidf import TfidfIndex, Vector
from openlore_gov.specs import adr_citations, targets
from openlore_gov.specs.records import Adr

# The weights of the views of a changed file that are compared with each ADR.
_ALTERED_WORDS, _LINES, _PATH, _HEADERS = 0.34, 0.6, 0.26, 0.2
_CITED = 0.3  # Shared among the ADRs whose labels are in or above the changed lines.
_FILES_COUNTED = 3  # For each ADR, the closest ones.
_FILES_CHECKED = 5


class FileMatch(Struct, frozen=True):
    text: ChangedText
    is_test: bool
    query: Vector
    scores: list[float]  # For each ADR of the index.
    cited: set[int]  # The positions of those that the changed code cites.

    @property
    def path(self) -> str:
        return self.text.edit.change.path


class AdrRanking:
    def __init__(
        self, adrs: list[Adr], index: TfidfIndex, texts: list[ChangedText], root: str
    ) -> None:
        self._adrs = adrs
        self._index = index
        self._texts = texts
        self._root = root

    def relevance(self, number: int, factors: Mapping[str, float]) -> float:
        """How well an ADR describes the whole change. `factors` weighs files by their path."""
        scores = sorted(file.scores[number] * factors.get(file.path, 1) for file in self._files)
        return math.hypot(*scores[-_FILES_COUNTED:])

    def closest(self, number: int, factors: Mapping[str, float]) -> list[FileMatch]:
        """The files that make up an ADR's relevance. Tests come last."""
        files = (file for file in self._files if file.scores[number])
        best = sorted(files, key=lambda file: -file.scores[number] * factors.get(file.path, 1))
        changed = (file for file in best[:_FILES_COUNTED] if file.text.edit.changed)
        return sorted(changed, key=lambda file: file.is_test)

    def file(self, path: str) -> FileMatch | None:
        return next((file for file in self._files if file.path == path), None)

    @cached_property
    def _files(self) -> list[FileMatch]:
        matches = []
        for text in self._texts:
            path = targets.relative(self._root, text.edit.change.path)
            code, tests = text.split_off_tests()
            if code.hunks:
                matches.append(self._match(code, path, is_test=roles.is_test(path)))
            if tests.hunks:
                matches.append(self._match(tests, path, is_test=True))
        matches.sort(key=lambda match: -max(match.scores))
        # Telling a change of comments or layout takes a parser, so only the closest are checked.
        kept: list[FileMatch] = []
        for match in matches:
            if len(kept) >= _FILES_CHECKED or match.text.edit.changed:
                kept.append(match)
        return kept

    def _match(self, text: ChangedText, path: str, *, is_test: bool) -> FileMatch:
        removed, added = terms.of_code(text.removed), terms.of_code(text.added)
        views = [
            (_ALTERED_WORDS, (removed - added) + (added - removed)),
            (_LINES, removed + added),
            (_PATH, terms.with_phrases([posixpath.splitext(path)[0]])),
            (_HEADERS, terms.of_code([*text.headers, *text.introductions])),
        ]
        # A project may have only a few ADRs, whose words then cover little of any change.
        query = self._index.query(views, counts_unknown=True)
        scores = self._index.scores(query)
        lines = "\n".join([*text.removed, *text.added, *text.introductions])
        citations = adr_citations.cited(lines, self._adrs)
        cited = set()
        for number, adr in enumerate(self._adrs if citations else []):
            if times := citations[adr_citations.of(adr)]:
                scores[number] += _CITED * times / (citations.total() + 1)
                cited.add(number)
        return FileMatch(text, is_test, query, scores, cited)
