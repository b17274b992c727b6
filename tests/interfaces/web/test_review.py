"""Reviews in a real browser, and what they leave in git."""

import json
import re

from playwright.sync_api import expect

from tests.interfaces.agents.hosts import CATALOG, CORRECTION, STATEMENT, Claude, png
from tests.learnings.proposals import learn, propose, statuses
from tests.repo import LINKS, LOGIN, SPEC

TABS, SPACES = "Use tabs for indentation.", "Use spaces for indentation."


def press(page, name, told=None):
    page.get_by_role("button", name=name, exact=True).click()
    if told:
        expect(page.get_by_role("status")).to_contain_text(told)


def events(repo):
    lines = repo.sh("git grep -h '' refs/openlore/log").splitlines()
    return sorted(map(json.loads, lines), key=lambda each: each["clock"])


def test_a_proposal_is_read_beside_its_conversation_scoped_and_approved(repo, view, page, tmp_path):
    agent = Claude(repo.write(CATALOG).commit())
    (tmp_path / "shot.png").write_bytes(png(30, 20))
    image = {"type": "image", "media_type": "image/png", "file_path": str(tmp_path / "shot.png")}
    agent.prompt("Add a card.")
    agent.send("Stop", last_assistant_message="I added Card.tsx.")
    agent.prompt(CORRECTION, attachments=[image])
    page.goto(f"{view(repo).url}#/learnings")
    expect(page.locator(".turn")).to_contain_text(["I added Card.tsx.", CORRECTION])
    expect(page.locator(".turn img")).to_have_js_property("naturalWidth", 30)
    press(page, "Edit")
    page.get_by_label("Paths").fill("web/catalog")
    press(page, "Approve", told="Approved.")

    (event,) = events(repo)
    assert (event["kind"], event["actor"]["via"]) == ("learning.approved", "page")
    assert STATEMENT in str(event)
    assert "Card.tsx" not in str(event)
    (learning,) = repo.json("openlore learnings list")["learnings"]
    assert (learning["status"], learning["paths"]) == ("active", ["web/catalog"])
    assert STATEMENT in Claude(repo, "s2").prompt("Add a badge to web/catalog/Button.tsx")
    page.get_by_role("link", name="Activity").click()
    expect(page.locator("tr", has_text="delivered")).to_contain_text(STATEMENT)


def test_learnings_are_settled_declined_forgotten_and_added_and_modes_set(repo, view, page):
    old, new, odd = learn(repo, TABS), propose(repo, SPACES), propose(repo, "Shout.")
    page.goto(f"{view(repo).url}#/learnings?id={new}")
    press(page, "Give it another scope, to keep both")
    press(page, "Keep both, each in its scope")
    expect(page.get_by_role("alert")).to_contain_text("a scope other than")
    page.get_by_label("Statement").fill("Name things well.")
    expect(page.get_by_role("button", name="Approve", exact=True)).to_be_visible()
    expect(page.locator("article .notice")).to_have_count(0)
    page.get_by_label("Statement").fill(SPACES)
    press(page, "Replace the other", told="Approved.")
    expect(page.locator("article h2")).to_have_text("Shout.")
    press(page, "Decline", told="Declined.")
    assert statuses(repo) == {old: "superseded", new: "active", odd: "declined"}
    page.get_by_role("link", name=SPACES).click()
    press(page, "Forget", told="Forgotten.")
    assert statuses(repo)[new] == "forgotten"

    page.get_by_role("group", name="Learning mode").get_by_text("Automatic").click()
    expect(page.get_by_role("status")).to_contain_text("automatic")
    page.get_by_role("link", name="New learning").click()
    page.get_by_label("Statement").fill("Write docs.")
    press(page, "Propose", told="Approved")
    expect(page.locator("article h2")).to_have_text("Write docs.")
    page.get_by_role("group", name="Guard mode").get_by_text("Enforce").click()
    expect(page.get_by_role("status")).to_contain_text("enforce")
    assert Claude(repo).denial("git commit --no-verify")
    page.get_by_role("link", name="Activity").click()
    press(page, "Allow once", told="Allowed once")
    expect(page.locator("tr", has_text="blocked")).to_contain_text("may be made once")
    assert not Claude(repo).denial("git commit --no-verify")


