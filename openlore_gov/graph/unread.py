"""Source files in languages that the graph does not read."""

import os
import posixpath
from collections import Counter
from collections.abc import Iterable

from openlore_gov.code import languages, roles
from openlore_gov.graph.index import Index


def sources(index: Index) -> list[str]:
    paths = map(os.fsdecode, index.state.blobs)
    others = (path for path in paths if not languages.graph_dialect_of(path))
    return [
        path
        for path in others
        if languages.is_source(roles.inside_project(path, index.state.roots))
    ]


def described(paths: Iterable[str]) -> str:
    """The number of files with each suffix, as in "149 .dart, 3 .sh"."""
    endings = Counter(posixpath.splitext(path)[1].lower() for path in paths)
    return ", ".join(f"{count:,} {ending}" for ending, count in endings.most_common())
