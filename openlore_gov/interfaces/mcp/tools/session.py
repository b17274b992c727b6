"""Running one client's calls against up-to-date repositories, with the lease and telemetry."""

import contextlib
import gc
import json
import os
import time
import traceback
from collections.abc import Callable
from functools import partial

from msgspec import Struct

from openlore_gov.analysis.lease.lease import Lease
from openlore_gov.analysis.lease.served import Served
from openlore_gov.analysis.live_repository import LiveRepository
from openlore_gov.analysis.work_tree import ShownItem, WorkTreeAnalysis
from openlore_gov.foundation import telemetry
from openlore_gov.foundation.errors import OpenloreError, cause_of
from openlore_gov.graph.call_graph import AmbiguousError
from openlore_gov.graph.gather import Progress, no_progress
from openlore_gov.interfaces import ignored_options
from openlore_gov.interfaces.mcp.tools import (
    answers,
    budget,
    orientation_repeats,
    page_marks,
    pages,
)
from openlore_gov.interfaces.mcp.tools.tool import ArgumentError, Caller, Json, Question, Tool
from openlore_gov.interfaces.setup.wiring.invocation_marks import was_invoked_since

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


class _LongAnswer(Struct, frozen=True):
    """What is kept about an answer while it has more pages."""

    tool: Tool
    arguments: Json
    lease: Lease | None
    marks: page_marks.Marks  # Of the items that it shows.
    held: Served | None  # Those items as they were at the call.


class Session:
    """The state that is kept between one client's calls. Use it from one thread only."""

    def __init__(
        self, folder: str, *, watches: bool = True, clock: Callable[[], float] = time.time
    ) -> None:
        self._folder, self._watches, self._clock = os.path.realpath(folder), watches, clock
        self._repositories: dict[str, LiveRepository] = {}  # By folder, in order of last use.
        self._started = time.time()
        self._lease: Lease | None = None
        self._repeats = orientation_repeats.Repeats()
        self._pages = pages.Pages()
        self._long_answers: dict[str, _LongAnswer] = {}  # By the cursor of a page.

    def close(self) -> None:
        while self._repositories:
            self._repositories.popitem()[1].close()

    def abandon(self) -> None:
        for repository in list(self._repositories.values()):
            repository.abandon()

    def forget_answers(self) -> None:
        """The client may have missed an answer, so no task counts as repeated."""
        self._repeats = orientation_repeats.Repeats()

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
                return Reply([self._later_page(tool, given, cursor)])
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
            text, shown = self._first_page(repository, tool, given, answer)
            has_failed = isinstance(answer, dict) and "error" in answer
            texts = (
                self._with_lease(repository, tool, arguments, text, shown, has_failed)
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

    def _first_page(
        self, repository: LiveRepository | None, tool: Tool, given: Json, answer: Json | str
    ) -> tuple[str, list[ShownItem]]:
        """The text to send, and the items that it shows."""
        budgeted = _cut_to(answer, tool.budget(given))
        page = self._pages.first(budgeted, tool.filters)
        has_failed = isinstance(answer, dict) and "error" in answer
        shown = list(repository.analysis.shown) if repository and not has_failed else []
        if budgeted is answer and not page.cursor:
            return page.text, shown
        marks, lease, held = {}, None, None
        if repository:
            marks = page_marks.marks_in(pages.whole_body(answer), shown, repository.analysis.marks)
            lease = self._lease_on(repository)
            held = lease.hold(shown) if page.cursor else None
        self._keep(page, _LongAnswer(tool, given, lease, marks, held))
        return page.text, page_marks.on_page(marks, page.body, is_last=not page.cursor)

    def _later_page(self, tool: Tool, given: Json, cursor: str) -> str:
        long_answer = self._long_answers.get(cursor)
        if long_answer and not _repeats(long_answer, tool, given):
            raise ArgumentError(
                f"that cursor is for a call of {long_answer.tool.name} with other arguments. "
                "Repeat that call, or start without a cursor"
            )
        page = self._pages.at(cursor)
        assert long_answer
        self._keep(page, long_answer)
        if long_answer.lease and long_answer.held:
            shown = page_marks.on_page(long_answer.marks, page.body, is_last=not page.cursor)
            long_answer.lease.serve_held(long_answer.held, shown)
        return page.text

    def _keep(self, page: pages.Page, long_answer: _LongAnswer) -> None:
        known = self._long_answers | {page.cursor: long_answer}
        self._long_answers = {cursor: known[cursor] for cursor in known if cursor in self._pages}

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
        analysis.marks.clear()
        analysis.shown_sources.clear()
        if tool.writes:
            self._lease_on(repository).changes()  # Those so far are not this tool's.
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
            return self._without_repeats(repository, arguments, answer)
        return answer

    def _without_repeats(self, repository: LiveRepository, arguments: Json, answer: Json) -> Json:
        """The answer of `orient`, or only what has changed if the client has had it before."""
        workspace = repository.analysis.workspace
        folder = workspace.repo.path(workspace.repo.prefix)
        question = orientation_repeats.question_of(folder, arguments)
        earlier = self._repeats.earlier(question)
        self._repeats.keep(question, answer)
        if arguments["full"] or not earlier:
            return answer
        answered_at, before = earlier
        # The server outlives a conversation. The hook runs when one starts or is compacted.
        if was_invoked_since(workspace.private_dir, ("session",), answered_at):
            return answer
        if pages.is_long(before):  # It may not have read all pages.
            return answer
        return orientation_repeats.difference(before, answer, self._lease_on(repository).changes())

    def _lease_on(self, repository: LiveRepository) -> Lease:
        if not self._lease or self._lease.repository is not repository:
            folder = repository.analysis.workspace.private_dir
            has_hooks = partial(
                was_invoked_since, folder, ("prompt", "tool", "edit"), self._started
            )
            self._lease = Lease(repository, self._clock, has_hooks)
        return self._lease

    def _with_lease(
        self,
        repository: LiveRepository,
        tool: Tool,
        arguments: Json,
        text: str,
        shown: list[ShownItem],
        has_failed: bool,
    ) -> list[str]:
        """Count the call against the lease. Returns the answer, with the lease's note if any."""
        lease, analysis = self._lease_on(repository), repository.analysis
        if tool.name == "orient" and not has_failed:
            events = lease.renew()
        else:
            module = _module(analysis, arguments.get("file_path"))
            events = lease.tracker.charge(tool.weight, module)
        if tool.writes:
            lease.accept_writes()
        if has_failed:
            events += lease.serve((), ())
        else:
            events += lease.serve(shown, analysis.shown_sources)
        for name, fields in events:
            self._record(repository, "epistemic-lease", name, tool=tool.name, **fields)
        note = answers.encode(lease.note())
        note = answers.clipped(note, pages.MAX_REPLY - len(text))
        if not note:
            return [text]
        return [note, text] if lease.tracker.state == "stale" else [text, note]

    def _record(
        self, repository: LiveRepository | None, stream: str, event: str, /, **fields: object
    ) -> None:
        if repository and telemetry.is_on():
            project = repository.analysis.workspace.repo.path(repository.analysis.root)
            telemetry.record(project, stream, event, **fields, session=os.getpid())


def _repeats(long_answer: _LongAnswer, tool: Tool, given: Json) -> bool:
    """Whether a call asks for the same answer. It may leave out arguments, but change none."""
    earlier = long_answer.arguments
    stated = {key: value for key, value in given.items() if value is not None and key != "cursor"}
    return tool is long_answer.tool and tool.parse(earlier | stated) == tool.parse(earlier)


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
