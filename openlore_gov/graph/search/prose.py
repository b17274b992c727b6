"""Specs and ADRs as passages, and their ranking."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from openlore_gov.foundation.ranking import bm25, terms
from openlore_gov.foundation.ranking.bm25 import Postings, Scores
from openlore_gov.specs import parts
from openlore_gov.specs.outline import Part
from openlore_gov.specs.project import Project

ADRS = "decisions"  # The domain of every ADR.
_ENOUGH_WORDS = 3


class Passage(Struct, frozen=True):
    project: Project
    domain: str
    path: str
    part: Part

    @property
    def id(self) -> str:
        return f"{self.path}:{self.part.line}"


def passages(projects: Iterable[Project]) -> Iterator[Passage]:
    """The passages of all specs, and one for each ADR that is in force."""
    for project in projects:
        for spec, path in project.spec_paths.items():
            yield from (Passage(project, spec, path, each) for each in parts.of(project, path))
        for adr in (each for each in project.adrs if each.is_in_force):
            text = "\n\n".join(each.text for each in parts.of(project, adr.path))
            part = Part("adr", f"{adr.label}: {adr.title}", 1, text.strip())
            yield Passage(project, ADRS, adr.path, part)


class ProseSearch:
    def __init__(self, candidates: Iterable[Passage]) -> None:
        self.passages = list(candidates)
        titles = [f"{each.domain} {each.part.title}" for each in self.passages]
        self.texts = [
            f"{title}\n{passage.part.text}"
            for title, passage in zip(titles, self.passages, strict=True)
        ]
        self._titles, self._bodies = (
            Postings([bm25.pack(map(terms.term_counts, each))], [len(each)])
            for each in (titles, self.texts)
        )

    def scores(self, text: str, likeness: Scores | None = None) -> Scores:
        query = terms.query(text)
        by_words = bm25.scaled(self._bodies.scores(query) + self._titles.scores(query) / 2)
        return by_words if likeness is None else bm25.scaled(by_words + likeness)

    def is_about(self, passage: int, text: str) -> bool:
        """Whether a passage shares enough words with the query.

        Scores are relative, so even the best passage may share only a stray word.
        """
        wanted = {term: 1.0 for term, weight in terms.query(text).items() if weight >= 1}
        # The text includes the title, whose words thus count twice.
        shared = sum(
            len(each.term_scores(wanted, passage)) for each in (self._bodies, self._titles)
        )
        return shared >= min(_ENOUGH_WORDS, len(wanted) / 2)
