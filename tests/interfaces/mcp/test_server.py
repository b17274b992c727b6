import asyncio
import json
import re
import subprocess

import pytest
from mcp import MCPError

from tests.interfaces.mcp.client import asynchronous, both_protocols, call, connect, person
from tests.repo import CONFIG
from tests.webshop import LOGIN, names


def reviewers(repo):
    (decision,) = repo.json("openlore decisions --list")["decisions"]
    return [(each["by"]["via"], each["by"]["agent"]) for each in decision["reviews"]]


@both_protocols
@asynchronous
async def test_only_the_persons_yes_approves(webshop, mode):
    name, seen = webshop.record(LOGIN), []
    answers = iter(
        [
            person("decline"),
            person("cancel"),
            person("accept", False),
            person("accept", seen=seen),
            person("decline"),
        ]
    )

    async def in_turn(context, params):
        return await next(answers)(context, params)

    async with connect(webshop, mode=mode, elicitation_callback=in_turn) as client:
        for _ in range(3):
            assert (await call(client, "approve_decision", id=name))["status"] == "draft"
        assert (await call(client, "approve_decision", id=name))["status"] == "approved"
        assert (await call(client, "reject_decision", id=name))["status"] == "approved"
    assert "It is kinder." in seen[0]
    assert reviewers(webshop) == [("client", "test-client")]


@both_protocols
@asynchronous
async def test_without_elicitation_an_agent_approves_only_by_a_committed_config(webshop, mode):
    name = webshop.record(LOGIN)
    webshop.write({CONFIG: {"decisions": {"agentApproval": True}}})
    async with connect(webshop, mode=mode) as client:
        answer = await call(client, "approve_decision", id=name)
        assert (answer["status"], answer["command"]) == (
            "draft",
            f"openlore decisions --approve {name}",
        )
        webshop.commit()
        assert (await call(client, "approve_decision", id=name))["status"] == "approved"
    assert reviewers(webshop) == [("agent", "test-client")]


@both_protocols
@asynchronous
async def test_the_first_call_reports_progress_and_bad_calls_say_what_to_do(webshop, mode):
    steps = []

    async def note(progress, total, message):
        steps.append((progress, message.split()[0]))

    async with connect(webshop, "--preset", "navigation", mode=mode) as client:
        await client.call_tool("orient", {"task": "cookie"}, progress_callback=note)
        assert [*dict.fromkeys(x for _, x in sorted(steps))] == ["Parsing", "Resolving", "Indexing"]
        for tool, arguments, advice in [
            ("orient", {}, r"missing required field `task`. orient takes: task \(string, required"),
            ("orient", {"task": "x" * 1001}, "length <= 1000"),
            ("orient", {"task": "x", "limt": 3}, "no parameter `limt`"),
            (
                "get_subgraph",
                {"functionName": "x", "direction": "up"},
                r"both\|downstream\|upstream",
            ),
            ("orient", {"task": "x", "x" * 100_000: 1}, "^There is no parameter.{,200}$"),
            ("orient", {"task": "x", "cursor": "2"}, "Start without one"),
        ]:
            result = await client.call_tool(tool, arguments)
            assert result.is_error
            assert re.search(advice, json.loads(result.content[0].text)["error"])
        for tool, arguments, advice in [
            ("orinet", {}, "Did you mean orient"),
            ("get_spec", {}, "--preset full"),
        ]:
            with pytest.raises(MCPError, match=advice) as raised:
                await client.call_tool(tool, arguments)
            assert raised.value.code == -32602
        tools = (await client.list_tools()).tools
        writing = [each.name for each in tools if not each.annotations.read_only_hint]
        assert (len(tools), writing) == (15, ["answer_review", "update_requirement", "remember"])
        assert "orient" in client.instructions
        assert "record_decision" not in client.instructions


@asynchronous
async def test_two_servers_and_a_hook_share_one_repository(webshop, add_hooks):
    add_hooks(webshop)

    async def work(number):
        async with connect(webshop, mode=["legacy", "auto"][number]) as client:
            await ready.wait()
            for turn in range(4):
                await call(
                    client,
                    "record_decision",
                    title=f"Choice {number}.{turn}",
                    rationale="So.",
                    affectedFiles=["ui"],
                )
                assert (await call(client, "orient", task="lock out"))["relevantFiles"][0] == LOGIN
            await done.wait()
            found = await call(client, "search_code", query="extra")
            return len((await call(client, "list_decisions"))["decisions"]), sorted(
                names(found["results"])
            )

    async def commit():
        await ready.wait()
        for turn in range(4):
            webshop.write({f"shop/new{turn}.py": f"def extra{turn}(): ...\n"})
            await asyncio.to_thread(webshop.sh, "git add -A && git commit -qm More")
        webshop.edit(LOGIN, ">= 5", "> 5")
        blocked = await asyncio.to_thread(webshop.sh, "git commit -qam Drift", 1)
        await done.wait()
        return blocked

    ready, done = asyncio.Barrier(3), asyncio.Barrier(3)
    one, two, blocked = await asyncio.gather(work(0), work(1), commit())
    assert one == two == (8, ["extra0", "extra1", "extra2", "extra3"])
    assert "lock_out changed" in blocked


@pytest.mark.parametrize("is_terminated", [False, True])
def test_stdout_carries_only_the_protocol_and_nothing_is_left_behind(
    webshop, monkeypatch, tmp_path, is_terminated
):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    greeting = {
        "protocolVersion": "2024-11-05",
        "capabilities": {},
        "clientInfo": {"name": "x", "version": "1"},
    }
    messages = [
        {"id": 1, "method": "initialize", "params": greeting},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "get_ui_component_inventory"}},
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        ["openlore", "mcp", "--watch-debounce", "400"], cwd=webshop.path, **pipes
    ) as server:
        for each in messages:
            print(json.dumps({"jsonrpc": "2.0", **each}), file=server.stdin, flush=True)
        first, second = (json.loads(server.stdout.readline())["result"] for _ in range(2))
        assert list(tmp_path.glob("openlore-*"))
        if is_terminated:
            server.terminate()
            server.wait()
        assert (server.communicate()[0], server.returncode) == ("", 143 if is_terminated else 0)
    assert not list(tmp_path.glob("openlore-*"))
    assert first["serverInfo"]["name"] == "openlore"
    assert "Badge" in second["content"][0]["text"]


@both_protocols
@asynchronous
async def test_telemetry_names_the_client_of_the_handshake(webshop, mode):
    async with connect(webshop, mode=mode, env={"OPENLORE_TELEMETRY": "1"}) as client:
        await call(client, "orient", task="cookie")
    event = json.loads(webshop.read(".openlore/telemetry/mcp.jsonl"))
    assert (event["tool"], event["agent"], event["agent_version"]) == (
        "orient",
        "test-client",
        "1.2",
    )
    assert webshop.sh("git status --short") == ""
