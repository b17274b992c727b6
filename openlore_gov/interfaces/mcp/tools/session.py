"""One client's calls: the repository as it is now, the lease, and telemetry."""

import contextlib
import gc
import json
import os
import time
import traceback
from collections.abc import Callable

from msgspec import Struct

from openlore_gov.analysis.lease import signal
from openlore_gov.analysis.lease.served import Served
from openlore_gov.analysis.lease.tracker import Tracker
from openlore_gov.analysis.live_repository import LiveRepository
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.foundation import telemetry
from openlore_gov.foundation.errors import OpenloreError, cause_of
from openlore_gov.graph.call_graph import AmbiguousError
from openlore_gov.graph.gather import Progress, no_progress
from openlore_gov.interfaces import ignored_options
from openlore_gov.interfaces.mcp.tools import answers, pages
from openlore_gov.interfaces.mcp.tools.tool import ArgumentError, Caller, Json, Question, Tool

_OPEN_AT_ONCE = 3
_LONGEST_ERROR = 2000


class Reply(Struct, frozen=True):
    texts: list[str]
    is_error: bool = False


class Session:
    """To be used from one thread."""

    def __init__(
        self, folder: str, *, watches: bool = True, clock: Callable[[], float] = time.time
    ) -> None:
        self._folder, self._watches, self._clock = os.path.realpath(folder), watches, clock
        self._places: dict[str, LiveRepository] = {}
        self._lease: tuple[LiveRepository, Tracker, Served] | None = None
        self._pages = pages.Pages()

    def close(self) -> None:
        while self._places:
            self._places.popitem()[1].close()

    def abandon(self) -> None:
        for place in list(self._places.values()):
            place.abandon()

    def call(
        self, tool: Tool, given: Json, caller: Caller, progress: Progress = no_progress
    ) -> Reply:
        """Raises `Question`. A failure is a reply, so that the model can read it."""
        started, place = time.perf_counter(), None

        def record(event: str, **fields: object) -> None:
            agent = {"agent": caller.name, "agent_version": caller.version}
            ms = round((time.perf_counter() - started) * 1000, 2)
            self._record(place, "mcp", event, tool=tool.name, ms=ms, **agent, **fields)

        try:
            arguments = tool.parse(given)
            cursor = given.get("cursor")
            if cursor and (pages.is_cursor(cursor) or "cursor" not in arguments):
                return Reply([self._pages.at(cursor)])
        except ArgumentError as error:
            place = self._lease and self._lease[0]
            record("tool_error", code="INVALID_ARGS", error=str(error))
            return Reply([answers.encode({"error": str(error)})], is_error=True)
        try:
            try:
                place = self._place(given.get("directory") or "", tool)
                answer = self._answer(place, tool, arguments, caller, progress)
            except (OpenloreError, OSError) as error:
                answer = {"error": cause_of(error)}
                answer |= (
                    {"candidates": error.candidates} if isinstance(error, AmbiguousError) else {}
                )
            if ignored := ignored_options.ignored_parameters(given):
                answer = _beside(answer, {"ignoredParameters": ignored})
            text = self._pages.first(_cut_to(answer, tool.budget(given)))
            has_failed = isinstance(answer, dict) and "error" in answer
            texts = self._with_lease(place, tool, arguments, text, has_failed) if place else [text]
        except Question:
            raise
        except Exception as error:
            traceback.print_exception(error)
            record("tool_error", code="INTERNAL", error=repr(error))
            cause = answers.clipped(repr(error), _LONGEST_ERROR)
            return Reply([f"Tool error [INTERNAL]: {cause}. Please report it."], is_error=True)
        if telemetry.is_on():
            is_cut = len(text) < len(answers.encode(answer))
            outcome = "error" if has_failed else "truncated" if is_cut else "ok"
            record("tool_call", bytes=len(text.encode()), outcome=outcome)
        return Reply(texts)

    def _place(self, directory: str, tool: Tool) -> LiveRepository:
        folder = (
            os.path.realpath(os.path.join(self._folder, directory)) if directory else self._folder
        )
        if place := self._places.pop(folder, None):
            self._places[folder] = place
            place.is_behind |= tool.writes or (tool.looks and not self._watches)
            place.catch_up()
            return place
        self._places[folder] = LiveRepository(folder, watches=self._watches)
        if len(self._places) > _OPEN_AT_ONCE:
            self._places.pop(next(iter(self._places))).close()
        return self._places[folder]

    def _answer(
        self, place: LiveRepository, tool: Tool, arguments: Json, caller: Caller, progress: Progress
    ) -> Json | str:
        analysis = place.analysis
        was_ready, analysis.progress = analysis.has_index, progress
        analysis.shown.clear()
        try:
            answer = tool.run(analysis, caller, arguments)
        finally:
            place.is_behind, analysis.progress = tool.writes, no_progress
            analysis.workspace.cache.close()
        if analysis.has_index:
            self._record(
                place, "cache", "cache_read", hit=was_ready or not analysis.index_work.resolved
            )
            if not was_ready and analysis.index_work.resolved > 100:
                gc.collect()
        if tool.name == "orient" and isinstance(answer, dict):
            keys = ("relevantFunctions", "relevantFiles", "specDomains", "insertionPoints")
            names = ("functions", "files", "spec_domains", "insertion_points")
            counts = {name: len(answer.get(key, ())) for name, key in zip(names, keys, strict=True)}
            self._record(place, "orient", "orient_call", agent=caller.name, **counts)
        return answer

    def _with_lease(
        self, place: LiveRepository, tool: Tool, arguments: Json, text: str, has_failed: bool
    ) -> list[str]:
        if not self._lease or self._lease[0] is not place:
            self._lease = place, Tracker(self._clock, place.head), Served()
        _, tracker, served = self._lease
        if tool.name == "orient" and not has_failed:
            events, served = tracker.renew(), Served()
            self._lease = place, tracker, served
        else:
            events = tracker.charge(
                tool.weight, _module(place.analysis, arguments.get("file_path"))
            )
        changed: list[str] = []
        with contextlib.suppress(OpenloreError):  # The lease never costs an answer.
            shown = [] if has_failed else list(place.analysis.shown)
            if tool.writes:
                place.catch_up()
            served.add(place.analysis, shown)
            changed = served.changed(place.analysis)
        for name, fields in events + (tracker.degrade("served") if changed else []):
            self._record(place, "epistemic-lease", name, tool=tool.name, **fields)
        if not (note := answers.encode(signal.text(tracker, changed))):
            return [text]
        return [note, text] if tracker.state == "stale" else [text, note]

    def _record(
        self, place: LiveRepository | None, stream: str, event: str, /, **fields: object
    ) -> None:
        if place and telemetry.is_on():
            project = place.analysis.workspace.repo.path(place.analysis.root)
            telemetry.record(project, stream, event, **fields, session=os.getpid())


def _cut_to(answer: Json | str, budget: int) -> Json | str:
    if not budget:
        return answer
    text = answers.within(answer, budget, "Raise tokenBudget.")
    return text if isinstance(answer, str) else dict(json.loads(text))


def _beside(answer: Json | str, note: Json) -> Json | str:
    return note | answer if isinstance(answer, dict) else f"[{answers.encode(note)}]\n{answer}"


def _module(analysis: WorkTreeAnalysis, given: str | None) -> str | None:
    """What follows a source file's first folder: `auth` for `src/auth/login.py`."""
    with contextlib.suppress(OpenloreError):
        if given and (path := analysis.locate(given)) in analysis.call_graph.by_file:
            return next(iter(path.removeprefix(f"{analysis.root}/").split("/")[1:]), None)
    return None
