"""The decisions that wait, each with its evidence, and the timeline."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.analysis.work_tree import WorkTreeAnalysis, cached_by_git_state
from openlore_gov.decisions import evidence, recording, timeline, writeback
from openlore_gov.decisions.records import Decision, DecisionScope
from openlore_gov.decisions.store import DecisionStore
from openlore_gov.foundation import telemetry
from openlore_gov.foundation.actors import Actor
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.interfaces.mcp.tools.tool import Json
from openlore_gov.interfaces.reports import decisions as shown
from openlore_gov.interfaces.web import version
from openlore_gov.specs import parts

_DIFF_LINES = 3000


@cached_by_git_state
def queue(analysis: WorkTreeAnalysis) -> Json:
    """This branch's come first. Those that are approved wait to be written back."""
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
    is_open = store.ledger.status(decision) in ("draft", "conflict", "approved")
    diff = evidence.diff(store, decision) if is_open else []
    return shown.as_json(store, decision) | {
        "seen": decision.content.digest,
        "recorder": shown.who(decision.actor),
        "reviews": [
            {"verdict": x.data.verdict, "by": shown.who(x.actor), "at": x.time, "note": x.data.note}
            for x in store.ledger.reviews(decision)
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


class _Read(Struct, kw_only=True):
    id: str
    seen: str


class Review(_Read):
    verdict: Literal["approved", "rejected"]
    note: str = ""


class Edit(_Read):
    title: str
    rationale: str
    consequences: str
    requirement: str
    scope: DecisionScope


def review(analysis: WorkTreeAnalysis, actor: Actor, given: Review) -> str:
    store, decision = _as_seen(analysis, actor, given)
    title = recording.review(store, decision, given.verdict, given.note).content.title
    project = analysis.workspace.repo.path(analysis.root)
    event = f"decision_{given.verdict}"
    telemetry.record(project, "decisions", event, id=decision.id, title=title, transport="page")
    if given.verdict == "rejected" and decision.written_to:
        return f"Rejected. Take it out of {', '.join(decision.written_to)} by hand."
    return f"{given.verdict.capitalize()} “{title}”. To share this: `openlore sync`"


def edit(analysis: WorkTreeAnalysis, actor: Actor, given: Edit) -> str:
    store, decision = _as_seen(analysis, actor, given)
    names = ("title", "rationale", "consequences", "requirement", "scope")
    content = replace(decision.content, **{name: getattr(given, name) for name in names})
    recording.edit(store, decision, content)
    return "Saved."


def write_back(analysis: WorkTreeAnalysis, actor: Actor, given: _Read) -> str:
    store, decision = _as_seen(analysis, actor, given)
    outcome = writeback.write_back(store, (decision.id,))
    files = ", ".join(outcome.changed or (path for _, own in outcome.written for path in own))
    done = (
        ["Wrote it back", *outcome.staging] if outcome.unstaged else [f"Wrote and staged {files}"]
    )
    return " ".join([*(f"{each}." for each in done), *outcome.notes])


def _as_seen(
    analysis: WorkTreeAnalysis, actor: Actor, given: _Read
) -> tuple[DecisionStore, Decision]:
    store = DecisionStore(analysis.workspace, actor, analysis.snapshot)
    decision = store.ledger.require(given.id)
    version.require_seen(given.seen, decision.content.digest, "that decision")
    return store, decision
