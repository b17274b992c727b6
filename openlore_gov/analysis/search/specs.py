"""Finding requirements, other parts of specs, and ADRs by topic."""

from itertools import islice

from msgspec import Struct

from openlore_gov.analysis import governance
from openlore_gov.analysis.searching import Search, SearchMode, prose_search
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.ranking import bm25
from openlore_gov.graph.search import prose
from openlore_gov.graph.search.prose import Passage
from openlore_gov.specs.records import Link


class PassageHit(Struct, frozen=True):
    passage: Passage
    score: float

    @property
    def links(self) -> list[Link]:
        passage = self.passage
        return passage.project.links_of(passage.domain, passage.part.requirement)


class SpecResults(Struct, frozen=True):
    mode: SearchMode
    results: list[PassageHit]


def search_specs(
    analysis: WorkTreeAnalysis, query: str, limit: int, domain: str = "", section: str = ""
) -> SpecResults:
    search = Search(analysis, query)
    results = best_passages(analysis, search, limit, domain, section)
    return SpecResults(search.mode, results)


def best_passages(
    analysis: WorkTreeAnalysis, search: Search, limit: int, domain: str, section: str
) -> list[PassageHit]:
    """The best matches. A domain or a section, if given, narrows the search."""
    passages = prose_search(analysis).passages
    paths = _paths_of_domain(analysis, passages, domain)
    sections = sorted({passage.part.section for passage in passages})
    if section and passages and section.lower() not in sections:
        raise OpenloreError(f"there is no section {section!r}. The sections: {', '.join(sections)}")

    def is_wanted(passage: Passage) -> bool:
        return passage.path in paths and section.lower() in ("", passage.part.section)

    scores = search.passages()
    hits = (
        PassageHit(passages[position], float(scores[position]))
        for position in bm25.best(scores)
        if is_wanted(passages[position])
    )
    return list(islice(hits, limit))


def _paths_of_domain(analysis: WorkTreeAnalysis, passages: list[Passage], domain: str) -> set[str]:
    if not domain:
        return {passage.path for passage in passages}
    if domain == prose.ADRS:
        return {passage.path for passage in passages if passage.domain == domain}
    spec = governance.require_spec(analysis, domain)
    return {passage.path for passage in passages if (passage.project, passage.domain) == spec}
