"""What agents were told and stopped from, which commits skipped the gate, and the telemetry."""

import datetime
from collections import Counter

import msgspec
from msgspec import Struct

from openlore_gov.analysis.work_tree import WorkTreeAnalysis, cached_by_git_state
from openlore_gov.foundation.actors import Actor
from openlore_gov.foundation.git import history
from openlore_gov.gates import receipts
from openlore_gov.interfaces.mcp.tools.tool import Json
from openlore_gov.interfaces.reports.telemetry import LEASE_EVENTS, Reader, summary
from openlore_gov.interfaces.web import version
from openlore_gov.learnings.activity import Entry
from openlore_gov.learnings.guard import built_in, controls
from openlore_gov.learnings.records import Learning
from openlore_gov.learnings.store import LearningStore

_COMMITS = 1000
_MAX_PER_KIND = 200
_LEASE_POINTS = 2000


def entries(analysis: WorkTreeAnalysis) -> Json:
    store = LearningStore(analysis.workspace)
    log = listed(analysis, controls.history(store), store.learnings)
    granted = controls.granted(store.outbox)
    for each in log["entries"]:
        each["isGranted"] = each.get("action") in granted
    return log


def listed(
    analysis: WorkTreeAnalysis,
    recorded: list[Entry],
    learnings: dict[str, Learning],
    *,
    local_branches: bool = True,
) -> Json:
    """The latest of each kind, the newest first, and how many there were in each quarter hour.

    Every time zone's day starts on a quarter hour, so the page can sum these by its own days.
    """
    rows = [*msgspec.to_builtins(recorded), *_skipped(analysis, local_branches)]
    rows.sort(key=lambda each: each["time"], reverse=True)
    totals, counts, latest = Counter[str](), Counter[tuple[str, str]](), []
    for each in rows:
        totals[each["kind"]] += 1
        counts[_quarter(each["time"]), each["kind"]] += 1
        if totals[each["kind"]] <= _MAX_PER_KIND:
            latest.append(each)
    named = {name for each in latest for name in each["learnings"]}
    return {
        "entries": latest,
        "totals": totals,
        "counts": [(*key, count) for key, count in counts.items()],
        "commits": _COMMITS,
        "learnings": {name: learnings[name].content.statement for name in named & learnings.keys()},
        "builtIn": built_in.STATEMENTS,
    }


def plots(analysis: WorkTreeAnalysis) -> Json:
    reader = Reader(version.telemetry_folder(analysis))
    events = reader.read()
    lease = [each for each in events if each.event in LEASE_EVENTS]
    points = [
        {
            "time": each.ts.timestamp() * 1000,
            "event": each.event,
            "load": each.cognitive_load,
            "density": each.density,
        }
        for each in lease[-_LEASE_POINTS:]
    ]
    counts = {"events": len(events), "leaseEvents": len(lease), "unreadable": reader.unreadable}
    return summary(events) | counts | {"points": points}


class Allowing(Struct):
    action: str


def allow(analysis: WorkTreeAnalysis, actor: Actor, given: Allowing) -> str:
    controls.allow(LearningStore(analysis.workspace).outbox, given.action)
    return (
        f"Allowed once, within {controls.GRANT_MINUTES} minutes. "
        "Tell the agent to make the very same call again."
    )


@cached_by_git_state
def _skipped(analysis: WorkTreeAnalysis, local_branches: bool) -> list[Json]:
    objects = analysis.workspace.objects
    commits = history.latest_commits(objects, _COMMITS, local_branches=local_branches)
    notes = receipts.skipped(objects, (each.oid for each in commits))
    return [
        {
            "kind": "skipped",
            "time": _in_utc(commit.time),
            "actor": commit.author,
            "detail": commit.subject,
            "commit": commit.oid,
            "note": notes[commit.oid].summary,
            "findings": notes[commit.oid].findings,
            "learnings": [],
        }
        for commit in commits
        if commit.oid in notes
    ]


def _in_utc(time: str) -> str:
    return f"{datetime.datetime.fromisoformat(time).astimezone(datetime.UTC):%Y-%m-%dT%H:%M:%SZ}"


def _quarter(time: str) -> str:
    minute = time[14:16]
    return f"{time[:14]}{int(minute) // 15 * 15:02}Z" if minute.isdecimal() else time
