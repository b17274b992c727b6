"""`openlore guard`: the guard's mode, rules and exceptions."""

import contextlib
import os
import sys

import click
import msgspec

from openlore_gov.foundation.actors import current_agent
from openlore_gov.foundation.config import GuardMode
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.interfaces.cli import prompts
from openlore_gov.interfaces.cli.console import Console, pass_console, reporting
from openlore_gov.learnings.guard import built_in, controls, judge, ruling, starter
from openlore_gov.learnings.guard.saved_state import MAX_OVERRIDE_MINUTES, SavedState
from openlore_gov.learnings.guard.tool_calls import Edit, ToolCall
from openlore_gov.learnings.policy import GUARD_MODES
from openlore_gov.learnings.records import Content
from openlore_gov.learnings.store import LearningStore

_MEANINGS = {
    "off": "no tool call is checked",
    "assist": "a call that breaks a rule is warned of, and runs",
    "enforce": "a call that breaks a rule is blocked",
}


@click.group("guard")
def command() -> None:
    """Hold agents' edits and commands to the required learnings."""


@command.command()
@click.argument(
    "choice", required=False, type=click.Choice([*GUARD_MODES, "default"], case_sensitive=False)
)
@reporting
@pass_console
def mode(console: Console, choice: str | None) -> None:
    """Show or set this clone's mode. `default` follows guard.mode in the committed config."""
    workspace = console.open()
    chosen: GuardMode | None = next((each for each in GUARD_MODES if each == choice), None)
    now = (
        controls.set_mode(workspace, chosen)
        if choice
        else ruling.live_mode(LearningStore(workspace))
    )
    console.say(f"The guard's mode in this clone is {now}: {_MEANINGS[now]}.")
    if not choice:
        console.say("The team's is guard.mode in the config, once committed.")
    if running := SavedState(workspace.private_dir).override:
        console.say(f"An override holds until {running.until}.")
    offered: list[Content] = []
    if now == "enforce":
        store = LearningStore(workspace)
        with contextlib.suppress(OpenloreError, OSError):  # A damaged log must not hide the mode.
            offered = starter.missing(store)
        if offered and choice:
            _offer(console, store, offered)
        elif offered:
            console.say("There are starter rules against destroying work: openlore guard starter")
    about = {"offered": [each.statement for each in offered], "accept": starter.HOW_TO_ACCEPT}
    console.data({"mode": now} | ({"starter": about} if offered else {}))


@command.command("starter")
@click.option("-y", "--yes", is_flag=True, help="Accept them without being asked.")
@reporting
@pass_console
def starter_rules(console: Console, yes: bool) -> None:
    """Offer the starter rules against destroying work, such as by a hard reset."""
    store = LearningStore(console.open())
    if not (offered := starter.missing(store, with_retired=True)):
        console.say("The starter rules are active already.")
    elif yes:
        _accept(console, store, offered)
    else:
        _offer(console, store, offered)
    left = [each.statement for each in starter.missing(store, with_retired=True)]
    accepted = [each.statement for each in offered if each.statement not in left]
    console.data({"accepted": accepted, "offered": left})
    if yes and left:
        sys.exit(1)


def _offer(console: Console, store: LearningStore, offered: list[Content]) -> None:
    console.say("Starter rules against destroying work, which a sync shares with your team:")
    console.say(*(f"  {each.statement}" for each in offered))
    if console.can_ask and not current_agent() and prompts.agrees("Accept them?"):
        _accept(console, store, offered)
    else:
        console.say(f"To accept them, a person runs: {starter.HOW_TO_ACCEPT}")


def _accept(console: Console, store: LearningStore, offered: list[Content]) -> None:
    from openlore_gov.interfaces.cli.learning_output import report_changed

    learnings = starter.accept(store, offered)
    with console.without_json():
        report_changed(console, store, learnings)


@command.command()
@click.option("--command", "line", metavar="TEXT", help="A shell command.")
@click.option("--path", help="A file to be edited.")
@click.option("--text", help="What the edit adds.")
@reporting
@pass_console
def check(console: Console, line: str | None, path: str | None, text: str | None) -> None:
    """Judge a command or an edit without making it. The exit code is 1 if it would be blocked."""
    if path is None and (line is None or text is not None):
        raise click.UsageError("give --command, or --path and perhaps --text")
    edits = (Edit(os.path.abspath(path), text or "", ""),) if path is not None else ()
    found = ruling.check(LearningStore(console.open()), ToolCall(os.getcwd(), line or "", edits))
    decision = found.ruling.decision
    passing = "The guard is off." if found.mode == "off" else "No rule stands against it."
    show = console.notice if decision == "block" and console.quiet else console.say
    show(*(found.ruling.message or passing).split("\n"))
    about = {"decision": decision, "blocked": decision == "block", "mode": found.mode}
    breaches = msgspec.to_builtins(found.breaches)
    console.data(about | {"breaches": breaches, "message": found.ruling.message})
    sys.exit(decision == "block")


@command.command()
@click.argument("action", metavar="[ID]", required=False)
@reporting
@pass_console
def allow(console: Console, action: str | None) -> None:
    """Let a blocked call through once: the one with this id, or else the latest."""
    block = controls.allow(LearningStore(console.open()).outbox, action)
    console.say(f"Allowed once, within {controls.GRANT_MINUTES} minutes: {block.detail}")
    if block.call != block.detail:
        console.say(*(f"    {line}" for line in block.call.splitlines()))
    console.say(f"It was {block.host}'s at {block.time}, and breaks {', '.join(block.learnings)}.")
    console.say("Tell the agent to make the very same call again.")
    console.data({"allowed": msgspec.to_builtins(block)})


@command.command()
@click.option("--reason", default="", help="Why. It goes into the shared log.")
@click.option(
    "--minutes",
    type=click.IntRange(1, MAX_OVERRIDE_MINUTES),
    default=30,
    help="For how long.  [default: 30]",
)
@click.option("--end", is_flag=True, help="End the override now.")
@reporting
@pass_console
def override(console: Console, reason: str, minutes: int, end: bool) -> None:
    """In an emergency, have the guard in this clone only warn for a while."""
    if end and not reason:
        reason = "Ended early."
    made, problems = controls.override(os.getcwd(), reason, 0 if end else minutes)
    console.say("The override has ended." if end else f"Nothing is blocked until {made.until}.")
    console.notice(*problems)
    console.data(msgspec.to_builtins(made))


@command.command()
@click.option("--write", is_flag=True, help="Bring .openlore/rules.yaml in line with the log.")
@reporting
@pass_console
def rules(console: Console, write: bool) -> None:
    """List the rules that hold here."""
    from openlore_gov.interfaces.reports.learnings import describe_rule

    store = LearningStore(console.open())
    staged = controls.write_rules(store) if write else []
    console.say(*(f"Wrote and staged {path}" for path in staged))
    found = {rule.id: rule for rule in reversed(judge.rules(store, [store.workspace.repo.prefix]))}
    rows = [(name, text, "built in") for name, text in built_in.STATEMENTS.items()]
    rows += (
        (rule.id, rule.statement, f"stops {describe_rule(rule)}")
        for rule in reversed(found.values())
    )
    console.say(*(f"{name:<14}  {statement}  ({about})" for name, statement, about in rows))
    listed = [dict(zip(("id", "statement", "about"), each, strict=True)) for each in rows]
    console.data({"rules": listed, "staged": staged})
