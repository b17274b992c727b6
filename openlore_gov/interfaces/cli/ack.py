"""`openlore ack`: acknowledging gaps."""

import posixpath
from collections.abc import Callable
from functools import partial

import click

from openlore_gov.authoring.links import ack_pruning
from openlore_gov.authoring.links.ack import Written, acknowledge
from openlore_gov.authoring.links.ack_selection import unstaged_gaps
from openlore_gov.drift.findings import Finding, by_cause
from openlore_gov.drift.gaps import ack_command
from openlore_gov.foundation.wording import counted
from openlore_gov.interfaces.cli.console import Console, pass_console, reporting
from openlore_gov.interfaces.cli.prompts import agrees
from openlore_gov.interfaces.reports import text
from openlore_gov.interfaces.reports.json import acknowledged


@click.command("ack")
@click.argument("target", metavar="[HANDLE|SPEC[#REQUIREMENT]]", required=False)
@click.option("--reason", help="Why the requirement still holds. Required, except with --prune.")
@click.option(
    "--clause",
    "clauses",
    multiple=True,
    help="The requirement's words that still hold. An agent gives one for each requirement.",
)
@click.option("--all", "debt", is_flag=True, help="Every gap, staged or not, and standing debt.")
@click.option(
    "--project", metavar="PATH", help="Only this project, named from the repository's root."
)
@click.option("--prune", is_flag=True, help="Instead, delete those that no verdict can need.")
@reporting
@pass_console
def command(
    console: Console,
    target: str | None,
    reason: str | None,
    clauses: tuple[str, ...],
    debt: bool,
    project: str | None,
    prune: bool,
) -> None:
    """Say that a requirement is still true for code that changed.

    A report gives each finding's handle. With no target, this covers what blocks the staged change,
    and asks about each finding at a terminal. It writes and stages a small file, which lapses when
    that code changes again. The target `rule#ID` makes an exception to the rule of a required
    learning. An agent must also quote the clause, and name what changed in the reason.
    """
    if prune and (target or debt or clauses or reason is not None):
        raise click.UsageError("--prune takes no target, --all or --reason.")
    if reason is None and not prune:
        raise click.UsageError("Missing option '--reason'.")
    workspace = console.open()
    root = project and posixpath.normpath(f"/{project}").lstrip("/")
    scope = console.scope(workspace)
    if reason is None:
        pruned = ack_pruning.prune(workspace, scope, root)
        console.say(f"Deleted {counted(len(pruned), 'acknowledgement')} that no verdict can need.")
        console.data({"pruned": pruned})
        return
    choose: Callable[[list[Finding]], list[Finding]] = list
    if console.can_ask and debt:
        choose = _all_or_none
    elif console.can_ask and target is None:
        choose = partial(_one_by_one, console)
    written = acknowledge(
        workspace, scope, reason, target, clauses=clauses, debt=debt, project=root, choose=choose
    )
    by_file: dict[str, Written] = {}
    for each in written:
        by_file.setdefault(each.file, each)
    for each in by_file.values():
        finding = each.finding
        others = len(each.acknowledgement.also)
        owners = finding.owner_name + (f" and {others:,} more" if others else "")
        subject = "::".join(part for part in (finding.path, finding.symbol) if part)
        by_agent = ", as an agent" if each.acknowledgement.by == "agent" else ""
        console.say(f"Acknowledged {owners} for {subject}{by_agent}. Staged {each.file}")
        if finding.is_still_linked:
            console.say(f"  The link to {subject} has still to be removed.")
    if not written and (target or debt):
        console.say(
            f"Nothing to acknowledge: {target or 'the work tree'} has no open gap.",
            "If a commit of named paths is still blocked, name the acks folder among them.",
        )
    elif not written:
        console.say("Nothing to acknowledge: no gap blocks the staged change.")
        console.say(*_elsewhere(unstaged_gaps(workspace, scope)))
    if not all(each.counts for each in written):
        who = "a rule" if written[0].finding.rule else "the config (ack.by)"
        console.notice(f"openlore: {who} asks for a person, so the finding stays open.")
    rows = [
        acknowledged(each.file, each.finding, each.acknowledgement, each.counts) for each in written
    ]
    console.data({"acknowledged": rows})


def _one_by_one(console: Console, found: list[Finding]) -> list[Finding]:
    chosen = []
    for finding, *sharing in by_cause(found):
        *lines, _suggestion = text.in_full(finding, console.options(), sharing)
        console.say(*lines)
        if agrees(f"Does this reason hold for {finding.handle}?", by_default=False):
            chosen.append(finding)
    return chosen


def _all_or_none(found: list[Finding]) -> list[Finding]:
    gaps, owners = len(found), len({each.owner for each in found})
    question = (
        f"Does this reason hold for {counted(gaps, 'gap')} in {counted(owners, 'requirement')}?"
    )
    return found if gaps == 1 or agrees(question, by_default=False) else []


def _elsewhere(found: list[Finding]) -> list[str]:
    if not found:
        return ["For an older gap, give the handle that openlore drift --all shows."]
    commands = {f"{ack_command(each)}   # {each.owner_name}" for each, *_ in by_cause(found)}
    return [
        "For code that is unstaged or committed, give its handle:",
        *(f"  {each}" for each in sorted(commands)),
    ]
