"""Changes to the architecture that have no decision, and the two answers to them."""

from msgspec import Struct

from openlore_gov.analysis import undecided
from openlore_gov.analysis.work_tree import WorkTreeAnalysis, cached_by_git_state
from openlore_gov.authoring import architecture
from openlore_gov.drift.architecture import noticing
from openlore_gov.drift.findings import Sign
from openlore_gov.foundation.actors import Actor
from openlore_gov.interfaces.mcp.tools.tool import Json
from openlore_gov.interfaces.web import version


@cached_by_git_state
def on_branch(analysis: WorkTreeAnalysis) -> list[Json]:
    verdict = undecided.on_branch(analysis)
    return [
        _row(list(each.signs))
        | {"id": each.id, "message": each.message, "suggestion": each.suggestion}
        | {"isBlocking": each.reaches(verdict.fail_on)}
        for each in verdict.findings
    ]


@cached_by_git_state
def before_branch(analysis: WorkTreeAnalysis) -> Json:
    changes = [
        _row(each.signs)
        | {"id": each.commit.oid, "message": noticing.in_words(each.signs), "commit": each.commit}
        for each in undecided.before_branch(analysis)
    ]
    return {"changes": changes, "commits": undecided.RECENT_COMMITS}


def _row(signs: list[Sign]) -> Json:
    return {
        "title": noticing.as_title(signs[0]) if signs else "",
        "seen": _seen(signs),
        "signs": [
            {"text": noticing.phrase(x.kind, [f"`{x.name}`"]), "path": x.path, "line": x.line}
            for x in signs
        ],
    }


class Drafting(Struct, kw_only=True):
    commit: str  # Empty for this branch.
    title: str


def draft_adr(analysis: WorkTreeAnalysis, actor: Actor, given: Drafting) -> str:
    drafted = architecture.draft_adr(
        analysis.workspace, analysis.scope, given.title, commit=given.commit
    )
    return f"Drafted {drafted.adr.path} as proposed. Finish it, and stage it."


class Dismissing(Struct, kw_only=True):
    commit: str  # Empty for this branch.
    seen: str
    reason: str


def say_no_decision(analysis: WorkTreeAnalysis, actor: Actor, given: Dismissing) -> str:
    if not given.commit:
        now = (each["seen"] for each in on_branch(analysis) if each["signs"])
        version.require_seen(given.seen, next(now, None), "what this branch does")
    answer = architecture.say_no_decision(
        analysis.workspace, analysis.scope, given.reason, actor, commit=given.commit
    )
    return f"Staged {answer.file}. Commit it to share the answer."


def _seen(signs: list[Sign]) -> str:
    return "\n".join(sign.key for sign in signs)