def test_decisions_are_reviewed_beside_their_evidence_and_the_gate_opens(hooked, view, page):
    hooked.edit(LOGIN, "Hello", "Hi")
    good, bad = hooked.record(LOGIN), hooked.record(LOGIN, title="Count in hours")
    hooked.sh("git commit -am x", code=1)
    page.goto(f"{view(hooked).url}#/decisions?id={bad}")
    expect(page.locator(".diff .added")).to_contain_text('"Hi "')
    page.get_by_label("Note").fill("Not needed.")
    press(page, "Reject", told="Rejected")
    expect(page.locator("article h2")).to_have_text("Greet briefly")
    press(page, "Edit")
    page.get_by_label("Consequences").fill("Mail is shorter.")
    page.get_by_label("Scope").select_option("system")
    press(page, "Save", told="Saved.")
    expect(page.locator("article")).to_contain_text("Mail is shorter.")
    press(page, "Approve", told="Approved")
    reviews = [x for x in events(hooked) if x["kind"] == "decision.reviewed"]
    assert [(x["data"]["id"], x["data"]["verdict"], x["actor"]["via"]) for x in reviews] == [
        (bad, "rejected", "page"),
        (good, "approved", "page"),
    ]
    assert reviews[0]["data"]["note"] == "Not needed."
    press(page, "Write it into the specs", told="Wrote and staged")
    hooked.sh("git commit -am x")
    assert "Mail is shorter." in hooked.sh("git show HEAD")
    page.get_by_role("link", name="Timeline", exact=True).click()
    expect(page.locator(".rows a", has_text="Greet briefly")).to_contain_text("ADR-0001")


def test_another_branchs_decision_is_approved_but_not_offered_for_write_back(shop, view, page):
    shop.sh("git switch -qc other")
    name = shop.record(LOGIN)
    shop.sh(f"git switch -q main && openlore decisions --approve {name}")
    page.goto(f"{view(shop).url}#/decisions?id={name}")
    expect(page.locator("article")).to_contain_text("where it was recorded")
    expect(page.get_by_role("button", name="Write it into the specs")).to_have_count(0)


def test_an_edit_that_was_overtaken_is_saved_once_the_other_is_shown(shop, view, page):
    name = shop.record(LOGIN)
    viewer = view(shop)
    other = page.context.browser.new_page()
    other.goto(f"{viewer.url}#/decisions?id={name}")
    press(other, "Edit")
    other.get_by_label("Consequences").fill("Theirs, in __init__.py.")
    page.goto(f"{viewer.url}#/decisions?id={name}")
    page.get_by_label("Consequences").fill("Mine.")
    press(other, "Save", told="Saved.")
    other.close()
    expect(page.locator("article")).to_contain_text("Theirs, in __init__.py.")
    press(page, "Go on with my text")
    press(page, "Save", told="Saved.")
    assert shop.json("openlore decisions --list")["decisions"][0]["consequences"] == "Mine."


def test_the_page_never_looks_clean_when_the_gate_would_not_pass(shop, view, page, tmp_path):
    page.goto(f"{view(shop).url}#/specs?show=drift")
    shop.edit(LOGIN, "True", "False").stage().edit(LOGIN, "False", "True")
    expect(page.locator(".problems")).to_contain_text("What is staged differs")
    shop.stage()
    expect(page.get_by_text("Nothing has drifted")).to_be_visible()
    shop.write({LINKS: "requirements: [a: {"})
    page.get_by_role("link", name="Map").click()
    expect(page.locator(".problems")).to_contain_text(f"could not be checked: {LINKS}")
    assert LINKS in shop.sh(f"openlore view --export {tmp_path}/copy.html", code=2)
    assert (tmp_path / "copy.html").exists()


def test_a_gap_appears_beside_its_diff_and_is_acknowledged_by_keyboard(hooked, view, page):
    page.goto(f"{view(hooked).url}#/specs")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    hooked.edit(LOGIN, ">= 5", "> 4").sh("git commit -am x", code=1)
    expect(page.locator("blockquote").first).to_contain_text("lock after five failures")
    expect(page.locator(".diff .added")).to_contain_text("failures > 4")
    page.keyboard.press("a")
    page.keyboard.type("Still five.")
    reason = page.get_by_label("Why the requirement still holds")
    page.get_by_role("link", name="Activity").click()
    page.go_back()
    expect(reason).to_have_value("Still five.")
    assert "Still" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    page.goto(f"{view(hooked).url}#/specs?show=drift")  # Another run, on another port.
    expect(reason).to_have_value("Still five.")
    reason.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("staged")
    expect(page.locator(".rows a")).to_contain_text("acknowledged")
    (file,) = hooked.sh("git diff --cached --name-only").split()
    ack = json.loads(hooked.sh(f"git show :{file}"))
    assert (ack["requirement"], ack["reason"], ack["by"]) == ("Lockout", "Still five.", "person")
    hooked.sh("git commit -am x")


