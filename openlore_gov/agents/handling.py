"""What is done at a prompt, a reply and a tool call."""

import contextlib
import time
from collections.abc import Callable
from functools import cached_property

from openlore_gov.agents.happenings import Answer, Happening
from openlore_gov.errors import FileError, OpenloreError, cause_of
from openlore_gov.findings import counted
from openlore_gov.learnings import activity, captures, delivery, turns
from openlore_gov.learnings.delivery import Task
from openlore_gov.learnings.desk import Desk
from openlore_gov.learnings.records import Learning
from openlore_gov.learnings.turns import Turn
from openlore_gov.workspace import Workspace

_MAX_READ = 20_000  # The characters of a prompt that say what it is about.
_GO_AHEAD = 2  # A prompt with fewer words that mean something is one.


def handle(
    host: str, happening: Happening, folder: str, deadline: float, reply: Callable[[Answer], None]
) -> None:
    with Workspace(folder) as workspace:
        visit = _Visit(Desk(workspace), host, happening, deadline)
        answer = getattr(visit, happening.part)()
        workspace.cache.close()
        reply(answer)
        with contextlib.suppress(Exception):  # Nobody is left to tell, and the next look retries.
            visit.afterwards()


class _Visit:
    def __init__(self, desk: Desk, host: str, happening: Happening, deadline: float) -> None:
        self._desk, self._host, self._given, self._deadline = desk, host, happening, deadline
        prefix = desk.workspace.repo.prefix
        self._conversation = captures.Conversation(desk.private, host, happening.session, prefix)

    def session(self) -> Answer:
        from openlore_gov.guard.standing import standing

        if self._given.has_forgotten:
            told = self._told()
            again = [each for each in self._desk.book.active if each.id in told]
            return Answer(self._deliver(again, "after compacting"))
        now = standing(self._desk.workspace)
        waiting = f"{counted(now.pending, 'learning')} to review. Run: openlore learnings review"
        return Answer(warning=_said([*now.problems, *[waiting] * bool(now.pending)]))

    def prompt(self) -> Answer:
        """Capture and delivery each go on if the other fails."""
        notices: list[str] = []
        context = ""
        try:
            notices += self._capture()
        except (OpenloreError, OSError) as error:
            notices.append(f"this prompt was not captured: {cause_of(error)}")
        try:
            if active := self._desk.book.active:
                context = self._deliver(delivery.in_scope(active, self._task()))
        except (OpenloreError, OSError) as error:
            notices.append(f"no learning was delivered: {cause_of(error)}")
        return Answer(context, warning=_said(notices))

    def reply(self) -> Answer:
        given = self._given
        if given.scheduled:
            self._conversation.expect(given.scheduled)
        if self._is_captured:
            last = (
                Turn("assistant", given.text) if given.text else turns.unanswered(given.history())
            )
            if last:
                self._conversation.stage(last)
        return Answer()

    def tool(self) -> Answer:
        from openlore_gov.guard import ruling

        given = self._given
        assert given.deed
        caller = ruling.Caller(self._host, given.session, given.id)
        found = ruling.check(self._desk, given.deed, caller)
        if found.ruling.decision == "block":
            return Answer(block=found.ruling.message)
        context = ""
        if found.paths and given.takes_context:
            with contextlib.suppress(OpenloreError, OSError):
                context = self._deliver(self._untold(found.paths), ", ".join(found.paths[:3]))
        warning = found.ruling.message
        return Answer("\n".join(filter(None, [warning, context])), warning=warning)

    def afterwards(self) -> list[Learning]:
        """The new proposals. The person's prompt does not usually wait for this."""
        if self._given.part != "prompt" or not self._is_captured:
            return []
        from openlore_gov.learnings import examining

        model = examining.model_reader(self._desk)[0] if self._desk.policy.uses_model else None
        self._desk.expire()
        return examining.examine(self._desk, model, again=False)

    @cached_property
    def _mode(self) -> str:
        """A config that cannot be read must not cost a prompt."""
        with contextlib.suppress(FileError):
            return self._desk.policy.learning_mode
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
        if self._mode != "automatic" or self._desk.policy.uses_model:
            return []
        return [  # What it approves holds from this prompt on.
            f'learned "{x.content.statement}" To undo that: openlore learnings forget {x.id}'
            for x in self.afterwards()
            if x.status == "active"
        ]

    def _task(self) -> Task:
        """A bare go-ahead goes on with the task before it."""
        repo, text = self._desk.workspace.repo, turns.own_words(self._given.text)[:_MAX_READ]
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
        receipts = activity.select(self._desk.private, where, self._given.session)
        return {name for each in receipts for name in each.learnings}

    def _untold(self, paths: list[str]) -> list[Learning]:
        """Those for these very files that this conversation has not been given.

        A subagent has had no prompt, so it also gets those for all work.
        """
        active = self._desk.book.active
        scoped = (x for x in active if x.content.paths or x.content.topics)
        found = delivery.governing(scoped if self._given.is_a_persons else active, paths)
        told = self._told() if found else ()
        return [each for each in found if each.id not in told]

    def _deliver(self, learnings: list[Learning], occasion: str = "prompt") -> str:
        fitted = delivery.within(learnings, self._desk.policy.settings.learnings.budget)
        if time.time() < self._deadline:
            delivery.receipt(
                self._desk, fitted, self._host, occasion, self._given.session, self._given.id
            )
        return fitted.text


def _said(lines: list[str]) -> str:
    return "\n".join(f"openlore: {each}" for each in lines)
