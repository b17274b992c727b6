"""A real repository, driven as a user would drive it."""

import json
import os
import pty
import subprocess
from pathlib import Path
from textwrap import dedent

from msgspec.structs import replace

from openlore_gov.drift.scope import Scope
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.gates.check import Selection, check

LOGIN = "shop/login.py"
SPEC = "openspec/specs/auth/spec.md"
LINKS = "openspec/links/auth.yaml"
CONFIG = ".openlore/config.json"


def spec(**requirements):
    blocks = "".join(
        f"\n### Requirement: {name}\n{text}\n\n#### Scenario: Use\n- **WHEN** used\n- **THEN** so\n"
        for name, text in requirements.items()
    )
    purpose = "Sign customers in to the shop, and keep everyone else out of their accounts."
    return f"# Spec\n\n## Purpose\n{purpose}\n\n## Requirements\n{blocks}"


SHOP = {
    LOGIN: """\
        from shop.clock import now

        SECONDS = 3600


        def issue_cookie(token):
            return {"value": token, "expires": now() + SECONDS, "httponly": True}


        def lock_out(failures):
            return failures >= 5


        def greet(name):
            return "Hello " + name
        """,
    SPEC: spec(
        Cookie="The cookie SHALL be HTTP-only and last an hour.",
        Lockout="An account SHALL lock after five failures.",
    ),
    LINKS: """\
        requirements:
          Cookie: [shop/login.py::issue_cookie]
          Lockout: [shop/login.py::lock_out]
        """,
    "README.md": "# Shop\n",
}


class Repo:
    first_on_path = ""

    def __init__(self, path):
        self.path = Path(path)

    @classmethod
    def create(cls, path, options=""):
        path.mkdir(parents=True)
        repo = cls(path)
        repo.sh(f"git init -q {options}")
        return repo

    def with_shop(self):
        return self.write({"NOTES": "An earlier commit.\n"}).commit().write(SHOP).commit()

    def clone(self, name, options="", source=None):
        path = self.path.parent / name
        self.sh(f"git clone -q {options} file://{source or self.path} {path}")
        return Repo(path)

    def sh(self, script, code=0, stdin="", **env):
        """Run shell lines and check the exit code. The result is all that they print."""
        done = self._run(script, stdin, env, subprocess.STDOUT)
        assert code is None or done.returncode == code, (
            f"{script}: {done.returncode}\n{done.stdout}"
        )
        return done.stdout

    def at_terminal(self, script, keys="", code=0):
        """As `sh`, with these keys typed ahead."""
        keyboard, terminal = pty.openpty()
        os.write(keyboard, keys.encode())
        try:
            return self.sh(f"({script}) <{os.ttyname(terminal)}", code)
        finally:
            os.close(keyboard), os.close(terminal)

    def json(self, script, code=0, **env):
        done = self._run(f"{script} --json", "", env, subprocess.PIPE)
        assert done.returncode == code, done.stdout + done.stderr
        return json.loads(done.stdout)

    def _run(self, script, stdin, env, stderr):
        return subprocess.run(
            ["/bin/sh", "-ec", dedent(script)],
            cwd=self.path,
            env=os.environ | {"PATH": self.first_on_path + os.environ["PATH"]} | env,
            input=stdin,
            stdout=subprocess.PIPE,
            stderr=stderr,
            encoding="utf-8",
            errors="replace",
        )

    def write(self, files):
        for name, content in files.items():
            file = self.path / name
            file.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, dict):
                content = json.dumps(content, indent=2)
            file.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
        return self

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def edit(self, name, old, new):
        assert old in self.read(name)
        return self.write({name: self.read(name).replace(old, new, 1).encode()})

    def stage(self):
        self.sh("git add -A")
        return self

    def commit(self, message="Change"):
        """Commit everything, past any hook."""
        self.sh(f"git add -A && git commit -q --no-verify --allow-empty -m '{message}'")
        return self

    def record(self, *files, title="Greet briefly", flags=""):
        """Record a decision and return its id."""
        named = "".join(f" --file '{file}'" for file in files)
        command = f"openlore decisions record --title '{title}' --rationale 'It is kinder.'"
        return self.json(f"{command}{named} {flags}")["id"]

    def statuses(self):
        return {d["id"]: d["status"] for d in self.json("openlore decisions --list")["decisions"]}

    def note(self, commit="HEAD"):
        return self.sh(f"git log -1 --notes=openlore --format=%N {commit} 2>/dev/null").strip()

    def verdict(self, files=(), domains=(), fail_on=None, ranks=False, **selection):
        """It has `affected` findings, and the order of relevance, only with `ranks`."""
        with Workspace(str(self.path)) as workspace:
            folder = workspace.repo.prefix
            scope = Scope(folder=folder, files=(*files,), domains=(*domains,), fail_on=fail_on)
            return check(workspace, Selection(**selection), replace(scope, ranks=ranks))

    def found(self, **options):
        """The findings in brief. With no options, everything is staged and judged."""
        if not options:
            options = {"staged": True}
            self.stage()
        return [
            " ".join(
                filter(None, [f.severity, f.kind, f.requirement or f.spec, f.symbol or f.path])
            )
            for f in self.verdict(**options).findings
        ]
