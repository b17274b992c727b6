import sys

import click

from openlore_gov.authoring.repair import fix_links
from openlore_gov.cli.console import Console, pass_console, reporting
from openlore_gov.drift import stale
from openlore_gov.specs.records import Link


@click.command("link")
@click.option("--fix", is_flag=True, help="Make links follow what was moved or renamed.")
@click.option("--dry-run", is_flag=True, help="Show the repairs and write nothing.")
@reporting
@pass_console
def command(console: Console, fix: bool, dry_run: bool) -> None:
    """Repair the links between specs and code.

    The exit code is 1 if a broken link is left, because its target is gone or cannot be told.
    """
    if not fix:
        raise click.UsageError("say what to do: --fix repairs links whose targets have moved")
    workspace = console.open()
    outcome = fix_links(workspace, console.scope(workspace), dry_run=dry_run)
    console.say(*(f"{each.link.source}:{each.link.line}  {each}" for each in outcome.repairs))
    console.say(*(f"Staged {path}" for path in outcome.staged))
    console.say(*(f"Changed {path}. Stage it together with the move." for path in outcome.unstaged))
    for project, link in outcome.broken:
        problem = stale.problem(project, link)
        console.say(f"{link.source}:{link.line}  {problem}. Correct or remove the link by hand.")
    if not (outcome.repairs or outcome.broken):
        console.say("Every link holds.")
    console.data(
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
    sys.exit(1 if outcome.broken else 0)


def _json(link: Link) -> dict[str, object]:
    return {
        "spec": link.spec,
        "requirement": link.requirement or None,
        "target": link.target,
        "file": link.source,
        "line": link.line,
    }
