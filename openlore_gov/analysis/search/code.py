"""Finding functions and classes by topic or by name."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from openlore_gov.analysis import function_context
from openlore_gov.analysis.function_context import Neighbours
from openlore_gov.analysis.searching import Search, SearchMode, code_search
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.ranking import bm25
from openlore_gov.graph.search.code import Hit


class CodeResult(Struct, frozen=True):
    hit: Hit
    neighbours: Neighbours


class CodeResults(Struct, frozen=True):
    mode: SearchMode
    results: list[CodeResult]


def search_code(
    analysis: WorkTreeAnalysis, query: str, limit: int, language: str = "", min_fan_in: int = 0
) -> CodeResults:
    search = Search(analysis, query)
    hits = (hit for hit in ranked_hits(analysis, search, language) if hit.node.fan_in >= min_fan_in)
    results = [
        CodeResult(hit, function_context.neighbours(analysis, hit.node))
        for hit in islice(hits, limit)
    ]
    return CodeResults(search.mode, results)


def ranked_hits(analysis: WorkTreeAnalysis, search: Search, language: str) -> Iterator[Hit]:
    """All code that matches, best first. With a language, only the code in that language."""
    index = code_search(analysis)
    wanted = language.casefold()
    if wanted:
        known = sorted({file.language for file in index.files})
        if wanted not in map(str.casefold, known):
            raise OpenloreError(f"no code is in {language!r}. The languages: {', '.join(known)}")
    scores = search.nodes()
    hits = (Hit(index.nodes[position], float(scores[position])) for position in bm25.best(scores))
    return (hit for hit in hits if not wanted or hit.node.language.casefold() == wanted)
