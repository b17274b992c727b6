"""`link` for 1,000 requirements over Django, against a cold `analyze` of the same files."""

import random
from pathlib import Path

from benchmarks import graph, requirements, setting
from benchmarks.measure import Job, compare, verdict

_FILES, _REQUIREMENTS = 1000, 1000


def repository() -> Path:
    """Each requirement is a function's docstring. Copies of files make up the thousand."""
    folder, chance = setting.django("links"), random.Random(0)
    sources = sorted(folder.rglob("*.py"))
    functions = requirements.documented_functions(folder)
    for number, path in enumerate(chance.sample(sources, _FILES - len(sources))):
        path.with_name(f"copy{number}.py").write_bytes(path.read_bytes() + b"# A copy\n")
    chosen = sorted(chance.sample(range(len(functions)), _REQUIREMENTS))
    requirements.write(folder, [functions[at] for at in chosen])
    setting.commit(folder)
    return folder


def main() -> None:
    folder, link = repository(), [setting.OURS, "link"]
    analyze = Job(
        "analyze, cold", [setting.OURS, "analyze"], folder, graph.clearing(folder), "Wrote"
    )
    cold = Job("link, cold", link, folder, graph.clearing(folder), "suggestions")
    warm = Job("link, again", link, folder, expect="suggestions")
    compare([analyze, cold, warm], runs=5, whole_tree=True)
    ratio = cold.seconds / analyze.seconds
    verdict("Times a cold analyze, its own index included (at most 3)", ratio, ratio <= 3)


if __name__ == "__main__":
    main()
