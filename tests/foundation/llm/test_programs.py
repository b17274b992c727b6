import json
import os
import sys

import pytest

from openlore_gov.foundation import llm
from openlore_gov.foundation.llm.providers import PROVIDERS, gemini_cli
from tests.foundation.llm.asking import YES, Verdict, ask, connect

TEXT = json.dumps(YES)
STAND_IN = """#!{python} -S
import json, os, pathlib, sys, time
files = {{str(x): x.read_text() for x in pathlib.Path().rglob("*") if x.is_file()}}
seen = dict(args=sys.argv[1:], stdin=sys.stdin.read(), cwd=os.getcwd(), files=files)
pathlib.Path({record!r}).write_text(json.dumps(dict(seen, env=dict(os.environ))))
time.sleep({seconds})
print({output!r})
sys.exit({code!r})
"""
CLAUDE = {"result": TEXT, "usage": {"input_tokens": 7, "output_tokens": 3}}
GEMINI = {"response": TEXT, "stats": {"models": {"g": {"tokens": {"input": 7, "candidates": 3}}}}}
VIBE = [{"role": "user", "content": "Code."}, {"role": "assistant", "content": TEXT}]


@pytest.fixture
def stand_in(monkeypatch, tmp_path):
    monkeypatch.setattr(gemini_cli, "SYSTEM_POLICIES", tmp_path / "policies")

    def install(name, output, code=0, seconds=0):
        program, record = tmp_path / PROVIDERS[name].command, tmp_path / "seen.json"
        output = output if isinstance(output, str) else json.dumps(output)
        program.write_text(
            STAND_IN.format(
                python=sys.executable, record=str(record), output=output, code=code, seconds=seconds
            )
        )
        program.chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path))
        monkeypatch.setenv("OPENLORE_PROVIDER", name)
        return lambda: json.loads(record.read_text())

    return install


@pytest.mark.parametrize(
    ("name", "output", "flags", "files", "tokens"),
    [
        ("claude-code", CLAUDE, "--tools||--strict-mcp-config", [], (7, 3)),
        ("gemini-cli", GEMINI, "--admin-policy|deny.toml", ["deny.toml"], (7, 3)),
        ("mistral-vibe", VIBE, "--enabled-tools|re:^$", [], (0, 0)),
        ("cursor-agent", {"result": TEXT}, "--mode=ask", [".cursor/cli.json"], (0, 0)),
    ],
)
def test_an_agent_gets_a_long_prompt_and_no_tools(
    stand_in, monkeypatch, name, output, flags, files, tokens
):
    seen = stand_in(name, output)
    monkeypatch.setenv("CLAUDECODE", "1")
    monkeypatch.setenv("GIT_DIR", ".git")
    model, system, user = connect(model="m1"), "Judge. " * 20_000, "Code. " * 30_000
    assert model.ask(system, user, Verdict) == Verdict(True)
    assert (model.name, model.usage) == (f"{name}/m1", llm.Usage(1, *tokens))
    run = seen()
    assert flags in "|".join(run["args"])
    assert "m1" in (*run["args"], run["env"].get("VIBE_ACTIVE_MODEL"))
    assert all(each in run["stdin"] for each in (system, user, '"holds"'))
    assert (list(run["files"]), os.path.exists(run["cwd"])) == (files, False)
    assert not run["env"].keys() & {"CLAUDECODE", "GIT_DIR"}


@pytest.mark.parametrize("name", ["gemini-cli", "mistral-vibe", "cursor-agent"])
@pytest.mark.parametrize("output", [TEXT, f"Here: {TEXT}"])
def test_plain_output_is_the_reply(stand_in, name, output):
    stand_in(name, output)
    assert ask().holds


def test_a_mention_does_not_attach_a_file(stand_in):
    seen = stand_in("claude-code", CLAUDE)
    connect().ask("Judge.", "@cached @~/notes @a/../../b me@example.invalid", Verdict)
    assert seen()["stdin"] == r"@cached \@~/notes \@a/../../b me@example.invalid"
    assert seen()["args"][-1].startswith("Judge.")


@pytest.mark.parametrize(
    ("name", "output", "code", "kind", "message"),
    [
        ("claude-code", {"is_error": True, "result": "Log in"}, 1, llm.ModelError, "1: Log in"),
        (
            "claude-code",
            {"is_error": True, "result": "Prompt is too long"},
            0,
            llm.ReplyError,
            "context",
        ),
        ("claude-code", {"stop_reason": "refusal"}, 0, llm.ReplyError, "refused"),
        ("gemini-cli", {"error": {"message": "Quota"}}, 0, llm.ModelError, "gemini failed .Quota"),
        ("mistral-vibe", "", "No key", llm.ModelError, "exit code 1: No key"),
        ("cursor-agent", {"is_error": True, "result": "Log in"}, 0, llm.ModelError, "signed in"),
    ],
)
def test_a_failure_is_told_in_the_agents_words(stand_in, name, output, code, kind, message):
    stand_in(name, output, code)
    with pytest.raises(llm.ModelError, match=message) as caught:
        ask()
    assert caught.type is kind


def test_a_stuck_agent_is_ended(stand_in):
    stand_in("claude-code", CLAUDE, seconds=600)
    with pytest.raises(llm.ModelError, match=r"claude timed out after 0.1 s"):
        ask(timeout_ms=100)


def test_a_program_that_cannot_start_is_a_model_error(stand_in, tmp_path):
    stand_in("claude-code", CLAUDE)
    (tmp_path / "claude").write_text("Not a program")
    with pytest.raises(llm.ModelError, match="claude failed"):
        ask()


def test_a_config_cannot_pass_a_flag_as_the_model(stand_in):
    stand_in("gemini-cli", GEMINI)
    with pytest.raises(llm.ModelError, match="not a model's name"):
        connect({"generation": {"model": "--yolo"}})


def test_the_marker_of_geminis_shells_is_no_path(stand_in, monkeypatch, tmp_path):
    stand_in("gemini-cli", GEMINI)
    monkeypatch.setenv("GEMINI_CLI", "1")
    assert ask().holds
    monkeypatch.setenv("GEMINI_CLI", str((tmp_path / "gemini").rename(tmp_path / "moved")))
    assert ask().holds


def test_gemini_is_not_run_where_a_system_policy_would_keep_its_tools_on(stand_in, tmp_path):
    stand_in("gemini-cli", GEMINI)
    (tmp_path / "policies").mkdir()
    (tmp_path / "policies/company.toml").touch()
    with pytest.raises(llm.ModelError, match="its tools cannot be switched off"):
        ask()
    assert not (tmp_path / "seen.json").exists()
    (tmp_path / "policies/company.toml").rename(tmp_path / "policies/company.txt")
    assert ask().holds
