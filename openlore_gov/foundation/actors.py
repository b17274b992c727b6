"""Who is running the command."""

import os
from typing import Literal

from msgspec import Struct

from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git.repository import Repository

# Set by agents in the shells that they start. `OPENLORE_AGENT` and `AI_AGENT` hold a name.
AGENT_VARIABLES = {
    "OPENLORE_AGENT": "",
    "CLAUDE_CODE_CHILD_SESSION": "claude-code",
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
    # `client`: a person, asked through MCP. `page`: a person, in the viewer.
    via: Literal["terminal", "script", "client", "page", "agent"]
    agent: str = ""


def current_actor(repo: Repository) -> Actor:
    name = repo.run("var", "GIT_AUTHOR_IDENT").text.rpartition(">")[0] + ">"
    if agent := current_agent():
        return Actor(name, "agent", agent)
    return Actor(name, "terminal" if os.isatty(0) else "script")


def current_agent() -> str:
    """Return the name of the agent whose shell this is, or "" if it is a person's."""
    for variable, agent in AGENT_VARIABLES.items():
        if os.environ.get(variable) and not _is_set_for_a_person(variable):
            return agent or os.environ[variable]
    return ""


def require_person(action: str) -> None:
    if agent := current_agent():
        raise OpenloreError(
            f"{action} is for a person, and this is an agent's shell ({agent}). "
            "Run it in your own terminal"
        )


def _is_set_for_a_person(variable: str) -> bool:
    """Whether an agent's variable is set here although this is a person's own terminal."""
    if variable == "CLAUDECODE":
        # Claude Code's IDE extensions set it in their terminals, whereas the agent's own commands
        # have no terminal. Versions from 2.1.172 also set CLAUDE_CODE_CHILD_SESSION for the agent.
        return any(os.isatty(stream) for stream in (0, 1, 2))
    if variable == "GEMINI_CLI":
        return os.environ[variable] != "1"  # Any other value is our setting for its path.
    return False
