"""Who may ask the viewer, and what it refuses."""

import os

import httpx2

from tests.interfaces.web.viewer import Viewer
from tests.learnings.proposals import act, propose, statuses
from tests.repo import LOGIN

LEARNING = {"statement": "Write docs.", "paths": [], "topics": []}


def test_only_its_own_page_with_the_token_is_answered(shop, view):
    viewer = view(shop)
    port = viewer.origin.rpartition(":")[2]
    for headers, status in [
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Authorization": ""}, 401),
        ({"Host": f"example.invalid:{port}"}, 403),
        ({"Host": f"localhost.example.invalid:{port}"}, 403),
        ({"Origin": "http://example.invalid"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ]:
        assert viewer.request("GET", "/", headers).status_code == status, headers
        assert viewer.request("GET", "/api/specs", headers).status_code == status, headers
        refused = viewer.request("POST", "/api/add-learning", headers, json=LEARNING)
        assert refused.status_code == status, headers
    assert statuses(shop) == {}
    tunnel = {"Host": "localhost:9000", "Origin": "http://localhost:9000"}
    policy = viewer.request("GET", "/", tunnel).headers["content-security-policy"]
    assert policy.startswith("default-src 'none'; script-src 'nonce-")
    assert "unsafe" not in policy


def test_a_bad_request_is_told_its_cause(shop, view):
    viewer, large = view(shop), b" " * (512 * 1024 + 1)
    for method, path, body, status, cause in [
        ("POST", "add-learning", large, 413, "512 KiB"),
        ("POST", "add-learning", iter([large]), 413, "512 KiB"),
        ("POST", "add-learning", b"{", 400, "truncated"),
        ("POST", "add-learning", b'{"statement": 1}', 400, "statement"),
        ("POST", "nothing", b"{}", 404, "no action"),
        ("GET", "file", None, 404, "no question"),
        ("GET", "file?of=../home/.gitconfig", None, 422, "no file"),
        ("GET", "adr?of=README.md", None, 422, "no ADR"),
        ("GET", "image?of=1&of=../outbox.sqlite", None, 422, "no longer kept"),
    ]:
        answer = viewer.request(method, f"/api/{path}", content=body)
        assert (answer.status_code, cause in answer.json()["error"]) == (status, True), answer.text
    port = viewer.origin.rpartition(":")[2]
    assert f"port {port}: it is in use" in shop.sh(f"openlore view --port {port}", code=2)
    assert "not a loopback" in shop.sh("openlore view --host example.invalid", code=2)
    assert "takes no --host or --port" in shop.sh("openlore view --export a --port 1", code=2)


def test_nothing_is_approved_that_changed_after_it_was_shown(shop, view):
    decision, learning = shop.edit(LOGIN, ">= 5", "> 4").record(LOGIN), propose(shop, "Be brief.")
    viewer = view(shop)
    (finding,) = [each for each in viewer.ask("drift")["findings"] if each["kind"] == "gap"]
    requests = {
        "acknowledge": finding | {"reason": "Still five."},
        "review-decision": viewer.ask("decision", decision) | {"verdict": "approved"},
        "review-learning": viewer.ask("learning", learning) | {"verb": "approve"},
    }
    shop.edit(LOGIN, "> 4", "> 40")
    edit = requests["review-decision"] | {"title": "Shout", "requirement": ""}
    assert viewer.act("edit-decision", **edit) == {"message": "Saved."}
    act(shop, "edit", learning, statement="Be rude.")
    for name, given in requests.items():
        assert "has changed since" in viewer.act(name, **given)["error"]
    assert (shop.statuses(), statuses(shop)) == ({decision: "verified"}, {learning: "pending"})
    assert shop.sh("git status --short") == f" M {LOGIN}\n"


def test_an_agent_that_starts_the_viewer_can_only_read(shop, view):
    viewer = view(shop, CLAUDECODE="1")
    assert viewer.ask("overview")["branch"] == "main"
    assert "agent's shell" in viewer.act("add-learning", **LEARNING)["error"]
    assert statuses(shop) == {}


def test_the_browsers_command_line_gives_nobody_the_token(shop, tmp_path):
    os.mkfifo(seen := tmp_path / "seen")
    shop.write({"../browser": f'#!/bin/sh\necho "$1" >{seen}\n'}).sh("chmod +x ../browser")
    viewer = Viewer(shop, opens=True, BROWSER=str(tmp_path / "browser"))
    try:
        address = seen.read_text().strip()
        assert viewer.token not in address
        assert [httpx2.get(address, follow_redirects=True).status_code for _ in "12"] == [200, 401]
    finally:
        viewer.stop()
