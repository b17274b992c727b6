import json
import re

import pytest

from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.interfaces.mcp.tools.pages import MAX_BYTES, Pages
from tests.repo import SPEC, spec

LINES = "".join(f'line {number} "é" \\ 漢字\n' for number in range(9000))
ROWS = [{"name": f"function_{number}", "line": number, "class": None} for number in range(3000)]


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
        {"content": "\x00😀" * 30_000},
        {"rows": [{"name": "a", "body": LINES}, {"name": "b", "rows": ROWS}, *ROWS[:5]]},
        {"byFile": {f"src/file_{number}.py": {"count": number} for number in range(5000)}},
        {f"list{number}": ROWS[:200] for number in range(30)},
        {"rows": ROWS, "nextCursor": "the tool's own", "truncated": "The tool's own."},
    ],
)
def test_pages_fit_and_add_up_to_the_answer(answer):
    pages = Pages()
    assert read_all(pages.first(answer), pages.at) == answer


def test_the_first_page_has_the_totals_and_the_start_of_each_list():
    page = json.loads(Pages().first({"a": ROWS, "b": ROWS * 2, "total": 9000}))
    assert (page["total"], page["a"][:100], page["b"][:100]) == (9000, ROWS[:100], ROWS[:100])


def test_plain_text_is_split_between_lines():
    pages, parts = Pages(), []
    text = pages.first(LINES)
    while note := re.search(r'\n\[truncated: .* cursor "(.*)"\]$', text):
        assert len(text.encode()) <= MAX_BYTES
        parts.append(text[: note.start()])
        text = pages.at(note[1])
    assert {each[-1] for each in parts} == {"\n"}
    assert "".join(parts) + text == LINES


def test_only_recent_cursors_are_kept():
    pages = Pages()
    oldest, kept, *_ = (
        json.loads(pages.first({"a": "x" * 50_000}))["nextCursor"] for _ in range(17)
    )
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
    text = webshop.write({SPEC: spec(Cookie="It SHALL.\n" + "漢字\n" * 20_000)}).read(SPEC)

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
