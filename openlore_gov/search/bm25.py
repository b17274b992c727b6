"""BM25 over documents that come in groups, so that one file's can be counted once and kept."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from openlore_gov.search.terms import Query

Scores = NDArray[np.float64]
Positions = NDArray[np.intp]

_POSTING = np.dtype([("term", "<u4"), ("document", "<u4"), ("count", "<f4")])
_SATURATION = 1.2


def pack(documents: Iterable[Mapping[int, int]]) -> bytes:
    """The counts of terms in a group of documents."""
    rows = [(term, at, count) for at, each in enumerate(documents) for term, count in each.items()]
    return np.array(rows, _POSTING).tobytes()


class Postings:
    def __init__(
        self, groups: Sequence[bytes], sizes: Sequence[int], evenness: float = 0.75
    ) -> None:
        """`sizes` has each group's number of documents. `evenness` is how far length is offset."""
        self._size = sum(sizes)
        rows = np.frombuffer(b"".join(groups), _POSTING)
        firsts = np.cumsum([0, *sizes], dtype=np.int32)[:-1]
        offsets = np.repeat(firsts, np.array([len(x) // _POSTING.itemsize for x in groups], int))
        order = np.argsort(rows["term"])
        self._terms, counts = rows["term"][order], rows["count"][order]
        self._documents = (rows["document"].astype(np.int32) + offsets)[order]
        lengths = np.bincount(self._documents, counts, self._size)
        relative = lengths * self._size / max(lengths.sum(), 1)
        damping = (_SATURATION * (1 - evenness + evenness * relative)).astype(np.float32)
        self._gains = counts / (counts + damping[self._documents])

    def scores(self, query: Query) -> Scores:
        terms = np.fromiter(query, np.uint32, len(query))
        starts, ends = (self._terms.searchsorted(terms, x).tolist() for x in ("left", "right"))
        found = np.zeros(self._size)
        for start, end, weight in zip(starts, ends, query.values(), strict=True):
            if held := end - start:
                rarity = math.log(1 + (self._size - held + 0.5) / (held + 0.5))
                found[self._documents[start:end]] += weight * rarity * self._gains[start:end]
        return found


def scaled(scores: Scores) -> Scores:
    """With the best at one."""
    return scores / (scores.max(initial=0) or 1)


def best(scores: Scores, limit: int | None = None) -> list[int]:
    """The positions of the scores above zero, highest first."""
    found = np.flatnonzero(scores > 0)
    if limit is not None and len(found) > limit:
        found = found[scores[found] >= np.partition(scores[found], -limit)[-limit]]
    positions: list[int] = found[np.argsort(-scores[found], kind="stable")][:limit].tolist()
    return positions
