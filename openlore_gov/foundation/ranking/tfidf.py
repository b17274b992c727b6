"""Cosine similarity of TF-IDF vectors, through an inverted index.

The index is four flat arrays, so loading it from the cache decodes nothing. It needs no NumPy,
which would take a hook longer to import than the whole gate takes to run.
"""

import bisect
import itertools
import math
from array import array
from collections import Counter, defaultdict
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
        containing = Counter(itertools.chain.from_iterable(documents))
        idf_by_count = {count: _idf(len(documents), count) for count in set(containing.values())}
        vectors = [
            [(1 + math.log(n)) * idf_by_count[containing[term]] for term, n in counts.items()]
            for counts in documents
        ]
        lengths = [math.hypot(*vector) or 1 for vector in vectors]
        mean = sum(lengths) / max(len(lengths), 1)

        terms = array("I", sorted(containing))
        starts = array("I", itertools.accumulate(map(containing.__getitem__, terms), initial=0))
        numbers, weights = array("I", [0]) * starts[-1], array("f", [0]) * starts[-1]
        next_free = dict(zip(terms, starts, strict=False))
        for number, (counts, vector) in enumerate(zip(documents, vectors, strict=True)):
            scale = (lengths[number] / mean) ** pivot / lengths[number]
            for term, weight in zip(counts, vector, strict=True):
                at = next_free[term]
                numbers[at], weights[at] = number, weight * scale
                next_free[term] = at + 1
        return cls(len(documents), *(part.tobytes() for part in (terms, starts, numbers, weights)))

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
