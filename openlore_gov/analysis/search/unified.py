"""Searching code and specs together."""

from itertools import islice

from msgspec import Struct

from openlore_gov.analysis import governance
from openlore_gov.analysis.search.code import ranked_hits
from openlore_gov.analysis.search.specs import PassageHit, best_passages
from openlore_gov.analysis.searching import Search, SearchMode
from openlore_gov.analysis.why import Requirement
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph.search.code import Hit

_BOOST = 0.2  # For code and a requirement that are linked to each other, and both found.


class UnifiedResult(Struct, frozen=True):
    hit: Hit | PassageHit
    boost: float
    requirements: list[Requirement] = []  # Those that are linked to a hit in the code.

    @property
    def score(self) -> float:
        return round(self.hit.score + self.boost, 2)


class UnifiedResults(Struct, frozen=True):
    mode: SearchMode
    results: list[UnifiedResult]


def search_unified(
    analysis: WorkTreeAnalysis,
    query: str,
    limit: int,
    language: str = "",
    domain: str = "",
    section: str = "",
) -> UnifiedResults:
    search = Search(analysis, query)
    hits = list(islice(ranked_hits(analysis, search, language), 2 * limit))
    passages = best_passages(analysis, search, 2 * limit, domain, section)
    linked_keys = [
        {node.key for link in passage.links for node in governance.linked(analysis, link)}
        for passage in passages
    ]
    results = []
    for hit in hits:
        is_linked = any(hit.node.key in keys for keys in linked_keys)
        requirements = governance.reasons(analysis, hit.node.file, hit.node.symbol).requirements
        results.append(UnifiedResult(hit, _BOOST if is_linked else 0.0, requirements))
    for passage, keys in zip(passages, linked_keys, strict=True):
        is_linked = any(hit.node.key in keys for hit in hits)
        results.append(UnifiedResult(passage, _BOOST if is_linked else 0.0))
    results.sort(key=lambda result: -result.score)
    return UnifiedResults(search.mode, results[:limit])
