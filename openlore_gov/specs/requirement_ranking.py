"""How well each requirement's words describe some code. docs/benchmarks.md has the accuracy.

The gate ranks the lines of a change with it. Code that has not changed is ranked the same way.
"""

import math
import posixpath
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from openlore_gov.foundation.ranking import terms
from openlore_gov.foundation.ranking.tfidf import Vector
from openlore_gov.specs import citations
from openlore_gov.specs.requirement_index import IndexedRequirement, RequirementIndex

# The weights of the views that are compared with each requirement.
_ALTERED_WORDS, _LINES, _HEADERS, _INTRODUCTIONS, _USES = 0.17, 0.3, 0.08, 0.08, 0.2
_SURROUNDINGS, _PATH = 0.18, 0.13
# The weights of the views that are compared with each spec as a whole.
_PATH_FOR_SPEC, _LINES_FOR_SPEC = 0.14, 0.16
_ONLY_PROPOSED = 0.6  # An open change's new requirement may have no code yet.
_BEING_MODIFIED = 1.15  # An open change has a delta for it, so somebody is at work on it.
# For the formats other than OpenSpec. See `requirement_context`.
_CONTEXT = 0.2  # The weight of the feature's introduction, and of the requirement's tasks.
_PLANNED = 1.3  # A factor for the requirements of a spec whose tasks name the file.
_CITED, _CITED_NEARBY = 0.15, 0.05  # Added for an id in or above the lines, or only near them.
_PASSAGES_COUNTED = 3  # For each requirement, the closest ones.
LINK_FACTOR = 1.25  # For the relevance of a requirement that is linked to the code.
FLOOR = 0.04  # With a lower score, nothing fits.


class Passage(Struct, frozen=True, kw_only=True):
    """Some lines of one file."""

    path: str  # Relative to the project.
    lines: list[str]
    replaced: list[str] = []  # For a change, the lines that stood in their place.
    surroundings: list[str] = []  # The lines themselves, and those near them.
    headers: list[str] = []  # The lines that open the blocks around them.
    introductions: list[str] = []  # The comment and first lines of the function around them.
    uses: list[str] = []  # The lines that use a constant which they set.


class Match(Struct, frozen=True):
    query: Vector  # The weight of each term of the passage.
    scores: Sequence[float]  # For each requirement of the index.


class Ranker:
    def __init__(self, index: RequirementIndex) -> None:
        self.index = index
        self._specs_and_factors = [(x.spec_number, self._factor(x)) for x in index.requirements]

    def match(self, passage: Passage) -> Match:
        index = self.index.by_requirement
        removed, added = terms.of_code(passage.replaced), terms.of_code(passage.lines)
        both = removed + added
        path = terms.with_phrases([posixpath.splitext(passage.path)[0]])
        own = index.query(
            [
                (_ALTERED_WORDS, (removed - added) + (added - removed)),
                (_LINES, both),
                (_HEADERS, terms.of_code(passage.headers)),
                (_INTRODUCTIONS, terms.of_code(passage.introductions)),
                (_USES, terms.of_code(passage.uses)),
            ]
        )
        nearby = index.query([(_SURROUNDINGS, terms.of_code(passage.surroundings)), (_PATH, path)])
        specs = self.index.by_spec
        by_spec = specs.scores(specs.query([(_PATH_FOR_SPEC, path), (_LINES_FOR_SPEC, both)]))
        scores, nearby_scores = index.scores(own), index.scores(nearby)
        for number, (spec_number, factor) in enumerate(self._specs_and_factors):
            # The path and the neighbouring lines alone may be about something else.
            if scores[number]:
                scores[number] += nearby_scores[number]
            scores[number] = (scores[number] + by_spec[spec_number]) * factor
        if self.index.context.with_context:
            self._add_context(scores, passage, both + path)
        query = {term: own.get(term, 0) + nearby.get(term, 0) for term in own.keys() | nearby}
        return Match(query, array("f", scores))  # A large change holds thousands of these.

    def _add_context(self, scores: list[float], passage: Passage, words: Counter[int]) -> None:
        context, requirements = self.index.context, self.index.requirements
        around = terms.of_code([*passage.headers, *passage.introductions, *passage.uses])
        query = context.words.query([(_CONTEXT / 2, words), (_CONTEXT / 2, around)])
        planning = context.specs_planning(passage.path)
        for number, score in zip(context.with_context, context.words.scores(query), strict=True):
            scores[number] += score
            if requirements[number].spec in planning:
                scores[number] *= _PLANNED
        close = [*passage.lines, *passage.replaced, *passage.introductions]
        for lines, weight in (close, _CITED), (passage.surroundings, _CITED_NEARBY):
            for number in self._cited("\n".join(lines), scores):
                scores[number] += weight

    def _cited(self, text: str, scores: list[float]) -> Iterator[int]:
        """Of the specs that have an id, the one that is named, or else the one that fits best."""
        by_key, requirements = self.index.context.by_key, self.index.requirements
        keys = sorted(citations.keys_in(text) & by_key.keys())
        specs = {requirements[number].spec for key in keys for number in by_key[key]}
        named = citations.specs_named(text, specs) if keys else set()
        for key in keys:
            yield max(by_key[key], key=lambda n: (requirements[n].spec in named, scores[n]))

    def _factor(self, requirement: IndexedRequirement) -> float:
        if self.index.is_only_proposed(requirement):
            return _ONLY_PROPOSED
        return _BEING_MODIFIED if len(requirement.sources) > 1 else 1


def relevances(matches: Iterable[Match]) -> list[float]:
    """How well each requirement describes several passages together."""
    # With the Euclidean norm, one close match outweighs many loose ones.
    by_requirement = zip(*(match.scores for match in matches), strict=True)
    return [math.hypot(*sorted(scores)[-_PASSAGES_COUNTED:]) for scores in by_requirement]
