"""The commands that connect agents, and the shell that they leave in a host's hooks."""

import json
import os
import re
import shlex
import shutil
import subprocess

import pytest

from openlore_gov.foundation.workspace import Workspace
from openlore_gov.interfaces.agents import invocations
from openlore_gov.interfaces.setup.wiring import connections, health, hosts
from tests.interfaces.setup.test_wiring_files import (
    CLAUDES,
    CODEXES,
    connect,
    disconnect,
    everything,
)

HOOK_FILES = {
    "claude-code": CLAUDES,
    "gemini-cli": ".gemini/settings.json",
    "codex": ".codex/hooks.json",
    "cursor": ".cursor/hooks.json",
}
STAMP = {"_openlore": {"managed": True, "version": 1}}
NPM_BLOCK = "<!-- BEGIN OPENLORE (managed) -->\nRun npx openlore\n<!-- END OPENLORE -->\n"
NPM_SERVER = {"mcpServers": {"openlore": {"command": "npx", "args": ["--yes", "openlore", "mcp"]}}}
NPM_HOOK = {"type": "command", "command": "npx --yes openlore orient --json"}
NPM_FILES = {
    "CLAUDE.md": f"Mine\n\n{NPM_BLOCK}",
    ".cursorrules": NPM_BLOCK,
    ".clinerules": NPM_BLOCK,
    ".cursor/rules/openlore.mdc": "---\nopenlore-fingerprint: 0f\n---\nRun npx openlore\n",
    ".continue/config.json": {"slashCommands": [{"run": NPM_HOOK["command"]}], **STAMP},
    ".mcp.json": NPM_SERVER | STAMP,
    CLAUDES: {"hooks": {"SessionStart": [{"_openlore": True, "hooks": [NPM_HOOK]}]}},
}


def commands(repo, name):
    """The shell of each event. The last two are those before and after a tool."""
    events = json.loads(repo.read(HOOK_FILES[name]))["hooks"].values()
    return [entry.get("hooks", [entry])[0]["command"] for (entry,) in events]


def health_of(repo, name):
    with Workspace(str(repo.path)) as workspace:
        found = health.survey(workspace, connections.find_site(workspace))
    return next(each for each in found if each.name == name)


@pytest.mark.parametrize("name", HOOK_FILES)
def test_a_hook_hands_its_input_to_this_clones_program(repo, tmp_path, name):
    connect(repo, name)
    program = repo.sh("git config openlore.program").strip()
    assert program == shutil.which("openlore-gov")
    assert os.path.dirname(program) not in repo.read(HOOK_FILES[name])
    repo.write({"../my tools/run": '#!/bin/sh\necho "$@" "$(cat)"\n'})
    repo.sh(f'P=\'{tmp_path}/my tools/run\'; chmod +x "$P"; git config openlore.program "$P"')
    answers = [repo.sh('sh -c "$HOOK"', stdin="{}", HOOK=each) for each in commands(repo, name)]
    assert answers == [f"agent {name} {{}}\n"] * (6 if name == "cursor" else 5)


@pytest.mark.parametrize("program", ["/gone/openlore-gov", "false"])
def test_without_the_program_only_enforce_blocks_and_only_a_tool(repo, program):
    connect(repo, "claude codex")
    repo.sh(f"git config openlore.program {program}; rm .git/openlore/guard.json")
    repo.commit().sh("git worktree add -q ../linked; mkdir ../linked/deep")
    for saved, code in [
        (None, 0),
        ('{"mode":"off"}', 0),
        ('{"mode":"assist"}', 0),
        ('{"mode":"enforce"}', 2),
        ("", 2),
    ]:
        repo.write({} if saved is None else {".git/openlore/guard.json": saved})
        for name, folder in (("claude-code", ".."), ("codex", "../linked/deep")):
            _, prompt, stop, tool, edited = commands(repo, name)
            run, env = f'cd {folder}; sh -c "$HOOK"', {"CLAUDE_PROJECT_DIR": str(repo.path)}
            for hook in (prompt, stop, edited):
                repo.sh(run, HOOK=hook, **env)
            assert ("guard.json" in repo.sh(run, code, HOOK=tool, **env)) == bool(code)


