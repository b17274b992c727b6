import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.repo import CONFIG
from tests.webshop import AUDIT, LOGIN, names

SYNONYMS = [("cookie", "biscuit"), ("checkout", "till"), ("failures", "mistakes")]


class Embeddings(BaseHTTPRequestHandler):
    """POST /v1/embeddings, as OpenAI documents it."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.texts += request["input"]
        self.server.keys.add(self.headers["Authorization"])
        data = [
            {"index": at, "embedding": [1, *(sum(map(text.count, x)) for x in SYNONYMS)]}
            for at, text in enumerate(request["input"])
        ]
        self.send_response(self.server.status if self.path == "/v1/embeddings" else 404)
        self.end_headers()
        self.wfile.write(self.server.body or json.dumps({"data": data[::-1]}).encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Embeddings) as server:
        server.texts, server.keys, server.status, server.body = [], set(), 200, b""
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        for name, value in {"BASE_URL": server.url, "MODEL": "m", "API_KEY": "mine"}.items():
            monkeypatch.setenv(f"EMBED_{name}", value)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_meaning_finds_what_words_do_not_and_only_new_text_is_sent(webshop, server, agent):
    assert "vectors from m at" in webshop.sh("openlore analyze --embed")
    server.texts.clear()
    answer = agent("orient", task="biscuit")
    assert (answer["searchMode"], answer["relevantFunctions"][0]["name"]) == (
        "hybrid",
        "issue_cookie",
    )
    assert names(agent("search_specs", query="mistakes")["results"], "title")[0].endswith("Lockout")
    assert (server.texts, server.keys) == (["biscuit", "mistakes"], {"Bearer mine"})
    webshop.edit(AUDIT, "True", "False")
    agent("search_code", query="biscuit")
    assert [text.split("\n")[0] for text in server.texts[2:]] == [f"{AUDIT} record"]


def test_a_secret_in_the_code_is_not_sent(webshop, server):
    webshop.write({"shop/pay.py": 'def pay():\n    password = "hunter2-Xk93jfPq"\n'})
    webshop.sh("openlore analyze --embed")
    assert 'password = "[REDACTED]"' in "".join(server.texts)
    assert "hunter2" not in "".join(server.texts)


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (401, b"no key mine", "refused the key (HTTP 401: no key [REDACTED]). Check EMBED_API_KEY"),
        (307, b"", "redirects are not followed"),
        (200, b"<html>", "did not answer as"),
        (200, b'{"data": []}', "one vector for each"),
    ],
)
def test_a_failing_server_leaves_the_search_by_words(webshop, server, agent, status, body, cause):
    server.status, server.body = status, body
    answer = agent("orient", task="cookie")
    assert (answer["searchMode"], answer["relevantFiles"][0]) == ("bm25_fallback", LOGIN)
    assert cause in answer["note"]


def test_a_config_gets_neither_the_users_key_nor_another_machine(
    webshop, server, agent, monkeypatch
):
    monkeypatch.delenv("EMBED_BASE_URL")
    webshop.write({CONFIG: {"embedding": {"baseUrl": server.url}}})
    assert (agent("search_code", query="till")["searchMode"], server.keys) == ("hybrid", {None})
    webshop.write({CONFIG: {"embedding": {"baseUrl": "unknown://elsewhere/v1"}}})
    assert "a tracked config cannot" in agent("search_code", query="till")["note"]


def test_a_local_model_that_is_missing_is_named(webshop, agent, monkeypatch, tmp_path):
    monkeypatch.setenv("EMBED_PROVIDER", "local")
    monkeypatch.setenv("EMBED_MODEL", str(tmp_path))
    note = agent("search_code", query="cookie")["note"]
    assert "cannot be loaded" in note or "openlore-gov[local]" in note
