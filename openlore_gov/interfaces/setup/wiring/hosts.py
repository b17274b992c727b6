"""The agents' hosts that can be connected, and what each needs in which of its files."""

import os
import re
from collections.abc import Callable, Sequence

from msgspec import Struct

from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.interfaces.setup.hook_scripts import script
from openlore_gov.interfaces.setup.wiring import npm_tool, toml
from openlore_gov.interfaces.setup.wiring.files import holds_ours, setting
from openlore_gov.interfaces.setup.wiring.hook_entries import HookEntries
from openlore_gov.interfaces.setup.wiring.instructions import (
    SHARED,
    Guidance,
    Import,
    without_block,
)
from openlore_gov.interfaces.setup.wiring.npm_tool import Leftover
from openlore_gov.interfaces.setup.wiring.parts import LOCAL_SETTINGS, Part, Site, WholeFile
from openlore_gov.interfaces.setup.wiring.server_entry import JsonServers, ServerEntry

PLUGIN = ".opencode/plugins/openlore.js"

_CLAUDE_EVENTS = ("SessionStart", "UserPromptSubmit", "Stop", "PreToolUse", "PostToolUse")
_OPENCODE_CONFIGS = (
    "opencode.json",
    "opencode.jsonc",
    ".opencode/opencode.json",
    ".opencode/opencode.jsonc",
)
_CLINE_SETTINGS = "settings/cline_mcp_settings.json"


def user_folder(variable: str, default: str) -> str:
    return os.environ.get(variable) or os.path.expanduser(default)


def _skill(site: Site, folder: str) -> Part:
    content = script("skill.md") + script("guidance.md") if site.with_skills else None
    path = f"{folder}/skills/openlore/SKILL.md"
    return WholeFile(path, content, site.force, site.keeps_users_skill)


def _opencode(site: Site) -> list[Part]:
    names = [
        name for name in _OPENCODE_CONFIGS if os.path.exists(site.path(name))
    ] or _OPENCODE_CONFIGS[:1]
    entries = [
        ServerEntry(name, site, "opencode", JsonServers("mcp"), {"type": "local"}, has_args=False)
        for name in names
    ]
    in_use = [entry for entry in entries if holds_ours(site, entry)] or entries[-1:]
    return [
        WholeFile(PLUGIN, script("opencode.js"), site.force),
        *in_use,
        _skill(site, ".opencode"),
    ]


def _claude_code(site: Site) -> list[Part]:
    edits = "Edit|MultiEdit|Write|NotebookEdit"
    tools = f"Bash|PowerShell|Monitor|{edits}"
    first = "cd ${CLAUDE_PROJECT_DIR:-.}; "  # A hook starts wherever the agent has gone.
    # Started in a subfolder, Claude Code reads only the local settings of the repository's root.
    # It runs a hook once if both files have it.
    is_root = os.path.exists(site.path(".git"))
    names = [".claude/settings.json", LOCAL_SETTINGS] if is_root else [".claude/settings.json"]
    return [
        *(
            HookEntries(name, "claude-code", _CLAUDE_EVENTS, tools, edits, first=first)
            for name in names
        ),
        ServerEntry(".mcp.json", site, "claude-code"),
        _skill(site, ".claude"),
    ]


def _gemini_cli(site: Site) -> list[Part]:
    path, edits = ".gemini/settings.json", "write_file|replace"
    tools = f"run_shell_command|{edits}"
    events = ("SessionStart", "BeforeAgent", "AfterAgent", "BeforeTool", "AfterTool")
    hooks = HookEntries(
        path, "gemini-cli", events, tools, edits, timeout=10_000, on_windows="powershell"
    )
    return [hooks, ServerEntry(path, site, "gemini-cli")]


def _codex(site: Site) -> list[Part]:
    path, edits = ".codex/hooks.json", "apply_patch|Edit|Write"
    return [
        HookEntries(path, "codex", _CLAUDE_EVENTS, f"Bash|{edits}", edits, on_windows="own field"),
        ServerEntry(".codex/config.toml", site, "codex", toml.Servers(dict)),
    ]


def _cursor(site: Site) -> list[Part]:
    events = (
        "sessionStart",
        "beforeSubmitPrompt",
        "afterAgentResponse",
        "stop",
        "preToolUse",
        "postToolUse",
    )
    return [
        HookEntries(".cursor/hooks.json", "cursor", events, is_flat=True, on_windows="powershell"),
        ServerEntry(".cursor/mcp.json", site, "cursor"),
        Leftover(".cursorrules", without_block),
        Leftover(".cursor/rules/openlore.mdc", npm_tool.without_rule),
    ]


def _cline(site: Site) -> list[Part]:
    editors = (
        user_folder("XDG_CONFIG_HOME", "~/.config"),
        "~/Library/Application Support",
        user_folder("APPDATA", "~/AppData/Roaming"),
    )
    storage = "Code/User/globalStorage/saoudrizwan.claude-dev"
    extensions = [os.path.expanduser(f"{each}/{storage}") for each in editors]
    paths = [user_folder("CLINE_MCP_SETTINGS_PATH", f"~/.cline/data/{_CLINE_SETTINGS}")]
    paths += [f"{each}/{_CLINE_SETTINGS}" for each in extensions if os.path.isdir(each)]
    parts: list[Part] = [ServerEntry(path, site, "cline", names_folder=True) for path in paths]
    if os.path.isfile(site.path(".clinerules")):  # Otherwise it is a folder of rules.
        parts.append(Leftover(".clinerules", without_block))
    return [*parts, _skill(site, ".cline")]


