"""What the telemetry files come to."""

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
    """Each call gives the whole lines that are new, oldest first."""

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
    spells = [x for own in _grouped(events, "session").values() for x in _spells(own)]
    stale = sum(each.event == "stale" for each in lease)
    return {
        "latency": {tool: _latency(own) for tool, own in sorted(_grouped(calls, "tool").items())},
        "cache": {"reads": len(reads), "hitRate": _mean(reads)},
        "orient": {
            agent: {
                "calls": len(own),
                "meanFunctions": _mean(x.functions for x in own),
                "meanFiles": _mean(x.files for x in own),
            }
            for agent, own in _grouped(orients, "agent").items()
        },
        "lease": {
            "events": Counter(each.event for each in lease),
            "triggers": Counter(each.trigger for each in lease if each.trigger),
        },
        "obstinacy": {
            "meanCallsWhileStale": _mean(each.calls for each in spells),
            "byDepth": {
                str(depth): _mean(x.calls for x in own)
                for depth, own in sorted(_grouped(spells, "depth").items())
            },
        },
        "recovery": {
            "meanSecondsToOrient": _mean(x.seconds for x in spells if x.seconds is not None),
            "meanSecondsFresh": _mean(
                x for own in _grouped(lease, "session").values() for x in _fresh_times(own)
            ),
            "staleEventsPerOrient": round(stale / len(orients), 2) if orients else None,
        },
        "trajectory": {
            "meanDensity": _mean(each.density for each in lease),
            "peakDensity": max((each.density for each in lease), default=None),
            "bursts": sum(each.density >= BURST_DENSITY for each in lease),
        },
    }


class _Spell(Struct):
    """From going stale to the next orient."""

    start: Event
    depth: int
    calls: int = -1  # The call that went stale is logged after it, and was made unwarned.
    seconds: float | None = None


def _spells(events: list[Event]) -> list[_Spell]:
    spells: list[_Spell] = []
    for each in events:
        spell = spells[-1] if spells and spells[-1].seconds is None else None
        if each.event == "stale":
            spells.append(_Spell(each, each.depth))
        elif spell and each.event == "depth_escalate":
            spell.depth = each.to_depth
        elif spell and each.event == "orient_reset":
            spell.seconds = each.ts.timestamp() - spell.start.ts.timestamp()
        elif spell and each.event == "tool_call" and each.tool != "orient":
            spell.calls += 1
    return [msgspec.structs.replace(each, calls=max(each.calls, 0)) for each in spells]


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
    return round(statistics.fmean(every), 2) if (every := list(values)) else None
