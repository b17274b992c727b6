"""The decisions that wait, each with its evidence, and the timeline."""

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.analysis.work_tree import WorkTreeAnalysis, cached_by_git_state
from openlore_gov.decisions import evidence, operations, timeline, writeback
from openlore_gov.decisions.records import Decision, DecisionScope, ReviewVerdict
from openlore_gov.decisions.store import DecisionStore
from openlore_gov.foundation.actors import Actor
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.interfaces.mcp.tools.tool import Json
from openlore_gov.interfaces.reports import decisions as shown
from openlore_gov.interfaces.web import version
from openlore_gov.specs import parts

_DIFF_LINES = 3000


@cached_by_git_state
def queue(analysis: WorkTreeAnalysis) -> Json:
    """Return the decisions to review, this branch's first, and those to write back."""
    store = analysis.decision_store
    waiting = sorted(store.ledger.unreviewed(), key=lambda each: not store.branch.has(each))
    approved = [each for each in store.ledger if store.ledger.status(each) == "approved"]
    return {
        "waiting": [shown.as_json(store, each) for each in waiting],
        "approved": [shown.as_json(store, each) for each in approved],
        "problems": store.ledger.problems,
    }


def detail(analysis: WorkTreeAnalysis, name: str) -> Json:
    store = analysis.decision_store
    decision = store.ledger.require(name)
    status = store.ledger.status(decision)
    diff = evidence.diff(store, decision) if status in ("draft", "conflict", "approved") else []
    return shown.as_json(store, decision) | {
        "seen": decision.content.digest,
        "recorder": shown.who(decision.actor),
        "canWriteBack": status == "approved" and writeback.belongs_here(store, decision),
        "reviews": [
            {
                "verdict": each.data.verdict,
                "by": shown.who(each.actor),
                "at": each.time,
                "note": each.data.note,
            }
            for each in store.ledger.reviews(decision)
        ],
        "diff": diff[:_DIFF_LINES],
        "moreLines": len(diff[_DIFF_LINES:]),
    }


@cached_by_git_state
def entries(analysis: WorkTreeAnalysis) -> list[timeline.Entry]:
    return timeline.entries(analysis.decision_store, analysis.projects)


def adr(analysis: WorkTreeAnalysis, path: str) -> list[Json]:
    for project in analysis.projects:
        if any(each.path == path for each in project.adrs):
            return [{"title": each.title, "text": each.text} for each in parts.of(project, path)]
    raise OpenloreError(f"there is no ADR {path}")


class _ShownDecision(Struct, kw_only=True):
    id: str
    seen: str  # The digest of the content that the page showed.


class Review(_ShownDecision):
    verdict: ReviewVerdict
    note: str = ""


class Edit(_ShownDecision):
    title: str
    rationale: str
    consequences: str
    requirement: str
    scope: DecisionScope


def review(analysis: WorkTreeAnalysis, actor: Actor, given: Review) -> str:
    store, decision = _as_seen(analysis, actor, given)
    result = operations.review(store, decision, given.verdict, given.note, transport="page")
    if result.stale_files:
        return f"Rejected. Take it out of {', '.join(result.stale_files)} by hand."
    title = result.decision.content.title
    return f"{given.verdict.capitalize()} “{title}”. To share this: `openlore sync`"


def edit(analysis: WorkTreeAnalysis, actor: Actor, given: Edit) -> str:
    store, decision = _as_seen(analysis, actor, given)
    names = ("title", "rationale", "consequences", "requirement", "scope")
    content = replace(decision.content, **{name: getattr(given, name) for name in names})
    operations.edit(store, decision, content)
    return "Saved."


def write_back(analysis: WorkTreeAnalysis, actor: Actor, given: _ShownDecision) -> str:
    store, decision = _as_seen(analysis, actor, given)
    outcome = writeback.write_back(store, (decision.id,), transport="page")
    if outcome.unstaged:
        sentences = ["Wrote it back", *outcome.staging_messages]
    else:
        paths = outcome.changed or [path for _, files in outcome.written for path in files]
        sentences = [f"Wrote and staged {', '.join(paths)}"]
    return " ".join([*(f"{sentence}." for sentence in sentences), *outcome.notes])


def _as_seen(
    analysis: WorkTreeAnalysis, actor: Actor, given: _ShownDecision
) -> tuple[DecisionStore, Decision]:
    store = DecisionStore(analysis.workspace, actor, analysis.snapshot)
    decision = store.ledger.require(given.id)
    version.require_seen(given.seen, decision.content.digest, "that decision")
    return store, decision