def _vibe(site: Site) -> list[Part]:
    fixed = {"name": "openlore", "transport": "stdio"}
    entry = ServerEntry(".vibe/config.toml", site, "vibe", toml.Servers(list), fixed)
    return [entry, _skill(site, ".vibe")]


def _vscode(site: Site) -> list[Part]:
    return [
        ServerEntry(".vscode/mcp.json", site, "vscode", JsonServers("servers"), {"type": "stdio"})
    ]


def _continue(site: Site) -> list[Part]:
    return [
        ServerEntry(".continue/mcpServers/openlore.json", site, "continue"),
        Leftover(".continue/config.json", npm_tool.without_slash_command),
    ]


def _pi(site: Site) -> list[Part]:
    return [_skill(site, os.path.expanduser("~/.pi/agent") if site.is_pi_global else ".pi")]


def _shared(site: Site) -> list[Part]:
    return [Guidance(SHARED, site)]


def _imported(site: Site, name: str) -> list[Part]:
    is_link = site.path(name) == site.path(SHARED)
    return _shared(site) if is_link else [*_shared(site), Import(name)]


def _read_by_gemini(site: Site) -> list[Part]:
    files = (".gemini/settings.json", os.path.expanduser("~/.gemini/settings.json"))
    names = setting(site, files, ("context", "fileName"))[1] or "GEMINI.md"
    names = names if isinstance(names, list) else [names]
    return _imported(site, SHARED if SHARED in names else os.path.basename(str(names[0])))


def _read_by_codex(site: Site) -> list[Part]:
    override = "AGENTS.override.md"
    if os.path.exists(site.path(override)):
        return [*_shared(site), Guidance(override, site)]
    return _shared(site)


class Host(Struct, frozen=True):
    name: str
    aliases: str
    signs: str  # Files and folders that show it is in use.
    parts: Callable[[Site], list[Part]]
    instructions: Callable[[Site], list[Part]] = _shared
    has_hooks: bool = False
    to_start: str = ""  # What a person must do before it calls us. Empty if it never will.
    caveat: str = ""


HOSTS = (
    Host(
        "opencode",
        "",
        "opencode.json opencode.jsonc .opencode",
        _opencode,
        has_hooks=True,
        to_start="Restart OpenCode in this folder, without --pure.",
    ),
    Host(
        "claude-code",
        "claude",
        ".claude CLAUDE.md .mcp.json",
        _claude_code,
        lambda site: _imported(site, "CLAUDE.md"),
        has_hooks=True,
        to_start="Restart Claude Code in this folder, trust the folder, and approve the server.",
    ),
    Host(
        "gemini-cli",
        "gemini",
        ".gemini GEMINI.md",
        _gemini_cli,
        _read_by_gemini,
        has_hooks=True,
        to_start="Restart Gemini CLI in this folder, and trust the folder and its hooks.",
    ),
    Host(
        "codex",
        "codex-cli",
        ".codex",
        _codex,
        _read_by_codex,
        has_hooks=True,
        to_start="Restart Codex, trust this project, and trust the hooks in /hooks.",
    ),
    Host(
        "cursor",
        "cursor-agent",
        ".cursor .cursorrules",
        _cursor,
        has_hooks=True,
        to_start="Restart Cursor, trust the workspace, and switch the server on.",
    ),
    Host(
        "cline",
        "",
        ".clinerules .cline",
        _cline,
        to_start="Restart Cline.",
        caveat="Cline has one settings file for all your folders. Its entry serves the folder "
        "that you connected last.",
    ),
    Host(
        "vibe",
        "mistral-vibe",
        ".vibe",
        _vibe,
        to_start="Restart Vibe in this folder, and trust the folder.",
        caveat="Use Vibe 2.24 or later, which adds .vibe/config.toml to your own settings.",
    ),
    Host(
        "vscode",
        "code copilot",
        ".vscode/mcp.json .github/copilot-instructions.md",
        _vscode,
        to_start="In VS Code, run MCP: List Servers, then start and trust openlore.",
    ),
    Host("continue", "", ".continue", _continue, to_start="Reload Continue, in agent mode."),
    Host("pi", "", ".pi", _pi),
    Host("agents-md", "agents", SHARED, lambda site: []),
)
NAMES = ", ".join(host.name for host in HOSTS)


def named(names: Sequence[str]) -> list[Host]:
    known = {_key(name): host for host in HOSTS for name in (host.name, *host.aliases.split())}
    if unknown := [name for name in names if _key(name) not in known]:
        raise OpenloreError(f"there is no agent {unknown[0]!r}. The names are {NAMES}")
    return list(dict.fromkeys(known[_key(name)] for name in names))


def connected(site: Site) -> list[Host]:
    """The hosts that are connected, which is so while any one of their parts is left."""
    wired = [host for host in HOSTS if any(holds_ours(site, part) for part in host.parts(site))]
    if not wired and holds_ours(site, Guidance(SHARED, site)):
        return named(["agents-md"])
    return wired


def in_use(site: Site) -> list[Host]:
    wired = connected(site)
    return [
        host
        for host in HOSTS
        if host in wired or any(os.path.lexists(site.path(sign)) for sign in host.signs.split())
    ]


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
