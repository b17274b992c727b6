"""The vectors of texts, cached by their content, and their likeness to a query."""

import functools

import numpy as np

from openlore_gov.foundation.cache import Cache, digest
from openlore_gov.foundation.ranking import bm25
from openlore_gov.foundation.ranking.bm25 import Scores
from openlore_gov.graph.gather import Progress
from openlore_gov.graph.search.models import Model, ModelError, Vectors

MAX_CHARACTERS = 1500  # A text's start stands for it: most models read no further.


def of_texts(model: Model, texts: list[str], cache: Cache, progress: Progress) -> Vectors:
    """Each batch is stored as it arrives, so an interrupted run loses no more than one."""
    starts = [text[:MAX_CHARACTERS].encode(errors="replace") for text in texts]
    keys = [digest(model.name.encode() + b"\0" + start) for start in starts]
    known = cache.load_many("vectors", keys, lasting=True)
    unknown = {key: x.decode() for key, x in zip(keys, starts, strict=True) if key not in known}
    waiting = sorted(unknown, key=lambda key: len(unknown[key]))
    batches = [waiting[at : at + model.batch] for at in range(0, len(waiting), model.batch)]
    for batch in progress("Embedding", len(batches), iter(batches)):
        vectors = _unit(model.embed([unknown[key] for key in batch]))
        made = {key: vector.tobytes() for key, vector in zip(batch, vectors, strict=True)}
        cache.store_many("vectors", made, lasting=True)
        known |= made
    if len(set(map(len, known.values()))) > 1:
        raise _changed(model)
    joined = np.frombuffer(b"".join(known[key] for key in keys), np.float32)
    return joined.reshape(len(keys), -1 if keys else 0)


def likeness(model: Model, vectors: Vectors, query: str) -> Scores:
    """From nothing for a text of average likeness, to one for the most like."""
    if not len(vectors):
        return np.zeros(0)
    if len(asked := _of_query(model, query)) != vectors.shape[1]:
        raise _changed(model)
    cosines = (vectors @ asked).astype(float)
    return bm25.scaled(np.maximum(cosines - cosines.mean(), 0)) ** 2


@functools.lru_cache(16)
def _of_query(model: Model, query: str) -> Vectors:
    vector: Vectors = _unit(model.embed([query]))[0]
    return vector


def _unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return scaled


def _changed(model: Model) -> ModelError:
    return ModelError(
        f"{model.name} gives vectors of another length than before. "
        "Delete .git/openlore/cache.sqlite"
    )
