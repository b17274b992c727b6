"""Loopback servers that answer as the providers document."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

KEY = "key-of-the-user-0123"


class Raw(NamedTuple):
    """A whole HTTP response. With status 0 the connection is dropped."""

    status: int
    body: object = ""
    headers: tuple = ()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.received.append((self.path, self.headers, body))
        status, body, headers = self.server.respond(self.path, body)
        if not status:
            return
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for header in (("Content-Type", "application/json"), ("Content-Length", len(data))):
            self.send_header(*header)
        for header in headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *args):
        pass


class ModelServer(ThreadingHTTPServer):
    """Anthropic's Messages API.

    `reply(system, user, schema)` returns a dict to send as JSON text, a str to send as it is, an
    HTTP status or a `Raw`. `schema["title"]` is the name of the Struct that is asked for.
    """

    path = "/v1/messages"

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.reply = lambda system, user, schema: {}
        self.ending = "complete"
        self.requests, self.received = [], []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def replies(self, *replies):
        """These in turn, and the last one from then on."""
        left = list(replies)
        self.reply = lambda *request: left.pop(0) if len(left) > 1 else left[0]

    def respond(self, path, body):
        if not path.endswith(self.path):
            return Raw(404)
        system, user, schema = self.read(body)
        self.requests.append((system, user))
        reply = self.reply(system, user, schema or json.loads(system.splitlines()[-1]))
        if isinstance(reply, Raw):
            return reply
        if isinstance(reply, int):
            error = {"type": "error", "error": {"type": "api_error", "message": "It failed."}}
            return Raw(reply, error, (("Retry-After", "0"),))
        return Raw(200, self.write(reply if isinstance(reply, str) else json.dumps(reply)))

    def read(self, body):
        schema = body.get("output_config", {}).get("format", {}).get("schema")
        return body.get("system", ""), body["messages"][-1]["content"], schema

    def write(self, text):
        endings = {"complete": "end_turn", "truncated": "max_tokens", "refused": "refusal"}
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": "claude",
            "content": [{"type": "text", "text": text}],
            "stop_reason": endings[self.ending],
            "stop_sequence": None,
            "usage": {"input_tokens": 100, "output_tokens": 10},
        }


class OpenAiServer(ModelServer):
    path = "/chat/completions"

    def read(self, body):
        system, user = (each["content"] for each in body["messages"])
        return system, user, body.get("response_format", {}).get("json_schema", {}).get("schema")

    def write(self, text):
        field = "refusal" if self.ending == "refused" else "content"
        message = {"role": "assistant", "content": None, "refusal": None, field: text}
        ending = "length" if self.ending == "truncated" else "stop"
        return {
            "object": "chat.completion",
            "choices": [{"index": 0, "message": message, "finish_reason": ending}],
            "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
        }


class GeminiServer(ModelServer):
    path = ":generateContent"

    def read(self, body):
        system, user = (
            x["parts"][0]["text"] for x in (body["systemInstruction"], *body["contents"])
        )
        return system, user, body["generationConfig"].get("responseJsonSchema")

    def write(self, text):
        endings = {"complete": "STOP", "truncated": "MAX_TOKENS", "refused": "SAFETY"}
        content = {"role": "model", "parts": [{"text": "Hm.", "thought": True}, {"text": text}]}
        return {
            "candidates": [{"content": content, "finishReason": endings[self.ending]}],
            "usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 10},
        }