def test_older_drift_is_acknowledged_and_moved_links_are_mended(shop, view, page):
    shop.edit(LOGIN, ">= 5", "> 4").commit().commit()
    page.goto(f"{view(shop).url}#/specs?spec=auth&requirement=Lockout")
    page.get_by_label("Why the requirement still holds").fill("Still five.")
    press(page, "Acknowledge", told="staged")
    assert not shop.commit().json("openlore drift --all --kinds gap")["issues"]
    shop.edit(LOGIN, "def issue_cookie", "def make_cookie")
    page.get_by_role("link", name="Drift").click()
    page.locator(".rows a", has_text="broken link").click()
    press(page, "Mend all links to what has moved", told="Mended 1 link")
    assert "make_cookie" in shop.read(LINKS)
    shop.edit(LOGIN, "def lock_out(failures):\n    return failures > 4\n", "")
    page.locator(".rows h3:text('Blocks a commit') + a", has_text="Lockout").click()
    press(page, "Remove the link", told="Removed the link")
    page.get_by_role("link", name="Requirements").click()
    press(page, "no link 1")
    expect(page.locator(".rows .under")).to_contain_text(["Lockout"])
    expect(page.locator(".rows .under")).to_have_count(1)


def test_a_broken_link_stays_chosen_whichever_check_finds_it(shop, view, page):
    held = []
    shop.commit().edit(LOGIN, "def issue_cookie", "def make_cookie")
    page.route("**/api/drift?*", lambda route: held.append(route))
    page.goto(f"{view(shop).url}#/specs?show=drift")
    expect(page.locator("article h2")).to_contain_text("does not exist")
    page.unroute_all()
    expect(page.locator("article h2")).to_contain_text("was renamed to")
    expect(page.locator(".rows a")).to_have_count(1)
    shop.commit().commit()
    expect(page.locator("article h2")).to_contain_text("does not exist")
    press(page, "Mend all links to what has moved", told="Mended 1 link")
    expect(page.locator("article")).to_contain_text("no such finding")
    shop.write({LINKS: "requirements: [a: {"})
    expect(page.locator(".problems")).to_be_visible()
    expect(page.locator("article")).not_to_contain_text("no such finding")


def test_a_link_that_is_new_on_the_branch_is_mended_too(published, view, page):
    published.write({"shop/tax.py": "def rate():\n    return 19 / 100\n"})
    published.sh("openlore link add auth#Cookie shop/tax.py::rate")
    published.commit().edit("shop/tax.py", "rate", "share")
    page.goto(f"{view(published).url}#/specs?show=drift")
    expect(page.locator(".rows h3")).to_have_text("Blocks a commit")
    press(page, "Mend all links to what has moved", told="Mended 1 link")
    assert "tax.py::share" in published.read(LINKS)


def test_suggestions_are_judged_by_keyboard_without_waiting_for_the_server(shop, view, page):
    shop.sh(f"git rm -q {LINKS}")
    padding = "".join(f"    step{number} = {number}\n" for number in range(80))
    shop.edit(LOGIN, "    return failures", f"{padding}    return failures").commit()
    viewer, held = view(shop), []
    page.goto(f"{viewer.url}#/specs?show=suggestions&spec=auth&requirement=Cookie")
    expect(page.locator(".source")).to_contain_text("httponly")
    page.route("**/api/judge-suggestion", lambda route: held.append(route))
    page.keyboard.press("v")
    expect(page.locator(".progress")).to_contain_text(re.compile("1 answered.*Saving"))
    expect(page.locator("article h2")).not_to_contain_text("Cookie")
    page.unroute_all()
    expect(page.locator(".progress")).to_contain_text("issue_cookie (advisory)")
    assert "advisory" in shop.read(LINKS)
    page.keyboard.press("u")
    expect(page.locator("article h2")).to_contain_text("Cookie")
    expect(page.locator(".progress")).to_contain_text("undone")
    assert not shop.sh("git status --short")

    page.keyboard.press("a")
    page.locator(".rows a", has_text="Lockout").click()
    expect(page.locator(".source mark", has_text="failures").first).to_be_in_viewport()
    page.keyboard.press("m")
    expect(page.locator(".source mark", has_text="failures").last).to_be_in_viewport()
    page.keyboard.press("x")
    expect(page.locator(".progress")).to_contain_text("Rejected")
    assert f"{LOGIN}::lock_out" not in str(shop.json("openlore link")["suggestions"])
    shop.commit().edit(LOGIN, "True", "False").edit(LOGIN, ">= 5", "> 5")
    assert shop.found() == ["warning gap Cookie issue_cookie"]
    assert not shop.sh(f"git diff HEAD -- {SPEC}")
