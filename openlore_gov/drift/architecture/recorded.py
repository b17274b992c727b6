"""What a project's ADRs say of a change: it is decided already, or it cites a missing ADR."""

import posixpath
import re
from collections.abc import Iterator

from openlore_gov.code import roles
from openlore_gov.drift.architecture.change import ChangedFile, ProductChange
from openlore_gov.drift.findings import Sign
from openlore_gov.specs import adr_citations, adr_index
from openlore_gov.specs.adr_citations import Citation
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Adr

# A number further past the latest ADR's is an example, or belongs to another repository.
_NUMBERS_AHEAD = 10
# A cycle or a loss is news whatever an ADR says, and a command's name is too common a word.
_NEVER_DECIDED = ("cycle", "dropped-dependency", "command", "missing-adr")
_ABANDONED = ("rejected", "deprecated", "superseded")


def missing(change: ProductChange, files: list[ChangedFile], head: Project) -> Iterator[Sign]:
    """ADRs that some files start to cite, and that nobody has written or staged."""
    known = {adr_citations.of(adr) for adr in head.adrs}
    for file in files:
        text = f"{file.path if file.is_added else ''}\n{file.added}"
        for series, number in adr_citations.cited(text, head.adrs).keys() - known:
            known.add((series, number))
            latest = max(adr.number or 0 for adr in head.adrs if adr.series == series)
            if 0 < number <= latest + _NUMBERS_AHEAD and _is_new(change, (series, number), head):
                yield file.sign("missing-adr", f"{series}-{number}", series)


def _is_new(change: ProductChange, citation: Citation, head: Project) -> bool:
    """Whether no code cited it before, and no other ADR folder has a file of that number."""
    series, number = citation
    file_name = rf"(?i)(^|/)(adrs?|decisions)/(.*/)?({series}[-_]?)?0*{number}(\D[^/]*)?$"
    if any(roles.is_prose(path) and re.search(file_name, path) for path in change.head.listing()):
        return False
    lines = change.base.matching_lines(f"{series}[-_ ]?#?0*{number}", [])
    return not any(
        citation in adr_citations.cited(line, head.adrs)
        for path, line in lines
        if not (roles.is_prose(path) or roles.is_incidental(path))
    )


def undecided(signs: list[Sign], change: ProductChange, base: Project) -> list[Sign]:
    """Leave out what carries out an ADR that was merged before the code.

    The decision has to name the dependency or store. Other names count only in an ADR that the
    change cites, as they may be ordinary words.
    """
    if not (signs and base.adrs):
        return signs
    cited = adr_citations.cited("\n".join(file.added for file in change.files), base.adrs)
    standing = [adr for adr in base.adrs if adr.status not in _ABANDONED]
    texts = [_decided_text(base, adr) for adr in standing if adr_citations.of(adr) in cited]
    names = [named for adr in adr_index.in_force(base) for named in adr_index.names_of(base, adr)]
    rejected = {named.text.lower() for named in names if named.is_rejected}
    chosen = {named.text.lower() for named in names} - rejected

    def is_decided(sign: Sign) -> bool:
        if sign.kind in _NEVER_DECIDED or sign.name.lower() in rejected:
            return False
        if sign.kind in ("store", "dependency") and sign.name.lower() in chosen:
            return True
        words = [posixpath.basename(name) for name in sign.name.lower().split(" -> ")]
        return any(all(_has_word(text, word) for word in words) for text in texts)

    return [sign for sign in signs if not is_decided(sign)]


def _decided_text(project: Project, adr: Adr) -> str:
    sentences = (sentence.text for sentence in adr_index.decision_of(project, adr))
    return "\n".join([adr.title, *sentences]).lower()


def _has_word(text: str, word: str) -> bool:
    return re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text) is not None
