"""Requirements with real wording, made from the docstrings of a package's functions."""

import ast
from pathlib import Path

_PER_SPEC = 10


def documented_functions(folder: Path) -> list[tuple[str, str]]:
    """The name and docstring of each function that has a long one."""
    return [
        (node.name, " ".join(text.split()))
        for path in sorted(folder.rglob("*.py"))
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.FunctionDef) and len(text := ast.get_docstring(node) or "") > 80
    ]


def write(folder: Path, functions: list[tuple[str, str]]) -> None:
    for number, (name, text) in enumerate(functions):
        spec = folder / f"openspec/specs/part-{number // _PER_SPEC}/spec.md"
        spec.parent.mkdir(parents=True, exist_ok=True)
        with spec.open("a") as file:
            if number % _PER_SPEC == 0:
                file.write("## Purpose\nA part.\n\n## Requirements\n")
            file.write(f"\n### Requirement: {name.replace('_', ' ')} {number}\nIt SHALL: {text}\n")
            file.write("\n#### Scenario: Use\n- **WHEN** it is used\n- **THEN** it does so\n")
