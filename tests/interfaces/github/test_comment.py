import time

import pytest

from openlore_gov.interfaces.github import rest
from openlore_gov.interfaces.github.comment import StickyComment
from openlore_gov.interfaces.github.event import Run
from tests.interfaces.github.server import ACTIONS, TOKEN

MARKER = "<!-- openlore-drift -->"
SECONDARY = "You have exceeded a secondary rate limit."


@pytest.fixture
def post(github):
    api = f"{github.url}/api"
    run = Run(None, "", "team/shop", github.url, api, f"{api}/graphql", TOKEN)
    return lambda text: StickyComment(run, 7, "").set(lambda old: text)


@pytest.fixture
def waits(monkeypatch):
    slept = []
    monkeypatch.setattr(rest.time, "sleep", slept.append)
    return slept


@pytest.mark.parametrize("login", [ACTIONS, "our-app[bot]", "a-person"])
def test_ours_is_found_among_many_and_quotations_are_left_alone(github, post, login):
    github.login = login
    for number in range(230):
        github.add(f"{MARKER}\nQuoted", ("someone", "other[bot]")[number % 2])
    github.comments[0] = github.comments[0] | {"body": f"> {MARKER}", "user": {"login": login}}
    github.comments[1]["user"] = None
    theirs = [dict(each) for each in github.comments]
    ours = github.add(f"{MARKER}\nOld", login)
    assert post("New") == post("New") == ours["html_url"]
    assert github.comments == [*theirs, ours | {"body": f"{MARKER}\nNew"}]
    assert [method for method, *_ in github.requests].count("PATCH") == 1


@pytest.mark.parametrize(
    ("fault", "seconds"),
    [
        (("GET", 429, {"retry-after": "7"}, "Slow down", False), 7),
        (("POST", 403, {"retry-after": "3"}, SECONDARY, False), 3),
        (("POST", 403, {}, SECONDARY, False), 60),
        (("POST", 502, {}, "Bad Gateway", False), 1),
        (("POST", 502, {}, "It was saved all the same", True), 1),
    ],
)
def test_a_retry_honours_the_headers_and_never_posts_twice(github, post, waits, fault, seconds):
    github.faults = [fault]
    post("Text")
    assert (waits, [each["body"] for each in github.comments]) == ([seconds], [f"{MARKER}\nText"])


def test_a_spent_allowance_is_waited_for_only_if_it_returns_soon(github, post, waits):
    def spent(seconds):
        headers = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": int(time.time()) + seconds}
        return "GET", 403, headers, "API rate limit exceeded", False

    github.faults = [spent(100), spent(3000)]
    with pytest.raises(rest.ApiError, match="rate limit"):
        post("Text")
    assert waits == [pytest.approx(100, abs=30)]


def test_retries_end(github, post, waits):
    github.faults = [("GET", 502, {}, "Bad Gateway", False)] * 9
    with pytest.raises(rest.ApiError, match="502"):
        post("Text")
    assert (waits, github.comments) == ([1, 2, 4], [])
