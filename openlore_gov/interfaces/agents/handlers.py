"""What we do when an agent's session starts, and at each prompt, reply and tool call."""

import contextlib
import time
from collections.abc import Callable
from functools import cached_property
from threading import Thread
from typing import TYPE_CHECKING

from openlore_gov.foundation.errors import FileError, OpenloreError, cause_of
from openlore_gov.foundation.wording import counted
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.interfaces.agents.events import HookEvent, HookReply
from openlore_gov.learnings import activity, captures, delivery, turns
from openlore_gov.learnings.delivery import Task
from openlore_gov.learnings.records import Learning
from openlore_gov.learnings.store import LearningStore
from openlore_gov.learnings.turns import Turn

if TYPE_CHECKING:
    from openlore_gov.interfaces.agents.reviews import Reviewer

_SECONDS_TO_REPLY = 0.2
_MAX_READ = 20_000  # The characters of a prompt that say what it is about.
_MIN_TASK_WORDS = 2  # A prompt with fewer meaningful words, such as "go on", is no new task.


def handle(
    host: str, event: HookEvent, folder: str, deadline: float, reply: Callable[[HookReply], None]
) -> None:
    with Workspace(folder) as workspace:
        handler = _Handler(LearningStore(workspace), host, event, deadline)
        answer = getattr(handler, event.part)()
        workspace.cache.close()
        reply(answer)
        if handler.turn_start:
            handler.turn_start.join()
        with contextlib.suppress(Exception):  # Nobody is left to tell, and the next look retries.
            handler.afterwards()


