"""Running one client's calls against up-to-date repositories, with the lease and telemetry."""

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
from openlore_gov.interfaces.mcp.tools import answers, budget, pages
from openlore_gov.interfaces.mcp.tools.tool import ArgumentError, Caller, Json, Question, Tool

_OPEN_AT_ONCE = 3
_LONGEST_ERROR = 2000
_LARGE_UPDATE = 100  # Files. Indexing more than this leaves garbage that is worth collecting.
# The lists in the answer of `orient` whose lengths telemetry records, by the field's name.
_ORIENT_COUNTS = {
    "functions": "relevantFunctions",
    "files": "relevantFiles",
    "spec_domains": "specDomains",
    "insertion_points": "insertionPoints",
}


class Reply(Struct, frozen=True):
    texts: list[str]
    is_error: bool = False


class _Lease(Struct):
    repository: LiveRepository
    tracker: Tracker
    served: Served


class Session:
    """The state that is kept between one client's calls. Use it from one thread only."""

    def __init__(
        self, folder: str, *, watches: bool = True, clock: Callable[[], float] = time.time
    ) -> None:
        self._folder, self._watches, self._clock = os.path.realpath(folder), watches, clock
        self._repositories: dict[str, LiveRepository] = {}  # By folder, in order of last use.
        self._lease: _Lease | None = None
        self._pages = pages.Pages()

    def close(self) -> None:
        while self._repositories:
            self._repositories.popitem()[1].close()

    def abandon(self) -> None:
        for repository in list(self._repositories.values()):
            repository.abandon()

    def call(
        self, tool: Tool, given: Json, caller: Caller, progress: Progress = no_progress
    ) -> Reply:
        """Run a tool. A failure is a reply, for the model to read. Only `Question` is raised."""
        started, repository = time.perf_counter(), None

        def record(event: str, **fields: object) -> None:
            agent = {"agent": caller.name, "agent_version": caller.version}
            ms = round((time.perf_counter() - started) * 1000, 2)
            self._record(repository, "mcp", event, tool=tool.name, ms=ms, **agent, **fields)

        try:
            arguments = tool.parse(given)
            cursor = given.get("cursor")
            if cursor and (pages.is_cursor(cursor) or "cursor" not in arguments):
                return Reply([self._pages.at(cursor)])
        except ArgumentError as error:
            repository = self._lease.repository if self._lease else None
            record("tool_error", code="INVALID_ARGS", error=str(error))
            return Reply([answers.encode({"error": str(error)})], is_error=True)
        try:
            try:
                repository = self._open(given.get("directory") or "", tool)
                answer = self._answer(repository, tool, arguments, caller, progress)
            except (OpenloreError, OSError) as error:
                answer = {"error": cause_of(error)}
                if isinstance(error, AmbiguousError):
                    answer["candidates"] = error.candidates
            if ignored := ignored_options.ignored_parameters(given):
                answer = _with_note(answer, {"ignoredParameters": ignored})
            text = self._pages.first(_cut_to(answer, tool.budget(given)))
            has_failed = isinstance(answer, dict) and "error" in answer
            texts = (
                self._with_lease(repository, tool, arguments, text, has_failed)
                if repository
                else [text]
            )
        except Question:
            raise
        except Exception as error:
            traceback.print_exception(error)
            record("tool_error", code="INTERNAL", error=repr(error))
            cause = answers.clipped(repr(error), _LONGEST_ERROR)
            return Reply([f"Tool error [INTERNAL]: {cause}. Please report it."], is_error=True)
        if telemetry.is_on():
            outcome = "error" if has_failed else _success_outcome(answer, text)
            record("tool_call", bytes=len(text.encode()), outcome=outcome)
        return Reply(texts)

    def _open(self, directory: str, tool: Tool) -> LiveRepository:
        """The repository at a folder, as up to date as the tool needs it."""
        folder = self._folder
        if directory:
            folder = os.path.realpath(os.path.join(folder, directory))
        if repository := self._repositories.pop(folder, None):
            self._repositories[folder] = repository
            if tool.writes or (tool.needs_fresh and not self._watches):
                repository.is_behind = True
            repository.catch_up()
            return repository
        self._repositories[folder] = LiveRepository(folder, watches=self._watches)
        if len(self._repositories) > _OPEN_AT_ONCE:
            least_recent = next(iter(self._repositories))
            self._repositories.pop(least_recent).close()
        return self._repositories[folder]

    def _answer(
        self,
        repository: LiveRepository,
        tool: Tool,
        arguments: Json,
        caller: Caller,
        progress: Progress,
    ) -> Json | str:
        analysis = repository.analysis
        had_index = analysis.has_index
        analysis.progress = progress
        analysis.shown.clear()
        try:
            answer = tool.run(analysis, caller, arguments)
        finally:
            repository.is_behind = tool.writes
            analysis.progress = no_progress
            analysis.workspace.cache.close()
        if analysis.has_index:
            resolved = 0 if had_index else analysis.index_work.resolved
            self._record(repository, "cache", "cache_read", hit=not resolved)
            if resolved > _LARGE_UPDATE:
                gc.collect()
        if tool.name == "orient" and isinstance(answer, dict):
            counts = {name: len(answer.get(key, ())) for name, key in _ORIENT_COUNTS.items()}
            self._record(repository, "orient", "orient_call", agent=caller.name, **counts)
        return answer

    def _with_lease(
        self, repository: LiveRepository, tool: Tool, arguments: Json, text: str, has_failed: bool
    ) -> list[str]:
        """Count the call against the lease. Returns the answer, with the lease's note if any."""
        if not self._lease or self._lease.repository is not repository:
            self._lease = _Lease(repository, Tracker(self._clock, repository.head), Served())
        lease = self._lease
        if tool.name == "orient" and not has_failed:
            events = lease.tracker.renew()
            lease.served = Served()
        else:
            module = _module(repository.analysis, arguments.get("file_path"))
            events = lease.tracker.charge(tool.weight, module)
        changed: list[str] = []
        with contextlib.suppress(OpenloreError):  # An error here must not lose the answer.
            shown = [] if has_failed else list(repository.analysis.shown)
            if tool.writes:
                repository.catch_up()
            lease.served.add(repository.analysis, shown)
            changed = lease.served.changed(repository.analysis)
        if changed:
            events += lease.tracker.degrade("served")
        for name, fields in events:
            self._record(repository, "epistemic-lease", name, tool=tool.name, **fields)
        note = answers.encode(signal.text(lease.tracker, changed))
        if not note:
            return [text]
        return [note, text] if lease.tracker.state == "stale" else [text, note]

    def _record(
        self, repository: LiveRepository | None, stream: str, event: str, /, **fields: object
    ) -> None:
        if repository and telemetry.is_on():
            project = repository.analysis.workspace.repo.path(repository.analysis.root)
            telemetry.record(project, stream, event, **fields, session=os.getpid())


def _cut_to(answer: Json | str, size: int) -> Json | str:
    if not size:
        return answer
    text = budget.within(answer, size, "Raise tokenBudget.")
    return text if isinstance(answer, str) else dict(json.loads(text))


def _success_outcome(answer: Json | str, sent: str) -> str:
    return "truncated" if len(sent) < len(answers.encode(answer)) else "ok"


def _with_note(answer: Json | str, note: Json) -> Json | str:
    return note | answer if isinstance(answer, dict) else f"[{answers.encode(note)}]\n{answer}"


def _module(analysis: WorkTreeAnalysis, given: str | None) -> str | None:
    """What follows a source file's first folder: `auth` for `src/auth/login.py`."""
    if not given:
        return None
    with contextlib.suppress(OpenloreError):
        path = analysis.locate(given)
        parts = path.removeprefix(f"{analysis.root}/").split("/")
        if path in analysis.call_graph.by_file and len(parts) > 1:
            return parts[1]
    return None
