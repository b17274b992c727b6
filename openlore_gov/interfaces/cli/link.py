"""`openlore link`: suggesting, writing and repairing links."""

import sys
from collections.abc import Callable
from typing import Any

import click

from openlore_gov.authoring.links.repair import fix_links
from openlore_gov.drift import stale
from openlore_gov.interfaces.cli.console import (
    Console,
    complete_path,
    listed,
    pass_console,
    reporting,
)
from openlore_gov.specs.records import Link


@click.group("link", invoke_without_command=True)
@click.option("--write", is_flag=True, help="Write the suggestions that the evidence is clear on.")
@click.option("--review", is_flag=True, help="Accept or reject the suggestions one by one.")
@click.option("--fix", is_flag=True, help="Make links follow what was moved or renamed.")
@click.option("--domains", multiple=True, callback=listed, help="Suggest only for these specs.")
@click.option("--dry-run", is_flag=True, help="With --write or --fix: write nothing.")
@reporting
@pass_console
def command(
    console: Console, write: bool, review: bool, fix: bool, domains: tuple[str, ...], dry_run: bool
) -> None:
    """Suggest, write and repair the links between specs and code.

    With --fix, the exit code is 1 if a broken link is left.
    """
    if name := click.get_current_context().invoked_subcommand:
        if write or review or fix or domains or dry_run:
            raise click.UsageError(f"{name} goes without those flags")
        return
    if review and (write or dry_run or console.as_json):
        raise click.UsageError("--review goes without --write, --dry-run and --json")
    all_links_hold = True
    result: dict[str, object] = {}
    if fix:
        all_links_hold, result = _fix(console, dry_run)
    if write or review or not fix:
        result |= _suggest(console, domains, write=write, review=review, dry_run=dry_run)
    console.data(result)
    sys.exit(0 if all_links_hold else 1)


@command.command()
@click.argument("owner", metavar="SPEC[#REQUIREMENT]")
@click.argument("target", shell_complete=complete_path)
@click.option("--advisory", is_flag=True, help="Have it report, and never block.")
@click.option("--lenient", is_flag=True, help="Have it block only on a small edit in place.")
@click.option("--blocking", is_flag=True, help="Have it block on any change, as a new link does.")
@reporting
@pass_console
def add(console: Console, /, owner: str, target: str, **flags: bool) -> None:
    """Link a spec, a requirement or an ADR to a symbol, a path or a glob."""
    from openlore_gov.interfaces.cli.tool_commands import run_tool

    console.say(run_tool(console, "add_link", owner=owner, target=target, **flags)["message"])


@command.command()
@click.argument("owner", metavar="SPEC[#REQUIREMENT]")
@click.argument("target", shell_complete=complete_path)
@reporting
@pass_console
def remove(console: Console, owner: str, target: str) -> None:
    """Remove a link, or reject a suggestion. It is not suggested again."""
    from openlore_gov.interfaces.cli.tool_commands import run_tool

    console.say(run_tool(console, "remove_link", owner=owner, target=target)["message"])


def _page_options(function: Callable[..., None]) -> Callable[..., None]:
    options = (
        click.option("--domains", multiple=True, callback=listed, help="Only these specs."),
        click.option(
            "--requirement",
            "requirements",
            multiple=True,
            metavar="[SPEC#]NAME",
            help="Only this requirement. Repeat it for several.",
        ),
        click.option(
            "--requirements-from",
            type=click.File(encoding="utf-8-sig", errors="replace"),
            help="Only the requirements in this file, one on each line.",
        ),
        click.option(
            "--guessed", is_flag=True, help="Also those with only lenient or advisory links."
        ),
        click.option(
            "--limit", type=click.IntRange(1, 100), help="The most on a page.  [default: 25]"
        ),
    )
    for option in reversed(options):
        function = option(function)
    return function


@command.command()
@_page_options
@click.option("--after", metavar="ID", help="Start after this requirement.")
@reporting
@pass_console
def page(console: Console, /, **given: Any) -> None:
    """Show a page of requirements with no link, each with three candidates."""
    _show_page(console, "list_unlinked", given)


@command.command()
@click.argument("answers", nargs=-1, required=True, metavar="ID=CHOICE...")
@_page_options
@reporting
@pass_console
def answer(console: Console, /, **given: Any) -> None:
    """Answer a page, and show the next.

    A choice is candidates' numbers or targets, joined by commas, or else no-code, skip or reopen.
    The exit code is 1 if an answer was refused. The others are written all the same.
    """
    sys.exit(1 if _show_page(console, "answer_links", given)["errors"] else 0)


