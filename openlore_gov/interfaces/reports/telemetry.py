"""Reading the telemetry files, and summarising their events."""

import datetime
import glob
import math
import os
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import msgspec
from msgspec import Struct

from openlore_gov.analysis.lease.tracker import BURST_DENSITY

LEASE_EVENTS = ("degraded", "stale", "depth_escalate", "orient_reset")


class Event(Struct, frozen=True):
    ts: datetime.datetime
    event: str
    session: int = 0
    agent: str = "unknown"
    tool: str = ""
    title: str = ""
    ms: float = 0
    outcome: str | None = None
    hit: bool = False
    functions: int = 0
    files: int = 0
    trigger: str | None = None
    depth: int = 0
    to_depth: int = 0
    density: float = 0
    cognitive_load: int = 0


class Reader:
    """Follows a telemetry folder. Each `read` returns the events that are new, oldest first."""

    def __init__(self, folder: str) -> None:
        self._folder, self._offsets = folder, Counter[str]()
        self.unreadable = 0

    def read(self) -> list[Event]:
        events = []
        for name in sorted(glob.glob("*.jsonl", root_dir=self._folder)):
            with open(os.path.join(self._folder, name), "rb") as file:
                is_replaced = os.fstat(file.fileno()).st_size < self._offsets[name]
                file.seek(0 if is_replaced else self._offsets[name])
                start, data = file.tell(), file.read()
            whole = data if data.rstrip().endswith(b"}") else data[: data.rfind(b"\n") + 1]
            self._offsets[name] = start + len(whole)
            for line in filter(str.strip, whole.decode("utf-8-sig", "replace").splitlines()):
                try:
                    events.append(msgspec.json.decode(line, type=Event, strict=False))
                except msgspec.DecodeError:
                    self.unreadable += 1
        return sorted(events, key=lambda each: each.ts.timestamp())


def summary(events: list[Event]) -> dict[str, Any]:
    calls = [each for each in events if each.event in ("tool_call", "tool_error")]
    reads = [each.hit for each in events if each.event == "cache_read"]
    lease = [each for each in events if each.event in LEASE_EVENTS]
    orients = [each for each in events if each.event == "orient_call"]
    periods = [
        period for group in _grouped(events, "session").values() for period in _stale_periods(group)
    ]
    stale = sum(each.event == "stale" for each in lease)
    return {
        "latency": {
            tool: _latency(group) for tool, group in sorted(_grouped(calls, "tool").items())
        },
        "cache": {"reads": len(reads), "hitRate": _mean(reads)},
        "orient": {
            agent: {
                "calls": len(group),
                "meanFunctions": _mean(each.functions for each in group),
                "meanFiles": _mean(each.files for each in group),
            }
            for agent, group in _grouped(orients, "agent").items()
        },
        "lease": {
            "events": Counter(each.event for each in lease),
            "triggers": Counter(each.trigger for each in lease if each.trigger),
        },
        "obstinacy": {
            "meanCallsWhileStale": _mean(each.calls for each in periods),
            "byDepth": {
                str(depth): _mean(each.calls for each in group)
                for depth, group in sorted(_grouped(periods, "depth").items())
            },
        },
        "recovery": {
            "meanSecondsToOrient": _mean(
                each.seconds for each in periods if each.seconds is not None
            ),
            "meanSecondsFresh": _mean(
                seconds
                for group in _grouped(lease, "session").values()
                for seconds in _fresh_times(group)
            ),
            "staleEventsPerOrient": round(stale / len(orients), 2) if orients else None,
        },
        "trajectory": {
            "meanDensity": _mean(each.density for each in lease),
            "peakDensity": max((each.density for each in lease), default=None),
            "bursts": sum(each.density >= BURST_DENSITY for each in lease),
        },
    }


class _StalePeriod(Struct):
    """The time from a session's context going stale to its next `orient` call."""

    start: Event
    depth: int
    # The call that made the context stale is logged after `start`. It does not count, because
    # the agent had not been warned yet.
    calls: int = -1
    seconds: float | None = None


def _stale_periods(events: list[Event]) -> list[_StalePeriod]:
    periods: list[_StalePeriod] = []
    for event in events:
        period = periods[-1] if periods and periods[-1].seconds is None else None
        if event.event == "stale":
            periods.append(_StalePeriod(event, event.depth))
        elif period and event.event == "depth_escalate":
            period.depth = event.to_depth
        elif period and event.event == "orient_reset":
            period.seconds = event.ts.timestamp() - period.start.ts.timestamp()
        elif period and event.event == "tool_call" and event.tool != "orient":
            period.calls += 1
    return [msgspec.structs.replace(event, calls=max(event.calls, 0)) for event in periods]


def _fresh_times(lease: list[Event]) -> Iterator[float]:
    for reset, following in pairwise(lease):
        if reset.event == "orient_reset":
            yield following.ts.timestamp() - reset.ts.timestamp()


def _latency(calls: list[Event]) -> dict[str, float]:
    times = sorted(each.ms for each in calls)
    ranks = {f"p{rank}Ms": times[math.ceil(len(times) * rank / 100) - 1] for rank in (50, 95)}
    errors = sum(each.event == "tool_error" or each.outcome == "error" for each in calls)
    return {"calls": len(calls), "errors": errors, **ranks, "maxMs": times[-1]}


def _grouped(items: list[Any], field: str) -> dict[Any, list[Any]]:
    groups = defaultdict(list)
    for each in items:
        groups[getattr(each, field)].append(each)
    return groups


def _mean(values: Iterable[float]) -> float | None:
    numbers = list(values)
    return round(statistics.fmean(numbers), 2) if numbers else None
