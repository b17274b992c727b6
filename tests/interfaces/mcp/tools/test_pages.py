import json
import re

import pytest

from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.interfaces.mcp.tools import table
from openlore_gov.interfaces.mcp.tools.pages import MAX_BYTES, Pages
from openlore_gov.interfaces.mcp.tools.summaries import Contents, Tally
from openlore_gov.interfaces.mcp.tools.tool import Caller
from tests.repo import SPEC, spec
from tests.webshop import LOGIN

LINES = "".join(f'line {number} "é" \\ 漢字\n' for number in range(4000))
ROWS = [{"name": f"function_{number}", "line": number, "class": None} for number in range(1000)]


def joined(start, rest):
    if isinstance(start, dict):
        return start | {
            key: joined(start[key], x) if key in start else x for key, x in rest.items()
        }
    if isinstance(start, list) and start and rest and "continued" in rest[0]:
        del rest[0]["continued"]
        return [*start[:-1], joined(start[-1], rest[0]), *rest[1:]]
    return start + rest


def read_all(text, turn):
    """The whole answer, put together from its pages as the manual says."""
    whole = {}
    for _ in range(100):
        assert len(text.encode()) <= MAX_BYTES
        page = json.loads(text)
        if not (page.get("nextCursor") or "").startswith("page-"):
            return joined(whole, page)
        assert "nextCursor as cursor" in page.pop("truncated")
        text = turn(page.pop("nextCursor"))
        whole = joined(whole, page)
    pytest.fail("The pages do not end")


@pytest.mark.parametrize(
    "answer",
    [
        {"total": 1, "rows": ROWS[:3]},
        {"rows": ROWS, "total": 3000, "more": {"rows": ROWS, "none": None}},
        {"content": LINES},
        {"rows": ROWS[:900], "names": Contents(map(str, range(9000))), "by": Tally(a=1)},
        {"漢" * 90 + str(number): [{"a": "x" * 3900}] * 2 for number in range(20)},
        {"content": "\x00😀" * 30_000},
        {"rows": [{"name": "a", "body": LINES}, {"name": "b", "rows": ROWS}, *ROWS[:5]]},
        {"byFile": {f"src/file_{number}.py": {"count": number} for number in range(2000)}},
        {f"list{number}": ROWS[:200] for number in range(12)},
        {"rows": ROWS, "nextCursor": "the tool's own", "truncated": "The tool's own."},
    ],
)
def test_pages_fit_and_add_up_to_the_answer(answer):
    pages = Pages()
    first = pages.first(answer, ["domain"] if "rows" in answer else []).text
    assert read_all(first, lambda cursor: pages.at(cursor).text) == answer


def test_the_first_page_has_the_totals_and_the_start_of_each_list():
    text = Pages().first({"a": ROWS, "b": ROWS * 2, "total": 9000}, ["domain"]).text
    page = json.loads(text)
    assert list(page) == ["truncated", "nextCursor", "total", "a", "b"]
    assert (page["a"][:50], page["b"][:50]) == (ROWS[:50], ROWS[:50])
    assert "(a: 1,000, b: 2,000)" in page["truncated"]
    assert "narrow it with domain" in page["truncated"]
    assert len(text) < 10_000


def test_plain_text_is_split_between_lines():
    pages, parts = Pages(), []
    text = pages.first(LINES).text
    while note := re.search(r'\n\[truncated: .* cursor "(.*)"\]$', text):
        assert len(text.encode()) <= MAX_BYTES
        parts.append(text[: note.start()])
        text = pages.at(note[1]).text
    assert {each[-1] for each in parts} == {"\n"}
    assert "".join(parts) + text == LINES


def test_only_recent_cursors_are_kept():
    pages = Pages()
    oldest, kept, *_ = (pages.first({"a": "x" * 30_000}).cursor for _ in range(17))
    assert pages.at(kept) == pages.at(kept)
    with pytest.raises(OpenloreError, match="Start without one"):
        pages.at(oldest)


