"""Requirements that code and tests cite by id. A test stands for the code that it calls."""

from collections.abc import Iterator

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links.evidence.pointers import (
    Pointer,
    called_between,
    divided,
    node_at,
)
from openlore_gov.foundation.ranking import terms
from openlore_gov.specs import citations, requirement_index
from openlore_gov.specs.project import Project
from openlore_gov.specs.projects import is_inside
from openlore_gov.specs.requirement_index import IndexedRequirement, RequirementIndex

_IN_SYMBOL, _IN_FILE, _CALLED_BY_TEST = 5, 2.5, 4
_NEAR = 3  # The lines on each side of a citation that tell what it is about.
_ANONYMOUS_TEST_LINES = 25
# Each spec that has the id scores the cosine of the words plus a base, times these factors.
_BASE, _NAMED_IN_FILE, _FILE_OF_SPEC = 0.1, 2, 1.6
_LEAST_SCORE, _LEAD = 0.15, 1.4


def pointers(
    analysis: WorkTreeAnalysis, project: Project, specs_by_file: dict[str, set[str]]
) -> Iterator[Pointer]:
    """`specs_by_file` has the specs whose tasks or commits have each file."""
    index = requirement_index.load(project)
    if not (index and index.context.by_key):
        return
    for path in analysis.call_graph.by_file:
        if is_inside(path, project.root):
            cited = _cited_in(index, analysis.lines(path), specs_by_file.get(path, set()))
            for line, requirement in cited:
                yield from _from_line(analysis, path, line, requirement)


def _cited_in(
    index: RequirementIndex, lines: list[str], own_specs: set[str]
) -> Iterator[tuple[int, IndexedRequirement]]:
    """Each with its line. A citation that could be of several specs is left out."""
    by_key, text = index.context.by_key, "\n".join(lines)
    if citations.keys_in(text).isdisjoint(by_key):
        return
    specs = {each.spec for each in index.requirements}
    factors = dict.fromkeys(specs, 1.0) | dict.fromkeys(own_specs, _FILE_OF_SPEC)
    for spec in citations.specs_named(text, specs):
        factors[spec] *= _NAMED_IN_FILE
    for at, line in enumerate(lines):
        keys = sorted(citations.keys_in(line) & by_key.keys())
        if not keys:
            continue
        near = lines[max(0, at - _NEAR) : at + _NEAR + 1]
        named = citations.specs_named(line, specs) or citations.specs_named("\n".join(near), specs)
        words = index.by_requirement
        fits = words.scores(words.query([(0.5, terms.of_code(x)) for x in ([line], near)]))
        for key in keys:
            scores = {
                n: (fits[n] + _BASE) * factors[index.requirements[n].spec] for n in by_key[key]
            }
            of_named = {n: 1 + x for n, x in scores.items() if index.requirements[n].spec in named}
            # A spec that is named and lacks the id may only be the story that the code is from.
            number = _clear_best(of_named or scores)
            if number is not None:
                yield at + 1, index.requirements[number]


def _clear_best(scores: dict[int, float]) -> int | None:
    best, *others = sorted(scores, key=lambda number: -scores[number])
    runner_up = scores[others[0]] if others else 0
    is_clear = scores[best] >= max(_LEAST_SCORE, _LEAD * runner_up)
    return best if is_clear else None


def _from_line(
    analysis: WorkTreeAnalysis, path: str, line: int, cited: IndexedRequirement
) -> Iterator[Pointer]:
    nodes = analysis.call_graph.by_file[path]
    node = node_at(nodes, analysis.lines(path), line)
    if (node or nodes[0]).role != "test":
        yield Pointer(
            spec=cited.spec,
            requirement=cited.name,
            kind="citation",
            path=path,
            node=node.key if node else None,
            weight=_IN_SYMBOL if node else _IN_FILE,
            reason=f"line {line} cites the requirement",
            line=line,
            is_sure=bool(node and node.role == "product"),
        )
        return
    first, last = (node.line, node.end_line) if node else (line, line + _ANONYMOUS_TEST_LINES)
    called = called_between(analysis.call_graph, path, first, last)
    for each in called:
        yield Pointer(
            spec=cited.spec,
            requirement=cited.name,
            kind="test",
            path=each.file,
            node=each.key,
            weight=divided(_CALLED_BY_TEST, len(called)),
            reason=f"the test at {path}:{line} cites the requirement and calls it",
        )
