"""Decisions as text and as JSON. The JSON has the keys of the npm tool openlore."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import msgspec

from openlore_gov.analysis.why import Reasons
from openlore_gov.decisions.branch import touched
from openlore_gov.decisions.records import Decision, Review
from openlore_gov.decisions.store import DecisionStore
from openlore_gov.drift.findings import Sign
from openlore_gov.foundation.actors import Actor
from openlore_gov.interfaces.reports.learnings import brief

if TYPE_CHECKING:
    from openlore_gov.decisions.adr_drafts import AdrDraft
    from openlore_gov.decisions.writeback import Outcome


def as_json(store: DecisionStore, decision: Decision) -> dict[str, Any]:
    content, ledger = decision.content, store.ledger
    reviews = ledger.reviews(decision)
    successor = ledger.successor(decision)
    status = store.status(decision)
    is_lost = store.is_write_back_lost(decision)
    evidence = touched(decision, store.changed_paths) if status == "verified" else []
    return {
        "id": decision.id,
        "status": status,
        "scope": content.scope,
        "title": content.title,
        "rationale": content.rationale,
        "consequences": content.consequences,
        "proposedRequirement": content.requirement or None,
        "affectedDomains": list(content.domains),
        "affectedFiles": list(content.files),
        "supersedes": content.supersedes or None,
        "supersededBy": successor.id if successor else None,
        "mergedIds": decision.ids[1:],
        "model": decision.model or None,
        "merges": decision.merges,
        "project": content.project,
        "branch": decision.branch,
        "onThisBranch": store.branch.has(decision),
        "sessionId": decision.places[0][1],
        "recordedAt": decision.time,
        "recordedBy": msgspec.to_builtins(decision.actor),
        "confidence": "high" if evidence else "medium",
        "evidenceFile": next(iter(evidence), None),
        "reviewedAt": reviews[-1].time if reviews else None,
        "reviewNote": (reviews[-1].data.note or None) if reviews else None,
        "reviews": [_review_json(store, decision, review) for review in reviews],
        "syncedAt": None if is_lost else decision.written_at or None,
        "syncedToSpecs": [] if is_lost else list(decision.written_to),
    }


def reasons_json(store: DecisionStore, reasons: Reasons) -> dict[str, Any]:
    return {
        "path": reasons.path,
        "symbol": reasons.symbol or None,
        "requirements": [
            {
                "spec": each.link.spec,
                "requirement": each.link.requirement or None,
                "text": each.text,
                "specPath": each.path,
                "specLine": each.line,
                "target": each.link.target,
                "advisory": each.link.advisory,
                "lenient": each.link.lenient,
                "match": "linked",
                "history": each.is_history,
            }
            for each in reasons.requirements
        ],
        "likelyRequirements": [
            {
                "spec": fit.spec,
                "requirement": fit.name,
                "text": fit.clause,
                "specPath": fit.path,
                "specLine": fit.line,
                "match": "likely",
                "history": fit.is_history,
            }
            for fit in reasons.likely
        ],
        "adrs": [
            {"id": adr.label, "title": adr.title, "decision": adr.decision, "path": adr.path}
            for adr in reasons.adrs
        ],
        "decisions": [as_json(store, decision) for decision in reasons.decisions],
        "learnings": [brief(each) for each in reasons.learnings],
    }


def outcome_json(store: DecisionStore, outcome: "Outcome", *, dry_run: bool) -> dict[str, Any]:
    return {
        "synced": [
            as_json(store, store.ledger.require(each.id)) | {"specs": list(files)}
            for each, files in outcome.written
        ],
        "errors": [],
        "modifiedSpecs": outcome.changed,
        "staged": not (outcome.unstaged or dry_run),
        "unstaged": outcome.unstaged,
        "notes": outcome.notes,
        "dryRun": dry_run,
    }


def who(actor: Actor) -> str:
    how = {
        "terminal": "at a terminal",
        "script": "by a script",
        "client": f"asked in {actor.agent}",
        "page": "in the viewer",
    }.get(actor.via)
    return f"{actor.name}, {how or f'by an agent ({actor.agent})'}"


def titled(decision: Decision) -> str:
    title = decision.content.title
    return f"{title}  [drafted by a model]" if decision.model else title


def row(store: DecisionStore, decision: Decision) -> str:
    place = "" if store.branch.has(decision) else f"  [{decision.branch}, {decision.actor.name}]"
    return f"{decision.id}  {store.status(decision):<10}  {titled(decision)}{place}"


def in_full(store: DecisionStore, decision: Decision) -> Iterator[str]:
    content = decision.content
    yield f"{decision.id}  {store.status(decision)}, {content.scope}: {titled(decision)}"
    fields = {
        "Recorded": (
            f"{decision.time[:10]} on {decision.branch or 'no branch'}: {who(decision.actor)}"
        ),
        "Rationale": content.rationale,
        "Consequences": content.consequences,
        "Requirement": content.requirement,
        "Files": ", ".join(content.files),
        "Specs": ", ".join(content.domains),
        "Supersedes": content.supersedes,
        "Merges": "\n".join(
            f"{each.id} {each.content.title}"
            for each in filter(None, map(store.ledger.get, decision.merges))
        ),
        "Reviews": "\n".join(map(_review_text, store.ledger.reviews(decision))),
        "Written to": ", ".join(store.files_holding(decision)),
    }
    for name, text in fields.items():
        for number, line in enumerate(text.splitlines()):
            yield f"  {'' if number else name:<14}{line}"


def _review_text(review: Review) -> str:
    text = f"{review.data.verdict}: {who(review.actor)}"
    if review.data.imported:
        text += " (imported)"
    if review.data.note:
        text += f": {review.data.note}"
    return text


def _review_json(store: DecisionStore, decision: Decision, review: Review) -> dict[str, Any]:
    trust = store.ledger.trust(decision.content.project)
    return {
        "verdict": review.data.verdict,
        "note": review.data.note or None,
        "at": review.time,
        "by": msgspec.to_builtins(review.actor),
        "imported": bool(review.data.imported),
        "signer": trust.signer(review.event, review.signature) or None,
    }


def drafted_json(adr: "AdrDraft", signs: list[Sign]) -> dict[str, Any]:
    return {
        "file": adr.path,
        "status": "proposed",
        "template": adr.model or None,
        "signs": msgspec.to_builtins(signs),
        "text": adr.text,
    }
