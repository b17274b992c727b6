import pytest

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.foundation.actors import current_actor
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.interfaces.web import drift, review
from tests.interfaces.web.test_code import ask
from tests.repo import LINKS, LOGIN


def act(repo, action, given):
    with Workspace(str(repo.path)) as workspace:
        return action(WorkTreeAnalysis(workspace), current_actor(workspace.repo), given)


def test_the_link_to_a_deleted_function_is_retargeted(shop):
    shop.edit(LOGIN, "def lock_out(failures):\n    return failures >= 5\n", "")
    (finding,) = ask(shop, drift.of_branch)["findings"]
    assert not finding["canAcknowledge"]
    link, before = finding["brokenLink"], shop.read(LINKS)
    with pytest.raises(OpenloreError, match="does not exist"):
        act(shop, drift.replace_link, drift.Replacing(**link, new_target=f"{LOGIN}::nothing"))
    assert shop.read(LINKS) == before
    act(shop, drift.replace_link, drift.Replacing(**link, new_target=f"{LOGIN}::greet"))
    assert not ask(shop, drift.of_branch)["findings"]
    with pytest.raises(OpenloreError, match="is gone"):
        act(shop, drift.replace_link, drift.Replacing(**link, new_target=""))


def test_an_unclosed_brace_is_named_and_removes_no_function(shop):
    body = "(a: number) {\n  if (a) {\n    return 1;\n  }\n  return 0;\n}\n"
    source = "".join(f"export function {name}{body}" for name in ("one", "two", "three"))
    shop.write({"a.ts": source, LINKS: "requirements:\n  Cookie: [a.ts::two, a.ts::three]\n"})
    shop.commit().write({"a.ts": source.replace("  }\n", "", 1)})
    answer = ask(shop, drift.of_branch)
    assert answer["unparsed"] == ["a.ts"]
    assert {(each["kind"], each["isBlocking"]) for each in answer["findings"]} == {("gap", True)}


def test_the_review_has_the_branchs_commits_and_its_uncommitted_work(shop):
    assert not ask(shop, review.listing)["changedFiles"]
    shop.sh("git switch -qc stricter")
    shop.edit(LOGIN, ">= 5", "> 4").commit().edit(LOGIN, "True", "False")
    listed = [findings[0]["requirement"] for findings in ask(shop, review.listing)["requirements"]]
    printed = shop.json("openlore review --base main")["requirements"]
    assert listed == [each["requirement"] for each in printed]
    assert sorted(listed) == ["Cookie", "Lockout"]
    shown = ask(shop, review.passages, "auth", "Lockout")
    assert "five failures" in shown["passages"][0].text
    assert any(x[0] == "+" and "failures > 4" in x for x in shown["excerpts"][0].lines)


def test_a_partial_clone_does_not_claim_that_no_requirement_is_false(shop):
    assert not ask(shop.commit(), drift.already_false)["whyUnchecked"]
    shop.sh("git config remote.origin.promisor true")
    assert "partial" in ask(shop, drift.already_false)["whyUnchecked"]


def test_one_reason_acknowledges_all_findings_of_a_requirement(shop):
    shop.write({LINKS: f"requirements:\n  Cookie: [{LOGIN}::issue_cookie, {LOGIN}::lock_out]\n"})
    shop.commit().edit(LOGIN, ">= 5", "> 4").edit(LOGIN, "True", "False")
    one, other = next(x for x in ask(shop, review.listing)["requirements"] if len(x) == 2)
    named = {"key": one["key"], "seen": one["seen"], "domain": "auth", "is_standing": False}
    outdated = drift.Acknowledging(**named, reason="Same.", also={other["key"]: "earlier"})
    with pytest.raises(OpenloreError, match="has changed since"):
        act(shop, drift.acknowledge, outdated)
    both = drift.Acknowledging(**named, reason="Same.", also={other["key"]: other["seen"]})
    act(shop, drift.acknowledge, both)
    assert [each["isCleared"] for each in ask(shop, review.listing)["others"]] == [True, True]
