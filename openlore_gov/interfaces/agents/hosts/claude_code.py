"""The payloads and replies of Claude Code's hooks."""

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
    "PostToolUse": "edit",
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
    fields = msgspec.convert(payload, _Payload)
    if (part := PARTS.get(fields.hook_event_name)) is None:
        return None
    is_typed = part != "prompt" or fields.source in (None, "user", "sdk")
    return HookEvent(
        part=part,
        session="/".join(name for name in (fields.session_id, fields.agent_id) if name),
        folder=fields.folder,
        id=(fields.tool_use_id if part == "tool" else fields.prompt_id) or "",
        text=(fields.last_assistant_message if part == "reply" else fields.prompt) or "",
        is_from_person=is_typed and not fields.agent_id,
        was_compacted=part == "session" and fields.source == "compact",
        was_resumed=part == "session" and fields.source == "resume",
        keeps_context=bool(fields.session_id),
        images=fields.images,
        scheduled=[each.prompt for each in fields.session_crons or ()],
        history=functools.partial(_transcript, fields.transcript_path or ""),
        tool_call=fields.tool_call,
        edited=fields.edited if part == "edit" else (),
        review="now" if part == "reply" and not fields.stop_hook_active else None,
    )


def write(part: str, answer: HookReply) -> Json:
    """An `allow` would skip the person's own permission prompt, so none is ever given."""
    if answer.follow_up:
        return {"decision": "block", "reason": answer.follow_up}
    event = next(name for name, each in PARTS.items() if each == part)
    output = {"additionalContext": answer.context} if answer.context else {}
    if answer.block:
        output = {"permissionDecision": "deny", "permissionDecisionReason": answer.block}
    reply: Json = {"hookSpecificOutput": {"hookEventName": event, **output}} if output else {}
    if answer.warning:
        reply["systemMessage"] = answer.warning
    return reply


def _transcript(path: str) -> list[Turn]:
    """The last turns of a transcript. The assistant's text counts only if no tool call follows."""
    if not os.path.isfile(path):
        return []
    with open(path, "rb") as file:
        file.seek(max(0, os.path.getsize(path) - _TAIL))
        lines = file.read().split(b"\n")
    turns: list[Turn] = []
    for line in lines:
        # A line may be of another kind, or cut in half by the seek.
        with contextlib.suppress(ValueError, RecursionError, msgspec.DecodeError):
            entry = msgspec.json.decode(line, type=_Line)
            if entry.is_sidechain or entry.is_meta or entry.is_api_error_message:
                continue
            content = entry.message.content
            blocks = [_Block("text", content)] if isinstance(content, str) else content
            text = "\n".join(block.text for block in blocks if block.type == "text")
            calls_tool = any(block.type == "tool_use" for block in blocks)
            if calls_tool or entry.message.stop_reason == "tool_use":
                while turns and turns[-1].role == "assistant":
                    turns.pop()
            elif text and entry.type == "user":
                turns.append(Turn("user", text, entry.prompt_id))
            elif text and entry.type == "assistant":
                name = entry.message.id or entry.uuid  # Each block of a message has a line.
                if name and turns and turns[-1].id == name:
                    text = f"{turns.pop().text}\n{text}"
                turns.append(Turn("assistant", text, name))
    return turns
