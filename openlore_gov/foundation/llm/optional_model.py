"""Questions for a command that can do without the answers. Replies are kept, and failures noted."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from msgspec import Struct

from openlore_gov.foundation import config
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.llm.choice import for_project
from openlore_gov.foundation.llm.errors import ModelError, ReplyError
from openlore_gov.foundation.llm.model import Model
from openlore_gov.foundation.llm.questions import Question
from openlore_gov.foundation.llm.records import Options
from openlore_gov.foundation.redaction import redact
from openlore_gov.foundation.workspace import Workspace

T = TypeVar("T", bound=Struct)

_CUT = "\n[The rest is left out.]"


class OptionalModel:
    def __init__(
        self, workspace: Workspace, root: str, options: Options, given: config.Config | None = None
    ) -> None:
        self._cache = workspace.cache
        self._model: Model | None = None
        self._is_down = False
        self.room = config.Generation().room
        self.failures: list[str] = []
        try:
            settings = given or config.on_disk(workspace.repo, root, workspace.cache)
            self.room = settings.generation.room
            self._model = for_project(workspace, root, options, given)
        except OpenloreError as error:
            self._fail(error)

    @property
    def name(self) -> str:
        """Empty if no model is set up."""
        return self._model.name if self._model else ""

    def ask(
        self,
        task: str,
        material: Mapping[str, str],
        reply: type[T],
        *,
        check: Callable[[T], list[str]] | None = None,
        key: object = None,
    ) -> T | None:
        """None if the model failed. As with `Model.ask`, a reply may not have passed `check`.

        The reply is kept for the same material, or else for the same `key`.
        """
        if self._model is None:
            return None
        question = Question(task, material, reply, check, key)
        if (kept := question.kept(self._cache, self.name)) or self._is_down:
            return kept
        try:
            answer = question.send_to(self._model)
        except ModelError as error:
            self._is_down = not isinstance(error, ReplyError)
            self._fail(error)
            return None
        question.keep(self._cache, self.name, answer)
        return answer

    def _fail(self, error: OpenloreError) -> None:
        if (note := f"No answer from a model: {error}.") not in self.failures:
            self.failures.append(note)


def truncated(text: str, room: int) -> str:
    """As the model will see it. Secrets go first, as half of one would not be known for one."""
    text = redact(text)
    return text if len(text) <= room else text[: max(room, 0)] + _CUT
