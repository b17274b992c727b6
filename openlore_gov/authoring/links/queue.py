"""The suggestions that wait for a person's answer, in a process that outlives the answers.

Finding suggestions takes seconds, and an answer changes only a links file. So they are kept while
all other files stay the same, and those that have an answer by now are left out.
"""

from collections.abc import Iterator
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.analysis.work_tree import WorkTreeAnalysis, cached_by_files
from openlore_gov.authoring.links import editing, suggestions, traces
from openlore_gov.authoring.links.editing import Suggestion
from openlore_gov.code import excerpts
from openlore_gov.drift.judge import require_readable
from openlore_gov.foundation.cache import digest
from openlore_gov.specs.project import Project

Strength = Literal["confident", "probable", "possible", "weak"]
_WEAK = 0.05  # A score below this says little more than that nothing fits better.
_KEPT = "link suggestions"


class Waiting(Struct, frozen=True, kw_only=True):
    """A suggestion. Its rivals are the others for the same requirement, spec or ADR."""

    suggestion: Suggestion
    position: int  # In the queue as it was before any answer.
    strength: Strength  # Of the best among it and its rivals.
    lines: tuple[int, int] | None  # The first and last of its symbol. None for a whole file.
    words: list[list[str]]  # Each of the shared words, in the forms that the code has.


class _Answer(Struct, frozen=True):
    """With no target, it says that the owner needs no more suggestions."""

    project: str
    owner: str  # A spec, or an ADR's path.
    requirement: str = ""
    target: str = ""


class _Kept(Struct, frozen=True):
    files: str  # A digest of all files but those that hold answers.
    answers: set[_Answer]  # Those that there were when the suggestions were found.
    queue: list[Waiting]


@cached_by_files
def waiting(analysis: WorkTreeAnalysis) -> list[Waiting]:
    """The strongest first, each followed by its rivals."""
    for project in analysis.projects:
        require_readable(project)
    files = _other_files(analysis)
    answers = {answer for project in analysis.projects for answer in _answers(project)}
    kept: _Kept | None = analysis.reusable.get(_KEPT)
    # Whatever has lost its answer was left out when the suggestions were found.
    if kept is None or kept.files != files or not kept.answers <= answers:
        kept = _Kept(files, answers, _find(analysis))
    projects = {project.root: project for project in analysis.projects}
    queue = [_in_project(each, projects[each.suggestion.project.root]) for each in kept.queue]
    analysis.reusable[_KEPT] = replace(kept, queue=queue)
    return [each for each in queue if answers.isdisjoint(_answers_to(each.suggestion))]


def _find(analysis: WorkTreeAnalysis) -> list[Waiting]:
    by_owner: dict[tuple[str, str], list[Suggestion]] = {}
    found = editing.existing(suggestions.suggest(analysis))
    for each in sorted(found, key=lambda each: get_args(Strength).index(_strength(each))):
        by_owner.setdefault((each.project.root, each.owner), []).append(each)
    queue: list[Waiting] = []
    for rivals in by_owner.values():
        for each in rivals:
            lines = _lines_of(analysis, each)
            first, last = lines or (1, None)
            code = "\n".join(analysis.lines(each.path)[first - 1 : last])
            queue.append(
                Waiting(
                    suggestion=each,
                    position=len(queue),
                    strength=_strength(rivals[0]),
                    lines=lines,
                    words=traces.as_spelled_in(code, each.traces.words),
                )
            )
    return queue


def _strength(suggestion: Suggestion) -> Strength:
    if suggestion.is_confident:
        return "confident"
    if suggestion.is_probable:
        return "probable"
    return "weak" if suggestion.score < _WEAK else "possible"


def _lines_of(analysis: WorkTreeAnalysis, suggestion: Suggestion) -> tuple[int, int] | None:
    """With the comment above the symbol, which is often what cites a requirement."""
    path, symbol = suggestion.path, suggestion.symbol
    nodes = analysis.call_graph.inside(path, symbol) if symbol else []
    if not nodes:
        return None
    first = excerpts.first_line(analysis.lines(path), min(node.line for node in nodes))
    return first, max(node.end_line for node in nodes)


def _in_project(kept: Waiting, project: Project) -> Waiting:
    """The project that it was found in is of an earlier snapshot, which is closed."""
    return replace(kept, suggestion=replace(kept.suggestion, project=project))


def _other_files(analysis: WorkTreeAnalysis) -> str:
    files = analysis.snapshot.listing()
    for project in analysis.projects:
        for spec in project.spec_paths:
            files.pop(project.links_path(spec), None)
        for adr in project.adrs:
            files.pop(project.sidecar_path(adr.path), None)
    return digest(ascii(files).encode())


def _answers(project: Project) -> Iterator[_Answer]:
    root = project.root
    for link in project.links:
        yield _Answer(root, link.spec)
        yield _Answer(root, link.spec, link.requirement)
    for spec in project.spec_paths:
        yield from (_Answer(root, spec, name) for name in project.without_code(spec))
        for name, path, symbol in project.rejected(spec):
            yield _Answer(root, spec, name, editing.written_target(project, path, symbol))
    for adr in project.adrs:
        rejected = project.sidecar(adr.sidecar).not_files if adr.sidecar else ()
        yield from (_Answer(root, adr.path, "", target) for target in (*adr.files, *rejected))


def _answers_to(suggestion: Suggestion) -> tuple[_Answer, _Answer]:
    """An answer for its owner, and one for its own target. Either takes it off the queue."""
    owner = (suggestion.project.root, suggestion.adr or suggestion.spec, suggestion.requirement)
    return _Answer(*owner), _Answer(*owner, suggestion.written)
