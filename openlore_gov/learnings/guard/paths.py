"""The files that a command's words stand for."""

import glob
import os
from collections.abc import Iterable, Iterator

_MOST_MATCHES = 1000
_LONGEST_PATTERN = 1000  # `glob` calls itself for each folder in one.


def as_stored(path: str) -> str:
    """An absolute path in the letter case of the names on the disk, as far as they exist.

    To macOS and Windows, `.Git/Hooks` is `.git/hooks`. It is read so on every system.
    """
    missing: list[str] = []
    while not _is_exact(path) and os.path.basename(path):
        path, name = os.path.split(path)
        missing.append(name)
    while missing and os.path.isdir(path):
        name, stored = missing.pop(), _names_in(path)
        if name not in stored:
            name = next((each for each in stored if each.lower() == name.lower()), name)
        path = os.path.join(path, name)
    return os.path.join(path, *reversed(missing))


def relative(path: str, root: str) -> str:
    """The path from the root, with `/` as the separator, as git and the rules write it."""
    try:
        return os.path.relpath(path, root).replace(os.sep, "/")
    except ValueError:  # It is on another of Windows' drives.
        return f"../{path}"


def matching(pattern: str) -> list[str]:
    """What a wildcard stands for, or else the path itself."""
    if len(pattern) > _LONGEST_PATTERN:
        return [pattern]
    pattern = as_stored(pattern)
    return sample(glob.iglob(pattern)) or [pattern]


def sample(files: Iterable[str]) -> list[str]:
    """The first thousand files, and after those one for each folder and extension."""
    kept: list[str] = []
    seen: set[tuple[str, str]] = set()
    for file in files:
        kind = os.path.dirname(file), os.path.splitext(file)[1]
        if len(kept) < _MOST_MATCHES or kind not in seen:
            kept.append(file)
        seen.add(kind)
    return kept


def files_in(path: str) -> Iterator[str]:
    """The file itself, or those below a folder."""
    if os.path.isfile(path):
        yield path
    for folder, _, names in os.walk(path):
        yield from (os.path.join(folder, name) for name in names)


def _is_exact(path: str) -> bool:
    """Whether the path exists in just this letter case, on a disk where the case matters."""
    return os.path.lexists(path) and not os.path.lexists(path.swapcase())


def _names_in(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
