"""Specs and ADRs as passages, and their ranking."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from openlore_gov.foundation.ranking import bm25, terms
from openlore_gov.foundation.ranking.bm25 import Postings, Scores
from openlore_gov.specs import parts
from openlore_gov.specs.parts import Part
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
    """An ADR that is no longer in force has none."""
    for project in projects:
        for spec, path in project.spec_paths.items():
            yield from (Passage(project, spec, path, each) for each in parts.of(project, path))
        for adr in (each for each in project.adrs if each.is_in_force):
            text = "\n\n".join(each.text for each in parts.of(project, adr.path))
            part = Part("adr", f"{adr.label}: {adr.title}", 1, text.strip())
            yield Passage(project, ADRS, adr.path, part)


class ProseSearch:
    def __init__(self, found: Iterable[Passage]) -> None:
        self.passages = list(found)
        titles = [f"{each.domain} {each.part.title}" for each in self.passages]
        self.texts = [f"{a}\n{b.part.text}" for a, b in zip(titles, self.passages, strict=True)]
        self._titles, self._bodies = (
            Postings([bm25.pack(map(terms.counted, each))], [len(each)])
            for each in (titles, self.texts)
        )

    def scores(self, text: str, likeness: Scores | None = None) -> Scores:
        query = terms.query(text)
        found = bm25.scaled(self._bodies.scores(query) + self._titles.scores(query) / 2)
        return found if likeness is None else bm25.scaled(found + likeness)

    def is_about(self, passage: int, text: str) -> bool:
        """Scores are relative, so the best passage may share no more than a stray word."""
        wanted = {term: 1.0 for term, weight in terms.query(text).items() if weight >= 1}
        # The text includes the title, whose words thus count twice.
        shared = sum(len(each.gains(wanted, passage)) for each in (self._bodies, self._titles))
        return shared >= min(_ENOUGH_WORDS, len(wanted) / 2)
