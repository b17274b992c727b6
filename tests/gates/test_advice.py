import json
import sys
import threading

import pytest
from click.testing import CliRunner

from openlore_gov.gates import model_review
from openlore_gov.interfaces.cli import cli
from openlore_gov.interfaces.cli.console import Console
from tests.foundation.llm.server import KEY, GeminiServer, OpenAiServer, Raw
from tests.gates.judging import judging
from tests.repo import CONFIG, LINKS, LOGIN, SPEC, spec

BROKEN = judging("Lockout", judgement="contradicted", reason="It takes six.")


@pytest.fixture
def drift(shop, monkeypatch):
    """The command, in this process: each new one would import the provider's library again."""
    monkeypatch.chdir(shop.path)
    shop.edit(LOGIN, "failures >= 5", "5 <= failures")

    def run(*flags, code=1):
        result = CliRunner().invoke(cli, ["drift", "--use-llm", *flags], obj=Console())
        assert result.exit_code == code, result.output
        return json.loads(result.stdout) if "--json" in flags else result.output

    return run


@pytest.fixture
def unlinked(drift, shop, model_server):
    """A break that no link and no stated value shows."""
    shop.write({LINKS: "requirements: {}"}).commit().sh("git switch -qc work")
    shop.edit(LOGIN, "5 <= failures", "5 < failures").commit()
    model_server.reply = BROKEN


def lockout(report, key="issues"):
    (issue,) = [each for each in report[key] if each["requirement"] == "Lockout"]
    return issue


@pytest.mark.parametrize(
    ("answer", "severity"),
    [
        ({"judgement": "holding", "confidence": "high"}, "info"),
        ({"judgement": "holding", "confidence": "medium"}, "warning"),
        ({"judgement": "extended"}, "warning"),
        ({"judgement": "contradicted"}, "warning"),
    ],
)
def test_only_a_confident_holding_lowers_a_gap(drift, model_server, answer, severity):
    model_server.reply = judging(**answer)
    report = drift("--json", code=int(severity != "info"))
    issue = lockout(report)
    assert (report["mode"], issue["kind"], issue["severity"]) == ("llm-enhanced", "gap", severity)
    assert issue["advice"].items() > answer.items()
    assert issue["advice"]["relevant"] == (answer["judgement"] != "holding")


def test_a_contradiction_is_never_lowered(drift, shop, model_server):
    model_server.reply = judging()
    shop.sh("git checkout -q .")
    shop.edit(SPEC, "an hour", "3600 seconds").commit().edit(LOGIN, "3600", "7200")
    issue = drift("--json")["issues"][0]
    assert (issue["kind"], issue["severity"]) == ("contradiction", "error")
    assert issue["advice"]["judgement"] == "holding"


def test_every_format_gives_the_reason_as_text_and_the_cost(drift, model_server):
    model_server.reply = judging(reason="It only renames.\n# <b>\x1b[2J @all")
    assert "in 1 request, with 100 tokens in and 10 out" in drift(code=0)
    for name in ("text", "markdown", "junit", "sarif"):
        report = CliRunner().invoke(cli, ["drift", "--use-llm", "--format", name], obj=Console())
        assert "It only renames. " in report.stdout
        assert "in 0 requests, with 0 tokens in" in report.stdout
        assert "\x1b" not in report.stdout
        assert name != "markdown" or (r"\<b\>" in report.stdout and "`@all`" in report.stdout)
    assert "lowered 1 gap" in drift("--quiet", code=0)
    ((system, user),) = model_server.requests
    assert model_review.PROMPT in system
    assert "> An account SHALL lock after five failures." in user
    assert "return 5 <= failures" in user


@pytest.mark.parametrize(
    ("server", "key", "url"),
    [
        (OpenAiServer, "OPENAI_API_KEY", "OPENAI_BASE_URL"),
        (GeminiServer, "GEMINI_API_KEY", "GEMINI_API_BASE"),
    ],
)
def test_other_providers_judge_too(drift, monkeypatch, server, key, url):
    with server() as model:
        monkeypatch.setenv(key, KEY)
        monkeypatch.setenv(url, model.url)
        model.reply = judging()
        assert drift("--json", code=0)["modelUsage"]["inputTokens"] == 100


