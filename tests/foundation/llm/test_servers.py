import socket
import threading
import time
from types import SimpleNamespace

import pytest

from openlore_gov.foundation import llm
from openlore_gov.foundation.llm import transport
from openlore_gov.foundation.llm.providers import PROVIDERS
from tests.foundation.llm.asking import YES, Verdict, ask, connect
from tests.foundation.llm.server import KEY, GeminiServer, ModelServer, OpenAiServer, Raw

SERVERS = {"anthropic": ModelServer, "gemini": GeminiServer}
dialects = pytest.mark.parametrize("server", ["anthropic", "openai", "gemini"], indirect=True)


@pytest.fixture
def server(request, monkeypatch):
    name = request.param
    with SERVERS.get(name, OpenAiServer)() as server:
        monkeypatch.setenv("OPENLORE_PROVIDER", name)
        monkeypatch.setenv(PROVIDERS[name].key_variable, KEY)
        monkeypatch.setenv(PROVIDERS[name].url_variables[0], f"{server.url}/v1/")
        server.replies(YES)
        yield server


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(transport, "time", SimpleNamespace(sleep=waits.append, time=time.time))
    return waits


@pytest.mark.parametrize(
    ("server", "path", "limit", "shows_schema"),
    [
        ("anthropic", "/v1/messages", "max_tokens", False),
        ("openai", "/v1/chat/completions", "max_completion_tokens", False),
        ("openai-compat", "/v1/chat/completions", "max_tokens", True),
        ("copilot", "/v1/chat/completions", "max_tokens", True),
        ("gemini", "/v1/models/a%2Fb:generateContent", "maxOutputTokens", False),
    ],
    indirect=["server"],
)
def test_each_provider_is_asked_in_its_own_words(server, path, limit, shows_schema):
    model = connect(model="a/b")
    assert model.ask("Judge.", "Code.", Verdict, max_tokens=30_000) == Verdict(True)
    ((asked, headers, body),) = server.received
    system, user, schema = server.read(body)
    assert (asked, user, system != "Judge.") == (path, "Code.", shows_schema)
    assert body.get("generationConfig", body)[limit] == 30_000
    assert schema["required"] == ["holds", "reasons"]
    assert KEY in (headers["Authorization"] or headers["x-goog-api-key"])
    assert model.usage == llm.Usage(1, 100, 10)


@dialects
def test_the_response_format_can_be_switched_off(server):
    assert ask({"generation": {"disableResponseFormat": True}}).holds
    system, _, schema = server.read(server.received[0][2])
    assert (schema, '"holds"' in system) == (None, True)


@dialects
def test_a_refused_schema_moves_to_the_prompt(server):
    server.replies(Raw(400, {"error": {"message": "json_schema is not supported"}}), YES)
    model = connect()
    assert all(model.ask("Judge.", "Code.", Verdict).holds for _ in range(2))
    assert [bool(server.read(body)[2]) for *_, body in server.received] == [True, False, False]


@dialects
@pytest.mark.parametrize(
    ("reply", "kind", "message", "tries"),
    [
        (Raw(401, {"error": {"message": f"Bad: {KEY}"}}), llm.ModelError, "Check .*_API_KEY", 1),
        (403, llm.ModelError, "refused the key", 1),
        (Raw(400, {"reason": "API_KEY_INVALID"}), llm.ModelError, "refused the key", 1),
        (404, llm.ModelError, "no such model", 1),
        (400, llm.ModelError, "rejected the request .HTTP 400: It failed", 1),
        (429, llm.ModelError, "limiting the rate", 4),
        (Raw(429, "", [("Retry-After", "3600")]), llm.ModelError, "Try again in 3600 s", 1),
        (529, llm.ModelError, "keeps failing", 4),
        (Raw(0), llm.ModelError, "connection to 127.0.0.1:.* failed", 4),
        (Raw(200, "<html>"), llm.ModelError, "did not answer as this provider does", 1),
        (Raw(400, "maximum context length is 8192"), llm.ReplyError, "prompt is too long", 1),
        (413, llm.ReplyError, "prompt is too long", 1),
    ],
)
def test_a_failure_names_its_cause_and_never_the_key(server, reply, kind, message, tries):
    server.replies(reply)
    with pytest.raises(llm.ModelError, match=message) as caught:
        ask()
    assert (caught.type, len(server.requests), KEY in str(caught.value)) == (kind, tries, False)


@dialects
@pytest.mark.parametrize("ending", ["truncated", "refused"])
def test_a_reply_that_ends_badly_is_counted_and_not_asked_for_again(server, ending):
    server.ending = ending
    model = connect()
    with pytest.raises(llm.ReplyError, match=ending):
        model.ask("Judge.", "Code.", Verdict)
    assert model.usage == llm.Usage(1, 100, 10)


@pytest.mark.parametrize("server", ["gemini"], indirect=True)
def test_a_blocked_prompt_is_a_refusal(server):
    server.replies(Raw(200, {"promptFeedback": {"blockReason": "SAFETY"}}))
    with pytest.raises(llm.ReplyError, match=r"refused to answer \(SAFETY"):
        ask()


@dialects
def test_retries_wait_as_long_as_the_server_asks(server, waits):
    past = [("Retry-After", "Wed, 21 Oct 2015 07:28:00 GMT")]
    server.replies(Raw(429, "", [("Retry-After", "7")]), Raw(503, "", past), Raw(500), YES)
    assert ask().holds
    assert waits == [7, 0, pytest.approx(4, abs=1)]


@dialects
def test_a_slow_server_times_out(server):
    done = threading.Event()
    server.reply = lambda *request: done.wait(5) and Raw(0)
    with pytest.raises(llm.ModelError, match=r"timed out after 0.05 s. Raise --timeout"):
        ask({"generation": {"timeout": 9000}}, timeout_ms=50)
    done.set()


@dialects
def test_a_closed_port_fails_at_once(server, waits):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(llm.ModelError, match=r"connection to .* failed"):
            ask(api_base=f"http://127.0.0.1:{unheard.getsockname()[1]}", timeout_ms=2000)
    assert not waits


@dialects
def test_a_redirect_is_not_followed(server):
    with ModelServer() as other:
        server.replies(Raw(307, "", [("Location", f"{other.url}/v1/messages")]))
        with pytest.raises(llm.ModelError, match="redirects are not followed"):
            ask()
        assert not other.received
