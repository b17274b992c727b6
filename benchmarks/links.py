"""`link` for 1,000 requirements over Django, against a cold `analyze` of the same files."""

import ast
import random
from pathlib import Path

from benchmarks import graph, setting
from benchmarks.measure import Job, compare, verdict

_FILES, _REQUIREMENTS, _PER_SPEC = 1000, 1000, 10


def repository() -> Path:
    """Each requirement is a function's docstring. Copies of files make up the thousand."""
    folder, chance = setting.django("links"), random.Random(0)
    sources = sorted(folder.rglob("*.py"))
    functions = [
        (node.name, " ".join(text.split()))
        for path in sources
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.FunctionDef) and len(text := ast.get_docstring(node) or "") > 80
    ]
    for number, path in enumerate(chance.sample(sources, _FILES - len(sources))):
        path.with_name(f"copy{number}.py").write_bytes(path.read_bytes() + b"# A copy\n")
    for number, at in enumerate(sorted(chance.sample(range(len(functions)), _REQUIREMENTS))):
        name, text = functions[at]
        spec = folder / f"openspec/specs/part-{number // _PER_SPEC}/spec.md"
        spec.parent.mkdir(parents=True, exist_ok=True)
        with spec.open("a") as file:
            if number % _PER_SPEC == 0:
                file.write("## Purpose\nA part.\n\n## Requirements\n")
            file.write(f"\n### Requirement: {name.replace('_', ' ')} {number}\nIt SHALL: {text}\n")
            file.write("\n#### Scenario: Use\n- **WHEN** it is used\n- **THEN** it does so\n")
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