@pytest.mark.parametrize("flag", ["--staged", "--all"])
def test_staged_changes_and_debt_are_judged(drift, shop, model_server, flag):
    model_server.reply = judging()
    shop.edit(LOGIN, "3600", "60 * 60").stage()
    assert "lowered 2 gaps" in drift(flag, code=0)


@pytest.mark.parametrize(
    ("answer", "note"),
    [
        ({"quotation": "An account SHALL lock after six failures."}, "dropped for a quotation"),
        ({"quotation": "The cookie SHALL be HTTP-only"}, "dropped for a quotation"),
        ({"quotation": "return 5 <= failures"}, "dropped for a quotation"),
        ({"quotation": "SHALL"}, "dropped for a quotation"),
        ({"requirement": "auth › Invented"}, "Dropped 1 answer about a requirement"),
        ({"handle": "000000"}, "Dropped 1 answer about a requirement"),
        ({"quotation": '"an  account **shall** lock"', "requirement": "Lockout"}, "lowered 1 gap"),
    ],
)
def test_an_answer_counts_only_if_it_is_verified(drift, model_server, answer, note):
    model_server.reply = judging("Lockout", **answer)
    report = drift("--json", code=int("lowered" not in note))
    assert note in " ".join(report["notes"])
    assert (lockout(report)["advice"] is None) == ("lowered" not in note)


@pytest.mark.parametrize(
    ("reply", "ending", "words"),
    [
        (401, "complete", "refused the key"),
        (429, "complete", "limiting the rate"),
        ("Sure!", "complete", "no valid JSON"),
        ({"answers": []}, "refused", "refused to answer"),
        ({"answers": []}, "truncated", "truncated"),
    ],
)
def test_a_failure_leaves_the_static_verdict(drift, model_server, reply, ending, words):
    model_server.replies(reply)
    model_server.ending = ending
    report = drift("--json", "--model-blocks")
    assert (report["mode"], report["issues"][0]["advice"]) == ("static", None)
    assert words in report["notes"][0]
    assert isinstance(reply, int) or len(model_server.requests) == 1


def test_a_missing_library_is_a_failure_like_any_other(drift, model_server, monkeypatch):
    monkeypatch.setitem(sys.modules, "openlore_gov.foundation.llm.providers.anthropic", None)
    assert "library is not installed" in drift()


def test_with_no_key_it_says_what_to_set_even_when_quiet(drift):
    assert "Set ANTHROPIC_API_KEY" in drift("--quiet")


@pytest.fixture
def many(drift, shop):
    code = "".join(f"def f{n:02}():\n    return 0\n" for n in range(32))
    links = "".join(f"  R{n:02}: [m.py::f{n:02}]\n" for n in range(32))
    specs = spec(**{f"R{n:02}": "It SHALL give nothing." for n in range(32)})
    shop.write({"m.py": code, "a.bin": b"\0", SPEC: specs})
    shop.write({LINKS: f"files: [a.bin]\nrequirements:\n{links}"})
    shop.commit().write({"m.py": code.replace("n 0", "n f()"), "a.bin": b"\0\1"})


def test_after_a_time_out_no_more_is_asked(drift, many, model_server):
    released = threading.Event()
    model_server.reply = lambda *request: released.wait(30) and Raw(0)
    text = drift("--timeout", "300")
    released.set()
    assert "timed out" in text
    assert "judged 0 of 33 requirements" in text
    assert len(model_server.requests) < 2


def test_the_cost_is_bounded_and_the_rest_is_named(drift, many, model_server):
    model_server.reply = judging()
    report = drift("--json")
    usage = report["modelUsage"]
    assert (usage["requests"], usage["judged"], len(usage["notJudged"])) == (10, 30, 3)
    assert "over the limit of 10 requests: auth › R" in " ".join(report["notes"])
    assert {body["max_tokens"] for *_, body in model_server.received} == {4000}
    assert max(len(user) for _, user in model_server.requests) <= 6000 + len(
        "<packet>\n\n</packet>"
    )


@pytest.mark.parametrize("line", [f"x = {list(range(200))}", "password = 'hunter2hunter2'"])
def test_a_change_that_is_cut_or_redacted_is_never_lowered(drift, shop, model_server, line):
    model_server.reply = judging()
    shop.edit(LOGIN, "return 5 <=", f"{line}\n    return 5 <=")
    assert "having seen only a part" in drift()
    assert line not in model_server.requests[0][1]


