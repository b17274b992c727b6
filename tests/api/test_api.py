from typing import get_type_hints

import msgspec
import pytest

from openlore_gov import api
from tests.learnings.proposals import learn
from tests.repo import LOGIN


def call(function, repo, **arguments):
    """The answer, which has every key and type that is promised."""
    answer = function(str(repo.path), **arguments)
    msgspec.convert(answer, get_type_hints(function)["return"])
    return answer


def test_a_decision_recorded_in_one_clone_governs_in_the_other(published, teammate):
    name = call(api.record_decision, published, title="Greet", rationale="Kinder.", files=[LOGIN])
    learn(published, "Be polite.", paths=("shop",))
    sender, receiver = call(api.sync, published), call(api.sync, teammate)
    assert (sender["sent"], sender["received"]) == (2, 0)
    assert (receiver["sent"], receiver["received"]) == (0, 2)
    assert [each["id"] for each in call(api.decisions, teammate)] == [name]
    assert [each["status"] for each in call(api.learnings, teammate)] == ["active"]
    reasons = call(api.why, teammate, target=f"{LOGIN}::lock_out")
    assert reasons["requirements"][0]["requirement"] == "Lockout"
    assert reasons["decisions"][0]["title"] == "Greet"


def test_drift_is_the_commands_report_and_an_acknowledgement_clears_it(shop):
    shop.edit(LOGIN, ">= 5", "> 4").stage()
    issues = call(api.drift, shop, staged=True)["issues"]
    assert issues == shop.json("openlore drift --staged", code=1)["issues"] != []
    assert [x["requirement"] for x in call(api.acknowledge, shop, reason="Five.")] == ["Lockout"]
    assert not call(api.drift, shop, staged=True)["hasDrift"]
    with pytest.raises(api.OpenloreError, match="nowhere"):
        api.drift(str(shop.path), base="nowhere")


def test_the_graph_and_a_briefing(webshop):
    assert call(api.graph, webshop)["edges"]
    assert call(api.orient, webshop, task="issue the cookie")["relevantFunctions"]


@pytest.mark.parametrize(
    ("function", "arguments", "said"),
    [
        (api.record_decision, {"title": "T", "rationale": "R", "scope": "x"}, "cross-domain"),
        (api.record_decision, {"title": "T", "rationale": "R", "files": LOGIN}, "files takes"),
        (api.drift, {"fail_on": "warn"}, "warning"),
        (api.acknowledge, {"reason": None}, "reason takes str"),
    ],
)
def test_a_wrong_argument_is_refused_before_anything_is_written(shop, function, arguments, said):
    with pytest.raises(api.OpenloreError, match=said):
        function(shop.path, **arguments)
    assert shop.sh("git for-each-ref refs/openlore") == ""


def test_files_are_named_from_the_directory_as_on_the_command_line(shop):
    shop.edit(LOGIN, ">= 5", "> 4")
    assert api.drift(str(shop.path / "shop"), files=["login.py"])["hasDrift"]
