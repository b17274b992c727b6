"""The payloads and replies of Gemini CLI's hooks."""

import msgspec

from openlore_gov.interfaces.agents.events import HookEvent, HookReply, Json, Part
from openlore_gov.interfaces.agents.payloads import Common

PARTS: dict[str, Part] = {
    "SessionStart": "session",
    "BeforeAgent": "prompt",
    "AfterAgent": "reply",
    "BeforeTool": "tool",
}


class _Payload(Common, kw_only=True):
    prompt_response: str | None = None


def read(payload: Json) -> HookEvent | None:
    fields = msgspec.convert(payload, _Payload)
    if (part := PARTS.get(fields.hook_event_name)) is None:
        return None
    return HookEvent(
        part=part,
        session=fields.session_id,
        folder=fields.folder,
        text=(fields.prompt_response if part == "reply" else fields.prompt) or "",
        tool_call=fields.tool_call,
        takes_context=part != "tool",
    )


def write(part: str, answer: HookReply) -> Json:
    if answer.block:
        return {"decision": "deny", "reason": answer.block}
    reply: Json = {"systemMessage": answer.warning} if answer.warning else {}
    if answer.context and part == "prompt":
        output = {"hookEventName": "BeforeAgent", "additionalContext": answer.context}
        reply["hookSpecificOutput"] = output
    return reply
