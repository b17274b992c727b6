"""Cursor."""

import msgspec

from openlore_gov.interfaces.agents.events import HookEvent, HookReply, Json, Part
from openlore_gov.interfaces.agents.payloads import Common

PARTS: dict[str, Part] = {
    "sessionStart": "session",
    "beforeSubmitPrompt": "prompt",
    "afterAgentResponse": "reply",
    "preToolUse": "tool",
    "beforeShellExecution": "tool",
}


class _Payload(Common, kw_only=True):
    conversation_id: str = ""
    generation_id: str = ""
    workspace_roots: tuple[str, ...] = ()
    text: str = ""
    command: str = ""


def read(payload: Json) -> HookEvent | None:
    given = msgspec.convert(payload, _Payload)
    if (part := PARTS.get(given.hook_event_name)) is None:
        return None
    given.cwd = given.cwd or "".join(given.workspace_roots[:1])
    if given.command:
        given.tool_name, given.tool_input = "Shell", {"command": given.command}
    return HookEvent(
        part=part,
        session=given.conversation_id or given.session_id,
        folder=given.folder,
        id=given.tool_use_id or "" if part == "tool" else given.generation_id,
        text=given.prompt or given.text,
        images=given.images,
        tool_call=given.tool_call,
        takes_context=part != "tool",
    )


def write(part: str, answer: HookReply) -> Json:
    """Cursor blocks a tool if the reply does not fit its schema, which asks for a permission.

    Its `allow` only says that this hook does not object: Cursor's own approval still follows.
    """
    if part == "tool":
        reply = {"permission": "deny" if answer.block else "allow"}
        if message := answer.block or answer.warning:
            reply |= {"user_message": message, "agent_message": message}
        return reply
    context = {"additional_context": answer.context} if answer.context else {}
    return {"continue": True, **context} if part == "prompt" else {}
