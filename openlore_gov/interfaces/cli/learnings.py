from collections.abc import Callable
from typing import Any

import click
from msgspec.structs import replace

from openlore_gov.foundation.actors import current_actor, require_person
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.wording import counted
from openlore_gov.interfaces.cli.console import Console, F, model_options, pass_console, reporting
from openlore_gov.interfaces.reports import learnings as shown
from openlore_gov.learnings import captures, composing, images, policy, proposing, review
from openlore_gov.learnings.composing import Changes
from openlore_gov.learnings.records import STATUSES, Learning
from openlore_gov.learnings.review import Reviewer, Settlement
from openlore_gov.learnings.store import LearningStore
from openlore_gov.specs.required import TOOLS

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


def _many(*names: str, metavar: str, help: str, **settings: Any) -> Callable[[F], F]:
    return click.option(*names, multiple=True, metavar=metavar, help=help, **settings)


_content = _options(
    _many("--path", "paths", metavar="GLOB", help="It applies to these files."),
    _many("--topic", "topics", metavar="WORDS", help="It applies to tasks with these words."),
    click.option("--everywhere", is_flag=True, help="It applies to the whole project."),
    click.option(
        "--required/--advisory", default=None, help="Whether the guard holds agents to it."
    ),
    _many(
        "--tool",
        "tools",
        metavar="KIND",
        help=f"Stop these: {', '.join(TOOLS)}.",
        type=click.Choice(TOOLS, case_sensitive=False),
    ),
    _many("--command", "commands", metavar="WORDS", help="Stop commands with these words."),
    _many("--added", metavar="TEXT", help="Stop changes that add this text."),
    _many("--added-regex", "regex", metavar="REGEX", help="Stop changes that add a match."),
    _many("--except", "exempt", metavar="GLOB", help="Stop nothing in these files."),
)
_ids = click.argument("names", metavar="ID...", nargs=-1, required=True)
_settling = _options(
    click.option("--statement", help="Use these words."),
    click.option("--replace", is_flag=True, help="Supersede what it conflicts with."),
    click.option("--keep-both", is_flag=True, help="Keep that too. The scopes have to differ."),
    click.option("--compatible", is_flag=True, help="It is no conflict after all."),
    _many("--with", "others", metavar="ID", help="Count this learning as a conflict."),
)


@click.group("learnings")
def command() -> None:
    """Corrections that every teammate's agent is told of, once a person has approved them."""


def open_store(console: Console) -> LearningStore:
    store = LearningStore(console.open())
    proposing.catch_up(store)
    console.notice(*store.shared.problems)
    return store


def told(
    console: Console, store: LearningStore, learnings: list[Learning], staged: list[str]
) -> None:
    for each in learnings:
        console.say(shown.row(each), *(f"  {line}" for line in shown.remarks(store, each)))
    console.say(*written(store, staged))
    if learnings[-1].status == "pending":
        console.say(f"Next, a person runs: openlore learnings approve {learnings[-1].id}")
    elif learnings[-1].status != "declined":
        console.say("To share this: openlore sync")
    rows = [shown.as_json(store, each) | {"staged": staged} for each in learnings]
    console.data(rows[0] if len(rows) == 1 else {"learnings": rows})


def written(store: LearningStore, staged: list[str]) -> list[str]:
    lines = [f"Wrote and staged {path}. Commit it." for path in dict.fromkeys(staged)]
    is_unhooked = bool(lines) and "openlore.python" not in store.workspace.repo.settings
    return lines + ["For it to hold at commit, run: openlore hooks install"] * is_unhooked


@command.command()
@click.argument("statement")
@click.option("--supersedes", metavar="ID", help="The learning that its approval retires.")
@_content
@reporting
@pass_console
def add(console: Console, /, supersedes: str | None, **given: Any) -> None:
    """Propose a learning. It is reviewed as any other is."""
    store = open_store(console)
    older = store.require(supersedes) if supersedes else None
    actor = current_actor(store.workspace.repo)
    learning, is_new = review.add(store, Changes(**given), actor, older)
    console.say(*["This is known already."] * (not is_new))
    told(console, store, [learning], [])


