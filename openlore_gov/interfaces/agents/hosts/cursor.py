"""The payloads and replies of Cursor's hooks."""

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
    fields = msgspec.convert(payload, _Payload)
    if (part := PARTS.get(fields.hook_event_name)) is None:
        return None
    fields.cwd = fields.cwd or "".join(fields.workspace_roots[:1])
    if fields.command:
        fields.tool_name, fields.tool_input = "Shell", {"command": fields.command}
    return HookEvent(
        part=part,
        session=fields.conversation_id or fields.session_id,
        folder=fields.folder,
        id=(fields.tool_use_id or "") if part == "tool" else fields.generation_id,
        text=fields.prompt or fields.text,
        images=fields.images,
        tool_call=fields.tool_call,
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
