"""What a host tells us, and what we answer, in terms that all hosts share."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from msgspec import Struct

from openlore_gov.learnings.guard.tool_calls import ToolCall
from openlore_gov.learnings.turns import Attachment, Turn

Json = dict[str, Any]
Part = Literal["session", "prompt", "reply", "tool"]


class HookEvent(Struct, frozen=True, kw_only=True):
    part: Part
    session: str
    folder: str
    id: str = ""  # Of the prompt or the tool call.
    text: str = ""
    is_from_person: bool = True  # False for a subagent's event, and one made by the host.
    was_compacted: bool = False  # The model has lost the earlier conversation.
    images: Sequence[Attachment] = ()
    scheduled: Sequence[str] = ()  # Prompts that the agent will send itself.
    history: Callable[[], Sequence[Turn]] = tuple
    tool_call: ToolCall | None = None
    takes_context: bool = True  # Whether an answer can reach the model without blocking.
    deadline: float = 0  # When the host stops waiting, in seconds since 1970, if it says.


class HookReply(Struct, frozen=True):
    context: str = ""  # For the model.
    block: str = ""
    warning: str = ""  # For the person.
