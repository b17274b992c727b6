import pytest

from tests.repo import CONFIG

TESTS = """\
    def test_greeting():
        assert greet("you")

    def test_expiry():
        assert issue_cookie("t")["expires"]

    # openlore: {"domain": "auth", "requirement": "Lockout", "scenario": "Use"}
    def test_locked():
        assert lock_out(5)
    """


@pytest.fixture(autouse=True)
def _tested(shop):
    shop.write({"tests/test_login.py": TESTS})


def naming(line):
    match = {"scenario": "1", "test": f"tests/test_login.py:{line}", "reason": "It\nexpires."}
    return {"matches": [match]}


def test_a_match_counts_and_is_marked_as_the_models(shop, agent, model_server):
    model_server.replies(naming(4))
    found = agent("get_test_coverage", useLlm=True)
    assert [each["discoveredBy"] for each in found["covered"]] == ["llm", "tag"]
    text = shop.sh("openlore test --use-llm --discover --min-coverage 100")
    assert "auth › Cookie › Use: tests/test_login.py:4, says anthropic/" in text
    assert ": It expires.\n" in text
    ((_, user),) = model_server.requests
    assert "test_locked" not in user


@pytest.mark.parametrize(
    ("reply", "why"),
    [(naming(5), "there is no test"), (naming(8), "there is no test"), (401, "refused the key")],
)
def test_a_match_must_name_an_untagged_test(agent, model_server, reply, why):
    model_server.replies(reply)
    found = agent("get_test_coverage", useLlm=True)
    assert found["coveredScenarios"] == 1
    assert why in found["problems"][0]


def test_of_too_many_tests_the_closest_are_shown(shop, agent, model_server):
    model_server.replies({"matches": []})
    shop.write({CONFIG: {"generation": {"chunkMaxChars": 100}}})
    assert "only the closest of 2 tests" in agent("get_test_coverage", useLlm=True)["problems"][0]
    assert "test_expiry" in model_server.requests[0][1]
    assert "test_greeting" not in model_server.requests[0][1]
