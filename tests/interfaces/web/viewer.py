"""The real `openlore view`, and a way to ask it without a browser."""

import json
import os
import subprocess

import httpx2


class Viewer:
    def __init__(self, repo, opens=False, **env):
        command = ["openlore", "view", "--json", "--port", "0", *([] if opens else ["--no-open"])]
        self.process = subprocess.Popen(
            command, cwd=repo.path, env=os.environ | env, stdout=subprocess.PIPE
        )
        self.url = json.loads(self.process.stdout.readline())["url"]
        self.origin, _, self.token = self.url.partition("/?token=")

    def request(self, method, path, headers=None, **options):
        headers = {"Authorization": f"Bearer {self.token}"} | (headers or {})
        url = f"{self.origin}{path}"
        return httpx2.request(method, url, headers=headers, timeout=60, **options)

    def ask(self, name, *names):
        return self.request("GET", f"/api/{name}", params={"of": names}).json()

    def act(self, name, **given):
        return self.request("POST", f"/api/{name}", json=given).json()

    def stop(self):
        self.process.terminate()
        self.process.wait()
        self.process.stdout.close()
