import json

import pytest

from openlore_gov.learnings import captures
from tests.interfaces.agents.hosts import CATALOG, STATEMENT, Claude, send
from tests.learnings.proposals import learn, store_of

ALLOWED = {"permission": "allow"}
SKIP = "git commit --no-verify"
PATCH = "*** Begin Patch\n*** Update File: billing/tax.py\n@@\n RATE = 1\n+print(1)\n*** End Patch"
EDIT = {"file_path": "billing/tax.py", "old_string": "RATE = 1", "new_string": "print(1)"}
WRITE = {"file_path": "billing/new.py", "content": "print(1)\n"}


def tool(event, name, given):
    return {"hook_event_name": event, "tool_name": name, "tool_input": given}


def specific(reply):
    return reply.get("hookSpecificOutput", {})


def denial(reply):
    own = specific(reply)
    return own.get("permissionDecision") == "deny" and own["permissionDecisionReason"]


HOSTS = {
    "claude-code": (
        {"hook_event_name": "Stop", "stop_hook_active": False, "last_assistant_message": "Done."},
        "UserPromptSubmit",
        lambda reply: specific(reply)["additionalContext"],
        [("Bash", {"command": SKIP}), ("Edit", EDIT), ("Write", WRITE)],
        "PreToolUse",
        denial,
    ),
    "codex": (
        {"hook_event_name": "Stop", "turn_id": "1", "last_assistant_message": "Done."},
        "UserPromptSubmit",
        lambda reply: specific(reply)["additionalContext"],
        [("Bash", {"command": SKIP}), ("apply_patch", {"command": PATCH})],
        "PreToolUse",
        denial,
    ),
    "gemini-cli": (
        {"hook_event_name": "AfterAgent", "prompt": "Start", "prompt_response": "Done."},
        "BeforeAgent",
        lambda reply: specific(reply)["additionalContext"],
        [("run_shell_command", {"command": SKIP}), ("replace", EDIT), ("write_file", WRITE)],
        "BeforeTool",
        lambda reply: reply.get("decision") == "deny" and reply["reason"],
    ),
    "cursor": (
        {"hook_event_name": "afterAgentResponse", "text": "Done."},
        "beforeSubmitPrompt",
        lambda reply: reply["continue"] and reply["additional_context"],
        [("Shell", {"command": SKIP}), ("Write", WRITE)],
        "preToolUse",
        lambda reply: reply.get("permission") == "deny" and reply["agent_message"],
    ),
}


@pytest.mark.parametrize("host", HOSTS)
def test_a_host_captures_delivers_and_blocks_on_its_documented_payloads(repo, host):
    stop, prompt_event, context_of, calls, tool_event, denial_of = HOSTS[host]
    repo.write(CATALOG).commit().sh("git config openlore.guard enforce")
    learn(repo, STATEMENT, paths=["web/catalog"])
    rule = learn(repo, "Billing logs.", paths=["billing"], added=["print("])
    common = {"session_id": "s", "cwd": str(repo.path)}
    if host == "cursor":
        common = {"conversation_id": "s", "workspace_roots": [str(repo.path)]}

    def ask(payload):
        bom = "\ufeff" if host == "cursor" else ""
        return send(repo, host, bom + json.dumps(common | payload))

    assert ask(stop) == {}
    context = context_of(ask({"hook_event_name": prompt_event, "prompt": "Extend the catalog"}))
    assert (STATEMENT in context, "Billing logs" in context) == (True, False)
    with store_of(repo) as store:
        assert [x.text for x, _ in captures.evidence(store.outbox, 2)] == [
            "Done.",
            "Extend the catalog",
        ]
    for name, given in calls:
        expected = "keep-hooks" if SKIP in given.values() else rule
        assert f"Rule {expected}" in denial_of(ask(tool(tool_event, name, given)))
    assert ask(tool(tool_event, calls[0][0], {"command": "git status"})) == (
        ALLOWED if host == "cursor" else {}
    )


def test_cursor_running_claudes_hooks_doubles_nothing(repo):
    payload = {"hook_event_name": "UserPromptSubmit", "prompt": "Hi", "cursor_version": "3.20"}
    assert send(repo, "claude-code", payload) == {}
    assert not (repo.path / ".git/openlore").exists()


def test_cursor_gets_a_permission_for_every_tool_call(repo, tmp_path):
    """It blocks a call whose reply does not fit its schema, and one that is answered with `ask`."""
    common = {"cursor_version": "3.20", "workspace_roots": [str(repo.path)]}
    skipping = common | tool("preToolUse", "Shell", {"command": SKIP})
    warned = send(repo, "cursor", skipping)
    assert (warned["permission"], "keep-hooks" in warned["agent_message"]) == ("allow", True)
    assert send(repo, "cursor", common | tool("preToolUse", "Read", {"path": "a"})) == ALLOWED
    assert send(repo, "cursor", common | tool("preToolUse", "Write", 3))["permission"] == "allow"
    assert send(repo, "claude-code", skipping) == ALLOWED
    assert send(type(repo)(tmp_path / "home"), "cursor", skipping | {"cwd": "/"}) == ALLOWED


def test_powershells_paths_and_variables_are_read(repo):
    repo.sh("git config openlore.guard enforce")
    for line in (r"Remove-Item .git\hooks\pre-commit", "$env:HUSKY = '0'; git.exe commit -m x"):
        reply = Claude(repo).tool("PowerShell", command=line)
        assert "keep-hooks" in reply["permissionDecisionReason"]


def test_a_subagent_gets_the_learnings_for_all_work_at_its_first_edit(repo):
    learn(repo.write(CATALOG).commit(), "Write short functions.")
    payload = tool("PreToolUse", "Edit", EDIT) | {"session_id": "s", "agent_id": "a"}
    first, second = (send(repo, "claude-code", payload | {"tool_use_id": n}) for n in "12")
    assert "Write short functions." in specific(first)["additionalContext"]
    assert second == {}
