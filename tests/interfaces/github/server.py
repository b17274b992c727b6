"""A loopback GitHub: issue comments as its REST docs describe them, and git behind a token."""

import base64
import json
import os
import re
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

TOKEN = "test-token"
ACTIONS = "github-actions[bot]"


class GitHub(ThreadingHTTPServer):
    def __init__(self, repositories):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories = repositories
        self.login, self.is_read_only = ACTIONS, False
        self.comments, self.requests = [], []
        self.faults = []  # A method, a status, headers, a message, and whether it takes effect.
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def add(self, body, login):
        number = len(self.comments) + 1
        user = {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}
        url = f"{self.url}/team/shop/pull/7#issuecomment-{number}"
        self.comments.append({"id": number, "body": body, "user": user, "html_url": url})
        return self.comments[-1]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        github, url = self.server, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        if not url.path.startswith("/api/"):
            return self.git(url, body)
        github.requests.append((self.command, url.path, time.time()))
        if github.faults and github.faults[0][0] == self.command:
            _, status, headers, message, takes_effect = github.faults.pop(0)
            if takes_effect:
                self.api(url, body)
            return self.send(status, headers, json.dumps({"message": message}).encode())
        status, answer, headers = self.api(url, body)
        return self.send(status, headers, json.dumps(answer).encode())

    do_POST = do_PATCH = do_GET  # noqa: N815

    def api(self, url, body):
        github, path = self.server, url.path.removeprefix("/api")
        refused = 403, {"message": "Resource not accessible by integration"}, {}
        if self.headers["authorization"] != f"Bearer {TOKEN}":
            return 401, {"message": "Bad credentials"}, {}
        if path == "/user":
            return refused if github.login.endswith("[bot]") else (200, {"login": github.login}, {})
        if path == "/graphql":
            return 200, {"data": {"viewer": {"login": github.login}}}, {}
        route = re.fullmatch(r"/repos/team/shop/issues/(?:7/comments|comments/(\d+))", path)
        if not route:
            return 404, {"message": "Not Found"}, {}
        if self.command == "GET":
            query = {key: int(values[0]) for key, values in parse_qs(url.query).items()}
            size, page = min(query.get("per_page", 30), 100), query.get("page", 1)
            link = f'<{github.url}{url.path}?per_page={size}&page={page + 1}>; rel="next"'
            headers = {"link": link} if page * size < len(github.comments) else {}
            return 200, github.comments[(page - 1) * size : page * size], headers
        text = json.loads(body)["body"]
        if github.is_read_only:
            return refused
        if len(text) > 65_536:
            return 422, {"message": "Body is too long (maximum is 65536 characters)"}, {}
        if not route[1]:
            return 201, github.add(text, github.login), {}
        github.comments[int(route[1]) - 1]["body"] = text
        return 200, github.comments[int(route[1]) - 1], {}

    def git(self, url, body):
        given = self.headers.get("authorization", "").partition(" ")[2]
        if base64.b64decode(given).decode() != f"x-access-token:{TOKEN}":
            return self.send(403, {}, b"")
        env = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.server.repositories),
            "GIT_HTTP_EXPORT_ALL": "1",
            "PATH_INFO": url.path,
            "QUERY_STRING": url.query,
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers.get("content-type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("content-encoding", ""),
            "GIT_PROTOCOL": self.headers.get("git-protocol", ""),
        }
        done = subprocess.run(["git", "http-backend"], input=body, env=env, capture_output=True)
        head, _, content = done.stdout.partition(b"\r\n\r\n")
        return self.send(200, dict(x.split(": ", 1) for x in head.decode().split("\r\n")), content)

    def send(self, status, headers, content):
        self.send_response(status)
        for name, value in (headers | {"content-length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass
