"""What a host tells us, and what we answer, in terms that all hosts share."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from msgspec import Struct

from openlore_gov.learnings.guard.tool_calls import ToolCall
from openlore_gov.learnings.turns import Attachment, Turn

Json = dict[str, Any]
Part = Literal["session", "prompt", "reply", "tool", "edit", "review"]
# When the review of a turn can reach the model.
Occasion = Literal["now", "before commit", "next prompt"]


class HookEvent(Struct, frozen=True, kw_only=True):
    part: Part
    session: str
    folder: str
    id: str = ""  # Of the prompt or the tool call.
    text: str = ""
    is_from_person: bool = True  # False for a subagent's event, and one made by the host.
    was_compacted: bool = False  # The model has lost the earlier conversation.
    was_resumed: bool = False  # The model has the earlier conversation again.
    # Whether what we add to a prompt stays for later ones, and the host tells us when it is lost.
    keeps_context: bool = False
    images: Sequence[Attachment] = ()
    scheduled: Sequence[str] = ()  # Prompts that the agent will send itself.
    history: Callable[[], Sequence[Turn]] = tuple
    tool_call: ToolCall | None = None
    edited: Sequence[str] = ()  # The absolute paths of the files that a tool has just changed.
    review: Occasion | None = None  # None unless the turn is to be reviewed.
    takes_context: bool = True  # Whether an answer can reach the model without blocking.
    deadline: float = 0  # When the host stops waiting, in seconds since 1970, if it says.

    @property
    def needs_work(self) -> bool:
        """False for such events as a tool that only reads, which are answered at once."""
        subjects = {"tool": self.tool_call, "edit": self.edited, "review": self.review}
        return bool(subjects.get(self.part, True))


class HookReply(Struct, frozen=True):
    context: str = ""  # For the model.
    block: str = ""
    warning: str = ""  # For the person.
    follow_up: str = ""  # For the model, which is to go on with this.
