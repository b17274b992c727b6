"""The tools that write from specs and plans: tests, change proposals and stories."""

from typing import Annotated, Literal

from msgspec import Meta

from openlore_gov.analysis.briefing import Briefing, brief
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.scenarios import bodies, matching, scenario_coverage, skeletons
from openlore_gov.authoring.scenarios.scenario_coverage import Case
from openlore_gov.authoring.specs import audit, plans
from openlore_gov.graph import risk
from openlore_gov.interfaces.mcp.tools import answers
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
    found = scenario_coverage.coverage(analysis, domains, test_dirs, discover=discover)
    cases = [each for each in found.cases if not each.is_skipped]
    notes = (
        matching.match(analysis, caller.optional_model(analysis), cases, test_dirs)
        if use_llm
        else []
    )
    covered = [each for each in cases if each.test]
    stale = audit.stale(analysis) if cases else {}

    def case(each: Case) -> Json:
        about = {
            "domain": each.label,
            "requirement": each.requirement,
            "scenarioName": each.scenario.name,
        }
        how = "tag" if each.is_tagged else "llm" if each.model else "name"
        test = {"testFile": each.test, "discoveredBy": how} if each.test else {}
        test |= {"model": each.model, "reason": each.reason} if each.model else {}
        return {
            **about,
            "specFile": each.path,
            **test,
            **({"skeleton": each.skeleton} if each.skeleton else {}),
        }

    def domain(spec: str) -> Json:
        total, done = (sum(x.label == spec for x in each) for each in (cases, covered))
        return {
            "total": total,
            "covered": done,
            "percent": _percent(done, total),
            "hasDrift": spec in stale,
        }

    specs = dict.fromkeys(each.label for each in cases)
    return {
        "timestamp": answers.now(),
        "totalScenarios": len(cases),
        "taggedScenarios": sum(each.is_tagged for each in covered),
        "discoveredScenarios": sum(not each.is_tagged for each in covered),
        "coveredScenarios": len(covered),
        "skippedScenarios": len(found.cases) - len(cases),
        "coveragePercent": _percent(len(covered), len(cases)),
        "byDomain": {spec: domain(spec) for spec in specs},
        "covered": [case(each) for each in covered],
        "uncovered": [case(each) for each in cases if not each.test],
        "staleDomains": [spec for spec in stale if spec in specs],
        "belowThreshold": 100 * len(covered) < min_coverage * (len(cases) or 1),
        "problems": found.problems + notes,
    }


def _percent(part: int, whole: int) -> float:
    return round(100 * part / (whole or 1), 1)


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
    chosen = skeletons.likely_framework(analysis) if framework == "auto" else framework
    writer = bodies.Writer(analysis, caller.optional_model(analysis), chosen) if use_llm else None
    files = skeletons.generate(analysis, domains, chosen, dry_run=dry_run, writer=writer)
    merged = 0 if dry_run else sum(not each.is_new for each in files)
    return {
        "framework": chosen,
        "dryRun": dry_run,
        "files": [
            {"path": x.path, "domain": x.spec, "scenarioCount": x.count, "isNew": x.is_new}
            | ({"writtenByModel": x.bodies} if writer else {})
            | ({"content": x.added} if dry_run else {})
            for x in files
        ],
        "summary": {
            "scenarios": sum(each.count for each in files),
            "written": 0 if dry_run else len(files) - merged,
            "merged": merged,
        },
        **({"notes": writer.notes} if writer else {}),
    }


def generate_change_proposal(
    analysis: WorkTreeAnalysis,
    description: Query,
    slug: Query,
    story_content: Annotated[str, Meta(max_length=100_000)] = "",
) -> Json:
    """Write openspec/changes/<slug>/proposal.md with the code, risk and requirements at stake."""
    briefing = brief(analysis, description)
    path = plans.propose(analysis, briefing, description, slug, story_content)
    return {
        "slug": slug,
        "proposalPath": path,
        **_stakes(analysis, briefing),
        "requirementsTouched": len(plans.requirements(analysis, briefing)),
        "nextStep": f"Fill in What Changes, and add a delta under specs/ beside {path}.",
        "specSearchErrors": [],
    }


def annotate_story(analysis: WorkTreeAnalysis, story_file_path: Path, description: Query) -> Json:
    """Write or renew a Risk Context section in a story's Markdown file."""
    briefing = brief(analysis, description)
    path = plans.annotate(analysis, briefing, story_file_path)
    stakes = _stakes(analysis, briefing)
    return {"storyFile": path, **stakes, "blocked": stakes["riskLevel"] == "critical"}


def _stakes(analysis: WorkTreeAnalysis, briefing: Briefing) -> Json:
    score = plans.highest_risk(analysis, briefing)
    return {
        "domainsAffected": list(
            dict.fromkeys(spec for spec, _ in plans.requirements(analysis, briefing))
        ),
        "functionsFound": len(briefing.hits),
        "maxRiskScore": score,
        "riskLevel": risk.level_of(score) if briefing.hits else "unknown",
        "orientErrors": [briefing.search.note] * bool(briefing.search.note),
    }
