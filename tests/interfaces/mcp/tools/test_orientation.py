import pytest

from tests.webshop import AUDIT, LOGIN, names


@pytest.fixture
def spread(repo):
    many = "".join(f"def refund_step{n}(refund):\n    return refund\n" for n in range(10))
    others = {f"pay/part{n}.py": f"def handle{n}():\n    return 'refund'\n" for n in range(6)}
    return repo.write({"pay/refund.py": many, "pay/other.py": "def ship(): ...\n", **others})


def test_orient_spreads_over_five_files_and_lists_none_that_does_not_fit(spread, agent):
    answer = agent("orient", task="refunds")
    assert answer["relevantFiles"][0] == "pay/refund.py"
    assert names(answer["relevantFunctions"], "filePath") == answer["relevantFiles"]
    assert (
        len(answer["relevantFiles"])
        == len(agent("orient", task="refunds", limit=1)["relevantFiles"])
        == 5
    )
    assert len(agent("orient", task="refunds", limit=9)["relevantFunctions"]) == 9
    assert agent("orient", task="shipping")["relevantFiles"] == ["pay/other.py"]


@pytest.mark.parametrize("budget", [100, 200, 400, 700])
def test_a_token_budget_is_kept_and_the_cut_is_named(webshop, agent, budget):
    answer = agent("orient", task="record a cookie at checkout", tokenBudget=budget)
    assert len(agent.text) <= 4 * budget
    assert "tokenBudget" in answer["truncated"]
    assert answer["relevantFiles"]
    assert agent("search_code", query="record", tokenBudget=budget + 150)["count"]
    assert len(agent.text) <= 4 * (budget + 150)


def test_tests_lead_to_their_code_and_are_listed_only_when_asked_for(webshop, agent):
    webshop.edit("tests/test_login.py", "test_locked", "test_brute_force")
    assert agent("orient", task="brute force")["relevantFiles"] == [LOGIN]
    assert "tests/test_login.py" in agent("orient", task="test brute force")["relevantFiles"]


def test_the_command_gives_the_tools_answer(webshop, agent):
    assert webshop.json("openlore orient --task 'lock out'") == agent("orient", task="lock out")
    assert f"{LOGIN}:23  lock_out  (low risk, fan-in 1)" in webshop.sh("openlore orient lock out")
    assert "lock_out" in webshop.sh("openlore orient --inject", stdin='{"prompt": "lock out"}')
    assert "lock_out" in webshop.sh("openlore orient --inject", stdin="lock out")
    assert "could not run" in webshop.sh("openlore orient --inject", stdin="{")
    assert webshop.json("openlore orient")["task"] is None


def test_files_that_change_together_survive_the_budget_and_lean_but_not_deletion(webshop, agent):
    for number in range(3):
        partners = {f"docs/{name}.md": str(number) for name in ("gone", "kept", "unstaged")}
        webshop.write(partners | {LOGIN: webshop.read(LOGIN) + f"# {number}\n"}).commit()
    webshop.sh("git rm -q docs/gone.md && git commit -qm Gone && rm docs/unstaged.md")
    expected = [{"file": LOGIN, "frequentlyChangesWith": [{"file": "docs/kept.md", "support": 3}]}]
    task = "record a cookie at checkout " + "." * 900
    webshop.write({f"shop/jar{n}.py": f"def record_{'x' * 600}(): ...\n" for n in range(2)})
    assert "truncated" in agent("orient", task=task)
    for options in ({"full": True}, {"lean": True}, {"tokenBudget": 1200}):
        assert agent("orient", task=task, **options)["changeCoupling"] == expected


def test_a_repeat_names_what_is_new_and_what_has_gone(webshop, agent):
    whole = agent("orient", task="record a cookie")
    webshop.write({"shop/jar.py": "def record_cookie(): ...\n"}).sh(f"rm {AUDIT}")
    again = agent("orient", task="record a cookie")
    assert "record_cookie" in names(again["relevantFunctions"])
    assert f"record::{AUDIT}" in again["dropped"]["relevantFunctions"]
    assert again["unchanged"]["requirements"] == len(whole["requirements"])
    assert "repeated" not in agent("orient", task="record a cookie", lean=True)
    agent.session.forget_answers()
    assert "repeated" not in agent("orient", task="record a cookie")
