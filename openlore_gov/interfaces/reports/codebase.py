"""`CODEBASE.md`: about 600 tokens, for an agent to read at the start of every session."""

import os
from collections.abc import Iterator

from openlore_gov.foundation import config, documents
from openlore_gov.foundation.wording import counted
from openlore_gov.graph.overview import Overview
from openlore_gov.graph.records import Node
from openlore_gov.interfaces.reports.escaping import code

MAX_CHARACTERS = 2100


def write(project: str, overview: Overview, folder: str | None = None) -> str:
    """Returns the file's path. The usual folder ignores itself."""
    if not folder:
        folder = os.path.join(project, config.FOLDER, "analysis")
        documents.write_if_changed(os.path.join(folder, ".gitignore"), b"*\n")
    path = os.path.join(folder, "CODEBASE.md")
    documents.write_if_changed(path, render(overview).encode(errors="replace"))
    return path


def render(overview: Overview) -> str:
    """Sections lose rows, the longest first, until it fits."""
    sections = {title: rows for title, rows in _sections(overview) if rows}
    shown = {title: min(len(rows), 6) for title, rows in sections.items()}
    while len(text := _text(overview, sections, shown)) > MAX_CHARACTERS and any(shown.values()):
        shown[max(reversed(shown), key=shown.__getitem__)] -= 1
    return text


def _text(overview: Overview, sections: dict[str, list[str]], shown: dict[str, int]) -> str:
    languages = ", ".join(f"{name} {count:,}" for name, count in overview.languages.items())
    held = ", ".join(f"{name} {count:,}" for name, count in overview.inventories.items() if count)
    lines = [
        "# Codebase — architecture digest",
        f"Of {overview.label}, without tests and examples. `openlore analyze` writes this.",
        "\n## Overview",
        f"{counted(overview.functions, 'function')}. Files: {languages or 'none'}.",
        *[f"Inventories: {held}."] * bool(held),
    ]
    for title, rows in sections.items():
        share = f" ({shown[title]} of {len(rows):,})" * (shown[title] < len(rows))
        lines += [f"\n## {title}{share}", *(f"- {row}" for row in rows[: shown[title]])]
    lines.append("\nMore: `openlore graph --help`. Before an edit: `openlore why PATH`.\n")
    return "\n".join(lines)


def _sections(overview: Overview) -> Iterator[tuple[str, list[str]]]:
    yield "Areas", [f"{code(x.name)} {counted(len(x.files), 'file')}" for x in overview.clusters]
    starts = overview.entry_points
    yield (
        "Entry points",
        [f"{_name(x.node)} {code(x.detail) if x.detail else x.kind}" for x in starts],
    )
    yield "Critical hubs", [f"{_name(each)} {each.fan_in:,} callers" for each in overview.hubs]
    yield "Most complex", [f"{_name(each)} {each.complexity}" for each in overview.complex]
    yield "Import cycles", [f"{len(x):,} files, with {code(x[0])}" for x in overview.import_cycles]
    yield (
        "Layer violations",
        [f"{code(x.file)} imports {code(x.target)} ({x.adr})" for x in overview.violations],
    )
    yield "Spec domains", [code(each) for each in overview.specs]


def _name(node: Node) -> str:
    return code(node.id)
