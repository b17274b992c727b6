"""Claude Code."""

import contextlib
import functools
import os

import msgspec
from msgspec import Struct

from openlore_gov.interfaces.agents.events import HookEvent, HookReply, Json, Part
from openlore_gov.interfaces.agents.payloads import Common
from openlore_gov.learnings.turns import Turn

PARTS: dict[str, Part] = {
    "SessionStart": "session",
    "UserPromptSubmit": "prompt",
    "Stop": "reply",
    "PreToolUse": "tool",
}
_TAIL = 2 * 1024 * 1024


class _Cron(Struct):
    prompt: str = ""


class _Payload(Common, kw_only=True):
    prompt_id: str | None = None
    agent_id: str | None = None
    source: str | None = None
    transcript_path: str | None = None
    last_assistant_message: str | None = None
    session_crons: tuple[_Cron, ...] | None = None


class _Block(Struct):
    type: str
    text: str = ""


class _Message(Struct):
    id: str = ""
    content: str | list[_Block] = ""
    stop_reason: str | None = None


class _Line(Struct, rename="camel"):
    type: str
    message: _Message
    uuid: str = ""
    prompt_id: str = ""
    is_sidechain: bool = False
    is_meta: bool = False
    is_api_error_message: bool = False


def read(payload: Json) -> HookEvent | None:
    given = msgspec.convert(payload, _Payload)
    if (part := PARTS.get(given.hook_event_name)) is None:
        return None
    is_typed = part != "prompt" or given.source in (None, "user", "sdk")
    return HookEvent(
        part=part,
        session="/".join(filter(None, [given.session_id, given.agent_id])),
        folder=given.folder,
        id=(given.tool_use_id if part == "tool" else given.prompt_id) or "",
        text=(given.last_assistant_message if part == "reply" else given.prompt) or "",
        is_a_persons=is_typed and not given.agent_id,
        has_forgotten=part == "session" and given.source == "compact",
        images=given.images,
        scheduled=[each.prompt for each in given.session_crons or ()],
        history=functools.partial(_transcript, given.transcript_path or ""),
        tool_call=given.tool_call,
    )


def write(part: str, answer: HookReply) -> Json:
    """An `allow` would skip the person's own permission prompt, so none is ever given."""
    event = next(name for name, each in PARTS.items() if each == part)
    own = {"additionalContext": answer.context} if answer.context else {}
    if answer.block:
        own = {"permissionDecision": "deny", "permissionDecisionReason": answer.block}
    reply: Json = {"hookSpecificOutput": {"hookEventName": event, **own}} if own else {}
    return reply | ({"systemMessage": answer.warning} if answer.warning else {})


def _transcript(path: str) -> list[Turn]:
    """The end of it. A reply is complete if no tool call follows it."""
    if not os.path.isfile(path):
        return []
    with open(path, "rb") as file:
        file.seek(max(0, os.path.getsize(path) - _TAIL))
        lines = file.read().split(b"\n")
    turns: list[Turn] = []
    for line in lines:
        # It may be of another kind, or half of one.
        with contextlib.suppress(ValueError, RecursionError, msgspec.DecodeError):
            entry = msgspec.json.decode(line, type=_Line)
            if entry.is_sidechain or entry.is_meta or entry.is_api_error_message:
                continue
            content = entry.message.content
            blocks = [_Block("text", content)] if isinstance(content, str) else content
            text = "\n".join(each.text for each in blocks if each.type == "text")
            if entry.message.stop_reason == "tool_use" or any(x.type == "tool_use" for x in blocks):
                while turns and turns[-1].role == "assistant":
                    turns.pop()
            elif text and entry.type == "user":
                turns.append(Turn("user", text, entry.prompt_id))
            elif text and entry.type == "assistant":
                name = entry.message.id or entry.uuid  # Each block of a message has a line.
                start = f"{turns.pop().text}\n" if name and turns and turns[-1].id == name else ""
                turns.append(Turn("assistant", start + text, name))
    return turns
