"""Writing a change proposal or a story's risk context, and summing up what is at stake."""

from msgspec import Struct

from openlore_gov.analysis.briefing import Briefing, brief
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.specs import plans
from openlore_gov.graph import risk


class WrittenPlan(Struct, frozen=True, kw_only=True):
    path: str
    specs: list[str]
    requirement_count: int
    function_count: int
    highest_risk: int
    search_note: str  # Why the search was by words alone, if a model failed.
    edits_in_place: list[str]  # For the requirements whose format has no deltas.

    @property
    def risk_level(self) -> str:
        return risk.level_of(self.highest_risk) if self.function_count else "unknown"

    @property
    def is_blocked(self) -> bool:
        return self.risk_level == "critical"


def write_proposal(
    analysis: WorkTreeAnalysis, description: str, slug: str, story: str = ""
) -> WrittenPlan:
    briefing = brief(analysis, description)
    path = plans.propose(analysis, briefing, description, slug, story)
    return _summary(analysis, briefing, path)


def annotate_story(analysis: WorkTreeAnalysis, file: str, description: str) -> WrittenPlan:
    briefing = brief(analysis, description)
    path = plans.annotate(analysis, briefing, file)
    return _summary(analysis, briefing, path)


def _summary(analysis: WorkTreeAnalysis, briefing: Briefing, path: str) -> WrittenPlan:
    requirements = plans.requirements(analysis, briefing)
    return WrittenPlan(
        path=path,
        specs=list(dict.fromkeys(spec for spec, _ in requirements)),
        requirement_count=len(requirements),
        function_count=len(briefing.hits),
        highest_risk=plans.highest_risk(analysis, briefing),
        search_note=briefing.mode.note,
        edits_in_place=plans.edits_in_place(analysis, briefing),
    )
