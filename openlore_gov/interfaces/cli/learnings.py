"""`openlore learnings`: proposing, listing and reviewing learnings."""

from collections.abc import Callable
from typing import Any, Literal

import click
from msgspec.structs import replace

from openlore_gov.foundation.actors import current_actor, require_person
from openlore_gov.foundation.config import LearningMode
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.wording import counted
from openlore_gov.interfaces.cli.console import Console, F, model_options, pass_console, reporting
from openlore_gov.interfaces.cli.learning_output import report_changed
from openlore_gov.interfaces.reports import learnings as shown
from openlore_gov.learnings import captures, composing, images, operations, policy, review
from openlore_gov.learnings.composing import Changes
from openlore_gov.learnings.records import STATUSES, Learning, Status
from openlore_gov.learnings.review import Reviewer, Settlement
from openlore_gov.learnings.store import LearningStore
from openlore_gov.specs.rule_matching import TOOLS

_MODES = {
    "off": "no prompt is captured, and nothing is proposed",
    "proposal": "a correction waits for your review",
    "automatic": "a plain correction of yours is approved at once, and shared at the next sync",
}


def _options(*options: Callable[[F], F]) -> Callable[[F], F]:
    def add(function: F) -> F:
        for option in reversed(options):
            function = option(function)
        return function

    return add


def _repeatable(*names: str, metavar: str, help: str, **settings: Any) -> Callable[[F], F]:
    return click.option(*names, multiple=True, metavar=metavar, help=help, **settings)


_content_options = _options(
    _repeatable("--path", "paths", metavar="GLOB", help="It applies to these files."),
    _repeatable("--topic", "topics", metavar="WORDS", help="It applies to tasks with these words."),
    click.option("--everywhere", is_flag=True, help="It applies to the whole project."),
    click.option(
        "--required/--advisory", default=None, help="Whether the guard holds agents to it."
    ),
    _repeatable(
        "--tool",
        "tools",
        metavar="KIND",
        help=f"Stop these: {', '.join(TOOLS)}.",
        type=click.Choice(TOOLS, case_sensitive=False),
    ),
    _repeatable("--command", "commands", metavar="WORDS", help="Stop commands with these words."),
    _repeatable("--added", metavar="TEXT", help="Stop changes that add this text."),
    _repeatable("--added-regex", "regex", metavar="REGEX", help="Stop changes that add a match."),
    _repeatable("--except", "exempt", metavar="GLOB", help="Stop nothing in these files."),
)
_ids = click.argument("names", metavar="ID...", nargs=-1, required=True)
_settlement_options = _options(
    click.option("--statement", help="Use these words."),
    click.option("--replace", is_flag=True, help="Supersede what it conflicts with."),
    click.option("--keep-both", is_flag=True, help="Keep that too. The scopes have to differ."),
    click.option("--compatible", is_flag=True, help="It is no conflict after all."),
    _repeatable("--with", "others", metavar="ID", help="Count this learning as a conflict."),
)


@click.group("learnings")
def command() -> None:
    """Corrections that every teammate's agent is told of, once a person has approved them."""


def open_store(console: Console) -> LearningStore:
    store = operations.open_store(console.open())
    console.notice(*store.shared.problems)
    return store


@command.command()
@click.argument("statement")
@click.option("--supersedes", metavar="ID", help="The learning that its approval retires.")
@_content_options
@reporting
@pass_console
def add(console: Console, /, supersedes: str | None, **given: Any) -> None:
    """Propose a learning. It is reviewed as any other is."""
    store = open_store(console)
    older = store.require(supersedes) if supersedes else None
    actor = current_actor(store.workspace.repo)
    learning, is_new = review.add(store, Changes(**given), actor, older)
    if not is_new:
        console.say("This is known already.")
    report_changed(console, store, [learning])


@command.command("list")
@click.option("--status", type=click.Choice(STATUSES, case_sensitive=False), help="Only these.")
@reporting
@pass_console
def list_(console: Console, status: Status | None) -> None:
    """List the learnings: proposals first, then the active ones, then the rest."""
    store = open_store(console)
    learnings = operations.list_learnings(store, status)
    console.say(*map(shown.row, learnings))
    if not learnings:
        console.say(
            "There are none. Correct a connected agent, or run: openlore learnings add TEXT",
            "Fetch your teammates' with: openlore sync",
        )
    elif waiting := sum(each.status == "pending" for each in learnings):
        console.say(f"{counted(waiting, 'proposal')} to review. Run: openlore learnings review")
    if console.as_json:
        console.data({"learnings": [shown.as_json(store, each) for each in learnings]})


@command.command()
@click.argument("name", metavar="ID")
@reporting
@pass_console
def show(console: Console, name: str) -> None:
    """Show a learning with its history, and the conversation and images that it came from."""
    store = open_store(console)
    learning = store.require(name)
    console.say(*shown.in_full(store, learning, whole=console.verbose))
    evidence = [shown.turn_json(*each) for each in shown.evidence(store, learning)]
    console.data(shown.as_json(store, learning) | {"evidence": evidence})


