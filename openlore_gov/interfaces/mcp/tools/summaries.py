"""What a long answer leads with, so that an agent can ask for the part that it needs."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from openlore_gov.interfaces.mcp.tools.tool import Json

_MOST_GROUPS = 30
_LONGEST_NAMES = 10_000  # Characters.


class Contents(list[Any]):
    """A table of contents. It gets the room on an answer's first page before anything else."""


class Tally(dict[str, Any]):
    """Figures by name. They get the room on an answer's first page before anything else."""


def counts(groups: Iterable[str]) -> Tally:
    """How often each group occurs. The smallest are counted together."""
    ranked = Counter(groups).most_common()
    tally = Tally(ranked[:_MOST_GROUPS])
    if others := ranked[_MOST_GROUPS:]:
        tally[f"({len(others):,} others)"] = sum(count for _, count in others)
    return tally


def by_folder(paths: Sequence[str]) -> Tally:
    """How many paths each folder has, in the deepest folders that are few enough to list."""
    folders = [(posixpath.dirname(path) or ".").split("/") for path in paths]
    depth = max(map(len, folders), default=1)
    while depth > 1 and len({tuple(each[:depth]) for each in folders}) > 4 * _MOST_GROUPS:
        depth -= 1
    return counts("/".join(each[:depth]) for each in folders)


def names_or_folders(names: Iterable[str], paths: Sequence[str]) -> Json:
    """The names of all the items, or if even those are long, how many each folder has."""
    distinct = Contents(dict.fromkeys(names))
    if sum(map(len, distinct)) <= _LONGEST_NAMES:
        return {"names": distinct}
    return {"byFolder": by_folder(paths)}
