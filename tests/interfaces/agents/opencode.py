"""The real OpenCode, which `.ci/run` installs, with a scripted model on loopback."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PROGRAM = min(Path(sys.prefix).glob("tools/node_modules/opencode-*-*/bin/opencode"), default=None)
_OFF = "AUTOUPDATE MODELS_FETCH DEFAULT_PLUGINS LSP_DOWNLOAD CLAUDE_CODE EXTERNAL_SKILLS"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        step = "A title"
        if body.get("tools"):
            self.server.requests.append(body["messages"])
            step = self.server.steps.pop(0)
        delta, ending = {"role": "assistant", "content": step}, "stop"
        if isinstance(step, tuple):
            function = {"name": step[0], "arguments": json.dumps(step[1])}
            call = {"index": 0, "id": os.urandom(4).hex(), "type": "function", "function": function}
            delta, ending = {"role": "assistant", "tool_calls": [call]}, "tool_calls"
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for choice in ({"delta": delta}, {"delta": {}, "finish_reason": ending}):
            self.wfile.write(
                f"data: {json.dumps({'choices': [{'index': 0, **choice}]})}\n\n".encode()
            )
        self.wfile.write(b"data: [DONE]\n\n")

    def log_message(self, *args):
        pass


class OpenCode(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def run(self, repo, *arguments, steps):
        """The messages of each request. A step is a reply, or a tool with its arguments."""
        self.steps, self.requests = list(steps), []
        for folder in (Path.home() / ".config/opencode", repo.path / ".opencode"):
            _spare_npm(folder)
        url = f"http://127.0.0.1:{self.server_port}"
        model = {"modalities": {"input": ["text", "image"], "output": ["text"]}}
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{url}/v1", "apiKey": "none"},
            "models": {"m": model},
        }
        settings = dict.fromkeys(("autoupdate", "lsp", "formatter", "snapshot"), False) | {
            "share": "disabled",
            "enabled_providers": ["mock"],
            "model": "mock/m",
            "small_model": "mock/m",
            "provider": {"mock": provider},
        }
        environment = {f"OPENCODE_DISABLE_{each}": "1" for each in _OFF.split()} | {
            "PWD": str(repo.path),
            "OPENCODE_CONFIG_CONTENT": json.dumps(settings),
            "LORE_OPENCODE_TIMEOUT_MS": "5000",
            # Whatever else it asks for ends here too.
            **dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY"), url),
            "NO_PROXY": "127.0.0.1,localhost",
        }
        done = subprocess.run(
            [PROGRAM, "run", *arguments],
            cwd=repo.path,
            env=os.environ | environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=150,
        )
        assert (done.returncode, self.steps) == (0, []), done.stderr
        return self.requests


def _spare_npm(folder):
    """OpenCode would install its plugin types into each config folder."""
    wanted = {"dependencies": {"@opencode-ai/plugin": "*"}}
    (folder / "node_modules").mkdir(parents=True, exist_ok=True)
    (folder / "package.json").write_text(json.dumps(wanted))
    (folder / "package-lock.json").write_text(json.dumps({"packages": {"": wanted}}))


def texts(messages, role):
    return "\n".join(str(each["content"]) for each in messages if each["role"] == role)
