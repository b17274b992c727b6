"""`decisions review`: the waiting decisions, one screen each."""

import re

import click
import msgspec

from openlore_gov.decisions import evidence, operations
from openlore_gov.decisions.records import Content, Decision
from openlore_gov.decisions.store import DecisionStore
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.wording import counted
from openlore_gov.interfaces.cli.console import Console
from openlore_gov.interfaces.cli.decision_steps import give_review, write_back
from openlore_gov.interfaces.cli.prompts import choose, prompt
from openlore_gov.interfaces.reports import decisions as shown
from openlore_gov.interfaces.reports.terminal import diff_line

_DIFF_LINES = 40
_FIELDS = ("title", "rationale", "consequences", "requirement", "scope", "files", "domains")
_LISTS = ("files", "domains")


def go_through(
    console: Console, store: DecisionStore, ids: tuple[str, ...], *, everywhere: bool
) -> None:
    waiting = {each.id: each for each in store.ledger.unreviewed()}
    due = [
        each
        for each in waiting.values()
        if everywhere or store.branch.has(each) or store.ledger.status(each) == "conflict"
    ]
    queue = [store.ledger.require(name) for name in ids] or due or list(waiting.values())
    approved = False
    for number, decision in enumerate(queue, 1):
        console.say("", f"[{number}/{len(queue)}]")
        answer = _ask(console, store, decision)
        approved |= answer == "a"
        if answer == "q":
            break
    if not queue:
        console.say("No decision awaits review.")
    elif not ids and (others := len(waiting) - len(queue)):
        console.say(f"{counted(others, 'decision')} from elsewhere can be reviewed with --all.")
    if approved and any(
        store.branch.has(each) and store.status(each) == "approved" for each in store.ledger
    ):
        is_wanted = prompt("Write the approved decisions back now? [Y/n]", "y", "n").lower() != "n"
        if is_wanted:
            write_back(console, store, ())
        else:
            console.say("Next: openlore decisions --sync")
    elif approved:
        console.say("Next: openlore sync")


def _ask(console: Console, store: DecisionStore, decision: Decision) -> str:
    limit: int | None = _DIFF_LINES
    while True:
        console.say(*shown.in_full(store, decision), "")
        diff = evidence.diff(store, decision)
        for line in diff[:limit]:
            click.echo(diff_line(line, console.options().colour))
        more = len(diff) - len(diff[:limit])
        if more:
            console.say(f"... {counted(more, 'more line')}")
        if not diff:
            console.say("No change to its files can be seen from here yet.")
        whole_diff = "whole [d]iff, " if more else ""
        answer = choose(
            f"[a]pprove, [e]dit, [r]eject, [s]kip, {whole_diff}[q]uit", "aersdq", "", "q"
        )
        if answer == "e":
            decision = _edit(console, store, decision)
        elif answer == "d":
            limit = None
        else:
            break
    # The review is of the decision as it was shown: a sync in another window may have changed it.
    if answer == "a":
        give_review(console, store, decision, "approved", "", show_next_step=False)
    elif answer == "r":
        give_review(console, store, decision, "rejected", prompt("Why not", "", ""))
    return answer


def _edit(console: Console, store: DecisionStore, decision: Decision) -> Decision:
    fields = msgspec.structs.asdict(decision.content)
    texts = {name: "\n".join(fields[name]) if name in _LISTS else fields[name] for name in _FIELDS}
    form: str | None = "".join(f"== {name} ==\n{text}\n\n" for name, text in texts.items())
    while form := click.edit(form, require_save=False):
        parts = re.split(rf"(?mi)^== ({'|'.join(_FIELDS)}) ==\s*?$", form)[1:]
        for name, text in zip(map(str.lower, parts[::2]), parts[1::2], strict=True):
            lines = [line.strip() for line in text.splitlines() if line.strip()]
            fields[name] = lines if name in _LISTS else text.strip()
        fields["scope"] = fields["scope"].lower()
        try:
            return operations.edit(store, decision, msgspec.convert(fields, Content))
        except (msgspec.ValidationError, OpenloreError) as error:
            console.notice(f"That cannot be saved: {error}")
            if prompt("Edit it again? [Y/n]", "y", "n").lower() == "n":
                break
    return decision