@pytest.mark.parametrize("name", ["gemini-cli", "cursor", "codex"])
def test_a_hook_for_powershell_is_one_plain_command(repo, name):
    """It runs with no shell around it, and Windows PowerShell would drop a double quote."""
    connect(repo, name)
    entry = [*json.loads(repo.read(HOOK_FILES[name]))["hooks"].values()][-2][0]
    hook = entry.get("hooks", [entry])[0]
    line = hook["commandWindows"] if name == "codex" else hook["command"]
    line = line.removesuffix("; exit $LASTEXITCODE")
    assert re.fullmatch(r"""git [\w =-]+'[^'"]+' [\w-]+""", line)
    repo.write({".git/openlore/guard.json": {"mode": "enforce"}})
    repo.sh("echo '[broken' >> .git/config")
    event = {"gemini-cli": "BeforeTool", "cursor": "preToolUse", "codex": "PreToolUse"}[name]
    payload = {"hook_event_name": event, "tool_name": "Bash", "tool_input": {"command": "ls"}}
    done = subprocess.run(
        shlex.split(line), cwd=repo.path, input=json.dumps(payload), capture_output=True, text=True
    )
    assert "cannot be verified" in done.stdout


def test_without_the_program_an_override_lets_a_tool_run(repo):
    connect(repo, "cursor")
    repo.sh("openlore guard mode enforce; git config openlore.program /gone")
    tool = commands(repo, "cursor")[-2]
    repo.sh('sh -c "$HOOK"', 2, HOOK=tool)
    repo.sh("openlore guard override --reason Outage")
    assert repo.sh('sh -c "$HOOK" 2>/dev/null', HOOK=tool) == "{}\n"


def test_claude_code_gets_the_same_hooks_in_the_file_that_it_reads_from_a_subfolder(repo):
    connect(repo, "claude")
    assert repo.read(".claude/settings.local.json") == repo.read(CLAUDES)
    assert "local" not in repo.sh("git status --short -uall")


def test_a_hook_of_an_earlier_release_is_replaced(repo):
    old = '"$(git config openlore.program || echo openlore-gov)" agent cursor || true'
    hooks = {"version": 1, "hooks": {"beforeSubmitPrompt": [{"command": old, "timeout": 10}]}}
    repo.write({HOOK_FILES["cursor"]: hooks})
    payload = json.dumps({"hook_event_name": "beforeSubmitPrompt", "prompt": "Hi"})
    assert json.loads(repo.sh('sh -c "$HOOK"', stdin=payload, HOOK=old)) == {"continue": True}
    connect(repo, "cursor")
    assert len(commands(repo, "cursor")) == 6
    assert old not in commands(repo, "cursor")


def test_connect_takes_names_in_any_spelling_or_finds_the_hosts(repo):
    assert "claude-code, gemini-cli" in repo.sh("openlore connect", code=2)
    assert "no agent 'emacs'" in repo.sh("openlore connect --agent emacs", code=2)
    before = everything(repo.write({"app/GEMINI.md": "Mine\n"}))
    planned = repo.json("openlore connect --agent 'Claude Code,VS_code' --agent claude --dry-run")
    assert planned["agents"] == ["claude-code", "vscode"]
    assert everything(repo) == before
    assert "Changed GEMINI.md (the old one is " in repo.sh("openlore connect --folder app")
    assert "Disconnected gemini-cli." in repo.sh("cd app/.gemini; openlore disconnect")
    assert everything(repo) == before


def test_off_the_path_the_entry_names_the_script(repo, monkeypatch):
    script = shutil.which("openlore-gov")
    others = (each for each in os.get_exec_path() if not shutil.which("openlore-gov", path=each))
    monkeypatch.setenv("PATH", os.pathsep.join(others))
    assert "not on the PATH" in connect(repo, "codex").notes[0]
    assert f'command = "{script}"' in repo.read(CODEXES)
    assert health_of(repo, "codex").problems == []


def test_install_replaces_the_npm_tools_entries_and_indexes(repo):
    repo.write(NPM_FILES | {"a.py": "def a(): pass\n"})
    done = repo.json("openlore install --preset minimal")
    assert done["agents"] == ["claude-code", "cursor", "cline", "continue"]
    repo.sh("git grep --untracked -e npx -e _openlore", code=1)
    assert json.loads(repo.read(".mcp.json"))["mcpServers"]["openlore"]["args"][-1] == "minimal"
    assert (repo.path / ".openlore/analysis/CODEBASE.md").exists()


def test_only_uninstall_removes_the_npm_tools_entries(repo):
    assert disconnect(repo.write(NPM_FILES)).files == []
    repo.sh("openlore install --uninstall")
    assert repo.sh("git status --short") == "?? CLAUDE.md\n"
    assert repo.read("CLAUDE.md") == "Mine\n"


