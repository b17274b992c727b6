"""What the gate catches and what it blocks in vain, after `init --yes` alone.

    python -m benchmarks.catches edits|history NAME CLONE

NAME is a file in `cases/`, and CLONE a full clone of the repository that it names. A case file has:

- `breaks` and `harmless`: model-written edits to `commit`. An edit replaces a range of bytes with
  texts, and with ranges of the original files.
- `history`: real commits, oldest first. `edited` has the requirements that their authors changed,
  `specs` the specs that gained or changed one, and `silent` is true if they left `openspec/` alone.
"""

import json
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks import setting

Json = dict[str, Any]
_COMMITS_PER_ADOPTION = 50


class Borrowed:
    """A new, empty repository that can read a clone's objects."""

    def __init__(self, clone: Path, name: str = "catches") -> None:
        self.folder = setting.WORK / name
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        self.git("init", "-qb", "main")
        objects = self.git(
            "-C", str(clone), "rev-parse", "--path-format=absolute", "--git-path", "objects"
        )
        (self.folder / ".git/objects/info/alternates").write_text(objects)

    def git(self, *arguments: str) -> str:
        command = [
            "git",
            "-c",
            "core.hooksPath=/dev/null",
            "-c",
            "core.quotePath=false",
            *arguments,
        ]
        environment = setting.environment()
        return subprocess.check_output(command, cwd=self.folder, env=environment, text=True).strip()

    def openlore(self, *arguments: str) -> Json:
        command, environment = [setting.OURS, *arguments, "--json"], setting.environment()
        done = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True)
        answer: Json = json.loads(done.stdout)
        if "error" in answer:
            sys.exit(answer["error"])
        return answer


class Trial(Borrowed):
    """At one commit of the clone, set up with `init --yes`."""

    def __init__(
        self, clone: Path, commit: str, program: str = setting.OURS, name: str = "catches"
    ) -> None:
        super().__init__(clone, name)
        self.git("reset", "-q", "--hard", commit)
        started = time.perf_counter()
        setting.run(self.folder, program, "init", "--yes")
        self.seconds_to_set_up = time.perf_counter() - started
        self.adopted = self.git("diff", "--cached", "--name-only", "--diff-filter=A").splitlines()
        self.git("commit", "-qm", "Adopt")
        self.git("switch", "-qc", "work")

    def stage(self, edits: list[Json]) -> None:
        self.git("reset", "-q", "--hard")

        def original(path: str) -> bytes:
            file = self.folder / path
            return file.read_bytes() if file.exists() else b""

        contents = {edit["path"]: bytearray(original(edit["path"])) for edit in edits}
        for edit in sorted(edits, key=lambda each: (each["start"], each["end"]), reverse=True):
            contents[edit["path"]][edit["start"] : edit["end"]] = b"".join(
                x.encode() if isinstance(x, str) else original(x["path"])[x["start"] : x["end"]]
                for x in edit["text"]
            )
        for path, content in contents.items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_bytes(content)
        self.git("add", "-f", "--", *contents)

    def with_links(self, source: str, parent: str, *, specs_of: str = "") -> str:
        """A commit with the files of `source` and the links. Its specs may be another's."""
        self.git("read-tree", source)
        if specs_of:
            self.git("reset", "-q", specs_of, "--", "openspec", "*.md")
        self.git("reset", "-q", "main", "--", *self.adopted)
        return self.git("commit-tree", self.git("write-tree"), "-p", parent, "-m", "Change")


def outcomes(report: Json, wanted: list[list[str]]) -> Iterator[str]:
    issues = [issue for issue in report["issues"] if issue["requirement"]]
    owners = dict.fromkeys((issue["domain"], issue["requirement"]) for issue in issues)
    if any(list(owner) in wanted for owner in list(owners)[:5]):
        yield "named"
    if any([x["domain"], x["requirement"]] in wanted and x["severity"] != "info" for x in issues):
        yield "stopped"


def edits(cases: Json, clone: Path) -> Iterator[str]:
    trial = Trial(clone, cases["commit"])
    for case in cases["breaks"]:
        trial.stage(case["edits"])
        wanted = [[case["spec"], case["requirement"]], *case["also"]]
        yield "breaks"
        yield from (f"breaks {x}" for x in outcomes(trial.openlore("drift", "--staged"), wanted))
    for case in cases["harmless"]:
        trial.stage(case["edits"])
        report = trial.openlore("drift", "--staged")
        if any(issue["newTarget"] for issue in report["issues"]):
            trial.openlore("link", "--fix")
            report = trial.openlore("drift", "--staged")
        yield "harmless edits"
        if report["hasDrift"]:
            yield "harmless edits blocked"


def history(cases: Json, clone: Path) -> Iterator[str]:
    for number, case in enumerate(cases["history"]):
        commit, parent = case["commit"], f"{case['commit']}^"
        if number % _COMMITS_PER_ADOPTION == 0:
            trial = Trial(clone, parent)
        base = trial.with_links(parent, parent)
        if case["edited"] or case["silent"]:
            head = trial.with_links(commit, base, specs_of=parent)
            report = trial.openlore("drift", "--base", base, "--head", head)
            kind = "silent commits" if case["silent"] else "edited requirements"
            yield kind
            yield from (f"{kind} {outcome}" for outcome in outcomes(report, case["edited"]))
            if case["silent"] and report["hasDrift"]:
                yield "silent commits blocked"
        if case["specs"]:
            head = trial.with_links(commit, base)
            yield "commits with their specs"
            if trial.openlore("drift", "--base", base, "--head", head)["hasDrift"]:
                yield "commits with their specs blocked"


def main() -> None:
    if len(sys.argv) != 4 or sys.argv[1] not in ("edits", "history"):
        sys.exit(__doc__)
    cases = json.loads((Path(__file__).parent / f"cases/{sys.argv[2]}.json").read_text())
    measure = edits if sys.argv[1] == "edits" else history
    for outcome, count in sorted(Counter(measure(cases, Path(sys.argv[3]).resolve())).items()):
        print(f"{count:4} {outcome}")


if __name__ == "__main__":
    main()
