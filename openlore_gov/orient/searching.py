"""Searching a study's code and specs: by words, and by meaning too where a model is set up."""

import time
from collections.abc import Callable

import numpy as np

from openlore_gov import config
from openlore_gov.orient.study import Study, kept
from openlore_gov.search import models, prose, units, vectors
from openlore_gov.search.bm25 import Scores
from openlore_gov.search.code import Finder, Hit
from openlore_gov.search.models import Model, ModelError, Vectors

_RETRY_SECONDS = 60


@kept
def finder(study: Study) -> Finder:
    return Finder(study.workspace, study.index, study.network, study.root, study.progress)


@kept
def library(study: Study) -> prose.Library:
    return prose.Library(prose.passages(study.projects))


class Search:
    """One query. A model that fails leaves the search by words, and a note."""

    def __init__(self, study: Study, text: str) -> None:
        self._study, self._text = study, text
        self.is_hybrid, self.note = False, ""

    def files(self, limit: int) -> list[list[Hit]]:
        return finder(self._study).files_for(self._text, limit, self._likeness(_of_code))

    def nodes(self) -> Scores:
        return finder(self._study).nodes_for(self._text, self._likeness(_of_code))

    def passages(self) -> Scores:
        return library(self._study).scores(self._text, self._likeness(_of_prose))

    def _likeness(self, known: Callable[[Study, Model], Vectors]) -> Scores | None:
        study = self._study
        until, problem = study.heirlooms.get("model fault", (0, ""))
        try:
            if time.monotonic() >= until:  # A server that is down must not slow every call.
                if (model := model_of(study)) is None:
                    return None
                found = vectors.likeness(model, known(study, model), self._text)
                self.is_hybrid = True
                return found
        except ModelError as error:
            problem = str(error)
            study.heirlooms["model fault"] = time.monotonic() + _RETRY_SECONDS, problem
        self.note = f"Searching by words alone for {_RETRY_SECONDS} s, as {problem}"
        return None


@kept
def model_of(study: Study) -> Model | None:
    is_tracked = study.scope.config is None and study.projects[0].blob(config.PATH) is not None
    return models.chosen(study.settings.embedding, is_tracked=is_tracked)


def embed(study: Study, model: Model) -> int:
    """Make the vectors ahead of the first search. Returns how many there are."""
    return int(_of_code(study, model).any(axis=1).sum()) + len(_of_prose(study, model))


@kept
def _of_code(study: Study, model: Model) -> Vectors:
    """A row for each of the finder's nodes. Tests are many, and are found by their words."""
    files, by_file = finder(study).files, study.network.by_file
    known: dict[tuple[str, str], Vectors] = study.heirlooms.get(model, {})
    unread = [x for x in files if x.role != "test" and (x.path, x.oid) not in known]
    texts = [
        f"{node.file} {node.symbol}\n{text}"
        for file in unread
        for nodes in [by_file[file.path]]
        for node, text in zip(nodes, units.texts(study.lines(file.path), nodes), strict=True)
    ]
    made = vectors.of_texts(model, texts, study.workspace.cache, study.progress)
    ends = np.cumsum([len(by_file[file.path]) for file in unread], dtype=int)
    known |= zip(((x.path, x.oid) for x in unread), np.split(made, ends), strict=False)
    width = next((each.shape[1] for each in known.values()), 0)
    whole, at = np.zeros((len(finder(study).nodes), width), np.float32), 0
    study.heirlooms[model] = {}
    for file in files:
        rows = whole[at : (at := at + len(by_file[file.path]))]
        if file.role != "test":
            rows[:] = known[file.path, file.oid]
            study.heirlooms[model][file.path, file.oid] = rows
    return whole


@kept
def _of_prose(study: Study, model: Model) -> Vectors:
    return vectors.of_texts(model, library(study).texts, study.workspace.cache, study.progress)
