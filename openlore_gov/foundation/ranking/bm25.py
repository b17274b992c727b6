"""BM25 ranking.

Documents are packed in groups, so that the term counts of one file can be computed once and cached.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from openlore_gov.foundation.ranking.terms import Query

Scores = NDArray[np.float64]
Positions = NDArray[np.intp]

_POSTING = np.dtype([("term", "<u4"), ("document", "<u4"), ("count", "<f4")])
_SATURATION = 1.2  # BM25's k1.


def pack(documents: Iterable[Mapping[int, int]]) -> bytes:
    """Serialise a group of documents for `Postings`. Each maps its terms to their counts."""
    rows = [
        (term, position, count)
        for position, document in enumerate(documents)
        for term, count in document.items()
    ]
    return np.array(rows, _POSTING).tobytes()


class Postings:
    """An inverted index. Documents are numbered from zero, through all groups in order."""

    def __init__(
        self, groups: Sequence[bytes], sizes: Sequence[int], length_normalisation: float = 0.75
    ) -> None:
        """`groups` come from `pack`, and `sizes` has the number of documents in each.

        `length_normalisation` is BM25's b: 0 ignores a document's length, and 1 offsets it fully.
        """
        self._size = sum(sizes)
        rows = np.frombuffer(b"".join(groups), _POSTING)
        group_starts = np.cumsum([0, *sizes], dtype=np.int32)[:-1]
        offsets = np.repeat(
            group_starts, np.array([len(group) // _POSTING.itemsize for group in groups], int)
        )
        order = np.argsort(rows["term"])
        self._terms, counts = rows["term"][order], rows["count"][order]
        self._documents = (rows["document"].astype(np.int32) + offsets)[order]
        lengths = np.bincount(self._documents, counts, self._size)
        relative_lengths = lengths * self._size / max(lengths.sum(), 1)
        damping = (
            _SATURATION * (1 - length_normalisation + length_normalisation * relative_lengths)
        ).astype(np.float32)
        self._gains = counts / (counts + damping[self._documents])

    def scores(self, query: Query) -> Scores:
        """Return the score of every document."""
        starts, sizes = self._ranges(query)
        weights = np.fromiter(query.values(), float, len(query)) * self._idf(sizes)
        rows = _rows(starts, sizes)
        term_scores = self._gains[rows] * np.repeat(weights, sizes)
        return np.asarray(np.bincount(self._documents[rows], term_scores, self._size), float)

    def term_scores(self, query: Query, document: int) -> dict[int, float]:
        """What each term adds to one document's score."""
        starts, sizes = self._ranges(query)
        rows = _rows(starts, sizes)
        matching = np.flatnonzero(self._documents[rows] == document)
        idfs = self._idf(sizes)[sizes.cumsum().searchsorted(matching, "right")]
        term_scores = zip(
            self._terms[rows[matching]].tolist(), self._gains[rows[matching]] * idfs, strict=True
        )
        return {term: query[term] * gain for term, gain in term_scores}

    def idfs(self, terms: Collection[int]) -> dict[int, float]:
        """Return the inverse document frequency of each of these terms that any document has."""
        sizes = self._ranges(terms)[1]
        rows = zip(terms, self._idf(sizes).tolist(), sizes.tolist(), strict=True)
        return {term: idf for term, idf, size in rows if size}

    def containing_all(self, terms: Collection[int]) -> list[int]:
        """Return the documents that contain all of these terms."""
        per_term = [
            self._documents[start : start + size]
            for start, size in zip(*self._ranges(terms), strict=True)
        ]
        counts = np.bincount(np.concatenate(per_term)) if per_term else np.zeros(0)
        documents: list[int] = np.flatnonzero(counts == len(per_term)).tolist()
        return documents

    def _ranges(self, terms: Collection[int]) -> tuple[Positions, Positions]:
        """Return the first row of each term's postings, and the number of its rows."""
        wanted = np.fromiter(terms, np.uint32, len(terms))
        starts = self._terms.searchsorted(wanted)
        return starts, self._terms.searchsorted(wanted, "right") - starts

    def _idf(self, sizes: Positions) -> Scores:
        idf: Scores = np.log(1 + (self._size - sizes + 0.5) / (sizes + 0.5))
        return idf


def _rows(starts: Positions, sizes: Positions) -> Positions:
    """Return the row numbers in all of these ranges, concatenated."""
    rows: Positions = np.arange(sizes.sum()) + np.repeat(starts - sizes.cumsum() + sizes, sizes)
    return rows


def scaled(scores: Scores) -> Scores:
    """Scale the scores so that the highest is 1."""
    return scores / (scores.max(initial=0) or 1)


def best(scores: Scores, limit: int | None = None) -> list[int]:
    """The positions of the scores above zero, highest first."""
    candidates = np.flatnonzero(scores > 0)
    if limit is not None and len(candidates) > limit:
        candidates = candidates[
            scores[candidates] >= np.partition(scores[candidates], -limit)[-limit]
        ]
    positions: list[int] = candidates[np.argsort(-scores[candidates], kind="stable")][
        :limit
    ].tolist()
    return positions