@command.command("list")
@click.option("--status", type=click.Choice(STATUSES, case_sensitive=False), help="Only these.")
@reporting
@pass_console
def list_(console: Console, status: str | None) -> None:
    """List the learnings: proposals first, then the active ones, then the rest."""
    store = open_store(console)
    found = [each for name in STATUSES if status in (None, name) for each in store.having(name)]
    console.say(*map(shown.row, found))
    if not found:
        console.say(
            "There are none. Correct a connected agent, or run: openlore learnings add TEXT",
            "Fetch your teammates' with: openlore sync",
        )
    elif waiting := sum(each.status == "pending" for each in found):
        console.say(f"{counted(waiting, 'proposal')} to review. Run: openlore learnings review")
    if console.as_json:
        console.data({"learnings": [shown.as_json(store, each) for each in found]})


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


def _reviewed(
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
    told(console, store, done, reviewer.staged)


def _settlement(given: dict[str, Any]) -> Settlement:
    """Taken out of the options."""
    chosen = Settlement(**{name: given.pop(name) for name in Settlement.__struct_fields__})
    if chosen.replace + chosen.keep_both + chosen.compatible > 1:
        raise click.UsageError("choose one of --replace, --keep-both and --compatible")
    return chosen


@command.command()
@_ids
@_content
@_settling
@reporting
@pass_console
def approve(console: Console, /, names: tuple[str, ...], **given: Any) -> None:
    """Make a learning active, as it is or with changes. Its statement and scope are shared."""
    settlement = _settlement(given)
    _reviewed(console, names, lambda reviewer, x: reviewer.approve(x, settlement), **given)


@command.command()
@_ids
@_content
@_settling
@reporting
@pass_console
def edit(console: Console, /, names: tuple[str, ...], **given: Any) -> None:
    """Change a learning's words, scope or matcher. This is also how one is promoted."""
    if all(value in (None, (), False) for value in given.values()) and given["required"] is None:
        raise click.UsageError("say what to change, such as --statement or --path")
    settlement = _settlement(given)
    _reviewed(console, names, lambda reviewer, x: reviewer.edit(x, settlement), **given)


@command.command()
@click.argument("name", metavar="ID")
@click.argument("statement")
@_content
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
    _reviewed(console, names, Reviewer.decline)


@command.command()
@_ids
@reporting
@pass_console
def forget(console: Console, names: tuple[str, ...]) -> None:
    """Retire a learning. Its history stays in the log."""
    _reviewed(console, names, Reviewer.forget)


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
def mode(console: Console, choice: str | None, use_llm: bool | None) -> None:
    """Show or set this clone's mode. `default` follows learnings.mode in the committed config."""
    store = LearningStore(console.open())
    if choice or use_llm is not None:
        require_person("changing the mode of learning")
    if choice:
        store.workspace.repo.configure(policy.LEARN, None if choice == "default" else choice)
    if use_llm is not None:
        store.workspace.repo.configure(policy.USE_MODEL, "true" if use_llm else None)
    now, uses_model = store.policy.learning_mode, store.policy.uses_model
    console.say(f"The mode of learning in this clone is {now}: {_MODES[now]}.")
    console.say(*["A model reads each prompt."] * (uses_model and now != "off"))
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
        captures.expire(store.private, 0)
    every = captures.select(store.private)
    found = [(each, images.of(store.private, each.id)) for each in every[-limit:]]
    console.say(*[f"The latest {limit:,} of {len(every):,}."] * (len(every) > limit))
    for capture, own in found:
        console.say(f"{capture.time}  {capture.host}  {capture.session}")
        console.say(*(f"  {line}" for line in shown.turn(capture, own, whole=console.verbose)))
    console.say(*["No capture is kept."] * (not found))
    console.data({"total": len(every), "captures": [shown.turn_json(*each) for each in found]})