@pytest.mark.parametrize("more", [{}, {"tokenBudget": 1_000_000}])
def test_a_long_spec_is_read_whole_as_it_was_at_the_first_call(webshop, agent, more):
    text = webshop.write({SPEC: spec(Cookie=f"It SHALL.\n{LINES}")}).read(SPEC)

    def turn(cursor):
        agent("get_spec", domain="auth", cursor=cursor, **more)
        webshop.write({SPEC: spec(Cookie="It SHALL.")})
        return agent.text

    assert read_all(turn(""), turn)["content"] == text


def test_a_tools_own_pages_go_on_after_one_that_was_too_long(webshop, agent):
    text = webshop.write({SPEC: spec(Cookie="It SHALL.\n" + "漢字\n" * 6_000)}).read(SPEC)

    def turn(cursor):
        agent("prepare_spec_repair", domain="auth", cursor=cursor)
        return agent.text

    cursor, evidence = "", []
    while cursor is not None:
        page = read_all(turn(cursor), turn)
        cursor = page["nextCursor"]
        evidence += page["evidence"]
    assert "".join(each["text"] for each in evidence if each["kind"] == "spec") == text


def test_the_command_line_has_no_pages(webshop):
    names = {f"Requirement number {number}": "It SHALL." for number in range(900)}
    answer = webshop.write({SPEC: spec(**names)}).json("openlore audit --json --max-uncovered 1000")
    assert len(json.dumps(answer)) > MAX_BYTES
    assert len(answer["orphanRequirements"]) == 900


def test_a_long_spec_lists_its_requirements_and_the_lease_knows_which_were_read(webshop, agent):
    statements = {f"Rule {number}": f"It SHALL {number}. {'Words. ' * 80}" for number in range(60)}
    webshop.write({SPEC: spec(**statements)})
    first = agent("get_spec", domain="auth")
    assert first["requirements"] == list(statements)
    assert len(agent.text) < 10_000
    webshop.edit(SPEC, "SHALL 0.", "SHALL not.").edit(SPEC, "SHALL 59.", "SHALL never.")
    agent("list_spec_domains")
    assert ("Rule 0 " in agent.lease, "Rule 59" in agent.lease) == (True, False)

    other = {"domain": "auth", "requirement": "Rule 1", "cursor": first["nextCursor"]}
    refused = agent.session.call(table.of_preset()["get_spec"], other, Caller())
    assert (refused.is_error, "other arguments" in refused.texts[0]) == (True, True)

    page = first
    while cursor := page.get("nextCursor"):
        page = agent("get_spec", domain="auth", cursor=cursor)
    assert "SHALL 59." in page["content"]
    agent("list_spec_domains")
    assert "Rule 59 (reworded)" in agent.lease


def test_a_page_and_the_longest_note_stay_under_the_limit(webshop, agent):
    names = [f"{number} {'long ' * 150}name" for number in range(8)]
    webshop.write(
        {SPEC: spec(**dict.fromkeys(names, "It SHALL.")), "shop/big.py": "A = 1\n" * 4000}
    )
    agent("get_spec", domain="auth")
    webshop.write({SPEC: spec(**dict.fromkeys(names, "It SHALL not."))})
    agent("get_function_skeleton", filePath="shop/big.py")
    assert agent.lease
    assert 15_000 < sum(map(len, agent.texts)) <= 25_000


def test_the_lease_is_not_told_of_what_an_answer_leaves_out(webshop, agent):
    webshop.write({SPEC: spec(Cookie="A cookie SHALL be a cookie.", Lockout="A lock SHALL hold.")})
    webshop.edit(LOGIN, ">= 5", "> 5")
    assert agent("blast_radius")["specs"]["items"] == []
    found = agent("search_unified", query="cookie issue lock", limit=1)
    assert (found["count"], "Lockout" in agent.text) == (1, False)
    found = agent("search_code", query="issue cookie lock", tokenBudget=200)
    assert [each["name"] for each in found["results"]] == ["issue_cookie"]
    webshop.edit(SPEC, "SHALL hold", "SHALL open").edit(LOGIN, "> 5", "> 6")
    agent("list_spec_domains")
    assert agent.lease == ""
