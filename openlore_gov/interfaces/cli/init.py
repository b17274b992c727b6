"""`openlore init`: setting a repository up."""

import re
import shlex
from collections.abc import Callable

import click
import msgspec
from msgspec.structs import replace

from openlore_gov.authoring.links import adoption, editing, suggestions
from openlore_gov.authoring.rules import proposals
from openlore_gov.foundation.actors import current_agent
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.wording import counted
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.interfaces.cli import adr_rules, link_review
from openlore_gov.interfaces.cli.console import Console, pass_console, reporting
from openlore_gov.interfaces.cli.prompts import agrees
from openlore_gov.interfaces.cli.tool_commands import open_analysis
from openlore_gov.interfaces.reports import links as shown
from openlore_gov.interfaces.setup import detection, hooks, workflow
from openlore_gov.interfaces.setup.init import initialise, next_steps
from openlore_gov.interfaces.setup.staging import Uncommitted, uncommitted

# What follows the folder of the links files, or that of the sidecars.
_ONE_OF_MANY = re.compile(r"(?<=/links)/.+|(?<=/openlore)/[^/]+$")
_INSTALLED = "Installed the hooks, which gate each commit, merge and push."


@click.command("init")
@click.option("-y", "--yes", is_flag=True, help="Take every step without asking. Accepts no rule.")
@click.option(
    "--action", metavar="OWNER/NAME@REF", help="Where the workflow finds openlore-gov on GitHub."
)
@click.option("--openspec-path", metavar="PATH", help="The OpenSpec folder.  [default: ./openspec]")
@click.option("--force", is_flag=True, help="Start the config afresh. The old one is kept beside.")
@reporting
@pass_console
def command(
    console: Console, yes: bool, action: str | None, openspec_path: str | None, force: bool
) -> None:
    """Guard this repository: a config, links, a replay, rules, the hooks and a workflow.

    With no terminal and no --yes, it writes only the config.
    """
    if console.config:
        raise click.UsageError("init writes the project's own config, so it takes no --config")
    source, workspace = workflow.source(action), console.open()
    before = snapshots.of_work_tree(workspace.objects)
    outcome = initialise(workspace, openspec_path, force=force)
    done = outcome.done
    console.say(*done or ["The config is in place, and git does not ignore it."])
    is_guided = yes or console.can_ask

    def wants(question: str) -> bool:
        return yes or (is_guided and agrees(question))

    def report(*lines: str) -> None:
        console.say(*lines)
        done.extend(lines)

    every = detection.projects_here(workspace)
    detected = [each for project in every for each in detection.detect(project)]
    problems = [each for project in every for each in detection.problems(project, every)]
    console.say(*(f"Specs: {each.in_words}" for each in detected), *problems)
    repo, steps = workspace.repo, []
    has_suggestions = is_guided and _link(console, wants, report)
    if is_guided and (left := _offer_rules(console, may_ask=not (yes or current_agent()))):
        rules = counted(left, "proposed rule")
        steps.append(f"to see and accept {rules} on imports, run: openlore adr rules")
    if not all(hook.is_active for hook in hooks.statuses(repo)) and wants("Install the git hooks?"):
        report(*hooks.install(repo))
        found = hooks.statuses(repo)
        report(
            *[f"{hook.name}: {hook.detail}" for hook in found if not hook.is_active] or [_INSTALLED]
        )
    if (action or workflow.is_on_github(repo)) and workflow.is_missing(repo):
        if source and (action or wants(f"Write {workflow.PATH}?")):
            workflow.write(repo, source)
            report(f"Wrote {workflow.PATH}")
        elif not source:
            steps.append(
                "for a report on pull requests, run: openlore init --action OWNER/NAME@REF"
            )
    due = uncommitted(workspace, before)
    if is_guided and due.stageable:  # The gate reads links from the index.
        repo.stage(due.stageable)
        report(f"Staged {counted(len(due.stageable), 'file')}.")
    if has_suggestions and not yes:  # Last, as it is long and may be left half way.
        due = _review(console, workspace, due)
    if due.paths:
        names = {_ONE_OF_MANY.sub("", path) for path in due.paths}
        steps.insert(0, f"review and commit {', '.join(sorted(names))}")
    if due.needed:
        steps.insert(0, f"the links need these too: {shlex.join(['git', 'add', *due.needed])}")
    later = next_steps(workspace)
    if later and not is_guided:
        steps.append("for links and hooks, run: openlore init --yes")
    steps += later
    console.say(*(f"Next: {step}" for step in steps))
    of_specs = {"formats": msgspec.to_builtins(detected), "problems": problems}
    console.data({"config": outcome.config, "done": done, "nextSteps": steps} | of_specs)


def _link(console: Console, wants: Callable[[str], bool], report: Callable[..., None]) -> bool:
    """Returns whether there was anything to suggest."""
    analysis = open_analysis(console)
    specs = [(project, spec) for project in analysis.projects for spec in project.spec_paths]
    sizes = {
        "spec": len(specs),
        "requirement": sum(len(project.requirement_names(spec)) for project, spec in specs),
        "link": sum(len(project.links) for project in analysis.projects),
        "ADR": sum(len(project.adrs) for project in analysis.projects),
    }
    if not specs and any(project.unreachable_notice for project in analysis.projects):
        del sizes["spec"], sizes["requirement"]  # There may be many.
    report(f"Found {', '.join(counted(number, noun) for noun, number in sizes.items())}.")
    found = []
    if specs or sizes["ADR"]:
        found = suggestions.suggest(analysis, least_score=editing.PROBABLE)
    adopted = sum(each.is_adopted for each in found)
    if adopted and wants(f"Write the {counted(adopted, 'link')} that the evidence supports?"):
        report(*shown.adoption_text(adoption.adopt(analysis, found)))
    return bool(found)


def _offer_rules(console: Console, *, may_ask: bool) -> int:
    """Returns how many proposals are left unanswered. A rule can block, so a person must agree."""
    found = proposals.propose(analysis := open_analysis(console))
    return len(found) - (adr_rules.go_through(console, analysis, found) if may_ask else 0)


def _review(console: Console, workspace: Workspace, due: Uncommitted) -> Uncommitted:
    found = suggestions.suggest(analysis := open_analysis(console))
    question = f"Review {counted(len(found), 'other suggestion')} now?"
    if not (found and agrees(question, by_default=False)):
        return due
    link_review.go_through(console, analysis, found)
    more = uncommitted(workspace, analysis.snapshot)
    workspace.repo.stage(more.stageable)
    return replace(more, paths=sorted({*due.paths, *more.paths}))
