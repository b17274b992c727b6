"""What to know before starting on a task."""

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.analysis import governance, insertion
from openlore_gov.analysis.searching import Search, prose_search
from openlore_gov.analysis.why import Requirement
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.decisions.records import Decision
from openlore_gov.foundation.ranking import bm25
from openlore_gov.graph.search.code import Hit
from openlore_gov.graph.search.prose import Passage
from openlore_gov.specs.records import Adr

MIN_FILES = 5
_RELEVANT = 0.2  # A share of the best file's score.
_AS_GOOD = 0.6  # A share of the score of its file's best node.


class Briefing(Struct, frozen=True, kw_only=True):
    search: Search
    files: list[str]
    hits: list[Hit]  # The best of each file first.
    runners_up: dict[str, list[Hit]]  # By file.
    points: list[insertion.Point]
    requirements: list[Requirement]
    adrs: list[Adr]
    decisions: list[Decision]
    passages: list[tuple[Passage, float]]  # They fit the words, whether or not they are linked.


def brief(analysis: WorkTreeAnalysis, task: str, limit: int = MIN_FILES) -> Briefing:
    search = Search(analysis, task)
    files = [x for x in search.files(max(limit, MIN_FILES)) if x[0].score >= _RELEVANT]
    files = [_led_by_work(each, task) for each in files]
    close = [[x for x in each[1:] if x.score >= _AS_GOOD * each[0].score] for each in files]
    leaders = [each[0] for each in files]
    further = sorted((x for each in close for x in each), key=lambda hit: -hit.score)
    spread = leaders[:MIN_FILES]
    hits = (spread + sorted(leaders[MIN_FILES:] + further, key=lambda hit: -hit.score))[:limit]
    requirements, adrs, decisions = governance.over(analysis, (each.node for each in hits))
    passages, scores = prose_search(analysis).passages, search.passages()
    # Answers show only the first few, and a glob or a whole file can bring dozens.
    fit = {(x.path, x.part.requirement): score for x, score in zip(passages, scores, strict=True)}
    adrs.sort(key=lambda adr: -fit.get((adr.path, ""), 0))
    requirements.sort(
        key=lambda x: (0, 0) if x.link.symbol else (1, -fit.get((x.path, x.link.requirement), 0))
    )
    return Briefing(
        search=search,
        files=[each.node.file for each in leaders if each in spread or each in hits],
        hits=hits,
        runners_up={
            a.node.file: [x for x in b if x not in hits]
            for a, b in zip(leaders, close, strict=True)
        },
        points=insertion.points(analysis, leaders + further)[:3],
        requirements=requirements,
        adrs=adrs,
        decisions=decisions,
        passages=[
            (passages[at], scores[at])
            for at in bm25.best(scores, 2)
            if scores[at] >= 0.5 and (search.is_hybrid or prose_search(analysis).is_about(at, task))
        ],
    )


def _led_by_work(hits: list[Hit], task: str) -> list[Hit]:
    """Imports and constructors name all that a file deals with, so they fit by accident."""
    close = (x for x in hits if x.score >= _AS_GOOD * hits[0].score)
    leader = next((x for x in close if insertion.does_work(x.node) or x.node.name in task), hits[0])
    rest = [replace(hits[0], score=leader.score) if x is leader else x for x in hits[1:]]
    return [replace(leader, score=hits[0].score), *rest]
