"""Where a project keeps its ADRs, and the ADRs in those folders."""

import posixpath
import re
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.foundation import documents
from openlore_gov.foundation.errors import FileError
from openlore_gov.foundation.git.snapshots import Blob
from openlore_gov.specs import targets
from openlore_gov.specs.project_files import ProjectFiles
from openlore_gov.specs.records import Adr, Fault
from openlore_gov.specs.symlinks import LEADS_NOWHERE


class AdrFiles(Struct, frozen=True):
    adrs: list[Adr] = []
    faults: list[Fault] = []  # Unreadable files that have rules, or that may lead to some.
    skipped: list[Fault] = []  # The other unreadable ones.


USUAL = (
    "adr",
    "adrs",
    "doc/adr",
    "docs/adr",
    "docs/adrs",
    "docs/decisions",
    ".archgate/adrs",
    "doc/architecture/decisions",
    "docs/architecture/decisions",
)


def named(project: ProjectFiles) -> list[str]:
    """The folders that the project's settings name, whether or not they exist."""
    return _named(project)[0]


def folders(project: ProjectFiles) -> list[str]:
    """The real paths of the folders that exist, those that the project names first."""
    usual = [targets.place(project.root, path) for path in USUAL]
    usual += project.in_every_openspec("decisions")
    usual.append(targets.place(project.root, "openspec/decisions"))
    real_paths = (_in_any_case(project, path) for path in (*named(project), *usual))
    return list(dict.fromkeys(path for path in real_paths if path))


def read(project: ProjectFiles, adr_folders: list[str]) -> AdrFiles:
    parts = [
        project.cache.remember(
            "adrs", project.symlinks.version(folder), AdrFiles, partial(_read, project, folder)
        )
        for folder in adr_folders
    ]
    return AdrFiles(
        adrs=list({adr.path: adr for part in parts for adr in part.adrs}.values()),
        faults=[*_named(project)[1], *(fault for part in parts for fault in part.faults)],
        skipped=[fault for part in parts for fault in part.skipped],
    )


def _named(project: ProjectFiles) -> tuple[list[str], list[Fault]]:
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


def _read(project: ProjectFiles, folder: str) -> AdrFiles:
    files = AdrFiles()
    for inner, blob in project.symlinks.walk(folder):
        is_markdown = inner.lower().endswith((".md", ".markdown", ".mdx"))
        # A symbolic link to a file in the same folder must not make it two ADRs.
        is_second_name = blob.path.startswith(f"{folder}/") and blob.path != f"{folder}/{inner}"
        if not is_markdown or is_second_name or "templates/" in inner.lower():
            continue
        if blob.is_symlink:
            files.skipped.append((blob.path, 1, LEADS_NOWHERE))
            continue
        try:
            adrs = _adr(project, blob, posixpath.basename(inner))
            files.adrs.extend(replace(adr, path=blob.path) for adr in adrs)
        except FileError as fault:
            listed = files.faults if _may_have_rules(blob) else files.skipped
            listed.append((fault.path, fault.line, fault.problem))
    return files


def _may_have_rules(blob: Blob) -> bool:
    """Whether a file that cannot be decoded seems to have rules on imports.

    Without its zero bytes, a key looks the same in UTF-16 as in any other encoding.
    """
    data = blob.read().replace(b"\0", b"")
    return re.search(rb"[\r\n](layers|forbid)[ \t]*:", data, re.IGNORECASE) is not None


def _adr(project: ProjectFiles, blob: Blob, name: str) -> list[Adr]:
    """The ADR in a file, if any. It is a list, as the cache cannot store None."""

    def parse() -> list[Adr]:
        from openlore_gov.specs import adrs

        adr = adrs.parse(documents.read_text(blob), name)
        return [adr] if adr else []

    return project.cache.remember("adr", f"{blob.oid}{name}", list[Adr], parse)


def _in_any_case(project: ProjectFiles, path: str) -> str:
    """The real path of a folder, whatever its letter case. It is empty if there is none."""
    folder = ""
    for name in path.split("/"):
        names = project.snapshot.folder(folder)
        if name not in names:
            name = next((other for other in names if other.lower() == name.lower()), "")
        if not name:
            return ""
        folder = project.symlinks.resolve(posixpath.join(folder, name))
    return folder if project.snapshot.folder(folder) else ""


def _log4brains_folders(settings: Blob) -> list[str]:
    """The value of every `adrFolder` key, at any depth."""
    root = documents.compose_yaml(documents.read_text(settings), settings.path)
    paths = []
    nodes = [root] if root else []  # It grows as it is walked.
    for node in nodes:
        if not isinstance(node.value, list):
            continue
        for item in node.value:
            key, value = item if isinstance(item, tuple) else (None, item)
            if key and key.value == "adrFolder" and isinstance(value.value, str):
                paths.append(value.value)
            elif value not in nodes:  # An alias can lead back to its own anchor.
                nodes.append(value)
    return paths
