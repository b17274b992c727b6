"""The decisions that wait, each with its evidence, and the timeline."""

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.analysis import governance
from openlore_gov.analysis.work_tree import WorkTreeAnalysis, cached_by_git_state
from openlore_gov.decisions import evidence, operations, timeline, writeback
from openlore_gov.decisions.records import Decision, DecisionScope, ReviewVerdict
from openlore_gov.decisions.store import DecisionStore
from openlore_gov.drift.adr_checks import in_domain
from openlore_gov.foundation import globs
from openlore_gov.foundation.actors import Actor
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.interfaces.mcp.tools.tool import Json
from openlore_gov.interfaces.reports import decisions as shown
from openlore_gov.interfaces.web import version
from openlore_gov.specs import parts, targets
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Adr

_DIFF_LINES = 3000
_GOVERNED_FILES = 200  # That are listed for one glob or folder.


@cached_by_git_state
def queue(analysis: WorkTreeAnalysis) -> Json:
    """Return the decisions to review, this branch's first, and those to write back."""
    store = analysis.decision_store
    waiting = sorted(store.ledger.unreviewed(), key=lambda each: not store.branch.has(each))
    approved = [each for each in store.ledger if store.status(each) == "approved"]
    return {
        "waiting": [shown.as_json(store, each) for each in waiting],
        "approved": [shown.as_json(store, each) for each in approved],
        "problems": store.ledger.problems,
    }


def detail(analysis: WorkTreeAnalysis, name: str) -> Json:
    store = analysis.decision_store
    decision = store.ledger.require(name)
    status = store.status(decision)
    is_open = status in ("draft", "verified", "conflict", "approved")
    diff = evidence.diff(store, decision) if is_open else []
    return shown.as_json(store, decision) | {
        "seen": _seen(store, decision),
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
    project, _ = _require_adr(analysis, path)
    return [
        {"title": title, "text": text, "level": level}
        for level, title, text in parts.headings(project, path)
    ]


def governed(analysis: WorkTreeAnalysis, path: str) -> Json:
    """Return the code and the specs that an ADR governs."""
    project, record = _require_adr(analysis, path)
    paths, found = project.snapshot.listing(), []
    for written in dict.fromkeys((*record.files, *record.mentions)):
        pattern, symbol = targets.split(written)
        pattern = targets.place(project.root, pattern)
        files = [each for each in paths if globs.matches(pattern, each)]
        is_declared = written in record.files
        if files or is_declared:
            found.append(
                {"target": written, "symbol": symbol, "isDeclared": is_declared}
                | {"files": files[:_GOVERNED_FILES], "total": len(files)}
            )
    specs = [x for x in project.spec_paths if any(in_domain(x, name) for name in record.domains)]
    return {
        "targets": found,
        "specs": [governance.spec_label(analysis, project.root, spec) for spec in specs],
        "isInForce": record.is_in_force,
    }


def _require_adr(analysis: WorkTreeAnalysis, path: str) -> tuple[Project, Adr]:
    for project in analysis.projects:
        for each in project.adrs:
            if each.path == path:
                return project, each
    raise OpenloreError(f"there is no ADR {path}")


class _ShownDecision(Struct, kw_only=True):
    id: str
    seen: str  # What `detail` gave the page.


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
    if store.status(operations.edit(store, decision, content)) == "rejected":
        return "Saved. It stays rejected until somebody approves it."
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
    version.require_seen(given.seen, _seen(store, decision), "that decision")
    return store, decision


def _seen(store: DecisionStore, decision: Decision) -> str:
    """The content and its rejections, so that nobody edits or approves past an unread one."""
    reviews = store.ledger.reviews(decision)
    rejections = [each.event for each in reviews if each.data.verdict == "rejected"]
    return " ".join([decision.content.digest, *rejections])
