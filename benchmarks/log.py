"""What 10,000 events in the log add to the warm commit gate."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks import gate, setting
from benchmarks.measure import Job, compare, verdict
from openlore_gov.decisions import records
from openlore_gov.foundation.actors import Actor
from openlore_gov.foundation.log import event_store
from openlore_gov.foundation.workspace import Workspace

EVENTS = 10_000


def history(folder: Path) -> Iterator[records.Data]:
    """Decisions of many branches on all of the files, each reviewed and written back."""
    files = sorted(str(path.relative_to(folder)) for path in folder.glob("django/**/*.py"))
    for number in range(EVENTS // 3 + 1):
        content = records.Content(
            title=f"Decision {number}",
            rationale="The other way was slower, and harder to test. " * 5,
            files=(files[number % len(files)], files[number * 7 % len(files)]),
        )
        name = content.gist[:8]
        yield records.Recorded(id=name, content=content, branch=f"branch-{number // 3}")
        yield records.Reviewed(id=name, verdict="approved", digest=content.digest)
        yield records.Written(id=name, files=("openspec/decisions.md",))


def main() -> None:
    plain, logged = gate.governed("log-none"), gate.governed("log")
    with Workspace(str(logged)) as workspace:
        actor = Actor("Benchmark <benchmark@example.invalid>", "script")
        event_store.append(workspace, map(records.entry, history(logged)), actor)
    jobs = []
    for name, folder in (("no log", plain), (f"{EVENTS:,} events", logged)):
        setting.run(folder, setting.OURS, "hooks", "install")
        hook, edit = [".git/hooks/pre-commit"], gate.editing(folder)
        jobs.append(Job(f"the commit hook, {name}", hook, folder, edit, "check_password changed"))
    compare(jobs, runs=41)
    added = 100 * (jobs[1].seconds / jobs[0].seconds - 1)
    verdict("Per cent added (at most 20)", added, added <= 20)


if __name__ == "__main__":
    main()
