"""The vectors of texts, cached by their content, and their likeness to a query."""

import functools

import numpy as np

from openlore_gov.foundation.cache import Cache, digest
from openlore_gov.foundation.ranking import bm25
from openlore_gov.foundation.ranking.bm25 import Scores
from openlore_gov.graph.gather import Progress
from openlore_gov.graph.search.models import EmbeddingError, Model, Vectors

MAX_CHARACTERS = 1500  # Only a text's start is embedded, as most models read no further.


def of_texts(model: Model, texts: list[str], cache: Cache, progress: Progress) -> Vectors:
    """Each batch is stored as it arrives, so an interrupted run loses no more than one."""
    starts = [text[:MAX_CHARACTERS].encode(errors="replace") for text in texts]
    keys = [digest(model.name.encode() + b"\0" + start) for start in starts]
    cached = cache.load_many("vectors", keys, from_model=True)
    missing = {
        key: text_start.decode()
        for key, text_start in zip(keys, starts, strict=True)
        if key not in cached
    }
    by_length = sorted(missing, key=lambda key: len(missing[key]))
    batches = [
        by_length[offset : offset + model.batch] for offset in range(0, len(by_length), model.batch)
    ]
    for batch in progress("Embedding", len(batches), iter(batches)):
        vectors = _normalized(model.embed([missing[key] for key in batch]))
        computed = {key: vector.tobytes() for key, vector in zip(batch, vectors, strict=True)}
        cache.store_many("vectors", computed, from_model=True)
        cached |= computed
    if len(set(map(len, cached.values()))) > 1:
        raise _length_changed(model)
    joined = np.frombuffer(b"".join(cached[key] for key in keys), np.float32)
    return joined.reshape(len(keys), -1 if keys else 0)


def likeness(model: Model, vectors: Vectors, query: str) -> Scores:
    """Each text's similarity to the query, from 0 for the average or below to 1 for the best."""
    if not len(vectors):
        return np.zeros(0)
    if len(query_vector := _of_query(model, query)) != vectors.shape[1]:
        raise _length_changed(model)
    cosines = (vectors @ query_vector).astype(float)
    return bm25.scaled(np.maximum(cosines - cosines.mean(), 0)) ** 2


@functools.lru_cache(16)
def _of_query(model: Model, query: str) -> Vectors:
    vector: Vectors = _normalized(model.embed([query]))[0]
    return vector


def _normalized(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return scaled


def _length_changed(model: Model) -> EmbeddingError:
    return EmbeddingError(
        f"{model.name} gives vectors of another length than before. Run: openlore gc --models"
    )
