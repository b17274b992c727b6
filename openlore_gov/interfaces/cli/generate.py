"""`openlore generate`: having a model write specs."""

import os
import sys
from typing import Any

import click
import msgspec
from msgspec.structs import replace

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.specs.pipeline import Generation, GenerationOptions
from openlore_gov.authoring.specs.stage_runner import Stage, StageRunner
from openlore_gov.authoring.specs.writing import WriteMode
from openlore_gov.foundation import llm
from openlore_gov.interfaces.cli.console import (
    Console,
    listed,
    model_options,
    pass_console,
    reporting,
)
from openlore_gov.interfaces.cli.prompts import agrees, choose
from openlore_gov.interfaces.cli.tool_commands import open_analysis
from openlore_gov.interfaces.reports import generation as shown
from openlore_gov.specs import targets
from openlore_gov.specs.project import Project

_ANSWERS: dict[str, WriteMode] = {"m": "merge", "o": "overwrite", "s": "skip"}


@click.command("generate")
@click.option("--domains", multiple=True, callback=listed, help="Write only these specs.")
@click.option("--model", default="", help="The model, in place of the provider's default.")
@click.option("--dry-run", "--plan", is_flag=True, help="Estimate the tokens, and send nothing.")
@click.option("--preview", is_flag=True, help="Ask the model, and show a diff in place of writing.")
@click.option("--merge", is_flag=True, help="Add new requirements to specs that a person wrote.")
@click.option("--overwrite", is_flag=True, help="Replace such specs. A copy is kept beside each.")
@click.option("--no-overwrite", is_flag=True, help="Leave such specs alone, without asking.")
@click.option("--adr", is_flag=True, help="Also write the decisions that the code shows, as ADRs.")
@click.option("--adr-only", is_flag=True, help="Write ADRs and no specs.")
@click.option("--output-dir", metavar="FOLDER", help="In place of the OpenSpec folder.")
@click.option("--force", is_flag=True, help="Ask again for the replies that are kept.")
@click.option(
    "--jobs", type=click.IntRange(1, 32), default=4, help="Requests at once.  [default: 4]"
)
@click.option("-y", "--yes", is_flag=True, help="Start without showing the estimate first.")
@model_options
@reporting
@pass_console
def command(console: Console, /, **flags: Any) -> None:
    """Have a model write specs from the code, each requirement linked to its symbols.

    Replies are kept, so a rerun pays only for what has changed.
    """
    console.data(result := generate(console, **flags))
    sys.exit(2 if result["failures"] else 0)


def generate(
    console: Console,
    *,
    model: str,
    dry_run: bool,
    yes: bool,
    adr: bool,
    adr_only: bool = False,
    domains: tuple[str, ...] = (),
    preview: bool = False,
    merge: bool = False,
    overwrite: bool = False,
    no_overwrite: bool = False,
    output_dir: str | None = None,
    force: bool = False,
    jobs: int = 4,
) -> dict[str, Any]:
    if overwrite and (merge or no_overwrite):
        raise click.UsageError("--overwrite goes without --merge and --no-overwrite")
    analysis = open_analysis(console)
    project, configured = _project(analysis, output_dir), analysis.settings.generation.domains
    options = GenerationOptions(
        domains or (() if configured == "auto" else configured), not adr_only, adr or adr_only
    )
    given: WriteMode = "skip"
    if merge:
        given = "merge"
    elif overwrite:
        given = "overwrite"
    asks = console.can_ask and not yes
    chosen = _model(console, analysis, model, is_needed=not dry_run)
    if dry_run or asks:
        estimate = StageRunner(analysis.workspace.cache, chosen, afresh=force, dry_run=True)
        Generation(analysis, project, estimate, options, lambda path: given).run()
        console.say(*shown.estimate_text(estimate.stages, chosen, adrs=options.adrs))
        is_free = all(each.cached == each.requests for each in estimate.stages)
        if dry_run or not (is_free or agrees("Send this code to the model?")):
            return shown.estimate_json(estimate.stages, chosen)

    def way(path: str) -> WriteMode:
        if not asks or merge or overwrite or no_overwrite:
            return given
        question = f"{path} has a person's text. [m]erge, [o]verwrite or [s]kip"
        return _ANSWERS[choose(question, "mos", "s", "s")]

    def progress(stage: Stage) -> None:
        is_done = stage.cached + stage.answered == stage.requests
        if not console.quiet and sys.stderr.isatty():
            click.echo(f"\r{shown.stage_text(stage)}\x1b[K", err=True, nl=is_done)
        elif not console.quiet and (is_done or stage.answered % (1 + stage.requests // 10) == 0):
            console.notice(shown.stage_text(stage))

    runner = StageRunner(
        analysis.workspace.cache, chosen, jobs=jobs, afresh=force, progress=progress
    )
    generation = Generation(analysis, project, runner, options, way)
    generation.run()
    patch = list(generation.drafts.patch()) if preview else []
    copies = [] if preview else [os.path.relpath(each) for each in generation.write()]
    console.say(
        *patch, *shown.outcome_text(generation, copies, preview=preview, in_full=console.verbose)
    )
    console.say(shown.usage_text(chosen))
    console.notice(*(f"openlore: no usable reply for the {each}" for each in runner.failures))
    return shown.estimate_json(runner.stages, chosen) | {
        "dryRun": False,
        "specs": msgspec.to_builtins(generation.specs),
        "adrs": generation.adrs,
        "files": [] if preview else generation.drafts.paths,
        "copies": copies,
        "patch": "\n".join(patch),
        "notes": generation.notes,
        "failures": runner.failures,
    }


def _model(
    console: Console, analysis: WorkTreeAnalysis, name: str, *, is_needed: bool
) -> llm.Model | None:
    options = console.llm_options(name)
    try:
        return llm.for_project(analysis.workspace, analysis.root, options, analysis.scope.config)
    except llm.NoModelError as error:
        if is_needed:
            raise llm.NoModelError(
                f"{error}. With no model, an agent can write specs: see prepare_spec_generation"
            ) from None
        return None


def _project(analysis: WorkTreeAnalysis, folder: str | None) -> Project:
    if folder is None:
        return analysis.projects[0]
    path = targets.relative(analysis.root, analysis.locate(folder))
    settings = replace(analysis.settings, openspec_path=path)
    return Project(analysis.snapshot, analysis.root, analysis.workspace.cache, settings)
