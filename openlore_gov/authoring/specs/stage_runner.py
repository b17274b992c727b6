"""Sending a stage's questions to the model in parallel. Each reply is cached as it arrives."""

from collections.abc import Callable, Sequence
from multiprocessing.pool import ThreadPool
from typing import Any, TypeVar

from msgspec import Struct

from openlore_gov.foundation import llm
from openlore_gov.foundation.cache import Cache

T = TypeVar("T", bound=Struct)

_CHARACTERS_PER_TOKEN = 3.5
_REPLY_TOKENS = 1500  # A guess at the usual reply.


class Stage(Struct, rename="camel"):
    """The progress and the cost of one stage."""

    name: str
    requests: int = 0
    cached: int = 0
    answered: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


class StageRunner:
    def __init__(
        self,
        cache: Cache,
        model: llm.Model | None,
        *,
        jobs: int = 1,
        afresh: bool = False,
        dry_run: bool = False,
        progress: Callable[[Stage], None] = lambda stage: None,
    ) -> None:
        """A dry run sends nothing, needs no model, and its stages hold estimates."""
        self._cache, self._model, self._jobs, self._progress = cache, model, jobs, progress
        self._afresh, self.dry_run = afresh, dry_run
        self.stages: list[Stage] = []
        self.failures: list[str] = []

    def ask(self, name: str, questions: Sequence[tuple[str, llm.Question[T]]]) -> list[T | None]:
        """The reply to each question, or None where there is no usable one.

        Each question is paired with its subject, which names it in `failures`.
        """
        model = self._model
        answers = [
            each.cached_reply(self._cache, model.name) if model and not self._afresh else None
            for _, each in questions
        ]
        uncached = [at for at, answer in enumerate(answers) if answer is None]
        stage = Stage(name, len(questions), len(questions) - len(uncached))
        self.stages.append(stage)
        if self.dry_run or model is None:
            characters = sum(questions[at][1].characters for at in uncached)
            stage.input_tokens = round(characters / _CHARACTERS_PER_TOKEN)
            stage.output_tokens = _REPLY_TOKENS * len(uncached)
            return answers
        provider_errors: list[llm.ModelError] = []
        tokens_before = model.usage.input_tokens, model.usage.output_tokens

        def send(at: int) -> tuple[int, Any]:
            if provider_errors:  # Once the provider has failed, nothing more is sent.
                return at, None
            try:
                return at, questions[at][1].send_to(model)
            except llm.ReplyError as error:
                return at, error
            except llm.ModelError as error:
                provider_errors.append(error)
                return at, None

        self._progress(stage)
        # Its threads are daemons, so Ctrl-C does not wait for a slow reply.
        with ThreadPool(self._jobs) as pool:
            for at, answer in pool.imap_unordered(send, uncached):
                if isinstance(answer, llm.ReplyError):
                    self.failures.append(f"{name} of {questions[at][0]}: {answer}")
                elif answer is not None:
                    answers[at] = answer
                    questions[at][1].cache_reply(self._cache, model.name, answer)
                stage.input_tokens = model.usage.input_tokens - tokens_before[0]
                stage.output_tokens = model.usage.output_tokens - tokens_before[1]
                if answer is not None:
                    stage.answered += 1
                    self._progress(stage)
        if provider_errors:
            raise llm.ModelError(
                f"{provider_errors[0]}. Nothing was written. "
                "Replies so far are kept, so run it again to go on"
            )
        return answers
