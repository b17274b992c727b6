import signal
import subprocess

from tests.repo import SPEC
from tests.webshop import AUDIT, LOGIN


def test_the_signal_follows_then_leads_the_answer_and_orient_ends_it(webshop, agent):
    def positions():
        assert agent("list_spec_domains")["count"] == 1
        return [
            text.split(":")[1].strip() if text == agent.lease else "answer" for text in agent.texts
        ]

    assert positions() == ["answer"]
    for minutes, expected in [
        (15, ["answer", "DEGRADED"]),
        (30, ["STALE", "answer"]),
        (45, ["STALE [ELEVATED]", "answer"]),
        (60, ["STALE [CRITICAL]", "answer"]),
    ]:
        agent.now = 60 * minutes
        assert positions() == expected
    agent("analyze_codebase")
    assert "CRITICAL" in agent.lease
    agent("orient", task="cookie")
    assert (agent.lease, positions()) == ("", ["answer"])


def test_modules_come_from_file_paths(webshop, agent):
    for path in [LOGIN, AUDIT] * 2:
        agent("get_file_dependencies", filePath=path)
    assert "modules visited: auth, store" in agent.lease


def test_it_names_what_was_served_and_has_changed_and_nothing_else(webshop, agent):
    webshop.edit(LOGIN, "return 1", "return 2")  # What is served need not be committed.
    name = webshop.record(LOGIN)
    agent("orient", task="lock_out", limit=1)
    webshop.edit(LOGIN, "failures >= 5", "(failures>=5)").edit(LOGIN, "return 2", "return 3")
    agent("list_spec_domains")
    assert agent.lease == ""
    webshop.edit(LOGIN, ">=5", ">=6").edit(SPEC, "five", "six").edit(SPEC, "by mail", "by post")
    webshop.sh(f"openlore decisions --reject {name}")
    agent("list_spec_domains")
    assert agent.lease.split("\n")[1] == (
        f"Changed since you were shown it: decision {name} (rejected), requirement auth › Lockout "
        f"(reworded), {LOGIN}::lock_out (its logic changed)."
    )
    agent("get_function_body", filePath=LOGIN, functionName="lock_out")
    assert "lock_out" not in agent.lease
    webshop.sh(f"rm {LOGIN}")
    agent("list_spec_domains")
    assert "lock_out (removed)" in agent.lease
    agent("list_spec_domains")
    assert agent.lease == "EPISTEMIC LEASE: DEGRADED: orient renews it."


def test_each_level_has_its_full_note_once_between_renewals(webshop, agent):
    agent("orient", task="cookie")
    for _ in range(2):
        start = agent.now
        for minutes in (15, 30, 45, 60):
            agent.now = start + 60 * minutes
            agent("list_spec_domains")
            full = agent.lease
            agent("list_spec_domains")
            assert f"age {minutes} min" in full
            assert agent.lease == f"EPISTEMIC LEASE:{full.split(':')[1]}: orient renews it."
        agent("orient", task="cookie")


def test_telemetry_is_kept_only_when_asked_for_and_is_summed_up(webshop, agent, monkeypatch):
    monkeypatch.setenv("OPENLORE_TELEMETRY", "0")
    agent("list_spec_domains")
    assert "No events" in webshop.sh("openlore telemetry")
    monkeypatch.setenv("OPENLORE_TELEMETRY", "1")
    agent.now = 1800
    for _ in range(4):
        agent("get_map")
    agent("orient", task="cookie")
    webshop.sh("echo nonsense >> .openlore/telemetry/mcp.jsonl")
    report = webshop.json("openlore telemetry")
    assert (report["latency"]["get_map"]["calls"], report["cache"]["hitRate"]) == (4, 0.8)
    assert report["obstinacy"] == {"meanCallsWhileStale": 3, "byDepth": {"1": 3}}
    assert (report["recovery"]["staleEventsPerOrient"], report["unreadableLines"]) == (1, 1)
    assert report["orient"]["test-agent"]["calls"] == 1
    assert webshop.json("openlore telemetry --agent other")["events"] == 0
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(["openlore", "telemetry", "--live"], cwd=webshop.path, **pipes) as live:
        assert "Following" in live.stdout.readline()
        agent("get_map")
        lines = live.stdout.readline() + live.stdout.readline()
        live.send_signal(signal.SIGTERM)
    assert "get_map" in lines
