"""`openlore test`: scenario coverage, and skeletons of missing tests."""

import sys
from typing import get_args

import click

from openlore_gov.authoring.scenarios.skeletons import Framework
from openlore_gov.foundation.wording import counted
from openlore_gov.interfaces.cli.console import (
    Console,
    listed,
    model_options,
    pass_console,
    reporting,
)
from openlore_gov.interfaces.cli.tool_commands import run_tool

_SHOWN = 20


@click.command("test")
@click.option("--domains", multiple=True, callback=listed, help="Only these specs.")
@click.option("--test-dirs", multiple=True, callback=listed, help="Look for tests only here.")
@click.option("--discover", is_flag=True, help="Also count a test that is named like a scenario.")
@click.option(
    "--min-coverage", type=click.FloatRange(0, 100), help="Exit with 1 below this percentage."
)
@click.option("--generate", is_flag=True, help="Write a failing test for each scenario with none.")
@click.option(
    "--framework",
    type=click.Choice(("auto", *get_args(Framework)), case_sensitive=False),
    help="For --generate.  [default: auto]",
)
@click.option("--dry-run", is_flag=True, help="With --generate: show the tests and write nothing.")
@click.option(
    "--use-llm",
    is_flag=True,
    help="Have a model match untagged tests, or with --generate write them.",
)
@model_options
@reporting
@pass_console
def command(
    console: Console,
    /,
    domains: tuple[str, ...],
    test_dirs: tuple[str, ...],
    discover: bool,
    min_coverage: float | None,
    generate: bool,
    framework: str | None,
    dry_run: bool,
    use_llm: bool,
) -> None:
    """Report which scenarios have a tagged test. It runs no tests."""
    if generate and (test_dirs or discover or min_coverage):
        raise click.UsageError("--generate goes without --test-dirs, --discover and --min-coverage")
    if (framework or dry_run) and not generate:
        raise click.UsageError("--framework and --dry-run go with --generate")
    if generate:
        _generate(console, domains, framework, dry_run, use_llm)
        return
    coverage = run_tool(
        console,
        "get_test_coverage",
        domains=domains,
        testDirs=test_dirs,
        discover=discover,
        minCoverage=min_coverage,
        useLlm=use_llm,
    )
    for name, each in coverage["byDomain"].items():
        lags = ", and the spec lags its code" if each["hasDrift"] else ""
        console.say(f"{name}: {each['covered']:,} of {each['total']:,}{lags}")
    for each in (each for each in coverage["covered"] if "model" in each):
        match = f"{each['testFile']}, says {each['model']}: {each['reason']}"
        console.say(f"  {_name(each)}: {match}")
    shown = coverage["uncovered"][: None if console.verbose else _SHOWN]
    for each in shown:
        state = f"unwritten at {each['skeleton']}" if "skeleton" in each else "no test"
        console.say(f"  {_name(each)}: {state}")
    if more := len(coverage["uncovered"]) - len(shown):
        console.say(f"  ... and {more:,} more. To see them, add --verbose.")
    console.say(
        f"{coverage['coveredScenarios']:,} of {counted(coverage['totalScenarios'], 'scenario')} "
        f"covered ({coverage['coveragePercent']}%)."
    )
    if any("skeleton" not in each for each in coverage["uncovered"]):
        console.say("For skeletons of the missing tests, run: openlore test --generate")
    console.notice(*coverage["problems"])
    if coverage["belowThreshold"]:
        console.notice(f"Coverage is under {min_coverage or 0:g}%.")
    sys.exit(1 if coverage["belowThreshold"] else 0)


def _name(case: dict[str, str]) -> str:
    return f"{case['domain']} › {case['requirement']} › {case['scenarioName']}"


def _generate(
    console: Console, domains: tuple[str, ...], framework: str | None, dry_run: bool, use_llm: bool
) -> None:
    answer = run_tool(
        console,
        "generate_tests",
        domains=domains,
        framework=framework,
        dryRun=dry_run,
        useLlm=use_llm,
    )
    files = answer["files"]
    for each in files:
        bodies = each.get("writtenByModel", 0)
        kinds = f" ({bodies:,} by a model, {counted(each['scenarioCount'] - bodies, 'skeleton')})"
        console.say(
            f"{'Would write' if dry_run else 'Wrote'} {counted(each['scenarioCount'], 'test')} "
            f"to {each['path']}{kinds if use_llm else ''}"
        )
        console.say(*each.get("content", "").splitlines())
    if not files:
        console.say("No scenario lacks a test or a skeleton.")
    if any(each.get("writtenByModel") for each in files):
        console.say("Nothing has run the model's tests. Read them before you do.")
    console.notice(*answer.get("notes", ()))
