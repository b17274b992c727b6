"""Where a project keeps its ADRs, and the ADRs in those folders."""

import posixpath
import re
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.code import roles
from openlore_gov.foundation import documents
from openlore_gov.foundation.errors import FileError
from openlore_gov.foundation.git.objects import TREE
from openlore_gov.foundation.git.snapshots import Blob
from openlore_gov.specs import adr_markup, location, targets
from openlore_gov.specs.project_files import ProjectFiles
from openlore_gov.specs.records import Adr, Fault
from openlore_gov.specs.symlinks import LEADS_NOWHERE


class NotAdr(Struct, frozen=True):
    """A document in an ADR folder that is not read as an ADR, and is no README or template."""

    path: str
    why: str
    looks_like_one: bool


class AdrFiles(Struct, frozen=True):
    adrs: list[Adr] = []
    faults: list[Fault] = []  # Unreadable files that have rules, or that may lead to some.
    skipped: list[Fault] = []  # The other unreadable ones.
    not_adrs: list[NotAdr] = []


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
# Formats that an ADR may be written in, unlike the pictures and code that lie beside ADRs.
_OTHER_DOCUMENTS = (
    *(".txt", ".org", ".tex", ".typ", ".textile", ".wiki", ".qmd", ".rmd", ".asc"),
    *(".html", ".htm", ".pdf", ".doc", ".docx", ".odt", ".rtf"),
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
    return list(dict.fromkeys(path for path in real_paths if path)) or _among_docs(project)


def _among_docs(project: ProjectFiles) -> list[str]:
    """Folders such as `docs/internal/adr`. Only two levels are searched, as every gate does it."""

    def inside(folders: list[str]) -> list[str]:
        return [
            posixpath.join(folder, name)
            for folder in folders
            for name, entry in project.snapshot.folder(folder).items()
            if entry.mode == TREE and not roles.is_example(f"{name}/")
        ]

    def called(names: tuple[str, ...], folders: list[str]) -> list[str]:
        return [folder for folder in folders if posixpath.basename(folder).lower() in names]

    topics = inside(called((*location.DOCS, "architecture"), inside([project.root])))
    return called(("adr", "adrs", "decisions"), [*topics, *inside(topics)])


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
        not_adrs=[file for part in parts for file in part.not_adrs],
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
    from openlore_gov.specs import adrs

    files = AdrFiles()
    walked = list(project.symlinks.walk(folder))
    stems = {posixpath.splitext(inner)[0] for inner, _ in walked if adr_markup.of(inner)}
    for inner, blob in walked:
        name = posixpath.basename(inner)
        # A symbolic link to a file in the same folder must not make it two ADRs.
        is_second_name = blob.path.startswith(f"{folder}/") and blob.path != f"{folder}/{inner}"
        if is_second_name or "templates/" in inner.lower() or adrs.is_template(name):
            continue
        stem, extension = posixpath.splitext(inner)
        if adr_markup.of(name):
            _add(files, project, blob, name)
        elif extension.lower() in _OTHER_DOCUMENTS and stem not in stems:  # Else it is an export.
            is_named = bool(adrs.numbering(name)[1]) or adrs.is_dated(name)
            why = "it is not Markdown, reStructuredText or AsciiDoc"
            files.not_adrs.append(NotAdr(blob.path, why, is_named and name == inner))
    return files


def _add(files: AdrFiles, project: ProjectFiles, blob: Blob, name: str) -> None:
    from openlore_gov.specs import adrs

    if blob.is_symlink:
        files.skipped.append((blob.path, 1, LEADS_NOWHERE))
        return
    try:
        found = _adr(project, blob, name)
    except FileError as fault:
        listed = files.faults if _may_have_rules(blob) else files.skipped
        listed.append((fault.path, fault.line, fault.problem))
        return
    files.adrs.extend(replace(adr, path=blob.path) for adr in found)
    if not found:
        is_meant = adrs.has_parts_of_one(documents.read_text(blob), name)
        why = "it has no number or date in its name, and lacks a status or a decision"
        files.not_adrs.append(NotAdr(blob.path, why, is_meant))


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
