"""ADRs and reviewed decisions by date, with what superseded what."""

import posixpath
from collections.abc import Iterator

from msgspec import Struct

from openlore_gov.decisions.store import DecisionStore
from openlore_gov.foundation.git import history
from openlore_gov.specs import adrs
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Adr


class Entry(Struct, kw_only=True, rename="camel"):
    """An ADR, a decision, or a decision with the ADR that was written for it."""

    key: str
    label: str
    title: str
    status: str
    date: str  # Empty for an ADR that gives none and is not committed.
    summary: str
    adr: str = ""  # Its path.
    decision: str = ""
    supersedes: list[str] = []  # Keys.
    superseded_by: list[str] = []


def entries(store: DecisionStore, projects: list[Project]) -> list[Entry]:
    """The newest first."""
    every = {adr.path: adr for project in projects for adr in project.adrs}
    added = history.days_added(store.workspace.objects, [x for x in every if not every[x].date])
    found = {
        path: Entry(
            key=path,
            label=adr.label if adr.series else "ADR",
            title=adr.title,
            status=adr.status or "accepted",
            date=adr.date or added.get(path, ""),
            summary=adr.decision,
            adr=path,
        )
        for path, adr in every.items()
    }
    keys = {name: adr.path for adr in every.values() for name in adr.decisions}
    pairs = [pair for project in projects for pair in _among_adrs(project.adrs)]
    unreviewed = {each.id for each in store.ledger.unreviewed()}
    shown = [x for x in store.ledger if x.id not in unreviewed and not x.merged_into]
    for decision in shown:
        key = next((keys[name] for name in decision.ids if name in keys), decision.id)
        keys.update(dict.fromkeys(decision.ids, key))
        own = Entry(
            key=key,
            label=decision.id,
            title=decision.content.title,
            status=store.ledger.status(decision),
            date=decision.time[:10],
            summary=decision.content.rationale,
        )
        found.setdefault(key, own).decision = decision.id
    for decision in (each for each in shown if store.ledger.status(each) != "rejected"):
        name, own_adrs = decision.content.supersedes, store.project(decision.content.project).adrs
        older = keys.get(name) or next((x.path for x in own_adrs if name in (x.label, x.path)), "")
        pairs.append((older, keys[decision.id]))
    for older, newer in dict.fromkeys(pairs):
        if older in found and older != newer:
            found[older].superseded_by.append(newer)
            found[newer].supersedes.append(older)
    return sorted(found.values(), key=lambda each: each.date or "9")[::-1]


def _among_adrs(every: list[Adr]) -> Iterator[tuple[str, str]]:
    """The paths of an older and a newer one. Often only one of the two says so."""
    for adr in every:
        yield from ((x.path, adr.path) for name in adr.supersedes for x in _meant(name, adr, every))
        for name in adr.superseded_by:
            yield from ((adr.path, each.path) for each in _meant(name, adr, every))


def _meant(name: str, by: Adr, every: list[Adr]) -> list[Adr]:
    """By its file's name, or by its number, since a file may have been renamed."""
    _, series, number = adrs.numbering(name)
    series = by.series if name[0].isdigit() else series
    named = [each for each in every if posixpath.basename(each.path).lower() == name.lower()]
    numbered = [x for x in every if number is not None and (x.series, x.number) == (series, number)]
    folder = posixpath.dirname(by.path)
    return sorted(named or numbered, key=lambda x: posixpath.dirname(x.path) != folder)[:1]
