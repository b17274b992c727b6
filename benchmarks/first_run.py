"""`init --yes` and a gate with no cache on a real repository, against the last release.

    python -m benchmarks.first_run NAME CLONE

NAME and CLONE are as for `benchmarks.catches`. The gate judges every third edit of the case file.
"""

import json
import shutil
import sys
from pathlib import Path

from benchmarks import setting
from benchmarks.catches import Json, Trial
from benchmarks.measure import Job, compare, verdict


def without_cache(name: str, program: str, trial: Trial, cases: list[Json]) -> Job:
    def stage(run: int) -> None:
        trial.stage(cases[run]["edits"])
        shutil.rmtree(trial.folder / ".git/openlore", ignore_errors=True)

    return Job(name, [program, "drift", "--staged", "--json"], trial.folder, stage, '"hasDrift"')


def main(name: str, clone: str) -> None:
    file = json.loads((Path(__file__).parent / "cases" / f"{name}.json").read_text())
    cases = [*file["breaks"], *file["harmless"]][::3]
    programs = {"this version": setting.OURS, "the last release": setting.release()}
    trials, gates = [], []
    for number, (label, program) in enumerate(programs.items()):
        trial = Trial(Path(clone).resolve(), file["commit"], program, f"first-run-{number}")
        print(f"{f'init --yes, {label}':<58}{trial.seconds_to_set_up:8.3f} s", flush=True)
        trials.append(trial)
        gates.append(without_cache(f"drift --staged, no cache, {label}", program, trial, cases))
    compare(gates, runs=len(cases) - 1)
    print(f"{'The slowest such gate, this version':<58}{max(gates[0].times):8.3f} s")
    ratio = trials[1].seconds_to_set_up / trials[0].seconds_to_set_up
    verdict("Times faster to set up (at least 2)", ratio, ratio >= 2)
    ratio = gates[1].seconds / gates[0].seconds
    verdict("Times faster with no cache (at least 2)", ratio, ratio >= 2)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
