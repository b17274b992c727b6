"""Searching a study's code and specs: by words, and by meaning too where a model is set up."""

import time
from collections.abc import Callable

import numpy as np

from openlore_gov.analysis.work_tree import WorkTreeAnalysis, cached_by_files
from openlore_gov.foundation import config
from openlore_gov.foundation.ranking.bm25 import Scores
from openlore_gov.graph.search import models, prose, units, vectors
from openlore_gov.graph.search.code import CodeSearch, Hit
from openlore_gov.graph.search.models import Model, ModelError, Vectors

_RETRY_SECONDS = 60


@cached_by_files
def code_search(analysis: WorkTreeAnalysis) -> CodeSearch:
    return CodeSearch(
        analysis.workspace, analysis.index, analysis.call_graph, analysis.root, analysis.progress
    )


@cached_by_files
def prose_search(analysis: WorkTreeAnalysis) -> prose.ProseSearch:
    return prose.ProseSearch(prose.passages(analysis.projects))


class Search:
    """One query. A model that fails leaves the search by words, and a note."""

    def __init__(self, analysis: WorkTreeAnalysis, text: str) -> None:
        self._analysis, self._text = analysis, text
        self.is_hybrid, self.note = False, ""

    def files(self, limit: int) -> list[list[Hit]]:
        return code_search(self._analysis).files_for(self._text, limit, self._likeness(_of_code))

    def nodes(self) -> Scores:
        return code_search(self._analysis).nodes_for(self._text, self._likeness(_of_code))

    def passages(self) -> Scores:
        return prose_search(self._analysis).scores(self._text, self._likeness(_of_prose))

    def _likeness(self, known: Callable[[WorkTreeAnalysis, Model], Vectors]) -> Scores | None:
        analysis = self._analysis
        until, problem = analysis.reusable.get("model fault", (0, ""))
        try:
            if time.monotonic() >= until:  # A server that is down must not slow every call.
                if (model := model_of(analysis)) is None:
                    return None
                found = vectors.likeness(model, known(analysis, model), self._text)
                self.is_hybrid = True
                return found
        except ModelError as error:
            problem = str(error)
            analysis.reusable["model fault"] = time.monotonic() + _RETRY_SECONDS, problem
        self.note = f"Searching by words alone for {_RETRY_SECONDS} s, as {problem}"
        return None


@cached_by_files
def model_of(analysis: WorkTreeAnalysis) -> Model | None:
    is_tracked = (
        analysis.scope.config is None and analysis.projects[0].blob(config.PATH) is not None
    )
    return models.chosen(analysis.settings.embedding, is_tracked=is_tracked)


def embed(analysis: WorkTreeAnalysis, model: Model) -> int:
    """Make the vectors ahead of the first search. Returns how many there are."""
    return int(_of_code(analysis, model).any(axis=1).sum()) + len(_of_prose(analysis, model))


@cached_by_files
def _of_code(analysis: WorkTreeAnalysis, model: Model) -> Vectors:
    """A row for each of the finder's nodes. Tests are many, and are found by their words."""
    files, by_file = code_search(analysis).files, analysis.call_graph.by_file
    known: dict[tuple[str, str], Vectors] = analysis.reusable.get(model, {})
    unread = [x for x in files if x.role != "test" and (x.path, x.oid) not in known]
    texts = [
        f"{node.file} {node.symbol}\n{text}"
        for file in unread
        for nodes in [by_file[file.path]]
        for node, text in zip(nodes, units.texts(analysis.lines(file.path), nodes), strict=True)
    ]
    made = vectors.of_texts(model, texts, analysis.workspace.cache, analysis.progress)
    ends = np.cumsum([len(by_file[file.path]) for file in unread], dtype=int)
    known |= zip(((x.path, x.oid) for x in unread), np.split(made, ends), strict=False)
    width = next((each.shape[1] for each in known.values()), 0)
    whole, at = np.zeros((len(code_search(analysis).nodes), width), np.float32), 0
    analysis.reusable[model] = {}
    for file in files:
        rows = whole[at : (at := at + len(by_file[file.path]))]
        if file.role != "test":
            rows[:] = known[file.path, file.oid]
            analysis.reusable[model][file.path, file.oid] = rows
    return whole


@cached_by_files
def _of_prose(analysis: WorkTreeAnalysis, model: Model) -> Vectors:
    return vectors.of_texts(
        model, prose_search(analysis).texts, analysis.workspace.cache, analysis.progress
    )
