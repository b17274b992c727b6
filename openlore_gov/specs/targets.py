"""The text of a link's target: a glob, a path, or a path with a symbol."""

import posixpath
import re
from collections.abc import Collection, Iterator

from openlore_gov.code import symbol_names

_FILE_NAME = re.compile(r"[^\s/]*\.[a-z][a-z0-9+]{0,7}")


def split(written: str) -> tuple[str, str]:
    """`path::Class::method` and `path::Class#method()` as a path and `Class.method`."""
    path, _, symbol = written.partition("::")
    return path.strip().replace("\\", "/"), symbol_names.from_link(symbol)


def looks_like_path(text: str) -> bool:
    return "://" not in text and ("/" in text or _FILE_NAME.fullmatch(text) is not None)


def place(project: str, path: str) -> str:
    """Make a path in a project relative to the repository.

    It starts with `..` if it leaves the repository, and is `**` for the repository's root.
    """
    placed = posixpath.normpath(posixpath.join(project, path.lstrip("/")))
    return "**" if placed == "." else placed


def relative(project: str, path: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{project}")


def ancestors(path: str) -> Iterator[str]:
    """The folders above a path, nearest first, down to the root's empty name."""
    while path:
        path = posixpath.dirname(path)
        yield path


def name_key(name: str) -> str:
    """A key that is the same for all spellings of one spec's or requirement's name."""
    return " ".join(name.casefold().split())


def without_number(heading: str) -> str:
    """The title in a heading such as `Requirement 2: Title`."""
    return re.sub(r"^[^:：\d]*\d\w*[:：]\s*", "", heading)


def same_name(one: str, other: str) -> bool:
    return name_key(one) == name_key(other)


def as_spelled(name: str, known: Collection[str]) -> str:
    """A name in the spelling that it has among the known ones, if it is there."""
    if name in known:
        return name
    return next((other for other in known if same_name(name, other)), name)
