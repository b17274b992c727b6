"""The code and the specs that are relevant to a task."""

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.analysis import governance
from openlore_gov.analysis.search import insertion
from openlore_gov.analysis.searching import Search, SearchMode, prose_search
from openlore_gov.analysis.why import Requirement
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.decisions.records import Decision
from openlore_gov.foundation.ranking import bm25
from openlore_gov.graph.search.code import Hit
from openlore_gov.graph.search.prose import Passage
from openlore_gov.specs.records import Adr

MIN_FILES = 5
_RELEVANT_FILE = 0.2  # A file needs this share of the best file's score.
_CLOSE_SECOND = 0.6  # A further hit needs this share of the best score in its file.
_RELEVANT_PASSAGE = 0.5
_MAX_PASSAGES = 2
_MAX_POINTS = 3


class Briefing(Struct, frozen=True, kw_only=True):
    mode: SearchMode
    files: list[str]
    hits: list[Hit]  # The best of each file come first.
    runners_up: dict[str, list[Hit]]  # By file, the good hits that there was no room for.
    points: list[insertion.Point]
    requirements: list[Requirement]
    adrs: list[Adr]
    decisions: list[Decision]
    passages: list[tuple[Passage, float]]  # They match the task's words, linked or not.


def brief(analysis: WorkTreeAnalysis, task: str, limit: int = MIN_FILES) -> Briefing:
    search = Search(analysis, task)
    leaders: list[Hit] = []  # The best hit of each file.
    seconds: dict[str, list[Hit]] = {}
    for file_hits in search.files(max(limit, MIN_FILES)):
        if file_hits[0].score >= _RELEVANT_FILE:
            leader, *rest = _substantive_first(file_hits, task)
            leaders.append(leader)
            seconds[leader.node.file] = [
                hit for hit in rest if hit.score >= _CLOSE_SECOND * leader.score
            ]
    further = _best_first([hit for file_hits in seconds.values() for hit in file_hits])
    first_leaders = leaders[:MIN_FILES]
    hits = (first_leaders + _best_first(leaders[MIN_FILES:] + further))[:limit]

    governing = governance.governing(analysis, (hit.node for hit in hits))
    prose = prose_search(analysis)
    scores = search.passages()
    # Answers show only the first few, and a link to a glob or a whole file can bring dozens.
    # So links to symbols come first, and the rest in the order of their match with the task.
    match = {
        (passage.path, passage.part.requirement): score
        for passage, score in zip(prose.passages, scores, strict=True)
    }

    def rank(requirement: Requirement) -> tuple[int, float]:
        if requirement.link.symbol:
            return 0, 0
        return 1, -match.get((requirement.path, requirement.link.requirement), 0)

    mode = search.mode
    return Briefing(
        mode=mode,
        files=[hit.node.file for hit in leaders if hit in first_leaders or hit in hits],
        hits=hits,
        runners_up={
            path: [hit for hit in file_hits if hit not in hits]
            for path, file_hits in seconds.items()
        },
        points=insertion.rank_points(analysis, leaders + further)[:_MAX_POINTS],
        requirements=sorted(governing.requirements, key=rank),
        adrs=sorted(governing.adrs, key=lambda adr: -match.get((adr.path, ""), 0)),
        decisions=governing.decisions,
        passages=[
            (prose.passages[position], scores[position])
            for position in bm25.best(scores, _MAX_PASSAGES)
            if scores[position] >= _RELEVANT_PASSAGE
            and (mode.is_hybrid or prose.is_about(position, task))
        ],
    )


def _best_first(hits: list[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: -hit.score)


def _substantive_first(hits: list[Hit], task: str) -> list[Hit]:
    """Swap a file's best hit for a close one, if the best is top-level code or a constructor.

    Imports and constructors name everything that a file deals with, so they match by accident.
    """
    best = hits[0]
    for position, hit in enumerate(hits):
        is_close = hit.score >= _CLOSE_SECOND * best.score
        if is_close and (insertion.is_substantive(hit.node) or hit.node.name in task):
            swapped = list(hits)
            swapped[position] = replace(best, score=hit.score)
            swapped[0] = replace(hit, score=best.score)
            return swapped
    return hits
