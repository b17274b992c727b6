"""`openlore hooks`: installing and running the git hooks."""

import os
import sys
from itertools import chain
from typing import TYPE_CHECKING

import click

from openlore_gov.foundation.workspace import Workspace
from openlore_gov.gates import hooks as gates
from openlore_gov.gates.hook_runs import HookRun
from openlore_gov.interfaces import reports
from openlore_gov.interfaces.cli.console import Console, pass_console, reporting, shared_options
from openlore_gov.interfaces.setup import hook_files, hook_watch

if TYPE_CHECKING:
    from openlore_gov.interfaces.setup.hooks import Status


@click.group("hooks")
def command() -> None:
    """Have git run the gates at each commit, merge and push."""


@command.command()
@reporting
@pass_console
def install(console: Console) -> None:
    """Add the gates to the hooks, and to any hook manager. Hooks that are there keep running."""
    from openlore_gov.decisions.importing import import_pending
    from openlore_gov.decisions.store import DecisionStore
    from openlore_gov.interfaces.setup import hooks

    workspace = console.open()
    console.say(*hooks.install(workspace.repo), *import_pending(DecisionStore(workspace)))
    _report(console, hooks.statuses(workspace.repo), failure=2)


@command.command()
@reporting
@pass_console
def uninstall(console: Console) -> None:
    """Take the gates out of the hooks, and leave the rest as it was."""
    from openlore_gov.interfaces.setup import hooks

    done = hooks.uninstall(console.open().repo)
    console.say(*done or ["No hook of ours is installed."])
    console.data({"done": done})


@command.command()
@reporting
@pass_console
def status(console: Console) -> None:
    """Try each hook, and say whether git runs the gate. The exit code is 1 if not."""
    from openlore_gov.interfaces.setup import hooks

    _report(console, hooks.statuses(console.open().repo), failure=1)


@command.command(context_settings={"ignore_unknown_options": True})
@click.argument("hook", type=click.Choice(gates.HOOKS))
@click.argument("arguments", nargs=-1)
@click.option("--framework", is_flag=True, help="Read the pre-commit framework's variables.")
@click.option("--only", type=click.Choice(["drift", "decisions"]), help="Run one of the two gates.")
@shared_options
@pass_console
def run(
    console: Console, hook: str, arguments: tuple[str, ...], framework: bool, only: str | None
) -> None:
    """Run one hook's gate, with the arguments and input that git gave the hook."""
    if token := os.environ.get(gates.PROBE):
        click.echo(token)
        sys.exit(1)  # Whatever else is in the hook must not run.
    workspace = console.open()
    call = gates.Call(hook, arguments, framework, only)
    if not framework and hook_files.is_only_caller(workspace.repo, hook):
        is_blocked, _ = _judge(console, workspace, call)
    elif framework and hook == "pre-push" and hook_files.gates_this_push(workspace.repo):
        is_blocked = False  # The framework shows one ref, and the hook file gets them all.
    else:
        is_blocked = _judge_once(console, workspace, call)
    sys.exit(1 if is_blocked else 0)


def _judge_once(console: Console, workspace: Workspace, call: gates.Call) -> bool:
    hook_run = HookRun(workspace, call)
    if hook_run.was_blocked:
        console.say("openlore: the gate has already stopped this, for the findings above.")
    remaining = hook_run.remaining()
    if remaining is None:
        return hook_run.was_blocked
    is_blocked, tree = _judge(console, workspace, remaining)
    hook_run.record(tree, is_blocked=is_blocked)
    return is_blocked or hook_run.was_blocked


def _judge(console: Console, workspace: Workspace, call: gates.Call) -> tuple[bool, str]:
    """Whether the gate blocks, and the tree that it judged."""
    is_blocked, tree = False, ""
    verdicts = gates.run(workspace, call, console.scope(workspace))
    for verdict in chain(verdicts, hook_watch.check(workspace, call)):
        if isinstance(verdict, str):
            console.say(f"openlore: {verdict}")
        elif isinstance(verdict, gates.Refusal):
            console.notice(f"openlore: {verdict.lines[0]}", *verdict.lines[1:])
            is_blocked = True
        else:
            if console.verbose or not verdict.is_idle:
                text = reports.render(gates.in_brief(verdict), "text", console.options())
                click.echo(text, nl=False)
            is_blocked |= bool(verdict.blocking)
            tree = verdict.tree
    return is_blocked, tree


def _report(console: Console, statuses: list["Status"], failure: int) -> None:
    for each in statuses:
        (console.say if each.is_active else console.notice)(f"{each.name}: {each.detail}")
    rows = [
        {"name": each.name, "active": each.is_active, "path": each.path, "detail": each.detail}
        for each in statuses
    ]
    console.data({"hooks": rows})
    sys.exit(0 if all(each.is_active for each in statuses) else failure)
