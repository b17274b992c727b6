"""`openlore init`: setting a repository up."""

import re
import shlex
import sys
from collections.abc import Callable

import click
import msgspec
from msgspec.structs import replace

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links import adoption, editing, suggestions
from openlore_gov.authoring.links.replay import Replay
from openlore_gov.authoring.rules import proposals
from openlore_gov.drift import notes
from openlore_gov.foundation.actors import current_agent
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.wording import counted, first_few
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.interfaces.cli import adr_rules, indexing, link_review
from openlore_gov.interfaces.cli.console import Console, pass_console, reporting
from openlore_gov.interfaces.cli.prompts import agrees
from openlore_gov.interfaces.cli.tool_commands import open_analysis
from openlore_gov.interfaces.reports import links as shown
from openlore_gov.interfaces.setup import account, detection, hooks, workflow
from openlore_gov.interfaces.setup.init import initialise, next_steps
from openlore_gov.interfaces.setup.staging import Uncommitted, uncommitted

# What follows the folder of the links files, or that of the sidecars.
_ONE_OF_MANY = re.compile(r"(?<=/links)/.+|(?<=/openlore)/[^/]+$")
_INSTALLED = "Installed the hooks, which gate each commit, merge and push."
_MAX_LINES_ALIKE, _MAX_PATHS = 3, 5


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
    console.progress("Looking for specs")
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
    _say_first_few(console, [f"Specs: {each.in_words}" for each in detected])
    _say_first_few(console, problems if console.verbose else detection.problems_in_short(every))
    repo, steps = workspace.repo, []
    has_suggestions, past = _link(console, wants, done) if is_guided else (False, None)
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
    if has_suggestions and not yes:  # Late, as it is long and may be left half way.
        due = _review(console, workspace, due)
    found_account = _give_account(console, past) if is_guided and detected else None
    if not (detected or notes.spec_hint(every) or any(x.unreachable_notice for x in every)):
        console.say(*account.without_specs(every[0]))
    if due.paths:
        names = sorted({_ONE_OF_MANY.sub("", path) for path in due.paths})
        steps.insert(0, f"review and commit {first_few(names, _MAX_PATHS, 'more path')}")
    if due.needed:
        steps.insert(0, _step_to_add(due.needed, in_full=console.verbose))
    later = next_steps(workspace)
    if later and not is_guided:
        steps.append("for links and hooks, run: openlore init --yes")
    steps += later
    console.say(*(f"Next: {step}" for step in steps))
    of_specs = {
        "formats": msgspec.to_builtins(detected),
        "problems": problems,
        "account": found_account and account.as_json(found_account),
    }
    console.data({"config": outcome.config, "done": done, "nextSteps": steps} | of_specs)


def _step_to_add(paths: list[str], *, in_full: bool) -> str:
    if in_full or len(paths) <= _MAX_PATHS:
        return f"the links need these too: {shlex.join(['git', 'add', *paths])}"
    listed = first_few(paths, _MAX_PATHS, "more path")
    return f"the links need these too, so stage them: {listed}. To see all, add --verbose"


def _say_first_few(console: Console, lines: list[str]) -> None:
    if console.verbose or len(lines) <= _MAX_LINES_ALIKE + 1:
        console.say(*lines)
    else:
        more = len(lines) - _MAX_LINES_ALIKE
        console.say(
            *lines[:_MAX_LINES_ALIKE], f"... and {more:,} more. To see them, add --verbose."
        )


def _open_analysis(console: Console) -> WorkTreeAnalysis:
    analysis = open_analysis(console)
    if not sys.stderr.isatty():
        analysis.progress = indexing.progress_lines(console)
    return analysis


def _link(
    console: Console, wants: Callable[[str], bool], done: list[str]
) -> tuple[bool, Replay | None]:
    """Returns whether there was anything to suggest, and the replay of the links that it wrote."""
    analysis = _open_analysis(console)
    specs = [(project, spec) for project in analysis.projects for spec in project.spec_paths]
    sizes = {
        "spec": len(specs),
        "requirement": sum(len(project.requirement_names(spec)) for project, spec in specs),
        "link": sum(len(project.links) for project in analysis.projects),
        "ADR": sum(len(project.adrs) for project in analysis.projects),
    }
    if not specs and any(project.unreachable_notice for project in analysis.projects):
        del sizes["spec"], sizes["requirement"]  # There may be many.
    if specs and not sizes["link"]:  # Those are about to be written.
        del sizes["link"]
    done.append(f"Found {', '.join(counted(number, noun) for noun, number in sizes.items())}.")
    console.say(done[-1])
    found = []
    if specs or sizes["ADR"]:
        console.progress("Looking for the code that they describe")
        found = suggestions.suggest(analysis, least_score=editing.PROBABLE)
    adopted = sum(each.is_adopted for each in found)
    if not (adopted and wants(f"Write the {counted(adopted, 'link')} that the evidence supports?")):
        return bool(found), None
    console.progress("Trying the links on past commits")
    outcome = adoption.adopt(analysis, found)
    lines = list(shown.adoption_text(outcome))
    done += lines
    console.say(*lines if console.verbose else lines[:1])  # The account sums up the rest.
    return True, outcome.replay


def _give_account(console: Console, past: Replay | None) -> account.Account:
    console.progress("Looking for requirements that are already false")
    found = account.take(_open_analysis(console), past)
    console.say("", *account.in_words(found))
    if past and past.steps:
        console.say(shown.replay_headline(past))
    if found.example:
        console.say(*account.example_in_words(found.example))
    console.say("")
    return found


def _offer_rules(console: Console, *, may_ask: bool) -> int:
    """Returns how many proposals are left unanswered. A rule can block, so a person must agree."""
    console.progress("Looking for rules on imports")
    found = proposals.propose(analysis := _open_analysis(console))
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
