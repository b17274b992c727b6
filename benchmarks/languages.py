"""Whether an embedding model helps `link` where the specs are in Chinese.

    EMBED_PROVIDER=local EMBED_MODEL=MODEL python -m benchmarks.languages NAME CLONE

NAME is a key of `cases/languages.json`, and CLONE a clone of the repository that it names. There,
`truth` has the files that implement each requirement, by words of its title. The model sees the
`shortlist` best symbols by words, or all if that is null. With no model, words alone are scored.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.catches import Borrowed, Json
from openlore_gov.analysis import searching
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links import editing, suggestions
from openlore_gov.authoring.links.scoring import Clues, Scorer
from openlore_gov.foundation.ranking import bm25
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.graph.records import Node
from openlore_gov.graph.search import units, vectors
from openlore_gov.specs import parts
from openlore_gov.specs.outline import Part

_WEIGHTS = (2, 4, 7)  # In log odds. The evidence of words has 7.


def labelled(
    analysis: WorkTreeAnalysis, scorer: Scorer, case: Json
) -> Iterator[tuple[Part, list[str], bm25.Scores]]:
    """Each labelled requirement, its right files, and each symbol's share by words."""
    project = analysis.projects[0]
    for spec, truth in case["truth"].items():
        of_spec = parts.of(project, project.spec_paths[spec])
        ranking = scorer.of_spec(spec, of_spec, Clues())
        for title, files in truth.items():
            (part,) = (x for x in of_spec if x.requirement and title in x.title)
            yield part, files, scorer.of_requirement(part, ranking, Clues()).shares


def text_of(analysis: WorkTreeAnalysis, node: Node) -> str:
    """As the search embeds it."""
    nodes = analysis.call_graph.by_file[node.file]
    text = units.texts(analysis.lines(node.file), nodes)[nodes.index(node)]
    return f"{node.file} {node.symbol}\n{text}"


def measure(analysis: WorkTreeAnalysis, case: Json) -> None:
    scorer, model = Scorer(analysis), searching.model_of(analysis)
    scorer.restrict_to("", [])
    suggested = []
    if not model:  # With one, `link` would embed all the code, whatever the shortlist.
        suggested = suggestions.suggest(analysis, case["truth"], least_score=editing.PROBABLE)
    first: Counter[str] = Counter()
    in_three: Counter[str] = Counter()
    probable: list[bool] = []
    for part, files, shares in labelled(analysis, scorer, case):
        best = bm25.best(shares, case["shortlist"] or len(shares))
        nodes = [scorer.finder.nodes[at] for at in best]
        scores = {"words": np.log(shares[best])}
        if model:
            texts = [text_of(analysis, node) for node in nodes]
            rows = vectors.of_texts(model, texts, analysis.workspace.cache, analysis.progress)
            likeness = vectors.likeness(model, rows, f"{part.title}\n{part.text}")
            scores |= {f"words + {x} * model": scores["words"] + x * likeness for x in _WEIGHTS}
            scores["model"] = likeness
        for method, each in scores.items():
            paths = dict.fromkeys(nodes[at].file for at in np.argsort(-each, kind="stable"))
            is_right = [path.endswith(tuple(files)) for path in paths]
            first[method] += is_right[0]
            in_three[method] += any(is_right[:3])
        probable += (
            x.path.endswith(tuple(files)) for x in suggested if x.requirement == part.requirement
        )
    total = sum(map(len, case["truth"].values()))
    for method in first:
        print(f"{method:20} first {first[method]}, in three {in_three[method]}, of {total}")
    if not model:
        print(f"Probable or sure links: {sum(probable)} of {len(probable)} are in a right file")


def main(name: str, clone: str) -> None:
    case = json.loads((Path(__file__).parent / "cases/languages.json").read_bytes())[name]
    repo = Borrowed(Path(clone).resolve())
    repo.git("checkout", "-q", "--detach", case["commit"])
    with Workspace(str(repo.folder)) as workspace:
        measure(WorkTreeAnalysis(workspace), case)


if __name__ == "__main__":
    main(*sys.argv[1:])