def _review_each(
    console: Console,
    names: tuple[str, ...],
    act: Callable[[Reviewer, Learning], Learning],
    **given: Any,
) -> None:
    store, changes = open_store(console), Changes(**given)
    reviewer, done = Reviewer(store, current_actor(store.workspace.repo)), list[Learning]()
    if len(names) > 1 and changes.statement:
        raise click.UsageError("--statement is for one learning")
    for name in [store.require(each).id for each in names]:
        learning = store.require(name)
        content = composing.changed(store.workspace.repo, learning.content, changes)
        try:
            done.append(act(reviewer, replace(learning, content=content)))
        except OpenloreError:
            console.say(*map(shown.row, done))
            raise
    report_changed(console, store, done, reviewer)


def _settlement(given: dict[str, Any]) -> Settlement:
    """Remove the options that settle a conflict from `given`, and return them."""
    chosen = Settlement(**{name: given.pop(name) for name in Settlement.__struct_fields__})
    if [chosen.replace, chosen.keep_both, chosen.compatible].count(True) > 1:
        raise click.UsageError("choose one of --replace, --keep-both and --compatible")
    return chosen


@command.command()
@_ids
@_content_options
@_settlement_options
@reporting
@pass_console
def approve(console: Console, /, names: tuple[str, ...], **given: Any) -> None:
    """Make a learning active, as it is or with changes. Its statement and scope are shared."""
    settlement = _settlement(given)
    _review_each(console, names, lambda reviewer, each: reviewer.approve(each, settlement), **given)


@command.command()
@_ids
@_content_options
@_settlement_options
@reporting
@pass_console
def edit(console: Console, /, names: tuple[str, ...], **given: Any) -> None:
    """Change a learning's words, scope or matcher. This is also how one is promoted."""
    if all(value in (None, (), False) for value in given.values()) and given["required"] is None:
        raise click.UsageError("say what to change, such as --statement or --path")
    settlement = _settlement(given)
    _review_each(console, names, lambda reviewer, each: reviewer.edit(each, settlement), **given)


@command.command()
@click.argument("name", metavar="ID")
@click.argument("statement")
@_content_options
@click.pass_context
@reporting
def supersede(context: click.Context, /, name: str, **given: Any) -> None:
    """Propose a learning in place of an active one, whose scope it takes unless given another."""
    context.invoke(add, supersedes=name, **given)


@command.command()
@_ids
@reporting
@pass_console
def decline(console: Console, names: tuple[str, ...]) -> None:
    """Turn a proposal down. Nothing of it is shared, and it is not proposed again."""
    _review_each(console, names, Reviewer.decline)


@command.command()
@_ids
@reporting
@pass_console
def forget(console: Console, names: tuple[str, ...]) -> None:
    """Retire a learning. Its history stays in the log."""
    _review_each(console, names, Reviewer.forget)


@command.command("review")
@click.option(
    "--use-llm", is_flag=True, help="Send a model the captured prompts, and ask it about conflicts."
)
@model_options
@reporting
@pass_console
def review_(console: Console, use_llm: bool) -> None:
    """Go through the proposals and the conflicts. With --json they are only listed."""
    from openlore_gov.interfaces.cli import learning_review

    learning_review.go_through(console, open_store(console), use_llm=use_llm)


@command.command()
@click.argument(
    "choice",
    required=False,
    type=click.Choice([*policy.LEARNING_MODES, "default"], case_sensitive=False),
)
@click.option(
    "--use-llm/--no-use-llm", default=None, help="Have a model read each prompt, in the background."
)
@reporting
@pass_console
def mode(
    console: Console, choice: LearningMode | Literal["default"] | None, use_llm: bool | None
) -> None:
    """Show or set this clone's mode. `default` follows learnings.mode in the committed config."""
    store = LearningStore(console.open())
    if choice:
        operations.set_mode(store.workspace, None if choice == "default" else choice)
    if use_llm is not None:
        operations.set_uses_model(store.workspace, use_llm)
    now, uses_model = store.policy.learning_mode, store.policy.uses_model
    console.say(f"The mode of learning in this clone is {now}: {_MODES[now]}.")
    if uses_model and now != "off":
        console.say("A model reads each prompt.")
    console.data({"mode": now, "useLlm": uses_model})


@command.command("captures")
@click.option("--limit", type=click.IntRange(1), default=50, help="The latest.  [default: 50]")
@click.option("--clear", is_flag=True, help="Delete them all, with their images.")
@reporting
@pass_console
def captures_(console: Console, limit: int, clear: bool) -> None:
    """Show the prompts, replies and images that this clone keeps."""
    store = open_store(console)
    if clear:
        require_person("deleting the captures")
        captures.expire(store.outbox, 0)
    kept = captures.select(store.outbox)
    latest = [(capture, images.of(store.outbox, capture.id)) for capture in kept[-limit:]]
    if len(kept) > limit:
        console.say(f"The latest {limit:,} of {len(kept):,}.")
    for capture, attached in latest:
        console.say(f"{capture.time}  {capture.host}  {capture.session}")
        console.say(*(f"  {line}" for line in shown.turn(capture, attached, whole=console.verbose)))
    if not latest:
        console.say("No capture is kept.")
    console.data({"total": len(kept), "captures": [shown.turn_json(*each) for each in latest]})
