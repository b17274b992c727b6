"""`analyze` on Django against codegraph: cold, after one edit, and at ten times the size."""

import itertools
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from benchmarks import setting
from benchmarks.measure import Job, compare, verdict

_edits = itertools.count()


def repository(name: str, copies: int = 1) -> Path:
    """Each copy is a package of its own, and no two of their files are the same blob."""
    folder = setting.django(name)
    sources = {path: path.read_bytes() for path in (folder / "django").rglob("*.py")}
    for number in range(1, copies):
        for path, content in sources.items():
            copy = folder / f"django{number}" / path.relative_to(folder / "django")
            copy.parent.mkdir(parents=True, exist_ok=True)
            renamed = re.sub(rb"\bdjango\b", b"django%d" % number, content)
            copy.write_bytes(renamed + b"# %d\n" % number)
    setting.commit(folder)
    return folder


def clearing(folder: Path) -> Callable[[int], None]:
    def clear(run: int) -> None:
        for name in (".codegraph", ".openlore", ".git/openlore"):
            shutil.rmtree(folder / name, ignore_errors=True)
        setting.run(folder, "git", "update-ref", "-d", "refs/openlore/graph")
        setting.run(folder, "git", "gc", "-q", "--prune=now")

    return clear


def editing(folder: Path, path: str, anchor: str, added: str) -> Callable[[int], None]:
    original = (folder / path).read_text()

    def edit(run: int) -> None:
        line = added.format(next(_edits))
        (folder / path).write_text(original.replace(anchor, line + anchor, 1))

    return edit


def main() -> None:
    own, other, large = repository("graph"), repository("graph-peer"), repository("graph-large", 10)
    codegraph, analyze = setting.peer("codegraph"), [setting.OURS, "analyze"]
    peer = Job("codegraph init", [codegraph, "init", "-y"], other, clearing(other), "nodes")
    cold = Job("analyze, cold", analyze, own, clearing(own), "Wrote")
    scaled = Job("analyze, cold, ten times the size", analyze, large, clearing(large), "Wrote")
    compare([peer, cold, scaled], runs=5, whole_tree=True)
    ratios = {"Cold": peer.seconds / cold.seconds}
    for name, *edit in (
        (
            "An edit in a function",
            "django/contrib/auth/hashers.py",
            "    if setter and",
            "    get_hasher({})\n",
        ),
        (
            "A new function in a hub",
            "django/db/models/fields/__init__.py",
            "def _empty(",
            "def f{}(): ...\n",
        ),
        (
            "A new method in a hub",
            "django/db/models/base.py",
            "    def __reduce__(",
            "    def f{}(self): ...\n",
        ),
    ):
        theirs = Job(
            f"{name}: codegraph sync", [codegraph, "sync"], other, editing(other, *edit), "Synced"
        )
        ours = Job(f"{name}: analyze", analyze, own, editing(own, *edit), "(1 parsed")
        compare([theirs, ours], runs=5, whole_tree=True)
        ratios[name] = theirs.seconds / ours.seconds
    for name, ratio in ratios.items():
        verdict(f"{name}: times faster (at least 2)", ratio, ratio >= 2)
    share = cold.megabytes / peer.megabytes
    verdict("Share of codegraph's memory (under 1)", share, share < 1)
    for name, growth in (
        ("Time", scaled.seconds / cold.seconds),
        ("Memory", scaled.megabytes / cold.megabytes),
    ):
        verdict(f"{name} at ten times the size (at most 12)", growth, growth <= 12)


if __name__ == "__main__":
    main()
