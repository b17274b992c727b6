"""Where a project keeps its ADRs, and the ADRs in those folders."""

import posixpath
import re
from functools import partial
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.foundation import documents
from openlore_gov.foundation.errors import FileError
from openlore_gov.foundation.git.snapshots import Blob
from openlore_gov.specs import targets
from openlore_gov.specs.records import Adr, Fault
from openlore_gov.specs.symlinks import LEADS_NOWHERE

if TYPE_CHECKING:
    from openlore_gov.specs.project import Project


class AdrFiles(Struct, frozen=True):
    adrs: list[Adr] = []
    faults: list[Fault] = []  # Unreadable files that have rules, or that may lead to some.
    skipped: list[Fault] = []  # The other unreadable ones.


USUAL = (
    *("adr", "adrs", "doc/adr", "docs/adr", "docs/adrs", "docs/decisions", ".archgate/adrs"),
    *("doc/architecture/decisions", "docs/architecture/decisions"),
)


def named(project: "Project") -> list[str]:
    """The folders that the project's settings name, whether or not they exist."""
    return _named(project)[0]


def folders(project: "Project") -> list[str]:
    """The real paths of the folders that exist, those that the project names first."""
    usual = [targets.place(project.root, path) for path in USUAL]
    usual += project.in_every_openspec("decisions")
    usual.append(targets.place(project.root, "openspec/decisions"))
    found = [_in_any_case(project, path) for path in (*named(project), *usual)]
    return list(dict.fromkeys(filter(None, found)))


def read(project: "Project") -> AdrFiles:
    parts = [
        project.cache.remember(
            "adrs", project.symlinks.version(folder), AdrFiles, partial(_read, project, folder)
        )
        for folder in project.adr_folders
    ]
    return AdrFiles(
        adrs=list({adr.path: adr for part in parts for adr in part.adrs}.values()),
        faults=[*_named(project)[1], *(fault for part in parts for fault in part.faults)],
        skipped=[fault for part in parts for fault in part.skipped],
    )


def _named(project: "Project") -> tuple[list[str], list[Fault]]:
    paths, faults = list(project.config.adr.folders), []
    try:
        if pointer := project.document(".adr-dir"):
            paths.append(documents.read_text(pointer).strip())
        if settings := project.document(".log4brains.yml"):
            paths += project.cache.remember(
                "log4brains", settings.oid, list[str], lambda: _log4brains_folders(settings)
            )
    except FileError as fault:
        faults.append((fault.path, fault.line, fault.problem))
    return [targets.place(project.root, path) for path in paths if path], faults


def _read(project: "Project", folder: str) -> AdrFiles:
    found = AdrFiles()
    for inner, blob in project.symlinks.walk(folder):
        is_markdown = inner.lower().endswith((".md", ".markdown", ".mdx"))
        is_second_name = blob.path.startswith(f"{folder}/") and blob.path != f"{folder}/{inner}"
        if not is_markdown or is_second_name or "templates/" in inner.lower():
            continue
        if blob.is_symlink:
            found.skipped.append((blob.path, 1, LEADS_NOWHERE))
            continue
        try:
            adrs = _adr(project, blob, posixpath.basename(inner))
            found.adrs.extend(replace(adr, path=blob.path) for adr in adrs)
        except FileError as fault:
            listed = found.faults if _may_have_rules(blob) else found.skipped
            listed.append((fault.path, fault.line, fault.problem))
    return found


def _may_have_rules(blob: Blob) -> bool:
    """Without its zero bytes, a key looks the same in UTF-16 as in any other encoding."""
    data = blob.read().replace(b"\0", b"")
    return re.search(rb"[\r\n](layers|forbid)[ \t]*:", data, re.IGNORECASE) is not None


def _adr(project: "Project", blob: Blob, name: str) -> list[Adr]:
    def parse() -> list[Adr]:
        from openlore_gov.specs import adrs

        adr = adrs.parse(documents.read_text(blob), name)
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
        found = project.symlinks.resolve(posixpath.join(found, name))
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
