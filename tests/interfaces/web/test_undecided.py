import pytest

from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.interfaces.web import undecided
from tests.interfaces.web.test_code import ask
from tests.interfaces.web.test_drift import act


def depend_on(repo, *names):
    return repo.write({"package.json": {"dependencies": dict.fromkeys(names, "1.0.0")}})


def test_earlier_commits_are_listed_until_each_has_an_adr_or_needs_none(shop):
    depend_on(shop).commit()
    depend_on(shop, "express").commit()
    depend_on(shop, "express", "handlebars").commit()
    newer, older, first = ask(shop, undecided.before_branch)["changes"]
    assert older["message"] == "adds the dependency express"

    told = act(shop, undecided.draft_adr, undecided.Drafting(commit=older["id"], title="Serve"))
    text = shop.read(told.split()[1])
    assert "`express`" in text
    assert "handlebars" not in text
    assert ask(shop, undecided.before_branch)["changes"] == [newer, first]
    answer = undecided.Dismissing(commit=newer["id"], seen=newer["seen"], reason="One template.")
    act(shop, undecided.say_no_decision, answer)
    assert ask(shop, undecided.before_branch)["changes"] == [first]


def test_no_decision_is_said_only_of_what_the_page_showed_of_the_branch(shop):
    depend_on(depend_on(shop).commit(), "express")
    (shown,) = ask(shop, undecided.on_branch)
    answer = undecided.Dismissing(commit="", seen=shown["seen"], reason="Only for a demo.")
    depend_on(shop, "express", "handlebars")
    with pytest.raises(OpenloreError, match="has changed since"):
        act(shop, undecided.say_no_decision, answer)
    act(depend_on(shop, "express"), undecided.say_no_decision, answer)
    assert not ask(shop, undecided.on_branch)