@command.command()
@reporting
@pass_console
def finish(console: Console) -> None:
    """Replay the links that answers made, and let them block."""
    from openlore_gov.interfaces.cli.tool_commands import run_tool

    done = run_tool(console, "finish_links")
    console.say(done["message"], *(f"  advisory: {each}" for each in done["advisoryLinks"]))
    if more := done.get("advisoryLinksOmitted"):
        console.say(f"  ... and {more:,} more, under `advisory` in the links files.")


def _show_page(console: Console, name: str, given: dict[str, Any]) -> dict[str, Any]:
    """The JSON is not indented, as that would take a third of the page."""
    from openlore_gov.interfaces.cli.tool_commands import tool_answer
    from openlore_gov.interfaces.reports import link_pages

    if file := given.pop("requirements_from"):
        names = [line.strip() for line in file if line.strip()]
        if not names:
            raise click.UsageError(f"{file.name} names no requirement")
        given["requirements"] = (*given["requirements"], *names)
    found = tool_answer(console, name, **given)
    if console.as_json:
        click.echo(link_pages.compact(found))
    else:
        console.say(*link_pages.page_text(found))
    return found


def _suggest(
    console: Console, domains: tuple[str, ...], *, write: bool, review: bool, dry_run: bool
) -> dict[str, object]:
    from openlore_gov.authoring.links import adoption, suggestions
    from openlore_gov.interfaces.cli import link_review
    from openlore_gov.interfaces.cli.tool_commands import open_analysis
    from openlore_gov.interfaces.reports import links as shown

    analysis = open_analysis(console)
    found = suggestions.suggest(analysis, domains)
    result: dict[str, object] = {"suggestions": [shown.suggestion_json(each) for each in found]}
    if not any(each.spec_paths or each.adrs for each in analysis.projects):
        console.say("There are no specs to link. Write one, or run: openlore generate")
    elif not (found or any(each.spec_paths for each in analysis.projects)):
        console.say("Nothing to suggest: there are no specs, and the ADRs name no unlinked code.")
    elif not found:
        console.say("Nothing to suggest: every requirement has a link, or no code fits it.")
    elif write:
        done = adoption.adopt(analysis, found, dry_run=dry_run)
        if console.verbose:
            for suggestion in done.written:
                console.say(*shown.suggestion_text(suggestion))
        console.say(*shown.adoption_text(done, dry_run=dry_run))
        if not done.written:
            console.say("Next: to go through the suggestions, run: openlore link --review")
        elif not dry_run:
            console.say("Next: commit them. To go through the rest, run: openlore link --review")
        return result | {
            "written": [shown.suggestion_json(each) for each in done.written],
            "files": done.files,
            "replay": shown.replay_json(done.replay),
        }
    elif review:
        link_review.go_through(console, analysis, found)
    else:
        console.say(*shown.suggestions_text(found, in_full=console.verbose))
    return result | ({"written": [], "files": []} if write else {})


def _fix(console: Console, dry_run: bool) -> tuple[bool, dict[str, object]]:
    workspace = console.open()
    outcome = fix_links(workspace, console.scope(workspace), dry_run=dry_run)
    console.say(*(f"{each.link.source}:{each.link.line}  {each}" for each in outcome.repairs))
    console.say(*(f"Staged {path}" for path in outcome.staged))
    console.say(*(f"Changed {path}. Stage it together with the move." for path in outcome.unstaged))
    for project, link in outcome.broken:
        problem = stale.problem(project, link) if link.spec else f"{link.target} does not exist"
        console.say(f"{link.source}:{link.line}  {problem}. Correct or remove the link by hand.")
    if not (outcome.repairs or outcome.broken):
        console.say("Every link holds.")
    return not outcome.broken, (
        {
            "fixed": [
                {"from": _json(each.link), "to": _json(each.fixed) if each.fixed else None}
                for each in outcome.repairs
            ],
            "broken": [_json(link) for _, link in outcome.broken],
            "staged": outcome.staged,
            "unstaged": outcome.unstaged,
        }
    )


def _json(link: Link) -> dict[str, object]:
    return {
        "spec": link.spec,
        "requirement": link.requirement or None,
        "target": link.target,
        "file": link.source,
        "line": link.line,
    }
