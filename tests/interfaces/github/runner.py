"""Runs the steps of action.yml as GitHub's runner would, on a checkout such as it makes."""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

from ruamel.yaml import YAML

from tests.interfaces.github.server import TOKEN
from tests.repo import Repo

ACTION = Path(__file__).parents[3] / "actions/openlore-drift"
ZERO = "0" * 40


class Runner:
    """`origin` stands for the repository on GitHub, where work is done on the branch `work`."""

    def __init__(self, origin, github):
        self.origin, self.github = origin, github
        self.is_installed = True
        self.variables = {}  # For the Action's steps alone.

    def oid(self, name):
        return self.origin.sh(f"git rev-parse {name}").strip()

    def pull_request(self, ref="work", fork="team/shop", stale_base="main", **options):
        merge = "git commit-tree -p main -p work -m Merge $(git merge-tree --write-tree main work)"
        self.origin.sh(f"git update-ref refs/pull/7/merge $({merge})")
        head = {"sha": self.oid("work"), "ref": ref, "repo": {"full_name": fork}}
        request = {"number": 7, "head": head, "base": {"sha": self.oid(stale_base), "ref": "main"}}
        return self.run("pull_request", {"pull_request": request}, "refs/pull/7/merge", **options)

    def push(self, branch, before=ZERO, forced=False, **options):
        payload = {"ref": f"refs/heads/{branch}", "before": before, "after": self.oid(branch)}
        payload |= {"forced": forced, "repository": {"default_branch": "main"}}
        return self.run("push", payload, branch, **options)

    def run(self, event, payload, ref, depth="--depth 1", url=None, **inputs):
        temp = Path(tempfile.mkdtemp(dir=self.origin.path.parent))
        checkout, sha = Repo.create(temp / "workspace"), self.oid(ref)
        checkout.sh(
            f"git fetch -q {depth} file://{self.origin.path} {sha} && git checkout -q {sha}\n"
            f"git remote add origin {url or f'file://{self.origin.path}'}"
        )
        if self.is_installed:
            (temp / "openlore-gov").symlink_to(sys.prefix)
        files = {name: temp / name for name in ("EVENT_PATH", "OUTPUT", "STEP_SUMMARY")}
        for name, file in files.items():
            file.write_text(json.dumps(payload) if name == "EVENT_PATH" else "")
        variables = files | {
            "EVENT_NAME": event,
            "SHA": sha,
            "REPOSITORY": "team/shop",
            "SERVER_URL": self.github.url,
            "API_URL": f"{self.github.url}/api",
            "ACTION_PATH": ACTION,
            "WORKSPACE": checkout.path,
        }
        env = os.environ | {f"GITHUB_{name}": str(value) for name, value in variables.items()}
        action = YAML(typ="safe").load(ACTION / "action.yml")
        values = {"github.token": TOKEN}
        for name, declared in action["inputs"].items():
            given = inputs.pop(name.replace("-", "_"), None)
            values[f"inputs.{name}"] = given or _expand(declared["default"], values)
        assert not inputs
        log = ""
        for step in action["runs"]["steps"]:
            own = {name: _expand(value, values) for name, value in step["env"].items()}
            shell = [step["shell"], "--noprofile", "--norc", "-eo", "pipefail", "-c"]
            done = subprocess.run(
                [*shell, _expand(step["run"], values)],
                cwd=checkout.path,
                env=env | own | {"RUNNER_TEMP": str(temp)} | self.variables,
                capture_output=True,
                text=True,
            )
            log += done.stdout + done.stderr
            for name, value in re.findall(r"(?m)^([\w-]+)=(.*)", files["OUTPUT"].read_text()):
                values[f"steps.{step.get('id')}.outputs.{name}"] = value
            if done.returncode:
                break
        return SimpleNamespace(
            code=done.returncode,
            log=log,
            commands=[x for x in log.split("\n") if x.lstrip().startswith("::") or "##[" in x],
            summary=files["STEP_SUMMARY"].read_text(),
            outputs={name: _expand(x["value"], values) for name, x in action["outputs"].items()},
            checkout=checkout,
        )


def _expand(text, values):
    def value(match):
        choices = (x[1:-1] if x[0] == "'" else values.get(x) for x in match[1].split(" || "))
        return next(filter(None, choices), "")

    return re.sub(r"\$\{\{ (.*?) \}\}", value, text)
