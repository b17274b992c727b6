"""Approval is a person's, in every interface."""

import pytest

from tests.repo import CONFIG, LOGIN

AGENTS = [
    {"OPENLORE_AGENT": "some-agent"},
    {"CLAUDECODE": "1"},
    {"CLAUDE_CODE_CHILD_SESSION": "1"},
    {"GEMINI_CLI": "1"},
    {"CODEX_THREAD_ID": "7"},
]
AGENT = AGENTS[0]


@pytest.mark.parametrize("shell", AGENTS, ids=lambda shell: next(iter(shell)))
def test_an_agent_cannot_open_the_gate_with_its_own_approval(shop, shell):
    name = shop.edit(LOGIN, "Hello", "Hi").stage().record(LOGIN)
    said = shop.sh(f"openlore decisions --approve {name} --sync", code=2, **shell)
    assert f"in their own terminal: openlore decisions --approve {name}" in said
    assert shop.json("openlore decisions --gate", code=1)["reason"] == "verified"


def test_nor_can_it_type_the_answer_into_a_review(shop):
    name = shop.record()
    assert "for a person" in shop.sh("openlore decisions review", 2, stdin="a\n", **AGENT)
    shop.at_terminal("CLAUDE_CODE_CHILD_SESSION=1 openlore decisions review", "a\n", code=2)
    assert shop.statuses() == {name: "draft"}


def test_an_agent_rejects_a_draft_and_does_not_overturn_an_approval(shop):
    draft, approved = shop.record(), shop.record(title="Another")
    shop.sh(f"openlore decisions --approve {approved}")
    shop.sh(f"openlore decisions --reject {draft}", **AGENT)
    shop.sh(f"openlore decisions --reject {approved}", code=2, **AGENT)
    assert shop.statuses() == {draft: "rejected", approved: "approved"}


def test_only_the_committed_config_lets_an_agent_approve(shop):
    name = shop.write({CONFIG: {"decisions": {"agentApproval": True}}}).stage().record()
    shop.sh(f"openlore decisions --approve {name}", code=2, **AGENT)
    shop.commit().sh(f"openlore decisions --approve {name}", **AGENT)
    assert shop.statuses() == {name: "approved"}


@pytest.mark.parametrize("variable", ["CLAUDECODE=1", "GEMINI_CLI=/opt/bin/gemini"])
def test_a_person_in_an_ides_terminal_is_no_agent(shop, variable):
    name = shop.record()
    shop.at_terminal(f"{variable} openlore decisions --approve {name} | cat")
    assert shop.json("openlore decisions log")["events"][-1]["actor"]["via"] == "terminal"


def test_with_nothing_staged_the_gate_still_tells_of_a_decision_that_names_no_file(hooked):
    name = hooked.record()
    hooked.sh(f"openlore decisions --approve {name} --sync", code=2, **AGENT)
    assert f"{name} awaits review" in hooked.sh("openlore decisions --gate", code=1)
    hooked.sh("git commit --allow-empty -m 'Run CI again'")
