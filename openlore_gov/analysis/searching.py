"""Searching a work tree's code and specs: by words, and by meaning too where a model is set up."""

import time
from collections.abc import Callable

import numpy as np
from msgspec import Struct

from openlore_gov.analysis.work_tree import WorkTreeAnalysis, cached_by_files
from openlore_gov.foundation import config
from openlore_gov.foundation.ranking.bm25 import Scores
from openlore_gov.graph.search import models, prose, units, vectors
from openlore_gov.graph.search.code import CodeSearch, Hit
from openlore_gov.graph.search.models import EmbeddingError, Model, Vectors

_RETRY_SECONDS = 60


@cached_by_files
def code_search(analysis: WorkTreeAnalysis) -> CodeSearch:
    return CodeSearch(
        analysis.workspace, analysis.index, analysis.call_graph, analysis.root, analysis.progress
    )


@cached_by_files
def prose_search(analysis: WorkTreeAnalysis) -> prose.ProseSearch:
    return prose.ProseSearch(prose.passages(analysis.projects))


class SearchMode(Struct, frozen=True):
    is_hybrid: bool = False  # An embedding model took part.
    note: str = ""  # Why the model that is set up did not.


class Search:
    """One query. If the model fails, the search goes by words, and `mode` then says why."""

    def __init__(self, analysis: WorkTreeAnalysis, text: str) -> None:
        self._analysis, self._text = analysis, text
        self.mode = SearchMode()

    def files(self, limit: int) -> list[list[Hit]]:
        return code_search(self._analysis).files_for(
            self._text, limit, self._similarity(_code_vectors)
        )

    def nodes(self) -> Scores:
        return code_search(self._analysis).nodes_for(self._text, self._similarity(_code_vectors))

    def likeness(self) -> Scores | None:
        """How close each node is by the model alone."""
        return self._similarity(_code_vectors)

    def passages(self) -> Scores:
        return prose_search(self._analysis).scores(self._text, self._similarity(_prose_vectors))

    def _similarity(
        self, vectors_of: Callable[[WorkTreeAnalysis, Model], Vectors]
    ) -> Scores | None:
        """How close each vector is to the query. None if there is no model, or if it fails."""
        analysis = self._analysis
        retry_at, problem = analysis.reusable.get("model fault", (0, ""))
        if time.monotonic() >= retry_at:  # A server that is down must not slow every call.
            try:
                model = model_of(analysis)
                if model is None:
                    return None
                scores = vectors.likeness(model, vectors_of(analysis, model), self._text)
                self.mode = SearchMode(is_hybrid=True, note=self.mode.note)
                return scores
            except EmbeddingError as error:
                problem = str(error)
                analysis.reusable["model fault"] = time.monotonic() + _RETRY_SECONDS, problem
        note = f"Searching by words alone for {_RETRY_SECONDS} s, as {problem}"
        self.mode = SearchMode(is_hybrid=self.mode.is_hybrid, note=note)
        return None


@cached_by_files
def model_of(analysis: WorkTreeAnalysis) -> Model | None:
    is_tracked = (
        analysis.scope.config is None and analysis.projects[0].blob(config.PATH) is not None
    )
    return models.chosen(analysis.settings.embedding, is_tracked=is_tracked)


def embed(analysis: WorkTreeAnalysis, model: Model) -> int:
    """Make the vectors ahead of the first search. Returns how many there are."""
    return int(_code_vectors(analysis, model).any(axis=1).sum()) + len(
        _prose_vectors(analysis, model)
    )


@cached_by_files
def _code_vectors(analysis: WorkTreeAnalysis, model: Model) -> Vectors:
    """A row for each node of the code search. Tests get zeros: they are many, and words find them.

    The rows of a file are kept for the next version of the work tree, by its path and blob.
    """
    search, by_file = code_search(analysis), analysis.call_graph.by_file
    known: dict[tuple[str, str], Vectors] = analysis.reusable.get(model, {})
    new_files = [
        file for file in search.files if file.role != "test" and (file.path, file.oid) not in known
    ]
    texts = []
    for file in new_files:
        nodes = by_file[file.path]
        for node, text in zip(nodes, units.texts(analysis.lines(file.path), nodes), strict=True):
            texts.append(f"{node.file} {node.symbol}\n{text}")
    new_rows = vectors.of_texts(model, texts, analysis.workspace.cache, analysis.progress)
    ends = np.cumsum([len(by_file[file.path]) for file in new_files], dtype=int)
    for file, rows in zip(new_files, np.split(new_rows, ends), strict=False):
        known[file.path, file.oid] = rows

    width = next((rows.shape[1] for rows in known.values()), 0)
    matrix = np.zeros((len(search.nodes), width), np.float32)
    kept = {}
    start = 0
    for file in search.files:
        end = start + len(by_file[file.path])
        if file.role != "test":
            matrix[start:end] = known[file.path, file.oid]
            kept[file.path, file.oid] = matrix[start:end]
        start = end
    analysis.reusable[model] = kept
    return matrix


@cached_by_files
def _prose_vectors(analysis: WorkTreeAnalysis, model: Model) -> Vectors:
    return vectors.of_texts(
        model, prose_search(analysis).texts, analysis.workspace.cache, analysis.progress
    )
