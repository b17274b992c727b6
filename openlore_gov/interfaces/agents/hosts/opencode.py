"""OpenCode, through the plugin in `hooks/opencode.js`."""

import functools
import re

import msgspec

from openlore_gov.interfaces.agents.events import HookEvent, HookReply, Json, Part
from openlore_gov.interfaces.agents.payloads import Common
from openlore_gov.learnings.turns import Attachment, Turn

PARTS: dict[str, Part] = {"prompt": "prompt", "idle": "reply", "tool": "tool"}


class _Payload(Common, kw_only=True):
    message_id: str = ""
    subagent: bool = False
    history: tuple[Turn, ...] = ()
    pictures: tuple[Attachment, ...] = ()
    deadline: float = 0


def read(payload: Json) -> HookEvent | None:
    given = msgspec.convert(payload, _Payload)
    if (part := PARTS.get(given.hook_event_name)) is None:
        return None
    return HookEvent(
        part=part,
        session=given.session_id,
        folder=given.folder,
        id=given.tool_use_id or given.message_id,
        text=_unquoted(given.prompt or ""),
        is_a_persons=not given.subagent,
        images=given.pictures,
        history=functools.partial(tuple, given.history),
        tool_call=given.tool_call,
        deadline=given.deadline / 1000,
    )


def write(part: str, answer: HookReply) -> Json:
    return {"context": answer.context, "block": answer.block}


def _unquoted(text: str) -> str:
    """`opencode run` puts quotes around an argument that has a space."""
    quoted = re.fullmatch(r'"((?:[^"]|(?<=\\)")*)"\s*', text)
    return quoted[1].replace('\\"', '"') if quoted else text
