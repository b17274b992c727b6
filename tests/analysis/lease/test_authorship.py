import json

import pytest

from openlore_gov.foundation.git.repository import Repository
from openlore_gov.gates.turns.edit_log import EditLog
from tests.interfaces.agents.hosts import Claude
from tests.interfaces.mcp.client import asynchronous, call, connect
from tests.repo import SPEC
from tests.webshop import AUDIT, LOGIN

EDIT = f"sed -i.bak 's/>= 5/>= 6/' {LOGIN} && rm {LOGIN}.bak"
COMMIT = "git commit -qam Change"


def note_after_head_is_checked(agent):
    agent.now += 31
    agent("list_spec_domains")
    return agent.lease


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (f"{EDIT} && {COMMIT}", []),
        (f"echo >> {AUDIT} && {COMMIT}", ["HEAD has moved"]),
        (
            f"git checkout -qb b && {EDIT} && {COMMIT} && git checkout -q main && git merge -q b",
            ["HEAD has moved", "lock_out (its logic changed)"],
        ),
    ],
)
def test_without_hooks_a_file_that_the_agent_read_is_its_own_work(webshop, agent, script, expected):
    agent("get_function_body", filePath=LOGIN, functionName="lock_out")
    webshop.sh(script)
    note = note_after_head_is_checked(agent)
    assert bool(note) == bool(expected)
    assert all(each in note for each in expected)


def test_a_tools_edit_is_the_agents_own_and_another_agents_is_not(webshop, agent, monkeypatch):
    agent("orient", task="lock_out")
    request = "The user asked to allow six failures"
    agent("update_requirement", target="auth#Lockout", old="five", new="six", request=request)
    assert "six" in webshop.read(SPEC), agent.text
    assert note_after_head_is_checked(agent) == ""
    agent("get_function_body", filePath=LOGIN, functionName="lock_out")
    webshop.sh(EDIT)
    monkeypatch.setattr("psutil.Process.parents", lambda process: [])
    monkeypatch.setattr("openlore_gov.analysis.lease.authorship._host_process", lambda: 7)
    EditLog(Repository.discover(str(webshop.path))).finish([str(webshop.path / LOGIN)])
    assert "lock_out (its logic changed)" in note_after_head_is_checked(agent)


def test_the_log_copies_no_ignored_file_and_keeps_the_latest_edits(repo, monkeypatch):
    monkeypatch.setattr("openlore_gov.gates.turns.edit_log._EDITS_KEPT", 2)
    repo.write({".gitignore": ".env\n", ".env": "KEY=1\n"})
    log = EditLog(Repository.discover(str(repo.path)))
    for text in "abc":
        repo.write({"a.py": text})
        log.finish([str(repo.path / name) for name in (".env", "a.py", "../outside")])
    assert log.of_file(".env", 0) == []
    assert [each.after for each in log.of_file("a.py", 0)] == [b"b", b"c"]


@asynchronous
async def test_a_conversation_with_hooks_hears_only_of_the_persons_edit(webshop):
    host, edit = Claude(webshop), {"file_path": LOGIN, "old_string": ">= 5", "new_string": ">= 6"}
    async with connect(webshop, "--preset", "navigation") as client:
        whole = await call(client, "orient", task="lock out")
        assert whole["suggestedTools"] == ["get_function_skeleton", "check_spec_drift"]
        again = await call(client, "orient", task="Lock  out")
        assert (again["relevantFunctions"], again["relevantFiles"]) == ([], whole["relevantFiles"])
        assert len(json.dumps(again)) < len(json.dumps(whole)) / 2
        assert await call(client, "orient", task="lock out", full=True) == whole

        await call(client, "get_function_skeleton", filePath=LOGIN)
        webshop.edit(LOGIN, "return 1", "return 2")  # The person edits the same file first.
        host.tool("Edit", **edit)
        webshop.sh(EDIT)
        host.send("PostToolUse", tool_name="Edit", tool_input=edit)
        note = (await client.call_tool("get_map", {})).content[1].text
        assert f"shown it: {LOGIN}::_forgotten (" in note
        assert "lock_out" not in note
        (changed,) = (await call(client, "orient", task="lock out"))["changed"]
        assert "_forgotten" in changed

        host.send("SessionStart", source="compact")
        assert "repeated" not in await call(client, "orient", task="lock out")
