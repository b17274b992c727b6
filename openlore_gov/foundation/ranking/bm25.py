"""BM25 over documents that come in groups, so that one file's can be counted once and kept."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from openlore_gov.foundation.ranking.terms import Query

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
        starts, sizes = self._ranges(query)
        weights = np.fromiter(query.values(), float, len(query)) * self._idf(sizes)
        rows = _rows(starts, sizes)
        gains = self._gains[rows] * np.repeat(weights, sizes)
        return np.asarray(np.bincount(self._documents[rows], gains, self._size), float)

    def gains(self, query: Query, document: int) -> dict[int, float]:
        """What each term adds to one document's score."""
        starts, sizes = self._ranges(query)
        rows = _rows(starts, sizes)
        own = np.flatnonzero(self._documents[rows] == document)
        idfs = self._idf(sizes)[sizes.cumsum().searchsorted(own, "right")]
        gains = zip(self._terms[rows[own]].tolist(), self._gains[rows[own]] * idfs, strict=True)
        return {term: query[term] * gain for term, gain in gains}

    def idfs(self, terms: Collection[int]) -> dict[int, float]:
        """Of those that any document has."""
        sizes = self._ranges(terms)[1]
        found = zip(terms, self._idf(sizes).tolist(), sizes.tolist(), strict=True)
        return {term: rarity for term, rarity, size in found if size}

    def holding(self, terms: Collection[int]) -> list[int]:
        """The documents that have all of these."""
        every = [self._documents[a : a + n] for a, n in zip(*self._ranges(terms), strict=True)]
        counts = np.bincount(np.concatenate(every)) if every else np.zeros(0)
        found: list[int] = np.flatnonzero(counts == len(every)).tolist()
        return found

    def _ranges(self, terms: Collection[int]) -> tuple[Positions, Positions]:
        wanted = np.fromiter(terms, np.uint32, len(terms))
        starts = self._terms.searchsorted(wanted)
        return starts, self._terms.searchsorted(wanted, "right") - starts

    def _idf(self, sizes: Positions) -> Scores:
        rarity: Scores = np.log(1 + (self._size - sizes + 0.5) / (sizes + 0.5))
        return rarity


def _rows(starts: Positions, sizes: Positions) -> Positions:
    rows: Positions = np.arange(sizes.sum()) + np.repeat(starts - sizes.cumsum() + sizes, sizes)
    return rows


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
