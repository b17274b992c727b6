"""Which files change, and which change together."""

import os
from collections import Counter

from msgspec import Struct

from openlore_gov.foundation.git.objects import Objects

COMMITS = 1000
# A commit with more files is a bulk edit, which says nothing about which files belong together.
MAX_FILES = 25


class CommitFiles(Struct, frozen=True, array_like=True):
    """One commit, with the paths that it changed."""

    commit: str
    author: str
    date: str
    paths: list[str]


class Churn:
    """Statistics of file changes over the latest `COMMITS` commits that lead to a tip."""

    def __init__(self, objects: Objects, tip: str) -> None:
        options = ("--no-merges", "--no-renames", "--no-show-signature", "--name-only", "-z")
        command = ("log", f"-{COMMITS}", *options, "--format=%x00%x00%h%n%aN%n%as", tip, "--")
        self.by_path: dict[str, list[CommitFiles]] = {}
        records = os.fsdecode(objects.repo.run(*command).stdout).split("\0\0")[1:] if tip else []
        self.commits = len(records)
        for record in records:
            header, *paths = record.strip("\0").split("\0")
            commit, author, date = header.split("\n")
            touch = CommitFiles(commit, author, date, [path.removeprefix("\n") for path in paths])
            for path in touch.paths:
                self.by_path.setdefault(path, []).append(touch)

    def changes(self, path: str) -> int:
        return len(self.by_path.get(path, ()))

    def changed_with(self, path: str) -> list[tuple[str, int, float]]:
        """Return the files that changed together with this one at least twice.

        Each comes with the number of such commits, and their share of this file's commits.
        """
        touches = [touch for touch in self.by_path.get(path, ()) if len(touch.paths) <= MAX_FILES]
        counts = Counter(other for touch in touches for other in touch.paths if other != path)
        return [
            (other, count, count / len(touches))
            for other, count in counts.most_common()
            if count > 1
        ]
