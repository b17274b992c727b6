"""Who is running the command."""

import os
from typing import Literal

from msgspec import Struct

from openlore_gov.git.repository import Repository

# Set by agents in the shells that they start. `OPENLORE_AGENT` and `AI_AGENT` hold a name.
_AGENT_VARIABLES = {
    "OPENLORE_AGENT": "",
    "CLAUDECODE": "claude-code",
    "OPENCODE": "opencode",
    "GEMINI_CLI": "gemini-cli",
    "CODEX_SANDBOX": "codex",
    "CODEX_THREAD_ID": "codex",
    "CURSOR_AGENT": "cursor",
    "AI_AGENT": "",
}


class Actor(Struct, frozen=True, omit_defaults=True):
    name: str  # As in a commit: `Name <address>`.
    via: Literal["terminal", "script", "client", "agent"]  # `client`: a person, asked through MCP.
    agent: str = ""


def current_actor(repo: Repository) -> Actor:
    name = repo.run("var", "GIT_AUTHOR_IDENT").text.rpartition(">")[0] + ">"
    for variable, agent in _AGENT_VARIABLES.items():
        if value := os.environ.get(variable):
            return Actor(name, "agent", agent or value)
    return Actor(name, "terminal" if os.isatty(0) else "script")
