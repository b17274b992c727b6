"""What ranks a requirement besides its own words, in the formats other than OpenSpec.

Their requirements are often one line, and many are alike. The feature's title, the tasks that cite
a requirement, the files that those name, and ids in the code tell them apart.
"""

import posixpath
import re
from collections import Counter

from msgspec import Struct

from openlore_gov.foundation.cache import digest
from openlore_gov.foundation.git.snapshots import Blob
from openlore_gov.foundation.ranking import terms
from openlore_gov.foundation.ranking.tfidf import TfidfIndex
from openlore_gov.specs import citations, formats, plans
from openlore_gov.specs.project import Project

_LEAST_RESEMBLANCE, _SHARE_OF_BEST = 0.15, 0.7
_ABBREVIATIONS = (3, 4, 5, 6)  # Their lengths.


class Context(Struct, frozen=True):
    """Requirements are known by their numbers in the index."""

    by_key: dict[str, list[int]]  # See `citations`.
    # By a file's name: its path as a task has it, and the spec.
    files: dict[str, list[tuple[str, str]]]
    words: TfidfIndex  # Of the feature's introduction, and the tasks that cite the requirement.
    with_context: list[int]  # The requirement of each document in `words`.

    def specs_planning(self, path: str) -> set[str]:
        """The specs whose tasks or lists of files name a file."""
        named = self.files.get(posixpath.basename(path), ())
        return {spec for written, spec in named if f"/{path}".endswith(f"/{written}")}


def name_in_words(project: Project, spec: str) -> str:
    """Without the number of a feature or a story, which would match the digits of any id."""
    if project.format_of(spec) == formats.OPENSPEC:
        return spec
    return re.sub(r"(?<![^/_-])\d+[-_.]", "", spec)


def names_by_key(project: Project, spec: str) -> dict[str, str]:
    """The requirement that each citation means within one spec."""
    names = {name: name for name in project.requirement_names(spec)} | project.ids(spec)
    return {key: name for other, name in names.items() for key in citations.keys_of([other])}


def version(project: Project, spec: str) -> str:
    """Of a spec's plans. Ticking a task leaves it the same."""

    def of(blob: Blob) -> str:
        def compute() -> str:
            return digest(repr(plans.read(blob, project.cache)).encode())

        return project.cache.remember("plan version", blob.oid, str, compute)

    return "".join(map(of, plans.files_of(project, spec)))


def build(project: Project, specs: list[str], numbers: dict[tuple[str, str], int]) -> Context:
    by_key: dict[str, list[int]] = {}
    files: dict[str, list[tuple[str, str]]] = {}
    words: dict[int, Counter[int]] = {}
    texts = {spec: _texts(project, spec) for spec in specs}
    for spec in specs:
        # A requirement that repeats one in another file is not in the index.
        cited = {key: x for key, x in names_by_key(project, spec).items() if (spec, x) in numbers}
        for key, name in cited.items():
            by_key.setdefault(key, []).append(numbers[spec, name])
        items = [
            item
            for blob in plans.files_of(project, spec)
            for item in plans.read(blob, project.cache)
        ]
        for path in dict.fromkeys(path for item in items if item.is_work for path in item.files):
            files.setdefault(posixpath.basename(path), []).append((path, spec))
        for name, counts in _cached_words(project, spec, items, cited).items():
            if (spec, name) in numbers:
                words[numbers[spec, name]] = Counter(counts)
    # A story or an epic that cites a PRD's requirement says more of it, in the code's terms.
    for (spec, name), number in numbers.items():
        if number in words:
            text = texts[spec][name]
            for key in sorted(citations.keys_in(text) & by_key.keys()):
                if len(by_key[key]) == 1 and by_key[key] != [number]:
                    words[by_key[key][0]].update(terms.with_phrases(text.splitlines()))
    return Context(by_key, files, TfidfIndex.build(list(words.values())), list(words))


def _texts(project: Project, spec: str) -> dict[str, str]:
    blob = project.snapshot.blob(project.spec_paths[spec])
    assert blob
    return {name: text for name, text in project.outline(blob).texts.items() if name}


def _cached_words(
    project: Project, spec: str, items: list[plans.Item], cited: dict[str, str]
) -> dict[str, dict[int, int]]:
    """An edit of one spec rebuilds the index, and need not read the tasks of all the others."""

    def count() -> dict[str, dict[int, int]]:
        return {name: dict(each) for name, each in _words(project, spec, items, cited).items()}

    path = project.spec_paths[spec]
    key = f"{path}\0{project.snapshot.oid(path)}{version(project, spec)}{sorted(cited)}"
    return project.cache.remember("context terms", key, dict[str, dict[int, int]], count)


def _words(
    project: Project, spec: str, items: list[plans.Item], cited: dict[str, str]
) -> dict[str, Counter[int]]:
    """By requirement. A task that cites none goes to those that it resembles most."""
    parsed = project.spec(spec)
    assert parsed
    texts = _texts(project, spec)
    introduction = terms.with_phrases([name_in_words(project, spec), parsed.purpose])
    by_name = {name: introduction + _shortened(text) for name, text in texts.items()}
    own = TfidfIndex.build([terms.with_phrases([x]) + _shortened(x) for x in texts.values()])
    for item in items:
        names = {cited[key] for key in item.keys if key in cited}
        if not (names or item.is_work):
            continue
        counts = terms.with_phrases(item.text.splitlines())
        if not names:
            scores = own.scores(own.query([(1, counts)]))
            least = max(_LEAST_RESEMBLANCE, _SHARE_OF_BEST * max(scores))
            names = {name for name, score in zip(texts, scores, strict=True) if score >= least}
        for name in names:
            by_name[name].update(counts)
    return by_name


def _shortened(text: str) -> Counter[int]:
    """The starts of long words, as code writes `max` and `config`."""
    words = set(terms.parts_of(text))
    starts = (word[:n] for word in words for n in _ABBREVIATIONS if len(word) > n + 2)
    return Counter(terms.stems(" ".join(starts)))
