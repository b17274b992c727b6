"""How many scenarios have a test, in all and for each spec."""

from collections.abc import Sequence

from msgspec import Struct

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.scenarios import matching, scenario_coverage
from openlore_gov.authoring.scenarios.scenario_coverage import ScenarioTests
from openlore_gov.authoring.specs import audit
from openlore_gov.foundation import llm


class Tally(Struct, frozen=True):
    total: int
    covered: int

    @property
    def percent(self) -> float:
        return round(100 * self.covered / (self.total or 1), 1)

    def is_below(self, percent: float) -> bool:
        """Compared without rounding. With no scenarios, the coverage counts as 0."""
        return 100 * self.covered < percent * (self.total or 1)


class CoverageReport(Struct, frozen=True, kw_only=True):
    covered: list[ScenarioTests]
    uncovered: list[ScenarioTests]
    skipped_count: int  # Skipped scenarios count in no other figure.
    overall: Tally
    by_spec: dict[str, Tally]
    stale_specs: list[str]  # Their linked code has changed since their requirements did.
    problems: list[str]


def coverage_report(
    analysis: WorkTreeAnalysis,
    domains: Sequence[str],
    test_folders: Sequence[str],
    *,
    discover: bool = False,
    model: llm.OptionalModel | None = None,
) -> CoverageReport:
    """Tests are found by their tags, with `discover` by their names, and by a model if given."""
    coverage = scenario_coverage.coverage(analysis, domains, test_folders, discover=discover)
    cases = [case for case in coverage.cases if not case.is_skipped]
    notes = [] if model is None else matching.match(analysis, model, cases, test_folders)
    by_spec: dict[str, list[ScenarioTests]] = {}
    for case in cases:
        by_spec.setdefault(case.label, []).append(case)
    stale = audit.stale(analysis) if cases else {}
    return CoverageReport(
        covered=[case for case in cases if case.test],
        uncovered=[case for case in cases if not case.test],
        skipped_count=len(coverage.cases) - len(cases),
        overall=_tally(cases),
        by_spec={spec: _tally(spec_cases) for spec, spec_cases in by_spec.items()},
        stale_specs=[spec for spec in stale if spec in by_spec],
        problems=coverage.problems + notes,
    )


def _tally(cases: list[ScenarioTests]) -> Tally:
    return Tally(total=len(cases), covered=sum(bool(case.test) for case in cases))
