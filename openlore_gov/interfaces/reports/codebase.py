"""`CODEBASE.md`: about 600 tokens, for an agent to read at the start of every session."""

import os

from openlore_gov.foundation import config, documents
from openlore_gov.foundation.wording import counted
from openlore_gov.graph.overview import Overview
from openlore_gov.graph.records import Node
from openlore_gov.interfaces.reports.escaping import code

MAX_CHARACTERS = 2100


def write(project: str, overview: Overview, folder: str | None = None) -> str:
    """Write the file and return its path. The default folder gets a `.gitignore` of its own."""
    if not folder:
        folder = os.path.join(project, config.FOLDER, "analysis")
        documents.write_if_changed(os.path.join(folder, ".gitignore"), b"*\n")
    path = os.path.join(folder, "CODEBASE.md")
    documents.write_if_changed(path, render(overview).encode(errors="replace"))
    return path


def render(overview: Overview) -> str:
    """The digest's text. Rows are dropped from the longest section until it fits."""
    sections = {title: rows for title, rows in _sections(overview).items() if rows}
    shown = {title: min(len(rows), 6) for title, rows in sections.items()}
    while len(text := _text(overview, sections, shown)) > MAX_CHARACTERS and any(shown.values()):
        shown[max(reversed(shown), key=shown.__getitem__)] -= 1
    return text


def _text(overview: Overview, sections: dict[str, list[str]], shown: dict[str, int]) -> str:
    languages = ", ".join(f"{name} {count:,}" for name, count in overview.languages.items())
    inventories = ", ".join(
        f"{name} {count:,}" for name, count in overview.inventories.items() if count
    )
    lines = [
        "# Codebase — architecture digest",
        f"Of {overview.label}, without tests and examples. `openlore analyze` writes this.",
        "\n## Overview",
        f"{counted(overview.functions, 'function')}. Files: {languages or 'none'}.",
    ]
    if inventories:
        lines.append(f"Inventories: {inventories}.")
    for title, rows in sections.items():
        share = f" ({shown[title]} of {len(rows):,})" if shown[title] < len(rows) else ""
        lines += [f"\n## {title}{share}", *(f"- {row}" for row in rows[: shown[title]])]
    lines.append("\nMore: `openlore graph --help`. Before an edit: `openlore why PATH`.\n")
    return "\n".join(lines)


def _sections(overview: Overview) -> dict[str, list[str]]:
    return {
        "Areas": [
            f"{code(area.name)} {counted(len(area.files), 'file')}" for area in overview.clusters
        ],
        "Entry points": [
            f"{_name(entry.node)} {code(entry.detail) if entry.detail else entry.kind}"
            for entry in overview.entry_points
        ],
        "Critical hubs": [f"{_name(node)} {node.fan_in:,} callers" for node in overview.hubs],
        "Most complex": [f"{_name(node)} {node.complexity}" for node in overview.complex],
        "Import cycles": [
            f"{len(cycle):,} files, with {code(cycle[0])}" for cycle in overview.import_cycles
        ],
        "Layer violations": [
            f"{code(violation.file)} imports {code(violation.target)} ({violation.adr})"
            for violation in overview.violations
        ],
        "Spec domains": [code(name) for name in overview.specs],
    }


def _name(node: Node) -> str:
    return code(node.id)