class _Handler:
    """Handles one event. It has a method for each `HookEvent.part` that is not for `reviews`."""

    def __init__(self, store: LearningStore, host: str, event: HookEvent, deadline: float) -> None:
        self._store, self._host, self._event, self._deadline = store, host, event, deadline
        prefix = store.workspace.repo.prefix
        self._conversation = captures.Conversation(store.outbox, host, event.session, prefix)
        self.turn_start: Thread | None = None
        self._has_learned = False  # Whether this prompt was approved as a learning at once.

    def session(self) -> HookReply:
        from openlore_gov.interfaces.setup import hook_watch
        from openlore_gov.learnings.guard.status import current_status

        if not self._event.was_resumed:
            self._reviewer.memory.learnings.clear()
        if self._event.was_compacted:
            self._reviewer.memory.noted.clear()
            delivered = self._delivered()
            again = [each for each in self._store.shared.active if each.id in delivered]
            return HookReply(self._deliver(again, "after compacting"))
        status = current_status(self._store.workspace)
        notices = list(status.problems)
        if status.pending:
            waiting = counted(status.pending, "learning")
            notices.append(f"{waiting} to review. Run: openlore learnings review")
        with contextlib.suppress(OpenloreError, OSError):  # `doctor` reports such trouble.
            notices += hook_watch.notices(self._store.workspace)
        return HookReply(warning=_as_warning(notices))

    def prompt(self) -> HookReply:
        """Capture and delivery each go on if the other fails."""
        if turns.is_our_follow_up(self._event.text):
            return HookReply()
        self.turn_start = self._reviewer.start_turn()
        notices: list[str] = []
        context = ""
        if not self._event.keeps_context:
            self._reviewer.memory.learnings.clear()
        try:
            notices += self._capture()
        except (OpenloreError, OSError) as error:
            notices.append(f"this prompt was not captured: {cause_of(error)}")
        try:
            if active := self._store.shared.active:
                context = self._deliver(self._not_held(delivery.in_scope(active, self._task())))
        except (OpenloreError, OSError) as error:
            notices.append(f"no learning was delivered: {cause_of(error)}")
        with contextlib.suppress(OpenloreError):  # The capture has reported a wrong mode.
            context = "\n\n".join(filter(None, [context, self._request()]))
        with contextlib.suppress(OSError):
            context = "\n\n".join(filter(None, [context, self._reviewer.memory.take_held()]))
        # The agent should not start editing before this is done, but learnings must not be late.
        self.turn_start.join(max(0, self._deadline - time.time() - _SECONDS_TO_REPLY))
        return HookReply(context, warning=_as_warning(notices))

    def reply(self) -> HookReply:
        event = self._event
        if event.scheduled:
            self._conversation.expect(event.scheduled)
        if self._is_captured:
            last = (
                Turn("assistant", event.text) if event.text else turns.unanswered(event.history())
            )
            if last:
                self._conversation.stage(last)
        return self._reviewer.at_turn_end()

    def tool(self) -> HookReply:
        from openlore_gov.learnings.guard import ruling

        event = self._event
        assert event.tool_call
        caller = ruling.Caller(self._host, event.session, event.id)
        finding = ruling.check(self._store, event.tool_call, caller)
        if finding.ruling.decision == "block":
            return HookReply(block=finding.ruling.message)
        if edits := event.tool_call.edits:
            from openlore_gov.gates.turns.edit_log import EditLog

            with contextlib.suppress(OpenloreError, OSError):
                EditLog(self._store.workspace.repo).begin(edit.path for edit in edits)
        context = ""
        if finding.paths and event.takes_context:
            with contextlib.suppress(OpenloreError, OSError):
                context = self._deliver(
                    self._undelivered(finding.paths), ", ".join(finding.paths[:3])
                )
        warning = finding.ruling.message
        return HookReply("\n".join(text for text in (warning, context) if text), warning=warning)

    def afterwards(self) -> list[Learning]:
        """Look for corrections in what was captured, and return the learnings that it proposes.

        This usually runs after the reply, so that the person's prompt does not wait for it.
        """
        if self._event.part != "prompt" or not self._is_captured:
            return []
        from openlore_gov.learnings import proposing

        model = proposing.model_reader(self._store)[0] if self._store.policy.uses_model else None
        self._store.expire()
        return proposing.examine(self._store, model, again=False)

    @cached_property
    def _reviewer(self) -> "Reviewer":
        from openlore_gov.interfaces.agents.reviews import Reviewer

        return Reviewer(self._store.workspace, self._host, self._event, self._deadline)

    @cached_property
    def _mode(self) -> str:
        """The learning mode. If the config cannot be read, prompts are still captured."""
        with contextlib.suppress(FileError):
            return self._store.policy.learning_mode
        return "proposal"

    @property
    def _is_captured(self) -> bool:
        return self._event.is_from_person and self._mode != "off"

    def _capture(self) -> list[str]:
        event = self._event
        if self._is_captured:
            self._conversation.add(
                Turn("user", event.text, event.id), event.history(), event.images
            )
        if self._mode != "automatic" or self._store.policy.uses_model:
            return []
        # A learning that is approved here holds from this prompt on.
        approved = [learning for learning in self.afterwards() if learning.status == "active"]
        self._has_learned = bool(approved)
        return [
            f'learned "{each.content.statement}" To undo that: openlore learnings forget {each.id}'
            for each in approved
        ]

    def _request(self) -> str:
        """The line that asks the agent to propose a rule, if the prompt may be a correction."""
        if not self._is_captured or self._has_learned or self._store.policy.uses_model:
            return ""
        from openlore_gov.learnings import asking

        text = turns.own_words(self._event.text)
        if not asking.may_correct(text) or self._conversation.is_scheduled(self._event.text):
            return ""
        return asking.request(self._mode)

    def _task(self) -> Task:
        """What the prompt is about. A bare "go ahead" continues the task of earlier prompts."""
        repo, text = self._store.workspace.repo, turns.own_words(self._event.text)[:_MAX_READ]
        task, earlier = Task.of(repo, text), list[str]()
        with contextlib.suppress(OpenloreError):
            earlier = self._conversation.earlier_prompts()
        implied_paths = 1 if repo.prefix else 0  # The agent's own folder.
        for prompt in earlier:
            if len(task.words) >= _MIN_TASK_WORDS or len(task.paths) > implied_paths:
                break
            text = f"{prompt[:_MAX_READ]}\n{text}"
            task = Task.of(repo, text)
        return task

    def _delivered(self) -> set[str]:
        """The ids of the learnings that this conversation has been given."""
        where = "kind = 'delivery' AND session = ?"
        receipts = activity.select(self._store.outbox, where, self._event.session)
        return {name for each in receipts for name in each.learnings}

    def _undelivered(self, paths: list[str]) -> list[Learning]:
        """The learnings on these files that the model does not have in its context.

        A subagent has had no prompt, so it also gets the learnings that apply to all work.
        """
        active = self._store.shared.active
        scoped = (each for each in active if each.content.paths or each.content.topics)
        governing = delivery.governing(scoped if self._event.is_from_person else active, paths)
        return self._not_held(governing)

    def _not_held(self, learnings: list[Learning]) -> list[Learning]:
        """Those that the model does not have in its context, as they are now."""
        return [each for each in learnings if _version(each) not in self._reviewer.memory.learnings]

    def _deliver(self, learnings: list[Learning], occasion: str = "prompt") -> str:
        fitted = delivery.within(learnings, self._store.policy.settings.learnings.budget)
        if time.time() < self._deadline:
            delivery.record_receipt(
                self._store, fitted, self._host, occasion, self._event.session, self._event.id
            )
            with contextlib.suppress(OSError):  # Then it is only sent again.
                for each in fitted.learnings:
                    self._reviewer.memory.learnings.add(_version(each))
        return fitted.text


def _version(learning: Learning) -> str:
    return f"{learning.id} {learning.content!r}"


def _as_warning(lines: list[str]) -> str:
    return "\n".join(f"openlore: {line}" for line in lines)