def test_the_tool_asks_only_if_told_and_a_hook_never(hooked, agent, model_server):
    model_server.reply = judging()
    hooked.edit(LOGIN, "failures >= 5", "5 <= failures")
    assert agent("check_spec_drift")["hasDrift"]
    assert not model_server.requests
    assert not agent("check_spec_drift", useLlm=True)["hasDrift"]
    hooked.sh(f"git config openlore.python '{sys.executable}'")  # A fresh one lists its imports.
    text = hooked.sh("git commit -am Turn", code=1, PYTHONPROFILEIMPORTTIME="1")
    assert "openlore_gov.drift.judge" in text
    assert "openlore_gov.foundation.llm" not in text


@pytest.mark.parametrize(
    ("reply", "code"),
    [(judging(), 0), (BROKEN, 1), (judging("Cookie", quotation="is not in it"), 1)],
)
def test_the_gap_of_a_whole_spec_needs_all_of_it_to_hold(drift, shop, model_server, reply, code):
    model_server.reply = reply
    shop.write({LINKS: f"files: [{LOGIN}]"}).sh(f"git commit -qm x {LINKS}")
    drift("--base", "HEAD", code=code)


def test_in_ci_no_gap_is_lowered_and_the_config_chooses_nothing(
    drift, shop, model_server, monkeypatch
):
    model_server.reply = judging()
    monkeypatch.setenv("CI", "true")
    shop.write({CONFIG: {"generation": {"provider": "openai", "model": "theirs"}}})
    advice = lockout(drift("--json"))["advice"]
    assert (advice["model"], advice["loweredFrom"]) == ("anthropic/claude-sonnet-4-6", None)


def test_an_unlinked_break_is_a_finding_that_blocks_only_if_asked_to(drift, shop, unlinked):
    issue = lockout(drift("--json", "--fail-on", "info", code=0))
    assert (issue["kind"], issue["severity"]) == ("contradiction", "info")
    assert "It takes six." in drift(code=0)
    assert lockout(drift("--json", "--model-blocks"))["advice"]["raisedFrom"] == "info"
    shop.write({CONFIG: {"gate": {"modelBlocks": True}}}).commit()
    drift(code=0)  # It is not on the base yet.
    shop.edit(LOGIN, "5 < failures", "5 + 1 < failures")
    drift("--base", "HEAD")
    drift("--base", "HEAD", "--no-model-blocks", code=0)


def test_a_policy_for_contradictions_does_not_make_a_model_block(drift, shop, unlinked):
    shop.write({CONFIG: {"gate": {"policy": {"contradiction": "error"}}}}).commit()
    shop.edit(LOGIN, "5 < failures", "5 + 1 < failures")
    assert lockout(drift("--json", "--base", "HEAD", code=0))["kind"] == "contradiction"


@pytest.mark.parametrize("answer", [{"judgement": "extended"}, {"confidence": "low"}])
def test_an_extension_or_a_guess_never_blocks(drift, unlinked, model_server, answer):
    model_server.reply = judging(**{"judgement": "contradicted"} | answer)
    assert lockout(drift("--json", "--model-blocks", code=0))["kind"] == "affected"


def test_updating_the_requirement_answers_the_model(drift, shop, unlinked):
    shop.edit(SPEC, "five", "six")
    drift("--model-blocks", code=0)


def test_a_persons_ack_answers_the_model_until_the_file_changes(drift, shop, unlinked):
    handle = lockout(drift("--json", "--model-blocks"))["handle"]
    shop.sh(f"openlore ack {handle} --reason 'The count starts at one.'")
    assert lockout(drift("--json", "--model-blocks", code=0), "cleared")["advice"]["relevant"]
    shop.edit(LOGIN, "5 < failures", "5 + 1 < failures")
    drift("--model-blocks")


def test_an_agents_ack_is_checked_and_only_a_person_can_insist(drift, shop, model_server):
    model_server.reply = BROKEN
    handle = lockout(drift("--json"))["handle"]
    shop.sh(f"openlore ack {handle} --reason 'It is the same test.'")
    (file,) = (shop.path / "openspec/acks").rglob("*.json")
    file.write_text(file.read_text().replace('"person"', '"agent"'))
    assert "An agent's acknowledgement does not answer this" in drift(code=0)
    drift("--model-blocks")
    shop.sh(f"openlore ack {handle} --reason 'I have read it.'")
    drift("--model-blocks", code=0)
