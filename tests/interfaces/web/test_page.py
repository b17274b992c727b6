"""Reading the page in a real browser, served and exported."""

import re

from playwright.sync_api import expect

from tests.interfaces.agents.hosts import CORRECTION, Claude
from tests.learnings.proposals import learn, propose
from tests.repo import LINKS, LOGIN, SPEC, spec
from tests.webshop import LOGIN as SIGN_IN

MARKUP = "</script><img src=x onerror=alert(1)> ![a](x) [b](javascript:c) $nonce"
EMPTY = {
    "map": "openlore analyze",
    "specs?show=requirements": "openlore generate",
    "specs?show=drift": "Nothing has drifted",
    "specs?show=suggestions": "No link is suggested",
    "decisions": "openlore decisions record",
    "decisions?show=timeline": "Nothing has been decided",
    "decisions?show=missing": "No decision seems to be missing",
    "learnings": "openlore connect",
    "activity": "openlore hooks install",
    "activity?show=telemetry": "OPENLORE_TELEMETRY=1",
    "nowhere": "no such page",
}


def drawn(page):
    """The addresses of the nodes on the map, with where each is on the screen."""
    return page.locator(".canvas").evaluate(
        "box => Object.fromEntries(box._cyreg.cy.nodes().map(x => [x.id(), x.renderedPosition()]))"
    )


def test_each_empty_page_says_what_to_do_next(repo, view, page):
    viewer = view(repo)
    page.goto(viewer.url)
    for place, advice in EMPTY.items():
        page.goto(f"{viewer.origin}/#/{place}")
        expect(page.locator(".empty")).to_contain_text(advice)
    page.get_by_role("link", name="Specs").click()
    expect(page.locator(".sheet")).to_contain_text(re.compile("Nothing to review.*no specs yet"))
    viewer.stop()
    expect(page.get_by_role("alert").first).to_contain_text("has stopped")


def test_the_map_leads_from_clusters_to_a_function_and_what_governs_it(webshop, view, page):
    page.goto(view(webshop).url)
    page.locator(".panel .rows a").first.wait_for()
    for level in ("cluster=", "file=", "symbol="):
        nodes = "document.querySelector('.canvas')._cyreg?.cy.nodes()"
        page.wait_for_function(f"level => {nodes}.some(x => x.id().includes(level))", arg=level)
        point = next(at for to, at in drawn(page).items() if level in to)
        page.locator(".canvas").click(position=point)
        expect(page).to_have_url(re.compile(level))
    page.keyboard.press("/")
    page.keyboard.type("issue_coo\n")
    panel = page.locator(".panel")
    expect(panel.locator(".source")).to_contain_text("def issue_cookie")
    expect(panel.locator(".token-keyword").first).to_have_text("def")
    expect(panel.locator("section", has_text="Governed by")).to_contain_text("auth › Cookie")
    expect(panel.locator("section", has_text="Callers")).to_contain_text("sign_in")

    page.keyboard.press("u")
    page.get_by_role("link", name="Drift").click()
    expect(page.locator(".stage footer")).to_contain_text("Drifted 0")
    webshop.edit(SIGN_IN, "def issue_cookie(", "def issue_cookie(key, ")
    expect(page.locator(".stage footer")).to_contain_text("Drifted 1")
    assert "token" not in page.url
    page.keyboard.press("t")
    bookmarked = page.context.new_page()
    bookmarked.goto(page.url)
    expect(bookmarked.locator(".panel h2")).to_have_text(SIGN_IN)
    expect(bookmarked.get_by_role("button", name="Light")).to_be_visible()


def test_without_the_token_the_page_shows_nothing_of_the_repository(shop, view, page):
    page.goto(f"{view(shop).origin}/#/specs")
    expect(page.locator("body")).to_contain_text("needs the token")
    assert "Lockout" not in page.content()


def test_the_timeline_telemetry_and_skipped_gates_are_shown(hooked, view, page, agent, monkeypatch):
    old = "# 1. Use files\n\nDate: 2020-01-02\n\n## Status\n\nSuperseded by [2](0002-b.md)\n"
    hooked.write({"docs/adr/0001-a.md": old, "docs/adr/0002-b.md": "# 2. Use tables\n"}).commit()
    monkeypatch.setenv("OPENLORE_TELEMETRY", "1")
    agent("get_map")
    agent.now = 1800
    agent("get_map")
    page.goto(f"{view(hooked).url}#/decisions?show=timeline")
    expect(page.locator(".rows a")).to_contain_text(["Use tables", "Use files"])
    expect(page.locator(".rows [aria-current]")).to_contain_text("Use tables")
    page.keyboard.press("j")
    expect(page.locator("article .notice")).to_have_text("Superseded by ADR-0002: Use tables")
    page.keyboard.press("5")
    expect(page.locator("tr", has_text="gate skipped")).to_contain_text("Change")
    page.get_by_role("link", name="Lease telemetry").click()
    expect(page.locator(".figures")).to_contain_text("2 tool calls")
    expect(page.locator("canvas")).to_have_count(3)


