"""Codex CLI, whose hooks follow Claude Code's."""

from openlore_gov.interfaces.agents.events import HookEvent, Json
from openlore_gov.interfaces.agents.hosts import claude_code

PARTS, write = claude_code.PARTS, claude_code.write


def read(payload: Json) -> HookEvent | None:
    overrides = {"prompt_id": payload.get("turn_id"), "transcript_path": None}
    return claude_code.read(payload | overrides)
