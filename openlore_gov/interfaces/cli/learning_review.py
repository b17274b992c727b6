"""`learnings review`: the proposals and the conflicts, one screen each."""

from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from openlore_gov.foundation.actors import current_actor
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.interfaces.cli.console import Console
from openlore_gov.interfaces.cli.learning_output import report_staged_rules
from openlore_gov.interfaces.cli.prompts import choose, prompt
from openlore_gov.interfaces.reports import learnings as shown
from openlore_gov.learnings import advice, composing, conflicts, proposing
from openlore_gov.learnings.composing import Changes
from openlore_gov.learnings.records import Learning
from openlore_gov.learnings.review import Reviewer, Settlement
from openlore_gov.learnings.store import LearningStore

if TYPE_CHECKING:
    from openlore_gov.foundation.llm import OptionalModel

_SETTLEMENTS = {
    "a": Settlement(),
    "r": Settlement(replace=True),
    "b": Settlement(keep_both=True),
    "n": Settlement(compatible=True),
}


def go_through(console: Console, store: LearningStore, *, use_llm: bool) -> None:
    reviewer = None if console.as_json else Reviewer(store, current_actor(store.workspace.repo))
    optional_model: OptionalModel | None = None
    if use_llm or store.policy.uses_model:
        reader, optional_model = proposing.model_reader(store, console.llm_options())
        proposing.examine(store, reader, again=use_llm)
    queue = store.with_status("pending") + conflicts.unsettled(store.shared.active)
    rows = []
    has_shared = False
    for number, learning in enumerate(queue, 1):
        if store.require(learning.id).status != learning.status:  # An earlier answer settled it.
            continue
        advised = advice.on_conflicts(store, optional_model, learning) if optional_model else []
        rows.append(shown.as_json(store, learning) | {"advice": msgspec.to_builtins(advised)})
        console.say("", f"[{number}/{len(queue)}]")
        answer = _ask(console, store, reviewer, learning, advised) if reviewer else ""
        has_shared |= answer in _SETTLEMENTS or answer == "f"
        if answer == "q":
            break
    if optional_model:
        console.notice(*optional_model.failures)
    if not queue:
        console.say("No learning awaits review.")
    if reviewer:
        report_staged_rules(console, reviewer)
    if has_shared:
        console.say("To share this: openlore sync")
    console.data({"learnings": rows})


def _ask(
    console: Console,
    store: LearningStore,
    reviewer: Reviewer,
    learning: Learning,
    advised: list[advice.Conflict],
) -> str:
    """Act on the person's answer and return its letter, or "f" if an active one was forgotten."""
    while True:
        console.say(*shown.in_full(store, learning, whole=console.verbose))
        for each in advised:
            console.say(f"  A model sees a conflict with {shown.row(store.require(each.id))}")
            console.say(f"    Its advice is {each.advice}: {each.reason}")
        others = [each.id for each in advised if store.require(each.id).status == "active"]
        if others or shown.conflicting(store, learning):
            choices = "[r]eplace the old, keep the [o]ld, keep [b]oth, [n]o conflict, [e]dit"
            answer = choose(f"{choices}, [s]kip, [q]uit", "robnesq", "", "q")
        else:
            answer = choose("[a]pprove, [e]dit, [d]ecline, [s]kip, [q]uit", "aedsq", "", "q")
        try:
            if answer in "eb":
                learning = _edited(store, learning, with_words=answer == "e")
            if answer == "e":
                if learning.status == "pending":
                    learning = store.keep(learning)
                continue
            if answer in _SETTLEMENTS:
                settlement = replace(_SETTLEMENTS[answer], others=others)
                console.say(shown.row(reviewer.approve(learning, settlement)))
            elif answer in "do":
                console.say(shown.row(reviewer.forget(learning)))
                return "f" if learning.status == "active" else answer
            return answer
        except OpenloreError as error:
            console.notice(f"openlore: {error}", "")


def _edited(store: LearningStore, learning: Learning, *, with_words: bool) -> Learning:
    """An empty answer keeps what is there."""
    statement = prompt("Statement [as it is]", "", "") if with_words else ""
    scope = prompt(f"Paths, or * for everywhere [{learning.content.scope}]", "", "")
    changes = Changes(
        statement=statement or None,
        everywhere=scope == "*",
        paths=[] if scope == "*" else [path.rstrip(",") for path in scope.split()],
    )
    return replace(
        learning, content=composing.changed(store.workspace.repo, learning.content, changes)
    )
