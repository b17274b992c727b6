"""Finding ADRs by the words that they hold."""

from msgspec import Struct

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.foundation import documents
from openlore_gov.foundation.ranking import terms
from openlore_gov.specs.records import Adr


class AdrText(Struct, frozen=True):
    adr: Adr
    text: str


def adrs_with_words(analysis: WorkTreeAnalysis, query: str) -> list[AdrText]:
    """The ADRs that have every word of the query, in force or not. An empty query gives all."""
    wanted = terms.stems(query)
    found = []
    for project in analysis.projects:
        for adr in project.adrs:
            text = documents.decode(analysis.content(adr.path), adr.path)
            if wanted <= terms.term_counts(f"{adr.path} {adr.label} {text}").keys():
                found.append(AdrText(adr, text))
    return found
