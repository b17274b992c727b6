"""What 1,000 commits to Flask leave in the git folder.

Each has an edit, a gate, a note, an update of the graph and a captured prompt with its reply. They
run in this process, as starting 5,000 others would only take longer.

Also how the time of `link --fix` grows with the number of moved files.
"""

import os
import shutil
import subprocess
from pathlib import Path

from benchmarks import setting
from benchmarks.measure import Job, compare, verdict
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation import cache
from openlore_gov.foundation.log import notes
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.gates import hooks
from openlore_gov.graph import building, facts_ref
from openlore_gov.graph.index_store import Request
from openlore_gov.learnings.captures import Conversation
from openlore_gov.learnings.outbox import Outbox
from openlore_gov.learnings.turns import Turn

COMMITS = 1000
_SPEC = "## Requirements\n### Requirement: Serve\nIt SHALL serve.\n"


def commit(folder: Path, file: Path, number: int) -> None:
    def hook(name: str) -> None:
        with Workspace(str(folder)) as workspace:
            list(hooks.run(workspace, hooks.Call(name, (), False), Scope()))

    file.write_text(file.read_text().partition("\nEDITION = ")[0] + f"\nEDITION = {number}\n")
    setting.run(folder, "git", "add", "-A")
    hook("pre-commit")
    setting.run(folder, "git", "-c", "gc.auto=0", "commit", "-qm", f"Edit {number}")
    hook("post-commit")
    with Workspace(str(folder)) as workspace:
        building.build(workspace, Request())[0].close()
        talk = Conversation(Outbox(workspace.private_dir), "claude-code", str(number // 20), "")
        talk.stage(Turn("assistant", "I changed the edition. " * 80, f"r{number}"))
        talk.add(Turn("user", "Go on with the next file. " * 10, f"p{number}"), [], [])


def megabytes(folder: Path) -> list[float]:
    def reachable(ref: str) -> int:
        usage = ["git", "rev-list", "--objects", "--disk-usage", ref]
        return int(subprocess.check_output(usage, cwd=folder))

    own = folder / ".git/openlore"
    files = [own / cache.FILE_NAME, own / cache.INDEX_FILE_NAME, own / "private/outbox.sqlite"]
    sizes = [each.stat().st_size if each.exists() else 0 for each in files]
    whole = sum(each.stat().st_size for each in (folder / ".git").rglob("*") if each.is_file())
    return [size / 1e6 for size in (*sizes, reachable(facts_ref.REF), reachable(notes.REF), whole)]


def fixing(count: int, *, is_committed: bool) -> Job:
    """Each moved file has a requirement that is linked to its function. A spec has 50 of them."""
    folder = setting.WORK / f"moved-{count}-{'committed' if is_committed else 'staged'}"
    shutil.rmtree(folder, ignore_errors=True)
    files: dict[str, str] = {}
    for number in range(count):
        area, name = f"area{number // 50}", f"function_{number}"
        source = f"old/{area}/module{number}.py"
        spec, links = f"openspec/specs/{area}/spec.md", f"openspec/links/{area}.yaml"
        requirement = f"### Requirement: {name}\nIt SHALL work.\n"
        files[source] = f"def {name}():\n    return {number}\n"
        files[spec] = files.get(spec, "## Requirements\n") + requirement
        files[links] = files.get(links, "requirements:\n") + f"  {name}: [{source}::{name}]\n"
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    setting.run(folder, "git", "init", "-q", "-b", "main")
    setting.commit(folder)
    setting.run(folder, "git", "mv", "old", "new")
    if is_committed:
        setting.commit(folder)

    def undo(run: int) -> None:
        setting.run(folder, "git", "checkout", "-q", "HEAD", "--", "openspec")
        (folder / ".git/openlore" / cache.FILE_NAME).unlink(missing_ok=True)

    name = f"link --fix, {count:,} moved files, {'committed' if is_committed else 'staged'}"
    return Job(name, [setting.OURS, "link", "--fix"], folder, undo, f"is now new/{area}/")


def compare_moves() -> None:
    for is_committed in (False, True):
        few, many = (fixing(count, is_committed=is_committed) for count in (300, 3000))
        compare([few, many], runs=3)
        growth = many.seconds / few.seconds
        verdict("Times slower with ten times as many (at most 12)", growth, growth <= 12)


def main() -> None:
    compare_moves()
    os.environ.update(setting.environment())
    folder = setting.unpacked("flask", "3.1.0", "growth")
    sources = sorted(folder.glob("flask/**/*.py"))
    for path, text in {"specs/web/spec.md": _SPEC, "links/web.yaml": "files: [flask/**]\n"}.items():
        (folder / "openspec" / path).parent.mkdir(parents=True)
        (folder / "openspec" / path).write_text(text)
    setting.commit(folder)
    rows = {}
    for number in range(1, COMMITS + 1):
        commit(folder, sources[number % len(sources)], number)
        if number in (10, 100, COMMITS):
            rows[f"{number:,} commits"] = megabytes(folder)
    setting.run(folder, setting.OURS, "gc")
    setting.run(folder, "git", "gc", "-q", "--prune=now")
    rows["gc and git gc"] = megabytes(folder)
    names = ("Cache", "Index", "Captures", "Graph ref", "Notes", "All of .git")
    print(f"{'MB':<16}", *(f"{each:>12}" for each in names))
    for name, sizes in rows.items():
        print(f"{name:<16}", *(f"{each:12.2f}" for each in sizes))
    growth = rows["1,000 commits"][3] / rows["10 commits"][3]
    verdict("The graph ref, times its size after 10 commits (under 1.5)", growth, growth < 1.5)


if __name__ == "__main__":
    main()
