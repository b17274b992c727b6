"""What is done at a prompt, a reply and a tool call."""

import contextlib
import time
from collections.abc import Callable
from functools import cached_property

from openlore_gov.foundation.errors import FileError, OpenloreError, cause_of
from openlore_gov.foundation.wording import counted
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.interfaces.agents.events import HookEvent, HookReply
from openlore_gov.learnings import activity, captures, delivery, turns
from openlore_gov.learnings.delivery import Task
from openlore_gov.learnings.records import Learning
from openlore_gov.learnings.store import LearningStore
from openlore_gov.learnings.turns import Turn

_MAX_READ = 20_000  # The characters of a prompt that say what it is about.
_GO_AHEAD = 2  # A prompt with fewer words that mean something is one.


def handle(
    host: str, event: HookEvent, folder: str, deadline: float, reply: Callable[[HookReply], None]
) -> None:
    with Workspace(folder) as workspace:
        visit = _Visit(LearningStore(workspace), host, event, deadline)
        answer = getattr(visit, event.part)()
        workspace.cache.close()
        reply(answer)
        with contextlib.suppress(Exception):  # Nobody is left to tell, and the next look retries.
            visit.afterwards()


class _Visit:
    def __init__(self, store: LearningStore, host: str, event: HookEvent, deadline: float) -> None:
        self._store, self._host, self._given, self._deadline = store, host, event, deadline
        prefix = store.workspace.repo.prefix
        self._conversation = captures.Conversation(store.private, host, event.session, prefix)

    def session(self) -> HookReply:
        from openlore_gov.interfaces.setup import hook_watch
        from openlore_gov.learnings.guard.status import current_status

        if self._given.has_forgotten:
            told = self._told()
            again = [each for each in self._store.shared.active if each.id in told]
            return HookReply(self._deliver(again, "after compacting"))
        status = current_status(self._store.workspace)
        notices = list(status.problems)
        if status.pending:
            waiting = counted(status.pending, "learning")
            notices.append(f"{waiting} to review. Run: openlore learnings review")
        with contextlib.suppress(OpenloreError, OSError):  # `doctor` reports such trouble.
            notices += hook_watch.notices(self._store.workspace)
        return HookReply(warning=_said(notices))

    def prompt(self) -> HookReply:
        """Capture and delivery each go on if the other fails."""
        notices: list[str] = []
        context = ""
        try:
            notices += self._capture()
        except (OpenloreError, OSError) as error:
            notices.append(f"this prompt was not captured: {cause_of(error)}")
        try:
            if active := self._store.shared.active:
                context = self._deliver(delivery.in_scope(active, self._task()))
        except (OpenloreError, OSError) as error:
            notices.append(f"no learning was delivered: {cause_of(error)}")
        return HookReply(context, warning=_said(notices))

    def reply(self) -> HookReply:
        given = self._given
        if given.scheduled:
            self._conversation.expect(given.scheduled)
        if self._is_captured:
            last = (
                Turn("assistant", given.text) if given.text else turns.unanswered(given.history())
            )
            if last:
                self._conversation.stage(last)
        return HookReply()

    def tool(self) -> HookReply:
        from openlore_gov.learnings.guard import ruling

        given = self._given
        assert given.tool_call
        caller = ruling.Caller(self._host, given.session, given.id)
        found = ruling.check(self._store, given.tool_call, caller)
        if found.ruling.decision == "block":
            return HookReply(block=found.ruling.message)
        context = ""
        if found.paths and given.takes_context:
            with contextlib.suppress(OpenloreError, OSError):
                context = self._deliver(self._untold(found.paths), ", ".join(found.paths[:3]))
        warning = found.ruling.message
        return HookReply("\n".join(filter(None, [warning, context])), warning=warning)

    def afterwards(self) -> list[Learning]:
        """The new proposals. The person's prompt does not usually wait for this."""
        if self._given.part != "prompt" or not self._is_captured:
            return []
        from openlore_gov.learnings import proposing

        model = proposing.model_reader(self._store)[0] if self._store.policy.uses_model else None
        self._store.expire()
        return proposing.examine(self._store, model, again=False)

    @cached_property
    def _mode(self) -> str:
        """A config that cannot be read must not cost a prompt."""
        with contextlib.suppress(FileError):
            return self._store.policy.learning_mode
        return "proposal"

    @property
    def _is_captured(self) -> bool:
        return self._given.is_a_persons and self._mode != "off"

    def _capture(self) -> list[str]:
        given = self._given
        if self._is_captured:
            self._conversation.add(
                Turn("user", given.text, given.id), given.history(), given.images
            )
        if self._mode != "automatic" or self._store.policy.uses_model:
            return []
        return [  # What it approves holds from this prompt on.
            f'learned "{x.content.statement}" To undo that: openlore learnings forget {x.id}'
            for x in self.afterwards()
            if x.status == "active"
        ]

    def _task(self) -> Task:
        """A bare go-ahead goes on with the task before it."""
        repo, text = self._store.workspace.repo, turns.own_words(self._given.text)[:_MAX_READ]
        task, earlier = Task.of(repo, text), list[str]()
        with contextlib.suppress(OpenloreError):
            earlier = self._conversation.earlier_prompts()
        for each in earlier:
            if len(task.words) >= _GO_AHEAD or len(task.paths) > bool(repo.prefix):
                break
            task = Task.of(repo, text := f"{each[:_MAX_READ]}\n{text}")
        return task

    def _told(self) -> set[str]:
        where = "kind = 'delivery' AND session = ?"
        receipts = activity.select(self._store.private, where, self._given.session)
        return {name for each in receipts for name in each.learnings}

    def _untold(self, paths: list[str]) -> list[Learning]:
        """Those for these very files that this conversation has not been given.

        A subagent has had no prompt, so it also gets those for all work.
        """
        active = self._store.shared.active
        scoped = (x for x in active if x.content.paths or x.content.topics)
        found = delivery.governing(scoped if self._given.is_a_persons else active, paths)
        told = self._told() if found else ()
        return [each for each in found if each.id not in told]

    def _deliver(self, learnings: list[Learning], occasion: str = "prompt") -> str:
        fitted = delivery.within(learnings, self._store.policy.settings.learnings.budget)
        if time.time() < self._deadline:
            delivery.receipt(
                self._store, fitted, self._host, occasion, self._given.session, self._given.id
            )
        return fitted.text


def _said(lines: list[str]) -> str:
    return "\n".join(f"openlore: {each}" for each in lines)
