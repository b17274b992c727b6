"""The files of a snapshot, as imports are resolved against them."""

import bisect
import posixpath
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from functools import cached_property
from typing import TypeVar

from openlore_gov.code.facts.memo import Memo

T = TypeVar("T")


class Layout:
    """Each question records a token in the memo, by which an update finds stale answers."""

    def __init__(
        self, paths: Collection[str], read: Callable[[str], bytes], memo: Memo | None = None
    ) -> None:
        self._paths, self._read = paths, read
        self._index = _PathIndex(paths)
        self.memo = memo or Memo()

    def with_own_memo(self) -> "Layout":
        """The same files, for a resolver whose answers must be kept apart from this one's."""
        other = Layout(self._paths, self._read)
        other._index = self._index
        return other

    def has(self, path: str) -> bool:
        self.memo.reads.append(token(path))
        return path in self._paths

    def has_folder(self, path: str) -> bool:
        self.memo.reads.append(token(path))
        return path in self._index.folders

    def text(self, path: str) -> str:
        """A settings file's text, or an empty string if it is not there."""
        self.memo.reads.append(f"={path}")
        return self._read(path).decode("utf-8-sig", "replace") if self.has(path) else ""

    def ending(self, tail: str) -> list[str]:
        """The files and folders whose path ends with these whole names, sorted."""
        self.memo.reads.append(token(tail))
        named = self._index.by_name.get(tail.rpartition("/")[2], ())
        return [path for path in named if f"/{path}".endswith(f"/{tail}")]

    def under(self, folder: str) -> list[str]:
        """The files at any depth in a folder, sorted."""
        self.memo.reads.append(listing_token(folder))
        paths = self._index.in_order
        # `0` is the character after `/`.
        return paths[bisect.bisect(paths, f"{folder}/") : bisect.bisect(paths, f"{folder}0")]

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """For work that many imports share, such as reading a manifest."""
        value: T = self.memo.get(key, compute)
        return value


class _PathIndex:
    def __init__(self, paths: Collection[str]) -> None:
        self._paths = paths

    @cached_property
    def folders(self) -> set[str]:
        return folders_of(self._paths)

    @cached_property
    def in_order(self) -> list[str]:
        return sorted(self._paths)

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in sorted((*self._paths, *self.folders)):
            by_name.setdefault(path.rpartition("/")[2], []).append(path)
        return by_name


def token(path: str) -> str:
    """The token that changes when any file or folder with this stem is added or removed."""
    return "?" + path.rpartition("/")[2].partition(".")[0]


def listing_token(folder: str) -> str:
    """The token that changes when any file below this folder is added or removed."""
    return f"?{folder}/"


def folders_of(paths: Iterable[str]) -> set[str]:
    parents = {path.rpartition("/")[0] for path in paths}
    return parents.union(*map(above, parents))


def above(path: str) -> Iterator[str]:
    """The folders that hold a path, nearest first, down to the root's empty name."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def join(*parts: str) -> str:
    joined = posixpath.normpath(posixpath.join(*parts))
    return "" if joined == "." else joined


def closeness(path: str, other: str) -> int:
    """How many leading names two paths share."""
    shared = 0
    for name, other_name in zip(path.split("/"), other.split("/"), strict=False):
        if name != other_name:
            break
        shared += 1
    return shared


def nearest(candidates: Iterable[str], path: str) -> str | None:
    """The candidate that shares most folders with a path. Of several, the shallowest."""
    return min(
        candidates,
        key=lambda other: (-closeness(other, path), other.count("/"), other),
        default=None,
    )
