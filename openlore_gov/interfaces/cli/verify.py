"""`openlore verify`: having a model check requirements against their code."""

import sys

import click
import msgspec

from openlore_gov.authoring.specs.stage_runner import StageRunner
from openlore_gov.authoring.specs.verifying import verify
from openlore_gov.foundation import llm
from openlore_gov.foundation.wording import counted
from openlore_gov.interfaces.cli.console import (
    Console,
    listed,
    model_options,
    pass_console,
    reporting,
)
from openlore_gov.interfaces.cli.tool_commands import open_analysis
from openlore_gov.interfaces.reports.generation import usage_text


@click.command("verify")
@click.option("--samples", type=click.IntRange(1), default=5, help="Files to try.  [default: 5]")
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    default=0.7,
    help="The share of requirements that must hold.  [default: 0.7]",
)
@click.option("--files", multiple=True, callback=listed, help="These files, in place of a sample.")
@click.option("--domains", multiple=True, callback=listed, help="Only these specs.")
@click.option("--model", default="", help="The model, in place of the provider's default.")
@model_options
@reporting
@pass_console
def command(
    console: Console,
    samples: int,
    threshold: float,
    files: tuple[str, ...],
    domains: tuple[str, ...],
    model: str,
) -> None:
    """Ask a model whether requirements are true of the code that they link to.

    Under the threshold the exit code is 1, unless --json is given.
    """
    analysis, options = open_analysis(console), console.llm_options(model)
    chosen = llm.for_project(analysis.workspace, analysis.root, options, analysis.scope.config)
    runner = StageRunner(analysis.workspace.cache, chosen, jobs=4)
    report = verify(
        analysis, runner, samples=samples, threshold=threshold, files=files, domains=domains
    )
    for result in report.results:
        held = sum(each.verdict == "holds" for each in result.requirements)
        console.say(f"{result.file}: {held} of {counted(len(result.requirements), 'requirement')}")
        for each in result.requirements:
            if console.verbose or each.verdict != "holds":
                console.say(f"  {each.verdict}: {each.domain} › {each.requirement}. {each.reason}")
            if each.verdict == "contradicted":
                console.say(f"    | {each.quote}")
        console.say(*(f"  not stated: {each}" for each in result.missing))
    is_judged = any(
        each.verdict != "unclear" for result in report.results for each in result.requirements
    )
    share = f"{report.score:.0%} of what the model could judge holds"
    console.say(
        f"{report.verdict}: {share if is_judged else 'the model could judge nothing'}, in "
        f"{len(report.results):,} of {counted(report.linked_files, 'linked file')}.",
        usage_text(chosen),
    )
    console.data(msgspec.to_builtins(report) | {"model": chosen.name})
    sys.exit(1 if report.verdict == "regenerate" and not console.as_json else 0)
