"""Where code cites an ADR by its label, as in `# See ADR-0012`."""

import re
from collections import Counter
from collections.abc import Iterable

from openlore_gov.specs.records import Adr

Citation = tuple[str, int]  # A series and a number.


def cited(text: str, adrs: Iterable[Adr]) -> Counter[Citation]:
    """How often a text cites each number of the series that some ADRs have."""
    series = sorted({adr.series for adr in adrs if adr.series})
    if not any(name in text for name in series):
        return Counter()
    found = re.findall(rf"\b({'|'.join(series)})[-_ ]?#?(\d{{1,6}})\b", text)
    return Counter((name, int(number)) for name, number in found)


def of(adr: Adr) -> Citation:
    return adr.series, -1 if adr.number is None else adr.number
