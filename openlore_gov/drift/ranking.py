"""Ranking a project's requirements by how well their words describe a change.

Each changed file is one query, made of several views of it. docs/benchmarks.md has the accuracy.
"""

import posixpath
import re

from msgspec import Struct

from openlore_gov.code import roles
from openlore_gov.drift import changed_text
from openlore_gov.drift.changed_text import ChangedText
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.edits import Edit
from openlore_gov.foundation.ranking import terms
from openlore_gov.foundation.ranking.tfidf import Vector
from openlore_gov.specs import requirement_index, targets
from openlore_gov.specs.requirement_index import IndexedRequirement, RequirementIndex

# The weights of the views that are compared with each requirement.
_ALTERED_WORDS, _CHANGED_LINES, _SURROUNDINGS, _HEADERS, _PATH = 0.25, 0.35, 0.27, 0.065, 0.065
# The weights of the file's path and whole text, which are compared with each spec as a whole.
_PATH_FOR_SPEC, _FILE_FOR_SPEC = 0.07, 0.07
_ONLY_PROPOSED = 0.6  # An open change's new requirement may have no code yet.
_LINKED = 1.25
# Scores from several files add up as a p-norm: one close match outweighs many loose ones.
_NORM = 3
_FILES_CHECKED = 5
_DOCUMENTATION = (
    r"(?i)^(?:docs?/|\.changeset/|[^/]+\.(?:md|rst|txt)$)|(?:^|/)(?:readme|changelog)\."
)


class FileMatch(Struct, frozen=True):
    text: ChangedText
    is_test: bool
    query: Vector
    scores: list[float]  # For each requirement of the index.


class Ranked(Struct, frozen=True):
    requirement: IndexedRequirement
    relevance: float  # To the whole change.
    file: FileMatch  # The closest one that is no test.
    closeness: float  # To that file alone.


class Ranking:
    def __init__(
        self, comparison: Comparison, edits: list[Edit], linked: set[tuple[str, str]]
    ) -> None:
        """`linked` has the spec and name of each requirement whose linked code changed."""
        self._comparison = comparison
        self.index = requirement_index.load(comparison.head) if edits else None
        self._files = self._match_files(self.index, edits) if self.index else []
        self._relevance: dict[tuple[str, str], float] = {}
        for number, requirement in enumerate(self.index.requirements if self.index else []):
            key = requirement.spec, requirement.name
            relevance = sum(file.scores[number] ** _NORM for file in self._files) ** (1 / _NORM)
            self._relevance[key] = relevance * _LINKED if key in linked else relevance

    def relevance(self, spec: str, requirement: str) -> float:
        """0 for a spec as a whole, and for a requirement that the change removes."""
        return self._relevance.get((spec, requirement), 0)

    def best(self, count: int) -> list[Ranked]:
        """The most relevant first. There are none if only tests changed."""
        files = [file for file in self._files if not file.is_test]
        if not (self.index and files):
            return []
        relevances = list(self._relevance.values())
        ranked = []
        for number in sorted(range(len(relevances)), key=lambda n: -relevances[n])[:count]:
            closeness, at = max((file.scores[number], -at) for at, file in enumerate(files))
            requirement = self.index.requirements[number]
            ranked.append(Ranked(requirement, relevances[number], files[-at], closeness))
        return ranked

    def _match_files(self, index: RequirementIndex, edits: list[Edit]) -> list[FileMatch]:
        base, head = self._comparison.base, self._comparison.head
        edits = [edit for edit in edits if self._is_behaviour(edit)]
        if all(roles.is_test(self._path(edit)) for edit in edits):
            return []
        texts = changed_text.of_edits(base.snapshot, head.snapshot, edits, head.cache)
        matches = [self._match(index, text) for text in texts]
        matches.sort(key=lambda match: -max(match.scores, default=0))
        # A change of comments or layout affects nothing. Telling needs a parser, so only the
        # closest files are checked, until enough of them have really changed.
        kept: list[FileMatch] = []
        for match in matches:
            if len(kept) >= _FILES_CHECKED or match.text.edit.changed:
                kept.append(match)
        return kept

    def _match(self, index: RequirementIndex, text: ChangedText) -> FileMatch:
        path = self._path(text.edit)
        removed, added = terms.with_phrases(text.removed), terms.with_phrases(text.added)
        path_terms = terms.with_phrases([posixpath.splitext(path)[0]])
        query = index.by_requirement.query(
            [
                (_ALTERED_WORDS, (removed - added) + (added - removed)),
                (_CHANGED_LINES, removed + added),
                (_SURROUNDINGS, terms.with_phrases(text.surroundings)),
                (_HEADERS, terms.with_phrases(text.headers)),
                (_PATH, path_terms),
            ]
        )
        whole_file = terms.without_phrases("\n".join(text.old or text.new))
        spec_views = [(_PATH_FOR_SPEC, path_terms), (_FILE_FOR_SPEC, whole_file)]
        spec_scores = index.by_spec.scores(index.by_spec.query(spec_views))
        scores = index.by_requirement.scores(query)
        for number, requirement in enumerate(index.requirements):
            scores[number] += spec_scores[requirement.spec_number]
            if index.is_only_proposed(requirement):
                scores[number] *= _ONLY_PROPOSED
        return FileMatch(text, roles.is_test(path), query, scores)

    def _is_behaviour(self, edit: Edit) -> bool:
        """Whether a file is the product's own code or configuration, or a test of it."""
        path = self._path(edit)
        if (
            re.search(_DOCUMENTATION, path)
            or roles.is_data_or_copy(path)
            or roles.why_foreign(path)
        ):
            return False
        if any(blob and blob.is_submodule for blob in (edit.change.old, edit.change.new)):
            return False
        return not self._comparison.is_excluded(edit.change.path)

    def _path(self, edit: Edit) -> str:
        return targets.relative(self._comparison.head.root, edit.change.path)
