"""What the `learnings` commands print once they have changed something."""

from openlore_gov.interfaces.cli.console import Console
from openlore_gov.interfaces.reports import learnings as shown
from openlore_gov.learnings.records import Learning
from openlore_gov.learnings.review import Reviewer
from openlore_gov.learnings.store import LearningStore


def report_changed(
    console: Console,
    store: LearningStore,
    learnings: list[Learning],
    reviewer: Reviewer | None = None,
) -> None:
    for learning in learnings:
        console.say(shown.row(learning), *(f"  {line}" for line in shown.remarks(store, learning)))
    if reviewer:
        report_staged_rules(console, reviewer)
    if learnings[-1].status == "pending":
        console.say(f"Next, a person runs: openlore learnings approve {learnings[-1].id}")
    elif learnings[-1].status != "declined":
        console.say("To share this: openlore sync")
    staged = reviewer.staged if reviewer else []
    rows = [shown.as_json(store, learning) | {"staged": staged} for learning in learnings]
    console.data(rows[0] if len(rows) == 1 else {"learnings": rows})


def report_staged_rules(console: Console, reviewer: Reviewer) -> None:
    for path in dict.fromkeys(reviewer.staged):
        console.say(f"Wrote and staged {path}. Commit it.")
    if reviewer.needs_hooks:
        console.say("For it to hold at commit, run: openlore hooks install")
