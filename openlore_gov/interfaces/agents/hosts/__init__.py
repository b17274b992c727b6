"""One module for each host, which reads its payloads as events and writes our replies its way."""

import importlib
from typing import Protocol, cast

from openlore_gov.interfaces.agents.events import HookEvent, HookReply, Json, Part

_MODULES = {
    "opencode": "opencode",
    "claude-code": "claude_code",
    "gemini-cli": "gemini_cli",
    "codex": "codex",
    "cursor": "cursor",
}
NAMES = tuple(_MODULES)


class Host(Protocol):
    PARTS: dict[str, Part]  # By the name of its event.

    def read(self, payload: Json) -> HookEvent | None:
        """The event in a payload, or None if it is of a kind that we do not handle."""

    def write(self, part: str, answer: HookReply) -> Json: ...


def load(name: str) -> Host:
    return cast(Host, importlib.import_module(f"{__name__}.{_MODULES[name]}"))