def test_text_of_the_repository_stays_text_also_in_an_export(shop, view, page, tmp_path):
    shop.write({SPEC: spec(Cookie=f"It SHALL {MARKUP}"), "docs/adr/0001-a.md": f"# {MARKUP}\n"})
    shop.write({LINKS: f"requirements:\n  Cookie: [{LOGIN}::issue_cookie]\n"}).commit()
    shop.edit(LOGIN, '"httponly"', repr(MARKUP)).record(LOGIN, title=MARKUP)
    learn(shop, MARKUP)
    shop.sh(f"openlore view --export {tmp_path}/copy.html")
    for start in (view(shop).url, (tmp_path / "copy.html").as_uri()):
        page.goto(start)
        for place in (
            f"map?file={LOGIN}&symbol=issue_cookie",
            "specs?spec=auth&requirement=Cookie",
            "specs",
            "specs?show=drift",
            "decisions",
            "decisions?show=timeline",
            "learnings",
        ):
            page.evaluate("to => { location.hash = to }", f"#/{place}")
            expect(page.locator("[aria-busy]")).to_have_count(0)
            expect(page.locator("article, .panel")).to_contain_text("<img src=x onerror=alert(1)>")
            expect(page.locator("main img, main a:not([href^='#/'])")).to_have_count(0)


def test_an_export_is_read_only_and_holds_nothing_private(shop, page, tmp_path):
    secret = "ghp_" + "a1B2" * 9
    shop.edit(LOGIN, "return failures >= 5", f'return failures >= 5 or "{secret}"')
    shop.write({"notes.txt": "An untracked thought.\n"}).record()
    Claude(shop).prompt(f"Whisper this. {CORRECTION}")
    (name,) = (each["id"] for each in shop.json("openlore learnings list")["learnings"])
    shop.sh(f"openlore learnings approve {name} && openlore guard mode enforce")
    propose(shop, "An unreviewed idea.")
    assert Claude(shop).denial("git commit -n -m privately")
    file = tmp_path / "copy.html"
    assert shop.json(f"openlore view --export {file}")["problems"] == []
    for private in (secret, "untracked thought", "Whisper", "unreviewed idea", "privately"):
        assert private not in file.read_text()
    places = {"learnings": "story file", "specs?show=drift": "lock_out changed", "specs": "Lockout"}
    for place, text in places.items():
        page.goto(f"{file.as_uri()}#/{place}")
        expect(page.locator("article h2")).to_contain_text(text)
        expect(page.locator(".banner")).to_contain_text("read-only")
        expect(page.locator("main form")).to_have_count(0)


def test_a_function_shows_its_likely_requirements(shop, view, page, tmp_path):
    delta = "## ADDED Requirements\n### Requirement: Gifts\nA gift SHALL be wrapped in paper.\n"
    greeting = "\n### Requirement: Greeting\nIt SHALL greet by name with Hello.\n"
    files = {
        SPEC: shop.read(SPEC) + greeting,
        "openspec/changes/gifts/specs/gifts/spec.md": delta,
        "shop/gifts.py": "def wrap(gift, paper):\n    return paper.around(gift)\n",
    }
    shop.write(files).commit().sh(f"openlore view --export {tmp_path}/page.html")
    viewer = view(shop)
    page.goto(viewer.url)
    panel = page.locator(".panel")
    likely = panel.locator("section", has_text="Likely requirements")
    for start in (f"{viewer.origin}/", f"file://{tmp_path}/page.html"):
        page.goto(f"{start}#/map?file=shop/gifts.py&symbol=wrap")
        expect(likely).to_contain_text("likely, in an open change gifts › Gifts")
        expect(likely.get_by_role("link")).to_have_count(0)

        page.goto(f"{start}#/map?file={LOGIN}&symbol=lock_out")
        expect(panel).to_contain_text("linked requirement auth › Lockout")
        expect(likely).to_have_count(0)

        page.goto(f"{start}#/map?file={LOGIN}&symbol=greet")
        expect(likely.locator("li")).to_have_text(
            re.compile(r"^likely auth › Greeting\s*It SHALL greet by name with Hello")
        )
        likely.get_by_role("link", name="auth › Greeting").click()
        expect(page).to_have_url(re.compile("requirement=Greeting"))


def test_a_spec_that_is_history_is_labelled(shop, view, page):
    shop.write({".openlore/config.json": {"specs": {"history": ["auth"]}}}).commit()
    page.goto(view(shop).url)
    page.get_by_role("link", name="Specs").first.click()
    expect(page.locator(".glance strong")).to_have_text(["0", "0", "2", "0"])
    page.locator(".glance a", has_text="history").click()
    for name in ("auth", "Lockout"):
        page.get_by_role("link", name=name).first.click()
        expect(page.locator("h2", has_text=name).locator("+ p")).to_contain_text("history")
    expect(page.get_by_role("link", name="auth").first).to_contain_text("history")
