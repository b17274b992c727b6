"""ADRs and reviewed decisions by date, with what superseded what."""

import datetime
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
    time: str = ""  # Where more than the day is known. `date` is then its day in local time.
    summary: str
    adr: str = ""  # Its path.
    decision: str = ""
    supersedes: list[str] = []  # Keys.
    superseded_by: list[str] = []


def entries(store: DecisionStore, projects: list[Project]) -> list[Entry]:
    """The newest first."""
    by_path = {adr.path: adr for project in projects for adr in project.adrs}
    undated = [path for path, adr in by_path.items() if not adr.date]
    added = history.times_added(store.workspace.objects, undated)
    by_key = {
        path: Entry(
            key=path,
            label=adr.label if adr.series else "ADR",
            title=adr.title,
            status=adr.status or "accepted",
            date=adr.date,
            summary=adr.decision,
            adr=path,
        )
        for path, adr in by_path.items()
    }
    for path in undated:
        by_key[path].date, by_key[path].time = _day_and_time(added.get(path, ""))
    keys = {name: adr.path for adr in by_path.values() for name in adr.decisions}
    pairs = [pair for project in projects for pair in _among_adrs(project.adrs)]
    unreviewed = {each.id for each in store.ledger.unreviewed()}
    shown = [each for each in store.ledger if each.id not in unreviewed and not each.merged_into]
    for decision in shown:
        key = next((keys[name] for name in decision.ids if name in keys), decision.id)
        keys.update(dict.fromkeys(decision.ids, key))
        date, time = _day_and_time(decision.time)
        own = Entry(
            key=key,
            label=decision.id,
            title=decision.content.title,
            status=store.status(decision),
            date=date,
            time=time,
            summary=decision.content.rationale,
        )
        entry = by_key.setdefault(key, own)
        entry.decision = decision.id
        if entry.date == date and not entry.time:
            entry.time = time
    for decision in shown:
        if store.ledger.status(decision) == "rejected":
            continue
        name, project = decision.content.supersedes, store.project(decision.content.project)
        named = (adr.path for adr in project.adrs if name in (adr.label, adr.path))
        older = keys.get(name) or next(named, "")
        pairs.append((older, keys[decision.id]))
    for older, newer in dict.fromkeys(pairs):
        if older in by_key and older != newer:
            by_key[older].superseded_by.append(newer)
            by_key[newer].supersedes.append(older)
    return sorted(by_key.values(), key=lambda each: (each.date or "9", each.time))[::-1]


def _day_and_time(written: str) -> tuple[str, str]:
    """Return the local day of an ISO time, and the time in UTC. Both are empty if it is none."""
    try:
        time = datetime.datetime.fromisoformat(written)
        in_utc = time.astimezone(datetime.UTC)
        return time.astimezone().date().isoformat(), f"{in_utc:%Y-%m-%dT%H:%M:%SZ}"
    except (ValueError, OverflowError):
        return "", ""


def _among_adrs(all_adrs: list[Adr]) -> Iterator[tuple[str, str]]:
    """Yield the paths of each superseded ADR and its successor. Often only one of them says so."""
    for adr in all_adrs:
        for name in adr.supersedes:
            if older := _referred_to(name, adr, all_adrs):
                yield older.path, adr.path
        for name in adr.superseded_by:
            if newer := _referred_to(name, adr, all_adrs):
                yield adr.path, newer.path


def _referred_to(name: str, source: Adr, all_adrs: list[Adr]) -> Adr | None:
    """Find an ADR by its file's name, or else by its number, since a file may have been renamed."""
    _, series, number = adrs.numbering(name)
    if name[0].isdigit():
        series = source.series
    matches = [adr for adr in all_adrs if posixpath.basename(adr.path).lower() == name.lower()]
    if not matches and number is not None:
        matches = [adr for adr in all_adrs if (adr.series, adr.number) == (series, number)]
    folder = posixpath.dirname(source.path)
    return min(matches, key=lambda adr: posixpath.dirname(adr.path) != folder, default=None)
