"""Cosine similarity of TF-IDF vectors, through an inverted index.

The index is four flat arrays, so loading it from the cache decodes nothing. Only building it
needs NumPy, which a warm gate has no time to import.
"""

import bisect
import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from msgspec import Struct

Counts = Mapping[int, int]  # How often each term occurs in a text.
Vector = dict[int, float]


class _Arrays(Struct, frozen=True):
    terms: Sequence[int]
    starts: Sequence[int]
    documents: Sequence[int]
    weights: Sequence[float]


class TfidfIndex(Struct, dict=True):
    size: int  # The number of documents.
    terms: bytes  # In ascending order.
    starts: bytes  # Where each term's postings start in the next two, and where the last end.
    documents: bytes
    weights: bytes

    @classmethod
    def build(cls, documents: Sequence[Counts], *, pivot: float = 0) -> "TfidfIndex":
        """Plain cosine favours short documents. A `pivot` between 0 and 1 lessens that."""
        import numpy as np

        chained = itertools.chain.from_iterable
        sizes = [len(counts) for counts in documents]
        terms = np.fromiter(chained(documents), np.uint32)
        counts = np.fromiter(chained(each.values() for each in documents), float)
        order = terms.argsort(kind="stable")
        numbers = np.arange(len(documents), dtype=np.uint32).repeat(np.array(sizes, int))[order]
        distinct, containing = np.unique(terms, return_counts=True)

        idfs = np.log((len(documents) + 1) / containing)
        weights = (1 + np.log(counts[order])) * idfs.repeat(containing)
        lengths = np.sqrt(np.bincount(numbers, weights**2, len(documents)))
        lengths[lengths == 0] = 1
        scales = (lengths * len(documents) / lengths.sum()) ** pivot / lengths
        weights = (weights * scales[numbers]).astype(np.float32)
        starts = np.append(0, containing.cumsum()).astype(np.uint32)
        return cls(len(documents), *(x.tobytes() for x in (distinct, starts, numbers, weights)))

    def query(
        self, views: Iterable[tuple[float, Counts]], *, counts_unknown: bool = False
    ) -> Vector:
        """The weighted sum of the unit vectors of several texts. Unknown terms are left out.

        A term's rarity counts in full in the documents, and only by its square root here.
        Otherwise one stray word that a single document has would decide the order.
        With `counts_unknown`, a text's unknown terms add to its length, and so lower its scores.
        """
        total: Vector = defaultdict(float)
        for weight, counts in views:
            vector, unknown = {}, []
            for term, count in counts.items():
                if postings := self._postings(term):
                    idf = _idf(self.size, len(postings))
                    vector[term] = (1 + math.log(count)) * math.sqrt(idf)
                elif counts_unknown:
                    unknown.append((1 + math.log(count)) * math.sqrt(_idf(self.size, 1)))
            length = math.hypot(*vector.values(), *unknown)
            for term, value in vector.items():
                total[term] += weight * value / length
        return total

    def scores(self, query: Vector) -> list[float]:
        """The query's dot product with each document."""
        documents, weights = self._arrays.documents, self._arrays.weights
        scores = [0.0] * self.size
        for term, value in query.items():
            postings = self._postings(term)
            part = slice(postings.start, postings.stop)
            for document, weight in zip(documents[part], weights[part], strict=True):
                scores[document] += value * weight
        return scores

    def has(self, term: int) -> bool:
        return bool(self._postings(term))

    def _postings(self, term: int) -> range:
        terms, starts = self._arrays.terms, self._arrays.starts
        at = bisect.bisect_left(terms, term)
        if at == len(terms) or terms[at] != term:
            return range(0)
        return range(starts[at], starts[at + 1])

    @cached_property
    def _arrays(self) -> _Arrays:
        return _Arrays(
            memoryview(self.terms).cast("I"),
            memoryview(self.starts).cast("I"),
            memoryview(self.documents).cast("I"),
            memoryview(self.weights).cast("f"),
        )


def _idf(documents: int, containing: int) -> float:
    return math.log((documents + 1) / containing)
