import json

import pytest

from openlore_gov.authoring.links import suggestions
from tests.methods import METHODS, run
from tests.repo import LINKS, SPEC, spec
from tests.webshop import CART, LOGIN


@pytest.fixture
def shop(unlinked, monkeypatch):
    monkeypatch.chdir(unlinked.path)
    return unlinked


def link(*words, code=0):
    return json.loads(run("link", *words, "--json", code=code))


def rows(page):
    return {row["name"]: row for row in page["requirements"]}


def test_answers_are_pending_until_the_replay_gives_each_its_mode(shop, monkeypatch):
    for n in range(5, 15):
        shop.edit(LOGIN, f">= {n}", f">= {n + 1}").commit()
    page = rows(link("page"))
    best = page["Lockout"]["candidates"]["1"]
    assert best == {"target": f"{LOGIN}::lock_out", "lines": ["25: return failures >= 15"]}
    monkeypatch.setattr(suggestions, "best_code", None)  # It is not worked out again.
    done = link("answer", f"{page['Lockout']['id']}=1", f"auth#Cookie=issue_cookie,{CART}")
    assert (done["errors"], done["pendingLinks"]) == (0, 3)
    assert "3 new links cannot block until replayed" in run("drift")
    done = link("finish")
    assert (done["strict"], done["lenient"], done["replayedCommits"]) == (1, 1, 10)
    assert done["advisoryLinks"] == [f"auth › Lockout: {LOGIN}::lock_out"]
    assert "pending" not in shop.read(LINKS)
    shop.commit().edit(LOGIN, '"age": SECONDS', '"age": None')
    assert "Cookie" in run("drift", code=1)


def test_a_bad_answer_is_refused_whole_and_the_others_are_written(shop):
    cookie, lockout = (rows(link("page"))[name]["id"] for name in ("Cookie", "Lockout"))
    refused = {
        f"{cookie}=1,9": "no candidate 9",
        f"{cookie}=1,{LOGIN}::gone": "does not exist",
        f"{cookie}=nowhere/*.py": "no file matches",
        f"{cookie}=../outside.py": "outside",
        f"{cookie[:8]}-000=1": "may have changed",
        cookie: "no choice",
        "00000000=1": "no requirement has the id",
        "auth#Nothing=skip": "has no requirement",
    }
    done = link("answer", *refused, f"{lockout}=1", f"{lockout}=2", code=1)
    *bad, good, again = done["results"]
    for result, cause in zip(bad, refused.values(), strict=True):
        assert cause in result["note"]
    assert (good["result"], again["result"], done["errors"]) == ("linked", "error", 9)
    assert "Cookie" not in shop.read(LINKS)
    assert "no requirement is called" in run("link", "page", "--requirement", "Nothing", code=2)


def test_no_code_is_remembered_shown_and_undone(shop):
    link("answer", "auth#Cookie=no-code", "auth#Lockout=no-code")
    assert not {"Cookie", "Lockout"} & rows(link("page")).keys()
    assert "Cookie" not in {each["requirement"] for each in link()["suggestions"]}
    audit = json.loads(run("audit", "--json"))
    assert {each["requirement"] for each in audit["noCodeRequirements"]} == {"Cookie", "Lockout"}
    assert "Cookie" not in {each["requirement"] for each in audit["orphanRequirements"]}
    link("answer", "auth#Cookie=reopen")
    link("add", "auth#Lockout", "lock_out")
    assert "Cookie" in rows(link("page"))
    assert "**" not in shop.read(LINKS)
    assert "Remove that link" in run("link", "answer", "auth#Lockout=no-code", code=1)


def test_an_answer_replaces_a_guess_only_when_guesses_are_asked_for(shop):
    shop.write(
        {LINKS: f"requirements:\n  Lockout: [{LOGIN}::sign_in]\nlenient: [{LOGIN}::sign_in]\n"}
    )
    assert "Lockout" not in rows(link("page"))
    row = rows(link("page", "--guessed", "--requirement", "lockout"))["Lockout"]
    assert row["candidates"]["1"]["linked"] == "lenient"
    assert "note" not in link("answer", "auth#Lockout=issue_cookie")["results"][0]
    (result,) = link("answer", "--guessed", "auth#Lockout=lock_out")["results"]
    assert result["note"] == f"rejected {LOGIN}::sign_in; removed {LOGIN}::issue_cookie"


@pytest.mark.parametrize(("mark", "ending"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_target_that_one_answer_frees_is_new_to_the_next(shop, mark, ending):
    guess = f"requirements:\n  Lockout: [{LOGIN}::sign_in]\nlenient: [{LOGIN}::sign_in]\n"
    (shop.path / LINKS).parent.mkdir(exist_ok=True)
    (shop.path / LINKS).write_bytes((mark + guess.replace("\n", ending)).encode())
    done = link("answer", "--guessed", "auth#Lockout=lock_out", "auth#Cookie=sign_in")
    assert (done["pendingLinks"], link("finish")["strict"]) == (2, 2)
    assert "pending" not in shop.read(LINKS)


def test_pages_stay_small_and_give_each_requirement_once(shop):
    names = [f"Rule{n}" for n in range(36)]
    statement = "The shop SHALL record failures" + " and total the cart" * 90
    shop.write({SPEC: spec(**dict.fromkeys(names, statement))})
    seen, printed = [], run("link", "page", "--json", "--domains", "auth")
    while page := rows(json.loads(printed)):
        assert len(printed) < 25_000
        seen += page
        choices = ("1", "skip", "no-code")
        answers = (f"{row['id']}={choices[int(name[4:]) % 3]}" for name, row in page.items())
        printed = run("link", "answer", *answers, "--json", "--domains", "auth")
    assert (seen, json.loads(printed)["passedOver"]) == (names, 12)


def test_every_format_is_linked(repo, monkeypatch):
    for method in METHODS:
        repo.write(method.files)
    monkeypatch.chdir(repo.commit().path)
    page = {(row["spec"], row["name"]): row for row in link("page")["requirements"]}
    chosen = [page.pop((method.spec, method.name)) for method in METHODS]
    assert [row["candidates"]["1"]["target"] for row in chosen] == [
        f"{method.code}::{method.symbol}" for method in METHODS
    ]
    others = (f"{row['id']}=no-code" for row in page.values())
    link("answer", *(f"{row['id']}=1" for row in chosen), *others)
    assert (link("finish")["strict"], link("page")["remaining"]) == (len(METHODS), 0)


def test_a_confirmed_guess_is_answered_and_may_become_strict(shop):
    target = f"{LOGIN}::lock_out"
    shop.write({LINKS: f"requirements:\n  Lockout: [{target}]\nlenient: [{target}]\n"})
    link("answer", "--guessed", f"auth#Lockout={target}")
    assert "Lockout" not in rows(link("page", "--guessed"))
    done = link("finish")
    assert done["strict"] == 1
    assert "too few commits" in done["message"]
