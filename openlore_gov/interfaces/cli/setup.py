"""`openlore setup`: connecting agents and giving them a skill."""

import click

from openlore_gov.decisions.importing import import_pending
from openlore_gov.decisions.store import DecisionStore
from openlore_gov.interfaces.cli.connect import force_option, report
from openlore_gov.interfaces.cli.console import Console, listed, pass_console, reporting
from openlore_gov.interfaces.setup import hooks
from openlore_gov.interfaces.setup.wiring import connections


@click.command("setup")
@click.option(
    "--tools",
    metavar="NAMES",
    multiple=True,
    callback=listed,
    help="claude, opencode, cline, vibe or pi.  [default: the agents whose files are here]",
)
@force_option
@click.option("--dir", "folder", metavar="DIR", help="The same as connect's --folder.")
@click.option("--global", "is_global", is_flag=True, help="Put pi's skill in your home folder.")
@reporting
@pass_console
def command(
    console: Console,
    tools: tuple[str, ...],
    force: bool,
    folder: str | None,
    is_global: bool,
) -> None:
    """Do what connect does, and for claude also install the git hooks."""
    if method := next((name for name in tools if name.lower() in ("gsd", "bmad")), None):
        raise click.UsageError(
            f"{method} is not supported: name the agent that you run it in. See docs/formats.md"
        )
    workspace = console.open(folder)
    site = connections.find_site(
        workspace, is_exact=bool(folder), force=force, with_skills=True, is_pi_global=is_global
    )
    chosen = connections.choose(site, tools)
    names = [host.name for host in chosen]
    if is_global and "pi" not in names:
        raise click.UsageError("--global is only for --tools pi")
    outcome = connections.connect(workspace, site, chosen)
    if "claude-code" in names:
        done = [*hooks.install(workspace.repo), *import_pending(DecisionStore(workspace))]
        outcome.notes.extend([*done, "Installed the git hooks."])
    report(console, outcome, "connect")