def test_connect_adds_the_skill_and_keeps_one_that_the_user_wrote(repo):
    theirs = ".claude/skills/openlore/SKILL.md"
    repo.write({theirs: "Mine\n"}).sh("openlore connect claude vibe")
    assert repo.read(".vibe/skills/openlore/SKILL.md").startswith("---\nname: openlore\n")
    assert repo.read(theirs) == "Mine\n"


def test_setup_adds_skills_and_for_claude_the_git_hooks(repo):
    repo.write({".claude/skills/openlore/SKILL.md": "Mine\n"})
    repo.sh("openlore setup --tools claude,pi --global --force")
    for folder in (".claude", "../home/.pi/agent"):
        assert repo.read(f"{folder}/skills/openlore/SKILL.md").startswith("---\nname: openlore\n")
    assert "openlore-gov" in repo.read(".git/hooks/pre-commit")


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("setup --tools claude --panic off", "No such option"),
        ("setup --tools bmad", "name the agent"),
        ("setup --tools vibe --global", "only for --tools pi"),
        ("install --agent agents-md --all-tools", "no MCP entry"),
    ],
)
def test_a_flag_that_can_do_nothing_is_refused(repo, arguments, reason):
    assert reason in repo.sh(f"openlore {arguments}", code=2)
    assert repo.sh("git status --short") == ""


def test_ai_configs_writes_the_instructions_alone(repo):
    repo.write({"a.py": "def a(): pass\n"}).commit().sh("openlore analyze --ai-configs")
    assert repo.sh("git status --short") == "?? AGENTS.md\n?? CLAUDE.md\n"
    assert health_of(repo, "claude-code").installed is False


def test_doctor_tells_installed_from_invoked(repo):
    connect(repo, "codex cursor vscode")
    private = str(repo.path / ".git/openlore")
    repo.sh("openlore mcp --agent vscode")
    for name, part in (("codex", "mcp"), ("cursor", "prompt"), ("cursor", "tool")):
        invocations.note(private, name, part)
    checks = {each["name"]: each for each in repo.json("openlore doctor")}
    statuses = [checks[f"Agent {name}"]["status"] for name in ("codex", "cursor", "vscode")]
    assert statuses == ["warn", "ok", "ok"]
    assert "/hooks" in checks["Agent codex"]["fix"]
    assert "(prompt, tool)" in checks["Agent cursor"]["detail"]


def test_status_has_every_host_and_the_guard(repo):
    connect(repo, "cursor vibe")
    invocations.note(str(repo.path / ".git/openlore"), "cursor", "tool")
    status = repo.json("cd ..; openlore status --folder repo")
    agents = {
        x["name"]: (x["invoked"], *x["lastInvoked"]) for x in status["agents"] if x["installed"]
    }
    assert agents == {"cursor": (True, "tool"), "vibe": (False,)}
    assert json.loads(repo.read(".git/openlore/guard.json")) == {"mode": status["guardMode"]}
    disconnect(repo, "cursor")
    connect(repo, "cursor")
    assert "Agent cursor: installed, but never invoked" in repo.sh("openlore status")


@pytest.mark.parametrize(
    ("name", "damage", "detail"),
    [
        ("claude-code", "rm .mcp.json", "missing or out of date in .mcp.json"),
        ("claude-code", "echo { > .mcp.json", ".mcp.json:2: invalid JSON"),
        (
            "claude-code",
            """echo '{"disableAllHooks": true}' > .claude/settings.local.json""",
            "disableAllHooks",
        ),
        ("codex", r"printf '[features]\nhooks = false\n' >> .codex/config.toml", "features.hooks"),
        ("cursor", "git config openlore.program /gone", "/gone, which was not found"),
        ("opencode", f"echo >> {hosts.PLUGIN}", f"out of date in {hosts.PLUGIN}"),
        ("opencode", "mkdir ~/.config; cp -R .opencode ~/.config/opencode", "a second copy"),
    ],
)
def test_what_keeps_a_host_from_calling_is_found(repo, name, damage, detail):
    connect(repo, name)
    repo.sh(damage)
    problem = health_of(repo, name).problems[-1]
    assert detail in problem.detail


def test_connect_and_disconnect_take_names_alike(shop):
    assert len(shop.json("openlore connect cursor,gemini")["agents"]) == 2
    assert shop.json("openlore disconnect cursor")["agents"] == ["cursor"]
