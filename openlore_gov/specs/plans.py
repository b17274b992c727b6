"""What a feature's tasks, plan and design say: the files that they name, and the ids they cite."""

import contextlib
import posixpath
import re
from collections.abc import Iterator

from msgspec import Struct

from openlore_gov.foundation import documents
from openlore_gov.foundation.cache import Cache
from openlore_gov.foundation.errors import FileError
from openlore_gov.foundation.git.snapshots import Blob
from openlore_gov.specs import citations
from openlore_gov.specs.project import Project

_TASK = r"(\s*)[-*+] \[[ xX~-]\]\*?\s*"
_FILE = r"(?<![\w.@/\[\]-])(?:\./)?((?:[\w.@\[\]-]+/)*[\w.-]*\w\.[A-Za-z]{1,6})(?![\w/(])"
_FILE_LIST = r"(?i)#+\s*(?:file list|code map)"
_COLUMN_OF_IDS = r"(?i)\W*(?:(?P<criteria>AC)\b|req|要件|需求)"


class Item(Struct, frozen=True, array_like=True):
    """A task, a row of a table that cites requirements, or another line that names a file."""

    line: int
    text: str
    keys: list[str]  # Of the requirements that it cites. See `citations`.
    files: list[str]  # As written: a path, or only its end.
    is_work: bool  # It is a task or in a list of changed files, and so no passing mention.


def files_of(project: Project, spec: str) -> list[Blob]:
    """The files that plan a spec's work. A BMAD story is its own plan."""
    folder, name = posixpath.split(project.spec_paths[spec])
    names = (each or name for each in project.format_of(spec).plans)
    blobs = (project.symlinks.blob(posixpath.join(folder, each)) for each in names)
    return [blob for blob in blobs if blob]


def read(blob: Blob, cache: Cache) -> list[Item]:
    """A plan is only evidence, so one that cannot be read says nothing."""
    with contextlib.suppress(FileError):
        return cache.remember(
            "plan items", blob.oid, list[Item], lambda: parse(documents.read_text(blob))
        )
    return []


def parse(text: str) -> list[Item]:
    lines = text.split("\n")
    items = list(_tasks(lines))
    in_tasks = {item.line + n for item in items for n in range(item.text.count("\n") + 1)}
    is_file_list, list_level, series = False, 0, ""
    for number, line in enumerate(lines, 1):
        level = len(line) - len(line.lstrip("#"))
        if level and not (is_file_list and level > list_level):
            is_file_list, list_level = bool(re.match(_FILE_LIST, line)), level
        keys: set[str] = set()
        if line.startswith("|"):
            first_cell = line.split("|")[1].strip(" *")
            if not lines[number - 2].startswith("|"):
                header = re.match(_COLUMN_OF_IDS, first_cell)
                series = ("AC" if header["criteria"] else "REQ") if header else ""
            keys = citations.keys_in(line)
            if series and (numbers := re.match(citations.NUMBERS, first_cell)):
                keys.update(citations.keys_of_list(series, numbers[0]))
        files = _files(line)
        if (keys or files) and number not in in_tasks:
            items.append(Item(number, line, sorted(keys), files, is_file_list))
    return items


def _tasks(lines: list[str]) -> Iterator[Item]:
    """Each with the lines below it. One that cites nothing has the citations of its parent."""
    parents: list[tuple[int, set[str]]] = []  # The indentation and keys of each.
    for at, line in enumerate(lines):
        if not (box := re.match(_TASK, line)):
            continue
        indent, end = len(box[1]), at + 1
        while end < len(lines) and not re.match(_TASK, lines[end]):
            if lines[end][: indent + 1].strip():
                break
            end += 1
        text = "\n".join([line[box.end() :], *lines[at + 1 : end]]).rstrip()
        parents = [parent for parent in parents if parent[0] < indent]
        keys = citations.keys_in(text) or (parents[-1][1] if parents else set())
        parents.append((indent, keys))
        yield Item(at + 1, text, sorted(keys), _files(text), True)


def _files(text: str) -> list[str]:
    return list(dict.fromkeys(re.findall(_FILE, text.replace("\\", "/"))))
