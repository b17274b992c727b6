"""Tying an agent's proposal to the prompt that it came from. A tool call names no conversation."""

from openlore_gov.learnings import asking, captures, detection
from openlore_gov.learnings.captures import Capture
from openlore_gov.learnings.keywords import terms_of
from openlore_gov.learnings.outbox import timestamp
from openlore_gov.learnings.records import Learning
from openlore_gov.learnings.store import LearningStore

_LONGEST_TURN_SECONDS = 3600


def prompt_behind(store: LearningStore, statement: str) -> Capture | None:
    """Of each conversation's latest prompt, the correction with most of the statement's words."""
    where = (
        "id IN (SELECT max(id) FROM captures WHERE role = 'user' AND time > ? "
        "GROUP BY host, session)"
    )
    latest = captures.select(store.outbox, where, timestamp(-_LONGEST_TURN_SECONDS))
    terms = terms_of(statement)
    shared = {each: len(terms & terms_of(each.text)) for each in reversed(latest)}
    likely = [each for each, count in shared.items() if count and asking.may_correct(each.text)]
    return max(likely, key=shared.__getitem__, default=None)


def withdraw_reworded(store: LearningStore, prompt: Capture, reworded: Learning) -> None:
    """Withdraw what the patterns proposed from a prompt, now that the agent has worded that rule.

    A proposal that a person has edited stays, and so does one for another rule in the prompt.
    """
    found, terms = detection.outright(prompt.text), terms_of(reworded.content.statement)
    for each in store.with_status("pending"):
        source, statement = each.source, each.content.statement
        if source and (source.kind, source.capture) == ("prompt", prompt.id):
            own = terms_of(statement)
            is_untouched = statement in found and not each.content.required
            if is_untouched and 2 * len(own & terms) > len(own):
                store.withdraw(each)
