"""Groups of files that mostly use each other, by label propagation."""

import math
import posixpath
from collections import Counter, defaultdict

from msgspec import Struct

from openlore_gov.code.facts.layout import above
from openlore_gov.graph.index import Index
from openlore_gov.graph.structure import function_counts

_ROUNDS = 20
_GENERIC_NAMES = ("__init__", "index", "mod", "lib", "main")


class Cluster(Struct, frozen=True, rename="camel"):
    name: str
    files: list[str]  # The most used first.
    functions: int
    depends_on: list[str]


def clusters(index: Index) -> list[Cluster]:
    """The clusters of the product's files that hold a function, the largest first."""
    sizes = function_counts(index)
    uses = index.query(
        "SELECT a.path, b.path, n FROM (SELECT file, target_file, count(*) AS n FROM edges "
        "WHERE file != target_file GROUP BY 1, 2) JOIN files a ON a.key = file "
        "JOIN files b ON b.key = target_file ORDER BY 1, 2"
    )
    links = [(a, b, count) for a, b, count in uses if a in sizes and b in sizes]
    labels, used = _propagate(list(sizes), links), Counter(b for _, b, _ in links)
    groups = defaultdict(list)
    for path in sorted(sizes, key=lambda path: -used[path]):
        groups[labels[path]].append(path)
    ranked = sorted(groups.values(), key=lambda files: (-sum(sizes[path] for path in files), files))
    names: dict[str, str] = {}
    for files in ranked:
        names[labels[files[0]]] = _name(files, sizes, set(names.values()))
    needs: dict[str, Counter[str]] = defaultdict(Counter)
    for a, b, count in links:
        if labels[a] != labels[b]:
            needs[labels[a]][names[labels[b]]] += count
    result = []
    for files in ranked:
        label = labels[files[0]]
        depends_on = [name for name, _ in needs[label].most_common()]
        result.append(Cluster(names[label], files, sum(sizes[path] for path in files), depends_on))
    return result


def _propagate(paths: list[str], links: list[tuple[str, str, int]]) -> dict[str, str]:
    """Give each file the label that is strongest among its neighbours.

    A label scores only the weight that it has above chance. Otherwise one would take over.
    """
    weights: dict[str, dict[str, float]] = {path: defaultdict(float) for path in paths}
    for a, b, count in links:
        weight = math.sqrt(count) * (2 if posixpath.dirname(a) == posixpath.dirname(b) else 1)
        weights[a][b] += weight
        weights[b][a] += weight
    degree = {path: sum(weights[path].values()) for path in paths}
    total = sum(degree.values())
    labels = {path: path for path in paths}
    # Files start in their folders, except in a folder that is most of the program.
    folder_sizes = Counter(map(posixpath.dirname, paths))
    for path in paths:
        if folder_sizes[posixpath.dirname(path)] * 2 < len(paths) or not degree[path]:
            labels[path] = posixpath.dirname(path)
    volume: dict[str, float] = defaultdict(float)
    for path in paths:
        volume[labels[path]] += degree[path]
    for _ in range(_ROUNDS):
        before = dict(labels)
        for path in (each for each in paths if degree[each]):
            current = labels[path]
            volume[current] -= degree[path]
            votes = {current: 0.0}
            for other, weight in weights[path].items():
                votes[labels[other]] = votes.get(labels[other], 0) + weight
            share = degree[path] / total
            best = votes[current] - share * volume[current]
            for label, vote in votes.items():
                if (score := vote - share * volume[label]) > best + 1e-6:
                    labels[path], best = label, score
            volume[labels[path]] += degree[path]
        if labels == before:
            break
    return labels


def _name(files: list[str], sizes: dict[str, int], taken: set[str]) -> str:
    """Name a cluster for the deepest folder that holds most of it, or else its largest file."""
    held: Counter[str] = Counter()
    for path in files:
        held.update(dict.fromkeys(above(path), sizes[path]))
    folder = max((each for each in held if held[each] * 2 > held[""]), key=len)
    if folder and folder not in taken:
        return folder
    descriptive = [
        path for path in files if posixpath.basename(path).split(".")[0] not in _GENERIC_NAMES
    ]
    largest = max(descriptive or files, key=lambda path: sizes[path])
    return f"around {largest}" if len(files) > 1 else largest
