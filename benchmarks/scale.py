"""Each job on a made-up project of a usual size, and on one that is ten times that in every way."""

import sys
from pathlib import Path

from benchmarks import capped, setting
from openlore_gov.decisions import records as decisions
from openlore_gov.foundation.actors import Actor
from openlore_gov.foundation.log import event_store
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.learnings import records as learnings

AREAS = 20  # Each has 15 files of 10 functions, a spec of 10 requirements, an ADR and a commit.
JOBS = (
    "drift --staged",
    "drift --all",
    "drift --staged --format markdown",
    "drift --staged --format junit",
    "ack --reason Fine",
    "analyze",
    "export --format json",
    "graph clusters",
    "graph clones",
    "orient 'charge the order'",
    "why app/area1/part1.py",
    "link",
    "drift --replay 200",
    "audit",
    "test",
    "test --generate --dry-run",
    "digest",
    "generate --dry-run",
    "decisions --list",
    "decisions --sync",
    "learnings list",
    "learnings review --json",
    "sync --graph",
    "view --export ../scale.html",
    "doctor",
    "gc",
)


def area(number: int) -> dict[str, str]:
    files, spec, links = {}, "## Purpose\nAn area.\n\n## Requirements\n", "requirements:\n"
    for part in range(15):
        other = f"{max(number - 1, 0)}_{(part + 1) % 15}"
        text = f"from app.area{other.replace('_', '.part')} import charge_{other}_0\n"
        for n in range(10):
            text += f"\ndef charge_{number}_{part}_{n}(order):\n    if order.total > {n}:\n"
            text += f"        return charge_{other}_0(order.item_{part}) + {number}\n    return 0\n"
        files[f"app/area{number}/part{part}.py"] = text
    for n in range(10):
        name = f"charge_{number}_{n}_0"
        spec += f"### Requirement: Charge {n}\nIt SHALL `{name}`.\n\n#### Scenario: Use\n"
        spec += "- **WHEN** an order comes\n- **THEN** it is charged\n\n"
        if n < 5:
            links += f"  Charge {n}: [app/area{number}/part{n}.py::{name}]\n"
    return files | {
        f"openspec/specs/area{number}/spec.md": spec,
        f"openspec/links/area{number}.yaml": links,
        f"adr/{number + 1:04}-a.md": f"# A\n\n## Status\n\nAccepted\n\nIn `app/area{number}/`.\n",
    }


def entries(number: int) -> list[tuple[str, object]]:
    """Five decisions, of which one is to be written back, and five learnings."""
    made = []
    for n in range(5):
        file = f"app/area{number}/part{n}.py"
        choice = decisions.Content(title=f"Choice {number} {n}", rationale="So.", files=(file,))
        name, verdict = choice.gist[:8], "rejected" if n else "approved"
        lesson = learnings.Content(statement=f"Keep part{n} brief.", paths=(file,))
        made += (
            decisions.entry(decisions.Recorded(id=name, content=choice, branch="work")),
            decisions.entry(decisions.Reviewed(id=name, verdict=verdict, digest=choice.digest)),
            learnings.entry(learnings.Approved(id=lesson.gist[:10], content=lesson)),
        )
    return made


def project(areas: int) -> Path:
    """With a staged change to one linked function of each area."""
    folder = capped.repository("scale", {"README.md": ""})
    for number in range(areas):
        capped.write(folder, area(number))
        capped.run(folder, "git add -A && git -c gc.auto=0 commit -qm Area")
    capped.run(folder, "git clone -q --bare . .git/origin; git remote add origin .git/origin")
    capped.run(folder, "git switch -qc work; sed -i 's/> 0:/> -1:/' app/*/part0.py; git add -A")
    with Workspace(str(folder)) as workspace:
        actor = Actor("Benchmark <benchmark@example.invalid>", "script")
        event_store.append(workspace, (x for n in range(areas) for x in entries(n)), actor)
    return folder


def main() -> None:
    runs = []
    for areas in (AREAS, 10 * AREAS):
        folder = project(areas)
        runs.append([capped.run(folder, f"openlore {job}") for job in JOBS])
    failed = 0
    for job, small, large in zip(JOBS, *runs, strict=True):
        print(f"{job:<36}", end="")
        for each in (small, large):
            print(f"{each.seconds:8.1f} s {each.megabytes:5.0f} MB", end="")
        print(f"{large.seconds / small.seconds:8.1f} times")
        if bad := next((x for x in (small, large) if x.crashed or x.code == 2), None):
            print(f"FAILED with {bad.code}: {bad.said[-600:]}")
            failed += 1
    sys.exit(f"{failed} failed, in {setting.WORK}" if failed else 0)


if __name__ == "__main__":
    main()
