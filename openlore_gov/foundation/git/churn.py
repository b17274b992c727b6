"""Which files change, and which change together."""

import os
from collections import Counter

from msgspec import Struct

from openlore_gov.foundation.git.objects import Objects

COMMITS = 1000
MAX_FILES = 25  # A wider commit is a sweep, which says nothing of what belongs together.


class Touch(Struct, frozen=True, array_like=True):
    commit: str
    author: str
    date: str
    paths: list[str]


class Churn:
    """Over the latest commits of HEAD."""

    def __init__(self, objects: Objects, tip: str) -> None:
        options = ("--no-merges", "--no-renames", "--no-show-signature", "--name-only", "-z")
        ask = ("log", f"-{COMMITS}", *options, "--format=%x00%x00%h%n%aN%n%as", tip, "--")
        self.by_path: dict[str, list[Touch]] = {}
        records = os.fsdecode(objects.repo.run(*ask).stdout).split("\0\0")[1:] if tip else []
        self.commits = len(records)
        for record in records:
            about, *paths = record.strip("\0").split("\0")
            touch = Touch(*about.split("\n"), [x.removeprefix("\n") for x in paths])  # type: ignore[call-arg, arg-type]
            for path in touch.paths:
                self.by_path.setdefault(path, []).append(touch)

    def changes(self, path: str) -> int:
        return len(self.by_path.get(path, ()))

    def partners(self, path: str) -> list[tuple[str, int, float]]:
        """Each file that changed with this one twice or more: how often, and in what share."""
        touches = [x for x in self.by_path.get(path, ()) if len(x.paths) <= MAX_FILES]
        counts = Counter(other for each in touches for other in each.paths if other != path)
        return [(other, n, n / len(touches)) for other, n in counts.most_common() if n > 1]
