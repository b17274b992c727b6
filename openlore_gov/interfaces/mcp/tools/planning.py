"""The tools that write from specs and plans: tests, change proposals and stories."""

from typing import Annotated, Literal

from msgspec import Meta

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.scenarios import generation, skeletons
from openlore_gov.authoring.scenarios.scenario_coverage import ScenarioTests
from openlore_gov.authoring.specs import planning
from openlore_gov.authoring.specs.scenario_report import coverage_report
from openlore_gov.interfaces.mcp.tools import answers, pages
from openlore_gov.interfaces.mcp.tools.summaries import Contents, Tally
from openlore_gov.interfaces.mcp.tools.tool import Caller, Json, Path, Query

Percent = Annotated[float, Meta(ge=0, le=100)]


def get_test_coverage(
    analysis: WorkTreeAnalysis,
    caller: Caller,
    domains: tuple[Query, ...] = (),
    min_coverage: Percent = 0,
    discover: bool = False,
    test_dirs: tuple[Path, ...] = (),
    use_llm: bool = False,
) -> Json:
    """Which scenarios have a test with an `openlore:` tag. With discover, also a test named so;
    with useLlm, one that a model matches."""
    model = caller.optional_model(analysis) if use_llm else None
    report = coverage_report(analysis, domains, test_dirs, discover=discover, model=model)
    return {
        "timestamp": answers.now(),
        "totalScenarios": report.overall.total,
        "taggedScenarios": sum(case.is_tagged for case in report.covered),
        "discoveredScenarios": sum(not case.is_tagged for case in report.covered),
        "coveredScenarios": report.overall.covered,
        "skippedScenarios": report.skipped_count,
        "coveragePercent": report.overall.percent,
        "byDomain": Tally(
            {
                spec: {
                    "total": tally.total,
                    "covered": tally.covered,
                    "percent": tally.percent,
                    "hasDrift": spec in report.stale_specs,
                }
                for spec, tally in report.by_spec.items()
            }
        ),
        "covered": [_case(case) for case in report.covered],
        "uncovered": [_case(case) for case in report.uncovered],
        "staleDomains": report.stale_specs,
        "belowThreshold": report.overall.is_below(min_coverage),
        "problems": report.problems,
    }


def _case(case: ScenarioTests) -> Json:
    answer = {
        "domain": case.label,
        "requirement": case.requirement,
        "scenarioName": case.scenario.name,
        "specFile": case.path,
    }
    if case.test:
        answer |= {"testFile": case.test, "discoveredBy": _discovered_by(case)}
    if case.model:
        answer |= {"model": case.model, "reason": case.reason}
    if case.skeleton:
        answer["skeleton"] = case.skeleton
    return answer


def _discovered_by(case: ScenarioTests) -> str:
    if case.is_tagged:
        return "tag"
    return "llm" if case.model else "name"


def generate_tests(
    analysis: WorkTreeAnalysis,
    caller: Caller,
    domains: tuple[Query, ...] = (),
    framework: Literal["auto", skeletons.Framework] = "auto",
    use_llm: bool = False,
    dry_run: bool = True,
) -> Json:
    """A tagged test for each scenario that has none. It fails until it is written; with useLlm a
    model writes it. Nothing is written unless dryRun is false."""
    generated = generation.generate_tests(
        analysis,
        domains,
        None if framework == "auto" else framework,
        dry_run=dry_run,
        model=caller.optional_model(analysis) if use_llm else None,
    )

    def file_json(file: skeletons.File) -> Json:
        entry = {
            "path": file.path,
            "domain": file.spec,
            "scenarioCount": file.count,
            "isNew": file.is_new,
        }
        if use_llm:
            entry["writtenByModel"] = file.bodies
        if dry_run:
            entry["content"] = file.added
        return entry

    answer: Json = {
        "framework": generated.framework,
        "dryRun": dry_run,
        "files": [file_json(file) for file in generated.files],
        "summary": {
            "scenarios": sum(file.count for file in generated.files),
            "written": generated.created_count,
            "merged": generated.extended_count,
        },
    }
    if use_llm:
        answer["notes"] = generated.model_notes
    if pages.is_long(answer):
        answer["domains"] = Contents(dict.fromkeys(file.spec for file in generated.files))
    return answer


def generate_change_proposal(
    analysis: WorkTreeAnalysis,
    description: Query,
    slug: Query,
    story_content: Annotated[str, Meta(max_length=100_000)] = "",
) -> Json:
    """Write openspec/changes/<slug>/proposal.md with the code, risk and requirements at stake."""
    plan = planning.write_proposal(analysis, description, slug, story_content)
    steps = [f"Fill in What Changes, and add a delta under specs/ beside {plan.path}."]
    if plan.edits_in_place:
        steps += ["A delta changes only OpenSpec's specs.", *(f"{x}." for x in plan.edits_in_place)]
    return {
        "slug": slug,
        "proposalPath": plan.path,
        **_stakes(plan),
        "requirementsTouched": plan.requirement_count,
        "nextStep": " ".join(steps),
        "specSearchErrors": [],
    }


def annotate_story(analysis: WorkTreeAnalysis, story_file_path: Path, description: Query) -> Json:
    """Write or renew a Risk Context section in a story's Markdown file."""
    plan = planning.annotate_story(analysis, story_file_path, description)
    return {"storyFile": plan.path, **_stakes(plan), "blocked": plan.is_blocked}


def _stakes(plan: planning.WrittenPlan) -> Json:
    return {
        "domainsAffected": plan.specs,
        "functionsFound": plan.function_count,
        "maxRiskScore": plan.highest_risk,
        "riskLevel": plan.risk_level,
        "orientErrors": [plan.search_note] if plan.search_note else [],
    }
