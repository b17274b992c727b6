"""Planning and making the changes to the hosts' files. All are planned before any is made."""

import codecs
import contextlib
import glob
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec import Struct

from openlore_gov.foundation import documents
from openlore_gov.foundation.errors import FileError, OpenloreError
from openlore_gov.interfaces.setup.wiring import toml
from openlore_gov.interfaces.setup.wiring.jsonc import Document
from openlore_gov.interfaces.setup.wiring.parts import LOCAL_SETTINGS, NAME, PROGRAM, Part, Site

_BACKUP = f".{'[0-9]' * 8}-{'[0-9]' * 6}.bak*"


class Change(Struct, frozen=True):
    path: str
    content: bytes | None  # None deletes the file.
    needs_backup: bool = False
    restores: str = ""  # The backup that has this content, and so is no longer needed.


def shown(site: Site, path: str) -> str:
    return path.removeprefix(site.folder + os.sep)


def holds_ours(site: Site, part: Part) -> bool:
    """Whether the file has this part. A file that names us and cannot be read counts."""
    path = site.path(part.path)
    if not os.path.isfile(path) or PROGRAM.encode() not in documents.read_if_there(path):
        return False
    try:
        text = _read(path)
        return _removed([part], text) != text
    except FileError:
        return True


def setting(site: Site, names: Iterable[str], keys: Sequence[str]) -> tuple[str, Any]:
    """The first file that has a setting, and its value. Like a host, this skips broken files."""
    for name in names:
        with contextlib.suppress(FileError, LookupError, TypeError):
            text = _read(site.path(name))
            value = toml.load(text) if name.endswith(".toml") else Document(text).get(())
            for key in keys:
                value = value[key]
            return name, value
    return "", None


def additions(site: Site, parts: Iterable[Part]) -> list[Change]:
    changes = []
    for path, file_parts in _by_file(site, parts).items():
        with _errors_in(site, path):
            old = _read(path)
            new = _added(file_parts, old)
            if new != old:
                changes.append(Change(path, _encoded(path, new), os.path.exists(path)))
    return changes


def removals(site: Site, parts: Iterable[Part]) -> list[Change]:
    changes = []
    for path, file_parts in _by_file(site, parts).items():
        if os.path.isfile(path) and NAME.encode() in documents.read_if_there(path):
            with _errors_in(site, path):
                old = _read(path)
                new = _removed(file_parts, old)
                if new != old:
                    rest = Change(path, _encoded(path, new), needs_backup=bool(new))
                    changes.append(_restoration(path, file_parts, new) or rest)
    return changes


def check_writable(site: Site, changes: list[Change]) -> None:
    for change in changes:
        folder = os.path.dirname(change.path)
        while not os.path.lexists(folder):
            folder = os.path.dirname(folder)
        if not (os.path.isdir(folder) and os.access(folder, os.W_OK)):
            raise OpenloreError(f"{shown(site, folder)} is not a folder that you can write to")


def apply(site: Site, change: Change, exclude_file: str) -> str:
    """Make a change. Returns the path of the backup, if one was made."""
    backup = ""
    if change.needs_backup:
        # A backup may hold secrets, and under its new name no rule of the user's ignores it.
        _exclude(f"*{_BACKUP}", exclude_file)
        backup = documents.back_up(change.path)
    if change.path == site.path(LOCAL_SETTINGS):
        _exclude(f"/{LOCAL_SETTINGS}", exclude_file)
    if change.content is not None:
        documents.write_atomically(change.path, change.content)
    else:
        os.unlink(change.path)
        folder = os.path.dirname(change.path)
        while folder not in (site.folder, os.path.expanduser("~")) and not os.listdir(folder):
            os.rmdir(folder)
            folder = os.path.dirname(folder)
    if change.restores:
        os.unlink(change.restores)
    return backup


def _exclude(pattern: str, exclude_file: str) -> None:
    rules = documents.read_if_there(exclude_file).splitlines()
    if pattern.encode() not in rules:
        documents.write_atomically(exclude_file, b"\n".join([*rules, pattern.encode(), b""]))


def _restoration(path: str, parts: list[Part], rest: str) -> Change | None:
    """The change that restores the backup from before we connected, if nothing else has changed.

    Removing our parts cannot bring back an empty list that we filled, or an entry we took over.
    """
    for backup in sorted(glob.glob(glob.escape(path) + _BACKUP), reverse=True):
        with contextlib.suppress(FileError):
            text = _read(backup)
            if _removed(parts, text) == text:
                if _removed(parts, _added(parts, text)) != rest:
                    return None
                return Change(path, documents.read_if_there(backup), restores=backup)
    return None


def _by_file(site: Site, parts: Iterable[Part]) -> dict[str, list[Part]]:
    groups: dict[str, list[Part]] = {}
    for part in parts:
        groups.setdefault(site.path(part.path), []).append(part)
    return groups


def _added(parts: list[Part], text: str) -> str:
    for part in parts:
        text = part.add(text)
    return text


def _removed(parts: list[Part], text: str) -> str:
    for part in parts:
        if text.strip():
            text = part.remove(text)
    return text


def _read(path: str) -> str:
    data = documents.read_if_there(path)
    documents.decode(data, path)  # Only for its error, as it would change the line endings.
    return data.decode("utf-8-sig")


def _encoded(path: str, text: str) -> bytes | None:
    has_mark = documents.read_if_there(path).startswith(codecs.BOM_UTF8)
    return text.encode("utf-8-sig" if has_mark else "utf-8") if text else None


@contextlib.contextmanager
def _errors_in(site: Site, path: str) -> Iterator[None]:
    """Add the file's name to the errors that a part raises."""
    try:
        yield
    except FileError as error:
        raise FileError(shown(site, path), error.line, error.problem) from None
