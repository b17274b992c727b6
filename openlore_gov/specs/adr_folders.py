"""Where a project keeps its ADRs, and the ADRs in those folders."""

import posixpath
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov import documents
from openlore_gov.errors import FileError
from openlore_gov.git.snapshots import Blob
from openlore_gov.specs import targets
from openlore_gov.specs.records import Adr, Fault

if TYPE_CHECKING:
    from openlore_gov.specs.project import Project


class Folder(Struct, frozen=True):
    adrs: list[Adr]
    faults: list[Fault]


USUAL = (
    *("adr", "adrs", "doc/adr", "docs/adr", "docs/adrs", "docs/decisions", ".archgate/adrs"),
    *("doc/architecture/decisions", "docs/architecture/decisions"),
)


def named(project: "Project") -> list[str]:
    """The folders that the project's settings name, whether or not they exist."""
    paths = list(project.config.adr.folders)
    try:
        if pointer := project.blob(".adr-dir"):
            paths.append(documents.read_text(pointer).strip())
        if settings := project.blob(".log4brains.yml"):
            paths += project.cache.remember(
                "log4brains", settings.oid, list[str], lambda: _log4brains_folders(settings)
            )
    except FileError as fault:
        project.skipped[fault.path] = fault
    return [targets.place(project.root, path) for path in paths if path]


def folders(project: "Project") -> list[str]:
    """The folders that exist, those that the project names first."""
    usual = (targets.place(project.root, path) for path in USUAL)
    found = [_in_any_case(project, path) for path in (*named(project), *usual)]
    found.append(_in_any_case(project, f"{project.openspec}/decisions"))
    return list(dict.fromkeys(filter(None, found)))


def read(project: "Project", folder: str) -> Folder:
    key = f"{project.snapshot.oid(folder)}{folder}"
    return project.cache.remember("adrs", key, Folder, lambda: _read(project, folder))


def _read(project: "Project", folder: str) -> Folder:
    found: list[Adr] = []
    faults: list[Fault] = []
    for blob in project.snapshot.walk(folder):
        in_templates = "templates/" in blob.path[len(folder) :].lower()
        if blob.path.lower().endswith((".md", ".markdown", ".mdx")) and not in_templates:
            try:
                found += (replace(adr, path=blob.path) for adr in _adr(project, blob))
            except FileError as fault:
                faults.append((fault.path, fault.line, fault.problem))
    return Folder(found, faults)


def _adr(project: "Project", blob: Blob) -> list[Adr]:
    name = posixpath.basename(blob.path)

    def parse() -> list[Adr]:
        from openlore_gov.specs import adrs

        adr = None if blob.is_symlink else adrs.parse(documents.read_text(blob), name)
        return [adr] if adr else []

    return project.cache.remember("adr", f"{blob.oid}{name}", list[Adr], parse)


def _in_any_case(project: "Project", path: str) -> str:
    found = ""
    for name in path.split("/"):
        names = project.snapshot.folder(found)
        if name not in names:
            name = next((other for other in names if other.lower() == name.lower()), "")
        if not name:
            return ""
        found = posixpath.join(found, name)
    return found if project.snapshot.folder(found) else ""


def _log4brains_folders(settings: Blob) -> list[str]:
    root = documents.compose_yaml(documents.read_text(settings), settings.path)
    found, nodes = [], [root] if root else []
    for node in nodes:
        for item in node.value if isinstance(node.value, list) else []:
            key, value = item if isinstance(item, tuple) else (None, item)
            if key and key.value == "adrFolder" and isinstance(value.value, str):
                found.append(value.value)
            elif value not in nodes:  # An alias can lead back to its own anchor.
                nodes.append(value)
    return found
