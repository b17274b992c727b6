"""What to know before starting on a task: a briefing, with the context of each function in it."""

from msgspec import Struct

from openlore_gov.analysis import function_context, governance, likely_requirements
from openlore_gov.analysis.briefing import Briefing, brief
from openlore_gov.analysis.diffs.coupling import Partner, usual_partners
from openlore_gov.analysis.function_context import EntryPath, Neighbours
from openlore_gov.analysis.likely_requirements import TaskRequirements
from openlore_gov.analysis.why import Requirement
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph import risk
from openlore_gov.graph.records import Node

_FILES_WITH_PARTNERS = 3


class RelevantFunction(Struct, frozen=True, kw_only=True):
    node: Node
    score: float
    risk_score: int
    requirements: list[Requirement]
    tests: list[Node]
    neighbours: Neighbours
    entry_path: EntryPath | None
    also_in_file: list[Node]  # Other good matches. Only the first function of a file has them.


class Provenance(Struct, frozen=True):
    """Who last changed a file, and when."""

    path: str
    last_author: str
    last_date: str


class Orientation(Struct, frozen=True):
    briefing: Briefing
    functions: list[RelevantFunction]
    requirements: TaskRequirements
    provenance: Provenance | None  # Of the most relevant file, if it has a history.
    partners: dict[str, list[Partner]]  # What usually changes with each of the first files.
    faults: list[str]  # Why links may be missing.

    @property
    def has_high_risk(self) -> bool:
        return any(
            risk.level_of(function.risk_score) in ("high", "critical")
            for function in self.functions
        )


def orient(analysis: WorkTreeAnalysis, task: str, limit: int) -> Orientation:
    briefing = brief(analysis, task, limit)
    runners_up = dict(briefing.runners_up)
    functions = []
    for hit in briefing.hits:
        node = hit.node
        others = runners_up.pop(node.file, [])
        functions.append(
            RelevantFunction(
                node=node,
                score=hit.score,
                risk_score=function_context.risk_of(analysis, node),
                requirements=governance.reasons(analysis, node.file, node.symbol).requirements,
                tests=function_context.nearest_tests(analysis, node),
                neighbours=function_context.neighbours(analysis, node),
                entry_path=function_context.path_from_entry_point(analysis, node),
                also_in_file=[other.node for other in others if other.node.symbol],
            )
        )
    provenance = _provenance(analysis, briefing.files[0]) if briefing.files else None
    partners = {
        path: usual
        for path in briefing.files[:_FILES_WITH_PARTNERS]
        if (usual := usual_partners(analysis, path))
    }
    requirements = likely_requirements.of_task(analysis, task, briefing.hits, briefing.requirements)
    return Orientation(
        briefing, functions, requirements, provenance, partners, governance.faults(analysis)
    )


def _provenance(analysis: WorkTreeAnalysis, path: str) -> Provenance | None:
    churn = function_context.churn(analysis)
    if not churn.changes(path):
        return None
    last = churn.by_path[path][0]
    return Provenance(path, last.author, last.date)
