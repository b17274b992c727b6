"""ADRs that are only proposed, and that the changed code cites as if they were in force."""

from collections import Counter
from collections.abc import Iterator

from openlore_gov.drift.changed_text import ChangedText
from openlore_gov.specs import adr_citations
from openlore_gov.specs.adr_citations import Citation
from openlore_gov.specs.records import Adr


def cited(adrs: list[Adr], texts: list[ChangedText]) -> Iterator[tuple[Adr, ChangedText]]:
    """The proposal that a change cites more than any other ADR, and the file that does so."""
    proposed = [adr for adr in adrs if adr.status in ("draft", "proposed")]
    if not proposed:
        return
    counts = [adr_citations.cited("\n".join(text.added), adrs) for text in texts]
    totals: Counter[Citation] = Counter()
    for count in counts:
        totals.update(count)
    for adr in proposed:
        key = adr_citations.of(adr)
        if key in totals and totals[key] == max(totals.values()):
            text = max(zip(texts, counts, strict=True), key=lambda pair: pair[1][key])[0]
            if text.edit.changed:
                yield adr, text
                return
