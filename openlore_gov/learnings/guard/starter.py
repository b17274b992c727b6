"""The rules against destroying work that a person is offered on switching to `enforce`."""

from msgspec.structs import replace

from openlore_gov.foundation.actors import current_actor, require_person
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.learnings import review
from openlore_gov.learnings.outbox import timestamp
from openlore_gov.learnings.records import Content, Learning, Source
from openlore_gov.learnings.store import LearningStore
from openlore_gov.specs.rule_matching import Matcher, Tool

_STATEMENTS: dict[Tool, str] = {
    "hard-reset": "Do not reset hard. Run `git stash`, then `git reset --keep REV`.",
    "force-push": "Do not force a push. Run `git push --force-with-lease`, with no + in a refspec.",
    "discard-edits": "Do not discard uncommitted edits. Run `git stash push -- PATH`.",
    "clean-untracked": (
        "Do not clean away untracked files. Run `git stash -u`, or `git clean -fdX` for "
        "ignored ones."
    ),
    "delete-tracked": (
        "Delete tracked files only with `git rm`, without -f: it refuses to lose changes."
    ),
    "drop-stash": "Do not drop a stash. Leave it, or run `git stash pop`, which keeps its changes.",
    "delete-branch": (
        "Do not delete a branch whose commits are on no other. Run `git branch -d`, or first "
        "`git tag archive/NAME NAME`."
    ),
}
HOW_TO_ACCEPT = "openlore guard starter --yes"


def missing(store: LearningStore, *, with_retired: bool = False) -> list[Content]:
    """The starter rules that are not active. Without `with_retired`, not those turned down."""
    settled = {
        tool
        for each in store.learnings.values()
        if each.status == "active" or (each.status != "pending" and not with_retired)
        for tool in (each.content.required or Matcher()).tools
    }
    return [
        Content(statement=statement, required=Matcher(tools=(tool,)))
        for tool, statement in _STATEMENTS.items()
        if tool not in settled
    ]


def accept(store: LearningStore, rules: list[Content]) -> list[Learning]:
    """Approve these as learnings. One that conflicts or needs an owner stays a proposal."""
    require_person("accepting the starter rules")
    reviewer = review.Reviewer(store, current_actor(store.workspace.repo))
    accepted = []
    for content in rules:
        learning, _ = store.propose(content, Source(kind="manual", time=timestamp()))
        try:
            accepted.append(reviewer.approve(learning))
        except OpenloreError as error:
            accepted.append(replace(learning, note=f"It waits for a review: {error}."))
    return accepted
